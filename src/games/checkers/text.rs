//! Draws the board for a terminal, with a key to the square numbers beside it.

use crossterm::style::{Color, Stylize};

use super::board::DarkSquare;
use super::position::{Colour, Piece};
use super::state::Checkers;
use crate::support::console;

const LIGHT_SQUARE: Color = Color::AnsiValue(223);
const DARK_SQUARE: Color = Color::AnsiValue(137);
const JUST_PLAYED: Color = Color::AnsiValue(71);
const BLACK_PIECE: Color = Color::AnsiValue(16);
const WHITE_PIECE: Color = Color::AnsiValue(231);

/// The board as text, in colour if the terminal supports it.
pub(super) fn draw(game: &Checkers) -> String {
    let has_colour = console::has_colour();
    let draw_square = if has_colour {
        coloured_square
    } else {
        plain_square
    };
    let mut lines = vec!["   1  2  3  4  5  6  7  8".to_owned()];
    for row in 0..8 {
        let squares = (0..8).map(|column| DarkSquare::at(row, column));
        let board: String = squares
            .clone()
            .map(|square| draw_square(game, square))
            .collect();
        let key: String = squares
            .map(|square| square.map_or("  ".to_owned(), |square| format!("{square:>2}")))
            .collect();
        lines.push(format!(
            "{} {board}     {}",
            char::from(b'A' + row),
            key.trim_end()
        ));
    }
    if !has_colour {
        lines.push("b and w are Black's and White's men; B and W are kings.".to_owned());
    }
    if let Some(rule) = game.draw_rule() {
        lines.push(format!("\nThe game ends by {rule}."));
    }
    lines.join("\n")
}

/// One square as three characters without colour. `None` is a light square.
fn plain_square(game: &Checkers, square: Option<DarkSquare>) -> String {
    let symbol = match square {
        Some(square) => game.position.piece_on(square).map_or('.', piece_letter),
        None => ' ',
    };
    format!(" {symbol} ")
}

/// The initial of a piece's colour, in upper case for a king.
fn piece_letter(piece: Piece) -> char {
    let letter = match piece.side {
        Colour::Black => 'b',
        Colour::White => 'w',
    };
    if piece.king {
        letter.to_ascii_uppercase()
    } else {
        letter
    }
}

/// One square as three characters in colour, highlighted if the last move used it. `None` is a
/// light square.
fn coloured_square(game: &Checkers, square: Option<DarkSquare>) -> String {
    let Some(square) = square else {
        return "   ".on(LIGHT_SQUARE).to_string();
    };
    let just_played = game
        .moves
        .last()
        .is_some_and(|last| last.path().contains(&square));
    let content = match game.position.piece_on(square) {
        None => "   ".stylize(),
        Some(Piece { side, king }) => {
            let colour = if side == Colour::Black {
                BLACK_PIECE
            } else {
                WHITE_PIECE
            };
            if king { "(K)" } else { " ● " }.with(colour).bold()
        }
    };
    let background = if just_played {
        JUST_PLAYED
    } else {
        DARK_SQUARE
    };
    content.on(background).to_string()
}
