//! The expert's move ordering: the transposition table's move first, then captures from the largest
//! down, and then steps by their history scores.

use super::super::move_order::{MAX_HISTORY, RankedMove, bring_best_to_front, updated_history};
use super::super::movegen::CheckersRules;
use super::super::position::{Move, Position, SideToMove};

/// One history score for each side (1 bit), man or king (1 bit), origin and destination (5 bits
/// each).
const HISTORY_SLOTS: usize = 1 << 12;
/// A cut-off changes a history score by this much, times the square of the remaining depth.
const HISTORY_BONUS: i32 = 32;
/// The limit on that change, so that no single cut-off dominates a history score.
const MAX_HISTORY_BONUS: i32 = MAX_HISTORY / 8;

/// A stack of move lists, with the history scores that order them.
pub(super) struct MoveOrdering {
    /// The moves of every position on the line being searched, the root's first.
    candidates: Vec<RankedMove>,
    /// History scores, indexed by [`history_index`].
    history: Box<[i16; HISTORY_SLOTS]>,
}

impl MoveOrdering {
    pub fn new() -> Self {
        Self {
            candidates: Vec::new(),
            history: Box::new([0; _]),
        }
    }

    /// Pushes a position's moves onto the stack and returns their indices. `first` is the generator
    /// index of the move to try first. The caller removes the moves with
    /// [`pop_moves`](Self::pop_moves).
    #[inline(always)]
    pub fn push_moves<T: SideToMove>(
        &mut self,
        position: Position<T>,
        rules: CheckersRules,
        first: Option<u8>,
    ) -> std::ops::Range<usize> {
        let start = self.candidates.len();
        position.for_each_move(
            rules,
            #[inline(always)]
            |played| {
                let generator_index = (self.candidates.len() - start) as u8;
                let priority = if first == Some(generator_index) {
                    i32::MAX
                } else if played.is_capture() {
                    MAX_HISTORY * (1 + played.captures() as i32)
                } else {
                    self.history[history_index(position, played)].into()
                };
                self.candidates.push(RankedMove {
                    played,
                    generator_index,
                    priority,
                });
            },
        );
        start..self.candidates.len()
    }

    /// Selects the move of highest priority from `index` to the top of the stack, and swaps it to
    /// `index`.
    #[inline(always)]
    pub fn pick_next(&mut self, index: usize) -> RankedMove {
        bring_best_to_front(&mut self.candidates[index..])
    }

    /// Raises the history score of the last move in `tried`, which caused a cut-off, and lowers the
    /// scores of the others.
    pub fn record_cutoff<T: SideToMove>(
        &mut self,
        position: Position<T>,
        tried: std::ops::RangeInclusive<usize>,
        depth: i32,
    ) {
        let bonus = (HISTORY_BONUS * depth * depth).min(MAX_HISTORY_BONUS);
        let last = *tried.end();
        for index in tried {
            let history = &mut self.history[history_index(position, self.candidates[index].played)];
            *history = updated_history((*history).into(), bonus, index == last) as i16;
        }
    }

    /// Removes the move list that begins at `start` from the stack.
    #[inline(always)]
    pub fn pop_moves(&mut self, start: usize) {
        self.candidates.truncate(start);
    }
}

/// Packs a move's side, kind of piece, origin and destination into an index below
/// [`HISTORY_SLOTS`].
#[inline(always)]
fn history_index<T: SideToMove>(position: Position<T>, Move { from, to, .. }: Move) -> usize {
    let piece = (position.turn.side() as u32) << 1 | u32::from(position.kings & from != 0);
    (piece << 10 | (from.trailing_zeros() % 32) << 5 | (to.trailing_zeros() % 32)) as usize
}
