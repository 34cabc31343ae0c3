//! A board with its rules and a policy, and the parameters that describe one.

use super::board::track::MAX_GOAL;
use super::board::{Board, file};
use super::exact::means::Means;
use super::model::Model;
use super::policy::Policy;
use super::rules::{Finish, MAX_FACES, MAX_PLAYERS, Rules};
use crate::error::{Error, Result};
use crate::experiment::Cell;
use crate::spec::{Kind, Param};

const MAX_MEAN_ROLLS: f64 = 1e6;

pub(super) struct Setup {
    pub board: Board,
    pub rules: Rules,
    pub policy: Policy,
    /// Every move that the rules allow.
    pub allowed: Model,
    /// Those that the policy takes, where they are fewer.
    narrowed: Option<Model>,
}

impl Setup {
    pub fn new(board: Board, rules: Rules, policy: Policy) -> Result<Self> {
        let allowed = Model::new(&board, rules)?;
        Ok(Self { narrowed: policy.narrow(&board, &allowed)?, board, rules, policy, allowed })
    }

    /// One that can be played out, from a cell whose kind has [`with_params`].
    pub fn read(cell: &Cell, policy: Policy) -> Result<Self> {
        let rules = Rules {
            finish: Finish::named(cell.get("finish")),
            faces: cell.get("faces"),
            extra_roll: cell.get("extra_roll"),
        };
        file::load(cell.get("board"), cell.get("goal"), || cell.read_file("board"))
            .and_then(|board| Self::new(board, rules, policy))
            .and_then(Self::playable)
            .map_err(|error| cell.reject("board", error))
    }

    /// Every game ends with a win or in traps, but on some boards not within a lifetime.
    fn playable(self) -> Result<Self> {
        match Means::of(self.played()) {
            Some(means) if means.rolls > MAX_MEAN_ROLLS || means.rolls.is_nan() => {
                Err(Error::new(format!(
                    "a lone player needs {:.1e} rolls on average, and the limit for playing is \
                     1,000,000; `ludometer ladders solve` gives the exact answers",
                    means.rolls
                )))
            }
            _ => Ok(self),
        }
    }

    /// The moves that the policy takes.
    pub fn played(&self) -> &Model {
        self.narrowed.as_ref().unwrap_or(&self.allowed)
    }
}

/// Declares the parameters of a race. Studies and `play` differ in the defaults of two of them.
pub(super) fn with_params(kind: Kind, players: i64, orders: [&str; 2]) -> Kind {
    let board = "classic, althoen, forks, or the path of a TOML, CSV or JSON board";
    let finish = "A roll past the last square is forfeited, wins, or walks back";
    let goal = "The last square of a CSV board";
    let order = "Seat 1 starts (fixed), or the highest roll does (rolled)";
    let policy = "How players choose at forks";
    kind.param(Param::text("board", "classic").about(board))
        .param(Param::int("players", players, 1..=MAX_PLAYERS as i64).about("Pieces in the race"))
        .param(Param::choice("finish", &Finish::NAMES).about(finish))
        .param(Param::int("faces", 6, 1..=MAX_FACES.into()).about("Faces of the die"))
        .param(Param::flag("extra_roll", false).about("The top face rolls again"))
        .param(Param::int("goal", 100, 1..=MAX_GOAL.into()).about(goal))
        .param(Param::choice("order", &orders).about(order))
        .param(Param::choice("policy", &Policy::NAMES).about(policy).treatment())
}
