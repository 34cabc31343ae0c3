//! The record of a finished game.

use super::game::{Game, Outcome};
use crate::support::error::Error;

/// A finished game: its players, its moves and its result.
pub struct GameRecord<G: Game> {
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

impl<G: Game> GameRecord<G> {
    /// The players and their sides, such as "mcts (Red) against random (Blue)".
    pub fn title(&self) -> String {
        let [first, second] = &self.players;
        let [first_side, second_side] = G::SIDES;
        format!("{first} ({first_side}) against {second} ({second_side})")
    }

    /// The result with the winner's label, such as "mcts (Red) wins".
    pub fn verdict(&self) -> String {
        match self.outcome {
            Outcome::Win(winner) => {
                let player = &self.players[winner as usize];
                let side = G::SIDES[winner as usize];
                self.with_ending(format!("{player} ({side}) wins"))
            }
            Outcome::Draw => self.verdict_by_side(),
        }
    }

    /// The result without labels, such as "Red wins", for a text that names the players elsewhere.
    pub fn verdict_by_side(&self) -> String {
        self.with_ending(self.outcome.describe::<G>())
    }

    /// The name of each move, in order.
    pub fn move_names(&self) -> Vec<String> {
        let mut game = self.start.clone();
        let mut names = Vec::new();
        for &played in &self.moves {
            names.push(game.move_name(played).to_string());
            game.play(played);
        }
        names
    }

    /// The position after the last move.
    pub fn final_position(&self) -> G {
        let mut game = self.start.clone();
        for &played in &self.moves {
            game.play(played);
        }
        game
    }

    fn with_ending(&self, outcome: String) -> String {
        match self.ending.phrase() {
            Some(phrase) => format!("{outcome} {phrase}"),
            None => outcome,
        }
    }
}
