//! The expert's playouts, which fill the board with pattern-guided or uniformly random moves.

use std::hint::select_unpredictable;

use super::super::board::Colour;
use super::grid::{GridCell, PATTERNS, Pattern, PatternGrid};
use super::patterns::{NO_MOVE, PatternModel};
use crate::games::cpu::with_wide_vectors;
use crate::support::random::Stream;

/// The number of random empty cells that a move away from the last stone is chosen from. Sampling
/// avoids keeping a sum of weights over the whole board.
const SAMPLED_CELLS: usize = 3;
/// The weight of not replying to the last stone, for each empty cell. It was tuned by self-play.
const NO_REPLY_WEIGHT: f32 = 0.025;

/// Fills the board and returns the winner. Each move is either a reply next to the last stone or
/// one of a few random cells, with probability in proportion to its pattern's weight.
pub(super) fn by_patterns(
    grid: &mut PatternGrid,
    patterns: &PatternModel,
    stream: &mut Stream,
) -> Colour {
    with_wide_vectors(
        true,
        #[inline(always)]
        || {
            while !grid.empties().is_empty() {
                let bits = stream.next_u64();
                let cell = match pick_reply(grid, patterns, unit_interval(bits)) {
                    Some(cell) => cell,
                    None => pick_elsewhere(grid, patterns, bits),
                };
                grid.play(cell);
            }
            grid.winner()
        },
    )
}

/// Converts the lowest 16 bits to a number in [0, 1).
#[inline(always)]
fn unit_interval(bits: u64) -> f32 {
    f32::from(bits as u16) / 65_536.0
}

/// Picks an empty neighbour of the last stone by weight, or returns `None` to play elsewhere.
/// `uniform` is uniform in [0, 1).
#[inline(always)]
fn pick_reply(grid: &PatternGrid, patterns: &PatternModel, uniform: f32) -> Option<GridCell> {
    let last = grid.recent()[0]?;
    let mut totals = [0.0; 6];
    let mut total = 0.0;
    for (direction, cumulative) in totals.iter_mut().enumerate() {
        let cell = grid.neighbour(last, direction);
        let pattern = grid
            .pattern(cell, (direction + 3) % 6)
            .wrapping_add(PATTERNS as Pattern);
        total += patterns.weight(select_unpredictable(grid.is_empty(cell), pattern, NO_MOVE));
        *cumulative = total;
    }
    let threshold = uniform * (total + NO_REPLY_WEIGHT * grid.empties().len() as f32);
    if threshold < total {
        Some(grid.neighbour(last, select_index(&totals[..5], threshold)))
    } else {
        None
    }
}

/// Samples [`SAMPLED_CELLS`] empty cells and picks one by weight, using the upper 48 of the random
/// `bits`.
#[inline(always)]
fn pick_elsewhere(grid: &PatternGrid, patterns: &PatternModel, bits: u64) -> GridCell {
    let mut cells = [0; SAMPLED_CELLS];
    let mut totals = [0.0; SAMPLED_CELLS];
    let mut total = 0.0;
    let empties = grid.empties();
    // `pick_reply` has used the lowest 16 bits.
    let mut bits = bits >> 16 << 16;
    for index in 0..SAMPLED_CELLS {
        // The product's high half is a random index, and its low half is random bits for the next.
        let product = u128::from(bits) * empties.len() as u128;
        cells[index] = empties[(product >> 64) as usize];
        bits = product as u64;
        total += patterns.weight(grid.pattern(cells[index], 0));
        totals[index] = total;
    }
    cells[select_index(
        &totals[..SAMPLED_CELLS - 1],
        unit_interval(bits >> 48) * total,
    )]
}

/// The index that `threshold` selects from cumulative weights: the number of `totals` at or below
/// it.
#[inline(always)]
fn select_index(totals: &[f32], threshold: f32) -> usize {
    totals
        .iter()
        .map(|&total| usize::from(total <= threshold))
        .sum()
}

/// Fills the board with uniformly random moves and returns the winner.
pub(super) fn at_random(grid: &mut PatternGrid, stream: &mut Stream) -> Colour {
    with_wide_vectors(
        true,
        #[inline(always)]
        || {
            while !grid.empties().is_empty() {
                grid.play(grid.empties()[stream.below(grid.empties().len())]);
            }
            grid.winner()
        },
    )
}
