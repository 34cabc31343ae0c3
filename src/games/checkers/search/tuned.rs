//! The tuned search, which finds the exact minimax value from far fewer nodes.
//!
//! The algorithm is MTD(f) with iterative deepening. It narrows down each value by null-window
//! tests, which cause more cut-offs than a wide window does. A transposition table carries bounds
//! and best moves from one test to the next.

use super::super::move_order::{MAX_HISTORY, RankedMove, bring_best_to_front, updated_history};
use super::super::position::{Move, Position, SideToMove};
use super::eval::Points;
use super::frontier;
use super::table::{StoredBound, TranspositionTable};
use super::tree::{Depth, GameTree, INFINITY, ScoredPosition, loss};

/// At this depth and below, move ordering and the table cost more time than they save.
const MAX_FRONTIER_DEPTH: Depth = 4;

/// How much each point of static evaluation raises a move's priority.
const POINT_WEIGHT: i32 = 1_000;
/// How much each legal reply lowers a move's priority. Fewer replies mean a smaller subtree.
const REPLY_WEIGHT: i32 = 4_000;

/// A cut-off changes a history score by this much, times the square of the remaining depth.
const HISTORY_BONUS: i32 = 16;
/// The limit on that change, so that no single cut-off dominates a history score.
const MAX_HISTORY_BONUS: i32 = MAX_HISTORY / 4;

/// The capacity of the move stack for each ply. Twelve kings have at most 48 steps.
const MOVES_PER_PLY: usize = 64;

/// The working memory of the tuned search.
pub(super) struct MtdfSearch {
    table: TranspositionTable,
    /// History scores, indexed by side, origin and destination.
    history: Box<[[[i32; 32]; 32]; 2]>,
    /// The moves of every node on the current line.
    stack: Vec<RankedMove>,
}

impl MtdfSearch {
    pub fn new(depth: Depth, table_bytes: usize) -> MtdfSearch {
        MtdfSearch {
            table: TranspositionTable::new(depth, table_bytes),
            history: Box::new([[[0; 32]; 32]; 2]),
            stack: Vec::with_capacity(depth as usize * MOVES_PER_PLY),
        }
    }

    /// The minimax value of `root` at `depth`, for the side to move.
    pub fn value<T: SideToMove>(
        &mut self,
        tree: &mut GameTree,
        root: ScoredPosition<T>,
        depth: Depth,
    ) -> Points {
        let mut value = root.score;
        // Deepen by two plies, because values swing with the side that moves last, and each value
        // is the first guess at the next.
        for depth in (2 - depth % 2..=depth).step_by(2) {
            let mut lower = -INFINITY;
            let mut upper = INFINITY;
            while lower < upper && !tree.deadline.has_passed() {
                let target = value.max(lower + 1);
                value = self.test(tree, root, depth, target);
                if value >= target {
                    lower = value
                } else {
                    upper = value
                }
            }
        }
        value
    }

    /// A null-window test of whether a node's value is at least `target`. A result of `target` or
    /// more is a lower bound on the value, and any other result is an upper bound.
    #[inline(always)]
    pub fn test<T: SideToMove>(
        &mut self,
        tree: &mut GameTree,
        node: ScoredPosition<T>,
        depth: Depth,
        target: Points,
    ) -> Points {
        if depth <= MAX_FRONTIER_DEPTH {
            frontier::test(tree, node, depth, target)
        } else {
            self.test_in_order(tree, node, depth, target)
        }
    }

    /// [`test`](Self::test) with the transposition table and move ordering.
    fn test_in_order<T: SideToMove>(
        &mut self,
        tree: &mut GameTree,
        node: ScoredPosition<T>,
        depth: Depth,
        target: Points,
    ) -> Points {
        tree.enter();
        if tree.is_out_of_time(depth) {
            return 0;
        }
        let stored = self.table.get(node.position);
        // An entry from a deeper search would improve play, but is not the minimax value at this
        // depth.
        if let Some(stored) = stored
            && stored.depth == depth
            && stored.is_lower_bound == (stored.bound >= target)
        {
            return stored.bound;
        }

        let mut best = stored.map_or(u8::MAX, |stored| stored.best);
        let first = self.stack.len();
        self.push_candidates(tree, node, best);
        let mut bound = loss(depth);
        for next in first..self.stack.len() {
            let candidate = bring_best_to_front(&mut self.stack[next..]);
            let child = tree.child(node, candidate.played);
            bound = bound.max(-self.test(tree, child, depth - 1, 1 - target));
            if bound >= target {
                best = candidate.generator_index;
                self.record_cutoff(node.position, depth, first, next);
                break;
            }
        }
        self.stack.truncate(first);
        if !tree.deadline.has_passed() {
            self.table.put(
                node.position,
                StoredBound {
                    depth,
                    bound,
                    is_lower_bound: bound >= target,
                    best,
                },
            );
        }
        bound
    }

    /// Pushes the node's moves onto the stack with their priorities. `stored_best` is the generator
    /// index of the move to try first.
    #[inline(always)]
    fn push_candidates<T: SideToMove>(
        &mut self,
        tree: &GameTree,
        node: ScoredPosition<T>,
        stored_best: u8,
    ) {
        let mut generator_index = 0;
        node.position.for_each_move(
            tree.rules,
            #[inline(always)]
            |played| {
                let child = tree.child(node, played);
                let priority = if generator_index == stored_best {
                    i32::MAX
                } else {
                    *self.history_of(node.position, played)
                        - POINT_WEIGHT * child.score
                        - REPLY_WEIGHT * child.position.count_moves(tree.rules) as i32
                };
                self.stack.push(RankedMove {
                    played,
                    generator_index,
                    priority,
                });
                generator_index += 1;
            },
        );
    }

    /// Raises the history score of the move at stack index `cut`, which caused a cut-off, and
    /// lowers the scores of the moves from `first` up to it. A forced move changes nothing.
    fn record_cutoff<T: SideToMove>(
        &mut self,
        position: Position<T>,
        depth: Depth,
        first: usize,
        cut: usize,
    ) {
        if self.stack.len() - first == 1 {
            return;
        }
        let bonus = (HISTORY_BONUS * depth * depth).min(MAX_HISTORY_BONUS);
        for tried in first..=cut {
            let history = self.history_of(position, self.stack[tried].played);
            *history = updated_history(*history, bonus, tried == cut);
        }
    }

    #[inline(always)]
    fn history_of<T: SideToMove>(&mut self, position: Position<T>, played: Move) -> &mut i32 {
        let index = |square: u32| square.trailing_zeros() as usize % 32;
        &mut self.history[position.turn.side() as usize][index(played.from)][index(played.to)]
    }
}
