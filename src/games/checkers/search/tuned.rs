//! The tuned search: minimax's exact value, from far fewer nodes.
//!
//! It deepens step by step, and closes in on each value by yes-or-no tests (MTD(f)), which cut off
//! more than a wide window does. A table of transpositions carries answers and best moves from
//! test to test.

use super::super::candidate::{Candidate, MAX_HISTORY, bring_best_to_front, learnt};
use super::super::position::{Move, Position, Turn};
use super::eval::Value;
use super::frontier;
use super::table::{Finding, TranspositionTable};
use super::tree::{Depth, INFINITY, Node, Tree, loss};

/// This near the horizon, ordering and the table cost more time than they save.
const FRONTIER: Depth = 4;

/// What a point of evaluation adds to a move's promise.
const POINT_WEIGHT: i32 = 1_000;
/// What each reply takes from a move's promise: the fewer replies, the less there is to refute.
const REPLY_WEIGHT: i32 = 4_000;

/// Room on the move stack for each ply. Twelve kings have at most 48 steps.
const MOVES_PER_PLY: usize = 64;

pub(super) struct Tuned {
    table: TranspositionTable,
    /// How well each side's move from one square to another has done lately.
    history: Box<[[[i32; 32]; 32]; 2]>,
    /// The moves of every node on the current line.
    stack: Vec<Candidate>,
}

impl Tuned {
    pub fn new(depth: Depth, table_bytes: usize) -> Tuned {
        Tuned {
            table: TranspositionTable::new(depth, table_bytes),
            history: Box::new([[[0; 32]; 32]; 2]),
            stack: Vec::with_capacity(depth as usize * MOVES_PER_PLY),
        }
    }

    pub fn value<T: Turn>(&mut self, tree: &mut Tree, root: Node<T>, depth: Depth) -> Value {
        let mut value = root.score;
        // Two plies at a time: values swing with the side that moves last, and so would the guess.
        for depth in (2 - depth % 2..=depth).step_by(2) {
            let (mut lower, mut upper) = (-INFINITY, INFINITY);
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

    /// Tests whether a node is worth `target`. An answer of `target` or more is a lower bound on
    /// its value, and any other is an upper bound.
    #[inline(always)]
    pub fn test<T: Turn>(
        &mut self,
        tree: &mut Tree,
        node: Node<T>,
        depth: Depth,
        target: Value,
    ) -> Value {
        if depth <= FRONTIER {
            frontier::test(tree, node, depth, target)
        } else {
            self.test_in_order(tree, node, depth, target)
        }
    }

    fn test_in_order<T: Turn>(
        &mut self,
        tree: &mut Tree,
        node: Node<T>,
        depth: Depth,
        target: Value,
    ) -> Value {
        tree.enter();
        if tree.is_late(depth) {
            return 0;
        }
        let known = self.table.get(node.position);
        // A deeper finding would be a better guide to play, but is not this depth's minimax value.
        if let Some(known) = known
            && known.depth == depth
            && known.is_lower == (known.bound >= target)
        {
            return known.bound;
        }

        let mut best = known.map_or(u8::MAX, |known| known.best);
        let first = self.stack.len();
        self.push_candidates(tree, node, best);
        let mut bound = loss(depth);
        for next in first..self.stack.len() {
            let candidate = bring_best_to_front(&mut self.stack[next..]);
            let child = tree.child(node, candidate.played);
            bound = bound.max(-self.test(tree, child, depth - 1, 1 - target));
            if bound >= target {
                best = candidate.place;
                self.learn(node.position, depth, first, next);
                break;
            }
        }
        self.stack.truncate(first);
        if !tree.deadline.has_passed() {
            self.table.put(
                node.position,
                Finding {
                    depth,
                    bound,
                    is_lower: bound >= target,
                    best,
                },
            );
        }
        bound
    }

    #[inline(always)]
    fn push_candidates<T: Turn>(&mut self, tree: &Tree, node: Node<T>, known_best: u8) {
        let mut place = 0;
        node.position.each_move(
            tree.rules,
            #[inline(always)]
            |played| {
                let child = tree.child(node, played);
                let promise = if place == known_best {
                    i32::MAX
                } else {
                    *self.history_of(node.position, played)
                        - POINT_WEIGHT * child.score
                        - REPLY_WEIGHT * child.position.count_moves(tree.rules) as i32
                };
                self.stack.push(Candidate {
                    played,
                    place,
                    promise,
                });
                place += 1;
            },
        );
    }

    /// Credits the move at `cut` on the stack, and debits those tried in vain since `first`.
    fn learn<T: Turn>(&mut self, position: Position<T>, depth: Depth, first: usize, cut: usize) {
        if self.stack.len() - first == 1 {
            return;
        }
        let stake = (16 * depth * depth).min(MAX_HISTORY / 4);
        for tried in first..=cut {
            let history = self.history_of(position, self.stack[tried].played);
            *history = learnt(*history, stake, tried == cut);
        }
    }

    #[inline(always)]
    fn history_of<T: Turn>(&mut self, position: Position<T>, played: Move) -> &mut i32 {
        let index = |square: u32| square.trailing_zeros() as usize % 32;
        &mut self.history[position.turn.side() as usize][index(played.from)][index(played.to)]
    }
}
