//! The interface that every win detector implements, and the counter of its work.

use crate::games::hex::board::{Colour, Hexagon};

/// A counter of work, in parent links followed or cells flood-filled.
pub trait StepCounter {
    fn add(&mut self, steps: u64);
}

impl StepCounter for u64 {
    #[inline]
    fn add(&mut self, steps: u64) {
        *self += steps;
    }
}

/// A step counter that compiles to nothing, for the timed pass.
pub struct Uncounted;

impl StepCounter for Uncounted {
    #[inline]
    fn add(&mut self, _: u64) {}
}

/// How many moves ahead to prefetch, so that a read from main memory arrives in time.
const PREFETCH_DISTANCE: usize = 12;

/// Follows a game stone by stone, and detects the winning move.
pub trait WinDetector: Sized {
    /// A detector for an empty board.
    fn new(side: usize) -> Self;

    /// Puts a stone on an empty cell and returns whether it wins. No stone may be placed after a
    /// win.
    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl StepCounter) -> bool;

    /// Hints that a stone will soon be placed on a cell, so that its memory can be prefetched.
    #[inline]
    fn prefetch_cell(&self, _: Hexagon) {}

    /// Plays the cells of `order` until a player wins, and returns the number of moves.
    fn play(side: usize, order: &[Hexagon], steps: &mut impl StepCounter) -> usize {
        let mut detector = Self::new(side);
        for (ply, &hexagon) in order.iter().enumerate() {
            if let Some(&upcoming) = order.get(ply + PREFETCH_DISTANCE) {
                detector.prefetch_cell(upcoming);
            }
            if detector.place(hexagon, Colour::to_move_after(ply), steps) {
                return ply + 1;
            }
        }
        unreachable!("a full board has a winner")
    }
}
