//! Measures one case of a function at larger and larger sizes.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::prober::Prober;
use super::ray::Ray;
use crate::model::spec::Metric;
use crate::pipeline::run::Probe;
use crate::programs::functions::arguments::PRIME_CASE;
use crate::programs::functions::metrics::JudgedMetrics;
use crate::stats::growth::{MIN_SIZES, MIN_SPAN, Measurement, Stat};
use crate::support::error::{Cause, Error};

/// A call is stopped at this multiple of the effort that is aimed at.
const LIMIT_FACTOR: f64 = 10.0;
/// Before anything is known of a function, a call may take this much effort: about a second.
const FIRST_LIMIT: f64 = 2e6;
/// From a large first size, the sizes that a curve needs may take this many times its effort.
const MAX_FORCED_RISE: f64 = 1e3;
/// A repeat of a size may take this many times the effort of its first trial.
const REPEAT_LIMIT_FACTOR: f64 = 10.0;
/// A call that is stopped unexpectedly is tried once more, with this many times the limit.
const SECOND_CHANCE_FACTOR: f64 = 4.0;
/// A function that raises an error on a small input may only need a larger one, up to this size.
const MAX_SKIPPED_SIZE: u64 = 32;
/// If doubling gives fewer sizes than this, those between are measured too.
const ENOUGH_SIZES: usize = 7;
/// A function that is slow by this size may be exponential, and is measured at every size.
const MAX_STEEP_SIZE: u64 = 16;
/// A function that grows by this power may be exponential, and then outruns any prediction.
const MIN_STEEP_POWER: f64 = 1.8;
/// Above this size, a function that takes little effort is measured only at every second doubling.
const MIN_SPARSE_SIZE: u64 = 4_096;
const MAX_LITTLE_EFFORT_SHARE: f64 = 0.05;
/// Counts of instructions or of bytes that differ by less than this share are taken to be the same.
const MAX_EQUAL_DIFFERENCE: f64 = 0.01;

/// How far to take a sweep.
#[derive(Clone, Copy)]
pub struct Extent {
    pub first_size: u64,
    /// The sizes may go down to this, if few are within reach.
    pub min_size: u64,
    pub max_size: u64,
    pub max_items: u64,
    /// A sweep ends at the first size whose call takes this much more effort than its first.
    pub effort: f64,
}

/// The calls of one case.
pub struct Sweep {
    pub case: String,
    /// The trials at each combination of sizes.
    pub points: BTreeMap<Vec<u64>, Vec<Probe>>,
    /// The combinations of sizes that failed.
    pub failures: BTreeMap<Vec<u64>, SizeFailure>,
    /// The number of sizes on the first ray.
    first_ray_sizes: usize,
}

pub struct SizeFailure {
    pub error: Error,
    pub kind: FailureKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    /// The call was only too long, as the sizes below suggested that it might be.
    TooLong,
    /// The call took far longer than the other calls suggested, and may never end.
    Hang,
    /// The call raised an error, or the budget ran out.
    Other,
}

impl SizeFailure {
    /// The failure of a call that should have ended within its limit.
    fn unexpected(error: Error, prober: &Prober) -> Self {
        let kind = if error.cause == Cause::Timeout && prober.has_time_left() {
            FailureKind::Hang
        } else {
            FailureKind::Other
        };
        Self { error, kind }
    }
}

impl Sweep {
    pub fn new(case: &str) -> Self {
        Self {
            case: case.to_owned(),
            points: BTreeMap::new(),
            failures: BTreeMap::new(),
            first_ray_sizes: 0,
        }
    }

    /// Whether there are sizes enough to show a curve.
    pub fn is_usable(&self) -> bool {
        self.first_ray_sizes.min(self.points.len()) >= MIN_SIZES
    }

    /// Whether the case has too few sizes because its calls took too long.
    pub fn never_ends(&self) -> bool {
        !self.is_usable() && self.first_timeout().is_some()
    }

    /// The smallest sizes at which a call took too long, with that failure.
    pub fn first_timeout(&self) -> Option<(&Vec<u64>, &SizeFailure)> {
        self.failures
            .iter()
            .find(|(_, failure)| failure.error.cause == Cause::Timeout)
    }

    /// Whether the function raised an error above the largest size that was measured.
    pub fn is_limited_by_an_error(&self) -> bool {
        let largest = self.points.keys().next_back();
        let mut failures = self.failures.iter();
        failures
            .any(|(sizes, failure)| Some(sizes) > largest && failure.error.cause != Cause::Timeout)
    }

    /// The sizes of the call that is stored as a failed trial because it did not end, if any. That
    /// trial holds back every claim about the function. A case that has enough other sizes stores
    /// one only if it seemed to hang and there is a claim.
    pub fn unfinished_call(&self, has_claim: bool) -> Option<&Vec<u64>> {
        let (sizes, _) = if self.never_ends() {
            self.first_timeout()?
        } else {
            let mut failures = self.failures.iter();
            failures.find(|(_, failure)| has_claim && failure.kind == FailureKind::Hang)?
        };
        Some(sizes)
    }

    /// Whether the function was so steep that it was measured at each whole number up to its largest size.
    pub fn has_every_size(&self) -> bool {
        self.is_usable()
            && self
                .points
                .keys()
                .tuple_windows()
                .all(|(a, b)| b[0] == a[0] + 1)
    }

    /// The number of trials that every size has.
    pub fn trials(&self) -> usize {
        self.points.values().map(Vec::len).min().unwrap_or(0)
    }

    /// Measures the first trial of each size within `extent`.
    pub fn extend(&mut self, prober: &Prober, extent: Extent) {
        let mut lengths = Vec::new();
        for ray in Ray::all(&prober.arguments) {
            let mut climb = Climb {
                sweep: self,
                prober,
                ray,
                extent,
                efforts: BTreeMap::new(),
            };
            climb.double();
            climb.fill_gaps();
            lengths.push(climb.efforts.len());
            if lengths[0] == 0 {
                break;
            }
        }
        // A size that may not grow alone leaves a claim inconclusive, but the case still counts.
        self.first_ray_sizes = lengths[0];
    }

    /// Whether a second trial costs other than the first, at either of two of the larger sizes.
    pub fn varies(&self, prober: &Prober) -> bool {
        let tolerance = if prober.spec.uses_valgrind {
            MAX_EQUAL_DIFFERENCE
        } else {
            0.0
        };
        let JudgedMetrics { time, space } = prober.metrics();
        let effort = |trials: &[Probe]| prober.effort(&trials[0]);
        let by_effort = self
            .points
            .iter()
            .sorted_by(|a, b| effort(b.1).total_cmp(&effort(a.1)));
        for (sizes, trials) in by_effort.skip(2).take(2) {
            let Ok(second) = prober.probe(&self.case, sizes, 2, repeat_limit(prober, &trials[0]))
            else {
                return true;
            };
            let differs = |metric: &Metric, tolerance: f64| {
                let values = trials[0]
                    .value(&metric.name)
                    .zip(second.value(&metric.name));
                values.is_some_and(|(first, second)| (first - second).abs() > tolerance * first)
            };
            if differs(&time, tolerance) || differs(&space, MAX_EQUAL_DIFFERENCE) {
                return true;
            }
        }
        false
    }

    /// Brings each size up to `count` trials, a round at a time. A size that fails in one is dropped.
    pub fn repeat(&mut self, prober: &Prober, count: usize) {
        for trial in 2..=count {
            for (sizes, trials) in self
                .points
                .iter_mut()
                .filter(|(_, trials)| trials.len() < trial)
            {
                match prober.probe(
                    &self.case,
                    sizes,
                    trial as u64,
                    repeat_limit(prober, &trials[0]),
                ) {
                    Ok(probe) => trials.push(probe),
                    Err(_) if !prober.has_time_left() => break,
                    Err(error) => {
                        let failure = SizeFailure::unexpected(error, prober);
                        self.failures.insert(sizes.clone(), failure);
                    }
                }
            }
            self.points
                .retain(|sizes, _| !self.failures.contains_key(sizes));
        }
    }

    pub fn measurements(&self, metric: &Metric) -> Vec<Measurement> {
        let mut measurements = Vec::new();
        for (sizes, trials) in &self.points {
            let values = trials[..self.trials()]
                .iter()
                .map(|probe| probe.value(&metric.name).unwrap_or(0.0));
            measurements.push(Measurement::of(
                sizes.iter().map(|&size| size as f64).collect(),
                values,
                Stat::Mean,
            ));
        }
        measurements
    }
}

fn repeat_limit(prober: &Prober, first: &Probe) -> f64 {
    FIRST_LIMIT.max(REPEAT_LIMIT_FACTOR * prober.effort(first))
}

/// The part of a sweep that lies along one ray.
struct Climb<'a> {
    sweep: &'a mut Sweep,
    prober: &'a Prober<'a>,
    ray: Ray,
    extent: Extent,
    /// The effort at each n that has been measured.
    efforts: BTreeMap<u64, f64>,
}

impl Climb<'_> {
    /// Doubles n until a call takes enough effort, or fails.
    fn double(&mut self) {
        let mut n = self.extent.first_size;
        while n < self.ray.min_size() {
            n *= 2;
        }
        loop {
            let is_measured = self.measure(n);
            let may_skip = self.efforts.is_empty() && n < MAX_SKIPPED_SIZE && self.has_raised(n);
            if self.has_enough_effort() || !(is_measured || may_skip) {
                return;
            }
            let is_cheap = self.added_effort() < MAX_LITTLE_EFFORT_SHARE * self.extent.effort;
            let is_sparse =
                n >= MIN_SPARSE_SIZE && is_cheap && self.is_in_range(n.saturating_mul(4));
            n = n.saturating_mul(if is_sparse { 4 } else { 2 });
        }
    }

    /// Adds sizes between the doublings, if those were too few.
    fn fill_gaps(&mut self) {
        let (Some(&lowest), Some(&top)) =
            (self.efforts.keys().next(), self.efforts.keys().next_back())
        else {
            return;
        };
        if self.efforts.len() >= ENOUGH_SIZES {
            return;
        }
        if top > MAX_STEEP_SIZE {
            for n in self.efforts.keys().copied().collect_vec() {
                if n < top || !self.has_enough_effort() {
                    self.measure(n + n / 2);
                }
            }
            return;
        }
        for n in lowest.. {
            if self.sweep.case == PRIME_CASE && prime_at_most(n) != n {
                continue;
            }
            if (n > top && self.has_enough_effort())
                || n >= 2 * top.max(MAX_STEEP_SIZE)
                || !self.measure(n)
            {
                break;
            }
        }
        let top = self.efforts.keys().next_back().copied().unwrap_or(top);
        for n in (self.extent.min_size.max(self.ray.min_size())..lowest).rev() {
            let is_wide = top as f64 >= MIN_SPAN * (n + 1) as f64;
            if (is_wide && self.efforts.len() >= ENOUGH_SIZES) || !self.measure(n) {
                break;
            }
        }
    }

    /// Measures `n`, unless it is out of range or looks too slow. Returns whether it is now measured.
    fn measure(&mut self, n: u64) -> bool {
        if !self.is_in_range(n) {
            return false;
        }
        let sizes = self.sizes(n);
        if !self.sweep.points.contains_key(&sizes) {
            let limit = self.limit();
            let predicted = self.predicted_effort(n);
            let has_failed = self
                .sweep
                .failures
                .get(&sizes)
                .is_some_and(|failure| failure.kind != FailureKind::TooLong);
            if has_failed || predicted > limit {
                return false;
            }
            let is_steep =
                self.power_below(n) >= MIN_STEEP_POWER || predicted * LIMIT_FACTOR > limit;
            match self.first_trial(&sizes, limit, is_steep || self.efforts.len() == 1) {
                Ok(probe) => {
                    self.sweep.failures.remove(&sizes);
                    self.sweep.points.insert(sizes.clone(), vec![probe]);
                }
                Err(failure) => {
                    self.sweep.failures.insert(sizes, failure);
                    return false;
                }
            }
        }
        self.efforts
            .insert(n, self.prober.effort(&self.sweep.points[&sizes][0]));
        true
    }

    /// Calls the function once. `may_be_too_long` says whether exceeding `limit` would be no surprise.
    fn first_trial(
        &self,
        sizes: &[u64],
        limit: f64,
        may_be_too_long: bool,
    ) -> Result<Probe, SizeFailure> {
        let call = |limit| self.prober.probe(&self.sweep.case, sizes, 1, limit);
        let error = match call(limit) {
            Ok(probe) => return Ok(probe),
            Err(error) => error,
        };
        if error.cause == Cause::Timeout && may_be_too_long {
            let kind = FailureKind::TooLong;
            return Err(SizeFailure { error, kind });
        }
        let failure = SizeFailure::unexpected(error, self.prober);
        if failure.kind == FailureKind::Hang && !self.efforts.is_empty() {
            return call(SECOND_CHANCE_FACTOR * limit).map_err(|_| failure);
        }
        Err(failure)
    }

    fn sizes(&self, n: u64) -> Vec<u64> {
        let n = if self.sweep.case == PRIME_CASE {
            prime_at_most(n)
        } else {
            n
        };
        self.ray.sizes(n, self.prober.arguments.size_names().len())
    }

    fn is_in_range(&self, n: u64) -> bool {
        n <= self.extent.max_size && self.prober.items(&self.sizes(n)) <= self.extent.max_items
    }

    fn has_raised(&self, n: u64) -> bool {
        self.sweep
            .failures
            .get(&self.sizes(n))
            .is_some_and(|failure| failure.error.cause != Cause::Timeout)
    }

    /// The effort of the largest size so far, beyond that of the smallest.
    fn added_effort(&self) -> f64 {
        let mut efforts = self.efforts.values();
        let first = efforts.next().copied().unwrap_or(0.0);
        efforts.next_back().map_or(0.0, |last| last - first)
    }

    fn has_enough_effort(&self) -> bool {
        self.added_effort() >= self.extent.effort
            && (self.efforts.len() >= MIN_SIZES
                || self.efforts.keys().all(|&n| n <= MAX_STEEP_SIZE))
    }

    fn limit(&self) -> f64 {
        let usual = LIMIT_FACTOR * self.extent.effort;
        match self.efforts.values().next() {
            // A function that is slow from the start still needs some sizes above the first.
            Some(first)
                if self.efforts.len() < MIN_SIZES && self.extent.first_size > MAX_STEEP_SIZE =>
            {
                usual.max(FIRST_LIMIT).max(MAX_FORCED_RISE * first)
            }
            Some(first) => usual + 2.0 * first,
            None => usual.max(FIRST_LIMIT),
        }
    }

    /// The effort at `n`, if it went on growing by the power that the two sizes below it show.
    fn predicted_effort(&self, n: u64) -> f64 {
        let Some((&below, effort)) = self.efforts.range(..n).next_back() else {
            return 0.0;
        };
        // A size between two that were measured is known to be within reach.
        let ceiling = self
            .efforts
            .range(n..)
            .next()
            .map_or(f64::MAX, |(_, &above)| above);
        (effort * (n as f64 / below as f64).powf(self.power_below(n))).min(ceiling)
    }

    /// The power by which the effort grew between the two largest sizes below `n`.
    fn power_below(&self, n: u64) -> f64 {
        let Some(((&large, &high), (&small, &low))) = self.efforts.range(..n).rev().next_tuple()
        else {
            return 0.0;
        };
        ((high / low.max(1.0)).ln() / (large as f64 / small as f64).ln()).max(0.0)
    }
}

/// The greatest prime that is not above `n`, or else 2.
fn prime_at_most(n: u64) -> u64 {
    /// Trial division beyond this would be slow, and a number with no smaller factor serves as well.
    const MAX_DIVISOR: u64 = 1 << 20;
    let is_prime = |number: &u64| {
        (2..=number.isqrt().min(MAX_DIVISOR)).all(|divisor| !number.is_multiple_of(divisor))
    };
    (2..=n).rev().find(is_prime).unwrap_or(2)
}
