//! The parts of move ordering that `tuned` and `expert` share: selection by priority, and the
//! history heuristic.

use super::position::Move;

/// The largest magnitude of a history score. Such a score fits in an `i16`.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// A move that a search may try, with its priority.
#[derive(Clone, Copy)]
pub(super) struct RankedMove {
    pub played: Move,
    /// The move's index in the generator's order, which is how transposition tables store it.
    pub generator_index: u8,
    /// Moves with a higher priority are searched first.
    pub priority: i32,
}

/// Swaps the move with the highest priority to the front and returns it.
///
/// This is one step of a selection sort. The first move usually causes a cut-off, so the rest need
/// never be sorted.
#[inline(always)]
pub(super) fn bring_best_to_front(candidates: &mut [RankedMove]) -> RankedMove {
    let mut best = 0;
    let mut max_priority = i32::MIN;
    for (index, candidate) in candidates.iter().enumerate() {
        if candidate.priority > max_priority {
            best = index;
            max_priority = candidate.priority;
        }
    }
    candidates.swap(0, best);
    candidates[0]
}

/// A move's history score after a search has tried it: higher by about `bonus` if it caused a
/// cut-off, and otherwise lower. The change shrinks as the score nears its limit, so the score
/// stays within [`MAX_HISTORY`] of zero.
#[inline(always)]
pub(super) fn updated_history(history: i32, bonus: i32, caused_cutoff: bool) -> i32 {
    let change = if caused_cutoff { bonus } else { -bonus };
    history + change - history * bonus / MAX_HISTORY
}
