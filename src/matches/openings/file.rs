//! Reads a file of openings, which has either one on each line or games in the game's own notation.
//!
//! The errors of this module are phrases that follow the file's name, such as ", line 3: …".

use std::collections::HashSet;

use super::index_column;
use super::line::{BookLine, content_lines};
use super::opening::Opening;
use crate::matches::extras::WrittenOpening;
use crate::matches::game::Game;

/// The openings of a file, in the file's order and without duplicates.
pub struct OpeningBook<G: Game> {
    pub openings: Vec<Opening<G>>,
    pub format: BookFormat,
}

/// The layout of a file of openings.
pub enum BookFormat {
    /// One opening on each line.
    Lines,
    /// One opening on each line, after a row number.
    IndexedLines,
    /// Games in the game's own notation, such as PDN.
    GameRecords,
}

/// Reads the openings in `text`, and checks them under the rules of `start`.
pub fn read<G: Game>(text: &str, start: &G) -> Result<OpeningBook<G>, String> {
    let mut book = match (G::EXTRAS.parse_game_records)(text) {
        Some(Ok(records)) => from_game_records(&records, start)?,
        Some(Err(reason)) => return Err(format!(", {reason}")),
        None => from_lines(text, start)?,
    };
    if book.openings.is_empty() {
        return Err(
            " has no opening; give one on each line, as moves separated by spaces".to_owned(),
        );
    }
    let mut seen = HashSet::new();
    book.openings
        .retain(|opening| seen.insert(opening.canonical_text(start)));
    Ok(book)
}

fn from_game_records<G: Game>(
    records: &[WrittenOpening],
    start: &G,
) -> Result<OpeningBook<G>, String> {
    let mut openings = Vec::new();
    for (record, number) in records.iter().zip(1..) {
        let opening = Opening::from_written(record, start)
            .map_err(|reason| format!(", game {number}: {reason}"))?;
        openings.push(opening);
    }
    Ok(OpeningBook {
        openings,
        format: BookFormat::GameRecords,
    })
}

fn from_lines<G: Game>(text: &str, start: &G) -> Result<OpeningBook<G>, String> {
    let mut lines = content_lines(text);
    let mut format = BookFormat::Lines;
    if index_column::is_present(&lines, start)? {
        format = BookFormat::IndexedLines;
        lines.iter_mut().for_each(BookLine::drop_first_word);
    }
    let mut openings = Vec::new();
    for line in lines.iter().filter(|line| !line.text.is_empty()) {
        let opening = Opening::from_written(&parse_line(line, start), start)
            .map_err(|reason| format!(", line {}: {reason}", line.number))?;
        openings.push(opening);
    }
    Ok(OpeningBook { openings, format })
}

/// Reads a line as a position if the game recognises one there, and otherwise as moves.
fn parse_line<G: Game>(line: &BookLine, start: &G) -> WrittenOpening {
    if (G::EXTRAS.parse_position)(start, line.text).is_some() {
        WrittenOpening {
            position: Some(line.text.to_owned()),
            moves: Vec::new(),
        }
    } else {
        WrittenOpening {
            position: None,
            moves: line.words().map(str::to_owned).collect(),
        }
    }
}
