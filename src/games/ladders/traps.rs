//! Where trapped pieces end up, and whether a capture can still free one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::board::State;
use super::model::{Model, Status};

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

/// Of each state. It is empty where no capture can free a piece, and statuses say it all.
pub(super) fn fates_under_capture(model: &Model) -> Vec<Fate> {
    if !model.has_capture || model.status(model.home) != Status::Live || !model.has_traps() {
        return Vec::new();
    }
    let mut fates = vec![Fate::Open; model.states() as usize];
    for pit in pits(model) {
        let lowest = pit.iter().map(|&state| model.place(state)).fold(u32::MAX, u32::min);
        pit.iter().for_each(|&state| fates[state as usize] = Fate::Pit(lowest));
    }
    fates
}

/// The ends of the traps: sets of states that a piece goes round for ever.
pub(super) fn pits(model: &Model) -> Vec<Vec<State>> {
    let trapped = (0..model.states()).filter(|&state| model.status(state) == Status::Trapped);
    let moves = trapped.flat_map(|from| model.all_moves(from).iter().map(move |it| (from, it.to)));
    let graph = DiGraph::<(), ()>::from_edges(moves);
    let is_closed = |part: &mut Vec<NodeIndex>| {
        part.sort_unstable();
        let mut ends = part.iter().flat_map(|&state| graph.neighbors(state)).peekable();
        ends.peek().is_some() && ends.all(|end| part.binary_search(&end).is_ok())
    };
    let mut parts = kosaraju_scc(&graph);
    parts.retain_mut(is_closed);
    parts.iter().map(|part| part.iter().map(|state| state.index() as State).collect()).collect()
}
