//! Reads and writes games in Portable Draughts Notation.

mod draft;
mod record;
#[cfg(test)]
mod tests;
mod tokens;

use super::super::position::Position;
use draft::Draft;
pub use record::{Problem, Record};
use tokens::Tokens;

/// Each game in `text`. A bad game does not disturb those after it.
pub fn read(text: &str) -> impl Iterator<Item = Result<Record, Problem>> {
    drafts(text).map(|(draft, number)| draft.replay(number))
}

/// The last position of each game in `text`.
pub fn read_ends(text: &str) -> impl Iterator<Item = Result<Position, Problem>> {
    read_with_known_turn(text).map(|game| Ok(game?.end()))
}

/// As [`read`], but a game is bad if nothing shows who is to move at its end.
pub fn read_with_known_turn(text: &str) -> impl Iterator<Item = Result<Record, Problem>> {
    drafts(text).map(
        |(draft, game)| match (draft.replay(game)?, draft.leaves_turn_open()) {
            (record, false) => Ok(record),
            (_, true) => {
                let reason =
                    "its FEN has ? as the side to move, and no move shows whose it is".into();
                Err(Problem {
                    game,
                    ply: None,
                    text: None,
                    reason,
                })
            }
        },
    )
}

fn drafts(text: &str) -> impl Iterator<Item = (Draft<'_>, usize)> {
    let mut tokens = Tokens::new(text).peekable();
    let drafts =
        std::iter::from_fn(move || tokens.peek().is_some().then(|| Draft::take(&mut tokens)));
    drafts.filter(Draft::is_game).zip(1..)
}
