//! Asking each cell for its exact answers.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::model::spec::{CellId, Study};
use crate::pipeline::plan::Plan;
use crate::support::error::Result;
use crate::support::panics::catch_panic;
use crate::support::warnings::warning;

/// Exact distributions are long. For more cells than this, the manifest has no room for them.
const MAX_CELLS_WITH_SHARES: usize = 1_000;
const MAX_WARNINGS: usize = 10;

/// The plan's study with its exact answers. They are never reused, since no revision covers them.
pub fn solved_study(plan: &Plan) -> Result<Study> {
    let mut study = plan.study.clone();
    let drops_shares = study.cells.len() > MAX_CELLS_WITH_SHARES;
    let warnings = study
        .cells
        .raw
        .par_iter_mut()
        .enumerate()
        .map(|(index, cell)| {
            cell.theory = catch_panic(|| Ok(plan.prepare(CellId(index))?.theory()))?;
            let warnings = plan.kind().theory_warnings(&cell.theory);
            if drops_shares {
                cell.theory.shares.clear();
            }
            Ok(warnings)
        });
    let warnings: BTreeSet<String> = warnings
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    warnings
        .iter()
        .take(MAX_WARNINGS)
        .for_each(|message| warning!("{message}"));
    Ok(study)
}
