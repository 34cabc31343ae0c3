//! The built-in games. Each game is one folder that does not depend on the others, and one entry in
//! `GAMES`. The only code that they share is in `cpu`.

pub mod checkers;
pub mod cpu;
pub mod hex;
pub mod ladders;
pub mod snake;

use crate::pipeline::registry::Registry;

/// Each game's registration function.
const GAMES: [fn(Registry) -> Registry; 4] = [
    ladders::register,
    snake::register,
    checkers::register,
    hex::register,
];

/// Adds every built-in game to the registry.
pub(crate) fn register(registry: Registry) -> Registry {
    GAMES.iter().fold(registry, |registry, game| game(registry))
}
