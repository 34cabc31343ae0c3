//! Hex: union-finds measured on random games, exact answers for those games, and agents.

mod agents;
mod board;
mod bulk;
mod chain;
mod cpu;
mod exact;
mod game;
mod kinds;
mod mcts;
mod position;
mod scene;
mod sets;
mod text;

pub use board::Hexagon;
pub use bulk::play_random;
pub use sets::{Sets, Uncounted};

use crate::experiment::Registry;
use kinds::matches::{Match, PLAYABLE};
use kinds::random::RandomPlay;
use kinds::scaling::Scaling;

pub(super) fn register(registry: Registry) -> Registry {
    registry.with::<Scaling>().with::<RandomPlay>().with::<Match>().with_playable(PLAYABLE)
}
