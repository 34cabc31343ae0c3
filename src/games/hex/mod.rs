//! Hex: its rules and agents, union-find structures measured on random games, and exact results for
//! those games.

mod agents;
mod board;
mod bulk;
mod chain;
mod exact;
pub mod expert;
mod game;
mod gtp;
mod kinds;
mod params;
mod position;
mod scene;
mod sets;
mod sgf;
mod state;
mod text;

pub use board::{Colour, Hexagon};
pub use bulk::play_random;
pub(crate) use gtp::serve as serve_gtp;
pub use position::Move;
pub use sets::{Uncounted, WinDetection};
pub use state::Hex;

use crate::pipeline::registry::Registry;
use kinds::random::RandomPlay;
use kinds::scaling::UnionFindScaling;

/// Adds the Hex kinds, agents and GTP protocol to the registry.
pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<UnionFindScaling>()
        .with::<RandomPlay>()
        .with_game::<Hex>()
        .with_protocol(gtp::protocol())
        .with_builtin_agents([agents::kind(), expert::kind()])
}
