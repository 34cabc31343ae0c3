//! A PDN file as the openings of a match: each game's FEN tag, if it has one, and then its moves.

use super::notation::pdn::{self, Record};
use super::position::Position;
use crate::matches::WrittenOpening;

const RESULTS: [&str; 7] = ["*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1"];

/// Whether a text has a tag, a comment or a result of PDN, which a list of openings never has.
pub fn is_pdn(text: &str) -> bool {
    let uncommented = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    uncommented
        .flat_map(str::split_whitespace)
        .any(|word| word.contains(['[', '{']) || RESULTS.contains(&word))
}

/// One bad game refuses the file, since a match on the rest would not be the one asked for.
pub fn read(text: &str) -> Result<Vec<WrittenOpening>, String> {
    let games = pdn::read_with_known_turn(text);
    games
        .map(|game| game.map(opening).map_err(|problem| problem.to_string()))
        .collect()
}

fn opening(game: Record) -> WrittenOpening {
    WrittenOpening {
        position: (game.start != Position::START).then(|| game.start.to_string()),
        moves: game.moves.iter().map(ToString::to_string).collect(),
    }
}
