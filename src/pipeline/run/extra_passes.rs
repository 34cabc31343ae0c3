//! Running finished trials once more for each metric that needs a pass of its own.
//!
//! Nothing else on the machine disturbs such a metric, so these passes use every core.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::again::play_extra_pass;
use super::failures::FailureWatch;
use super::guarded_writer::GuardedWriter;
use super::schedule::Schedule;
use crate::model::experiment::TrialValues;
use crate::model::spec::{CellId, Metric};
use crate::pipeline::plan::Plan;
use crate::pipeline::store::{Journal, Record};
use crate::support::error::Result;
use crate::support::interrupt;

/// One more run of one trial, for one metric.
pub struct ExtraPass<'a> {
    pub cell: CellId,
    pub trial: u64,
    metric: &'a Metric,
    journal_id: String,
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
            for trial in schedule
                .share(cell)
                .flat_map(|unit| stored.gaps(&unit))
                .flatten()
            {
                passes.push(ExtraPass {
                    cell,
                    trial,
                    metric,
                    journal_id: journal_id.clone(),
                });
            }
        }
    }
    passes.sort_by_key(|pass| pass.trial);
    passes
}

/// Runs `passes` on the current thread pool. An error is a failure to write the journal, and ends the run.
pub fn run(
    plan: &Plan,
    passes: &[ExtraPass],
    writer: &GuardedWriter,
    host: &str,
    failures: &FailureWatch,
    done: &AtomicU64,
) -> Result<()> {
    passes.iter().par_bridge().try_for_each(|pass| {
        if interrupt::requested() || failures.has_given_up(pass.cell) {
            return Ok(());
        }
        let outcome = play_extra_pass(plan, pass.cell, pass.trial, &pass.metric.name);
        if outcome.is_err() && interrupt::requested() {
            return Ok(());
        }
        done.fetch_add(1, Relaxed);
        match outcome {
            Ok(row) => writer.append(&record(pass, host, &row)),
            Err(error) => {
                failures.note_failure(pass.cell, &error);
                writer.append_failure(pass.cell, pass.trial, &error)
            }
        }
    })
}

fn record(pass: &ExtraPass, host: &str, row: &TrialValues) -> Record {
    let mut columns = Vec::new();
    for (metric, value) in row.metrics.iter().zip(&row.values) {
        if !value.is_nan() {
            columns.push((metric.name.as_str(), std::slice::from_ref(value)));
        }
    }
    Record::rows(&pass.journal_id, pass.trial..pass.trial + 1, host, &columns)
}
