//! What the trials of one cell come to, for one metric.

use crate::model::spec::{Metric, Sampling, Scale};
use crate::stats::interval::{Estimate, is_implausible_mean, is_implausible_share, unseen_share};
use crate::stats::spread::Spread;
use crate::stats::tally::{Moments, Tally};
use crate::stats::unpaired::SampledMean;

/// One metric in one cell: a row of `summary.csv`. [`Results`](crate::Results) has an example.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(crate) count: u64,
    /// The trials whose value is not 0.
    pub(crate) nonzero: u64,
    mean: Optional,
    low: Optional,
    high: Optional,
    sd: Optional,
    exact: Optional,
    spread: Option<PackedSpread>,
    /// The mean is further from the exact value than luck can explain.
    pub(crate) is_implausible: bool,
    /// Every trial gave the same value, but only by chance for all that is known.
    pub(crate) is_equal_by_chance: bool,
}

/// An `Option<f64>` in half the room, since a run can have a million summaries.
#[derive(Clone, Copy, Debug)]
struct Optional(f64);

#[derive(Clone, Debug)]
enum PackedSpread {
    /// Every trial has this value.
    Constant(f64),
    Varied(Box<Spread>),
}

impl Optional {
    fn new(value: Option<f64>) -> Self {
        Self(value.unwrap_or(f64::NAN))
    }

    fn get(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }
}

impl Summary {
    /// `tally` is of the metric or, for a rating, of its scores.
    pub(super) fn new(
        metric: &Metric,
        tally: &Tally,
        sampling: Sampling,
        spread: Option<Spread>,
    ) -> Self {
        let exact = sampling.exact;
        let moments @ Moments { count, mean, .. } = tally.moments();
        let bare = Self::of(count, metric.estimate(tally, sampling));
        if count == 0 || metric.is_derived() {
            return Self {
                exact: Optional::new(exact),
                ..bare
            };
        }
        let is_implausible = exact.is_some_and(|exact| match metric.scale {
            Scale::YesNo => is_implausible_share(mean, count, exact),
            _ => is_implausible_mean(&moments, exact),
        });
        Self {
            nonzero: count - tally.zeros(),
            sd: Optional::new(moments.sd()),
            exact: Optional::new(exact),
            spread: spread.map(|spread| match spread.min == spread.max {
                true => PackedSpread::Constant(spread.min),
                false => PackedSpread::Varied(Box::new(spread)),
            }),
            is_implausible,
            is_equal_by_chance: sampling.is_equal_by_chance(metric, tally),
            ..bare
        }
    }

    fn of(count: u64, Estimate { value, low, high }: Estimate) -> Self {
        let [mean, low, high, sd, exact] = [value, low, high, None, None].map(Optional::new);
        Self {
            count,
            nonzero: 0,
            mean,
            low,
            high,
            sd,
            exact,
            spread: None,
            is_implausible: false,
            is_equal_by_chance: false,
        }
    }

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
        let Some(value) = estimate
            .value
            .filter(|_| self.is_equal_by_chance && has_no_width)
        else {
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

    /// `None` for a lone value, or a rating. Only `distinct` values count, if the rest are repeats.
    pub(crate) fn sampled(&self, distinct: Option<u64>) -> Option<SampledMean> {
        let moments =
            Moments::new(self.count, self.mean()?, self.sd()?).with_effective_count(distinct);
        Some(SampledMean {
            count: moments.count,
            mean: moments.mean,
            error: moments.standard_error()?,
        })
    }

    pub(crate) fn spread(&self) -> Option<Spread> {
        Some(match *self.spread.as_ref()? {
            PackedSpread::Constant(value) => Spread::constant(value),
            PackedSpread::Varied(ref spread) => **spread,
        })
    }

    /// How many trials have a value.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// For `elo`, the lead that the mean score gives. A clean sweep has none.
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

    /// The middle value.
    pub fn median(&self) -> Option<f64> {
        Some(self.spread()?.median)
    }

    /// The least and the greatest value.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.spread().map(|spread| (spread.min, spread.max))
    }

    /// The true mean, where theory gives it.
    pub fn exact(&self) -> Option<f64> {
        self.exact.get()
    }
}
