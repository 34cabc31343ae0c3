//! The summary statistics of one metric in one cell.

use crate::model::spec::{Metric, Sampling, Scale};
use crate::stats::interval::{Estimate, is_implausible_mean, is_implausible_share, unseen_share};
use crate::stats::spread::{self, Spread};
use crate::stats::tally::{Moments, Tally};
use crate::stats::unpaired::SampledMean;

/// One metric in one cell: a row of `summary.csv`. [`Results`](crate::Results) has an example.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The number of trials that have a value.
    pub(crate) count: u64,
    /// The number of trials whose value is not 0.
    pub(crate) nonzero: u64,
    mean: CompactOption,
    low: CompactOption,
    high: CompactOption,
    sd: CompactOption,
    exact: CompactOption,
    spread: Option<PackedSpread>,
    /// Whether the mean is further from the exact value than chance can explain.
    pub(crate) is_implausible: bool,
    /// Whether every trial gave the same value, although another trial might not.
    pub(crate) is_equal_by_chance: bool,
}

/// An `Option<f64>` in half the room, with NaN for `None`, since a run can have a million
/// summaries.
#[derive(Clone, Copy, Debug)]
struct CompactOption(f64);

/// A [`Spread`] that takes no allocation if all the values are equal.
#[derive(Clone, Debug)]
enum PackedSpread {
    /// Every trial has this value.
    Constant(f64),
    Varied(Box<Spread>),
}

impl PackedSpread {
    fn new(spread: Spread) -> Self {
        if spread.min == spread.max {
            Self::Constant(spread.min)
        } else {
            Self::Varied(Box::new(spread))
        }
    }
}

impl CompactOption {
    fn new(value: Option<f64>) -> Self {
        Self(value.unwrap_or(f64::NAN))
    }

    fn get(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }
}

impl Summary {
    /// Summarises a `tally` of the metric or, for a rating, of the scores that it is derived from.
    pub(super) fn new(
        metric: &Metric,
        tally: &Tally,
        sampling: Sampling,
        spread: Option<Spread>,
    ) -> Self {
        let exact = sampling.exact;
        let moments = tally.moments();
        let Moments { count, mean, .. } = moments;
        let bare = Self::from_estimate(count, metric.estimate(tally, sampling));
        if count == 0 || metric.is_rating() {
            return Self {
                exact: CompactOption::new(exact),
                ..bare
            };
        }
        let is_implausible = exact.is_some_and(|exact| match metric.scale {
            Scale::YesNo => is_implausible_share(mean, count, exact),
            _ => is_implausible_mean(&moments, exact),
        });
        Self {
            nonzero: count - tally.zeros(),
            sd: CompactOption::new(moments.sd()),
            exact: CompactOption::new(exact),
            spread: spread.map(PackedSpread::new),
            is_implausible,
            is_equal_by_chance: sampling.is_equal_by_chance(metric, tally),
            ..bare
        }
    }

    /// Summarises the `means` that replicates have of a metric, or for a rating, of its score.
    /// `each` has the replicates' own summaries.
    pub(super) fn over_replicates(metric: &Metric, means: &[f64], each: &[&Self]) -> Self {
        let tally: Tally = means.iter().copied().collect();
        let count = means.len() as u64;
        let mut summary = Self::from_estimate(count, metric.estimate_over_replicates(&tally));
        if each.iter().all(|one| one.exact() == each[0].exact()) {
            summary.exact = each[0].exact;
        }
        let Some(range) = tally.range() else {
            return summary;
        };
        if metric.is_rating() {
            return summary;
        }
        let at_ranks = spread::at_ranks(&spread::levels(means.to_vec()), &Spread::ranks(count));
        let is_exact = |one: &&Self| one.sd().is_none_or(|sd| sd == 0.0) && !one.is_equal_by_chance;
        Self {
            nonzero: count - tally.zeros(),
            sd: CompactOption::new(tally.moments().sd()),
            spread: Some(PackedSpread::new(Spread::new(count, range, &at_ranks))),
            is_implausible: each.iter().any(|one| one.is_implausible),
            is_equal_by_chance: range.0 == range.1 && !each.iter().all(is_exact),
            ..summary
        }
    }

    /// A summary that has only a count, a mean and an interval.
    fn from_estimate(count: u64, estimate: Estimate) -> Self {
        Self {
            count,
            nonzero: 0,
            mean: CompactOption::new(estimate.value),
            low: CompactOption::new(estimate.low),
            high: CompactOption::new(estimate.high),
            sd: CompactOption::new(None),
            exact: CompactOption::new(None),
            spread: None,
            is_implausible: false,
            is_equal_by_chance: false,
        }
    }

    /// The mean with its 95% interval.
    pub(crate) fn estimate(&self) -> Estimate {
        Estimate {
            value: self.mean.get(),
            low: self.low.get(),
            high: self.high.get(),
        }
    }

    /// The interval that a verdict may rest on. Equal values have no spread to go by, so a side of
    /// their interval exists only where the metric has a bound.
    pub(crate) fn estimate_for_verdicts(&self, metric: &Metric, distinct: Option<u64>) -> Estimate {
        let estimate = self.estimate();
        let has_no_width = self.interval().is_some_and(|(low, high)| low == high);
        if !(self.is_equal_by_chance && has_no_width) {
            return estimate;
        }
        let Some(value) = estimate.value else {
            return estimate;
        };
        let unseen = unseen_share(metric.evidence(distinct).unwrap_or(self.count));
        let towards = |bound: f64| value + unseen * (bound - value);
        Estimate {
            value: Some(value),
            low: metric.min.map(towards),
            high: metric.max.map(towards),
        }
    }

    /// The mean with its standard error, or `None` for a single value or a rating. If some values
    /// are repeats, the error rests on the `distinct` ones.
    pub(crate) fn sampled(&self, distinct: Option<u64>) -> Option<SampledMean> {
        let moments =
            Moments::new(self.count, self.mean()?, self.sd()?).with_effective_count(distinct);
        Some(SampledMean {
            count: moments.count,
            mean: moments.mean,
            error: moments.standard_error()?,
        })
    }

    /// The range and the quantiles of the values.
    pub(crate) fn spread(&self) -> Option<Spread> {
        Some(match *self.spread.as_ref()? {
            PackedSpread::Constant(value) => Spread::constant(value),
            PackedSpread::Varied(ref spread) => **spread,
        })
    }

    /// How many trials have a value, or in a cell that is taken over replicates, how many of those.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean. For a rating such as `elo` it is the lead that the mean score gives, and a clean
    /// sweep has none.
    pub fn mean(&self) -> Option<f64> {
        self.mean.get()
    }

    /// The low and high ends of the mean's 95% interval, where it has both.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.low.get().zip(self.high.get())
    }

    /// The sample standard deviation.
    pub fn sd(&self) -> Option<f64> {
        self.sd.get()
    }

    /// The median of the values.
    pub fn median(&self) -> Option<f64> {
        Some(self.spread()?.median)
    }

    /// The minimum and the maximum of the values.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.spread().map(|spread| (spread.min, spread.max))
    }

    /// The true mean, where theory gives it.
    pub fn exact(&self) -> Option<f64> {
        self.exact.get()
    }
}
