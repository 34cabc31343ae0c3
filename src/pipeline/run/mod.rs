//! Running the trials that a plan's folder lacks.

mod again;
mod dispatch;
mod extra_passes;
mod failures;
mod guarded_writer;
mod options;
mod progress;
mod reuse;
mod schedule;
mod stages;
#[cfg(test)]
mod tests;
mod theory;
mod timings;
mod waves;
mod worker;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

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
use progress::Unwatched;
pub use progress::{Meter, Watcher};
use reuse::Reviewer;
pub use reuse::{cells_to_check, known_stale};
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
    writer: GuardedWriter<'a>,
    /// What was stored when the run began. It is dropped once outside code has been checked against it.
    journal: Journal,
    /// Why stored results were not reused, in phrases that follow "because".
    pub stale_reasons: BTreeSet<String>,
    _lock: Lock,
    options: RunOptions,
}

impl<'a> Run<'a> {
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
        let (start, pending, timings) = (
            Instant::now(),
            self.schedule.trials_pending(),
            Timings::default(),
        );
        let (ran, reused) = watcher.watch(pending, "trial", |meter| -> Result<_> {
            let run = |timings| match study.stop.as_ref().filter(|_| self.options.shard.is_none()) {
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
        let counted = self.run_extra_passes(watcher)?;
        child::dismiss_supervisors();
        self.writer.close()?;
        self.failures
            .reasons()
            .iter()
            .for_each(|reason| warning!("{reason}"));
        Ok(Execution {
            ran,
            reused,
            faults: self.failures.faults(),
            failed: self.failures.failures(),
            elapsed: start.elapsed(),
            repeated,
            stale_reasons: self.stale_reasons,
            retaken: timings.retaken,
            counted,
            manifest: self.manifest,
        })
    }

    /// Replaces the stored results of outside code that no longer hold. Returns the trials that took.
    fn check_stored_results(&mut self, watcher: &impl Watcher) -> Result<u64> {
        let mut journal = std::mem::take(&mut self.journal);
        if self.options.reuse {
            return Ok(0);
        }
        let Self {
            plan,
            options,
            ref schedule,
            ref writer,
            ..
        } = *self;
        let review = Reviewer {
            plan,
            journal: &journal,
            schedule,
            writer,
            options,
        }
        .review(watcher)?;
        if !review.stale.is_empty() {
            review.stale.replace(plan, &mut journal, writer)?;
            self.schedule =
                Schedule::new(&plan.study, &journal, options.shard.unwrap_or(Shard::WHOLE));
            self.failures = FailureWatch::new(&plan.study, &journal);
            self.stale_reasons.extend(review.stale.reasons);
        }
        Ok(review.repeated)
    }

    /// A shard cannot know the decision, so this is for a whole run. Gives the trials reused.
    fn run_stages(&self, rule: &StopRule, timings: Option<&Timings>, meter: &Meter) -> Result<u64> {
        let study = &self.plan.study;
        let threads = if self.plan.is_serial() {
            1
        } else {
            self.options.jobs.unwrap_or_else(threads::cores)
        };
        let (mut stages, mut reused) = (Stages::new(study, threads), 0);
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
        for cell in self
            .failures
            .unproven()
            .into_iter()
            .filter(|_| self.options.shard.is_some())
        {
            let mut first = self.plan.study.cells[cell]
                .all_trials()
                .take(TRIALS_TO_PROVE);
            if first.any(|trial| play_again(self.plan, cell, trial, false).is_ok()) {
                self.failures.note_success(cell);
            }
        }
        let (failed, again) = self.failures.settle_doubts();
        for (cell, trial, error) in failed {
            self.writer.append_failure(cell, trial, &error)?;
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
        let Self {
            plan,
            failures,
            writer,
            options,
            ..
        } = self;
        let (study, host, ticks) = (&plan.study, self.host(), &AtomicU64::new(0));
        let worker = Worker {
            study,
            schedule,
            writer,
            timings,
            host,
            failures,
            done,
            ticks,
        };
        let units = waves::units(plan, schedule).take_while(|_| !interrupt::requested());
        let tick = || {
            ticks.fetch_add(1, Relaxed);
            writer.heartbeat();
        };
        threads::every(JOURNAL_EVERY, tick, || match plan.is_serial() {
            true => dispatch::run_alone(&worker, units, !plan.has_command()),
            false => threads::install(options.jobs, || dispatch::run_together(&worker, units)),
        })
    }

    /// Only a trial that has succeeded gets its extra passes, whose time limit is much longer.
    fn run_extra_passes(&self, watcher: &impl Watcher) -> Result<u64> {
        let Self {
            plan,
            schedule,
            failures,
            writer,
            options,
            ..
        } = self;
        if plan.study.extra_pass_metrics().next().is_none() {
            return Ok(0);
        }
        let journal = self.folder.journal(&plan.study)?;
        let wanted = still_wanted(&plan.study, &journal)?;
        let timed: ByCell<_> = plan
            .study
            .cells
            .iter()
            .map(|cell| journal.coverage(&cell.id))
            .collect();
        let mut pending = extra_passes::pending(plan, schedule, &journal);
        pending
            .retain(|it| timed[it.cell].has(it.trial) && it.trial <= wanted.cells[it.cell].trials);
        watcher.watch(pending.len() as u64, "count", |Meter { done, .. }| {
            threads::install(options.jobs, || {
                extra_passes::run(plan, &pending, writer, self.host(), failures, done)
            })?;
            Ok(done.load(Relaxed))
        })
    }

    fn host(&self) -> &str {
        &self.manifest.provenance.host.name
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

/// Under a clock, players must not have to share a core.
fn fair_jobs(plan: &Plan, jobs: Option<usize>) -> Option<usize> {
    let (study, cores) = (&plan.study, threads::cores());
    if study.has_clock() && jobs > Some(cores) {
        warning!("under a clock each game needs a core, so --jobs is lowered to {cores}");
        return Some(cores);
    }
    jobs
}
