//! 95% intervals, and the test for a result that no interval should excuse.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::tally::Moments;

pub const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;
/// Beyond this, Student's distribution is the normal one to five figures, and statrs's goes wrong.
const MAX_FREEDOM: u64 = 100_000;
/// A share is implausible when the chance of one so far off is below e⁻¹⁴, about one in a million.
const IMPLAUSIBLE_LOG_ODDS: f64 = 14.0;
/// For a mean, in standard errors. Skewed values stray further than normal ones would.
const IMPLAUSIBLE_ERRORS: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A value and its 95% interval. Any part can be missing: a clean sweep has only a lower bound.
#[derive(Clone, Copy, Debug, Default)]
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

    pub fn negated(self) -> Self {
        Self {
            low: self.high,
            high: self.low,
            ..self
        }
        .map(|value| -value)
    }

    /// For sorting. A clean sweep has a bound and no value, and lies beyond every value.
    pub fn rank(self) -> f64 {
        self.value.unwrap_or(if self.low.is_some() {
            f64::MAX
        } else {
            f64::MIN
        })
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            value: self.value.map(&change),
            low: self.low.map(&change),
            high: self.high.map(&change),
        }
    }
}

impl Interval {
    /// Student's, for a mean of two or more values.
    pub fn of_mean(moments: &Moments) -> Option<Self> {
        let reach = moments.standard_error()? * t_quantile(moments.count - 1);
        Some(Self {
            low: moments.mean - reach,
            high: moments.mean + reach,
        })
    }

    /// Wilson's, for a share of `count` trials.
    pub fn of_share(share: f64, count: u64) -> Self {
        let weight = NORMAL_QUANTILE * NORMAL_QUANTILE / count as f64;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let reach =
            (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        // Rounding must not leave a share of 0 or 1 just outside its own interval.
        Self {
            low: if share == 0.0 { 0.0 } else { centre - reach },
            high: if share == 1.0 { 1.0 } else { centre + reach },
        }
    }
}

/// The share of all trials that may be unlike every one of `count` trials seen, at 95% confidence.
/// It is about 3 ÷ `count`, which is known as the rule of three.
pub fn unseen_share(count: u64) -> f64 {
    1.0 - libm::pow(0.05, 1.0 / count as f64)
}

fn student(freedom: u64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom as f64)
        .ok()
        .filter(|_| freedom <= MAX_FREEDOM)
}

pub(super) fn t_quantile(freedom: u64) -> f64 {
    student(freedom).map_or(NORMAL_QUANTILE, |t| portable(t.inverse_cdf(0.975)))
}

/// The two-sided chance of a statistic as far from 0 as `t`.
pub(super) fn p_value(t: f64, freedom: u64) -> f64 {
    match student(freedom) {
        Some(student) => portable(2.0 * student.sf(t.abs())),
        None => libm::erfc(t.abs() / std::f64::consts::SQRT_2),
    }
}

/// statrs uses the platform's `ln` and `exp`, whose last bits vary. Eight figures do not.
pub(super) fn portable(value: f64) -> f64 {
    format!("{value:.7e}")
        .parse()
        .expect("a number that was just printed")
}

/// Whether a share of `count` trials is too far from the true one to be luck (Chernoff's bound).
pub fn is_implausible_share(share: f64, count: u64, exact: f64) -> bool {
    let part = |seen: f64, expected: f64| {
        if seen == 0.0 {
            0.0
        } else {
            seen * libm::log(seen / expected.max(1e-15))
        }
    };
    count as f64 * (part(share, exact) + part(1.0 - share, 1.0 - exact)) > IMPLAUSIBLE_LOG_ODDS
}

/// The same for a mean. A few values say too little of their own spread to judge by.
pub fn is_implausible_mean(moments: &Moments, exact: f64) -> bool {
    let Some(error) = moments.standard_error().filter(|_| moments.count >= 30) else {
        return false;
    };
    // Equal values may only mean that a rare other one has not turned up yet.
    let error = error.max(exact.abs() / moments.count as f64);
    (moments.mean - exact).abs() > IMPLAUSIBLE_ERRORS * error
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::paired;
    use crate::stats::tally::Tally;
    use crate::support::random::Stream;

    #[test]
    fn quantiles_and_wilson_match_the_tables() {
        for (freedom, quantile) in [
            (1, 12.7062),
            (9, 2.2622),
            (100, 1.9840),
            (99_999, 1.96),
            (1 << 40, 1.96),
        ] {
            assert!((t_quantile(freedom) - quantile).abs() < 1e-4, "{freedom}");
        }
        assert!((p_value(2.2622, 9) - 0.05).abs() < 1e-5);
        // Newcombe (1998), 81 of 263 and 0 of 20.
        let Interval { low, high } = Interval::of_share(81.0 / 263.0, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
        let Interval { low, high } = Interval::of_share(0.0, 20);
        assert!(low == 0.0 && (high - 0.1611).abs() < 1e-4);
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100_and_none_is_called_implausible() {
        const SEEDS: u64 = 4_000;
        let mut covered = [0; 3];
        for seed in 0..SEEDS {
            let mut stream = Stream::keyed(5, seed);
            let mut dice = || {
                (0..60)
                    .map(|_| 1.0 + stream.below(6) as f64)
                    .collect::<Vec<_>>()
            };
            let (first, second) = (dice(), dice());
            let higher: Vec<f64> = first.iter().zip(&second).map(|(a, b)| a.max(*b)).collect();
            let moments = first.iter().copied().collect::<Tally>().moments();
            let low_share = first.iter().filter(|&&die| die <= 2.0).count() as f64 / 60.0;
            let cases = [
                (Interval::of_mean(&moments).unwrap(), 3.5),
                (Interval::of_share(low_share, 60), 1.0 / 3.0),
                (
                    paired::compare(&first, &higher).interval.unwrap(),
                    161.0 / 36.0 - 3.5,
                ),
            ];
            for (count, (interval, truth)) in covered.iter_mut().zip(cases) {
                *count += u64::from((interval.low..=interval.high).contains(&truth));
            }
            assert!(
                !is_implausible_mean(&moments, 3.5)
                    && !is_implausible_share(low_share, 60, 1.0 / 3.0)
            );
            assert!(is_implausible_mean(&moments, 1.0) && is_implausible_share(low_share, 60, 0.9));
        }
        for count in covered {
            assert!(
                (0.93..0.965).contains(&(count as f64 / SEEDS as f64)),
                "{covered:?}"
            );
        }
    }
}
