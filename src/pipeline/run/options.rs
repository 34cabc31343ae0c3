//! How to run a plan, and how it went.

use std::collections::BTreeSet;
use std::time::Duration;

use super::schedule::Shard;
use crate::pipeline::store::Manifest;

/// How to [`execute`](crate::execute) a plan.
///
/// ```
/// let second_of_three = ludometer::RunOptions::default().jobs(4).shard(2, 3);
/// let from_nothing = ludometer::RunOptions::default().fresh(true);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    pub(crate) jobs: Option<usize>,
    pub(crate) shard: Option<Shard>,
    pub(crate) fresh: bool,
    pub(crate) reuse: bool,
    pub(crate) force: bool,
    /// Verdicts will decide an exit status, so the measurements behind them must be new.
    pub(crate) check: bool,
}

impl RunOptions {
    /// How many threads to use; otherwise one for each core.
    pub fn jobs(self, jobs: usize) -> Self {
        Self {
            jobs: Some(jobs),
            ..self
        }
    }

    /// Runs only share `index` of `count`, from 1.
    ///
    /// # Panics
    /// Unless `index` is from 1 to `count`.
    pub fn shard(self, index: usize, count: usize) -> Self {
        assert!(
            (1..=count).contains(&index),
            "there is no shard {index} of {count}"
        );
        Self {
            shard: Some(Shard { index, count }),
            ..self
        }
    }

    /// Whether to discard the folder's stored results first.
    pub fn fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }

    /// Whether to reuse stored results of your own code without checking that they still hold.
    pub fn reuse(self, reuse: bool) -> Self {
        Self { reuse, ..self }
    }

    /// Whether [`fresh`](Self::fresh) may discard results that another config stored in the folder.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }
}

/// What one call of [`execute`](crate::execute) did. See that function for an example.
#[derive(Debug)]
pub struct Execution {
    /// Trials run, failed ones too.
    pub ran: u64,
    /// Trials that were stored already.
    pub reused: u64,
    /// Trials that failed, which the next run tries again.
    pub failed: u64,
    /// The time spent on trials.
    pub elapsed: Duration,
    /// Stored trials that were run again to check them.
    pub(crate) repeated: u64,
    /// Why stored results were not reused, in phrases that follow "because".
    pub(crate) stale_reasons: BTreeSet<String>,
    /// Timed trials that were paused, and so run again.
    pub(crate) retaken: u64,
    /// Games that an agent lost by a crash or on time.
    pub(crate) faults: u64,
    /// Extra passes that were run.
    pub(crate) counted: u64,
    pub(crate) manifest: Manifest,
}
