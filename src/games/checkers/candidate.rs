//! Moves that wait their turn in a search, the most promising first.

use super::position::Move;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub played: Move,
    /// Its place in the generator's order, which is how a table knows it.
    pub place: u8,
    pub promise: i32,
}

/// One step of a selection sort. The first move usually cuts off, and the rest stay unsorted.
#[inline(always)]
pub(super) fn bring_best_to_front(candidates: &mut [Candidate]) -> Candidate {
    let (mut best, mut most) = (0, i32::MIN);
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.promise > most {
            (best, most) = (index, candidate.promise);
        }
    }
    candidates.swap(0, best);
    candidates[0]
}
