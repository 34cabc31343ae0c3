//! Deciding which stored results of a user's code still hold.
//!
//! A cell's identity covers the files that a command is known to read, but a program can read
//! anything. So its stored results are reused only on evidence:
//!
//! 1. A [`sample`] of the stored trials is [run again](repeat). If one comes out differently, the
//!    code has changed, whatever the cause.
//! 2. Results that cannot be repeated, such as timings, are measured again if there is any
//!    [sign of change](signs).
//!
//! Results that are replaced stay in the journal, where readers pass over them.

mod repeat;
mod sample;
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
use repeat::{Outcome, Outcomes};
use signs::Signs;

/// Stored results that must not be reused.
#[derive(Default)]
pub struct Stale {
    runs_by_cell: BTreeMap<CellId, BTreeSet<RunId>>,
    /// Why, in phrases that follow "because".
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
/// changed under them and, for `--check`, the measurements that a verdict would rest on.
pub fn known_stale(plan: &Plan, journal: &Journal, options: RunOptions) -> Stale {
    let needs_new_measurements = options.check && judges_measurements(plan);
    let mut stale = Stale::default();
    for (cell, spec) in plan.study.cells.iter_enumerated() {
        if needs_new_measurements {
            stale.add(
                cell,
                journal.runs_of(&spec.id),
                "--check judges only new measurements",
            );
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

/// Whether a claim or a check is about a timing, or about any measurement of outside code.
fn judges_measurements(plan: &Plan) -> bool {
    let study = &plan.study;
    let is_outside = || {
        study
            .cells
            .keys()
            .any(|cell| !plan.outside_code(cell).is_empty())
    };
    study.metrics.iter().any(|metric| {
        study.judged_metrics().any(|name| *name == metric.name)
            && (metric.scale == Scale::Time || metric.is_measured() && is_outside())
    })
}

/// What checking the stored results of outside code found.
#[derive(Default)]
pub struct Review {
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
    pub fn review(&self, watcher: &impl Watcher) -> Result<Review> {
        let Self { plan, journal, .. } = *self;
        let mut cells = cells_to_check(plan, journal);
        let mut review = Review::default();
        if cells.is_empty() {
            return Ok(review);
        }
        if plan.starts_children() {
            // What the programs write during the check is then known to be their own output.
            self.writer.open()?;
        }
        let mut signs = Signs::find(plan, journal, self.writer.context());
        if plan.has_command() && signs.has_changed_files() {
            // One trial shows which of those files the program writes itself.
            let _ = play_again(plan, cells[0], 1, true);
            review.repeated += 1;
            signs.forget_rewritten_files();
        }
        for &cell in cells
            .iter()
            .filter(|&&cell| !self.can_be_compared_in_full(cell))
        {
            self.add_suspect_runs(cell, &signs, &mut review.stale);
        }

        cells.retain(|&cell| !review.stale.contains(cell) && !self.has_clock(cell));
        let is_suspect = cells.iter().any(|&cell| {
            self.runs_in_share(cell)
                .into_iter()
                .any(|run| signs.since(run).is_some())
        });
        let trials = sample::choose(plan, journal, &cells, is_suspect, self.options.shard);
        let outcomes = watcher.watch(trials.len() as u64, "stored trial", |meter| {
            repeat::compare(plan, journal, &trials, self.options, &meter.done)
        })?;
        if interrupt::requested() {
            return Ok(Review::default());
        }
        review.repeated += outcomes.trials_run;
        signs.forget_rewritten_files();
        self.add_changed_code(&outcomes, &mut review.stale);
        let varying = outcomes.code_with(Outcome::Varies);
        for &cell in &cells {
            let code = plan.outside_code(cell);
            let varies = match outcomes.by_code.get(&code) {
                Some(&outcome) => outcome == Outcome::Varies,
                None => code.iter().any(|part| varying.contains(part)),
            };
            if varies {
                self.add_suspect_runs(cell, &signs, &mut review.stale);
            }
        }
        Ok(review)
    }

    /// Whether running a trial again can show that all of its stored values still hold.
    fn can_be_compared_in_full(&self, cell: CellId) -> bool {
        let study = &self.plan.study;
        let has_rows = self
            .journal
            .hosts(&study.cells[cell].id, 1..u64::MAX)
            .next()
            .is_some();
        has_rows && !self.has_measurements(cell)
    }

    fn has_measurements(&self, cell: CellId) -> bool {
        let study = &self.plan.study;
        let lacks = &study.cells[cell].lacks;
        study
            .metrics
            .iter()
            .any(|metric| metric.is_measured() && !lacks.contains(&metric.name))
    }

    /// Games under a clock never come out the same twice, so repeating one shows nothing.
    fn has_clock(&self, cell: CellId) -> bool {
        self.plan.study.cells[cell].is_unrepeatable && self.has_measurements(cell)
    }

    /// Other shards run in other folders and environments, so a shard suspects only its own share.
    fn runs_in_share(&self, cell: CellId) -> BTreeSet<RunId> {
        let id = &self.plan.study.cells[cell].id;
        if self.options.shard.is_none() {
            return self.journal.runs_of(id);
        }
        let share: Vec<_> = self.schedule.share(cell).collect();
        let mut runs = BTreeSet::new();
        for stored in self.journal.records(id) {
            if share.iter().any(|unit| unit.contains(&stored.trials.start)) {
                runs.insert(stored.run);
            }
        }
        runs
    }

    fn add_suspect_runs(&self, cell: CellId, signs: &Signs, stale: &mut Stale) {
        for run in self.runs_in_share(cell) {
            if let Some(sign) = signs.since(run) {
                stale.add(cell, [run], &sign);
            }
        }
    }

    /// A change that showed in one cell makes every cell of the same code stale.
    fn add_changed_code(&self, outcomes: &Outcomes, stale: &mut Stale) {
        let cleared = outcomes.code_with(Outcome::Same);
        let mut changed = BTreeSet::new();
        for (code, _) in outcomes
            .by_code
            .iter()
            .filter(|(_, it)| **it == Outcome::Changed)
        {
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
            for part in self
                .plan
                .outside_code(cell)
                .iter()
                .filter(|part| changed.contains(part))
            {
                let reason = match part {
                    OutsideCode::Kind => "a stored trial now gives another result".to_owned(),
                    OutsideCode::Agent(name) => format!("agent {name:?} now plays differently"),
                };
                stale.add(cell, self.journal.runs_of(&spec.id), &reason);
            }
        }
    }
}
