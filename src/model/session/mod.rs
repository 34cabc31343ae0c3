//! One game of `ludometer play`, as the terminal and the browser both drive it.
//!
//! A game implements [`Session`] once. The session holds the rules and the agents, and never waits
//! for a person: a front end asks whose turn it is, and hands it the person's move.

mod typed;
mod view;

pub use typed::{MovePrompt, TypedCommand};
pub use view::{Choice, Inset, PlayerCard, Stop, View};

use super::scene::Transcript;
use crate::support::error::Result;

/// The front end that a session is started for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// Lines of text through a pipe.
    Pipe,
    /// A terminal, on which a game may also run in real time.
    Terminal,
    Browser,
}

/// What a game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A person's move, through [`Session::play`].
    Person,
    /// A call of [`Session::advance`], in which an agent moves or time passes.
    Automatic,
    Over,
}

/// A game under way, with people or agents in its seats.
pub trait Session {
    fn turn(&self) -> Turn;

    /// Makes the move that `text` names for the person whose turn it is. An error says why the move
    /// is illegal, and nothing has then changed.
    fn play(&mut self, text: &str) -> Result<(), String>;

    /// Makes one automatic move. An error is an agent's fault, such as a crash.
    fn advance(&mut self) -> Result<()>;

    /// The terminal's text for the latest event, which at first is the start of the game.
    fn latest_text(&self) -> Option<String>;

    /// The terminal's question for the person whose turn it is.
    fn prompt(&self) -> MovePrompt;

    /// The terminal's last words, whether or not the game is over. They end with a line such as
    /// `Red wins`.
    fn final_text(&self) -> String;

    /// What the browser shows.
    fn view(&mut self) -> View;

    /// Undo, hints, resignation and a record, if the game has them.
    fn match_controls(&mut self) -> Option<&mut dyn MatchControls> {
        None
    }

    /// The game as one that runs in real time, if it does.
    fn real_time(&self) -> Option<&dyn RealTime> {
        None
    }
}

/// What a person can do in a game of two sides, apart from moving.
pub trait MatchControls {
    fn can_undo(&self) -> bool;

    /// Takes back a person's last move or resignation, and the agent's moves since.
    fn undo(&mut self) -> Result<()>;

    fn can_hint(&self) -> bool;

    /// Asks an agent what it would play in the person's place.
    fn hint(&mut self) -> Result<Hint>;

    fn can_resign(&self) -> bool;

    /// Gives the game up for the person who is to move, or else for the only person.
    fn resign(&mut self);

    /// The game so far, in its own notation.
    fn transcript(&self) -> Transcript;
}

/// A move that an agent suggests.
#[derive(Clone, serde::Serialize)]
pub struct Hint {
    /// The move's name, as in [`Choice::name`].
    pub name: String,
    /// The suggestion as a sentence.
    pub text: String,
}

/// A game that goes on while a person does nothing. [`Session::play`] then steers it at any time,
/// with `up`, `right`, `down` or `left`. It is the person's turn only until they first steer.
pub trait RealTime {
    /// The score and the like, in one line.
    fn status(&self) -> String;

    /// The board as lines of text that fit in `[columns, rows]`.
    fn screen(&self, space: [usize; 2]) -> Vec<String>;
}
