//! Moves that wait their turn in a search, the most promising first.

use super::position::Move;

pub(super) const MAX_HISTORY: i32 = 1 << 14;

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

/// A move's history once it has caused a cut-off, or been tried in vain. The further it has gone one
/// way, the less it moves that way, so it stays within [`MAX_HISTORY`] of zero.
#[inline(always)]
pub(super) fn learnt(history: i32, stake: i32, has_cut: bool) -> i32 {
    history + if has_cut { stake } else { -stake } - history * stake / MAX_HISTORY
}
