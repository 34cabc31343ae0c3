//! The parameters and metrics that Hex's kinds share.

use crate::model::spec::{Metric, Param};

/// Four million cells, far past every cache.
pub const MAX_SIDE: usize = 2_048;

pub fn side(limit: usize) -> Param {
    Param::int("side", 11, 1..=limit as i64).about("cells along each edge of the board")
}

pub fn moves() -> Metric {
    Metric::count("moves", "Game length", "moves")
}

pub fn red_wins() -> Metric {
    Metric::yes_no("red_wins", "Red wins")
}

/// The winner moves last, and Red makes the odd moves.
pub fn is_won_by_red(moves: usize) -> bool {
    moves % 2 == 1
}
