//! The sizes whose results are complete, and what those results show.

use std::collections::BTreeSet;

use super::request::Resource;
use super::search::{SizeSearch, value_of};
use crate::model::spec::Metric;
use crate::pipeline::analysis::find_growth;
use crate::pipeline::run::Probe;
use crate::programs::count_coverage::Reading;
use crate::programs::counter::{Counter, KERNEL_TIME_COLUMN, REJECTED_TIME_COLUMN};
use crate::programs::extension::ProgramExtension;
use crate::stats::growth::{Claim, Finding, Measurement, Size, Stat, Verdict};

/// Some sizes that all have the same number of timed trials, and the same counts.
#[derive(Clone, Default)]
pub struct SizeSweep {
    pub sizes: BTreeSet<u64>,
    pub trials: usize,
    pub counters: Vec<Counter>,
}

impl SizeSweep {
    /// The largest size, or 0 if there is none.
    pub fn largest(&self) -> u64 {
        self.sizes.last().copied().unwrap_or_default()
    }
}

impl SizeSearch<'_> {
    /// How `metric` grows over the sweep, with a verdict if the request has a claim about `resource`.
    pub fn finding(&self, sweep: &SizeSweep, metric: &Metric, resource: Resource) -> Finding {
        self.judge(sweep, metric, self.request.claim(resource))
    }

    /// The verdict on a claim about `metric`, before any caveat is applied.
    pub fn verdict_on(&self, sweep: &SizeSweep, metric: &Metric, claim: &Claim) -> Option<Verdict> {
        self.judge(sweep, metric, Some(claim)).verdict
    }

    fn judge(&self, sweep: &SizeSweep, metric: &Metric, claim: Option<&Claim>) -> Finding {
        let size = Size::named("n");
        let measurements = self.measurements(sweep, &metric.name);
        find_growth(measurements, metric, &ProgramExtension, &[size], claim)
    }

    /// The plain runs of one size that are part of the sweep.
    pub fn timed_trials(&self, sweep: &SizeSweep, n: u64) -> &[Probe] {
        &self.timed[&n][..sweep.trials]
    }

    pub(super) fn measurements(&self, sweep: &SizeSweep, metric: &str) -> Vec<Measurement> {
        let counter = sweep
            .counters
            .iter()
            .find(|counter| counter.name() == metric);
        let mut probes = sweep
            .sizes
            .iter()
            .flat_map(|&n| self.timed_trials(sweep, n));
        let is_wall_time =
            metric == "time" && probes.any(|probe| probe.value(REJECTED_TIME_COLUMN).is_some());
        let mut measurements = Vec::new();
        for &n in &sweep.sizes {
            let trials = self.timed_trials(sweep, n).iter();
            let values: Vec<f64> = match counter {
                Some(&counter) => vec![self.count_at(n, counter).value],
                None if is_wall_time => trials.map(|probe| probe.load.wall).collect(),
                None => trials.map(|probe| value_of(probe, metric)).collect(),
            };
            measurements.push(Measurement::of(
                vec![n as f64],
                values.into_iter(),
                Stat::Mean,
            ));
        }
        measurements
    }

    /// The first timing and any counts of each size, to see whether `counter` agrees with them.
    pub fn readings(&self, sweep: &SizeSweep, counter: Counter) -> Vec<Reading> {
        sweep
            .sizes
            .iter()
            .map(|&n| self.reading(sweep, counter, n))
            .collect()
    }

    fn reading(&self, sweep: &SizeSweep, counter: Counter, n: u64) -> Reading {
        let timed = &self.timed[&n][0];
        let count_or_zero = |counter| {
            if sweep.counters.contains(&counter) {
                self.count_at(n, counter).value
            } else {
                0.0
            }
        };
        Reading {
            size: n as f64,
            cpu: value_of(timed, "cpu"),
            kernel: value_of(timed, KERNEL_TIME_COLUMN),
            rss: value_of(timed, "rss"),
            instructions: count_or_zero(Counter::Instructions),
            heap: count_or_zero(Counter::Heap),
            stack: count_or_zero(Counter::Stack),
            is_incomplete: self.counted.contains_key(&(n, counter))
                && self.count_at(n, counter).is_incomplete,
        }
    }
}
