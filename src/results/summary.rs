//! What the trials of one cell come to, for one metric.

use crate::spec::{Metric, Scale};
use crate::stats::elo;
use crate::stats::interval::{Estimate, Interval, is_implausible_mean, is_implausible_share};
use crate::stats::spread::Spread;
use crate::stats::tally::{Moments, Tally};

/// One metric in one cell: a row of `summary.csv`. [`Results`](crate::Results) has an example.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(crate) count: u64,
    /// The trials whose value is not 0.
    pub(crate) nonzero: u64,
    pub(crate) estimate: Estimate,
    pub(crate) sd: Option<f64>,
    pub(crate) spread: Option<Spread>,
    pub(crate) exact: Option<f64>,
    /// The mean is further from the exact value than luck can explain.
    pub(crate) is_implausible: bool,
}

impl Summary {
    pub(super) fn new(
        metric: &Metric,
        tally: &Tally,
        spread: Option<Spread>,
        exact: Option<f64>,
    ) -> Self {
        let moments @ Moments { count, mean, .. } = tally.moments();
        if count == 0 {
            return Self { exact, ..Self::default() };
        }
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
        let (nonzero, estimate) = (count - tally.zeros(), Estimate::new(Some(mean), interval));
        Self { count, nonzero, estimate, sd: moments.sd(), spread, exact, is_implausible }
    }

    pub(super) fn elo(scores: &Tally) -> Self {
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

    /// How many trials have a value.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// For `elo`, the lead that the mean score gives. A clean sweep has none.
    pub fn mean(&self) -> Option<f64> {
        self.estimate.value
    }

    /// The low and high ends of the mean's 95% interval, where it has both.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.estimate.low.zip(self.estimate.high)
    }

    /// The sample standard deviation.
    pub fn sd(&self) -> Option<f64> {
        self.sd
    }

    /// The middle value.
    pub fn median(&self) -> Option<f64> {
        Some(self.spread?.median)
    }

    /// The least and the greatest value.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.spread.map(|spread| (spread.min, spread.max))
    }

    /// The true mean, where theory gives it.
    pub fn exact(&self) -> Option<f64> {
        self.exact
    }
}
