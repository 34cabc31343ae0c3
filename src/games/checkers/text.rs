//! The board in a terminal, with a key to the square numbers beside it.

use crossterm::style::{Color, Stylize};

use super::board::Square;
use super::position::{Colour, Piece};
use super::state::Checkers;
use crate::support::console;

const LIGHT_SQUARE: Color = Color::AnsiValue(223);
const DARK_SQUARE: Color = Color::AnsiValue(137);
const JUST_PLAYED: Color = Color::AnsiValue(71);
const BLACK_PIECE: Color = Color::AnsiValue(16);
const WHITE_PIECE: Color = Color::AnsiValue(231);

pub(super) fn draw(game: &Checkers) -> String {
    let colour = console::has_colour();
    let mut lines = vec!["   1  2  3  4  5  6  7  8".to_owned()];
    for row in 0..8 {
        let squares = (0..8).map(|column| Square::at(row, column));
        let board: String = squares
            .clone()
            .map(|square| {
                if colour {
                    painted(game, square)
                } else {
                    plain(game, square)
                }
            })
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
    if !colour {
        lines.push("b and w are Black's and White's men; B and W are kings.".to_owned());
    }
    lines.extend(
        game.draw_rule()
            .map(|rule| format!("\nThe game ends by {rule}.")),
    );
    lines.join("\n")
}

fn plain(game: &Checkers, square: Option<Square>) -> String {
    let symbol = square.map_or(' ', |square| match game.position.piece_on(square) {
        None => '.',
        Some(Piece {
            side: Colour::Black,
            king,
        }) => {
            if king {
                'B'
            } else {
                'b'
            }
        }
        Some(Piece {
            side: Colour::White,
            king,
        }) => {
            if king {
                'W'
            } else {
                'w'
            }
        }
    });
    format!(" {symbol} ")
}

fn painted(game: &Checkers, square: Option<Square>) -> String {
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
    content
        .on(if just_played {
            JUST_PLAYED
        } else {
            DARK_SQUARE
        })
        .to_string()
}
