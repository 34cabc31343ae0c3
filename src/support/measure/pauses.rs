//! Noticing that work was stopped for a while, by Ctrl-Z, a suspend or a frozen container.
//!
//! A thread looks at the clock often. A long gap between two looks was a pause, whatever its cause.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use crate::support::interrupt;
use crate::support::threads;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Even a busy machine wakes a sleeping thread sooner than this.
const SHORTEST_PAUSE: Duration = Duration::from_millis(300);
/// A scheduler that stops jobs in turn would otherwise keep a long trial from ever ending.
const MAX_RETAKES: u64 = 3;

/// The last look, by the only clock that runs on through a suspend, and the pauses so far.
static SEEN: Mutex<(SystemTime, u64)> = Mutex::new((SystemTime::UNIX_EPOCH, 0));

/// Does `work`, within which [`undisturbed`] may be called.
pub fn watching<T>(work: impl FnOnce() -> T) -> T {
    threads::every(LOOK_EVERY, || _ = look(), work)
}

/// For a pause that stopped a child alone.
pub fn note() {
    SEEN.lock().expect("counting does not panic").1 += 1;
}

/// Gives the number of pauses so far.
fn look() -> u64 {
    let (last, pauses) = &mut *SEEN.lock().expect("counting does not panic");
    let now = SystemTime::now();
    *pauses += u64::from(
        now.duration_since(*last)
            .is_ok_and(|gap| gap > SHORTEST_PAUSE),
    );
    *last = now;
    *pauses
}

/// The outcome of the last attempt at a sample.
pub struct Taken<T> {
    pub outcome: T,
    pub was_retaken: bool,
    /// No attempt was free of pauses.
    pub was_paused: bool,
}

/// Calls `attempt` again while a pause falls within it.
pub fn undisturbed<T>(mut attempt: impl FnMut() -> T) -> Taken<T> {
    let mut retakes = 0;
    loop {
        let before = look();
        let outcome = attempt();
        let was_paused = look() != before;
        if !was_paused || retakes == MAX_RETAKES || interrupt::requested() {
            return Taken {
                outcome,
                was_retaken: retakes > 0,
                was_paused,
            };
        }
        retakes += 1;
    }
}

/// A time limit that stands still during a pause. Its owner must look at it often.
pub struct Countdown {
    left: Duration,
    last_look: Instant,
}

impl Countdown {
    pub fn new(limit: Duration) -> Self {
        Self {
            left: limit,
            last_look: Instant::now(),
        }
    }

    /// `None` once the time is up.
    pub fn left(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_look, now);
        self.left = self.left.saturating_sub(if gap > SHORTEST_PAUSE {
            LOOK_EVERY
        } else {
            gap
        });
        (!self.left.is_zero()).then_some(self.left)
    }
}
