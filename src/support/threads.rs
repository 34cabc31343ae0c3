//! Threads of our own, so that rayon's global pool stays the user's to set up and use.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::support::error::Result;

/// As much as a main thread has, since a user's code may run on either.
const STACK_BYTES: usize = 8 << 20;

/// Those that this process may use.
pub fn cores() -> usize {
    let seen = std::thread::available_parallelism().map_or(1, usize::from);
    slurm_share().map_or(seen, |share| share.min(seen))
}

/// Where Slurm does not bind a task to its cores, the task sees the whole node.
fn slurm_share() -> Option<usize> {
    let count = |name| {
        std::env::var(name)
            .ok()?
            .parse()
            .ok()
            .filter(|&count| count > 0)
    };
    count("SLURM_CPUS_PER_TASK").or_else(|| count("SLURM_CPUS_ON_NODE"))
}

/// Does `work` where rayon has `jobs` threads. With `None`, it has those that it has in the
/// caller, if that is a pool, and otherwise one for each core.
pub fn install<T: Send>(jobs: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if jobs.is_none() && rayon::current_thread_index().is_some() {
        return work();
    }
    let jobs = jobs.or_else(|| slurm_share().map(|_| cores()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0));
    pool.stack_size(STACK_BYTES).build()?.install(work)
}

/// Does `work`, while another thread calls `tick` after each `period`.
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
