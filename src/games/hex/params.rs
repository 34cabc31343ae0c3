//! The parameters and metrics that Hex's kinds share.

use crate::model::spec::{Metric, Param};

/// The largest side for random games. Its four million hexagons are far larger than any cache.
pub const MAX_SIDE: usize = 2_048;

/// The `side` parameter, from 1 to `limit`.
pub fn side(limit: usize) -> Param {
    Param::int("side", 11, 1..=limit as i64).about("Cells along each edge of the board")
}

/// The `moves` metric: the length of a game.
pub fn moves() -> Metric {
    Metric::count("moves", "Game length", "moves")
}

/// The `red_wins` metric.
pub fn red_wins() -> Metric {
    Metric::yes_no("red_wins", "Red wins")
}

/// Whether Red won a game of `moves` moves. The winner moves last, and Red makes the odd moves.
pub fn is_won_by_red(moves: usize) -> bool {
    moves % 2 == 1
}
