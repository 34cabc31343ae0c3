//! Runs the trials that a plan's folder lacks.

mod again;
mod dispatch;
mod extra_passes;
mod failures;
mod guarded_writer;
mod options;
mod probe;
mod progress;
mod reuse;
mod runner;
mod schedule;
mod sink;
mod stages;
#[cfg(test)]
mod tests;
mod theory;
mod timings;
mod unit;
mod waves;
mod worker;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::model::spec::{ByCell, MetricRole, StopRule, Study};
use crate::pipeline::plan::Plan;
use crate::pipeline::results::judge_stops;
use crate::pipeline::store::{Journal, Lock, Manifest, Publisher, Record, RunFolder};
use crate::support::child;
use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::measure::{heap_is_counted, pauses};
use crate::support::panics;
use crate::support::threads;
use crate::support::warnings::warning;
pub use again::play_again;
pub use extra_passes::pending as pending_extra_passes;
use failures::FailureWatch;
use guarded_writer::GuardedWriter;
pub use guarded_writer::{check_code, warn_of_change};
pub use options::{Execution, RunOptions};
pub use probe::{Probe, store_probes};
use progress::Unwatched;
pub use progress::{Meter, Watcher};
use reuse::Reviewer;
pub use reuse::{cells_to_check, known_stale};
use runner::{Concurrency, IncrementalRunner};
pub use schedule::{Schedule, Shard};
use sink::JournalSink;
use stages::Stages;
use timings::Timings;

/// The trials that a shard tries before it gives up on an agent: as many as a whole run would.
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

/// The study without the trials that its `[stop]` rule has made unnecessary.
pub fn still_wanted(study: &Study, journal: &Journal) -> Result<Study> {
    let mut wanted = study.clone();
    let stops = threads::install(None, || judge_stops(study, journal))?;
    wanted.end_at(&stops);
    Ok(wanted)
}

/// A run that has stored its manifest, so `report` will work even if the trials are interrupted.
pub struct Run<'a> {
    plan: &'a Plan,
    folder: RunFolder,
    manifest: Manifest,
    pub schedule: Schedule<'a>,
    failures: FailureWatch<'a>,
    writer: GuardedWriter<'a>,
    /// What was stored when the run began. It is dropped once outside code has been checked against it.
    journal: Journal,
    /// Why stored results were not reused, in phrases that follow "because".
    pub stale_reasons: BTreeSet<String>,
    _lock: Lock,
    options: RunOptions,
}

impl<'a> Run<'a> {
    /// Locks the folder, stores the manifest, and sets aside the results that are known to be stale.
    pub fn open(plan: &'a Plan, folder: &RunFolder, options: RunOptions) -> Result<Self> {
        let study = &plan.study;
        let options = RunOptions {
            jobs: fair_jobs(plan, options.jobs),
            ..options
        };
        if plan.starts_children() {
            child::check_supervision()?;
        }
        check_folder(plan, folder, options)?;
        panics::install();
        let mut manifest = Manifest::new(threads::install(options.jobs, || {
            theory::solved_study(plan)
        })?);
        let publisher = Publisher::of(folder, options.force)?;
        if options.fresh {
            publisher.discard()?;
        }
        let lock = Lock::to_run(folder)?;
        let mut journal = folder.journal(study)?;
        let stale = known_stale(plan, &journal, options);
        manifest.provenance.reused_unchecked =
            options.reuse && !(stale.is_empty() && cells_to_check(plan, &journal).is_empty());
        publisher.write_manifest(&manifest)?;
        drop(publisher);

        let writer = folder.writer(study);
        journal.warn_of_damage(Some(&writer))?;
        let writer = GuardedWriter::new(writer, plan, manifest.redactor.clone());
        let mut stale_reasons = BTreeSet::new();
        if !options.reuse {
            stale.replace(plan, &mut journal, &writer)?;
            stale_reasons = stale.reasons;
        }
        Ok(Self {
            plan,
            folder: folder.clone(),
            manifest,
            schedule: Schedule::new(study, &journal, options.shard.unwrap_or(Shard::WHOLE)),
            failures: FailureWatch::new(study, &journal),
            writer,
            journal,
            stale_reasons,
            _lock: lock,
            options,
        })
    }

    /// Runs what is pending, until it is done or Ctrl-C is pressed.
    pub fn compute(mut self, watcher: &impl Watcher) -> Result<Execution> {
        let repeated = self.check_stored_results(watcher)?;
        let study = &self.plan.study;
        if self.schedule.trials_pending() > 0 || study.extra_pass_metrics().next().is_some() {
            reuse::store_snapshot(self.plan, &self.writer)?;
        }
        let heap = study.metric_with(MetricRole::PeakHeap);
        let needs_allocator = heap.is_some_and(|metric| metric.extra_pass.is_none());
        if needs_allocator && !heap_is_counted() {
            warning!(
                "`heap` will be empty: this program's global allocator is not ludometer::CountingAllocator"
            );
        }
        let start = Instant::now();
        let timings = Timings::default();
        let (ran, reused) = watcher.watch(
            self.schedule.trials_pending(),
            "trial",
            |meter| -> Result<_> {
                let reused = if study.is_measured() {
                    pauses::watching(|| self.run_trials(Some(&timings), meter))?
                } else {
                    self.run_trials(None, meter)?
                };
                Ok((meter.done.load(Relaxed), reused))
            },
        )?;
        let timings = timings.finish();
        if self.plan.is_serial() && timings.load.wall > 0.0 {
            self.writer.append(&Record::load(timings.load))?;
        }
        let counted = self.run_extra_passes(watcher)?;
        child::dismiss_supervisors();
        self.writer.close()?;
        for reason in self.failures.reasons() {
            warning!("{reason}");
        }
        Ok(Execution {
            ran,
            reused,
            faults: self.failures.fault_count(),
            failed: self.failures.failure_count(),
            elapsed: start.elapsed(),
            repeated,
            stale_reasons: self.stale_reasons,
            retaken: timings.retaken,
            counted,
            manifest: self.manifest,
        })
    }

    /// Replaces the stored results of outside code that no longer hold. Returns the number of
    /// trials that were run again to check them.
    fn check_stored_results(&mut self, watcher: &impl Watcher) -> Result<u64> {
        let mut journal = std::mem::take(&mut self.journal);
        if self.options.reuse {
            return Ok(0);
        }
        let Self { plan, options, .. } = *self;
        let writer = &self.writer;
        let reviewer = Reviewer {
            plan,
            journal: &journal,
            schedule: &self.schedule,
            writer,
            options,
        };
        let review = reviewer.review(watcher)?;
        if !review.stale.is_empty() {
            review.stale.replace(plan, &mut journal, writer)?;
            self.schedule =
                Schedule::new(&plan.study, &journal, options.shard.unwrap_or(Shard::WHOLE));
            self.failures = FailureWatch::new(&plan.study, &journal);
            self.stale_reasons.extend(review.stale.reasons);
        }
        Ok(review.repeated)
    }

    /// Runs the pending trials, and returns the number that were reused.
    fn run_trials(&self, timings: Option<&Timings>, meter: &Meter) -> Result<u64> {
        let concurrency = if self.plan.is_serial() {
            Concurrency::Serial
        } else {
            Concurrency::Parallel(self.options.jobs)
        };
        let runner = IncrementalRunner {
            plan: self.plan,
            sink: &self.sink(),
            failures: &self.failures,
            concurrency,
            timings,
            done: &meter.done,
        };
        // A shard cannot know what a rule will decide, so it runs its whole share.
        if let Some(rule) = &self.plan.study.stop
            && self.options.shard.is_none()
        {
            return self.run_in_stages(&runner, rule, meter);
        }
        self.run_schedule(&runner, &self.schedule)?;
        Ok(self.schedule.trials_in_share() - self.schedule.trials_pending())
    }

    /// Runs stage after stage until `rule` has decided every cell. Returns the number of trials reused.
    fn run_in_stages(
        &self,
        runner: &IncrementalRunner,
        rule: &StopRule,
        meter: &Meter,
    ) -> Result<u64> {
        let study = &self.plan.study;
        let thread_count = match runner.concurrency {
            Concurrency::Serial => 1,
            Concurrency::Parallel(jobs) => jobs.unwrap_or_else(threads::cores),
        };
        let mut stages = Stages::new(study, thread_count);
        let mut reused = 0;
        while !interrupt::requested() {
            let journal = self.folder.journal(study)?;
            let stops = threads::install(self.options.jobs, || {
                judge_stops(&self.manifest.study, &journal)
            })?;
            *meter.evidence.lock().expect("storing cannot panic") =
                Some(stages::evidence(rule, &stops));
            stages.warn_of_no_values(rule, &stops);
            let Some(stage) = stages.next(&stops) else {
                break;
            };
            let schedule = Schedule::new(&stage, &journal, Shard::WHOLE).past(&stages.tried);
            reused += stages
                .trials_added_by(&stage)
                .saturating_sub(schedule.trials_pending());
            let start = Instant::now();
            self.run_schedule(runner, &schedule)?;
            stages.finish(&stage, start);
        }
        Ok(reused)
    }

    /// Runs a schedule, and then replays the trials that failed only because their agent was not yet
    /// known to work.
    fn run_schedule(&self, runner: &IncrementalRunner, schedule: &Schedule) -> Result<()> {
        runner.step(waves::units(self.plan, schedule))?;
        if self.options.shard.is_some() {
            self.test_unproven_agents();
        }
        let (standing, to_replay) = self.failures.resolve_deferred();
        for failure in standing {
            self.writer
                .append_failure(failure.cell, failure.trial, &failure.error)?;
        }
        if to_replay == 0 {
            return Ok(());
        }
        runner.done.fetch_sub(to_replay, Relaxed);
        let journal = self.folder.journal(&self.plan.study)?;
        let rest = schedule.remaining(&journal, |cell| !self.failures.has_succeeded(cell));
        runner.step(waves::units(self.plan, &rest))
    }

    /// Tries the first trials of each cell whose agent has only failed here. The trials that would
    /// show it to work may all belong to other shards.
    fn test_unproven_agents(&self) {
        for cell in self.failures.unproven() {
            let mut first_trials = self.plan.study.cells[cell]
                .all_trials()
                .take(TRIALS_TO_PROVE);
            if first_trials.any(|trial| play_again(self.plan, cell, trial, false).is_ok()) {
                self.failures.note_success(cell);
            }
        }
    }

    /// Runs the pending extra passes, and returns their number. Only a trial that has succeeded gets
    /// its extra passes, because their time limit is much longer.
    fn run_extra_passes(&self, watcher: &impl Watcher) -> Result<u64> {
        let study = &self.plan.study;
        if study.extra_pass_metrics().next().is_none() {
            return Ok(0);
        }
        let journal = self.folder.journal(study)?;
        let wanted = still_wanted(study, &journal)?;
        let succeeded: ByCell<_> = study
            .cells
            .iter()
            .map(|cell| journal.coverage(&cell.id))
            .collect();
        let mut passes = extra_passes::pending(self.plan, &self.schedule, &journal);
        passes.retain(|pass| {
            succeeded[pass.cell].has(pass.trial) && pass.trial <= wanted.cells[pass.cell].trials
        });
        watcher.watch(passes.len() as u64, "count", |meter| {
            let runner = IncrementalRunner {
                plan: self.plan,
                sink: &self.sink(),
                failures: &self.failures,
                concurrency: Concurrency::Parallel(self.options.jobs),
                timings: None,
                done: &meter.done,
            };
            runner.step(passes.iter().map(|pass| pass.unit(self.plan)))?;
            Ok(meter.done.load(Relaxed))
        })
    }

    fn sink(&self) -> JournalSink<'_> {
        JournalSink {
            study: &self.plan.study,
            writer: &self.writer,
            host: &self.manifest.provenance.host.name,
        }
    }
}

/// Fails unless `folder` may take the results of `plan`. It writes nothing.
pub fn check_folder(plan: &Plan, folder: &RunFolder, options: RunOptions) -> Result<()> {
    folder.check_takes(&plan.study.kind, options.fresh)?;
    if options.fresh
        && !options.force
        && let Some(other) = folder.other_config(&plan.study)?
    {
        return Err(Error::new(format!(
            "{} holds results of another config, {}, and --fresh would discard them; \
             rename one config, choose another --out, or discard them with --fresh --force",
            folder.path.display(),
            other.display()
        )));
    }
    Ok(())
}

/// The number of threads, lowered if need be so that players under a clock do not share a core.
fn fair_jobs(plan: &Plan, jobs: Option<usize>) -> Option<usize> {
    let cores = threads::cores();
    if plan.study.has_clock() && jobs > Some(cores) {
        warning!(
            "with a time limit on moves, each game needs its own core, so --jobs is lowered \
            to {cores}"
        );
        return Some(cores);
    }
    jobs
}
