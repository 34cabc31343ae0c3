//! Fills the board with likely moves.

use std::hint::select_unpredictable;

use super::super::board::Colour;
use super::grid::{Cell, Grid, PATTERNS, Pattern};
use super::patterns::{NO_MOVE, Patterns};
use crate::games::cpu::with_wide_vectors;
use crate::support::random::Stream;

/// Cells drawn at random to stand for the whole board, so that no sum over it has to be kept.
const DRAWN: usize = 3;
/// The weight of not replying, for each empty cell. It was tuned by self-play.
const ELSEWHERE: f32 = 0.025;

/// Each move is a reply beside the last stone, or else one of a few random cells, with a chance in
/// proportion to its pattern's weight. Returns the winner.
pub(super) fn by_patterns(grid: &mut Grid, patterns: &Patterns, stream: &mut Stream) -> Colour {
    with_wide_vectors(
        true,
        #[inline(always)]
        || {
            while !grid.empties().is_empty() {
                let bits = stream.next_u64();
                let cell = match reply(grid, patterns, unit(bits)) {
                    Some(cell) => cell,
                    None => elsewhere(grid, patterns, bits),
                };
                grid.play(cell);
            }
            grid.winner()
        },
    )
}

/// The lowest 16 bits as a number below 1.
#[inline(always)]
fn unit(bits: u64) -> f32 {
    f32::from(bits as u16) / 65_536.0
}

/// A neighbour of the last stone, unless `chance` falls on playing elsewhere.
#[inline(always)]
fn reply(grid: &Grid, patterns: &Patterns, chance: f32) -> Option<Cell> {
    let last = grid.recent()[0]?;
    let (mut totals, mut total) = ([0.0; 6], 0.0);
    for (direction, so_far) in totals.iter_mut().enumerate() {
        let cell = grid.neighbour(last, direction);
        let pattern = grid
            .pattern(cell, (direction + 3) % 6)
            .wrapping_add(PATTERNS as Pattern);
        total += patterns.weight(select_unpredictable(grid.is_empty(cell), pattern, NO_MOVE));
        *so_far = total;
    }
    let mark = chance * (total + ELSEWHERE * grid.empties().len() as f32);
    (mark < total).then(|| grid.neighbour(last, passed(&totals[..5], mark)))
}

#[inline(always)]
fn elsewhere(grid: &Grid, patterns: &Patterns, bits: u64) -> Cell {
    let (mut cells, mut totals, mut total) = ([0; DRAWN], [0.0; DRAWN], 0.0);
    let (empties, mut bits) = (grid.empties(), bits >> 16 << 16);
    for index in 0..DRAWN {
        // The high half of the product is a place, and the low half is random bits for the next.
        let product = u128::from(bits) * empties.len() as u128;
        (cells[index], bits) = (empties[(product >> 64) as usize], product as u64);
        total += patterns.weight(grid.pattern(cells[index], 0));
        totals[index] = total;
    }
    cells[passed(&totals[..DRAWN - 1], unit(bits >> 48) * total)]
}

/// How many of the running totals are at or below the mark.
#[inline(always)]
fn passed(totals: &[f32], mark: f32) -> usize {
    totals.iter().map(|&total| usize::from(total <= mark)).sum()
}

pub(super) fn at_random(grid: &mut Grid, stream: &mut Stream) -> Colour {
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
