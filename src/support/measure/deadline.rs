//! The end of a search's time.

use std::time::{Duration, Instant};

/// The rest is for unwinding the search.
const USED_SHARE: f64 = 0.98;

/// By default, it never comes.
#[derive(Clone, Copy, Default)]
pub struct Deadline {
    end: Option<Instant>,
    has_passed: bool,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self {
            end: Some(Instant::now() + time.mul_f64(USED_SHARE)),
            has_passed: false,
        }
    }

    /// Looks at the clock, if there is one.
    #[inline]
    pub fn check(&mut self) -> bool {
        if let Some(end) = self.end {
            self.has_passed = Instant::now() >= end;
        }
        self.has_passed
    }

    /// As of the last [`check`](Self::check). A search that saw it pass has no answer.
    #[inline]
    pub fn has_passed(&self) -> bool {
        self.has_passed
    }
}
