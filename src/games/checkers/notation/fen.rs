//! Reads and writes positions in FEN: the side to move, then each side's squares, as in
//! `B:W21,22,K30:B1-12`.

use std::fmt;
use std::str::FromStr;

use super::super::board::DarkSquare;
use super::super::position::{Colour, Piece, Position};
use super::messages::{ONLY_ON_TEN_BY_TEN, excerpt};

/// The number of pieces that each side starts with.
const MAX_PIECES: u32 = 12;
/// The hint at the end of a syntax error.
const EXAMPLE: &str = "a FEN looks like B:W21,22,K30:B1-12";

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", letter(self.turn))?;
        for side in [Colour::White, Colour::Black] {
            write!(f, ":{}", letter(side))?;
            let squares = DarkSquare::all().filter(|square| square.bit() & self.pieces(side) != 0);
            for (index, square) in squares.enumerate() {
                let comma = if index == 0 { "" } else { "," };
                let king = if square.bit() & self.kings == 0 {
                    ""
                } else {
                    "K"
                };
                write!(f, "{comma}{king}{square}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Position {
    /// A message that names the square or piece at fault.
    type Err = String;

    fn from_str(text: &str) -> Result<Position, String> {
        let text = text.to_ascii_uppercase();
        let mut fields = strip_wrapping(&text)
            .split(':')
            .map(str::trim)
            .filter(|field| !field.is_empty());
        let first = fields.next().unwrap_or_default();
        let Some((turn, "")) = split_side(first) else {
            return Err(format!(
                "\"{}\" is not B or W, the side to move; {EXAMPLE}",
                excerpt(first)
            ));
        };
        let mut position = Position::empty_board(turn);
        let mut listed = Vec::new();
        for field in fields.filter(|field| !is_move_counter(field)) {
            let Some((side, pieces)) = split_side(field) else {
                return Err(format!(
                    "\"{}\" does not start with B or W; {EXAMPLE}",
                    excerpt(field)
                ));
            };
            if listed.contains(&side) {
                return Err(format!("{side}'s pieces are listed twice; {EXAMPLE}"));
            }
            listed.push(side);
            for item in pieces
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
            {
                place_item(&mut position, side, item)?;
            }
        }
        if let Some(side) = [Colour::White, Colour::Black]
            .iter()
            .find(|side| !listed.contains(side))
        {
            return Err(format!("{side}'s pieces are missing; {EXAMPLE}"));
        }
        check_reachable(position)?;
        Ok(position)
    }
}

fn letter(side: Colour) -> char {
    match side {
        Colour::Black => 'B',
        Colour::White => 'W',
    }
}

/// Strips the tag, quotes and final dot that often surround a copied FEN.
fn strip_wrapping(text: &str) -> &str {
    let trim = |c: char| c.is_whitespace() || "[]\"'.".contains(c);
    text.trim_matches(trim)
        .trim_start_matches("FEN")
        .trim_matches(trim)
}

/// Splits a field into the side that its first letter names and the remaining text.
fn split_side(field: &str) -> Option<(Colour, &str)> {
    let split = |side| Some((side, field.strip_prefix(letter(side))?));
    split(Colour::Black).or_else(|| split(Colour::White))
}

/// Whether a field is a half-move or full-move counter, which some sites add, as in `:H0:F1`.
fn is_move_counter(field: &str) -> bool {
    field
        .strip_prefix(['H', 'F'])
        .is_some_and(|count| count.parse::<u32>().is_ok())
}

/// Places a piece such as `K30`, or a range of them such as `1-12`.
fn place_item(position: &mut Position, side: Colour, item: &str) -> Result<(), String> {
    let king = item.starts_with('K');
    let squares = item.strip_prefix('K').unwrap_or(item);
    let (first, last) = squares.split_once('-').unwrap_or((squares, squares));
    let last = if king {
        last.trim().trim_start_matches('K')
    } else {
        last
    };
    let first = read_square(first, item)?;
    let last = read_square(last, item)?;
    if first > last {
        return Err(format!(
            "the range {first}-{last} runs backwards; write {last}-{first}"
        ));
    }
    for square in DarkSquare::all().filter(|square| (first..=last).contains(square)) {
        if position.piece_on(square).is_some() {
            return Err(format!("square {square} has two pieces on it"));
        }
        position.place(square, Piece { side, king });
    }
    Ok(())
}

/// Parses a square number. `item` is the whole list item, which an error quotes.
fn read_square(text: &str, item: &str) -> Result<DarkSquare, String> {
    let Ok(number) = text.trim().parse::<u8>() else {
        return Err(format!(
            "\"{}\" is not a piece; write a square from 1 to 32, with K before a king's",
            excerpt(item)
        ));
    };
    DarkSquare::from_number(number).ok_or_else(|| {
        let hint = if ONLY_ON_TEN_BY_TEN.contains(&number) {
            ", and 10×10 draughts is another game"
        } else {
            ""
        };
        format!("there is no square {number}: squares run from 1 to 32{hint}")
    })
}

/// Rejects an uncrowned man on its king row, and a side with too many pieces. No game leads to
/// either, and the searches assume that neither occurs.
fn check_reachable(position: Position) -> Result<(), String> {
    for side in [Colour::White, Colour::Black] {
        let pieces = position.pieces(side);
        let uncrowned = pieces & !position.kings & side.king_row();
        if let Some(square) = DarkSquare::all().find(|square| square.bit() & uncrowned != 0) {
            return Err(format!(
                "{side}'s man on square {square} would have been crowned; write K{square}"
            ));
        }
        if pieces.count_ones() > MAX_PIECES {
            return Err(format!(
                "{side} has {} pieces, and a side has at most {MAX_PIECES}",
                pieces.count_ones()
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::super::testing::{garbled, position, random_positions};
    use super::*;

    #[test]
    fn the_start_is_written_in_the_standard_form() {
        let fen = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12";
        assert_eq!(Position::START.to_string(), fen);
    }

    #[test]
    fn every_common_spelling_is_the_same_position() {
        for fen in [
            "W:W21,22,K30,K31:B1,2,3.",
            "W:B1-3:W21-22,K30-31",
            "w:w22,21,k30-k31:b03,02,01,",
            " W : W 21, 22, K 30, K31 : B 1 - 3 \r\n",
            "[FEN \"W:W21,22,K30,K31:B1,2,3.\"]",
            "W:W21,22,K30,K31:B1,2,3:H0:F12",
        ] {
            assert_eq!(
                position(fen).to_string(),
                "W:W21,22,K30,K31:B1,2,3",
                "{fen}"
            );
        }
    }

    #[test]
    fn a_bad_fen_names_the_square_or_piece_at_fault() {
        for (fen, fault) in [
            ("", "the side to move"),
            ("R:W21:B1", "\"R\" is not B or W"),
            ("B:W21:X1", "\"X1\" does not start"),
            ("B:W21", "Black's pieces are missing"),
            ("B:W21:W22", "White's pieces are listed twice"),
            ("B:W21:B0", "no square 0"),
            ("W:W31-50:B1-20", "10×10"),
            ("B:W21,Q22:B1", "\"Q22\" is not a piece"),
            ("B:W21 22:B1", "\"21 22\" is not a piece"),
            ("B:W21,14:B14", "square 14 has two"),
            ("B:W24-21:B1", "write 21-24"),
            ("B:W21:B30", "write K30"),
            ("B:W32:B1-13", "Black has 13 pieces"),
        ] {
            let error = fen.parse::<Position>().unwrap_err();
            assert!(error.contains(fault), "{fen}: {error}");
        }
    }

    #[test]
    fn positions_survive_a_round_trip() {
        for original in random_positions(2_000) {
            assert_eq!(position(&original.to_string()), original);
        }
    }

    #[test]
    fn garbled_text_is_refused_or_read_as_a_valid_position() {
        for text in garbled("[FEN \"W:W21,22,K30-31:B1-3,K9:H0.\"]", 20_000) {
            if let Ok(read) = text.parse::<Position>() {
                assert_eq!(position(&read.to_string()), read, "{text}");
            }
        }
    }
}
