//! Exact answers from a board's [`PieceModel`](super::model::PieceModel), without simulation.
//!
//! If pieces do not interact, everything except the lead follows from the Markov chain of a lone
//! piece. Each method has a work budget, and returns `None` if it would exceed it.

pub mod curve;
pub mod curve_cache;
mod distribution;
pub mod elimination;
pub mod means;
pub mod midgame;
pub mod odds;
pub mod shortest;
#[cfg(test)]
mod tests;
pub mod two_player;
