//! A position in any game, and the sides and outcomes of a game of two sides.

use std::fmt::Display;

use serde::Serialize;

use crate::support::error::position;

/// An error quotes at most this much of a bad move, which may be any text that a program printed.
const MAX_QUOTED_CHARS: usize = 40;

/// One of the two players of a [`Game`](super::Game). As an index, `First` is 0 and `Second` is 1.
///
/// ```
/// # use ludometer::Side;
/// assert_eq!(["Red", "Blue"][Side::First.other() as usize], "Blue");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that moves first from the starting position.
    First,
    /// The side that moves second.
    Second,
}

impl Side {
    /// The opposing side.
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// How a [`Game`](super::Game) ended.
///
/// ```
/// # use ludometer::{Outcome, Side};
/// assert_eq!(Outcome::Win(Side::First).score(Side::Second), 0.0);
/// assert_eq!(Outcome::Draw.score(Side::Second), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The given side won.
    Win(Side),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// The score of `side`: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub fn score(self, side: Side) -> f64 {
        match self {
            Self::Win(winner) => f64::from(winner == side),
            Self::Draw => 0.5,
        }
    }
}

/// What a player sees when it is to move, and the moves that it may answer with.
///
/// [`Game`](super::Game) has an example that implements this trait. The example below calls it:
///
/// ```
/// use ludometer::{GameState, hex::Hex};
///
/// let board = Hex::new(3, false);
/// let centre = board.parse_move("B2").unwrap();
/// assert!(board.legal_moves().contains(&centre));
/// assert_eq!(board.move_name(centre).to_string(), "b2");
/// assert_eq!(board.move_label(centre), "b2");
/// ```
pub trait GameState: Sized + 'static {
    /// A choice that a player makes.
    type Move: Copy + PartialEq + Send + Sync;

    /// The game's name in `NAME.match`, `play NAME` and the agent protocol.
    const NAME: &'static str;

    /// The legal moves, of which there is at least one until the game ends. Equal states must
    /// list them in the same order.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// The name of a legal move, which people type and external agents are sent.
    fn move_name(&self, chosen: Self::Move) -> impl Display;

    /// The text that shows a legal move to a person. By default, the move's name.
    fn move_label(&self, chosen: Self::Move) -> String {
        self.move_name(chosen).to_string()
    }

    /// The legal move that `text` means, or why there is none.
    /// By default, `text` is matched against the moves' names in any letter case.
    fn parse_move(&self, text: &str) -> Result<Self::Move, String> {
        let text = text.trim();
        let legal = self.legal_moves();
        let names: Vec<String> = legal
            .iter()
            .map(|&legal_move| self.move_name(legal_move).to_string())
            .collect();
        match position(text, names.iter().map(String::as_str)) {
            Some(index) => Ok(legal[index]),
            None => {
                let quoted: String = text.chars().take(MAX_QUOTED_CHARS).collect();
                Err(format!("{quoted:?} is not among the legal moves"))
            }
        }
    }

    /// The legal move that an external agent's reply means, or why there is none. By default,
    /// replies are read by [`parse_move`](Self::parse_move). Override this if people may type
    /// shortcuts that programs may not, or if a program's author needs a different explanation.
    fn parse_reply(&self, text: &str) -> Result<Self::Move, String> {
        self.parse_move(text)
    }

    /// The `state` that external agents are sent, as anything that serde can write.
    /// With `None`, the default, they get `{"moves": [...]}`: the names of the moves so far.
    fn protocol_state(&self) -> Option<impl Serialize> {
        None::<()>
    }
}
