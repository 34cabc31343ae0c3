//! The parameters of a game of Snake.

use super::board::Board;
use super::body::Tail;
use super::grid::SnakeGrid;
use super::referee::SnakeRules;
use crate::model::experiment::Cell;
use crate::model::spec::{Kind, Param, Values};

/// A limit on `patience` that is far beyond any useful value, to catch typing mistakes.
const MAX_PATIENCE: i64 = 1_000_000_000;

/// Adds the agents and parameters of Snake to `kind`.
pub(super) fn declare(kind: Kind) -> Kind {
    let size = Param::int("size", 10, 2..=SnakeGrid::MAX_SIZE as i64);
    let tail = Param::variant_of::<Tail>("tail");
    let default_patience =
        |earlier: &Values| SnakeRules::default_patience(earlier.get("size")) as i64;
    let patience = Param::derived_int("patience", "10 × size²", default_patience, 1..=MAX_PATIENCE);
    kind.with_agents_of::<Board>()
        .param(size.about("Squares along a side of the board"))
        .param(Param::agent("agent", "greedy").about("The agent that steers the snake"))
        .param(tail.about("Whether the head may enter the square that the tail is leaving"))
        .param(patience.about("Steps without an apple after which a game ends as looped"))
}

/// Reads the rules of the game from a cell's parameters.
pub(super) fn rules(cell: &Cell) -> SnakeRules {
    SnakeRules {
        size: cell.get("size"),
        tail: cell.values.choice("tail"),
        patience: cell.get("patience"),
    }
}
