//! The parameters of a race: their declarations, and their conversion to a board and rules.

use super::board::track::MAX_GOAL;
use super::board::{LaddersBoard, file};
use super::policy::Policy;
use super::rules::{
    self, Finish, MAX_DICE, MAX_FACES, MAX_PIPS, MAX_PLAYERS, RaceRules, ThreeSixes,
};
use super::setup::RaceSetup;
use crate::model::experiment::Cell;
use crate::model::spec::{Kind, Param};
use crate::support::error::Result;

/// How the starting seat is chosen: always seat 1, or by the highest roll.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum StartOrder {
    /// Seat 1 starts.
    Fixed,
    /// The highest roll starts.
    Rolled,
}

/// Adds a race's parameters to `kind`. `players` and `order` are the two defaults that differ
/// between studies and `play`.
pub(super) fn declare(kind: Kind, players: i64, order: StartOrder) -> Kind {
    let board = "classic, althoen, forks, or the path of a TOML, CSV or JSON board";
    let finish = "Whether a roll past the last square is lost, wins, or bounces back";
    let extra_roll = "Roll again after the highest value or, with several dice, when all are equal";
    let goal = "The last square, if the board file does not set it";
    let order = Param::variant_of::<StartOrder>("order").defaulting_to(&order);
    let policy = "How players choose at forks";
    let kind = kind
        .param(
            Param::text("board", "classic")
                .with_known_names(&file::names())
                .meaning("classic", "Milton Bradley's board")
                .meaning(
                    "althoen",
                    "The classic board with one snake moved, as most papers have it",
                )
                .meaning("forks", "A board with side roads, power-ups and lost turns")
                .about(board),
        )
        .param(
            Param::int("players", players, 1..=MAX_PLAYERS as i64).about("The number of players"),
        )
        .param(Param::variant_of::<Finish>("finish").about(finish))
        .param(Param::int("faces", 6, 1..=MAX_FACES.into()).about("The number of faces on a die"))
        .param(Param::flag("extra_roll", false).about(extra_roll))
        .param(Param::int("goal", file::DEFAULT_GOAL.into(), 1..=MAX_GOAL.into()).about(goal))
        .param(order.about("Seat 1 starts (fixed), or the highest roll does (rolled)"))
        .param(
            Param::variant_of::<Policy>("policy")
                .about(policy)
                .treatment(),
        );
    let house_rules = [
        (
            Param::int("dice", 1, 1..=MAX_DICE.into()),
            "The number of dice, whose values are added",
        ),
        (
            Param::text("spinner", "none").with_known_names(&["none"]),
            "Replaces the dice with equally likely values, such as \"1 2 2 3 5 8\"",
        ),
        (
            Param::int("enter", 0, 0..=MAX_PIPS.into()),
            "The roll that a piece needs before it can move; 0 turns this rule off",
        ),
        (
            Param::variant_of::<ThreeSixes>("three_sixes"),
            "Whether a third six in one turn sends the piece to the start, or cancels the turn",
        ),
        (
            Param::flag("capture", false),
            "Landing on another piece sends that piece back to the start",
        ),
    ];
    house_rules.into_iter().fold(kind, |kind, (param, about)| {
        kind.param(param.about(about).added_later())
    })
}

/// Reads and validates the cell's rules.
pub(super) fn rules(cell: &Cell) -> Result<RaceRules> {
    let rules = RaceRules {
        finish: cell.values.choice("finish"),
        faces: cell.get("faces"),
        dice: cell.get("dice"),
        spinner: rules::parse_spinner(cell.get("spinner"))
            .map_err(|reason| cell.reject("spinner", reason))?,
        extra_roll: cell.get("extra_roll"),
        enter: cell.get("enter"),
        three_sixes: cell.values.choice("three_sixes"),
        capture: cell.get("capture"),
    };
    rules
        .checked()
        .map_err(|error| cell.reject(error.param, error.reason))
}

/// Loads the cell's board, and records any warnings about it on the cell.
pub(super) fn board(cell: &Cell, rules: &RaceRules) -> Result<LaddersBoard> {
    let goal = cell.is_given("goal").then(|| cell.get("goal"));
    let loaded = file::load(cell.get("board"), goal, || cell.read_file("board"))
        .map_err(|error| cell.reject("board", error))?;
    for warning in loaded.warnings(rules) {
        cell.warn(warning);
    }
    if let Some(change) = loaded.revision {
        cell.revise(change);
    }
    cell.settle("goal", loaded.board.goal().map(Into::into));
    Ok(loaded.board)
}

/// Builds the cell's setup, and checks that a race of `players` pieces is short enough to play.
pub(super) fn setup(cell: &Cell, policy: Policy, players: usize) -> Result<RaceSetup> {
    let rules = rules(cell)?;
    RaceSetup::new(board(cell, &rules)?, rules, policy)
        .and_then(|setup| setup.playable(players))
        .map_err(|error| cell.reject("board", error))
}
