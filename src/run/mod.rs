//! Running the trials that a plan's folder lacks.

mod dispatch;
mod failures;
mod guard;
mod options;
mod schedule;
#[cfg(test)]
mod tests;
mod theory;
mod waves;
mod worker;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::measure::heap_is_counted;
use crate::plan::Plan;
use crate::store::{Manifest, Publisher, RunFolder, Writer};
use crate::warnings::warning;
use crate::{child, interrupt, threads};
use failures::FailureWatch;
pub use options::{Execution, RunOptions};
pub use schedule::{Schedule, Shard};
use worker::Worker;

/// The most work on rows that `kill -9` can lose, besides the trials under way.
const JOURNAL_EVERY: Duration = Duration::from_millis(250);

/// Runs the trials of `plan` that the run folder lacks, and stores them there. It prints nothing.
///
/// A trial that fails is no error: it is counted, and the rest go on.
///
/// ```
/// use ludometer::{Design, Plan, Registry, RunOptions, execute};
///
/// # let folder = tempfile::tempdir()?;
/// let plan = |trials| Plan::new(&Design::new("snake.scores").trials(trials), &Registry::builtin());
/// execute(&plan(10)?, &folder, RunOptions::default())?;
/// let more = execute(&plan(15)?, &folder, RunOptions::default())?;
/// assert_eq!((more.ran, more.reused, more.failed), (5, 10, 0));
/// # Ok::<(), ludometer::Error>(())
/// ```
pub fn execute(plan: &Plan, folder: impl AsRef<Path>, options: RunOptions) -> Result<Execution> {
    Run::open(plan, &RunFolder::new(folder.as_ref()), options)?.compute(&AtomicU64::new(0))
}

/// A plan whose manifest is stored, after which `report` works whatever becomes of the trials.
pub struct Run<'a> {
    plan: &'a Plan,
    manifest: Manifest,
    pub schedule: Schedule<'a>,
    failures: FailureWatch<'a>,
    writer: Writer,
    jobs: Option<usize>,
}

impl<'a> Run<'a> {
    pub fn open(plan: &'a Plan, folder: &RunFolder, options: RunOptions) -> Result<Self> {
        let RunOptions { jobs, shard, fresh } = options;
        let study = &plan.study;
        if plan.starts_children() {
            child::check_supervision()?;
        }
        folder.check_takes(&study.kind, fresh)?;
        guard::install();
        let manifest = Manifest::new(threads::install(jobs, || theory::solved_study(plan))?);
        let publisher = Publisher::of(folder)?;
        if fresh {
            publisher.discard()?;
        }
        publisher.write_manifest(&manifest)?;
        drop(publisher);
        let (journal, writer) = (folder.journal()?, folder.writer());
        journal.warn_of_damage(Some(&writer))?;
        let schedule = Schedule::new(study, &journal, shard.unwrap_or(Shard::WHOLE));
        let failures = FailureWatch::new(study, |cell| journal.has_results(&study.cells[cell].id));
        Ok(Self { plan, manifest, schedule, failures, writer, jobs })
    }

    /// Runs what is pending, until it is done or Ctrl-C is pressed. `done` counts the trials.
    pub fn compute(self, done: &AtomicU64) -> Result<Execution> {
        let Self { plan, manifest, schedule, failures, writer, jobs } = self;
        if plan.study.metrics.iter().any(|metric| metric.name == "heap") && !heap_is_counted() {
            warning!(
                "`heap` will be empty: this program's global allocator is not ludometer::CountingAllocator"
            );
        }
        let (start, ticks) = (Instant::now(), &AtomicU64::new(0));
        let (study, host) = (&plan.study, &manifest.provenance.host.name);
        let worker =
            Worker { study, schedule: &schedule, writer, host, failures: &failures, done, ticks };
        let units = waves::units(plan, &schedule).take_while(|_| !interrupt::requested());
        let tick = || _ = ticks.fetch_add(1, Relaxed);
        threads::every(JOURNAL_EVERY, tick, || match plan.is_serial() {
            true => dispatch::run_alone(&worker, units),
            false => threads::install(jobs, || dispatch::run_together(&worker, units)),
        })?;
        failures.reasons().iter().for_each(|reason| warning!("{reason}"));
        Ok(Execution {
            ran: done.load(Relaxed),
            reused: schedule.trials_in_share() - schedule.trials_pending(),
            failed: failures.failures(),
            elapsed: start.elapsed(),
            manifest,
        })
    }
}
