//! The limit on how many prepared cells are kept in memory at once.
//!
//! A cell's memory cannot be measured, but tables take time to fill, so the time spent in preparing
//! cells bounds their memory. Results never depend on the limit.

use std::time::{Duration, Instant};

/// This is enough time to fill some tens of megabytes.
const MAX_PREPARING_TIME: Duration = Duration::from_millis(50);
/// The limit for cells that take almost no time to prepare.
const MAX_HELD_CELLS: usize = 1_000;

/// Decides whether another prepared cell may be kept.
pub struct PrepareBudget {
    start: Instant,
}

impl PrepareBudget {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
        }
    }

    /// Whether one more cell may join the `held` that have been prepared since the start.
    pub fn has_room(&self, held: usize) -> bool {
        held == 0 || held < MAX_HELD_CELLS && self.start.elapsed() < MAX_PREPARING_TIME
    }
}
