//! Which move to try next: the table's, the largest capture, and then the steps that have cut
//! searches short before.

use super::super::candidate::{Candidate, MAX_HISTORY, bring_best_to_front, learnt};
use super::super::movegen::Rules;
use super::super::position::{Move, Position, Turn};

pub(super) struct Ordering {
    /// The moves of every position on the line being searched, the root's first.
    candidates: Vec<Candidate>,
    /// By side, by whether a king moves, and by the two squares.
    history: Box<[i16; 1 << 12]>,
}

impl Ordering {
    pub fn new() -> Self {
        Self {
            candidates: Vec::new(),
            history: Box::new([0; _]),
        }
    }

    /// Lists a position's moves, until [`forget`](Self::forget) is called with the start.
    #[inline(always)]
    pub fn list<T: Turn>(
        &mut self,
        position: Position<T>,
        rules: Rules,
        first: Option<u8>,
    ) -> std::ops::Range<usize> {
        let start = self.candidates.len();
        position.each_move(
            rules,
            #[inline(always)]
            |played| {
                let place = (self.candidates.len() - start) as u8;
                let promise = if first == Some(place) {
                    i32::MAX
                } else if played.is_capture() {
                    MAX_HISTORY * (1 + played.captures() as i32)
                } else {
                    self.history[history_index(position, played)].into()
                };
                self.candidates.push(Candidate {
                    played,
                    place,
                    promise,
                });
            },
        );
        start..self.candidates.len()
    }

    /// The most promising of the last list's moves from `index` on, which it brings to `index`.
    #[inline(always)]
    pub fn pick(&mut self, index: usize) -> Candidate {
        bring_best_to_front(&mut self.candidates[index..])
    }

    /// Raises the last of the moves `tried`, which caused a cut-off, and lowers the others.
    pub fn reward<T: Turn>(
        &mut self,
        position: Position<T>,
        tried: std::ops::RangeInclusive<usize>,
        depth: i32,
    ) {
        let (bonus, last) = ((32 * depth * depth).min(MAX_HISTORY / 8), *tried.end());
        for index in tried {
            let history = &mut self.history[history_index(position, self.candidates[index].played)];
            *history = learnt((*history).into(), bonus, index == last) as i16;
        }
    }

    #[inline(always)]
    pub fn forget(&mut self, start: usize) {
        self.candidates.truncate(start);
    }
}

#[inline(always)]
fn history_index<T: Turn>(position: Position<T>, Move { from, to, .. }: Move) -> usize {
    let piece = (position.turn.side() as u32) << 1 | u32::from(position.kings & from != 0);
    (piece << 10 | (from.trailing_zeros() % 32) << 5 | (to.trailing_zeros() % 32)) as usize
}
