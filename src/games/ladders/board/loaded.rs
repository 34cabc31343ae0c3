//! The result of reading a board file: a board with its warnings, or an error with its line.

use std::fmt::Display;

use super::{LaddersBoard, warnings};
use crate::games::ladders::rules::RaceRules;

/// A board that has been read from a file.
#[derive(Debug)]
pub struct LoadedBoard {
    pub board: LaddersBoard,
    /// The name of a change to the reader that affects this file, for `Cell::revise`.
    pub revision: Option<&'static str>,
    /// The file's name, which starts each warning.
    pub(super) name: String,
    /// The warnings that were found while parsing.
    pub(super) warnings: Vec<String>,
}

impl LoadedBoard {
    pub(super) fn new(board: LaddersBoard) -> Self {
        Self {
            board,
            revision: None,
            name: String::new(),
            warnings: Vec::new(),
        }
    }

    /// All warnings about the file, and about playing its board under `rules`.
    pub fn warnings(&self, rules: &RaceRules) -> Vec<String> {
        let board_warnings = warnings::check(&self.board, rules);
        self.warnings
            .iter()
            .chain(&board_warnings)
            .map(|warning| format!("{}: {warning}", self.name))
            .collect()
    }
}

/// An error in a board file.
#[derive(Debug)]
pub struct BoardError {
    /// The line number, counted from 1, if it is known.
    pub line: Option<usize>,
    pub message: String,
}

impl BoardError {
    pub fn new(message: impl Display) -> Self {
        Self {
            line: None,
            message: message.to_string(),
        }
    }

    pub fn on_line(line: usize, message: impl Display) -> Self {
        Self {
            line: Some(line),
            ..Self::new(message)
        }
    }

    /// An error on the line of `text` that contains the byte `offset`.
    pub fn at(text: &str, offset: usize, message: impl Display) -> Self {
        let newlines = text.bytes().take(offset).filter(|&byte| byte == b'\n');
        Self::on_line(1 + newlines.count(), message)
    }
}
