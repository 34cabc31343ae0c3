//! The time limits of a user's code.

use std::time::{Duration, Instant};

/// The time limit for one trial, unless a config sets `timeout`.
pub const DEFAULT_TIMEOUT_SECONDS: u64 = 60;

/// `limit`, shortened if necessary so that it ends by the `deadline`.
pub fn ending_by(limit: Duration, deadline: Option<Instant>) -> Duration {
    match deadline {
        Some(deadline) => limit.min(deadline.saturating_duration_since(Instant::now())),
        None => limit,
    }
}
