//! The games. Each is one folder that knows no other, and one line here. They share `cpu`.

pub mod checkers;
pub mod cpu;
pub mod hex;
pub mod ladders;
pub mod snake;

use crate::pipeline::registry::Registry;

const GAMES: [fn(Registry) -> Registry; 4] = [
    ladders::register,
    snake::register,
    checkers::register,
    hex::register,
];

pub(crate) fn register(registry: Registry) -> Registry {
    GAMES.iter().fold(registry, |registry, game| game(registry))
}
