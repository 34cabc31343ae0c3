//! The interface for an experiment that runs a whole block of trials in one call.

use std::ops::Range;

use super::replays::ReplayQueue;
use super::trial::{Number, undeclared};
use crate::model::scene::Replay;
use crate::model::spec::Metric;
use crate::stats::tally::Tally;
use crate::support::random::Stream;

/// Rows are stored this many at a time, so that a long block never has them all in memory.
const ROWS_PER_CHUNK: usize = 1 << 14;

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

/// The destination of a batch's results.
pub enum BatchOutput<'a> {
    /// A function that stores a range of trials, given one column for each metric.
    Rows(&'a mut dyn FnMut(Range<u64>, Vec<MetricColumn>)),
    /// One tally for each metric, when individual trials are not kept.
    Tallies(&'a mut [MetricColumn]),
}

/// The columns of one chunk of trials, which the experiment fills in.
pub struct BatchRows<'a> {
    metrics: &'a [Metric],
    columns: Vec<MetricColumn>,
}

impl Batch<'_> {
    /// The number of trials to play.
    pub(crate) fn trials(&self) -> usize {
        (self.trials.end - self.trials.start) as usize
    }

    /// The block's random stream. Each call returns it from its beginning.
    pub(crate) fn stream(&self) -> Stream {
        Stream::keyed(self.world_key, self.trials.start)
    }

    /// Whether individual trials are kept. If so the experiment must call
    /// [`record_rows`](Self::record_rows), and otherwise [`count`](Self::count).
    pub(crate) fn keeps_rows(&self) -> bool {
        matches!(self.output, BatchOutput::Rows(_))
    }

    /// Stores a row for each trial. `outcomes` has one entry for each trial, and `record` turns a
    /// chunk of them into metric values.
    pub(crate) fn record_rows<T>(&mut self, outcomes: &[T], record: impl Fn(&[T], &mut BatchRows)) {
        let BatchOutput::Rows(store) = &mut self.output else {
            panic!("tallies need `count`")
        };
        let chunk_starts = self.trials.clone().step_by(ROWS_PER_CHUNK);
        for (first, chunk) in chunk_starts.zip(outcomes.chunks(ROWS_PER_CHUNK)) {
            let columns = self
                .metrics
                .iter()
                .map(|_| MetricColumn::Values(Vec::new()))
                .collect();
            let mut rows = BatchRows {
                metrics: self.metrics,
                columns,
            };
            record(chunk, &mut rows);
            store(first..first + chunk.len() as u64, rows.columns);
        }
    }

    /// Records that a metric had `value` in `times` trials.
    pub(crate) fn count(&mut self, metric: &str, value: impl Number, times: u64) {
        let BatchOutput::Tallies(columns) = &mut self.output else {
            panic!("rows need `record_rows`")
        };
        if let MetricColumn::Tally(tally) = &mut columns[metric_index(metric, self.metrics)]
            && let Some(value) = value.to_f64()
        {
            tally.add(value, times);
        }
    }

    /// Puts a replay in the report. Only a cell's first block builds one. Call this before
    /// recording any results.
    pub(crate) fn show(&self, replay: impl FnOnce() -> Option<Replay>) {
        if self.trials.start == 1 {
            self.replays.offer(1, None, replay);
        }
    }
}

impl BatchRows<'_> {
    /// Records a metric's value in each trial of the chunk.
    pub fn record<N: Number>(&mut self, metric: &str, values: impl Iterator<Item = N>) {
        let values = values.map(|value| value.to_f64().unwrap_or(f64::NAN));
        self.columns[metric_index(metric, self.metrics)] = MetricColumn::Values(values.collect());
    }
}

/// The position of the metric called `name`. It panics if the kind does not declare that metric.
fn metric_index(name: &str, metrics: &[Metric]) -> usize {
    metrics
        .iter()
        .position(|metric| metric.name == name)
        .unwrap_or_else(|| undeclared(name, metrics))
}

/// The values of one metric over a range of trials.
pub enum MetricColumn {
    /// Each trial's value in order, with NaN where a trial has none.
    Values(Vec<f64>),
    /// The number of trials that had each value.
    Tally(Tally),
}

impl MetricColumn {
    /// Adds the next trial's value, which is NaN if it has none.
    #[inline]
    pub fn push(&mut self, value: f64) {
        match self {
            Self::Values(values) => values.push(value),
            Self::Tally(_) if value.is_nan() => {}
            Self::Tally(tally) => tally.add(value, 1),
        }
    }
}
