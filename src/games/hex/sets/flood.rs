//! No sets at all: after each move, search the new stone's whole group for both edges.

use super::referee::{Referee, Steps};
use crate::games::hex::board::{Colour, Hexagon};

pub struct Flood {
    side: usize,
    stones: Vec<Option<Colour>>,
    group: Vec<Hexagon>,
}

impl Referee for Flood {
    fn new(side: usize) -> Self {
        let cells = side * side;
        Self {
            side,
            stones: vec![None; cells],
            group: Vec::with_capacity(cells.div_ceil(2)),
        }
    }

    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl Steps) -> bool {
        let Self {
            side,
            ref mut stones,
            ref mut group,
        } = *self;
        // A stone is lifted off the board when it is reached, which marks it as seen.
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
