//! Decides which stored results of a user's code still hold.
//!
//! A cell's identity covers the files that a command is known to read, but a program can read
//! anything. So its stored results are reused only on evidence:
//!
//! 1. A [`sample`] of the stored trials is [run again](repeat). If one comes out differently, the
//!    code has changed, whatever the cause.
//! 2. Results that cannot be repeated exactly, such as timings, are computed again if there is any
//!    [sign of change](signs), and always when `--check` would judge them.
//!
//! Results that are replaced stay in the journal, where readers skip them.

mod code_text;
mod environment;
mod measured_cells;
mod nearby_files;
mod repeat;
mod sample;
mod sign_test;
mod signs;

use std::collections::{BTreeMap, BTreeSet};

use super::again::play_again;
use super::guarded_writer::GuardedWriter;
use super::options::RunOptions;
use super::progress::Watcher;
use super::schedule::Schedule;
use crate::model::spec::{CellId, Scale};
use crate::pipeline::plan::{OutsideCode, Plan};
use crate::pipeline::store::{Journal, Record, RunId};
use crate::support::error::Result;
use crate::support::interrupt;
use measured_cells::{has_measurements, is_clocked};
use repeat::{RepeatOutcome, RepeatOutcomes};
use sample::TrialSample;
use signs::{RunSnapshot, Signs};

/// Why `--check` sets aside the results of code that has a clock or randomness of its own.
const CHECK_NEEDS_REPEATABLE: &str = "--check needs new results from code that is not reproducible";

/// Stored results that must not be reused.
#[derive(Default)]
pub struct Stale {
    runs_by_cell: BTreeMap<CellId, BTreeSet<RunId>>,
    /// Why the results are stale, in phrases that follow "because".
    pub reasons: BTreeSet<String>,
}

impl Stale {
    fn add(&mut self, cell: CellId, runs: impl IntoIterator<Item = RunId>, reason: &str) {
        for run in runs {
            self.runs_by_cell.entry(cell).or_default().insert(run);
            self.reasons.insert(reason.to_owned());
        }
    }

    fn contains(&self, cell: CellId) -> bool {
        self.runs_by_cell.contains_key(&cell)
    }

    pub fn is_empty(&self) -> bool {
        self.runs_by_cell.is_empty()
    }

    /// Marks the results as replaced, on disk and in `journal`.
    pub fn replace(
        &self,
        plan: &Plan,
        journal: &mut Journal,
        writer: &GuardedWriter,
    ) -> Result<()> {
        for (&cell, runs) in &self.runs_by_cell {
            let names = runs.iter().map(|&run| journal.run(run).name()).collect();
            writer.append(&Record::replaced(&plan.study.cells[cell].id, names))?;
        }
        self.forget(plan, journal);
        Ok(())
    }

    /// Drops the results from `journal`, and changes nothing on disk.
    pub fn forget(&self, plan: &Plan, journal: &mut Journal) {
        for (&cell, runs) in &self.runs_by_cell {
            journal.forget(&plan.study.cells[cell].id, runs);
        }
    }
}

/// The cells that run outside code and have stored results.
pub fn cells_to_check(plan: &Plan, journal: &Journal) -> Vec<CellId> {
    let mut cells = plan.study.all_cells();
    cells.retain(|&cell| {
        journal.has_results(&plan.study.cells[cell].id) && !plan.outside_code(cell).is_empty()
    });
    cells
}

/// The stored results that are known to be stale without running anything: those whose input
/// changed under them and, for `--check`, those that repeating a trial cannot confirm.
pub fn known_stale(plan: &Plan, journal: &Journal, options: RunOptions) -> Stale {
    let needs_new_measurements = options.check && judges_measurements(plan);
    let mut stale = Stale::default();
    for (cell, spec) in plan.study.cells.iter_enumerated() {
        if needs_new_measurements {
            stale.add(
                cell,
                journal.runs_of(&spec.id),
                "--check needs new measurements",
            );
        } else if judges_results(plan, options)
            && !plan.outside_code(cell).is_empty()
            && (is_clocked(&plan.study, cell) || has_only_tallies(journal, &spec.id))
        {
            stale.add(cell, journal.runs_of(&spec.id), CHECK_NEEDS_REPEATABLE);
        } else if let Some(file) = journal.changed_input(&spec.id) {
            let mut runs = journal.runs_of(&spec.id);
            runs.retain(|&run| journal.run(run).changed_input(&spec.id).is_some());
            stale.add(
                cell,
                runs,
                &format!("{file} changed while they were being computed"),
            );
        }
    }
    stale
}

/// Stores the surroundings of the plan's outside code, for later runs to compare with their own.
pub fn store_snapshot(plan: &Plan, writer: &GuardedWriter) -> Result<()> {
    if !has_outside_code(plan) {
        return Ok(());
    }
    writer.append(&Record::snapshot(&RunSnapshot::take(plan)))
}

fn has_outside_code(plan: &Plan) -> bool {
    let mut cells = plan.study.cells.keys();
    cells.any(|cell| !plan.outside_code(cell).is_empty())
}

/// Whether a verdict on the results will decide the exit status.
fn judges_results(plan: &Plan, options: RunOptions) -> bool {
    options.check && plan.study.has_verdicts()
}

/// Whether a claim or a check is about a timing, or about any measurement of outside code.
fn judges_measurements(plan: &Plan) -> bool {
    let study = &plan.study;
    study.metrics.iter().any(|metric| {
        study.judged_metrics().any(|name| *name == metric.name)
            && (metric.scale == Scale::Time || (metric.is_measured() && has_outside_code(plan)))
    })
}

/// Whether a cell has results, but no single trial that a repeat could be compared with.
fn has_only_tallies(journal: &Journal, cell_id: &str) -> bool {
    journal.has_results(cell_id) && journal.hosts(cell_id, 1..u64::MAX).next().is_none()
}

/// What checking the stored results of outside code found.
#[derive(Default)]
pub struct ReuseReview {
    pub stale: Stale,
    /// How many trials were run for the check.
    pub repeated: u64,
}

/// The stored results of one run's outside code, and all that is needed to check them.
pub struct Reviewer<'a> {
    pub plan: &'a Plan,
    pub journal: &'a Journal,
    pub schedule: &'a Schedule<'a>,
    pub writer: &'a GuardedWriter<'a>,
    pub options: RunOptions,
}

impl Reviewer<'_> {
    /// Finds the stored results that no longer hold, by signs of change and by repeating trials.
    pub fn review(&self, watcher: &impl Watcher) -> Result<ReuseReview> {
        let Self {
            plan,
            journal,
            options,
            ..
        } = *self;
        let mut cells = cells_to_check(plan, journal);
        let mut review = ReuseReview::default();
        if cells.is_empty() {
            return Ok(review);
        }
        if plan.starts_children() {
            // What the programs write during the check is then known to be their own output.
            self.writer.open()?;
        }
        let mut signs = Signs::find(plan, journal, self.runs_in_share(&cells))?;
        if plan.runs_user_code() && signs.has_changed_files() {
            // One trial shows which of those files the program writes itself.
            let _ = play_again(plan, cells[0], 1, true);
            review.repeated += 1;
            signs.forget_rewritten_files();
        }
        for &cell in &cells {
            if !self.can_be_compared_in_full(cell) {
                self.add_suspect_runs(cell, &signs, &mut review.stale);
            }
        }

        cells.retain(|&cell| !review.stale.contains(cell));
        if options.shard.is_some() {
            // Other shards may have played under their clocks on a faster or a slower machine.
            cells.retain(|&cell| !is_clocked(&plan.study, cell));
        }
        let runs = self.runs_in_share(&cells);
        let is_suspect = runs.into_iter().any(|run| signs.since(run).is_some());
        let sample = TrialSample::choose(plan, journal, &cells, is_suspect, options.shard);
        let outcomes = watcher.watch(sample.trials.len() as u64, "stored trial", |meter| {
            repeat::compare(plan, journal, &sample, options, &meter.done)
        })?;
        if interrupt::requested() {
            return Ok(ReuseReview::default());
        }
        review.repeated += outcomes.trials_run;
        signs.forget_rewritten_files();
        self.add_changed_code(&outcomes, &mut review.stale);
        self.add_random_code(&cells, &outcomes, &signs, &mut review.stale);
        Ok(review)
    }

    /// Whether running a trial again can show that all of its stored values still hold.
    fn can_be_compared_in_full(&self, cell: CellId) -> bool {
        let study = &self.plan.study;
        !has_only_tallies(self.journal, &study.cells[cell].id) && !has_measurements(study, cell)
    }

    /// The runs that stored this shard's trials of `cells`. Other shards run in other folders and
    /// environments, so a shard suspects only its own share.
    fn runs_in_share(&self, cells: &[CellId]) -> BTreeSet<RunId> {
        let mut runs = BTreeSet::new();
        for &cell in cells {
            let id = &self.plan.study.cells[cell].id;
            if self.options.shard.is_none() {
                runs.extend(self.journal.runs_of(id));
                continue;
            }
            let share: Vec<_> = self.schedule.share(cell).collect();
            for stored in self.journal.records(id) {
                if share.iter().any(|unit| unit.contains(&stored.trials.start)) {
                    runs.insert(stored.run);
                }
            }
        }
        runs
    }

    /// Adds the results of `cell` from each run since which there is a sign of change.
    fn add_suspect_runs(&self, cell: CellId, signs: &Signs, stale: &mut Stale) {
        for run in self.runs_in_share(&[cell]) {
            if let Some(sign) = signs.since(run) {
                stale.add(cell, [run], &sign);
            }
        }
    }

    /// Adds the results of code that has randomness of its own, which a sample cannot confirm.
    /// They are stale after a sign of change, and whenever `--check` would judge them.
    fn add_random_code(
        &self,
        cells: &[CellId],
        outcomes: &RepeatOutcomes,
        signs: &Signs,
        stale: &mut Stale,
    ) {
        let random_code = outcomes.code_with(RepeatOutcome::Varies);
        for &cell in cells {
            let code = self.plan.outside_code(cell);
            let is_random = match outcomes.by_code.get(&code) {
                Some(&outcome) => outcome == RepeatOutcome::Varies,
                None => code.iter().any(|part| random_code.contains(part)),
            };
            if is_random && judges_results(self.plan, self.options) {
                stale.add(cell, self.runs_in_share(&[cell]), CHECK_NEEDS_REPEATABLE);
            } else if is_random {
                self.add_suspect_runs(cell, signs, stale);
            }
        }
    }

    /// Adds every cell of any code whose change showed in one cell.
    fn add_changed_code(&self, outcomes: &RepeatOutcomes, stale: &mut Stale) {
        let cleared = outcomes.code_with(RepeatOutcome::Same);
        let mut changed = BTreeSet::new();
        for code in outcomes.combinations_with(RepeatOutcome::Changed) {
            // Of two agents in a game that changed, one may have played another game as before.
            let is_all_cleared = code.iter().all(|part| cleared.contains(part));
            changed.extend(
                code.iter()
                    .filter(|part| is_all_cleared || !cleared.contains(part)),
            );
        }
        if changed.is_empty() {
            return;
        }
        for (cell, spec) in self.plan.study.cells.iter_enumerated() {
            for part in self.plan.outside_code(cell) {
                if !changed.contains(&part) {
                    continue;
                }
                let reason = match part {
                    OutsideCode::Kind => "a stored trial now gives another result".to_owned(),
                    OutsideCode::Agent(name) => format!("agent {name:?} now plays differently"),
                };
                stale.add(cell, self.journal.runs_of(&spec.id), &reason);
            }
        }
    }
}
