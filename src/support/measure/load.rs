//! Wall time against CPU time, which shows whether timed work had a core to itself.

use std::ops::AddAssign;
use std::time::Instant;

/// Work that takes this many times its CPU time has waited.
const WAITING: f64 = 1.25;
/// A shorter wait, in seconds, is one hiccup.
const MIN_WAIT: f64 = 0.1;

/// The seconds that some work took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub wall: f64,
    pub cpu: f64,
}

impl Load {
    /// Does `work` in this process.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        let (start, cpu) = (Instant::now(), cpu_seconds());
        let result = work();
        let (cpu, wall) = (cpu.zip(cpu_seconds()), start.elapsed().as_secs_f64());
        (
            result,
            Self {
                wall,
                cpu: cpu.map_or(wall, |(before, after)| after - before),
            },
        )
    }

    pub fn has_waited(self) -> bool {
        self.wall > WAITING * self.cpu && self.wall > self.cpu + MIN_WAIT
    }
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        self.wall += other.wall;
        self.cpu += other.cpu;
    }
}

#[cfg(unix)]
fn cpu_seconds() -> Option<f64> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Some(time.tv_sec as f64 + time.tv_nsec as f64 / 1e9)
}

#[cfg(not(unix))]
fn cpu_seconds() -> Option<f64> {
    None
}
