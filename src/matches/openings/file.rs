//! Reading a file of openings: one on each line, or games in the game's own notation.

use std::collections::HashSet;

use super::index_column;
use super::line::{Line, lines};
use super::opening::{Opening, play, spelling};
use crate::matches::game::{Game, WrittenOpening};

/// The openings of a file, in its order. An opening that is there twice is taken once.
pub struct Book<G: Game> {
    pub openings: Vec<Opening<G>>,
    pub format: Format,
}

pub enum Format {
    Lines,
    /// Each line starts with a number that is no move.
    IndexedLines,
    /// Such as PDN.
    GameRecords,
}

/// An error is worded to follow the file's name.
pub fn read<G: Game>(text: &str, start: &G) -> Result<Book<G>, String> {
    let mut openings = Vec::new();
    let format = if let Some(records) = (G::EXTRAS.parse_game_records)(text) {
        for (record, number) in records
            .map_err(|reason| format!(", {reason}"))?
            .iter()
            .zip(1..)
        {
            openings.push(play(record, start).map_err(|it| format!(", game {number}: {it}"))?);
        }
        Format::GameRecords
    } else {
        let mut lines = lines(text);
        let is_indexed = index_column::is_present(&lines, start)?;
        if is_indexed {
            lines.iter_mut().for_each(Line::drop_first_word);
        }
        for line in lines.iter().filter(|line| !line.text.is_empty()) {
            let opening = play(&written_on(line, start), start);
            openings.push(opening.map_err(|reason| format!(", line {}: {reason}", line.number))?);
        }
        if is_indexed {
            Format::IndexedLines
        } else {
            Format::Lines
        }
    };
    if openings.is_empty() {
        return Err(" has no opening; give one on each line, as moves between spaces".to_owned());
    }
    let mut seen = HashSet::new();
    openings.retain(|opening| seen.insert(spelling(opening, start)));
    Ok(Book { openings, format })
}

fn written_on<G: Game>(line: &Line, start: &G) -> WrittenOpening {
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
