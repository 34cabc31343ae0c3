//! Seeded positions, games and garbled text for the tests.

use super::board::DarkSquare;
use super::movegen::CheckersRules;
use super::position::{Colour, Move, Piece, Position};
use crate::support::random::Stream;

pub const RULES: [CheckersRules; 2] = [CheckersRules::English, CheckersRules::Simple];

pub fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

/// Positions with pieces scattered at random, from bare boards to full ones and from no kings to
/// all kings.
pub fn random_positions(count: u64) -> impl Iterator<Item = Position> {
    (0..count).map(|seed| {
        let mut stream = Stream::new(seed);
        let mut squares: Vec<_> = DarkSquare::all().collect();
        stream.shuffle(&mut squares);
        let mut position = Position::empty_board([Colour::Black, Colour::White][stream.below(2)]);
        let kings_in_four = stream.below(5);
        for (side, squares) in [Colour::Black, Colour::White]
            .into_iter()
            .zip(squares.chunks(12))
        {
            for &square in &squares[..stream.below(13)] {
                let king = stream.below(4) < kings_in_four || square.bit() & side.king_row() != 0;
                position.place(square, Piece { side, king });
            }
        }
        position
    })
}

/// Plays random moves from `position` until a side has no move or the game reaches 150 plies.
pub fn random_game(rules: CheckersRules, mut position: Position, seed: u64) -> Vec<Move> {
    let mut stream = Stream::new(seed);
    let next = || {
        let moves = position.moves(rules);
        let played = *moves.get(stream.below(moves.len().max(1)))?;
        position = position.after(played);
        Some(played)
    };
    std::iter::from_fn(next).take(150).collect()
}

/// Copies of `sample` with a few characters dropped, added or changed.
pub fn garbled(sample: &str, count: u64) -> impl Iterator<Item = String> {
    let extra: Vec<char> = sample
        .chars()
        .chain("0123456789-x:,.KBW\"[]{}()$;%*!/\\ \r\n\0é×½…".chars())
        .collect();
    (0..count).map(move |seed| {
        let mut stream = Stream::new(seed);
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..=stream.below(6) {
            let start = stream.below(text.len() + 1);
            let end = (start + stream.below(3)).min(text.len());
            let added: Vec<char> = (0..stream.below(3))
                .map(|_| extra[stream.below(extra.len())])
                .collect();
            text.splice(start..end, added);
        }
        text.into_iter().collect()
    })
}
