//! What a kernel that plays a whole block of trials at once is handed.

use std::ops::Range;

use super::replays::ReplayQueue;
use super::trial::{Number, undeclared};
use crate::model::scene::Replay;
use crate::model::spec::Metric;
use crate::stats::tally::Tally;
use crate::support::random::Stream;

/// Rows are handed on this many at a time, so that a long block never holds them all.
const ROWS_AT_ONCE: usize = 1 << 14;

/// A block of trials with one random stream.
///
/// A block's first trials must be the same whatever its length, and whether or not rows are kept.
pub struct Batch<'a> {
    pub(crate) trials: Range<u64>,
    pub(crate) world_key: u64,
    pub(crate) metrics: &'a [Metric],
    pub(crate) output: BatchOutput<'a>,
    pub(crate) replays: &'a ReplayQueue,
}

pub enum BatchOutput<'a> {
    /// Takes some trials with a column for each metric.
    Rows(&'a mut dyn FnMut(Range<u64>, Vec<Column>)),
    /// One for each metric.
    Tallies(&'a mut [Column]),
}

/// The columns of a few trials, to be filled in.
pub struct BatchRows<'a> {
    metrics: &'a [Metric],
    columns: Vec<Column>,
}

impl Batch<'_> {
    /// How many trials to play.
    pub(crate) fn trials(&self) -> usize {
        (self.trials.end - self.trials.start) as usize
    }

    /// Each call starts the block's stream afresh.
    pub(crate) fn stream(&self) -> Stream {
        Stream::keyed(self.world_key, self.trials.start)
    }

    /// Whether to call [`record_rows`](Self::record_rows), and not [`count`](Self::count).
    pub(crate) fn keeps_rows(&self) -> bool {
        matches!(self.output, BatchOutput::Rows(_))
    }

    /// Has `record` turn the `outcomes` of all the trials into their metrics, a few at a time.
    pub(crate) fn record_rows<T>(&mut self, outcomes: &[T], record: impl Fn(&[T], &mut BatchRows)) {
        let BatchOutput::Rows(store) = &mut self.output else {
            panic!("tallies need `count`")
        };
        for (first, some) in self
            .trials
            .clone()
            .step_by(ROWS_AT_ONCE)
            .zip(outcomes.chunks(ROWS_AT_ONCE))
        {
            let columns = self
                .metrics
                .iter()
                .map(|_| Column::Values(Vec::new()))
                .collect();
            let mut rows = BatchRows {
                metrics: self.metrics,
                columns,
            };
            record(some, &mut rows);
            store(first..first + some.len() as u64, rows.columns);
        }
    }

    /// Records that a metric had `value` in `times` trials.
    pub(crate) fn count(&mut self, metric: &str, value: impl Number, times: u64) {
        let BatchOutput::Tallies(columns) = &mut self.output else {
            panic!("rows need `record_rows`")
        };
        if let (Column::Tally(tally), Some(value)) =
            (&mut columns[index(metric, self.metrics)], value.to_f64())
        {
            tally.add(value, times);
        }
    }

    /// Puts a replay in the report. Only a cell's first block builds it. Call it before recording.
    pub(crate) fn show(&self, replay: impl FnOnce() -> Option<Replay>) {
        if self.trials.start == 1 {
            self.replays.offer(1, None, replay);
        }
    }
}

impl BatchRows<'_> {
    /// A metric's value in each of these trials.
    pub fn record<N: Number>(&mut self, metric: &str, values: impl Iterator<Item = N>) {
        let values = values.map(|value| value.to_f64().unwrap_or(f64::NAN));
        self.columns[index(metric, self.metrics)] = Column::Values(values.collect());
    }
}

fn index(name: &str, metrics: &[Metric]) -> usize {
    metrics
        .iter()
        .position(|metric| metric.name == name)
        .unwrap_or_else(|| undeclared(name, metrics))
}

/// One metric over a stretch of trials.
pub enum Column {
    /// NaN where a trial has no value.
    Values(Vec<f64>),
    Tally(Tally),
}

impl Column {
    #[inline]
    pub fn push(&mut self, value: f64) {
        match self {
            Self::Values(values) => values.push(value),
            Self::Tally(_) if value.is_nan() => {}
            Self::Tally(tally) => tally.add(value, 1),
        }
    }
}
