//! Virtual connections: proofs that one side can join its edges, whatever the other does.

mod carrier;
mod graph;
mod h_search;

use super::grid::{Cell, Grid};
use carrier::Carrier;
use graph::Graph;
use h_search::HSearch;

/// What the connections say of a position, for the side to move.
#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Wins(Cell),
    /// Every other move loses. With none, the position is lost.
    MustPlay(Vec<Cell>),
    Open,
}

/// Keeps its memory from one position to the next.
#[derive(Default)]
pub(super) struct Prover {
    few_empties: HSearch<2>,
    /// Enough for side 19.
    many_empties: HSearch<6>,
}

impl Prover {
    /// For a board that is not full.
    pub fn examine(&mut self, grid: &Grid) -> Verdict {
        match grid.empties().len() {
            count if count <= Carrier::<2>::ROOM => examine(&mut self.few_empties, grid),
            count if count <= Carrier::<6>::ROOM => examine(&mut self.many_empties, grid),
            _ => Verdict::Open,
        }
    }
}

fn examine<const WORDS: usize>(search: &mut HSearch<WORDS>, grid: &Grid) -> Verdict {
    let empties = grid.empties();
    let Some(other) = Graph::of(grid, grid.mover().other()) else {
        return Verdict::MustPlay(Vec::new());
    };
    let Some(own) = Graph::of(grid, grid.mover()) else {
        return Verdict::Wins(empties[0]);
    };
    if let Some(key) = search.join_edges(&own, true).key {
        return Verdict::Wins(empties[key]);
    }
    match search.join_edges(&other, false).common {
        Some(common) => Verdict::MustPlay(common.points().map(|point| empties[point]).collect()),
        None => Verdict::Open,
    }
}
