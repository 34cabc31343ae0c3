//! The record of a finished game, and the scoresheet of one that may still be under way.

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

/// A game so far, as it is written down or drawn.
pub struct Scoresheet<'a, G: GameState> {
    /// The game's trial in a match, or `None` for a game of `play`.
    pub trial: Option<u64>,
    pub start: &'a G,
    pub moves: &'a [G::Move],
    /// The players' labels, indexed by side.
    pub players: [&'a str; 2],
    /// The outcome and its reason, or `None` if the game is unfinished.
    pub result: Option<(Outcome, GameEnding)>,
}

impl<G: GameState> GameRecord<G> {
    pub fn scoresheet(&self) -> Scoresheet<'_, G> {
        Scoresheet {
            trial: Some(self.trial),
            start: &self.start,
            moves: &self.moves,
            players: self.players.each_ref().map(String::as_str),
            result: Some((self.outcome, self.ending.clone())),
        }
    }
}

/// The reason that a game ended.
#[derive(Clone, Debug, PartialEq)]
pub enum GameEnding {
    ByTheRules,
    /// The loser chose an illegal move. The text says why it was illegal.
    Forfeit(String),
    Resignation,
    /// Any other reason, as a phrase that can follow "Red wins".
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
            Self::Resignation => Some("by resignation".to_owned()),
            Self::Otherwise(phrase) => Some(phrase.clone()),
        }
    }
}
