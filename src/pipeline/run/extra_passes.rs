//! Finds the trials that must run once more for a metric that needs a pass of its own.
//!
//! Nothing else on the machine disturbs such a metric, so these passes use every core.

use super::schedule::Schedule;
use super::unit::{ReadyCell, Unit};
use crate::model::spec::{CellId, Metric};
use crate::pipeline::plan::Plan;
use crate::pipeline::store::Journal;
use crate::support::error::Result;
use crate::support::panics::catch_panic;

/// One more run of one trial, for one metric.
pub struct ExtraPass<'a> {
    pub cell: CellId,
    pub trial: u64,
    metric: &'a Metric,
}

impl ExtraPass<'_> {
    pub fn unit(&self, plan: &Plan) -> Result<Unit> {
        let experiment = catch_panic(|| plan.prepare(self.cell))?;
        let cell = ReadyCell {
            extra_pass: Some(self.metric.name.clone()),
            ..ReadyCell::new(plan, self.cell, experiment)
        };
        Ok(cell.single_trial(self.trial))
    }
}

/// The passes in a shard's share that the journal lacks.
pub fn pending<'a>(plan: &'a Plan, schedule: &Schedule, journal: &Journal) -> Vec<ExtraPass<'a>> {
    let mut passes = Vec::new();
    // The last cells are usually the slowest, and would leave a core idle if they came last.
    for (cell, spec) in plan.study.cells.iter_enumerated().rev() {
        for metric in &plan.study.metrics {
            let Some(journal_id) = metric.extra_pass_id(&spec.id) else {
                continue;
            };
            let stored = journal.coverage(&journal_id);
            let gaps = schedule.share(cell).flat_map(|unit| stored.gaps(&unit));
            passes.extend(gaps.flatten().map(|trial| ExtraPass {
                cell,
                trial,
                metric,
            }));
        }
    }
    passes.sort_by_key(|pass| pass.trial);
    passes
}
