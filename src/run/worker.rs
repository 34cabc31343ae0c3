//! Running one unit, and journalling what comes of it.

use std::ops::Range;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::guard::guarded;
use super::patience::Patience;
use super::schedule::Unit;
use crate::config::Prepared;

use crate::error::{Error, Result};
use crate::experiment::{Batch, Column, ReplayQueue, Row, Trial};
use crate::interrupt;
use crate::spec::{Metric, Study};
use crate::stats::tally::Tally;
use crate::store::{Manifest, Record, Writer};

/// The most work on rows that `kill -9` can lose, besides the trials under way.
const JOURNAL_EVERY: Duration = Duration::from_millis(250);
/// No page has room for the replays of more cells.
const CELLS_WITH_REPLAYS: usize = 48;

/// What the threads of one run share.
pub struct Crew<'a> {
    study: &'a Study,
    prepared: &'a [Prepared],
    writer: &'a Writer,
    host: &'a str,
    replays: Vec<ReplayQueue>,
    pub patience: Patience<'a>,
    /// Trials run so far, failed ones too.
    pub done: AtomicU64,
}

impl<'a> Crew<'a> {
    pub fn new(
        manifest: &'a Manifest,
        prepared: &'a [Prepared],
        writer: &'a Writer,
        patience: Patience<'a>,
    ) -> Self {
        let replays =
            (0..prepared.len()).map(|cell| ReplayQueue::new(cell < CELLS_WITH_REPLAYS)).collect();
        let (study, host) = (&manifest.study, &manifest.host.name);
        Self { study, prepared, writer, host, replays, patience, done: AtomicU64::new(0) }
    }

    /// An error is a failure to journal, and ends the run.
    pub fn run(&self, unit: &Unit) -> Result<()> {
        if self.should_stop(unit.cell) {
            return Ok(());
        }
        if self.study.cells[unit.cell].is_batch {
            self.run_batch(unit)
        } else {
            self.run_trials(unit)
        }
    }

    /// Runs a trial that is not kept, to bring the cell's code and data into the caches.
    pub fn warm_up(&self, cell: usize) {
        let _ = self.trial(cell, 0, &mut self.blank_row());
    }

    fn run_batch(&self, unit: &Unit) -> Result<()> {
        let Prepared { experiment, world_key } = &self.prepared[unit.cell];
        let metrics = self.blank_row().metrics;
        let mut columns: Vec<Column> = metrics.iter().map(|_| self.blank_column(0)).collect();
        let mut batch = Batch {
            first: unit.trials.start,
            trials: unit.len() as usize,
            world_key: *world_key,
            metrics: &metrics,
            columns: &mut columns,
            replays: &self.replays[unit.cell],
        };
        let played = guarded(|| {
            experiment.batch(&mut batch);
            Ok(())
        });
        match played {
            Ok(()) => self.journal(unit.cell, unit.trials.clone(), 0, &metrics, &columns),
            Err(error) => self.fail(unit.cell, unit.trials.start, &error),
        }
    }

    fn run_trials(&self, unit: &Unit) -> Result<()> {
        let keeps_rows = self.study.journals_rows();
        let mut row = self.blank_row();
        let mut columns = Vec::new();
        // The trials that `columns` stand for.
        let mut held = unit.trials.start..unit.trials.start;
        let (mut failed, mut since) = (0, Instant::now());
        while held.end < unit.trials.end && !self.should_stop(unit.cell) {
            let number = held.end;
            match self.trial(unit.cell, number, &mut row) {
                Ok(()) => {
                    self.patience.note_success(unit.cell);
                    // A program may report a number that earlier trials did not.
                    while columns.len() < row.values.len() {
                        columns.push(self.blank_column(number - held.start));
                    }
                    columns
                        .iter_mut()
                        .zip(&row.values)
                        .for_each(|(column, &value)| column.push(value));
                    held.end += 1;
                }
                // Ctrl-C is no fault of the trial's.
                Err(_) if interrupt::requested() => break,
                Err(error) => {
                    self.fail(unit.cell, number, &error)?;
                    if keeps_rows {
                        self.journal(
                            unit.cell,
                            held,
                            0,
                            &row.metrics,
                            &std::mem::take(&mut columns),
                        )?;
                        held = number + 1..number + 1;
                    } else {
                        failed += 1;
                        held.end += 1;
                    }
                }
            }
            if keeps_rows && since.elapsed() > JOURNAL_EVERY {
                self.journal(
                    unit.cell,
                    held.clone(),
                    0,
                    &row.metrics,
                    &std::mem::take(&mut columns),
                )?;
                (held.start, since) = (held.end, Instant::now());
            }
        }
        // A part of a block's tally would fit nowhere on the grid.
        if keeps_rows || held == unit.trials {
            self.journal(unit.cell, held, failed, &row.metrics, &columns)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn trial(&self, cell: usize, number: u64, row: &mut Row) -> Result<()> {
        let Prepared { experiment, world_key } = &self.prepared[cell];
        row.clear();
        let mut trial = Trial { number, world_key: *world_key, row, replays: &self.replays[cell] };
        guarded(|| experiment.trial(&mut trial))
    }

    #[inline]
    fn should_stop(&self, cell: usize) -> bool {
        interrupt::requested() || self.patience.has_given_up(cell)
    }

    fn blank_row(&self) -> Row {
        Row::new(self.study.metrics.iter().filter(|metric| !metric.is_derived()).cloned().collect())
    }

    fn blank_column(&self, trials_without_a_value: u64) -> Column {
        match self.study.journals_rows() {
            true => Column::Values(vec![f64::NAN; trials_without_a_value as usize]),
            false => Column::Tally(Tally::default()),
        }
    }

    fn fail(&self, cell: usize, trial: u64, error: &Error) -> Result<()> {
        self.patience.note_failure(cell, error);
        self.done.fetch_add(1, Relaxed);
        self.writer.append(&Record::failure(&self.study.cells[cell].id, trial, &error.to_string()))
    }

    fn journal(
        &self,
        cell: usize,
        trials: Range<u64>,
        failed: u64,
        metrics: &[Metric],
        columns: &[Column],
    ) -> Result<()> {
        let id = &self.study.cells[cell].id;
        // Replays go first: once the trials are stored, nothing would offer them again.
        for offered in self.replays[cell].take() {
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
        for (metric, column) in metrics.iter().zip(columns) {
            match column {
                Column::Values(column) if column.iter().all(|value| value.is_nan()) => {}
                Column::Values(column) => values.push((metric.name.as_str(), column.as_slice())),
                Column::Tally(tally) => tallies.push((metric.name.as_str(), tally)),
            }
        }
        self.done.fetch_add(trials.end - trials.start - failed, Relaxed);
        self.writer.append(&match self.study.journals_rows() {
            true => Record::rows(id, trials, self.host, &values),
            false => Record::tallies(id, trials, failed, &tallies),
        })
    }
}
