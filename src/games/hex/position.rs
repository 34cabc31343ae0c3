//! A Hex position stored as rows of bits, with its legal moves and uniformly random playouts.

use std::fmt;

use super::board::{Colour, Hexagon};
use crate::support::random::Stream;

/// The largest side for a game between agents, because a row is stored in one 64-bit word.
pub const MAX_SIDE: usize = 64;

/// A move of Hex. It is displayed as `a1` or `swap`.
///
/// ```
/// # use ludometer::hex::{Hexagon, Move};
/// assert_eq!(Move::Stone(Hexagon { row: 2, column: 1 }).to_string(), "b3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A stone on an empty cell.
    Stone(Hexagon),
    /// Blue takes over Red's first move: that stone gives way to a Blue one at its mirror image.
    Swap,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stone(hexagon) => hexagon.fmt(f),
            Self::Swap => f.write_str("swap"),
        }
    }
}

/// The stones and the side to move. A position does not detect a win. Play can safely continue
/// after one, because a chain is never broken.
#[derive(Clone, Copy, PartialEq)]
pub struct HexPosition {
    side: usize,
    has_swap_rule: bool,
    moves_made: usize,
    empty_cells: usize,
    /// The stones, indexed by colour and row, with one bit for each column.
    rows: [[u64; MAX_SIDE]; 2],
}

impl HexPosition {
    pub fn new(side: usize, has_swap_rule: bool) -> Self {
        let rows = [[0; MAX_SIDE]; 2];
        Self {
            side,
            has_swap_rule,
            moves_made: 0,
            empty_cells: side * side,
            rows,
        }
    }

    /// A position with the given stones, which must be on different cells but need not come from a
    /// legal game. It allows no swap.
    pub fn from_stones(side: usize, stones: &[(Colour, Hexagon)], mover: Colour) -> Self {
        let mut position = Self::new(side, false);
        for &(colour, hexagon) in stones {
            position.moves_made = colour as usize;
            position.play(Move::Stone(hexagon));
        }
        Self {
            moves_made: mover as usize,
            ..position
        }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn has_swap_rule(&self) -> bool {
        self.has_swap_rule
    }

    pub fn mover(&self) -> Colour {
        Colour::to_move_after(self.moves_made)
    }

    pub fn stone(&self, Hexagon { row, column }: Hexagon) -> Option<Colour> {
        let has =
            |colour: &Colour| self.rows[*colour as usize][usize::from(row)] >> column & 1 == 1;
        [Colour::Red, Colour::Blue].into_iter().find(has)
    }

    /// Every move on a board of this size, whether or not it is legal in this position.
    pub fn all_moves(&self) -> impl Iterator<Item = Move> + use<> {
        [Move::Swap]
            .into_iter()
            .chain(Hexagon::all(self.side).map(Move::Stone))
    }

    /// Whether a move is legal in this position.
    pub fn allows(&self, chosen: Move) -> bool {
        match chosen {
            Move::Stone(hexagon) => self.stone(hexagon).is_none(),
            Move::Swap => self.has_swap_rule && self.moves_made == 1 && self.empty_cells > 0,
        }
    }

    /// The number of legal moves.
    pub fn allowed_count(&self) -> usize {
        self.empty_cells + usize::from(self.allows(Move::Swap))
    }

    /// Makes a legal move, and returns the cell that now holds the mover's stone.
    pub fn play(&mut self, chosen: Move) -> Hexagon {
        let hexagon = match chosen {
            Move::Stone(hexagon) => hexagon,
            Move::Swap => self.remove_only_stone().mirrored(),
        };
        self.rows[self.mover() as usize][usize::from(hexagon.row)] |= 1 << hexagon.column;
        self.empty_cells -= 1;
        self.moves_made += 1;
        hexagon
    }

    /// Removes Red's only stone for a swap, and returns its cell.
    fn remove_only_stone(&mut self) -> Hexagon {
        let red = &mut self.rows[Colour::Red as usize];
        let row = red.iter().position(|&row| row != 0).expect("Red has moved");
        let column = std::mem::take(&mut red[row]).trailing_zeros();
        self.empty_cells += 1;
        Hexagon {
            row: row as u16,
            column: column as u16,
        }
    }

    /// The winner after the players take turns to fill the board at random.
    pub fn playout(&self, stream: &mut Stream) -> Colour {
        let mut red = [u64::MAX; MAX_SIDE + 1];
        self.fill(&mut red[..self.side], stream);
        winner_of_full_board(&mut red[..=self.side])
    }

    /// Writes Red's rows of a randomly filled board into `filled`: Red's stones, and a uniformly
    /// random subset of the empty cells of the size that Red would get by taking turns.
    ///
    /// A coin toss for each cell gives nearly that size, and flipping a few random cells corrects
    /// it.
    fn fill(&self, filled: &mut [u64], stream: &mut Stream) {
        let [red, blue] = &self.rows;
        let empty = |row: usize| !(red[row] | blue[row]) & u64::MAX >> (MAX_SIDE - self.side);
        let share = (self.empty_cells + usize::from(self.mover() == Colour::Red)) / 2;
        let mut taken = 0;
        for (row, filled) in filled.iter_mut().enumerate() {
            let heads = stream.next_u64() & empty(row);
            taken += heads.count_ones() as usize;
            *filled = red[row] | heads;
        }
        // XOR with this mask sets the bits of the colour that has too many cells.
        let surplus_mask = if taken > share { 0 } else { u64::MAX };
        let mut surplus = taken.abs_diff(share);
        while surplus > 0 {
            let row = stream.below(self.side);
            let column = stream.below(self.side);
            let flipped = (filled[row] ^ surplus_mask) & empty(row) & 1 << column;
            filled[row] ^= flipped;
            surplus -= usize::from(flipped != 0);
        }
    }
}

/// The winner of a full board, by the Y reduction that [`super::bulk`] describes. `red` holds Red's
/// rows and then a full row for the bottom edge, and is overwritten.
#[inline]
pub fn winner_of_full_board(red: &mut [u64]) -> Colour {
    let side = red.len() - 1;
    for diagonals in (1..2 * side - 1).rev() {
        for row in 0..side.min(diagonals) {
            let this = red[row];
            let right = red[row] >> 1;
            let below = red[row + 1];
            // The majority of the three, for every column at once.
            red[row] = this & right | (this | right) & below;
        }
    }
    if red[0] & 1 == 1 {
        Colour::Red
    } else {
        Colour::Blue
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::chain::winning_chain;

    #[test]
    fn a_full_board_has_exactly_one_winner_and_the_reduction_names_it() {
        let mut stream = Stream::new(1);
        for side in (1..=13).chain([MAX_SIDE - 1, MAX_SIDE]) {
            for _ in 0..(400 / side) {
                let mut full = HexPosition::new(side, false);
                for hexagon in Hexagon::shuffled(side, &mut stream) {
                    full.play(Move::Stone(hexagon));
                }
                let mut winners = vec![Colour::Red, Colour::Blue];
                winners.retain(|&colour| winning_chain(&full, colour).is_some());
                assert_eq!(winners, [full.playout(&mut stream)]);
            }
        }
    }

    #[test]
    fn a_fill_gives_red_each_choice_of_its_share_equally_often() {
        let mut stream = Stream::new(2);
        // Red has 2 of the 5 cells left on Blue's turn, and 3 of 5 on its own.
        for (moves, red_stones) in [("a1 swap c3 b2 c1", 4), ("a1 b1 c1 a2", 5)] {
            let mut position = HexPosition::new(3, true);
            for name in moves.split(' ') {
                position.play(Hexagon::parse(name, 3).map_or(Move::Swap, Move::Stone));
            }
            let mut seen = std::collections::BTreeMap::new();
            for _ in 0..50_000 {
                let mut filled = [0; 3];
                position.fill(&mut filled, &mut stream);
                assert_eq!(
                    filled.iter().map(|row| row.count_ones()).sum::<u32>(),
                    red_stones
                );
                *seen.entry(filled).or_insert(0) += 1;
            }
            assert_eq!(seen.len(), 10);
            assert!(
                seen.values().all(|count| (4_750..5_250).contains(count)),
                "{seen:?}"
            );
        }
    }
}
