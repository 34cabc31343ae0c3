//! The record of a finished game.

use super::state::{GameState, Outcome};
use crate::support::error::Error;

/// A finished game: its players, its moves and its result.
pub struct GameRecord<G: GameState> {
    pub trial: u64,
    pub start: G,
    /// Every move from `start`, including those of the opening.
    pub moves: Vec<G::Move>,
    /// The number of moves that came from the opening, before the players took over.
    pub opening: usize,
    /// The agents' labels, indexed by side.
    pub players: [String; 2],
    pub outcome: Outcome,
    pub ending: GameEnding,
}

/// The reason that a game ended.
#[derive(Clone, Debug, PartialEq)]
pub enum GameEnding {
    ByTheRules,
    /// The loser chose an illegal move. The text says why it was illegal.
    Forfeit(String),
    /// Any other reason, as a phrase that can follow "Red wins", such as "by resignation".
    Otherwise(String),
}

impl GameEnding {
    /// The ending of a game whose loser crashed or ran out of time. It gives only the gist of
    /// `fault`, because `failures.csv` has the program's standard error.
    pub(super) fn from_fault(fault: &Error) -> Self {
        Self::Otherwise(format!("by default: {}", fault.gist()))
    }

    /// The phrase that follows "Red wins", or `None` for a game that ended by the rules.
    pub(super) fn phrase(&self) -> Option<String> {
        match self {
            Self::ByTheRules => None,
            Self::Forfeit(reason) => Some(format!("by forfeit: {reason}")),
            Self::Otherwise(phrase) => Some(phrase.clone()),
        }
    }
}
