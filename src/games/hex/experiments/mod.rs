//! The three kinds of Hex experiment.

pub mod matches;
pub mod random;
pub mod scaling;

use crate::study::{Metric, Param};

/// Four million cells, far past every cache.
const MAX_SIDE: usize = 2_048;

fn side(limit: usize) -> Param {
    Param::int("side", 11, 1..=limit as i64).about("cells along each edge of the board")
}

fn moves() -> Metric {
    Metric::number("moves", "Game length", "moves")
}

fn red_wins() -> Metric {
    Metric::yes_no("red_wins", "Red wins")
}

/// The winner moves last, and Red makes the odd moves.
fn is_won_by_red(moves: usize) -> bool {
    moves % 2 == 1
}
