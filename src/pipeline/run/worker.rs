//! Running one unit, and journalling what comes of it.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::failures::FailureWatch;
use super::guarded_writer::GuardedWriter;
use super::schedule::Schedule;
use super::timings::Timings;
use super::waves::{ReadyCell, Unit};
use crate::model::experiment::{Batch, BatchOutput, MetricColumn, Trial, TrialValues};
use crate::model::scene::KeptGame;
use crate::model::spec::{Keep, Metric, Study};
use crate::pipeline::store::Record;
use crate::stats::tally::Tally;
use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::panics::catch_panic;

/// What the threads of one run share.
pub struct Worker<'a> {
    pub study: &'a Study,
    pub schedule: &'a Schedule<'a>,
    pub writer: &'a GuardedWriter<'a>,
    /// `None` unless the trials are timed.
    pub timings: Option<&'a Timings>,
    pub host: &'a str,
    pub failures: &'a FailureWatch<'a>,
    /// Trials run so far, failed ones too.
    pub done: &'a AtomicU64,
    /// Rows are journalled whenever this moves on. Reading a clock would cost as much as a brief trial.
    pub ticks: &'a AtomicU64,
}

/// The results of some trials on their way to the journal.
struct Held {
    trials: Range<u64>,
    /// Only tallies go on past a failure.
    failed: u64,
    columns: Vec<MetricColumn>,
    games: Vec<KeptGame>,
    faults: Vec<Record>,
}

impl Held {
    fn starting_at(first: u64) -> Self {
        Self::of(first..first, Vec::new())
    }

    fn of(trials: Range<u64>, columns: Vec<MetricColumn>) -> Self {
        Self {
            trials,
            failed: 0,
            columns,
            games: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Gives what it holds, and goes on from the trial `next`.
    fn restart(&mut self, next: u64) -> Self {
        std::mem::replace(self, Self::starting_at(next))
    }
}

impl Worker<'_> {
    /// An error is a failure to journal, and ends the run.
    pub fn run(&self, Unit { cell, trials }: &Unit) -> Result<()> {
        match self.study.cells[cell.id].is_batch {
            _ if self.should_stop(cell) => Ok(()),
            true => self.run_batch(cell, trials.clone()),
            false if let Some(timings) = self.timings => {
                self.run_trials(cell, trials.clone(), |number, values| {
                    timings.take(values, |values| self.trial(cell, number, values))
                })
            }
            false => self.run_trials(cell, trials.clone(), |number, values| {
                self.trial(cell, number, values)
            }),
        }
    }

    /// Runs a trial that is not kept, to bring the cell's code and data into the caches.
    pub fn warm_up(&self, cell: &ReadyCell) {
        let _ = self.trial(cell, 0, &mut self.blank_values());
    }

    fn run_batch(&self, cell: &ReadyCell, trials: Range<u64>) -> Result<()> {
        let (metrics, keeps_rows) = (
            self.blank_values().metrics,
            self.schedule.journals_rows(cell.id),
        );
        let mut tallies: Vec<MetricColumn> = metrics
            .iter()
            .map(|_| MetricColumn::Tally(Tally::default()))
            .collect();
        let mut stored = Ok(());
        let mut store_rows = |trials, columns| {
            if stored.is_ok() {
                stored = self.journal(cell, &metrics, Held::of(trials, columns));
            }
        };
        let mut batch = Batch {
            trials: trials.clone(),
            world_key: cell.world_key,
            metrics: &metrics,
            output: match keeps_rows {
                true => BatchOutput::Rows(&mut store_rows),
                false => BatchOutput::Tallies(&mut tallies),
            },
            replays: &cell.replays,
        };
        let played = catch_panic(|| {
            cell.experiment.batch(&mut batch);
            Ok(())
        });
        match played {
            Ok(()) if keeps_rows => stored,
            Ok(()) => self.journal(cell, &metrics, Held::of(trials, tallies)),
            Err(error) => self.fail(cell, trials.start, &error),
        }
    }

    fn run_trials(
        &self,
        cell: &ReadyCell,
        trials: Range<u64>,
        trial: impl Fn(u64, &mut TrialValues) -> Result<()>,
    ) -> Result<()> {
        let keeps_rows = self.schedule.journals_rows(cell.id);
        let (mut values, mut held) = (self.blank_values(), Held::starting_at(trials.start));
        let mut has_result = false;
        let mut tick = self.ticks.load(Relaxed);
        for number in trials.clone().take_while(|_| !self.should_stop(cell)) {
            let mut stands_alone = false;
            match trial(number, &mut values) {
                Ok(()) => {
                    has_result = true;
                    self.failures.note_success(cell.id);
                    // A raised time limit must be able to undo this trial, and no other.
                    stands_alone = keeps_rows && !values.faults.is_empty();
                    if stands_alone {
                        self.journal(cell, &values.metrics, held.restart(number))?;
                    }
                    if !(values.faults.is_empty() && values.games.is_empty()) {
                        self.hold_games(cell, number, &mut values, &mut held);
                    }
                    // A program may report a number that earlier trials did not.
                    while held.columns.len() < values.values.len() {
                        held.columns.push(match keeps_rows {
                            true => MetricColumn::Values(vec![
                                f64::NAN;
                                (number - held.trials.start) as usize
                            ]),
                            false => MetricColumn::Tally(Tally::default()),
                        });
                    }
                    for (column, &value) in held.columns.iter_mut().zip(&values.values) {
                        column.push(value);
                    }
                }
                // Ctrl-C is no fault of the trial's.
                Err(_) if interrupt::requested() => break,
                Err(error) if keeps_rows => {
                    self.fail(cell, number, &error)?;
                    self.journal(cell, &values.metrics, held.restart(number + 1))?;
                }
                Err(error) => {
                    self.fail(cell, number, &error)?;
                    held.failed += 1;
                }
            }
            held.trials.end = number + 1;
            if stands_alone || keeps_rows && tick != self.ticks.load(Relaxed) {
                tick = self.ticks.load(Relaxed);
                self.journal(cell, &values.metrics, held.restart(number + 1))?;
            }
        }
        if has_result && !values.is_seeded.get() {
            self.writer
                .append(&Record::unseeded(&self.study.cells[cell.id].id))?;
        }
        // A part of a block's tally would fit nowhere on the grid.
        if keeps_rows || held.trials == trials {
            self.journal(cell, &values.metrics, held)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn trial(&self, cell: &ReadyCell, number: u64, row: &mut TrialValues) -> Result<()> {
        row.clear();
        let ReadyCell {
            world_key,
            ref replays,
            keep,
            ..
        } = *cell;
        let is_proven = self.failures.has_succeeded(cell.id);
        let mut trial = Trial {
            number,
            world_key,
            row,
            replays,
            keep,
            is_proven,
        };
        catch_panic(|| cell.experiment.trial(&mut trial))
    }

    #[cold]
    fn hold_games(&self, cell: &ReadyCell, trial: u64, values: &mut TrialValues, held: &mut Held) {
        let id = &self.study.cells[cell.id].id;
        for fault in &values.faults {
            self.failures.note_fault(fault);
            held.faults
                .push(Record::fault(id, trial, fault, &self.writer.message(fault)));
        }
        held.games.append(&mut values.games);
    }

    #[inline]
    fn should_stop(&self, cell: &ReadyCell) -> bool {
        interrupt::requested() || self.failures.has_given_up(cell.id)
    }

    fn blank_values(&self) -> TrialValues {
        TrialValues::new(self.study.recorded_metrics())
    }

    fn fail(&self, cell: &ReadyCell, trial: u64, error: &Error) -> Result<()> {
        self.failures.note_failure(cell.id, error);
        self.done.fetch_add(1, Relaxed);
        if self.failures.doubts(cell.id, trial, error) {
            return Ok(());
        }
        self.writer.append_failure(cell.id, trial, error)
    }

    fn journal(&self, cell: &ReadyCell, metrics: &[Metric], held: Held) -> Result<()> {
        let (
            id,
            Held {
                trials,
                failed,
                columns,
                games,
                faults,
            },
        ) = (&self.study.cells[cell.id].id, held);
        // Replays go first: once the trials are stored, nothing would offer them again.
        for offered in cell.replays.take() {
            self.writer.append(&Record::replay(
                id,
                offered.trial,
                offered.badness,
                &offered.replay,
            ))?;
        }
        if trials.is_empty() {
            return Ok(());
        }
        let (mut values, mut tallies) = (Vec::new(), Vec::new());
        for (metric, column) in metrics.iter().zip(&columns) {
            match column {
                MetricColumn::Values(column) if column.iter().all(|value| value.is_nan()) => {}
                MetricColumn::Values(column) => {
                    values.push((metric.name.as_str(), column.as_slice()))
                }
                MetricColumn::Tally(tally) => tallies.push((metric.name.as_str(), tally)),
            }
        }
        self.done
            .fetch_add(trials.end - trials.start - failed, Relaxed);
        let games = (cell.keep > Keep::Sample)
            .then(|| Record::games(id, trials.clone(), cell.keep, &games));
        let results = match self.schedule.journals_rows(cell.id) {
            true => Record::rows(id, trials, self.host, &values),
            false => Record::tallies(id, trials, failed, &tallies),
        };
        self.writer
            .append(&results.after(faults.into_iter().chain(games)))
    }
}
