//! The game tree that every search walks: its nodes, and the value of its leaves.

use std::ops::ControlFlow::{Break, Continue};

use super::super::movegen::Rules;
use super::super::position::{Move, Position, Turn};
use super::eval::{Eval, Value};
use crate::support::measure::{Deadline, StackGauge};

/// Plies left before the horizon. Quiescence takes it below zero.
pub(super) type Depth = i32;

/// A win at the horizon. Each ply sooner adds one, which prefers the quicker win and makes a node's
/// value depend on its depth alone, not on its distance from the root.
pub(super) const WIN: Value = 1000;

/// Beyond every value.
pub(super) const INFINITY: Value = 2 * WIN;

/// The value of having no move.
#[inline(always)]
pub(super) fn loss(depth: Depth) -> Value {
    -(WIN + depth)
}

/// A position and its evaluation.
#[derive(Clone, Copy)]
pub(super) struct Node<T> {
    pub position: Position<T>,
    pub score: Value,
}

/// What defines the values in a tree, and a count of the nodes visited in it.
pub(super) struct Tree {
    pub rules: Rules,
    pub eval: Eval,
    pub quiescence: bool,
    pub nodes: u64,
    pub stack: StackGauge,
    pub deadline: Deadline,
}

impl Tree {
    /// Whether to abandon the search. The last plies go by too quickly to look at a clock in.
    #[inline(always)]
    pub fn is_late(&mut self, depth: Depth) -> bool {
        depth > 4 && self.deadline.check()
    }

    /// Counts a node that has a frame of its own on the stack.
    #[inline(always)]
    pub fn enter(&mut self) {
        self.nodes += 1;
        self.stack.mark();
    }

    #[inline(always)]
    pub fn child<T: Turn>(&self, node: Node<T>, played: Move) -> Node<T::Next> {
        Node {
            position: node.position.after(played),
            score: -(node.score + self.eval.gain(node.position, played)),
        }
    }

    /// Visits a node at the horizon. A value outside the window may be only a bound.
    #[inline(always)]
    pub fn leaf<T: Turn>(&mut self, node: Node<T>, alpha: Value, beta: Value) -> Value {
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
    fn quiesce<T: Turn>(
        &mut self,
        node: Node<T>,
        depth: Depth,
        alpha: Value,
        beta: Value,
    ) -> Value {
        self.enter();
        if !node.position.can_capture() {
            return if node.position.can_move() {
                node.score
            } else {
                loss(depth)
            };
        }
        let mut best = match self.rules {
            Rules::English => -INFINITY,
            Rules::Simple => node.score,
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
