//! What every way of noticing a win does, and how its work is counted.

use crate::games::hex::board::{Colour, Hexagon};

/// Where work is counted: parent links followed, or cells flooded.
pub trait Steps {
    fn add(&mut self, steps: u64);
}

impl Steps for u64 {
    #[inline]
    fn add(&mut self, steps: u64) {
        *self += steps;
    }
}

/// Counts nothing and compiles to nothing, for the timed pass.
pub struct Uncounted;

impl Steps for Uncounted {
    #[inline]
    fn add(&mut self, _: u64) {}
}

/// Far enough ahead for a read from main memory to arrive in time.
const MOVES_AHEAD: usize = 12;

/// Is shown each stone as it is played, and says when the game is over.
pub trait Referee: Sized {
    fn new(side: usize) -> Self;

    /// Puts a stone on an empty cell and tells whether it wins. No stone may follow a win.
    fn place(&mut self, hexagon: Hexagon, colour: Colour, steps: &mut impl Steps) -> bool;

    /// A hint that a stone will soon go here.
    #[inline]
    fn expect(&self, _: Hexagon) {}

    fn play(side: usize, order: &[Hexagon], steps: &mut impl Steps) -> usize {
        let mut referee = Self::new(side);
        for (earlier, &hexagon) in order.iter().enumerate() {
            if let Some(&coming) = order.get(earlier + MOVES_AHEAD) {
                referee.expect(coming);
            }
            if referee.place(hexagon, Colour::after(earlier), steps) {
                return earlier + 1;
            }
        }
        unreachable!("a full board has a winner")
    }
}
