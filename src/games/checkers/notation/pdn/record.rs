//! A legal game and how it is written as PDN, and the error for a game that cannot be read.

use std::fmt::{self, Write};

use serde::Serialize;

use super::super::super::board::DarkSquare;
use super::super::super::movegen::CheckersRules;
use super::super::super::position::{Colour, Move, Position};

/// The value of the `GameType` tag for English checkers.
pub(super) const ENGLISH_GAME_TYPE: &str = "21";
/// The only end of a game that PDN 3.0 lets a program write. The result is in a tag.
const TERMINATOR: &str = "*";
/// The longest line of moves that is written, so that files fit in 80 columns.
pub(super) const LINE_WIDTH: usize = 79;

/// A legal game. If its text set up a new position along the way, the game starts from the last
/// one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PdnGame {
    pub rules: CheckersRules,
    pub start: Position,
    pub moves: Vec<Move>,
}

/// Why a game of a file cannot be replayed. Games and plies count from 1.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct PdnError {
    pub game: usize,
    /// The ply at fault, or `None` if the error is in a tag.
    pub ply: Option<usize>,
    /// The move at fault, as it was written.
    #[serde(rename = "move")]
    pub text: Option<String>,
    pub reason: String,
}

impl fmt::Display for PdnError {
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

impl PdnGame {
    /// The position after the last move.
    pub(super) fn end(&self) -> Position {
        self.moves
            .iter()
            .fold(self.start, |position, &played| position.after(played))
    }

    /// Formats the game as PDN 3.0, with `tags` before the standard tags. A `result` of `1-0` is a
    /// win for Black, who moves first.
    pub fn write(&self, tags: &[(&str, &str)], result: &str) -> String {
        let fen = self.start.to_string();
        let mut tags = [tags, &[("Result", result), ("GameType", ENGLISH_GAME_TYPE)]].concat();
        if self.rules == CheckersRules::Simple {
            tags.push(("Rules", "simple"));
        }
        if self.start != Position::START {
            tags.push(("FEN", &fen));
        }
        let mut text = String::new();
        for (name, value) in tags {
            // Many PDN readers do not support escapes, so replace the characters that would need
            // one.
            let value = value
                .replace('"', "'")
                .replace(|c: char| c.is_control() || c == '\\', " ");
            let _infallible = writeln!(text, "[{name} \"{value}\"]");
        }

        let mut line_start = text.len();
        for word in self
            .numbered_moves()
            .into_iter()
            .chain([TERMINATOR.to_owned()])
        {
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

    /// The moves as text, with a move number before each of Black's and before White's if it is
    /// first.
    fn numbered_moves(&self) -> Vec<String> {
        let first = usize::from(self.start.turn == Colour::White);
        let mut position = self.start;
        let mut words = Vec::new();
        for (&played, ply) in self.moves.iter().zip(first..) {
            let text = written_move(position, self.rules, played);
            words.push(match ply % 2 {
                0 => format!("{}. {text}", ply / 2 + 1),
                _ if ply == first => format!("1... {text}"),
                _ => text,
            });
            position = position.after(played);
        }
        words
    }
}

/// A move as PDN 3.0 writes it. A capture has only its first and last squares, unless another legal
/// move has the same two.
fn written_move(position: Position, rules: CheckersRules, played: Move) -> String {
    let has_same_ends = |other: &&Move| other.from == played.from && other.to == played.to;
    if played.is_capture() && position.moves(rules).iter().filter(has_same_ends).count() == 1 {
        let [from, to] = [played.from, played.to].map(DarkSquare::from_bit);
        format!("{from}x{to}")
    } else {
        played.to_string()
    }
}
