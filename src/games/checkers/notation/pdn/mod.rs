//! Reads and writes games in Portable Draughts Notation.

mod record;
#[cfg(test)]
mod tests;
mod tokens;
mod unchecked;

use super::super::position::Position;
pub use record::{PdnError, PdnGame};
use tokens::PdnLexer;
use unchecked::UncheckedGame;

/// Reads and checks each game in `text`. A bad game does not affect the games after it.
pub fn read(text: &str) -> impl Iterator<Item = Result<PdnGame, PdnError>> {
    split_games(text)
        .zip(1..)
        .map(|(game, number)| game.replay(number))
}

/// The last position of each game in `text`.
pub fn read_final_positions(text: &str) -> impl Iterator<Item = Result<Position, PdnError>> {
    read_with_known_turn(text).map(|game| Ok(game?.end()))
}

/// Like [`read`], but also rejects a game in which nothing shows who is to move at the end.
pub fn read_with_known_turn(text: &str) -> impl Iterator<Item = Result<PdnGame, PdnError>> {
    split_games(text).zip(1..).map(|(game, number)| {
        let checked = game.replay(number)?;
        if game.leaves_turn_open() {
            return Err(PdnError {
                game: number,
                ply: None,
                text: None,
                reason: "its FEN has ? as the side to move, and no move shows whose it is".into(),
            });
        }
        Ok(checked)
    })
}

/// Splits `text` into games, skipping any titles and remarks between them.
fn split_games(text: &str) -> impl Iterator<Item = UncheckedGame<'_>> {
    let mut tokens = PdnLexer::new(text).peekable();
    let sections = std::iter::from_fn(move || {
        tokens.peek()?;
        Some(UncheckedGame::take(&mut tokens))
    });
    sections.filter(UncheckedGame::is_game)
}
