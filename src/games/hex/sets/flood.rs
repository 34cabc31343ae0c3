//! Detects a win without a union-find, by flood-filling the new stone's whole group after each
//! move.

use super::detector::{StepCounter, WinDetector};
use crate::games::hex::board::{Colour, Hexagon};

/// The `flood` win detector.
pub struct FloodFill {
    side: usize,
    stones: Vec<Option<Colour>>,
    /// The queue of the flood fill, kept between moves to reuse its memory.
    group: Vec<Hexagon>,
}

impl WinDetector for FloodFill {
    fn new(side: usize) -> Self {
        let cells = side * side;
        Self {
            side,
            stones: vec![None; cells],
            group: Vec::with_capacity(cells.div_ceil(2)),
        }
    }

    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl StepCounter) -> bool {
        let Self {
            side,
            ref mut stones,
            ref mut group,
        } = *self;
        // A visited stone is removed from the board to mark it as seen, and put back afterwards.
        group.push(hexagon);
        let mut searched = 0;
        while let Some(&stone) = group.get(searched) {
            searched += 1;
            for neighbour in stone.neighbours(side) {
                if stones[neighbour.index(side)]
                    .take_if(|found| *found == colour)
                    .is_some()
                {
                    group.push(neighbour);
                }
            }
        }
        steps.add(searched as u64);

        let mut reached = [false; 2];
        for stone in group.drain(..) {
            stones[stone.index(side)] = Some(colour);
            let [first, second] = stone.on_edges(colour, side);
            reached = [reached[0] | first, reached[1] | second];
        }
        reached == [true; 2]
    }
}
