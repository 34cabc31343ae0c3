//! Reads a PDN file as the openings of a match. An opening is a game's FEN tag, if it has one,
//! followed by its moves.

use super::notation::pdn::{self, PdnGame};
use super::position::Position;
use crate::matches::WrittenOpening;

/// The game results that identify a text as PDN.
const RESULTS: [&str; 7] = ["*", "1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1"];

/// Whether `text` has a PDN tag, comment or result, which a plain list of openings never has.
pub fn is_pdn(text: &str) -> bool {
    let uncommented = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    uncommented
        .flat_map(str::split_whitespace)
        .any(|word| word.contains(['[', '{']) || RESULTS.contains(&word))
}

/// Reads one opening from each game. Any bad game is an error, because a match on the remaining
/// games would not be the match that the user asked for.
pub fn read(text: &str) -> Result<Vec<WrittenOpening>, String> {
    pdn::read_with_known_turn(text)
        .map(|game| game.map(to_opening).map_err(|error| error.to_string()))
        .collect()
}

fn to_opening(game: PdnGame) -> WrittenOpening {
    WrittenOpening {
        position: (game.start != Position::START).then(|| game.start.to_string()),
        moves: game.moves.iter().map(ToString::to_string).collect(),
    }
}
