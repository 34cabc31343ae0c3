//! Positions, moves and games as text.

mod fen;
mod messages;
mod moves;
pub(super) mod pdn;

pub(super) use moves::read_move;
