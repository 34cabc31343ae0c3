//! Running the trials that a plan's folder lacks.

mod again;
mod counts;
mod dispatch;
mod failures;
mod gate;
mod options;
mod reuse;
mod schedule;
mod stages;
#[cfg(test)]
mod tests;
mod theory;
mod timings;
mod waves;
mod worker;

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::measure::{heap_is_counted, pauses};
use crate::plan::Plan;
use crate::results::judge_stops;
use crate::spec::{ByCell, StopRule, Study};
use crate::store::{Journal, Lock, Manifest, Publisher, Record, RunFolder};
use crate::warnings::warning;
use crate::{child, guard, interrupt, threads};
pub use again::play_again;
pub use counts::pending as pending_counts;
use failures::FailureWatch;
use gate::Gate;
pub use gate::{check_code, warn_of_change};
pub use options::{Execution, RunOptions};
pub use reuse::review as review_reuse;
pub use schedule::{Schedule, Shard};
use stages::Stages;
use timings::Timings;
use worker::Worker;

/// The most work on rows that `kill -9` can lose, besides the trials under way.
const JOURNAL_EVERY: Duration = Duration::from_millis(250);
/// As many as a whole run tries before it gives up on an agent.
const TRIALS_TO_PROVE: usize = 10;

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

/// How far some work has come.
#[derive(Default)]
pub struct Meter {
    pub done: AtomicU64,
    /// For a rule that may stop it early.
    pub evidence: Mutex<Option<String>>,
}

/// Shows how far a run has come.
pub trait Watcher {
    /// Does `work`, which counts up to `total` of `noun`.
    fn watch<T>(&self, total: u64, noun: &str, work: impl FnOnce(&Meter) -> T) -> T;
}

struct Unwatched;

impl Watcher for Unwatched {
    fn watch<T>(&self, _: u64, _: &str, work: impl FnOnce(&Meter) -> T) -> T {
        work(&Meter::default())
    }
}

/// The study, less the trials that its rule has made needless.
pub fn still_wanted(study: &Study, journal: &Journal) -> Result<Study> {
    let mut wanted = study.clone();
    let stops = threads::install(None, || judge_stops(study, journal))?;
    wanted.end_at(&stops);
    Ok(wanted)
}

/// A plan whose manifest is stored, after which `report` works whatever becomes of the trials.
pub struct Run<'a> {
    plan: &'a Plan,
    folder: RunFolder,
    manifest: Manifest,
    pub schedule: Schedule<'a>,
    failures: FailureWatch<'a>,
    writer: Gate<'a>,
    /// What the reused results of a program are known to depend on, in a phrase.
    pub watching: Option<String>,
    _lock: Lock,
    jobs: Option<usize>,
    shard: Option<Shard>,
}

impl<'a> Run<'a> {
    pub fn open(plan: &'a Plan, folder: &RunFolder, options: RunOptions) -> Result<Self> {
        let RunOptions { jobs, shard, fresh } = options;
        let (study, jobs) = (&plan.study, fair_jobs(plan, jobs));
        if plan.starts_children() {
            child::check_supervision()?;
        }
        folder.check_takes(&study.kind, fresh)?;
        guard::install();
        let manifest = Manifest::new(threads::install(jobs, || theory::solved_study(plan))?);
        let publisher = Publisher::of(folder)?;
        if fresh { publisher.discard() } else { publisher.discard_single_use() }?;
        let lock = Lock::to_run(folder)?;
        publisher.write_manifest(&manifest)?;
        drop(publisher);
        let (journal, writer) = (folder.journal(study)?, folder.writer());
        journal.warn_of_damage(Some(&writer))?;
        let schedule = Schedule::new(study, &journal, shard.unwrap_or(Shard::WHOLE));
        let failures = FailureWatch::new(study, |cell| journal.has_results(&study.cells[cell].id));
        Ok(Self {
            plan,
            folder: folder.clone(),
            manifest,
            schedule,
            failures,
            writer: Gate::new(writer, plan.files()),
            watching: reuse::review(plan, &journal),
            _lock: lock,
            jobs,
            shard,
        })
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
        let (ran, reused) = watcher.watch(pending, "trial", |meter| -> Result<_> {
            let run = |timings| match study.stop.as_ref().filter(|_| self.shard.is_none()) {
                Some(rule) => self.run_stages(rule, timings, meter),
                None => {
                    self.run_to_the_end(&self.schedule, timings, &meter.done)?;
                    Ok(self.schedule.trials_in_share() - pending)
                }
            };
            let reused = match study.is_measured() {
                true => pauses::watching(|| run(Some(&timings))),
                false => run(None),
            }?;
            Ok((meter.done.load(Relaxed), reused))
        })?;
        let timings = timings.finish();
        if self.plan.is_serial() && timings.load.wall > 0.0 {
            self.writer.append(&Record::load(timings.load))?;
        }
        let counted = self.run_counts(watcher)?;
        child::dismiss_supervisors();
        self.writer.close()?;
        self.failures.reasons().iter().for_each(|reason| warning!("{reason}"));
        Ok(Execution {
            ran,
            reused,
            faults: self.failures.faults(),
            failed: self.failures.failures(),
            elapsed: start.elapsed(),
            retaken: timings.retaken,
            counted,
            manifest: self.manifest,
        })
    }

    /// A shard cannot know the decision, so this is for a whole run. Gives the trials reused.
    fn run_stages(&self, rule: &StopRule, timings: Option<&Timings>, meter: &Meter) -> Result<u64> {
        let study = &self.plan.study;
        let threads =
            if self.plan.is_serial() { 1 } else { self.jobs.unwrap_or_else(threads::cores) };
        let (mut stages, mut reused) = (Stages::new(study, threads), 0);
        while !interrupt::requested() {
            let journal = self.folder.journal(study)?;
            let stops = threads::install(self.jobs, || judge_stops(study, &journal))?;
            *meter.evidence.lock().expect("storing cannot panic") =
                Some(stages::evidence(rule, &stops));
            stages.warn_of_no_values(rule, &stops);
            let Some(stage) = stages.next(&stops) else { break };
            let schedule = Schedule::new(&stage, &journal, Shard::WHOLE).past(&stages.tried);
            let new = stage
                .cells
                .iter()
                .zip(&stages.tried)
                .map(|(it, &tried)| it.trials.saturating_sub(tried));
            reused += new.sum::<u64>().saturating_sub(schedule.trials_pending());
            let start = Instant::now();
            self.run_to_the_end(&schedule, timings, &meter.done)?;
            stages.finish(&stage, start);
        }
        Ok(reused)
    }

    /// Then plays again the trials that failed only because their agent was not yet known to work.
    fn run_to_the_end(
        &self,
        schedule: &Schedule,
        timings: Option<&Timings>,
        done: &AtomicU64,
    ) -> Result<()> {
        self.run_trials(schedule, timings, done)?;
        // The trials that would show an agent to work may all be another shard's.
        for cell in self.failures.unproven().into_iter().filter(|_| self.shard.is_some()) {
            let mut first = self.plan.study.cells[cell].all_trials().take(TRIALS_TO_PROVE);
            if first.any(|trial| play_again(self.plan, cell, trial, false).is_ok()) {
                self.failures.note_success(cell);
            }
        }
        let (failed, again) = self.failures.settle_doubts();
        for (cell, trial, error) in failed {
            self.writer.append(&Record::failure(
                &self.plan.study.cells[cell].id,
                trial,
                &error.to_string(),
            ))?;
        }
        if again == 0 {
            return Ok(());
        }
        done.fetch_sub(again, Relaxed);
        let has_failed = |cell| !self.failures.has_succeeded(cell);
        let rest = schedule.left(&self.folder.journal(&self.plan.study)?, has_failed);
        self.run_trials(&rest, timings, done)
    }

    fn run_trials(
        &self,
        schedule: &Schedule,
        timings: Option<&Timings>,
        done: &AtomicU64,
    ) -> Result<()> {
        let Self { plan, failures, writer, jobs, .. } = self;
        let (study, host, ticks) = (&plan.study, self.host(), &AtomicU64::new(0));
        let worker = Worker { study, schedule, writer, timings, host, failures, done, ticks };
        let units = waves::units(plan, schedule).take_while(|_| !interrupt::requested());
        let tick = || _ = ticks.fetch_add(1, Relaxed);
        threads::every(JOURNAL_EVERY, tick, || match plan.is_serial() {
            true => dispatch::run_alone(&worker, units),
            false => threads::install(*jobs, || dispatch::run_together(&worker, units)),
        })
    }

    /// Only a trial that has ended well alone is counted, so none hangs for Valgrind's long limit.
    fn run_counts(&self, watcher: &impl Watcher) -> Result<u64> {
        let Self { plan, schedule, failures, writer, jobs, .. } = self;
        if plan.study.counters.is_empty() {
            return Ok(0);
        }
        let journal = self.folder.journal(&plan.study)?;
        let wanted = still_wanted(&plan.study, &journal)?;
        let timed: ByCell<_> =
            plan.study.cells.iter().map(|cell| journal.coverage(&cell.id)).collect();
        let mut pending = counts::pending(plan, schedule, &journal);
        pending
            .retain(|it| timed[it.cell].has(it.trial) && it.trial <= wanted.cells[it.cell].trials);
        watcher.watch(pending.len() as u64, "count", |Meter { done, .. }| {
            let journal = (writer, self.host());
            threads::install(*jobs, || counts::run(plan, &pending, journal, failures, done))?;
            Ok(done.load(Relaxed))
        })
    }

    fn host(&self) -> &str {
        &self.manifest.provenance.host.name
    }
}

/// Under a clock, players must not have to share a core.
fn fair_jobs(plan: &Plan, jobs: Option<usize>) -> Option<usize> {
    let (study, cores) = (&plan.study, threads::cores());
    if study.is_match() && study.is_measured() && jobs > Some(cores) {
        warning!("under a clock each game needs a core, so --jobs is lowered to {cores}");
        return Some(cores);
    }
    jobs
}
