//! What an experiment gets for one trial: its random streams, and a row of values to fill in.

use std::any::Any;
use std::panic::RefUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};

use super::replays::ReplayQueue;
use crate::model::scene::{KeptGame, Replay};
use crate::model::spec::{Keep, Metric, MetricRole, Scale};
use crate::support::error::{Error, unknown};
use crate::support::measure::{Load, cost_of};
use crate::support::random::Stream;

/// The largest magnitude that a metric may have. Squares of larger values, summed over a run, could
/// overflow.
pub const MAX_VALUE: f64 = 1e140;
/// The name of the column that holds a hash of a trial's moves, in a cell that has a
/// [`cycle`](super::CellProperties::cycle). It tells repeated games from distinct ones, and is not
/// a metric.
pub const PLAY_HASH: &str = "#play";
/// The hidden column that tells apart the generated inputs of trials that take no seed.
pub const INPUT_HASH: &str = "#input";
/// The prefix of a column which records that a program printed `true` or `false` for the metric
/// whose name follows.
pub const YES_NO_MARK: &str = "#yes/no ";
/// The prefix of a column which records how many metrics a program reported before the metric whose
/// name follows. Reports keep that order.
pub const POSITION_MARK: &str = "#position ";

/// One trial of one cell.
///
/// ```
/// fn trial(trial: &mut ludometer::Trial) {
///     let mut items: Vec<u32> = (0..1_000).collect();
///     trial.world().shuffle(&mut items);
///     let pivot = items[trial.agent_stream(0).below(items.len())];
///     let smaller = trial.measure(|| items.iter().filter(|&&item| item < pivot).count());
///     trial.record("smaller", smaller);
/// }
/// ```
pub struct Trial<'a> {
    pub(crate) number: u64,
    pub(crate) world_key: u64,
    pub(crate) row: &'a mut TrialValues,
    pub(crate) replays: &'a ReplayQueue,
    pub(crate) keep: Keep,
    /// Whether some trial of the cell has a result already, so that its agents are known to work.
    pub(crate) is_proven: bool,
}

impl Trial<'_> {
    /// The number of this trial, from 1. A timed cell may be warmed up with a trial 0, which is not
    /// kept.
    #[inline]
    pub fn number(&self) -> u64 {
        self.row.is_seeded.store(true, Ordering::Relaxed);
        self.number
    }

    /// The stream for chance in the world: dice, apples, random boards. Cells that differ only in
    /// treatments get the same one. Each call starts it afresh, so call it once.
    #[inline]
    pub fn world(&self) -> Stream {
        Stream::keyed(self.world_key, self.number())
    }

    /// A stream for the choices of the agent in `seat`, unrelated to the world's and to those of
    /// other seats. Each call starts it afresh.
    #[inline]
    pub fn agent_stream(&self, seat: usize) -> Stream {
        Stream::keyed(self.world_key.wrapping_add(1 + seat as u64), self.number())
    }

    /// Records a metric. One that is not recorded, or is `None`, has no value in this trial.
    ///
    /// # Panics
    /// If the kind does not declare it, or the value is NaN or beyond ±10¹⁴⁰.
    #[inline(always)]
    pub fn record(&mut self, metric: &str, value: impl Number) {
        if let Some(value) = value.to_f64() {
            self.row.set(metric, value);
        }
    }

    /// Does `work`, and records its `time` and peak `heap` where the kind declares them.
    ///
    /// Allocate inside `work`, and count steps in a second pass after it: an earlier pass over
    /// the same input would train the branch predictor.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (result, cost) = cost_of(work);
        for index in 0..self.row.metrics.len() {
            let value = match self.row.metrics[index].role {
                MetricRole::WallTime => Some(cost.seconds),
                MetricRole::PeakHeap => cost.heap.to_f64(),
                _ => None,
            };
            if let Some(value) = value {
                self.row.values[index] = value;
            }
        }
        result
    }

    /// The stream that [`world`](Self::world) gives in the cell's trial `number`.
    pub(crate) fn world_of(&self, number: u64) -> Stream {
        Stream::keyed(self.world_key, number)
    }

    /// Records a number that the kind could not declare.
    pub(crate) fn record_extra(&mut self, name: &str, value: f64) {
        self.row.add_reported_metric(name);
        self.record(name, value);
    }

    /// Stores `data` beside the trial's numbers, for the kind's extension to read in the report.
    pub(crate) fn attach(&mut self, data: &impl serde::Serialize) {
        let json = serde_json::to_value(data).expect("an attachment is plain data");
        self.row.attachment = Some(json);
    }

    /// Whether this trial's replay should be [shown](Self::show): the trial is among the `first`
    /// few, or a replay has been asked for.
    pub(crate) fn is_sample(&self, first: u64) -> bool {
        self.number <= first || self.replays.wants_any
    }

    /// Puts a replay in the report.
    pub(crate) fn show(&self, replay: impl FnOnce() -> Option<Replay>) {
        self.replays.offer(self.number, None, replay);
    }

    /// Puts a replay in the report if no trial of the cell has a greater `badness`.
    /// Call it from every trial: `replay` is built only a few times in a run.
    pub(crate) fn show_if_worst(&self, badness: f64, replay: impl FnOnce() -> Option<Replay>) {
        self.replays.offer(self.number, Some(badness), replay);
    }
}

/// What a metric can be recorded from: a number, a `bool`, or an `Option` of one.
///
/// ```
/// fn record(trial: &mut ludometer::Trial, path: Option<Vec<u8>>) {
///     trial.record("found", path.is_some());
///     trial.record("length", path.map(|path| path.len()));
/// }
/// ```
pub trait Number {
    #[doc(hidden)]
    fn to_f64(self) -> Option<f64>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Number for $number {
            #[inline]
            fn to_f64(self) -> Option<f64> {
                Some(self as f64)
            }
        }
    )*};
}
numbers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);

impl Number for bool {
    #[inline]
    fn to_f64(self) -> Option<f64> {
        u8::from(self).to_f64()
    }
}

impl<N: Number> Number for Option<N> {
    #[inline]
    fn to_f64(self) -> Option<f64> {
        self?.to_f64()
    }
}

/// The values that the current trial has recorded.
pub struct TrialValues {
    pub metrics: Vec<Metric>,
    /// The value of each of `metrics`, or NaN if none is recorded.
    pub values: Vec<f64>,
    /// The wall-clock and CPU time of the child process that ran the trial, if one did.
    pub load: Option<Load>,
    /// The errors by which agents forfeited games in this trial.
    pub faults: Vec<Error>,
    pub games: Vec<KeptGame>,
    /// What the trial has [attached](Trial::attach).
    pub attachment: Option<serde_json::Value>,
    /// Whether any trial that has used this row asked for its number or for a random stream.
    pub is_seeded: AtomicBool,
    /// The metric that the trial is being run again for, if this is an extra pass.
    pub extra_pass: Option<String>,
    /// The last of the consecutive trials that will use this row. A kind may start them early.
    pub last_trial: u64,
    /// Whatever the kind keeps from one of those trials for the next.
    pub lookahead: Option<Box<dyn Any + Send + Sync + RefUnwindSafe>>,
    /// The index to try first for the next metric, since trials mostly record in the order
    /// declared.
    next_index: usize,
}

impl TrialValues {
    pub fn new(metrics: Vec<Metric>) -> Self {
        Self {
            values: vec![f64::NAN; metrics.len()],
            metrics,
            load: None,
            faults: Vec::new(),
            games: Vec::new(),
            attachment: None,
            is_seeded: false.into(),
            extra_pass: None,
            last_trial: 0,
            lookahead: None,
            next_index: 0,
        }
    }

    /// Empties the row for the next trial.
    #[inline]
    pub fn clear(&mut self) {
        self.values.fill(f64::NAN);
        self.next_index = 0;
        if self.has_details() {
            self.faults.clear();
            self.games.clear();
            self.attachment = None;
        }
    }

    /// Whether the trial has left anything besides numbers.
    #[inline]
    pub fn has_details(&self) -> bool {
        !self.faults.is_empty() || !self.games.is_empty() || self.attachment.is_some()
    }

    /// Adds a metric that a user's program has reported, unless the row has it already.
    fn add_reported_metric(&mut self, name: &str) {
        let next = self.metrics.get(self.next_index);
        if next.is_none_or(|metric| metric.name != name) && self.position(name).is_none() {
            self.metrics.push(Metric::reported(name));
            self.values.push(f64::NAN);
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.name == name)
    }

    /// Sets a metric's value. This is inlined so that the name's length is a constant, and
    /// comparing the name needs no call.
    #[inline(always)]
    fn set(&mut self, name: &str, value: f64) {
        let index = match self.metrics.get(self.next_index) {
            Some(metric) if metric.name == name => self.next_index,
            _ => self.find(name),
        };
        // Testing for 0 and for 1 in turn would be a branch that nothing can predict.
        let is_valid = match self.metrics[index].scale {
            Scale::YesNo => value * (1.0 - value) == 0.0,
            _ => value.abs() <= MAX_VALUE,
        };
        if !is_valid {
            panic_on_invalid_value(name, value);
        }
        self.values[index] = value;
        self.next_index = index + 1;
    }

    #[inline(never)]
    fn find(&self, name: &str) -> usize {
        self.position(name)
            .unwrap_or_else(|| undeclared(name, &self.metrics))
    }
}

#[cold]
fn panic_on_invalid_value(name: &str, value: f64) -> ! {
    panic!(
        "the metric {name:?} cannot be {value:e}: a yes/no metric must be 1 or 0, and any other \
         must be within ±{MAX_VALUE:e}"
    )
}

/// Panics because a trial has recorded `name`, which is not among the declared `metrics`.
#[cold]
pub(super) fn undeclared(name: &str, metrics: &[Metric]) -> ! {
    panic!(
        "{}",
        unknown("metric", name, metrics.iter().map(|metric| &metric.name))
    )
}
