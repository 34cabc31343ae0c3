//! English checkers: its rules and notation, three exact searches, the `expert` agent, and
//! experiments on them.

mod agents;
mod board;
#[cfg(feature = "cli")]
mod commands;
pub mod expert;
mod game;
mod kinds;
mod move_order;
mod movegen;
mod notation;
mod opening_book;
mod openings;
mod params;
mod position;
mod scene;
mod search;
mod state;
mod suite;
#[cfg(test)]
mod testing;
mod text;

pub use movegen::{CheckersRules, perft};
pub use position::{Colour, Move, Piece, Position};
pub use search::{MinimaxConfig, MinimaxSearcher, MinimaxVariant};
pub use state::Checkers;

use crate::pipeline::registry::Registry;

/// Adds the checkers kinds, agents and commands to the registry.
pub(super) fn register(registry: Registry) -> Registry {
    #[cfg(feature = "cli")]
    let registry = registry.with_command(
        "checkers",
        "Count checkers moves, or check a PDN file",
        commands::run,
    );
    registry
        .with::<kinds::SearchCost>()
        .with_game::<Checkers>()
        .with_builtin_agents(agents::kinds())
        .with_builtin_agents([expert::kind()])
}
