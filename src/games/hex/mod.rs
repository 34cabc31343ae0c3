//! Hex: union-finds measured on random games, exact answers for those games, and agents.

mod agents;
mod board;
mod bulk;
mod chain;
mod cpu;
mod exact;
mod experiments;
mod game;
mod mcts;
mod picture;
mod position;
mod scene;
mod sets;

pub use board::Hexagon;
pub use bulk::play_random;
pub use sets::{Sets, Uncounted};

use crate::experiment::Registry;
use experiments::matches::{Match, PLAYABLE};
use experiments::random::RandomPlay;
use experiments::scaling::Scaling;

pub(super) fn register(registry: Registry) -> Registry {
    registry.with::<Scaling>().with::<RandomPlay>().with::<Match>().with_playable(PLAYABLE)
}
