//! What the expert has learnt: how much a cell's surroundings speak for a stone there.

use std::sync::LazyLock;

use super::super::board::{Colour, Hexagon};
use super::grid::{Cell, Grid, PATTERNS, Pattern};

/// The patterns that start with an enemy stone.
pub const REPLIES: usize = PATTERNS / 3;
/// A logit is stored in a byte, as so many steps.
pub const STEPS_PER_LOGIT: f32 = 10.0;

/// Rows from an edge, and steps from a stone, are told apart up to here.
const REACH: i16 = 5;
const PLACES: usize = 2 * (REACH as usize + 1).pow(2);
const OFFSETS: usize = (2 * REACH as usize + 1).pow(2);
pub const HINTS: usize = PLACES + 2 * OFFSETS;

/// What is known of an empty cell.
#[derive(Clone, Copy)]
pub struct Clues {
    /// Its pattern. If it is beside the last stone, this starts there and has `PATTERNS` added.
    pub pattern: Pattern,
    /// Its place between the edges, and where it lies from each of the last two stones.
    pub hints: [u16; 3],
}

impl Clues {
    #[inline(always)]
    pub fn of(grid: &Grid, cell: Cell) -> Clues {
        let [last, before] = grid.recent();
        let beside_last = (0..6).find(|&direction| Some(grid.neighbour(cell, direction)) == last);
        let pattern = match beside_last {
            Some(direction) => PATTERNS as Pattern + grid.pattern(cell, direction),
            None => grid.pattern(cell, 0),
        };
        // Mirrored for Blue, and turned to bring the cell into the upper half.
        let far = grid.side() as i16 - 1;
        let upright = |cell: Cell| {
            let Hexagon { row, column } = grid.hexagon(cell);
            let (row, column) = (row as i16, column as i16);
            if grid.mover() == Colour::Red {
                (row, column)
            } else {
                (column, row)
            }
        };
        let (row, column) = upright(cell);
        let sign = if 2 * row > far { -1 } else { 1 };
        let is_acute = (2 * row > far) == (2 * column > far);
        let [own, other] = [row, column].map(|index| index.min(far - index).min(REACH));
        let place = 2 * (own * (REACH + 1) + other) + i16::from(is_acute);
        let offset = |stone: Option<Cell>| {
            let from = stone.map_or((row, column), upright);
            let [down, right] = [row - from.0, column - from.1]
                .map(|steps| REACH + (sign * steps).clamp(-REACH, REACH));
            (down * (2 * REACH + 1) + right) as u16
        };
        let (places, offsets) = (PLACES as u16, OFFSETS as u16);
        Clues {
            pattern,
            hints: [
                place as u16,
                places + offset(last),
                places + offsets + offset(before),
            ],
        }
    }
}

pub struct Patterns {
    /// A signed logit for each pattern, then each reply, then each hint. Past those, all are
    /// [`NEVER`], up to a length that spares the checks of bounds.
    logits: Box<[u8; ROOM]>,
    /// In playouts, for each logit.
    weights: [f32; 256],
}

/// Playouts raise the learnt odds to this power, which was tuned by self-play. A search spreads its
/// tries over many moves, but a playout that fails to defend a connection misjudges the position.
const SHARPNESS: f32 = 2.2;
const ROOM: usize = (PATTERNS + REPLIES + HINTS).next_power_of_two();
/// The logit of no move, whose weight is 0.
const NEVER: i8 = i8::MIN;
/// A pattern that has it.
pub(super) const NO_MOVE: Pattern = ROOM as Pattern - 1;

impl Patterns {
    pub(super) fn shipped() -> &'static Patterns {
        static SHIPPED: LazyLock<Patterns> =
            LazyLock::new(|| Patterns::from_bytes(include_bytes!("weights.bin")));
        &SHIPPED
    }

    /// # Panics
    /// If there is not one byte for each pattern, reply and hint.
    pub fn from_bytes(bytes: &[u8]) -> Patterns {
        assert_eq!(bytes.len(), PATTERNS + REPLIES + HINTS);
        let mut logits = vec![NEVER as u8; ROOM];
        logits[..bytes.len()].copy_from_slice(bytes);
        let weight = |byte: usize| match byte as i8 {
            NEVER => 0.0,
            steps => libm::expf(SHARPNESS * f32::from(steps) / STEPS_PER_LOGIT),
        };
        Patterns {
            logits: logits.try_into().expect("it has the length"),
            weights: std::array::from_fn(weight),
        }
    }

    /// How likely a move is in a playout, beside others.
    #[inline(always)]
    pub(super) fn weight(&self, pattern: Pattern) -> f32 {
        self.weights[usize::from(self.logits[pattern as usize % ROOM])]
    }

    /// How likely a move is in a game, beside others.
    #[inline(always)]
    pub(super) fn prior(&self, Clues { pattern, hints }: Clues) -> f32 {
        let hints = hints.map(|hint| PATTERNS + REPLIES + usize::from(hint));
        let steps = |index: usize| f32::from(self.logits[index] as i8);
        let total = steps(pattern as usize) + hints.into_iter().map(steps).sum::<f32>();
        libm::expf(total / STEPS_PER_LOGIT)
    }
}
