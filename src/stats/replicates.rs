//! Errors of estimates that are taken over a few replicates.

use super::interval::t_quantile;
use super::tally::{Moments, Tally};

/// Replicates are taken to vary together only if their sum varies this many standard errors more
/// than that of independent ones would.
const MIN_STANDARD_ERRORS_OF_EXCESS: f64 = 2.0;

/// The variance that replicates have in common from trial to trial, as they do when they all meet
/// the same worlds. It is their mean covariance, or 0 if chance could explain that.
///
/// `series` has each replicate's values by trial. A trial in which any is NaN is left out.
pub fn shared_variance(series: &[Vec<f64>]) -> f64 {
    let trials = series.iter().map(Vec::len).min().unwrap_or(0);
    let mut each = vec![Tally::default(); series.len()];
    let mut sums = Tally::default();
    for trial in 0..trials {
        let sum: f64 = series.iter().map(|values| values[trial]).sum();
        if sum.is_finite() {
            sums.add(sum, 1);
            for (tally, values) in each.iter_mut().zip(series) {
                tally.add(values[trial], 1);
            }
        }
    }
    let count = sums.moments().count;
    if count < 2 || series.len() < 2 {
        return 0.0;
    }
    let variance = |tally: &Tally| tally.moments().sd().map_or(0.0, |sd| sd * sd);
    let if_independent: f64 = each.iter().map(variance).sum();
    let excess = variance(&sums) - if_independent;
    let standard_error = if_independent * (2.0 / (count - 1) as f64).sqrt();
    if excess <= MIN_STANDARD_ERRORS_OF_EXCESS * standard_error {
        return 0.0;
    }
    excess / (series.len() * (series.len() - 1)) as f64
}

/// Half the width of the jackknife's 95% interval, from the `estimates` that each leave out one of
/// two or more replicates. For a mean, that interval is Student's.
pub fn jackknife_half_width(estimates: &[f64]) -> Option<f64> {
    let moments: Moments = estimates.iter().copied().collect::<Tally>().moments();
    let error = moments.standard_error()? * (moments.count - 1) as f64;
    Some(t_quantile(moments.count - 1) * error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn the_jackknife_of_a_mean_is_students_interval() {
        // 1, 2 and 6 have a standard deviation of √7, and t is 4.3027 for two degrees of freedom.
        let found = jackknife_half_width(&[4.0, 3.5, 1.5]).unwrap();
        assert!((found - 4.3027 * (7.0f64 / 3.0).sqrt()).abs() < 1e-3);
    }

    #[test]
    fn the_shared_variance_is_that_of_the_die_which_all_replicates_add() {
        let mut stream = Stream::keyed(1, 1);
        let mut dice = || -> Vec<f64> { (0..4_000).map(|_| stream.below(6) as f64).collect() };
        let common = dice();
        let mut series: Vec<Vec<f64>> = (0..4).map(|_| dice()).collect();
        assert_eq!(shared_variance(&series), 0.0);
        for values in &mut series {
            for (value, shared) in values.iter_mut().zip(&common) {
                *value += shared;
            }
        }
        assert!((shared_variance(&series) - 35.0 / 12.0).abs() < 0.25);
    }
}
