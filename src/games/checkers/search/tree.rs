//! The game tree that all the exact searches walk: its nodes and the values of its leaves.

use std::ops::ControlFlow::{Break, Continue};

use super::super::movegen::CheckersRules;
use super::super::position::{Move, Position, SideToMove};
use super::eval::{Eval, Points};
use crate::support::measure::{Deadline, StackGauge};

/// The number of plies left before the horizon. It is negative during quiescence search.
pub(super) type Depth = i32;

/// The value of a win at the horizon. A win is worth one more for each ply sooner, so the search
/// prefers quick wins, and a node's value depends only on its depth and not on the root.
pub(super) const WIN: Points = 1000;

/// A bound that is greater than every value.
pub(super) const INFINITY: Points = 2 * WIN;

/// Subtrees shallower than this finish so quickly that reading the clock in them would waste time.
const MIN_CLOCK_CHECK_DEPTH: Depth = 5;

/// The value of a node at `depth` in which the side to move has no move.
#[inline(always)]
pub(super) fn loss(depth: Depth) -> Points {
    -(WIN + depth)
}

/// A position with its static evaluation for the side to move.
#[derive(Clone, Copy)]
pub(super) struct ScoredPosition<T> {
    pub position: Position<T>,
    pub score: Points,
}

/// The settings that define the tree's values, with the counters and the deadline of a search of
/// it.
pub(super) struct GameTree {
    pub rules: CheckersRules,
    pub eval: Eval,
    pub quiescence: bool,
    pub nodes: u64,
    pub stack: StackGauge,
    pub deadline: Deadline,
}

impl GameTree {
    /// Whether the deadline has passed, so that the search should be abandoned.
    #[inline(always)]
    pub fn is_out_of_time(&mut self, depth: Depth) -> bool {
        depth >= MIN_CLOCK_CHECK_DEPTH && self.deadline.check()
    }

    /// Counts a node that has its own stack frame, and records the stack's depth.
    #[inline(always)]
    pub fn enter(&mut self) {
        self.nodes += 1;
        self.stack.mark();
    }

    /// The node after a move, with its evaluation updated incrementally.
    #[inline(always)]
    pub fn child<T: SideToMove>(
        &self,
        node: ScoredPosition<T>,
        played: Move,
    ) -> ScoredPosition<T::Next> {
        ScoredPosition {
            position: node.position.after(played),
            score: -(node.score + self.eval.gain(node.position, played)),
        }
    }

    /// Visits a node at the horizon. A value outside the window may be only a bound.
    #[inline(always)]
    pub fn leaf<T: SideToMove>(
        &mut self,
        node: ScoredPosition<T>,
        alpha: Points,
        beta: Points,
    ) -> Points {
        if self.quiescence {
            return self.quiesce(node, 0, alpha, beta);
        }
        self.nodes += 1;
        if node.position.can_move() {
            node.score
        } else {
            loss(0)
        }
    }

    /// Plays out the captures, so that no position is scored halfway through an exchange.
    fn quiesce<T: SideToMove>(
        &mut self,
        node: ScoredPosition<T>,
        depth: Depth,
        alpha: Points,
        beta: Points,
    ) -> Points {
        self.enter();
        if !node.position.can_capture() {
            return if node.position.can_move() {
                node.score
            } else {
                loss(depth)
            };
        }
        let mut best = match self.rules {
            CheckersRules::English => -INFINITY,
            CheckersRules::Simple => node.score,
        };
        let _cut = node.position.try_captures(self.rules, &mut |capture| {
            if best >= beta {
                return Break(());
            }
            let child = self.child(node, capture);
            best = best.max(-self.quiesce(child, depth - 1, -beta, -alpha.max(best)));
            Continue(())
        });
        best
    }
}
