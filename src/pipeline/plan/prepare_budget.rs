//! How many cells may be held ready at once.
//!
//! What a cell holds cannot be seen, but tables take time to fill, so the time spent in preparing
//! cells bounds their memory. Results never depend on it.

use std::time::{Duration, Instant};

/// Enough to fill some tens of megabytes.
const PREPARING: Duration = Duration::from_millis(50);
const CELLS: usize = 1_000;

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
        held == 0 || held < CELLS && self.start.elapsed() < PREPARING
    }
}
