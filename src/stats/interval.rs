//! 95% confidence intervals, and tests for results that are too far from theory to be chance.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::tally::Moments;

/// The 97.5th percentile of the standard normal distribution.
pub const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;
/// Beyond this, Student's distribution equals the normal one to five figures, and statrs becomes
/// inaccurate.
const MAX_DEGREES_OF_FREEDOM: u64 = 100_000;
/// A proportion is implausible if the chance of so large a deviation is below e⁻¹⁴, about one in a
/// million.
const IMPLAUSIBLE_LOG_ODDS: f64 = 14.0;
/// A mean is implausible beyond this many standard errors. The limit is generous because skewed
/// values stray further than normal ones.
const IMPLAUSIBLE_STANDARD_ERRORS: f64 = 6.0;

/// Fewer values than this estimate their standard error too poorly to call a mean implausible.
const MIN_VALUES_TO_JUDGE: u64 = 30;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// A value and its 95% interval. Any part can be missing: the Elo rating of a player who won every
/// game has only a lower bound.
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

    /// A key for sorting. An estimate with only a lower bound sorts above every value, and any
    /// other without a value sorts below.
    pub fn rank(self) -> f64 {
        self.value.unwrap_or(if self.low.is_some() {
            f64::MAX
        } else {
            f64::MIN
        })
    }

    /// The estimate with an interval that also allows for an independent standard `error`.
    pub fn with_further_error(self, error: f64) -> Self {
        self.widened_by(NORMAL_QUANTILE * error)
    }

    /// The estimate with an interval that also allows for an independent error, whose own interval
    /// has this `half_width`.
    pub fn widened_by(self, half_width: f64) -> Self {
        let Some(value) = self.value else {
            return self;
        };
        let widen = |end: f64| libm::hypot(end - value, half_width);
        Self {
            value: self.value,
            low: self.low.map(|low| value - widen(low)),
            high: self.high.map(|high| value + widen(high)),
        }
    }

    /// The reciprocal of a positive estimate, such as a ratio. An end that is not positive has none.
    pub fn inverse(self) -> Option<Self> {
        let inverse = |number: Option<f64>| number.filter(|&number| number > 0.0).map(f64::recip);
        Some(Self {
            value: Some(inverse(self.value)?),
            low: inverse(self.high),
            high: inverse(self.low),
        })
    }

    /// Whether the whole interval is on one side of `value`.
    pub fn excludes(self, value: f64) -> bool {
        self.low.is_some_and(|low| low > value) || self.high.is_some_and(|high| high < value)
    }

    /// This estimate minus `other`, where their errors have this `correlation`. The interval is
    /// Zou's (MOVER), which keeps any asymmetry of the two intervals.
    pub fn minus(self, other: Self, correlation: f64) -> Option<Self> {
        let combine = |one: f64, another: f64| {
            let variance = one * one + another * another - 2.0 * correlation * one * another;
            variance.max(0.0).sqrt()
        };
        let (value, other_value) = (self.value?, other.value?);
        let difference = value - other_value;
        let below = combine(value - self.low?, other.high? - other_value);
        let above = combine(self.high? - value, other_value - other.low?);
        Some(Self {
            value: Some(difference),
            low: Some(difference - below),
            high: Some(difference + above),
        })
    }

    /// The two-sided p-value against 0, if this is Student's interval from `count` values.
    pub fn p_value(self, count: u64) -> Option<f64> {
        let half_width = (self.high? - self.low?) / 2.0;
        if count < 2 || half_width <= 0.0 {
            return None;
        }
        let error = half_width / t_quantile(count - 1);
        Some(p_value(self.value? / error, count - 1))
    }

    /// Applies an increasing function to the value and to both bounds.
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self {
            value: self.value.map(&change),
            low: self.low.map(&change),
            high: self.high.map(&change),
        }
    }
}

impl Interval {
    /// Student's t interval for a mean. It needs at least two values.
    pub fn of_mean(moments: &Moments) -> Option<Self> {
        let half_width = moments.standard_error()? * t_quantile(moments.count - 1);
        Some(Self {
            low: moments.mean - half_width,
            high: moments.mean + half_width,
        })
    }

    /// Wilson's score interval for a proportion of `count` trials.
    pub fn of_share(share: f64, count: u64) -> Self {
        let weight = NORMAL_QUANTILE * NORMAL_QUANTILE / count as f64;
        let centre = (share + weight / 2.0) / (1.0 + weight);
        let half_width =
            (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
        // Rounding must not leave a share of 0 or 1 just outside its own interval.
        Self {
            low: if share == 0.0 {
                0.0
            } else {
                centre - half_width
            },
            high: if share == 1.0 {
                1.0
            } else {
                centre + half_width
            },
        }
    }
}

/// The 95% upper bound on the probability of an outcome that never occurred in `count` trials. It
/// is about 3 ÷ `count`, which is known as the rule of three.
pub fn unseen_share(count: u64) -> f64 {
    1.0 - libm::pow(0.05, 1.0 / count as f64)
}

/// Student's t distribution, or `None` where the normal distribution should be used.
fn student(degrees_of_freedom: u64) -> Option<StudentsT> {
    if degrees_of_freedom > MAX_DEGREES_OF_FREEDOM {
        return None;
    }
    StudentsT::new(0.0, 1.0, degrees_of_freedom as f64).ok()
}

/// The 97.5th percentile of Student's t distribution.
pub(super) fn t_quantile(degrees_of_freedom: u64) -> f64 {
    student(degrees_of_freedom).map_or(NORMAL_QUANTILE, |t| portable(t.inverse_cdf(0.975)))
}

/// The two-sided p-value of the statistic `t`.
pub(super) fn p_value(t: f64, degrees_of_freedom: u64) -> f64 {
    match student(degrees_of_freedom) {
        Some(student) => portable(2.0 * student.sf(t.abs())),
        None => libm::erfc(t.abs() / std::f64::consts::SQRT_2),
    }
}

/// Rounds to eight significant figures, so that results are the same on every platform. statrs uses
/// the platform's `ln` and `exp`, whose last bits vary.
pub(super) fn portable(value: f64) -> f64 {
    format!("{value:.7e}")
        .parse()
        .expect("a number that was just printed")
}

/// Whether a proportion of `count` trials is too far from the `exact` one to be chance, by
/// Chernoff's bound.
pub fn is_implausible_share(share: f64, count: u64, exact: f64) -> bool {
    let divergence_term = |seen: f64, expected: f64| {
        if seen == 0.0 {
            0.0
        } else {
            seen * libm::log(seen / expected.max(1e-15))
        }
    };
    count as f64 * (divergence_term(share, exact) + divergence_term(1.0 - share, 1.0 - exact))
        > IMPLAUSIBLE_LOG_ODDS
}

/// Whether a sample mean is too far from the `exact` one to be chance.
pub fn is_implausible_mean(moments: &Moments, exact: f64) -> bool {
    if moments.count < MIN_VALUES_TO_JUDGE {
        return false;
    }
    let Some(error) = moments.standard_error() else {
        return false;
    };
    // Equal values may only mean that a rare other one has not turned up yet.
    let error = error.max(exact.abs() / moments.count as f64);
    (moments.mean - exact).abs() > IMPLAUSIBLE_STANDARD_ERRORS * error
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::paired;
    use crate::stats::tally::Tally;
    use crate::support::random::Stream;

    #[test]
    fn quantiles_and_wilson_match_the_tables() {
        for (degrees_of_freedom, quantile) in [
            (1, 12.7062),
            (9, 2.2622),
            (100, 1.9840),
            (99_999, 1.96),
            (1 << 40, 1.96),
        ] {
            assert!(
                (t_quantile(degrees_of_freedom) - quantile).abs() < 1e-4,
                "{degrees_of_freedom}"
            );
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
            let first = dice();
            let second = dice();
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
