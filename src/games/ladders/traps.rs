//! Where trapped pieces end up, and whether a capture can still free one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::board::State;

/// What is left for a piece to hope for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// It may yet win, or it has not come to the end of its trap.
    Open,
    /// It is in the pit with this lowest place. Only another piece there can send it home.
    Pit(u32),
    Lost,
}

/// Whether none of these pieces can ever win.
#[inline]
pub(super) fn are_hopeless(mut fates: impl Iterator<Item = Fate> + Clone) -> bool {
    while let Some(fate) = fates.next() {
        if fate == Fate::Open || fate != Fate::Lost && fates.clone().any(|other| other == fate) {
            return false;
        }
    }
    true
}

/// The sets of states that these `moves` go round for ever.
pub(super) fn pits(moves: impl Iterator<Item = (State, State)>) -> Vec<Vec<State>> {
    let graph = DiGraph::<(), ()>::from_edges(moves);
    let is_closed = |part: &mut Vec<NodeIndex>| {
        part.sort_unstable();
        let mut ends = part
            .iter()
            .flat_map(|&state| graph.neighbors(state))
            .peekable();
        ends.peek().is_some() && ends.all(|end| part.binary_search(&end).is_ok())
    };
    let mut parts = kosaraju_scc(&graph);
    parts.retain_mut(is_closed);
    parts
        .iter()
        .map(|part| part.iter().map(|state| state.index() as State).collect())
        .collect()
}
