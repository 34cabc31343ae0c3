//! The 32 playing squares, their names, and sets of them as bits.
//!
//! The square in `row` and `column` is bit `(4 * row - 3 * column + 3) mod 32`. Each diagonal step
//! is then a rotation by 1 or 7, whatever the row, and a whole side fits in 32 bits.

use std::fmt;

/// A set of squares, one bit each.
pub(super) type Squares = u32;

/// The squares of the outer rows and columns, where a piece cannot be jumped.
pub(super) const EDGE: Squares = !block(1, 6, 1, 6);

/// Rotates a set of squares by 180 degrees, which takes bit `b` to bit `(13 - b) mod 32`.
#[inline(always)]
pub(super) fn rotated_180(squares: Squares) -> Squares {
    squares.reverse_bits().rotate_left(14)
}

/// The playing squares from row `top` to `bottom` and from column `left` to `right`.
pub(super) const fn block(top: u8, bottom: u8, left: u8, right: u8) -> Squares {
    let mut squares = 0;
    let mut index = 0;
    while index < 32 {
        let DarkSquare { row, column } = DarkSquare::from_index(index);
        if top <= row && row <= bottom && left <= column && column <= right {
            squares |= DarkSquare { row, column }.bit();
        }
        index += 1;
    }
    squares
}

/// A playing square. Rows count from 0 at the top, Black's home, and columns from 0 at the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DarkSquare {
    pub row: u8,
    pub column: u8,
}

impl DarkSquare {
    /// The square whose standard number is `index + 1`.
    const fn from_index(index: u8) -> DarkSquare {
        let row = index / 4;
        DarkSquare {
            row,
            column: index % 4 * 2 + 1 - row % 2,
        }
    }

    /// Every square, from 1 to 32.
    pub fn all() -> impl Iterator<Item = DarkSquare> {
        (0..32).map(DarkSquare::from_index)
    }

    /// The square with this standard number, from 1 to 32.
    pub fn from_number(number: u8) -> Option<DarkSquare> {
        (1..=32)
            .contains(&number)
            .then(|| DarkSquare::from_index(number - 1))
    }

    /// The square at `row` and `column`, or `None` for a light square or one off the board.
    pub fn at(row: u8, column: u8) -> Option<DarkSquare> {
        (row < 8 && column < 8 && (row + column) % 2 == 1).then_some(DarkSquare { row, column })
    }

    /// The square of a set that has exactly one bit.
    pub fn from_bit(bit: Squares) -> DarkSquare {
        const BY_BIT: [DarkSquare; 32] = {
            let mut squares = [DarkSquare::from_index(0); 32];
            let mut index = 0;
            while index < 32 {
                let square = DarkSquare::from_index(index);
                squares[square.bit().trailing_zeros() as usize] = square;
                index += 1;
            }
            squares
        };
        BY_BIT[bit.trailing_zeros() as usize]
    }

    /// The set that contains only this square.
    pub const fn bit(self) -> Squares {
        1 << ((4 * self.row + 35 - 3 * self.column) % 32)
    }

    /// The square's standard number, from 1 to 32.
    pub fn number(self) -> u8 {
        self.row * 4 + self.column / 2 + 1
    }

    /// The square's name by row letter and column number, such as `F7` for square 24.
    pub fn grid_name(self) -> String {
        format!("{}{}", char::from(b'A' + self.row), self.column + 1)
    }
}

impl fmt::Display for DarkSquare {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// One of the four diagonals, as seen with Black at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Diagonal {
    DownLeft,
    DownRight,
    UpLeft,
    UpRight,
}

impl Diagonal {
    pub const ALL: [Diagonal; 4] = [Self::DownLeft, Self::DownRight, Self::UpLeft, Self::UpRight];

    /// How many bits a set is rotated left to move its squares one step along this diagonal.
    #[inline(always)]
    pub fn rotation(self) -> u32 {
        [7, 1, 32 - 1, 32 - 7][self as usize]
    }

    /// Moves squares one step. The caller knows that none of them leaves the board.
    #[inline(always)]
    pub fn shift(self, squares: Squares) -> Squares {
        squares.rotate_left(self.rotation())
    }

    /// The squares from which a step along this diagonal lands on one of `empty`.
    #[inline(always)]
    pub fn open_steps(self, empty: Squares) -> Squares {
        /// For each diagonal, the squares from which a step stays on the board.
        const STAYS_ON_BOARD: [Squares; 4] = [
            block(0, 6, 1, 7),
            block(0, 6, 0, 6),
            block(1, 7, 1, 7),
            block(1, 7, 0, 6),
        ];
        STAYS_ON_BOARD[self as usize] & empty.rotate_right(self.rotation())
    }

    /// The squares from which a jump along this diagonal passes over one of `enemies` and lands on
    /// one of `empty`.
    #[inline(always)]
    pub fn open_jumps(self, enemies: Squares, empty: Squares) -> Squares {
        self.open_steps(enemies & self.open_steps(empty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_square_has_a_bit_of_its_own() {
        assert_eq!(
            DarkSquare::all().fold(0, |set, square| set | square.bit()),
            u32::MAX
        );
        assert!(DarkSquare::all().all(|square| DarkSquare::from_bit(square.bit()) == square));
    }

    #[test]
    fn a_rotated_board_counts_the_squares_from_the_other_end() {
        for square in DarkSquare::all() {
            assert_eq!(
                DarkSquare::from_bit(rotated_180(square.bit())).number(),
                33 - square.number()
            );
        }
    }

    #[test]
    fn the_edge_is_the_outer_rows_and_columns() {
        let edge = DarkSquare::all()
            .filter(|square| square.bit() & EDGE != 0)
            .map(DarkSquare::number);
        assert_eq!(
            edge.collect::<Vec<_>>(),
            [1, 2, 3, 4, 5, 12, 13, 20, 21, 28, 29, 30, 31, 32]
        );
    }

    #[test]
    fn grid_names_run_from_a2_to_h7() {
        let names =
            [1, 24, 19, 32].map(|number| DarkSquare::from_number(number).unwrap().grid_name());
        assert_eq!(names, ["A2", "F7", "E6", "H7"]);
    }
}
