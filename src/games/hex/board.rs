//! The geometry of the Hex board: the two colours, the cells, their neighbours and their names.

use std::fmt;

use crate::support::random::Stream;

/// The colour of a stone or a player.
///
/// ```
/// # use ludometer::hex::{Colour, Hex};
/// assert_eq!(Hex::new(11, false).mover(), Colour::Red);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// The player who moves first, and joins top to bottom.
    Red,
    /// The player who joins left to right.
    Blue,
}

impl Colour {
    pub(super) const NAMES: [&str; 2] = ["Red", "Blue"];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    #[inline]
    pub(super) fn other(self) -> Self {
        if self == Self::Red {
            Self::Blue
        } else {
            Self::Red
        }
    }

    /// The colour to move after `moves` moves have been made.
    #[inline]
    pub(super) fn to_move_after(moves: usize) -> Self {
        if moves.is_multiple_of(2) {
            Self::Red
        } else {
            Self::Blue
        }
    }
}

/// A cell of the board, counted from 0 at the top left. Each row is shifted half a cell to the
/// right.
///
/// ```
/// # use ludometer::hex::Hexagon;
/// let corner = Hexagon { row: 0, column: 0 };
/// let names: Vec<String> = corner.neighbours(11).map(|cell| cell.to_string()).collect();
/// assert_eq!(names, ["b1", "a2"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hexagon {
    /// The row, counted from the top.
    pub row: u16,
    /// The column, counted from the left.
    pub column: u16,
}

/// The (row, column) steps to the six neighbours, clockwise from the upper left.
pub(super) const NEIGHBOUR_OFFSETS: [(i16, i16); 6] =
    [(-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)];

/// How much of a bad cell name an error message repeats.
const MAX_QUOTED_CHARS: usize = 20;

impl Hexagon {
    /// Every cell, row by row.
    pub(super) fn all(side: usize) -> impl Iterator<Item = Self> {
        let side = side as u16;
        (0..side).flat_map(move |row| (0..side).map(move |column| Self { row, column }))
    }

    /// Every cell in a uniformly random order, which is a random game played until the board is
    /// full.
    #[doc(hidden)]
    pub fn shuffled(side: usize, stream: &mut Stream) -> Vec<Self> {
        let mut order = Vec::with_capacity(side * side);
        Self::all(side).for_each(|hexagon| order.push(hexagon));
        stream.shuffle(&mut order);
        order
    }

    /// Parses a cell's name, such as `b3`, or its number counted from 1. The error gives the valid
    /// range.
    pub(super) fn parse(text: &str, side: usize) -> Result<Self, String> {
        let text = text.trim().to_ascii_lowercase();
        let digits = text.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
        let letters = &text[..text.len() - digits.len()];
        let index = digits
            .trim_start()
            .parse::<usize>()
            .ok()
            .and_then(|n| n.checked_sub(1));
        let (row, column) = match (index, letters) {
            (None, _) => return Err(not_a_cell(&text, side)),
            (Some(index), "") => (index / side, Some(index % side)),
            (Some(row), _) => (
                row,
                (0..side).find(|&column| column_name(column as u16) == letters),
            ),
        };
        match column {
            Some(column) if row < side => Ok(Self {
                row: row as u16,
                column: column as u16,
            }),
            _ => Err(not_a_cell(&text, side)),
        }
    }

    /// This cell's index in the order of [`Self::all`].
    #[inline]
    pub(super) fn index(self, side: usize) -> usize {
        usize::from(self.row) * side + usize::from(self.column)
    }

    /// The cells that touch this one, on a board with `side` cells along each edge.
    #[inline]
    pub fn neighbours(self, side: usize) -> impl Iterator<Item = Self> {
        NEIGHBOUR_OFFSETS
            .into_iter()
            .filter_map(move |(down, right)| {
                let row = self.row.wrapping_add_signed(down);
                let column = self.column.wrapping_add_signed(right);
                (usize::from(row.max(column)) < side).then_some(Self { row, column })
            })
    }

    /// This cell reflected in the long diagonal, which exchanges the roles of Red and Blue.
    pub(super) fn mirrored(self) -> Self {
        Self {
            row: self.column,
            column: self.row,
        }
    }

    /// Whether this cell is on `colour`'s first edge (top or left), and whether it is on the
    /// second.
    #[inline]
    pub(super) fn on_edges(self, colour: Colour, side: usize) -> [bool; 2] {
        let line = match colour {
            Colour::Red => self.row,
            Colour::Blue => self.column,
        };
        [line == 0, usize::from(line) + 1 == side]
    }
}

/// The error message for a `text` that names no cell of the board.
fn not_a_cell(text: &str, side: usize) -> String {
    let quoted: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    let last = column_name(side as u16 - 1);
    let cells = side * side;
    format!(
        "{quoted:?} is not a cell of this board; cells go from a1 to {last}{side}, or from 1 to {cells}"
    )
}

/// The letters of a column, as in a spreadsheet: `a` to `z`, then `aa`.
pub(super) fn column_name(column: u16) -> String {
    fmt::from_fn(|f| write_column(column, f)).to_string()
}

fn write_column(column: u16, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if column >= 26 {
        write_column(column / 26 - 1, f)?;
    }
    fmt::Write::write_char(f, char::from(b'a' + (column % 26) as u8))
}

impl fmt::Display for Hexagon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_column(self.column, f)?;
        f.write_str(itoa::Buffer::new().format(self.row + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_found_by_its_name_and_by_its_number() {
        for side in [1, 11, 26, 27, 64] {
            for (number, hexagon) in (1..).zip(Hexagon::all(side)) {
                let name = hexagon.to_string();
                for text in [
                    format!("{number}"),
                    format!(" {} ", name.to_uppercase()),
                    name,
                ] {
                    assert_eq!(Hexagon::parse(&text, side), Ok(hexagon), "{text}");
                }
            }
        }
        assert_eq!(Hexagon::parse("12", 11).unwrap().to_string(), "a2");
        assert_eq!(Hexagon::parse("27", 27).unwrap().to_string(), "aa1");
    }

    #[test]
    fn what_is_off_the_board_is_refused_with_the_range() {
        for text in [
            "0", "122", "a0", "a12", "l1", "a65537", "a", "", "1a", "-1", "é1",
        ] {
            let reason = Hexagon::parse(text, 11).unwrap_err();
            assert!(reason.contains("a1 to k11, or from 1 to 121"), "{reason}");
        }
    }

    #[test]
    fn neighbours_on_side_11_differ_by_1_10_and_11() {
        let numbers = |name| {
            let around = Hexagon::parse(name, 11).unwrap().neighbours(11);
            around
                .map(|neighbour| neighbour.index(11) + 1)
                .collect::<Vec<_>>()
        };
        assert_eq!(numbers("61"), [50, 51, 62, 72, 71, 60]);
        assert_eq!(numbers("1"), [2, 12]);
        assert_eq!(numbers("11"), [22, 21, 10]);
    }
}
