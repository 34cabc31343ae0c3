//! The one interface through which trials are run.
//!
//! A caller hands over some units, looks at their results, and may then choose more. A plain run
//! takes one such step, a `[stop]` rule takes one for each stage, and a search takes one for each probe.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::dispatch;
use super::failures::FailureWatch;
use super::sink::Sink;
use super::timings::Timings;
use super::unit::Unit;
use super::worker::Worker;
use crate::pipeline::plan::Plan;
use crate::support::error::Result;
use crate::support::{interrupt, threads};

/// The most work on rows that `kill -9` can lose, besides the trials under way.
const STORE_INTERVAL: Duration = Duration::from_millis(250);

/// Whether the units of a step may run at the same time.
#[derive(Clone, Copy)]
pub enum Concurrency {
    /// One unit at a time, on the calling thread, so that timings are undisturbed.
    Serial,
    /// On so many threads, or on one for each core.
    Parallel(Option<usize>),
}

pub struct IncrementalRunner<'a> {
    pub plan: &'a Plan,
    pub sink: &'a dyn Sink,
    pub failures: &'a FailureWatch<'a>,
    pub concurrency: Concurrency,
    /// `None` unless the trials are timed.
    pub timings: Option<&'a Timings>,
    /// The trials run so far, failed ones too.
    pub done: &'a AtomicU64,
}

impl IncrementalRunner<'_> {
    /// Runs `units` until they end or Ctrl-C is pressed. The sink has all their results on return.
    pub fn step(&self, units: impl Iterator<Item = Result<Unit>> + Send) -> Result<()> {
        let ticks = AtomicU64::new(0);
        let worker = Worker {
            study: &self.plan.study,
            sink: self.sink,
            timings: self.timings,
            failures: self.failures,
            done: self.done,
            ticks: &ticks,
        };
        let units = units.take_while(|_| !interrupt::requested());
        let tick = || {
            ticks.fetch_add(1, Relaxed);
            self.sink.heartbeat();
        };
        threads::every(STORE_INTERVAL, tick, || match self.concurrency {
            Concurrency::Serial => {
                dispatch::run_serially(&worker, units, !self.plan.runs_user_code())
            }
            Concurrency::Parallel(jobs) => {
                threads::install(jobs, || dispatch::run_in_parallel(&worker, units))
            }
        })
    }
}
