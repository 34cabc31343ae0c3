//! Runs one unit of trials, and hands its results to a sink.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::failures::FailureWatch;
use super::sink::{Sink, UnitResults};
use super::timings::Timings;
use super::unit::{ReadyCell, Unit};
use crate::model::experiment::{Batch, BatchOutput, MetricColumn, Trial, TrialValues};
use crate::model::spec::{Metric, Study};
use crate::stats::tally::Tally;
use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::panics::catch_panic;

/// What the threads of one step share.
pub struct Worker<'a> {
    pub study: &'a Study,
    pub sink: &'a dyn Sink,
    /// `None` unless the trials are timed.
    pub timings: Option<&'a Timings>,
    pub failures: &'a FailureWatch<'a>,
    /// The trials run so far, failed ones too.
    pub done: &'a AtomicU64,
    /// Rows are stored whenever this counter changes. Reading a clock would cost as much as a short trial.
    pub ticks: &'a AtomicU64,
}

impl Worker<'_> {
    /// Runs a unit. A failed trial is no error; an error comes from the sink, and ends the run.
    pub fn run(&self, Unit { cell, trials }: &Unit) -> Result<()> {
        if self.should_stop(cell) {
            return Ok(());
        }
        if self.study.cells[cell.id].is_batch {
            return self.run_batch(cell, trials.clone());
        }
        match self.timings {
            Some(timings) => self.run_trials(cell, trials.clone(), |number, values| {
                timings.take(values, |values| self.trial(cell, number, values))
            }),
            None => self.run_trials(cell, trials.clone(), |number, values| {
                self.trial(cell, number, values)
            }),
        }
    }

    /// Runs a trial that is not kept, to bring the cell's code and data into the caches.
    pub fn warm_up(&self, cell: &ReadyCell) {
        let _ = self.trial(cell, 0, &mut self.blank_values(cell));
    }

    fn run_batch(&self, cell: &ReadyCell, trials: Range<u64>) -> Result<()> {
        let metrics = self.blank_values(cell).metrics;
        let mut tallies: Vec<MetricColumn> = metrics
            .iter()
            .map(|_| MetricColumn::Tally(Tally::default()))
            .collect();
        let store = |trials, columns| {
            self.store(
                cell,
                &metrics,
                UnitResults {
                    trials,
                    columns,
                    ..UnitResults::default()
                },
            )
        };
        let mut rows_stored = Ok(());
        let mut store_rows = |trials, columns| {
            if rows_stored.is_ok() {
                rows_stored = store(trials, columns);
            }
        };
        let output = if cell.keeps_rows {
            BatchOutput::Rows(&mut store_rows)
        } else {
            BatchOutput::Tallies(&mut tallies)
        };
        let mut batch = Batch {
            trials: trials.clone(),
            world_key: cell.world_key,
            metrics: &metrics,
            output,
            replays: &cell.replays,
        };
        let played = catch_panic(|| {
            cell.experiment.batch(&mut batch);
            Ok(())
        });
        match played {
            Ok(()) if cell.keeps_rows => rows_stored,
            Ok(()) => store(trials, tallies),
            Err(error) => self.fail(cell, trials.start, &error),
        }
    }

    fn run_trials(
        &self,
        cell: &ReadyCell,
        trials: Range<u64>,
        run_trial: impl Fn(u64, &mut TrialValues) -> Result<()>,
    ) -> Result<()> {
        let keeps_rows = cell.keeps_rows;
        let mut values = self.blank_values(cell);
        // A timed trial must do its own work, and no other's.
        if self.timings.is_none() {
            values.last_trial = trials.end - 1;
        }
        let mut pending = no_results(trials.start);
        let mut has_result = false;
        let mut tick = self.ticks.load(Relaxed);
        for number in trials.clone().take_while(|_| !self.should_stop(cell)) {
            let mut needs_own_record = false;
            match run_trial(number, &mut values) {
                Ok(()) => {
                    has_result = true;
                    self.failures.note_success(cell.id);
                    // A raised time limit must be able to undo this trial, and no other.
                    needs_own_record = keeps_rows && !values.faults.is_empty();
                    if needs_own_record {
                        self.flush(cell, &values.metrics, &mut pending, number)?;
                    }
                    if values.has_details() {
                        self.add_details(number, &mut values, &mut pending);
                    }
                    add_values(number, &values, keeps_rows, &mut pending);
                }
                // A trial that Ctrl-C cut short has not failed.
                Err(_) if interrupt::requested() => break,
                Err(error) if keeps_rows => {
                    self.fail(cell, number, &error)?;
                    self.flush(cell, &values.metrics, &mut pending, number + 1)?;
                }
                Err(error) => {
                    self.fail(cell, number, &error)?;
                    pending.failed += 1;
                }
            }
            pending.trials.end = number + 1;
            if needs_own_record || (keeps_rows && tick != self.ticks.load(Relaxed)) {
                tick = self.ticks.load(Relaxed);
                self.flush(cell, &values.metrics, &mut pending, number + 1)?;
            }
        }
        if has_result && !values.is_seeded.load(Relaxed) && cell.extra_pass.is_none() {
            self.sink.store_unseeded(cell.id)?;
        }
        // A tally is stored only for a whole block, because a later run could not complete a part.
        if keeps_rows || pending.trials == trials {
            self.store(cell, &values.metrics, pending)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn trial(&self, cell: &ReadyCell, number: u64, row: &mut TrialValues) -> Result<()> {
        row.clear();
        let mut trial = Trial {
            number,
            world_key: cell.world_key,
            row,
            replays: &cell.replays,
            keep: cell.keep,
            is_proven: self.failures.has_succeeded(cell.id),
        };
        catch_panic(|| cell.experiment.trial(&mut trial))
    }

    /// Moves a trial's kept games, its attachment and its agents' faults into `results`.
    #[cold]
    fn add_details(&self, trial: u64, values: &mut TrialValues, results: &mut UnitResults) {
        for fault in &values.faults {
            self.failures.note_fault(fault);
            results.faults.push((trial, fault.clone()));
        }
        results.games.append(&mut values.games);
        if let Some(attachment) = values.attachment.take() {
            results.attachments.push((trial, attachment));
        }
    }

    #[inline]
    fn should_stop(&self, cell: &ReadyCell) -> bool {
        interrupt::requested() || self.failures.has_given_up(cell.id)
    }

    fn blank_values(&self, cell: &ReadyCell) -> TrialValues {
        let mut values = TrialValues::new(self.study.recorded_metrics());
        values.extra_pass = cell.extra_pass.clone();
        values
    }

    fn fail(&self, cell: &ReadyCell, trial: u64, error: &Error) -> Result<()> {
        self.failures.note_failure(cell.id, error);
        self.done.fetch_add(1, Relaxed);
        if self.failures.defer(cell.id, trial, error) {
            return Ok(());
        }
        self.sink.store_failure(cell.id, trial, error)
    }

    /// Stores the `pending` results, and starts new ones at the trial `next`.
    fn flush(
        &self,
        cell: &ReadyCell,
        metrics: &[Metric],
        pending: &mut UnitResults,
        next: u64,
    ) -> Result<()> {
        self.store(cell, metrics, std::mem::replace(pending, no_results(next)))
    }

    fn store(&self, cell: &ReadyCell, metrics: &[Metric], results: UnitResults) -> Result<()> {
        let succeeded = results.trials.end - results.trials.start - results.failed;
        self.done.fetch_add(succeeded, Relaxed);
        let results = UnitResults {
            are_rows: cell.keeps_rows,
            extra_pass: cell.extra_pass.clone(),
            replays: cell.replays.take(),
            ..results
        };
        self.sink.store(cell.id, metrics, results)
    }
}

fn no_results(first_trial: u64) -> UnitResults {
    UnitResults {
        trials: first_trial..first_trial,
        ..UnitResults::default()
    }
}

/// Appends one trial's values to the columns of `results`.
#[inline(always)]
fn add_values(trial: u64, values: &TrialValues, keeps_rows: bool, results: &mut UnitResults) {
    // A program may report a number that earlier trials did not.
    while results.columns.len() < values.values.len() {
        let earlier_trials = (trial - results.trials.start) as usize;
        results.columns.push(if keeps_rows {
            MetricColumn::Values(vec![f64::NAN; earlier_trials])
        } else {
            MetricColumn::Tally(Tally::default())
        });
    }
    for (column, &value) in results.columns.iter_mut().zip(&values.values) {
        column.push(value);
    }
}
