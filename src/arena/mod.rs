//! Where agents play: two-sided games, matches between agents, the terminal, and users' programs.

mod bout;
mod contest;
mod session;
mod terminal;

pub use bout::Record;
pub use contest::Contest;
pub use session::{Session, Spelled};
pub use terminal::play_in_terminal;

use std::fmt::Display;

use crate::random::Stream;
use crate::scene::Replay;
use crate::spec::Values;

/// `First` moves first from a game's usual start. As an index, it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Side),
    Draw,
}

/// A game of two sides and no chance, at some point of its play. Every game must end.
pub trait Game: Clone + 'static {
    type Move: Copy + PartialEq;

    /// As the agent protocol spells it.
    const NAME: &'static str;
    /// Such as "Red" and "Blue".
    const SIDES: [&'static str; 2];

    fn to_move(&self) -> Side;

    /// Not empty while there is no outcome.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// Makes a move that is known to be legal.
    fn play(&mut self, chosen: Self::Move);

    fn outcome(&self) -> Option<Outcome>;

    /// A legal move as the agent protocol spells it.
    fn move_name(&self, chosen: Self::Move) -> impl Display;

    /// A legal move as it is shown to a person.
    fn move_label(&self, chosen: Self::Move) -> String {
        self.move_name(chosen).to_string()
    }

    /// The legal move that a person or a program means by `text`, or why there is none.
    fn parse_move(&self, text: &str) -> Result<Self::Move, String>;

    /// The `state` of the agent protocol.
    fn state(&self) -> impl serde::Serialize;

    /// The board for the terminal, with no line end after it.
    fn draw(&self) -> String;

    /// The built-in agent that the kind declares as `name`, for one game.
    fn builtin_agent(name: &str, settings: &Values, stream: Stream) -> Box<dyn Agent<Self>>;

    fn replay(record: &Record<Self>) -> Replay;
}

/// A built-in player of one side of one game.
pub trait Agent<G: Game> {
    /// A legal move in a game that is not over.
    fn choose(&mut self, game: &G) -> G::Move;
}
