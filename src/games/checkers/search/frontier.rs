//! The tuned search's last plies, where most answers follow from the evaluation with no move made.

use std::ops::ControlFlow::{Break, Continue};

use super::super::position::Turn;
use super::eval::Value;
use super::textbook::alphabeta;
use super::tree::{Depth, Node, Tree, loss};

/// As [`super::tuned::Tuned::test`], with no table and no ordering.
#[inline(always)]
pub(super) fn test<T: Turn>(tree: &mut Tree, node: Node<T>, depth: Depth, target: Value) -> Value {
    if depth > 1 {
        return test_each_move(tree, node, depth, target);
    }
    if depth == 1
        && !tree.quiescence
        && let Some(bound) = foregone(tree, node, target)
    {
        tree.nodes += 1;
        return bound;
    }
    alphabeta(tree, node, depth, target - 1, target)
}

fn test_each_move<T: Turn>(tree: &mut Tree, node: Node<T>, depth: Depth, target: Value) -> Value {
    tree.enter();
    let mut bound = loss(depth);
    let _cut = node.position.try_moves(
        tree.rules,
        #[inline(always)]
        |legal| {
            bound = bound.max(-test(tree, tree.child(node, legal), depth - 1, 1 - target));
            if bound >= target {
                Break(())
            } else {
                Continue(())
            }
        },
    );
    bound
}

/// The answer with one ply left, where no move could change it. Unlike the futility pruning of
/// playing programs, this is a proof and never a guess.
#[inline(always)]
fn foregone<T: Turn>(tree: &Tree, node: Node<T>, target: Value) -> Option<Value> {
    let Node { position, score } = node;
    let floor = score - tree.eval.greatest_loss();
    if floor >= target {
        return position.can_move().then_some(floor);
    }
    let ceiling = score + tree.eval.greatest_gain_by_a_step(position);
    (ceiling < target && !position.can_capture() && position.enemy_outlasts_any_step())
        .then_some(ceiling)
}
