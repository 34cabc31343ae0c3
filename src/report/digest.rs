//! All that the report says of one metric in one cell.

use crate::spec::{Metric, Scale};
use crate::stats::elo;
use crate::stats::interval::{Interval, is_implausible_mean, is_implausible_share};
use crate::stats::spread::Spread;
use crate::stats::tally::{Bin, Moments, Tally};

#[derive(Clone, Default)]
pub struct Digest {
    pub count: u64,
    pub estimate: Estimate,
    pub sd: Option<f64>,
    pub spread: Option<Spread>,
    pub bins: Vec<Bin>,
    pub exact: Option<f64>,
    /// The mean is further from the exact value than luck can explain.
    pub is_implausible: bool,
}

/// A value and its 95% interval. Any part can be missing: a clean sweep has only a lower bound.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub fn new(value: Option<f64>, interval: Option<Interval>) -> Self {
        Self {
            value,
            low: interval.map(|interval| interval.low),
            high: interval.map(|interval| interval.high),
        }
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            value: self.value.map(&change),
            low: self.low.map(&change),
            high: self.high.map(&change),
        }
    }
}

impl Digest {
    /// Percentiles come from `values` where they are known, and otherwise from the tally's bins.
    pub fn new(
        metric: &Metric,
        tally: &Tally,
        values: Option<impl Iterator<Item = f64>>,
        exact: Option<f64>,
    ) -> Self {
        let moments = tally.moments();
        let Some((min, max)) = tally.range() else { return Self { exact, ..Self::default() } };
        let Moments { count, mean, .. } = moments;
        let bins = tally.bins();
        let levels = match values {
            Some(values) if bins.iter().any(|bin| bin.low < bin.high) => distinct(values),
            _ => bins.iter().map(|bin| (typical(bin).clamp(min, max), bin.count)).collect(),
        };
        let (interval, is_implausible) = match metric.scale {
            Scale::YesNo => (
                Some(Interval::of_share(mean, count)),
                exact.is_some_and(|exact| is_implausible_share(mean, count, exact)),
            ),
            _ => (
                Interval::of_mean(&moments),
                exact.is_some_and(|exact| is_implausible_mean(&moments, exact)),
            ),
        };
        let spread = Spread::of(&levels).map(|spread| Spread { min, max, ..spread });
        Self {
            count,
            estimate: Estimate::new(Some(mean), interval),
            sd: moments.sd(),
            spread,
            bins,
            exact,
            is_implausible,
        }
    }

    pub fn elo(scores: &Tally) -> Self {
        let scores = scores.moments();
        if scores.count == 0 {
            return Self::default();
        }
        let (low, high) = elo::bounds(&scores);
        Self {
            count: scores.count,
            estimate: Estimate { value: elo::lead(scores.mean), low, high },
            ..Self::default()
        }
    }

    pub fn mean(&self) -> Option<f64> {
        self.estimate.value
    }
}

/// The middle of a run of whole numbers. Otherwise the edge nearer 0, which is exact for a value
/// such as 0.25.
fn typical(bin: &Bin) -> f64 {
    match (bin.low.fract(), bin.high.fract()) {
        (0.0, 0.0) => bin.low.midpoint(bin.high),
        _ if bin.high < 0.0 => bin.high,
        _ => bin.low,
    }
}

/// Each value in rising order, with how often it occurs.
pub fn distinct(values: impl Iterator<Item = f64>) -> Vec<(f64, u64)> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values.chunk_by(|a, b| a == b).map(|equal| (equal[0], equal.len() as u64)).collect()
}
