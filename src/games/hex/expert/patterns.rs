//! The expert's learnt move model, which rates an empty cell by the stones around it and by its
//! location.

use std::sync::LazyLock;

use super::super::board::{Colour, Hexagon};
use super::grid::{GridCell, PATTERNS, Pattern, PatternGrid};

/// The number of reply patterns. A reply pattern starts at the enemy's last stone, so its first
/// digit is 0.
pub const REPLY_PATTERNS: usize = PATTERNS / 3;
/// The scale of a stored logit, which is multiplied by this and rounded to a signed byte.
pub const STEPS_PER_LOGIT: f32 = 10.0;

/// Distances from an edge or from a stone are capped at this many cells.
const MAX_DISTANCE: i16 = 5;
/// The number of board locations: two distances from edges, and whether the nearest corner is
/// acute.
const BOARD_LOCATIONS: usize = 2 * (MAX_DISTANCE as usize + 1).pow(2);
/// The number of (row, column) offsets from a stone.
const OFFSETS: usize = (2 * MAX_DISTANCE as usize + 1).pow(2);
/// The number of location features: a board location, and an offset from each of the last two
/// stones.
pub const LOCATION_FEATURES: usize = BOARD_LOCATIONS + 2 * OFFSETS;

/// The features of a move to one empty cell.
#[derive(Clone, Copy)]
pub struct MoveFeatures {
    /// The pattern around the cell. If the cell touches the last stone, this is a reply pattern: it
    /// starts at that stone and has `PATTERNS` added.
    pub pattern: Pattern,
    /// The indices of three location features: the cell's distances from the edges, and its offset
    /// from each of the last two stones.
    pub locations: [u16; 3],
}

impl MoveFeatures {
    /// Computes the features of the mover's move to `cell`.
    #[inline(always)]
    pub fn new(grid: &PatternGrid, cell: GridCell) -> MoveFeatures {
        let [last, before] = grid.recent();
        let beside_last = (0..6).find(|&direction| Some(grid.neighbour(cell, direction)) == last);
        let pattern = match beside_last {
            Some(direction) => PATTERNS as Pattern + grid.pattern(cell, direction),
            None => grid.pattern(cell, 0),
        };
        // Use the board's symmetry: mirror it for Blue, and rotate it by 180 degrees (`sign`) if
        // that brings the cell into the upper half.
        let last_line = grid.side() as i16 - 1;
        let oriented = |cell: GridCell| {
            let Hexagon { row, column } = grid.hexagon(cell);
            let row = row as i16;
            let column = column as i16;
            if grid.mover() == Colour::Red {
                (row, column)
            } else {
                (column, row)
            }
        };
        let (row, column) = oriented(cell);
        let sign = if 2 * row > last_line { -1 } else { 1 };
        let is_acute = (2 * row > last_line) == (2 * column > last_line);
        let [own, other] =
            [row, column].map(|index| index.min(last_line - index).min(MAX_DISTANCE));
        let location = 2 * (own * (MAX_DISTANCE + 1) + other) + i16::from(is_acute);
        let offset = |stone: Option<GridCell>| {
            let from = stone.map_or((row, column), oriented);
            let [down, right] = [row - from.0, column - from.1]
                .map(|steps| MAX_DISTANCE + (sign * steps).clamp(-MAX_DISTANCE, MAX_DISTANCE));
            (down * (2 * MAX_DISTANCE + 1) + right) as u16
        };
        let location_count = BOARD_LOCATIONS as u16;
        let offset_count = OFFSETS as u16;
        MoveFeatures {
            pattern,
            locations: [
                location as u16,
                location_count + offset(last),
                location_count + offset_count + offset(before),
            ],
        }
    }
}

/// The learnt weights of the move model.
pub struct PatternModel {
    /// A signed logit for each pattern, then each reply pattern, then each location feature. The
    /// rest is padded with [`IMPOSSIBLE`] to a power of two, so that indexing needs no bounds
    /// check.
    logits: Box<[u8; TABLE_LENGTH]>,
    /// For each stored logit, the weight of such a move in a playout.
    weights: [f32; 256],
}

/// Playouts raise the learnt odds to this power, which was tuned by self-play. The tree search can
/// spread its visits over many moves, but a playout that fails to defend a connection misjudges the
/// position.
const SHARPNESS: f32 = 2.2;
/// The padded length of the table of logits.
const TABLE_LENGTH: usize = (PATTERNS + REPLY_PATTERNS + LOCATION_FEATURES).next_power_of_two();
/// The logit of an impossible move, whose weight is 0.
const IMPOSSIBLE: i8 = i8::MIN;
/// A pattern index whose logit is [`IMPOSSIBLE`].
pub(super) const NO_MOVE: Pattern = TABLE_LENGTH as Pattern - 1;

impl PatternModel {
    /// The model whose weights are embedded in the program.
    pub(super) fn shipped() -> &'static PatternModel {
        static SHIPPED: LazyLock<PatternModel> =
            LazyLock::new(|| PatternModel::from_bytes(include_bytes!("weights.bin")));
        &SHIPPED
    }

    /// Reads the logits that the trainer exports.
    ///
    /// # Panics
    /// If there is not exactly one byte for each pattern, reply pattern and location feature.
    pub fn from_bytes(bytes: &[u8]) -> PatternModel {
        assert_eq!(bytes.len(), PATTERNS + REPLY_PATTERNS + LOCATION_FEATURES);
        let mut logits = vec![IMPOSSIBLE as u8; TABLE_LENGTH];
        logits[..bytes.len()].copy_from_slice(bytes);
        let weight = |byte: usize| match byte as i8 {
            IMPOSSIBLE => 0.0,
            steps => libm::expf(SHARPNESS * f32::from(steps) / STEPS_PER_LOGIT),
        };
        PatternModel {
            logits: logits.try_into().expect("it has the length"),
            weights: std::array::from_fn(weight),
        }
    }

    /// The unnormalised probability of a move with this pattern in a playout.
    #[inline(always)]
    pub(super) fn weight(&self, pattern: Pattern) -> f32 {
        self.weights[usize::from(self.logits[pattern as usize % TABLE_LENGTH])]
    }

    /// The unnormalised prior probability of a move in the search tree.
    #[inline(always)]
    pub(super) fn prior(&self, MoveFeatures { pattern, locations }: MoveFeatures) -> f32 {
        let locations = locations.map(|location| PATTERNS + REPLY_PATTERNS + usize::from(location));
        let steps = |index: usize| f32::from(self.logits[index] as i8);
        let total = steps(pattern as usize) + locations.into_iter().map(steps).sum::<f32>();
        libm::expf(total / STEPS_PER_LOGIT)
    }
}
