//! Asks each cell for its exact answers.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::model::spec::{CellId, CellSpec, Study};
use crate::pipeline::plan::Plan;
use crate::support::error::Result;
use crate::support::panics::catch_panic;
use crate::support::warnings::warning;

/// Exact distributions are long. For more cells than this, the manifest has no room for them.
const MAX_CELLS_WITH_SHARES: usize = 1_000;
/// A sweep might otherwise fill the screen with warnings.
const MAX_WARNINGS: usize = 10;

/// The plan's study with its exact answers. They are never reused, since no revision covers them.
pub fn solved_study(plan: &Plan) -> Result<Study> {
    let mut study = plan.study.clone();
    let has_room_for_shares = study.cells.len() <= MAX_CELLS_WITH_SHARES;
    let solve = |(index, cell): (usize, &mut CellSpec)| {
        cell.theory = catch_panic(|| Ok(plan.prepare(CellId(index))?.theory()))?;
        let warnings = plan.kind().theory_warnings(&cell.theory);
        if !has_room_for_shares {
            cell.theory.shares.clear();
        }
        Ok(warnings)
    };
    let cells = study.cells.raw.par_iter_mut().enumerate();
    let warnings_by_cell = cells.map(solve).collect::<Result<Vec<_>>>()?;
    let warnings: BTreeSet<String> = warnings_by_cell.into_iter().flatten().collect();
    for message in warnings.iter().take(MAX_WARNINGS) {
        warning!("{message}");
    }
    Ok(study)
}
