//! The parameters of a race.

use super::board::track::MAX_GOAL;
use super::board::{Board, file};
use super::policy::Policy;
use super::rules::{Finish, MAX_FACES, MAX_PLAYERS, Rules};
use super::setup::Setup;
use crate::error::Result;
use crate::experiment::Cell;
use crate::spec::{Kind, Param};

/// Who starts.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Order {
    Fixed,
    Rolled,
}

/// Studies and `play` differ in the defaults of two of them.
pub(super) fn declare(kind: Kind, players: i64, order: Order) -> Kind {
    let board = "classic, althoen, forks, or the path of a TOML, CSV or JSON board";
    let finish = "A roll past the last square is forfeited, wins, or walks back";
    let goal = "The last square of a CSV board";
    let order = Param::variant_of::<Order>("order").defaulting_to(&order);
    let policy = "How players choose at forks";
    kind.param(Param::text("board", "classic").about(board))
        .param(Param::int("players", players, 1..=MAX_PLAYERS as i64).about("Pieces in the race"))
        .param(Param::variant_of::<Finish>("finish").about(finish))
        .param(Param::int("faces", 6, 1..=MAX_FACES.into()).about("Faces of the die"))
        .param(Param::flag("extra_roll", false).about("The top face rolls again"))
        .param(Param::int("goal", 100, 1..=MAX_GOAL.into()).about(goal))
        .param(order.about("Seat 1 starts (fixed), or the highest roll does (rolled)"))
        .param(Param::variant_of::<Policy>("policy").about(policy).treatment())
}

pub(super) fn rules(cell: &Cell) -> Rules {
    Rules {
        finish: cell.values.choice("finish"),
        faces: cell.get("faces"),
        extra_roll: cell.get("extra_roll"),
    }
}

pub(super) fn board(cell: &Cell) -> Result<Board> {
    file::load(cell.get("board"), cell.get("goal"), || cell.read_file("board"))
        .map_err(|error| cell.reject("board", error))
}

/// The cell's board and rules, if a race on them can be played out.
pub(super) fn setup(cell: &Cell, policy: Policy) -> Result<Setup> {
    Setup::new(board(cell)?, rules(cell), policy)
        .and_then(Setup::playable)
        .map_err(|error| cell.reject("board", error))
}
