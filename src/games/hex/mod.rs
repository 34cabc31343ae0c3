//! Hex: union-finds measured on random games, exact answers for those games, and agents.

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
use kinds::scaling::Scaling;

pub(super) fn register(registry: Registry) -> Registry {
    registry
        .with::<Scaling>()
        .with::<RandomPlay>()
        .with_game::<Hex>()
        .with_protocol(gtp::protocol())
        .with_builtin_agents([agents::kind(), expert::kind()])
}
