//! Minimax and alpha-beta as the textbooks give them, in negamax form. Both try moves in the order
//! that the generator finds them.

use std::ops::ControlFlow::{Break, Continue};

use super::super::position::Turn;
use super::eval::Value;
use super::tree::{Depth, INFINITY, Node, Tree, loss};

#[inline(always)]
pub(super) fn minimax<T: Turn>(tree: &mut Tree, node: Node<T>, depth: Depth) -> Value {
    if depth == 0 {
        tree.leaf(node, -INFINITY, INFINITY)
    } else {
        best_of_all(tree, node, depth)
    }
}

fn best_of_all<T: Turn>(tree: &mut Tree, node: Node<T>, depth: Depth) -> Value {
    tree.enter();
    if tree.is_late(depth) {
        return 0;
    }
    let mut best = loss(depth);
    node.position.each_move(
        tree.rules,
        #[inline(always)]
        |legal| best = best.max(-minimax(tree, tree.child(node, legal), depth - 1)),
    );
    best
}

/// The minimax value if that lies between `alpha` and `beta`, and otherwise a bound on it.
#[inline(always)]
pub(super) fn alphabeta<T: Turn>(
    tree: &mut Tree,
    node: Node<T>,
    depth: Depth,
    alpha: Value,
    beta: Value,
) -> Value {
    if depth == 0 {
        tree.leaf(node, alpha, beta)
    } else {
        best_until_cut(tree, node, depth, alpha, beta)
    }
}

fn best_until_cut<T: Turn>(
    tree: &mut Tree,
    node: Node<T>,
    depth: Depth,
    alpha: Value,
    beta: Value,
) -> Value {
    tree.enter();
    if tree.is_late(depth) {
        return 0;
    }
    let mut best = loss(depth);
    let _cut = node.position.try_moves(
        tree.rules,
        #[inline(always)]
        |legal| {
            let child = tree.child(node, legal);
            best = best.max(-alphabeta(tree, child, depth - 1, -beta, -alpha.max(best)));
            if best >= beta {
                Break(())
            } else {
                Continue(())
            }
        },
    );
    best
}
