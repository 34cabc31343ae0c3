//! The board as the expert sees it: its empty cells, and the pattern of stones around each.
//!
//! A pattern is twelve cells: a neighbour, the cell a bridge away between it and the next
//! neighbour, and so on round. Each is a digit in base 3, the first the highest: 0 for the enemy, 1
//! for empty and 2 for the mover. Beyond an edge, every cell counts as a stone of that edge's owner.

use super::super::board::{AROUND, Colour, Hexagon};
use super::super::position::{MAX_SIDE, Move, winner_of_full_board};
use super::super::state::Hex;

/// A place in a [`Grid`]'s arrays, which leave a margin round the board.
pub type Cell = u16;
pub type Pattern = u32;

pub const PATTERN_CELLS: usize = 12;
pub const PATTERNS: usize = 3_usize.pow(PATTERN_CELLS as u32);
/// How far a pattern reaches.
const MARGIN: usize = 2;

/// A cell's pattern as Red sees it, starting from each of the six neighbours. Two more make a vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Views([Pattern; 8]);

/// What a stone of each colour adds to the views of the cell at each of the twelve steps from it.
static GAINS: [[Views; PATTERN_CELLS]; 2] = {
    let mut gains = [[Views([0; 8]); PATTERN_CELLS]; 2];
    let mut index = 0;
    while index < 6 * PATTERN_CELLS {
        let (step, first) = (index / 6, index % 6);
        let digit = (step + 6 + 2 * (6 - first)) % PATTERN_CELLS;
        let gain = 3_u32.pow((PATTERN_CELLS - 1 - digit) as u32);
        (gains[0][step].0[first], gains[1][step].0[first]) = (gain, gain.wrapping_neg());
        index += 1;
    }
    gains
};

/// The (row, column) step to a cell of a pattern.
fn step(digit: usize) -> (i16, i16) {
    let (this, next) = (AROUND[digit / 2], AROUND[(digit / 2 + 1) % 6]);
    if digit.is_multiple_of(2) {
        this
    } else {
        (this.0 + next.0, this.1 + next.1)
    }
}

/// Something for every cell of the largest board. Its fixed length spares the checks of bounds.
#[derive(Clone)]
struct ByCell<T>(Box<[T; ROOM]>);

const ROOM: usize = ((MAX_SIDE + 2 * MARGIN) * (MAX_SIDE + 2 * MARGIN)).next_power_of_two();

impl<T: Copy + Default> ByCell<T> {
    fn new() -> Self {
        Self(
            vec![T::default(); ROOM]
                .try_into()
                .ok()
                .expect("it has the length"),
        )
    }

    fn copy(&mut self, other: &Self, cells: usize) {
        self.0[..cells].copy_from_slice(&other.0[..cells]);
    }
}

impl<T> std::ops::Index<Cell> for ByCell<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell) % ROOM]
    }
}

impl<T> std::ops::IndexMut<Cell> for ByCell<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell) % ROOM]
    }
}

#[derive(Clone)]
pub struct Grid {
    side: usize,
    /// Each [`step`], as a difference of cells.
    steps: [i16; PATTERN_CELLS],
    /// A bit for each [`Colour`], or else [`EMPTY`]. The margin has none.
    contents: ByCell<u8>,
    views: ByCell<Views>,
    /// In no order.
    empties: Vec<Cell>,
    /// Where each empty cell is in `empties`.
    places: ByCell<u16>,
    mover: Colour,
    /// The last stone and the one before it, where they are known.
    recent: [Option<Cell>; 2],
}

const EMPTY: u8 = 4;

impl Grid {
    pub fn of(game: &Hex) -> Grid {
        let (side, width) = (game.side(), game.side() + MARGIN);
        let mut grid = Grid {
            side,
            steps: std::array::from_fn(|digit| step(digit).0 * width as i16 + step(digit).1),
            contents: ByCell::new(),
            views: ByCell::new(),
            empties: Vec::new(),
            places: ByCell::new(),
            mover: game.mover(),
            recent: [None; 2],
        };
        for hexagon in Hexagon::all(side) {
            let cell = grid.cell(hexagon);
            grid.views[cell] = views(game, hexagon);
            grid.contents[cell] = game
                .stone(hexagon)
                .map_or(EMPTY, |colour| 1 << colour as u8);
            if grid.contents[cell] == EMPTY {
                grid.places[cell] = grid.empties.len() as u16;
                grid.empties.push(cell);
            }
        }
        grid.recent = match game.moves[..] {
            [Move::Stone(first), Move::Swap] => [Some(first.mirrored()), None],
            [.., Move::Stone(before), Move::Stone(last)] => [Some(last), Some(before)],
            [.., Move::Stone(last)] => [Some(last), None],
            _ => [None; 2],
        }
        .map(|hexagon| hexagon.map(|hexagon| grid.cell(hexagon)));
        grid
    }

    /// Becomes `other`, which is of the same side, with no allocation.
    pub(super) fn reset(&mut self, other: &Grid) {
        let cells = (self.side + 2 * MARGIN).pow(2);
        self.contents.copy(&other.contents, cells);
        self.views.copy(&other.views, cells);
        self.empties.clone_from(&other.empties);
        self.places.copy(&other.places, cells);
        (self.mover, self.recent) = (other.mover, other.recent);
    }

    pub(super) fn cell(&self, Hexagon { row, column }: Hexagon) -> Cell {
        (row + MARGIN as u16) * (self.side + MARGIN) as u16 + column + MARGIN as u16
    }

    #[inline(always)]
    pub(super) fn hexagon(&self, cell: Cell) -> Hexagon {
        let (width, margin) = ((self.side + MARGIN) as u16, MARGIN as u16);
        Hexagon {
            row: cell / width - margin,
            column: cell % width - margin,
        }
    }

    pub(super) fn side(&self) -> usize {
        self.side
    }

    #[inline(always)]
    pub(super) fn mover(&self) -> Colour {
        self.mover
    }

    #[inline(always)]
    pub(super) fn recent(&self) -> [Option<Cell>; 2] {
        self.recent
    }

    #[inline(always)]
    pub fn empties(&self) -> &[Cell] {
        &self.empties
    }

    /// Where an empty cell is in [`empties`](Self::empties).
    #[inline(always)]
    pub(super) fn place(&self, cell: Cell) -> usize {
        self.places[cell].into()
    }

    /// The cell in one of the six directions. It may be in the margin.
    #[inline(always)]
    pub(super) fn neighbour(&self, cell: Cell, direction: usize) -> Cell {
        cell.wrapping_add_signed(self.steps[2 * direction])
    }

    #[inline(always)]
    pub(super) fn is_empty(&self, cell: Cell) -> bool {
        self.contents[cell] == EMPTY
    }

    #[inline(always)]
    pub(super) fn holds(&self, cell: Cell, colour: Colour) -> bool {
        self.contents[cell] >> colour as u8 & 1 == 1
    }

    /// As the mover sees it, starting from the neighbour in the direction `first`.
    #[inline(always)]
    pub(super) fn pattern(&self, cell: Cell, first: usize) -> Pattern {
        let red = self.views[cell].0[first];
        if self.mover == Colour::Red {
            red
        } else {
            (PATTERNS as Pattern - 1).wrapping_sub(red)
        }
    }

    /// Puts the mover's stone on an empty cell.
    #[inline(always)]
    pub(super) fn play(&mut self, cell: Cell) {
        let (all, gains) = (&mut *self.views.0, &GAINS[self.mover as usize]);
        for (&step, gain) in self.steps.iter().zip(gains) {
            let views = &mut all[usize::from(cell.wrapping_add_signed(step)) % ROOM];
            for (view, gain) in views.0.iter_mut().zip(gain.0) {
                *view = view.wrapping_add(gain);
            }
        }
        let place = self.places[cell];
        self.places[self.empties[self.empties.len() - 1]] = place;
        self.empties.swap_remove(place.into());
        self.contents[cell] = 1 << self.mover as u8;
        (self.mover, self.recent) = (self.mover.other(), [Some(cell), self.recent[0]]);
    }

    /// Of a full board.
    #[inline(always)]
    pub(super) fn winner(&self) -> Colour {
        let mut red = [u64::MAX; MAX_SIDE + 1];
        let rows = self.contents.0[self.cell(Hexagon { row: 0, column: 0 }).into()..]
            .chunks(self.side + MARGIN);
        for (bits, row) in red[..self.side].iter_mut().zip(rows) {
            *bits = row[..self.side]
                .iter()
                .rfold(0, |bits, &held| bits << 1 | u64::from(held & 1));
        }
        winner_of_full_board(&mut red[..=self.side])
    }
}

fn views(game: &Hex, Hexagon { row, column }: Hexagon) -> Views {
    let digits: [Pattern; PATTERN_CELLS] = std::array::from_fn(|digit| {
        let (down, right) = step(digit);
        let (row, column) = (
            row.wrapping_add_signed(down),
            column.wrapping_add_signed(right),
        );
        let stone = match [row, column].map(|index| usize::from(index) < game.side()) {
            [false, true] => Some(Colour::Red),
            [true, false] => Some(Colour::Blue),
            _ => game.stone(Hexagon { row, column }),
        };
        stone.map_or(1, |colour| if colour == Colour::Red { 2 } else { 0 })
    });
    let from = |first: usize| digits.iter().cycle().skip(2 * first).take(PATTERN_CELLS);
    let view = |first| from(first).fold(0, |pattern, digit| 3 * pattern + digit);
    Views(std::array::from_fn(
        |first| if first < 6 { view(first) } else { 0 },
    ))
}
