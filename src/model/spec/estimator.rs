//! The mean of a metric and its 95% interval, by the method that suits what the metric declares.

use super::{Metric, MetricRole, Scale};
use crate::stats::elo;
use crate::stats::interval::{Estimate, Interval, unseen_share};
use crate::stats::tally::{Moments, Tally};

impl Metric {
    /// The estimate from a `tally` of the values that the metric [is computed from](Self::recorded_name).
    pub(crate) fn estimate(&self, tally: &Tally, sampling: Sampling) -> Estimate {
        let moments = tally
            .moments()
            .with_effective_count(self.evidence(sampling.distinct));
        let Moments { count, mean, .. } = moments;
        if count == 0 {
            return Estimate::default();
        }
        if self.is_rating() {
            let (low, high) = elo::bounds(&moments);
            return Estimate {
                value: elo::lead(mean),
                low,
                high,
            };
        }
        let interval = if self.scale == Scale::YesNo {
            Some(Interval::of_share(mean, count))
        } else if self.role == MetricRole::Score {
            Some(elo::score_interval(&moments))
        } else if let (Some(low), Some(high), false) =
            (self.min, self.max, sampling.is_deterministic)
        {
            bounded_interval(&moments, tally, Interval { low, high })
        } else {
            Interval::of_mean(&moments)
        };
        Estimate::new(Some(mean), interval)
    }

    /// The estimate from a tally of the `means` of replicates. Its interval is Student's, within
    /// the metric's bounds.
    pub(crate) fn estimate_over_replicates(&self, means: &Tally) -> Estimate {
        let moments = means.moments();
        if moments.count == 0 {
            return Estimate::default();
        }
        let is_score = self.is_rating() || self.role == MetricRole::Score;
        let interval = match Interval::of_mean(&moments) {
            Some(_) if is_score => Some(elo::score_interval(&moments)),
            Some(student) => Some(self.within_bounds(student, &moments)),
            None => None,
        };
        if !self.is_rating() {
            return Estimate::new(Some(moments.mean), interval);
        }
        Estimate {
            value: elo::lead(moments.mean),
            low: interval.and_then(|scores| elo::lead(scores.low)),
            high: interval.and_then(|scores| elo::lead(scores.high)),
        }
    }

    /// Cuts Student's interval off at the metric's bounds. If all the means are equal and there are
    /// two bounds, it leaves room for a replicate that differs.
    fn within_bounds(&self, student: Interval, moments: &Moments) -> Interval {
        let (min, max) = match self.scale {
            Scale::YesNo => (Some(0.0), Some(1.0)),
            _ => (self.min, self.max),
        };
        if let (Some(min), Some(max), true) = (min, max, student.low == student.high) {
            let unseen = unseen_share(moments.count);
            return Interval {
                low: moments.mean - unseen * (moments.mean - min),
                high: moments.mean + unseen * (max - moments.mean),
            };
        }
        Interval {
            low: student.low.max(min.unwrap_or(f64::MIN)),
            high: student.high.min(max.unwrap_or(f64::MAX)),
        }
    }
}

/// How far a cell's trials are independent draws, which decides what their agreement is worth.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// How many of the trials differ, if the rest only repeat them.
    pub distinct: Option<u64>,
    /// The trials take no seed and show no randomness of their own, so equal values are equal by design.
    pub is_deterministic: bool,
    /// The true mean, where theory gives it.
    pub exact: Option<f64>,
}

impl Sampling {
    /// Whether all values are equal, though a trial with another seed might give a different one.
    pub fn is_equal_by_chance(self, metric: &Metric, tally: &Tally) -> bool {
        let is_repeatable =
            self.is_deterministic || matches!(metric.scale, Scale::Memory | Scale::Work);
        !is_repeatable
            && tally
                .range()
                .is_some_and(|(min, max)| min == max && self.exact != Some(min))
    }
}

/// Student's interval for a metric with two bounds. It stays within them, and leaves room for
/// trials at a bound that none has reached so far.
fn bounded_interval(moments: &Moments, tally: &Tally, bounds: Interval) -> Option<Interval> {
    let Interval { mut low, mut high } = Interval::of_mean(moments)?;
    let (least_seen, greatest_seen) = tally.range()?;
    let unseen = unseen_share(moments.count);
    if least_seen > bounds.low {
        low = low.min(moments.mean - unseen * (moments.mean - bounds.low));
    }
    if greatest_seen < bounds.high {
        high = high.max(moments.mean + unseen * (bounds.high - moments.mean));
    }
    Some(Interval {
        low: low.max(bounds.low),
        high: high.min(bounds.high),
    })
}
