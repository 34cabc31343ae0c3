//! Equal time for both sides.

use std::time::Duration;

use crate::spec::{Param, Value, Values};

const PARAM: &str = "move_time";
const MOST_SECONDS: f64 = 3_600.0;
/// A reply may be late by a share of its time, and by what a pipe and a busy machine can cost.
const MARGIN_SHARE: f64 = 0.1;
const MARGIN: Duration = Duration::from_millis(100);

/// The time for each move.
#[derive(Clone, Copy)]
pub struct Clock(pub Duration);

impl Clock {
    pub fn param() -> Param {
        Param::float(PARAM, 0.0, 0.0..=MOST_SECONDS)
            .about("Seconds for each move of either side; 0 is no clock")
            .added_later()
    }

    /// For the values of a match's cell.
    pub fn of(values: &Values) -> Option<Self> {
        values.find(PARAM).and_then(Value::number).and_then(Self::from_seconds)
    }

    pub fn from_seconds(seconds: f64) -> Option<Self> {
        (seconds > 0.0).then(|| Self(Duration::from_secs_f64(seconds.min(MOST_SECONDS))))
    }

    /// A move that takes longer loses the game.
    pub fn allowance(self) -> Duration {
        self.0.mul_f64(1.0 + MARGIN_SHARE) + MARGIN
    }
}
