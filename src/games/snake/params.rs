//! The parameters of a game of Snake.

use super::body::Tail;
use super::grid::Grid;
use super::state::{Board, Rules};
use crate::model::experiment::Cell;
use crate::model::spec::{Kind, Param, Values};

const MAX_PATIENCE: i64 = 1_000_000_000;

pub(super) fn declare(kind: Kind) -> Kind {
    let size = Param::int("size", 10, 2..=Grid::MAX_SIZE as i64);
    let tail = Param::variant_of::<Tail>("tail");
    let usual = |earlier: &Values| Rules::usual_patience(earlier.get("size")) as i64;
    let patience = Param::derived_int("patience", "10 × size²", usual, 1..=MAX_PATIENCE);
    kind.with_agents_of::<Board>()
        .param(size.about("Squares along a side of the board"))
        .param(Param::agent("agent", "greedy").about("Who steers the snake"))
        .param(tail.about("Whether the head may enter the square that the tail is leaving"))
        .param(patience.about("Steps without an apple after which a game ends as looped"))
}

/// The rules that a cell sets.
pub(super) fn rules(cell: &Cell) -> Rules {
    Rules {
        size: cell.get("size"),
        tail: cell.values.choice("tail"),
        patience: cell.get("patience"),
    }
}
