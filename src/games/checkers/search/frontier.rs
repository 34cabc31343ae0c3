//! The last plies of the tuned search, where the static evaluation decides most tests without a
//! move being made.

use std::ops::ControlFlow::{Break, Continue};

use super::super::position::SideToMove;
use super::eval::Points;
use super::textbook::alphabeta;
use super::tree::{Depth, GameTree, ScoredPosition, loss};

/// A null-window test like [`super::tuned::MtdfSearch::test`], without the table or move ordering.
#[inline(always)]
pub(super) fn test<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
    target: Points,
) -> Points {
    if depth > 1 {
        return test_each_move(tree, node, depth, target);
    }
    if depth == 1
        && !tree.quiescence
        && let Some(bound) = static_bound(tree, node, target)
    {
        tree.nodes += 1;
        return bound;
    }
    alphabeta(tree, node, depth, target - 1, target)
}

/// Tests the node's moves in the generator's order, until one reaches `target`.
fn test_each_move<T: SideToMove>(
    tree: &mut GameTree,
    node: ScoredPosition<T>,
    depth: Depth,
    target: Points,
) -> Points {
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

/// A bound that decides a test at depth 1 whichever move is played, if there is such a bound.
/// Unlike the futility pruning of playing programs, this bound is exact and never a guess.
#[inline(always)]
fn static_bound<T: SideToMove>(
    tree: &GameTree,
    node: ScoredPosition<T>,
    target: Points,
) -> Option<Points> {
    let ScoredPosition { position, score } = node;
    let floor = score - tree.eval.greatest_loss();
    if floor >= target {
        return position.can_move().then_some(floor);
    }
    let ceiling = score + tree.eval.greatest_gain_by_a_step(position);
    if ceiling < target && !position.can_capture() && position.enemy_can_move_after_any_step() {
        Some(ceiling)
    } else {
        None
    }
}
