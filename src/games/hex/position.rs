//! A position as rows of bits: which moves it allows, and who wins if it is filled at random.

use std::fmt;

use super::board::{Colour, Hexagon};
use crate::support::random::Stream;

/// A row is one word.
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

/// It does not know when a game is won. Play can go on, since a chain once made is never undone.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    side: usize,
    has_swap_rule: bool,
    moves_made: usize,
    empty_cells: usize,
    /// By colour and row, a bit for each column.
    rows: [[u64; MAX_SIDE]; 2],
}

impl Position {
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

    /// One that no game need lead to, and that allows no swap. No two stones share a cell.
    pub fn laid_out(side: usize, stones: &[(Colour, Hexagon)], mover: Colour) -> Self {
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
        Colour::after(self.moves_made)
    }

    pub fn stone(&self, Hexagon { row, column }: Hexagon) -> Option<Colour> {
        let has =
            |colour: &Colour| self.rows[*colour as usize][usize::from(row)] >> column & 1 == 1;
        [Colour::Red, Colour::Blue].into_iter().find(has)
    }

    /// Every move there is on a board of this size, allowed here or not.
    pub fn all_moves(&self) -> impl Iterator<Item = Move> + use<> {
        [Move::Swap]
            .into_iter()
            .chain(Hexagon::all(self.side).map(Move::Stone))
    }

    pub fn allows(&self, chosen: Move) -> bool {
        match chosen {
            Move::Stone(hexagon) => self.stone(hexagon).is_none(),
            Move::Swap => self.has_swap_rule && self.moves_made == 1 && self.empty_cells > 0,
        }
    }

    pub fn allowed_count(&self) -> usize {
        self.empty_cells + usize::from(self.allows(Move::Swap))
    }

    /// Makes a move that is allowed, and returns the cell that now holds the mover's stone.
    pub fn play(&mut self, chosen: Move) -> Hexagon {
        let hexagon = match chosen {
            Move::Stone(hexagon) => hexagon,
            Move::Swap => self.lift_only_stone().mirrored(),
        };
        self.rows[self.mover() as usize][usize::from(hexagon.row)] |= 1 << hexagon.column;
        self.empty_cells -= 1;
        self.moves_made += 1;
        hexagon
    }

    fn lift_only_stone(&mut self) -> Hexagon {
        let red = &mut self.rows[Colour::Red as usize];
        let row = red.iter().position(|&row| row != 0).expect("Red has moved");
        let column = std::mem::take(&mut red[row]).trailing_zeros();
        self.empty_cells += 1;
        Hexagon {
            row: row as u16,
            column: column as u16,
        }
    }

    /// The winner once the players, in turn, have filled the board at random.
    pub fn playout(&self, stream: &mut Stream) -> Colour {
        let mut red = [u64::MAX; MAX_SIDE + 1];
        self.fill(&mut red[..self.side], stream);
        winner_of_full_board(&mut red[..=self.side])
    }

    /// Writes Red's stones and a uniformly random choice of Red's share of the empty cells.
    ///
    /// A coin for each cell comes near that share, and turning a few random cells reaches it.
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
        let surplus_colour = if taken > share { 0 } else { u64::MAX };
        let mut surplus = taken.abs_diff(share);
        while surplus > 0 {
            let (row, column) = (stream.below(self.side), stream.below(self.side));
            let turned = (filled[row] ^ surplus_colour) & empty(row) & 1 << column;
            filled[row] ^= turned;
            surplus -= usize::from(turned != 0);
        }
    }
}

/// The Y reduction of [`super::bulk`], on bits. `red` ends with a full row for the bottom edge.
#[inline]
pub fn winner_of_full_board(red: &mut [u64]) -> Colour {
    let side = red.len() - 1;
    for diagonals in (1..2 * side - 1).rev() {
        for row in 0..side.min(diagonals) {
            let (this, right, below) = (red[row], red[row] >> 1, red[row + 1]);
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
                let mut full = Position::new(side, false);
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
            let mut position = Position::new(3, true);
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
