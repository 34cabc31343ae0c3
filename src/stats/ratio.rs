//! The ratio of two means, b ÷ a, with its 95% interval.

use libm::{exp, hypot, log};

use super::interval::{Estimate, p_value, t_quantile};

/// Neighbouring timings are alike, so many trials are pooled into this many stretches, which are not.
const BATCHES: u64 = 20;
/// A relative error below this is rounding.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    pub count: u64,
    /// It has no value unless the mean of a is above 0.
    pub estimate: Estimate,
    /// Of so great a departure from 1. A constant ratio has none.
    pub p_value: Option<f64>,
}

impl Ratio {
    pub fn bare(count: u64, a: f64, b: f64) -> Self {
        let estimate = Estimate::new((a > 0.0).then(|| b / a), None);
        Self {
            count,
            estimate,
            p_value: None,
        }
    }

    /// Student's interval about the logarithm, so that half and double are alike, and 0 is never passed.
    pub(super) fn with_error(self, error: f64, freedom: u64) -> Self {
        let Some(value) = self.estimate.value else {
            return self;
        };
        let t = t_quantile(freedom);
        let (low, high, departure) = match error / value {
            _ if error <= ROUNDING * value.abs() => (value, value, None),
            share if value > 0.0 => (
                value / exp(t * share),
                value * exp(t * share),
                Some(log(value) / share),
            ),
            _ => (
                value - t * error,
                value + t * error,
                Some((value - 1.0) / error),
            ),
        };
        let estimate = Estimate {
            value: Some(value),
            low: Some(low),
            high: Some(high),
        };
        Self {
            estimate,
            p_value: departure.map(|t| p_value(t, freedom)),
            ..self
        }
    }
}

/// The values of two cells in the same trials.
#[derive(Clone)]
pub struct PairedSums {
    trials: u64,
    /// The sums of a and of b, and the number of trials in them.
    batches: Vec<(f64, f64, u64)>,
}

impl PairedSums {
    pub fn new(trials: u64) -> Self {
        Self {
            trials,
            batches: vec![(0.0, 0.0, 0); trials.min(BATCHES) as usize],
        }
    }

    /// Adds the trials from `first` on, but for those where either value is NaN.
    pub fn add(&mut self, first: u64, a: &[f64], b: &[f64]) {
        let batches = self.batches.len() as u64;
        for (trial, (a, b)) in (first..=self.trials).zip(a.iter().zip(b)) {
            if !(a + b).is_nan() {
                let batch = &mut self.batches[((trial - 1) * batches / self.trials) as usize];
                *batch = (batch.0 + a, batch.1 + b, batch.2 + 1);
            }
        }
    }

    /// Of a and of b.
    pub fn means(&self) -> Option<(f64, f64)> {
        let (a, b, count) = self.totals();
        (count > 0).then(|| (a / count as f64, b / count as f64))
    }

    /// By the delta method, which needs only the spread of b − ratio · a.
    pub fn ratio(&self) -> Ratio {
        let (a, b, count) = self.totals();
        let (ratio, filled) = (
            Ratio::bare(count, a, b),
            self.batches.iter().filter(|batch| batch.2 > 0),
        );
        let batches = filled.clone().count() as f64;
        if batches < 2.0 {
            return ratio;
        }
        let squares: f64 = filled
            .map(|batch| ((batch.1 - b / a * batch.0) / a).powi(2))
            .sum();
        ratio.with_error(
            (squares * batches / (batches - 1.0)).sqrt(),
            batches as u64 - 1,
        )
    }

    fn totals(&self) -> (f64, f64, u64) {
        let add = |sum: (f64, f64, u64), batch: &(f64, f64, u64)| {
            (sum.0 + batch.0, sum.1 + batch.1, sum.2 + batch.2)
        };
        self.batches.iter().fold((0.0, 0.0, 0), add)
    }
}

/// From the interval of each alone (Zou and Donner's method), which suits shares near 0 or 1.
pub fn of_estimates(a: Estimate, b: Estimate) -> Estimate {
    let value = a
        .value
        .filter(|&a| a > 0.0)
        .zip(b.value)
        .map(|(a, b)| b / a);
    let bounds = || {
        let (a_low, a, a_high) = (a.low.filter(|&low| low > 0.0)?, a.value?, a.high?);
        let (b_low, b, b_high) = (b.low.filter(|&low| low >= 0.0)?, b.value?, b.high?);
        if b == 0.0 {
            return Some((0.0, b_high / a));
        }
        let (down, up) = (
            hypot(log(b / b_low), log(a_high / a)),
            hypot(log(b_high / b), log(a / a_low)),
        );
        Some((b / a / exp(down), b / a * exp(up)))
    };
    let (low, high) = bounds().unzip();
    Estimate { value, low, high }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::interval::Interval;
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

    /// A floor and a long tail, as a timing has.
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
                let (mut speed, mut lasting) = (0.0, 0.0);
                let mut pair = || {
                    speed = 0.9 * speed + 0.1 * (uniform(stream) - 0.5);
                    // A disturbance of a alone, which outlasts a trial.
                    lasting = 0.8 * lasting + 0.2 * (uniform(stream) - 0.5);
                    let lasting = if trials > 100 { lasting } else { 0.0 };
                    (
                        exp(speed) * (timing(stream) + lasting),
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
        let of_timings = coverage(2.0, |stream| {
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
        let of_shares = coverage(0.5, |stream| {
            let mut share = |chance| {
                let share = (0..100).filter(|_| uniform(stream) < chance).count() as f64 / 100.0;
                Estimate::new(Some(share), Some(Interval::of_share(share, 100)))
            };
            of_estimates(share(0.9), share(0.45))
        });
        assert!(
            [of_timings, of_shares]
                .iter()
                .all(|share| (0.93..0.975).contains(share)),
            "{of_timings} {of_shares}"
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
