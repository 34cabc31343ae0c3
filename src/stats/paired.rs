//! Student's paired t-test, for two treatments that ran on the same seeds, and Holm's correction.

use super::interval::{Interval, p_value};
use super::tally::Tally;

/// An estimate of a mean difference, with its 95% interval and two-sided p-value.
pub struct Difference {
    pub count: u64,
    pub mean: Option<f64>,
    pub interval: Option<Interval>,
    /// The p-value, or `None` if there is nothing to test, as for a constant difference.
    pub p_value: Option<f64>,
}

/// Adds each `b - a` to `differences`, over the trials where neither is NaN.
pub fn tally(differences: &mut Tally, a: &[f64], b: &[f64]) {
    for (a, b) in a.iter().zip(b) {
        let difference = b - a;
        if difference.is_finite() {
            differences.add(difference, 1);
        }
    }
}

/// The paired t-test on `differences`.
///
/// `magnitude` is the largest absolute value among the original values, which bounds their rounding
/// error. `distinct` is the effective sample size, if some trials only repeat others.
pub fn test(differences: &Tally, magnitude: f64, distinct: Option<u64>) -> Difference {
    let all = differences.moments();
    let moments = all.with_effective_count(distinct);
    // A constant difference between fractions still varies by their rounding error.
    let rounding = 4.0 * f64::EPSILON * magnitude;
    let varies = moments.sd().is_some_and(|sd| sd > rounding);
    let mut difference = Difference {
        count: all.count,
        mean: (moments.count > 0).then_some(moments.mean),
        interval: None,
        p_value: None,
    };
    if let Some(error) = moments.standard_error() {
        if varies {
            difference.interval = Interval::of_mean(&moments);
            difference.p_value = Some(p_value(moments.mean / error, moments.count - 1));
        } else {
            difference.interval = Some(Interval {
                low: moments.mean,
                high: moments.mean,
            });
        }
    }
    difference
}

/// The paired t-test on two lists of values.
#[cfg(test)]
pub fn compare(a: &[f64], b: &[f64]) -> Difference {
    let mut differences = Tally::default();
    tally(&mut differences, a, b);
    let magnitude = a
        .iter()
        .chain(b)
        .map(|value| value.abs())
        .fold(0.0, f64::max);
    test(&differences, magnitude, None)
}

/// Adjusts p-values in place by Holm's method, which controls the family-wise error rate.
pub fn correct(mut p_values: Vec<&mut f64>) {
    p_values.sort_by(|a, b| a.total_cmp(b));
    let mut floor: f64 = 0.0;
    for (remaining, p_value) in (1..=p_values.len()).rev().zip(p_values) {
        floor = floor.max(*p_value * remaining as f64).min(1.0);
        *p_value = floor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_sleep_data_give_the_published_test() {
        let a = [
            0.7,
            -1.6,
            -0.2,
            -1.2,
            -0.1,
            3.4,
            3.7,
            0.8,
            0.0,
            2.0,
            f64::NAN,
        ];
        let b = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4, 9.0];
        let difference = compare(&a, &b);
        let interval = difference.interval.unwrap();
        assert_eq!(difference.count, 10);
        assert!(
            (interval.low - 0.700_114).abs() < 1e-6 && (interval.high - 2.459_886).abs() < 1e-6
        );
        assert!((difference.p_value.unwrap() - 0.002_833).abs() < 1e-6);
        assert_eq!(compare(&[1.0, 2.0], &[3.0, 4.0]).p_value, None);
        assert_eq!(compare(&[1.1, 2.1, 9.1], &[1.4, 2.4, 9.4]).p_value, None);
    }

    #[test]
    fn holm_multiplies_by_rank_and_never_falls() {
        let mut p_values = [0.04, 0.01, 0.03, 0.75];
        correct(p_values.iter_mut().collect());
        assert_eq!(p_values, [0.09, 0.04, 0.09, 0.75]);
    }
}
