//! Thread pools and timers. The pools are private, so rayon's global pool stays free for the user.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::support::error::Result;

/// The stack size of a worker: the same as a main thread's, since a user's code may run on either.
const STACK_BYTES: usize = 8 << 20;

/// The number of cores that this process may use.
pub fn cores() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    slurm_cores().map_or(available, |allocated| allocated.min(available))
}

/// The number of cores that Slurm allocated, if any. A task that Slurm does not bind to its cores
/// sees the whole node.
fn slurm_cores() -> Option<usize> {
    let count = |name| {
        std::env::var(name)
            .ok()?
            .parse()
            .ok()
            .filter(|&count| count > 0)
    };
    count("SLURM_CPUS_PER_TASK").or_else(|| count("SLURM_CPUS_ON_NODE"))
}

/// Runs `work` in a rayon pool of `jobs` threads. With `None`, it uses the caller's pool if there
/// is one, and otherwise one thread for each core.
pub fn install<T: Send>(jobs: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if jobs.is_none() && rayon::current_thread_index().is_some() {
        return work();
    }
    let threads = match jobs {
        Some(jobs) => jobs,
        None if slurm_cores().is_some() => cores(),
        // With 0, rayon chooses for itself.
        None => 0,
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.stack_size(STACK_BYTES).build()?.install(work)
}

/// Runs `work` while another thread calls `tick` once every `period`.
pub fn every<T>(period: Duration, mut tick: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    let (still_working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        let _dropped_at_the_end = still_working;
        work()
    })
}
