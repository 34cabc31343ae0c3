//! Reads and writes moves such as `11-15`, `9x18x27`, `9x27` and `F7-E6`, and explains why a move
//! is illegal.

use std::fmt;

use super::super::board::DarkSquare;
use super::super::movegen::CheckersRules;
use super::super::position::{Colour, Move, Position};
use super::messages::excerpt;

/// The characters allowed between two squares. People mix them up, so the separator is not used to
/// decide whether a move is a capture.
pub(super) const SEPARATORS: [char; 6] = ['-', 'x', 'X', ':', '×', '–'];

/// The marks that annotators put after a good or bad move.
pub(super) const ANNOTATIONS: [char; 3] = ['!', '?', '*'];

/// Writes the move in PDN, with every square of its path.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // External agents are sent thousands of moves a second, so a step avoids building its path.
        if self.is_capture() {
            f.write_str(&self.format_path(|square| square.to_string()))
        } else {
            write!(
                f,
                "{}-{}",
                DarkSquare::from_bit(self.from),
                DarkSquare::from_bit(self.to)
            )
        }
    }
}

impl Move {
    /// Formats the move's full path, using `name` to name each square.
    pub(in super::super) fn format_path(self, name: impl Fn(DarkSquare) -> String) -> String {
        let squares: Vec<_> = self.path().into_iter().map(name).collect();
        squares.join(if self.is_capture() { "x" } else { "-" })
    }
}

/// The legal move that `text` names. The error explains why it names no move, or several.
pub(in super::super) fn read_move(
    position: Position,
    rules: CheckersRules,
    text: &str,
) -> Result<Move, String> {
    let squares = read_squares(text)?;
    let from = squares[0].bit();
    let to = squares[squares.len() - 1].bit();
    let legal = position.moves(rules);
    let mut matching: Vec<Move> = legal
        .iter()
        .copied()
        .filter(|candidate| candidate.from == from && candidate.to == to)
        .collect();
    if squares.len() > 2 {
        matching.retain(|candidate| passes_through(&candidate.path(), &squares));
    }
    match matching[..] {
        [only] => Ok(only),
        [] => Err(why_illegal(position, rules, &legal, &squares)),
        _ => match matching
            .iter()
            .find(|candidate| candidate.path() == squares)
        {
            Some(&exact) => Ok(exact),
            None => Err(format!("it is ambiguous: write {}", alternatives(matching))),
        },
    }
}

/// The square that the move in `text` starts from, if `text` is a well-formed move.
pub(super) fn first_square(text: &str) -> Option<DarkSquare> {
    Some(read_squares(text).ok()?[0])
}

/// Whether a move or a FEN names its squares as chess does. Chess counts rows from the other side,
/// so each of its dark squares, such as `c3`, is a light square under our grid names.
pub(super) fn has_chess_coordinates(text: &str) -> bool {
    let mut light_squares = 0;
    for &[letter, digit] in text.as_bytes().array_windows() {
        if matches!((letter, digit), (b'a'..=b'h', b'1'..=b'8')) {
            if DarkSquare::at(letter - b'a', digit - b'1').is_some() {
                return false;
            }
            light_squares += 1;
        }
    }
    light_squares > 1
}

/// Parses the squares of a move, of which there must be at least two.
fn read_squares(text: &str) -> Result<Vec<DarkSquare>, String> {
    let bare = text.trim().trim_end_matches(ANNOTATIONS);
    let names = bare.split(|c: char| SEPARATORS.contains(&c) || c.is_whitespace());
    let squares: Option<Vec<_>> = names
        .filter(|name| !name.is_empty())
        .map(read_square)
        .collect();
    match squares {
        Some(squares) if squares.len() >= 2 => squares.into_iter().collect(),
        _ => Err(format!(
            "\"{}\" is not a move; write one like 24-19, 9x18x27 or F7-E6",
            excerpt(text.trim())
        )),
    }
}

/// Parses a square's number or grid name. Returns `None` if `name` looks like neither, and an error
/// if it looks like one but the board has no such playing square.
fn read_square(name: &str) -> Option<Result<DarkSquare, String>> {
    if let [letter @ b'A'..=b'H', digit @ b'1'..=b'8'] = *name.to_ascii_uppercase().as_bytes() {
        let light = || {
            format!("{name} is a light square, with rows A to H from the top and columns 1 to 8")
        };
        return Some(DarkSquare::at(letter - b'A', digit - b'1').ok_or_else(light));
    }
    let number = name.parse().ok()?;
    Some(
        DarkSquare::from_number(number)
            .ok_or_else(|| format!("there is no square {number}: squares run from 1 to 32")),
    )
}

/// Whether `path` visits all of `stops`, in order.
fn passes_through(path: &[DarkSquare], stops: &[DarkSquare]) -> bool {
    let mut rest = path.iter();
    stops.iter().all(|stop| rest.any(|square| square == stop))
}

/// Lists moves for a message, joined by "or".
fn alternatives(mut moves: Vec<Move>) -> String {
    moves.sort_by_key(|legal| legal.path());
    moves
        .iter()
        .map(Move::to_string)
        .collect::<Vec<_>>()
        .join(" or ")
}

/// Explains why the move through `squares` is not among the `legal` moves.
fn why_illegal(
    position: Position,
    rules: CheckersRules,
    legal: &[Move],
    squares: &[DarkSquare],
) -> String {
    let from = squares[0];
    let next = squares[1];
    let turn = position.turn;
    let name = |square: DarkSquare| format!("{square} ({})", square.grid_name());
    if legal.is_empty() {
        return format!("the game is over: {turn} has no move");
    }
    let Some(piece) = position.piece_on(from) else {
        return format!("there is no piece on {}", name(from));
    };
    if piece.side != turn {
        return format!(
            "the piece on {} is {}'s, and it is {turn}'s move",
            name(from),
            piece.side
        );
    }
    let continuations: Vec<_> = legal
        .iter()
        .copied()
        .filter(|candidate| candidate.path().starts_with(squares))
        .collect();
    let backwards = if turn == Colour::Black {
        next.row < from.row
    } else {
        next.row > from.row
    };
    if !continuations.is_empty() {
        format!("the capture must go on: {}", alternatives(continuations))
    } else if rules == CheckersRules::English && position.can_capture() {
        format!("{turn} must capture: {}", alternatives(legal.to_vec()))
    } else if position.piece_on(next).is_some() {
        format!("square {} is occupied", name(next))
    } else if backwards && !piece.king {
        "only a king moves backwards".to_owned()
    } else if rules == CheckersRules::Simple && squares.len() > 2 {
        "under the simple rules a move is at most one jump".to_owned()
    } else {
        format!(
            "the piece on {} cannot reach {}",
            name(from),
            name(squares[squares.len() - 1])
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::super::testing::{RULES, garbled, position, random_positions};
    use super::*;

    fn read(fen: &str, text: &str) -> Result<String, String> {
        read_move(position(fen), CheckersRules::English, text).map(|read| read.to_string())
    }

    #[test]
    fn a_move_is_read_however_it_is_spelled() {
        for text in [
            "24-19",
            "24x19",
            " 24 - 19!? ",
            "24 19",
            "F7-E6",
            "f7xe6",
            "F7-19",
        ] {
            assert_eq!(read("W:W21-32:B1-12", text).unwrap(), "24-19", "{text}");
        }
        assert_eq!(
            read("W:W21-32:B1-12", "G6-F5").unwrap_err(),
            "square 23 (F5) is occupied"
        );
        assert_eq!(read("W:W27:B1", "G6-F5").unwrap(), "27-23");
    }

    #[test]
    fn a_short_capture_is_read_where_it_is_unambiguous() {
        for text in ["7x32", "7-32", "7x23x32", "7-16-23-32"] {
            assert_eq!(
                read("B:W11,19,27:B7", text).unwrap(),
                "7x16x23x32",
                "{text}"
            );
        }
        let fork = "B:W6,7,14,15:B2";
        assert_eq!(
            read(fork, "2x18").unwrap_err(),
            "it is ambiguous: write 2x9x18 or 2x11x18"
        );
        assert_eq!(read(fork, "2x11x18").unwrap(), "2x11x18");
    }

    #[test]
    fn an_illegal_move_says_why() {
        for (fen, text, reason) in [
            ("B:W21:B1", "hello", "is not a move"),
            ("B:W21:B1", "1-33", "no square 33"),
            ("B:W21:B1", "A1-B2", "A1 is a light square"),
            ("B:W21:B1", "2-6", "no piece on 2 (A4)"),
            ("B:W21:B1", "21-17", "is White's, and it is Black's move"),
            ("B:W21:B10", "10-6", "only a king"),
            ("B:W21:B1", "1-10", "cannot reach 10"),
            ("B:W18:B1,14", "1-5", "Black must capture: 14x23"),
            ("B:W11,19,27:B7", "7x16", "must go on: 7x16x23x32"),
            ("W:W29:B21,22,25", "29-25", "the game is over"),
        ] {
            let error = read(fen, text).unwrap_err();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }

    #[test]
    fn moves_survive_a_round_trip_under_both_names() {
        for (position, rules) in
            random_positions(1_000).flat_map(|position| RULES.map(|rules| (position, rules)))
        {
            for legal in position.moves(rules) {
                for text in [legal.to_string(), legal.format_path(DarkSquare::grid_name)] {
                    assert_eq!(
                        read_move(position, rules, &text),
                        Ok(legal),
                        "{position} {text}"
                    );
                }
            }
        }
    }

    #[test]
    fn garbled_text_is_refused_or_read_as_a_legal_move() {
        let fork = position("B:W6,7,14,15:B2");
        for text in garbled("A4x11-18!", 20_000) {
            if let Ok(read) = read_move(fork, CheckersRules::English, &text) {
                assert!(fork.moves(CheckersRules::English).contains(&read), "{text}");
            }
        }
    }
}
