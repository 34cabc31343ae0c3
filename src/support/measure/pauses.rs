//! Detects that the process was paused, by Ctrl-Z, a system suspend or a frozen container.
//!
//! A thread polls the clock. A long gap between two polls was a pause, whatever its cause.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use crate::support::interrupt;
use crate::support::threads;

/// How often the clock is polled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The shortest gap that counts as a pause. Even a busy machine wakes a sleeping thread sooner.
const MIN_PAUSE: Duration = Duration::from_millis(300);
/// The maximum number of times that a paused sample is retaken. Without a limit, a scheduler that
/// suspends jobs in turn could keep a long trial from ever finishing.
const MAX_RETAKES: u64 = 3;

static PAUSES: Mutex<PauseCounter> = Mutex::new(PauseCounter {
    last_poll: SystemTime::UNIX_EPOCH,
    count: 0,
});

/// The pauses that have been detected in this process.
struct PauseCounter {
    /// The time of the last poll, by the system clock, which alone keeps running during a suspend.
    last_poll: SystemTime,
    count: u64,
}

/// Runs `work` with pause detection on. [`undisturbed`] may only be called inside it.
pub fn watching<T>(work: impl FnOnce() -> T) -> T {
    threads::every(POLL_INTERVAL, || _ = poll_clock(), work)
}

/// Records a pause that affected only a child process.
pub fn note() {
    PAUSES.lock().expect("counting does not panic").count += 1;
}

/// Checks for a new pause, and returns the number of pauses so far.
fn poll_clock() -> u64 {
    let mut pauses = PAUSES.lock().expect("counting does not panic");
    let now = SystemTime::now();
    if now
        .duration_since(pauses.last_poll)
        .is_ok_and(|gap| gap > MIN_PAUSE)
    {
        pauses.count += 1;
    }
    pauses.last_poll = now;
    pauses.count
}

/// The outcome of the last attempt at a sample.
pub struct Taken<T> {
    pub outcome: T,
    pub was_retaken: bool,
    /// Whether every attempt, including the last, was paused.
    pub was_paused: bool,
}

/// Calls `attempt` until it runs without a pause, up to [`MAX_RETAKES`] more times.
pub fn undisturbed<T>(mut attempt: impl FnMut() -> T) -> Taken<T> {
    let mut retakes = 0;
    loop {
        let before = poll_clock();
        let outcome = attempt();
        let was_paused = poll_clock() != before;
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

/// A time limit that does not run during a pause. Its owner must call [`left`](Self::left) often,
/// because a long gap between calls counts as a pause.
pub struct Countdown {
    left: Duration,
    last_poll: Instant,
}

impl Countdown {
    pub fn new(limit: Duration) -> Self {
        Self {
            left: limit,
            last_poll: Instant::now(),
        }
    }

    /// The remaining time, or `None` once it has run out.
    pub fn left(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_poll, now);
        let elapsed = if gap > MIN_PAUSE { POLL_INTERVAL } else { gap };
        self.left = self.left.saturating_sub(elapsed);
        (!self.left.is_zero()).then_some(self.left)
    }
}
