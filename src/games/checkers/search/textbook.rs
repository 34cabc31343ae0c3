//! Minimax and alpha-beta as the textbooks give them, in negamax form. Both try moves in the order
//! that the generator finds them.

use std::ops::ControlFlow::{Break, Continue};

use super::super::position::SideToMove;
use super::eval::Points;
use super::tree::{Depth, GameTree, INFINITY, ScoredPosition, loss};

/// The minimax value of a node for the side to move. This wrapper is inlined, so that a leaf costs
/// no function call.
#[inline(always)]
pub(super) fn minimax<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
) -> Points {
    if depth == 0 {
        tree.leaf(node, -INFINITY, INFINITY)
    } else {
        minimax_interior(tree, node, depth)
    }
}

/// Minimax at an interior node: the best value among all its children.
fn minimax_interior<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
) -> Points {
    tree.enter();
    if tree.is_out_of_time(depth) {
        return 0;
    }
    let mut best = loss(depth);
    node.position.for_each_move(
        tree.rules,
        #[inline(always)]
        |legal| best = best.max(-minimax(tree, tree.child(node, legal), depth - 1)),
    );
    best
}

/// The minimax value if that lies between `alpha` and `beta`, and otherwise a bound on it.
#[inline(always)]
pub(super) fn alphabeta<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
    alpha: Points,
    beta: Points,
) -> Points {
    if depth == 0 {
        tree.leaf(node, alpha, beta)
    } else {
        alphabeta_interior(tree, node, depth, alpha, beta)
    }
}

/// Alpha-beta at an interior node: searches its children until one causes a cut-off.
fn alphabeta_interior<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
    alpha: Points,
    beta: Points,
) -> Points {
    tree.enter();
    if tree.is_out_of_time(depth) {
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
