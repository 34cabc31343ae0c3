//! The ratio of two means, b ÷ a, with its 95% interval.

use libm::{exp, hypot, log};

use super::interval::{Estimate, Interval, p_value, t_quantile};

/// The number of batches for the method of batch means. Consecutive timings are correlated, but the
/// means of long batches are nearly independent.
const MAX_BATCHES: u64 = 20;
/// A relative standard error below this is only floating-point rounding.
const MAX_ROUNDING_ERROR: f64 = 1e-14;

/// An estimate of the ratio of two means, b ÷ a.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    pub count: u64,
    /// The ratio and its interval. The value is missing unless the mean of a is positive.
    pub estimate: Estimate,
    /// The two-sided p-value against a ratio of 1, or `None` if the ratio is constant.
    pub p_value: Option<f64>,
}

impl Ratio {
    /// The ratio b ÷ a without an interval or a test.
    pub fn without_interval(count: u64, a: f64, b: f64) -> Self {
        let estimate = Estimate::new((a > 0.0).then(|| b / a), None);
        Self {
            count,
            estimate,
            p_value: None,
        }
    }

    /// Adds Student's interval and test, given the ratio's standard error. They are on the log
    /// scale, so that halving and doubling are symmetric and the interval never crosses 0.
    pub(super) fn with_error(self, error: f64, degrees_of_freedom: u64) -> Self {
        let Some(value) = self.estimate.value else {
            return self;
        };
        let t = t_quantile(degrees_of_freedom);
        let (low, high, statistic) = if error <= MAX_ROUNDING_ERROR * value.abs() {
            (value, value, None)
        } else if value > 0.0 {
            let relative_error = error / value;
            let factor = exp(t * relative_error);
            (
                value / factor,
                value * factor,
                Some(log(value) / relative_error),
            )
        } else {
            (
                value - t * error,
                value + t * error,
                Some((value - 1.0) / error),
            )
        };
        let estimate = Estimate {
            value: Some(value),
            low: Some(low),
            high: Some(high),
        };
        Self {
            estimate,
            p_value: statistic.map(|t| p_value(t, degrees_of_freedom)),
            ..self
        }
    }
}

/// Accumulates paired values a and b from the same trials, to estimate the ratio of their means.
#[derive(Clone)]
pub struct PairedSums {
    trials: u64,
    batches: Vec<BatchSums>,
}

/// The sums of a and of b over some consecutive trials.
#[derive(Clone, Copy, Default)]
struct BatchSums {
    a: f64,
    b: f64,
    count: u64,
}

impl PairedSums {
    pub fn new(trials: u64) -> Self {
        Self {
            trials,
            batches: vec![BatchSums::default(); trials.min(MAX_BATCHES) as usize],
        }
    }

    /// Adds the trials numbered from `first`, counting from 1. Skips those in which either value is
    /// NaN.
    pub fn add(&mut self, first: u64, a: &[f64], b: &[f64]) {
        let batches = self.batches.len() as u64;
        for (trial, (a, b)) in (first..=self.trials).zip(a.iter().zip(b)) {
            if !(a + b).is_nan() {
                let batch = &mut self.batches[((trial - 1) * batches / self.trials) as usize];
                batch.a += a;
                batch.b += b;
                batch.count += 1;
            }
        }
    }

    /// The means of a and of b, or `None` if there are no pairs.
    pub fn means(&self) -> Option<(f64, f64)> {
        let BatchSums { a, b, count } = self.totals();
        (count > 0).then(|| (a / count as f64, b / count as f64))
    }

    /// The ratio of the means. Its error comes from the delta method, which needs only the variance
    /// of b − ratio · a.
    pub fn ratio(&self) -> Ratio {
        let BatchSums { a, b, count } = self.totals();
        let ratio = Ratio::without_interval(count, a, b);
        let filled = self.batches.iter().filter(|batch| batch.count > 0);
        let batches = filled.clone().count() as f64;
        if batches < 2.0 {
            return ratio;
        }
        let squares: f64 = filled
            .map(|batch| ((batch.b - b / a * batch.a) / a).powi(2))
            .sum();
        ratio.with_error(
            (squares * batches / (batches - 1.0)).sqrt(),
            batches as u64 - 1,
        )
    }

    fn totals(&self) -> BatchSums {
        let mut totals = BatchSums::default();
        for batch in &self.batches {
            totals.a += batch.a;
            totals.b += batch.b;
            totals.count += batch.count;
        }
        totals
    }
}

/// The ratio b ÷ a from the two separate intervals, by Zou and Donner's method, which suits
/// proportions near 0 or 1.
pub fn of_estimates(a: Estimate, b: Estimate) -> Estimate {
    let value = match (a.value, b.value) {
        (Some(a), Some(b)) if a > 0.0 => Some(b / a),
        _ => None,
    };
    Estimate::new(value, zou_donner_interval(a, b))
}

/// The interval of b ÷ a. It needs a to be surely positive, and b not to be negative.
fn zou_donner_interval(a: Estimate, b: Estimate) -> Option<Interval> {
    let a_low = a.low.filter(|&low| low > 0.0)?;
    let b_low = b.low.filter(|&low| low >= 0.0)?;
    let a_high = a.high?;
    let b_high = b.high?;
    let a = a.value?;
    let b = b.value?;
    if b == 0.0 {
        return Some(Interval {
            low: 0.0,
            high: b_high / a,
        });
    }
    let down = hypot(log(b / b_low), log(a_high / a));
    let up = hypot(log(b_high / b), log(a / a_low));
    Some(Interval {
        low: b / a / exp(down),
        high: b / a * exp(up),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::stats::tally::Tally;
    use crate::stats::unpaired::{self, SampledMean};
    use crate::support::random::Stream;

    fn paired(a: &[f64], b: &[f64]) -> Ratio {
        let mut sums = PairedSums::new(a.len() as u64);
        sums.add(1, a, b);
        sums.ratio()
    }

    fn uniform(stream: &mut Stream) -> f64 {
        (stream.below(1 << 30) as f64 + 0.5) / f64::from(1 << 30)
    }

    /// A random value with a lower bound and a long tail, like a timing.
    fn timing(stream: &mut Stream) -> f64 {
        1.0 - 0.1 * log(uniform(stream))
    }

    fn coverage(truth: f64, estimate: impl Fn(&mut Stream) -> Estimate) -> f64 {
        let covers = |&seed: &u64| {
            let Estimate { low, high, .. } = estimate(&mut Stream::keyed(15, seed));
            (low.unwrap()..=high.unwrap()).contains(&truth)
        };
        (0..2_000).filter(covers).count() as f64 / 2_000.0
    }

    #[test]
    fn paired_intervals_cover_skewed_timings_on_a_machine_whose_speed_wanders() {
        for trials in [3, 5, 10, 30, 1_000] {
            let share = coverage(0.31, |stream| {
                let mut speed = 0.0;
                let mut disturbance = 0.0;
                let mut pair = || {
                    speed = 0.9 * speed + 0.1 * (uniform(stream) - 0.5);
                    // A disturbance of a alone, which outlasts a trial.
                    disturbance = 0.8 * disturbance + 0.2 * (uniform(stream) - 0.5);
                    let disturbance = if trials > 100 { disturbance } else { 0.0 };
                    (
                        exp(speed) * (timing(stream) + disturbance),
                        exp(speed) * 0.31 * timing(stream),
                    )
                };
                let (a, b): (Vec<f64>, Vec<f64>) = (0..trials).map(|_| pair()).unzip();
                paired(&a, &b).estimate
            });
            assert!((0.93..0.975).contains(&share), "{trials} trials: {share}");
        }
    }

    #[test]
    fn unpaired_intervals_cover_timings_and_shares() {
        let timing_coverage = coverage(2.0, |stream| {
            let mut mean = |trials, scale| {
                let moments = (0..trials)
                    .map(|_| scale * timing(stream))
                    .collect::<Tally>()
                    .moments();
                SampledMean {
                    count: trials,
                    mean: moments.mean,
                    error: moments.standard_error().unwrap(),
                }
            };
            unpaired::ratio(mean(20, 1.0), mean(10, 2.0)).estimate
        });
        let share_coverage = coverage(0.5, |stream| {
            let mut share = |chance| {
                let share = (0..100).filter(|_| uniform(stream) < chance).count() as f64 / 100.0;
                Estimate::new(Some(share), Some(Interval::of_share(share, 100)))
            };
            of_estimates(share(0.9), share(0.45))
        });
        assert!(
            [timing_coverage, share_coverage]
                .iter()
                .all(|share| (0.93..0.975).contains(share)),
            "{timing_coverage} {share_coverage}"
        );
    }

    #[test]
    fn a_constant_ratio_has_no_width_and_a_lone_pair_no_interval() {
        let constant = paired(&[0.1, 0.7, f64::NAN], &[0.3, 2.1, 5.0]);
        assert_eq!((constant.count, constant.p_value), (2, None));
        assert_eq!(constant.estimate.low, constant.estimate.high);
        assert_eq!(paired(&[2.0], &[1.0]).estimate.low, None);
        assert_eq!(paired(&[0.0, 0.0], &[1.0, 2.0]).estimate.value, None);
    }
}
