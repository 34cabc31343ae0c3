//! Running the trials that a plan's folder lacks.

mod counts;
mod dispatch;
mod failures;
mod guard;
mod options;
mod schedule;
#[cfg(test)]
mod tests;
mod theory;
mod timings;
mod waves;
mod worker;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::measure::{heap_is_counted, pauses};
use crate::plan::Plan;
use crate::spec::ByCell;
use crate::store::{Manifest, Publisher, Record, RunFolder, Writer};
use crate::warnings::warning;
use crate::{child, interrupt, threads};
pub use counts::pending as pending_counts;
use failures::FailureWatch;
pub use options::{Execution, RunOptions};
pub use schedule::{Schedule, Shard};
use timings::Timings;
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
    Run::open(plan, &RunFolder::new(folder.as_ref()), options)?.compute(&Unwatched)
}

/// Shows how far a run has come.
pub trait Watcher {
    /// Does `work`, which counts in `done` up to `total` of `noun`.
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&AtomicU64) -> T) -> T;
}

struct Unwatched;

impl Watcher for Unwatched {
    fn watch<T>(&self, _: u64, _: &str, work: impl FnOnce(&AtomicU64) -> T) -> T {
        work(&AtomicU64::new(0))
    }
}

/// A plan whose manifest is stored, after which `report` works whatever becomes of the trials.
pub struct Run<'a> {
    plan: &'a Plan,
    folder: RunFolder,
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
        Ok(Self { plan, folder: folder.clone(), manifest, schedule, failures, writer, jobs })
    }

    /// Runs what is pending, until it is done or Ctrl-C is pressed.
    pub fn compute(self, watcher: &impl Watcher) -> Result<Execution> {
        let study = &self.plan.study;
        let needs_allocator = study.counter("heap").is_none()
            && study.metrics.iter().any(|metric| metric.name == "heap");
        if needs_allocator && !heap_is_counted() {
            warning!(
                "`heap` will be empty: this program's global allocator is not ludometer::CountingAllocator"
            );
        }
        let (start, pending, timings) =
            (Instant::now(), self.schedule.trials_pending(), Timings::default());
        let ran = watcher.watch(pending, "trial", |done| match self.plan.kind().is_timed() {
            true => pauses::watching(|| self.run_trials(Some(&timings), done)),
            false => self.run_trials(None, done),
        })?;
        let timings = timings.finish();
        if self.plan.is_serial() && timings.load.wall > 0.0 {
            self.writer.append(&Record::load(timings.load))?;
        }
        let counted = self.run_counts(watcher)?;
        child::dismiss_supervisors();
        self.failures.reasons().iter().for_each(|reason| warning!("{reason}"));
        Ok(Execution {
            ran,
            reused: self.schedule.trials_in_share() - pending,
            failed: self.failures.failures(),
            elapsed: start.elapsed(),
            retaken: timings.retaken,
            counted,
            manifest: self.manifest,
        })
    }

    fn run_trials(&self, timings: Option<&Timings>, done: &AtomicU64) -> Result<u64> {
        let Self { plan, schedule, failures, writer, jobs, .. } = self;
        let (study, host, ticks) = (&plan.study, self.host(), &AtomicU64::new(0));
        let worker = Worker { study, schedule, writer, timings, host, failures, done, ticks };
        let units = waves::units(plan, schedule).take_while(|_| !interrupt::requested());
        let tick = || _ = ticks.fetch_add(1, Relaxed);
        threads::every(JOURNAL_EVERY, tick, || match plan.is_serial() {
            true => dispatch::run_alone(&worker, units),
            false => threads::install(*jobs, || dispatch::run_together(&worker, units)),
        })?;
        Ok(done.load(Relaxed))
    }

    /// Only a trial that has ended well alone is counted, so none hangs for Valgrind's long limit.
    fn run_counts(&self, watcher: &impl Watcher) -> Result<u64> {
        let Self { plan, schedule, failures, writer, jobs, .. } = self;
        if plan.study.counters.is_empty() {
            return Ok(0);
        }
        let journal = self.folder.journal()?;
        let timed: ByCell<_> =
            plan.study.cells.iter().map(|cell| journal.coverage(&cell.id)).collect();
        let mut pending = counts::pending(plan, schedule, &journal);
        pending.retain(|count| timed[count.cell].has(count.trial));
        watcher.watch(pending.len() as u64, "count", |done| {
            let journal = (writer, self.host());
            threads::install(*jobs, || counts::run(plan, &pending, journal, failures, done))?;
            Ok(done.load(Relaxed))
        })
    }

    fn host(&self) -> &str {
        &self.manifest.provenance.host.name
    }
}
