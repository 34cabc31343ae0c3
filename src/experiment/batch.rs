//! What a kernel that plays a whole block of trials at once is handed.

use super::replays::ReplayQueue;
use super::trial::{Number, undeclared};
use crate::random::Stream;
use crate::scene::Replay;
use crate::spec::Metric;
use crate::stats::tally::Tally;

/// A block of trials with one random stream.
///
/// A block's first trials must be the same whatever its length, and whether or not rows are kept.
pub struct Batch<'a> {
    pub(crate) first: u64,
    pub(crate) trials: usize,
    pub(crate) world_key: u64,
    pub(crate) metrics: &'a [Metric],
    pub(crate) columns: &'a mut [Column],
    pub(crate) replays: &'a ReplayQueue,
}

impl Batch<'_> {
    /// How many trials to play.
    pub(crate) fn trials(&self) -> usize {
        self.trials
    }

    /// Each call starts the block's stream afresh.
    pub(crate) fn stream(&self) -> Stream {
        Stream::keyed(self.world_key, self.first)
    }

    /// Whether each trial's values are wanted, through [`record`](Self::record).
    pub(crate) fn keeps_rows(&self) -> bool {
        matches!(self.columns.first(), Some(Column::Values(_)))
    }

    /// Records a metric for the next trials, in their order.
    pub(crate) fn record<N: Number>(&mut self, metric: &str, values: impl IntoIterator<Item = N>) {
        let column = self.column(metric);
        values.into_iter().for_each(|value| column.push(value.to_f64().unwrap_or(f64::NAN)));
    }

    /// Records that a metric had `value` in `times` trials.
    ///
    /// # Panics
    /// If rows are kept.
    pub(crate) fn count(&mut self, metric: &str, value: impl Number, times: u64) {
        let Column::Tally(tally) = self.column(metric) else { panic!("rows need `record`") };
        if let Some(value) = value.to_f64() {
            tally.add(value, times);
        }
    }

    /// Puts a replay in the report. Only a cell's first block builds it.
    pub(crate) fn show(&self, replay: impl FnOnce() -> Option<Replay>) {
        if self.first == 1 {
            self.replays.offer(1, None, replay);
        }
    }

    fn column(&mut self, name: &str) -> &mut Column {
        let index = self.metrics.iter().position(|metric| metric.name == name);
        &mut self.columns[index.unwrap_or_else(|| undeclared(name, self.metrics))]
    }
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
