//! Virtual connections: proofs that a player can join its edges whatever the opponent does.

mod carrier;
mod graph;
mod h_search;

use super::grid::{GridCell, PatternGrid};
use carrier::Carrier;
use graph::ConnectionGraph;
use h_search::HSearch;

/// The result that virtual connections prove about a position, for the side to move.
#[derive(Debug, PartialEq)]
pub(super) enum ConnectionProof {
    /// The side to move wins by playing this cell.
    Wins(GridCell),
    /// Every move outside these cells loses. If there are no cells, the position is lost.
    MustPlay(Vec<GridCell>),
    /// Nothing is proved.
    Open,
}

/// Runs H-search on positions, and reuses its memory from one to the next.
#[derive(Default)]
pub(super) struct Prover {
    /// The search for up to 128 empty cells, which is enough for side 11.
    few_empties: HSearch<2>,
    /// The search for up to 384 empty cells, which is enough for side 19.
    many_empties: HSearch<6>,
}

impl Prover {
    /// Looks for a proof about a position that has at least one empty cell.
    pub fn examine(&mut self, grid: &PatternGrid) -> ConnectionProof {
        match grid.empties().len() {
            count if count <= Carrier::<2>::CAPACITY => examine(&mut self.few_empties, grid),
            count if count <= Carrier::<6>::CAPACITY => examine(&mut self.many_empties, grid),
            _ => ConnectionProof::Open,
        }
    }
}

/// Looks for a win for the side to move, and then for threats by the opponent.
fn examine<const WORDS: usize>(search: &mut HSearch<WORDS>, grid: &PatternGrid) -> ConnectionProof {
    let empties = grid.empties();
    let Some(opponent) = ConnectionGraph::new(grid, grid.mover().other()) else {
        return ConnectionProof::MustPlay(Vec::new());
    };
    let Some(own) = ConnectionGraph::new(grid, grid.mover()) else {
        return ConnectionProof::Wins(empties[0]);
    };
    if let Some(key) = search.join_edges(&own, true).key {
        return ConnectionProof::Wins(empties[key]);
    }
    match search.join_edges(&opponent, false).common {
        Some(common) => {
            ConnectionProof::MustPlay(common.points().map(|point| empties[point]).collect())
        }
        None => ConnectionProof::Open,
    }
}
