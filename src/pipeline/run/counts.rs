//! Running timed trials once more for each count, side by side, since nothing disturbs a count.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::failures::FailureWatch;
use super::guarded_writer::GuardedWriter;
use super::schedule::Schedule;
use crate::model::spec::{CellId, Counter};
use crate::pipeline::plan::Plan;
use crate::pipeline::store::{Journal, Record};
use crate::support::error::Result;
use crate::support::interrupt;
use crate::support::random::Stream;

/// One run under Valgrind.
pub struct Count {
    pub cell: CellId,
    pub trial: u64,
    counter: Counter,
}

/// Those of a shard's share that the journal lacks.
pub fn pending(plan: &Plan, schedule: &Schedule, journal: &Journal) -> Vec<Count> {
    let mut counts = Vec::new();
    // The last cells are most often the dearest, and would leave a core idle if they came last.
    for (cell, spec) in plan.study.cells.iter_enumerated().rev() {
        for &counter in &plan.study.counters {
            let stored = journal.coverage(&counter.journal_id(&spec.id, plan.study.count_revision));
            let trials = schedule
                .share(cell)
                .flat_map(|unit| stored.gaps(&unit))
                .flatten();
            counts.extend(trials.map(|trial| Count {
                cell,
                trial,
                counter,
            }));
        }
    }
    counts.sort_by_key(|count| count.trial);
    counts
}

/// On the current pool. An error is a failure to journal, and ends the run.
pub fn run(
    plan: &Plan,
    counts: &[Count],
    (writer, host): (&GuardedWriter, &str),
    failures: &FailureWatch,
    done: &AtomicU64,
) -> Result<()> {
    let is_wanted = |count: &&Count| !interrupt::requested() && !failures.has_given_up(count.cell);
    counts.iter().filter(is_wanted).par_bridge().try_for_each(
        |&Count {
             cell,
             trial,
             counter,
         }| {
            let (id, world) = (
                &plan.study.cells[cell].id,
                Stream::keyed(plan.world_keys[cell], trial),
            );
            let record = match plan.prepare(cell)?.count(counter, trial, world) {
                Ok(count) => Record::count(id, trial, host, counter, count),
                Err(_) if interrupt::requested() => return Ok(()),
                Err(error) => {
                    failures.note_failure(cell, &error);
                    Record::failure(id, trial, &writer.message(&error))
                }
            };
            done.fetch_add(1, Relaxed);
            writer.append(&record)
        },
    )
}
