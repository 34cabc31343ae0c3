//! A game that has been read or is to be written, and why one could not be read.

use std::fmt::{self, Write};

use serde::Serialize;

use super::super::super::movegen::Rules;
use super::super::super::position::{Colour, Move, Position};

pub(super) const ENGLISH_GAME_TYPE: &str = "21";
pub(super) const LINE_WIDTH: usize = 79;

/// A legal game, from its last set-up on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub rules: Rules,
    pub start: Position,
    pub moves: Vec<Move>,
}

/// Why a game of a file cannot be replayed. Games and plies count from 1.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub game: usize,
    /// Nothing, where the fault is in a tag.
    pub ply: Option<usize>,
    #[serde(rename = "move")]
    pub text: Option<String>,
    pub reason: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "game {}", self.game)?;
        if let Some(ply) = self.ply {
            write!(f, ", ply {ply}")?;
        }
        if let Some(text) = &self.text {
            write!(f, " ({text})")?;
        }
        write!(f, ": {}", self.reason)
    }
}

impl Record {
    pub(super) fn end(&self) -> Position {
        self.moves
            .iter()
            .fold(self.start, |position, &played| position.after(played))
    }

    /// The game as PDN, with `tags` first. The result is `1-0` where Black, who moves first, wins.
    pub fn write(&self, tags: &[(&str, &str)], result: &str) -> String {
        let fen = self.start.to_string();
        let mut tags = [tags, &[("Result", result), ("GameType", ENGLISH_GAME_TYPE)]].concat();
        if self.rules == Rules::Simple {
            tags.push(("Rules", "simple"));
        }
        if self.start != Position::START {
            tags.push(("FEN", &fen));
        }
        let mut text = String::new();
        for (name, value) in tags {
            // Many readers know no escapes, so a value is given nothing that needs one.
            let value = value
                .replace('"', "'")
                .replace(|c: char| c.is_control() || c == '\\', " ");
            let _infallible = writeln!(text, "[{name} \"{value}\"]");
        }

        let mut line_start = text.len();
        for word in self.numbered_moves().chain([result.to_owned()]) {
            if text.len() - line_start + word.len() >= LINE_WIDTH {
                text.push('\n');
                line_start = text.len();
            } else if text.len() > line_start {
                text.push(' ');
            }
            text.push_str(&word);
        }
        text + "\n"
    }

    fn numbered_moves(&self) -> impl Iterator<Item = String> {
        let first = usize::from(self.start.turn == Colour::White);
        self.moves
            .iter()
            .zip(first..)
            .map(move |(played, ply)| match ply % 2 {
                0 => format!("{}. {played}", ply / 2 + 1),
                _ if ply == first => format!("1... {played}"),
                _ => played.to_string(),
            })
    }
}
