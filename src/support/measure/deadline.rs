//! A deadline for a search that has a time limit.

use std::time::{Duration, Instant};

/// The share of its time that a search may use. The rest is for unwinding.
const USED_SHARE: f64 = 0.98;

/// The time at which a search must stop. The default deadline never passes.
#[derive(Clone, Copy, Default)]
pub struct Deadline {
    end: Option<Instant>,
    has_passed: bool,
}

impl Deadline {
    /// A deadline that lets a search return within `time` from now.
    pub fn after(time: Duration) -> Self {
        Self {
            end: Some(Instant::now() + time.mul_f64(USED_SHARE)),
            has_passed: false,
        }
    }

    /// Reads the clock, and returns whether the deadline has passed.
    #[inline]
    pub fn check(&mut self) -> bool {
        if let Some(end) = self.end {
            self.has_passed = Instant::now() >= end;
        }
        self.has_passed
    }

    /// Whether the deadline had passed at the last [`check`](Self::check). If so, the interrupted
    /// search has no valid result.
    #[inline]
    pub fn has_passed(&self) -> bool {
        self.has_passed
    }
}
