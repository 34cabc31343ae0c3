//! Where trapped pieces end up, and whether a capture can still free one.
//!
//! A *pit* is a set of trapped states that a piece never leaves by its own moves.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::board::StateId;

/// Whether a piece has any prospect of winning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// The piece may still win, or it is trapped but has not reached a pit.
    Open,
    /// The piece is in the pit whose lowest place is given. Only another piece in the same pit can
    /// capture it and so send it home.
    Pit(u32),
    /// The piece can never win.
    Lost,
}

/// Whether none of the pieces with these `fates` can ever win.
#[inline]
pub(super) fn are_hopeless(mut fates: impl Iterator<Item = Fate> + Clone) -> bool {
    while let Some(fate) = fates.next() {
        let may_win = match fate {
            Fate::Open => true,
            Fate::Pit(_) => fates.clone().any(|other| other == fate),
            Fate::Lost => false,
        };
        if may_win {
            return false;
        }
    }
    true
}

/// Finds the pits: the strongly connected components of `moves` that no move leaves. Each move is a
/// pair of its source and its destination.
pub(super) fn pits(moves: impl Iterator<Item = (StateId, StateId)>) -> Vec<Vec<StateId>> {
    let graph = DiGraph::<(), ()>::from_edges(moves);
    let mut pits = Vec::new();
    for mut component in kosaraju_scc(&graph) {
        component.sort_unstable();
        if is_closed(&graph, &component) {
            pits.push(
                component
                    .iter()
                    .map(|node| node.index() as StateId)
                    .collect(),
            );
        }
    }
    pits
}

/// Whether the sorted `component` has at least one move, and all of its moves stay inside it.
fn is_closed(graph: &DiGraph<(), ()>, component: &[NodeIndex]) -> bool {
    let mut targets = component
        .iter()
        .flat_map(|&node| graph.neighbors(node))
        .peekable();
    targets.peek().is_some() && targets.all(|target| component.binary_search(&target).is_ok())
}
