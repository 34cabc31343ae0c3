//! Reads and writes positions (FEN), moves and games (PDN) as text.

mod fen;
mod messages;
mod moves;
pub(super) mod pdn;

pub(super) use moves::read_move;
