//! Compares wall-clock time with CPU time, to show whether timed work had a core to itself.

use std::ops::AddAssign;
use std::time::Instant;

/// Work whose wall-clock time exceeds its CPU time by more than this factor has waited.
const MAX_WALL_TO_CPU_RATIO: f64 = 1.25;
/// A shorter wait than this may be a single scheduling delay, and is ignored.
const MIN_WAIT_SECONDS: f64 = 0.1;

/// The wall-clock and CPU seconds that some work took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub wall: f64,
    pub cpu: f64,
}

impl Load {
    /// Runs `work` and measures it. Where CPU time is unavailable, it is taken to equal wall-clock
    /// time.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let start = Instant::now();
        let cpu_before = cpu_seconds();
        let result = work();
        let cpu_after = cpu_seconds();
        let wall = start.elapsed().as_secs_f64();
        let cpu = match (cpu_before, cpu_after) {
            (Some(before), Some(after)) => after - before,
            _ => wall,
        };
        (result, Self { wall, cpu })
    }

    /// Whether the work spent a significant part of its time off the processor.
    pub fn has_waited(self) -> bool {
        self.wall > MAX_WALL_TO_CPU_RATIO * self.cpu && self.wall > self.cpu + MIN_WAIT_SECONDS
    }
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        self.wall += other.wall;
        self.cpu += other.cpu;
    }
}

/// The CPU time that this process has used, on all its threads.
#[cfg(unix)]
fn cpu_seconds() -> Option<f64> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Some(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9)
}

#[cfg(not(unix))]
fn cpu_seconds() -> Option<f64> {
    None
}
