//! The expert's board, which tracks the empty cells and the pattern of stones around each cell.
//!
//! A pattern covers twelve cells, going round the centre: a neighbour, then the cell that is a
//! bridge away between that neighbour and the next, and so on. Each cell is a base-3 digit, most
//! significant first: 0 for the enemy, 1 for empty and 2 for the mover. A cell beyond an edge
//! counts as a stone of that edge's owner.

use super::super::board::{Colour, Hexagon, NEIGHBOUR_OFFSETS};
use super::super::position::{MAX_SIDE, Move, winner_of_full_board};
use super::super::state::Hex;

/// An index into a [`PatternGrid`]'s arrays, which have a margin around the board.
pub type GridCell = u16;
/// The twelve cells around a cell, as a base-3 number.
pub type Pattern = u32;

/// The number of cells in a pattern.
pub const PATTERN_CELLS: usize = 12;
/// The number of different patterns.
pub const PATTERNS: usize = 3_usize.pow(PATTERN_CELLS as u32);
/// The width of the margin around the board, which is the radius of a pattern.
const MARGIN: usize = 2;

/// A cell's pattern from Red's point of view in six rotations, one starting at each neighbour. Two
/// unused entries pad it to the size of a SIMD vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct PatternRotations([Pattern; 8]);

/// `PATTERN_DELTAS[colour][step]` is what a new stone adds to the patterns of the cell at that
/// [`step`] from it.
static PATTERN_DELTAS: [[PatternRotations; PATTERN_CELLS]; 2] = {
    let mut deltas = [[PatternRotations([0; 8]); PATTERN_CELLS]; 2];
    let mut index = 0;
    while index < 6 * PATTERN_CELLS {
        let step = index / 6;
        let first = index % 6;
        // Seen from that cell, the stone lies in the opposite direction, six digits further round.
        let digit = (step + 6 + 2 * (6 - first)) % PATTERN_CELLS;
        let delta = 3_u32.pow((PATTERN_CELLS - 1 - digit) as u32);
        deltas[Colour::Red as usize][step].0[first] = delta;
        deltas[Colour::Blue as usize][step].0[first] = delta.wrapping_neg();
        index += 1;
    }
    deltas
};

/// The (row, column) offset from the centre of a pattern to the cell of one digit.
fn step(digit: usize) -> (i16, i16) {
    let this = NEIGHBOUR_OFFSETS[digit / 2];
    let next = NEIGHBOUR_OFFSETS[(digit / 2 + 1) % 6];
    if digit.is_multiple_of(2) {
        this
    } else {
        (this.0 + next.0, this.1 + next.1)
    }
}

/// An array with an entry for every cell of the largest board. Its length is a fixed power of two,
/// so that indexing needs no bounds check.
#[derive(Clone)]
struct CellArray<T>(Box<[T; MAX_CELLS]>);

/// The length of a [`CellArray`].
const MAX_CELLS: usize = ((MAX_SIDE + 2 * MARGIN) * (MAX_SIDE + 2 * MARGIN)).next_power_of_two();

impl<T: Copy + Default> CellArray<T> {
    fn new() -> Self {
        Self(
            vec![T::default(); MAX_CELLS]
                .try_into()
                .ok()
                .expect("it has the length"),
        )
    }

    /// Copies the first `cells` entries of `other`.
    fn copy_prefix(&mut self, other: &Self, cells: usize) {
        self.0[..cells].copy_from_slice(&other.0[..cells]);
    }
}

impl<T> std::ops::Index<GridCell> for CellArray<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: GridCell) -> &T {
        &self.0[usize::from(cell) % MAX_CELLS]
    }
}

impl<T> std::ops::IndexMut<GridCell> for CellArray<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: GridCell) -> &mut T {
        &mut self.0[usize::from(cell) % MAX_CELLS]
    }
}

/// A position in the form that is fastest for pattern-guided playouts.
#[derive(Clone)]
pub struct PatternGrid {
    side: usize,
    /// Each [`step`], as an offset between [`GridCell`] indices.
    steps: [i16; PATTERN_CELLS],
    /// For each cell, `1 << colour` for a stone, [`EMPTY`] for an empty cell, or 0 in the margin.
    contents: CellArray<u8>,
    rotations: CellArray<PatternRotations>,
    /// The empty cells, in no particular order.
    empties: Vec<GridCell>,
    /// For each empty cell, its index in `empties`.
    empty_indices: CellArray<u16>,
    mover: Colour,
    /// The last stone and the one before it, where they are known.
    recent: [Option<GridCell>; 2],
}

/// The contents of an empty cell: the bit above those of the two colours.
const EMPTY: u8 = 4;

impl PatternGrid {
    /// Builds the grid for the current position of `game`.
    pub fn from_game(game: &Hex) -> PatternGrid {
        let side = game.side();
        // Neighbouring rows share one margin.
        let width = side + MARGIN;
        let mut grid = PatternGrid {
            side,
            steps: std::array::from_fn(|digit| step(digit).0 * width as i16 + step(digit).1),
            contents: CellArray::new(),
            rotations: CellArray::new(),
            empties: Vec::new(),
            empty_indices: CellArray::new(),
            mover: game.mover(),
            recent: [None; 2],
        };
        for hexagon in Hexagon::all(side) {
            let cell = grid.cell(hexagon);
            grid.rotations[cell] = read_rotations(game, hexagon);
            grid.contents[cell] = game
                .stone(hexagon)
                .map_or(EMPTY, |colour| 1 << colour as u8);
            if grid.contents[cell] == EMPTY {
                grid.empty_indices[cell] = grid.empties.len() as u16;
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

    /// Copies `other`, which must have the same side, without allocating.
    pub(super) fn reset(&mut self, other: &PatternGrid) {
        let cells = (self.side + 2 * MARGIN).pow(2);
        self.contents.copy_prefix(&other.contents, cells);
        self.rotations.copy_prefix(&other.rotations, cells);
        self.empties.clone_from(&other.empties);
        self.empty_indices.copy_prefix(&other.empty_indices, cells);
        self.mover = other.mover;
        self.recent = other.recent;
    }

    pub(super) fn cell(&self, Hexagon { row, column }: Hexagon) -> GridCell {
        (row + MARGIN as u16) * (self.side + MARGIN) as u16 + column + MARGIN as u16
    }

    #[inline(always)]
    pub(super) fn hexagon(&self, cell: GridCell) -> Hexagon {
        let width = (self.side + MARGIN) as u16;
        let margin = MARGIN as u16;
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

    /// The cells of the last stone and of the stone before it, where they are known.
    #[inline(always)]
    pub(super) fn recent(&self) -> [Option<GridCell>; 2] {
        self.recent
    }

    /// The empty cells, in no particular order.
    #[inline(always)]
    pub fn empties(&self) -> &[GridCell] {
        &self.empties
    }

    /// The index of an empty cell in [`empties`](Self::empties).
    #[inline(always)]
    pub(super) fn empty_index(&self, cell: GridCell) -> usize {
        self.empty_indices[cell].into()
    }

    /// The neighbour of `cell` in one of the six directions, which may be in the margin.
    #[inline(always)]
    pub(super) fn neighbour(&self, cell: GridCell, direction: usize) -> GridCell {
        cell.wrapping_add_signed(self.steps[2 * direction])
    }

    #[inline(always)]
    pub(super) fn is_empty(&self, cell: GridCell) -> bool {
        self.contents[cell] == EMPTY
    }

    /// Whether `cell` has a stone of `colour`.
    #[inline(always)]
    pub(super) fn holds(&self, cell: GridCell, colour: Colour) -> bool {
        self.contents[cell] >> colour as u8 & 1 == 1
    }

    /// The pattern around `cell` from the mover's point of view, starting at the neighbour in the
    /// direction `first`.
    #[inline(always)]
    pub(super) fn pattern(&self, cell: GridCell, first: usize) -> Pattern {
        let red = self.rotations[cell].0[first];
        if self.mover == Colour::Red {
            red
        } else {
            (PATTERNS as Pattern - 1).wrapping_sub(red)
        }
    }

    /// Puts the mover's stone on an empty cell.
    #[inline(always)]
    pub(super) fn play(&mut self, cell: GridCell) {
        let all_rotations = &mut *self.rotations.0;
        let deltas = &PATTERN_DELTAS[self.mover as usize];
        for (&step, delta) in self.steps.iter().zip(deltas) {
            let rotations =
                &mut all_rotations[usize::from(cell.wrapping_add_signed(step)) % MAX_CELLS];
            for (rotation, delta) in rotations.0.iter_mut().zip(delta.0) {
                *rotation = rotation.wrapping_add(delta);
            }
        }
        let place = self.empty_indices[cell];
        self.empty_indices[self.empties[self.empties.len() - 1]] = place;
        self.empties.swap_remove(place.into());
        self.contents[cell] = 1 << self.mover as u8;
        self.mover = self.mover.other();
        self.recent = [Some(cell), self.recent[0]];
    }

    /// The winner of the board, which must be full.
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

/// Reads the patterns around a cell from the board. [`PatternGrid::play`] updates them
/// incrementally instead.
fn read_rotations(game: &Hex, Hexagon { row, column }: Hexagon) -> PatternRotations {
    let digits: [Pattern; PATTERN_CELLS] = std::array::from_fn(|digit| {
        let (down, right) = step(digit);
        let row = row.wrapping_add_signed(down);
        let column = column.wrapping_add_signed(right);
        let stone = match [row, column].map(|index| usize::from(index) < game.side()) {
            [false, true] => Some(Colour::Red),
            [true, false] => Some(Colour::Blue),
            _ => game.stone(Hexagon { row, column }),
        };
        stone.map_or(1, |colour| if colour == Colour::Red { 2 } else { 0 })
    });
    let from = |first: usize| digits.iter().cycle().skip(2 * first).take(PATTERN_CELLS);
    let rotation = |first| from(first).fold(0, |pattern, digit| 3 * pattern + digit);
    PatternRotations(std::array::from_fn(|first| {
        if first < 6 { rotation(first) } else { 0 }
    }))
}
