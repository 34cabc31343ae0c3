//! Compares two proportions, by methods that are valid even for a handful of trials.

use libm::{exp, hypot, lgamma};

use super::interval::{Interval, NORMAL_QUANTILE};
use super::paired::Difference;

/// A proportion: `yes` successes in `count` trials.
#[derive(Clone, Copy)]
pub struct Share {
    pub yes: u64,
    pub count: u64,
}

/// The difference b − a between paired proportions. Of the `count` pairs, only b succeeds in
/// `gains`, and only a in `losses`.
///
/// This uses McNemar's exact test and Bonett and Price's interval. There is no p-value if no pair
/// differs.
pub fn paired(gains: u64, losses: u64, count: u64) -> Difference {
    let [gain, loss] = [gains, losses].map(|pairs| (pairs + 1) as f64 / (count + 2) as f64);
    let centre = gain - loss;
    let half_width =
        NORMAL_QUANTILE * ((gain + loss - centre * centre) / (count + 2) as f64).sqrt();
    let differing = gains + losses;
    let probability = |k| exp(log_choose(differing, k) - differing as f64 * std::f64::consts::LN_2);
    Difference {
        count,
        mean: (count > 0).then(|| (gains as f64 - losses as f64) / count as f64),
        interval: (count > 0).then(|| Interval {
            low: (centre - half_width).max(-1.0),
            high: (centre + half_width).min(1.0),
        }),
        p_value: (differing > 0)
            .then(|| two_sided_p_value((0..=gains.min(losses)).rev().map(probability))),
    }
}

/// The difference b − a between independent proportions. This uses Fisher's exact test, with its
/// smaller tail doubled, and Newcombe's interval.
pub fn unpaired(a: Share, b: Share) -> Difference {
    let [share_a, share_b] = [a, b].map(|share| share.yes as f64 / share.count as f64);
    let interval_a = Interval::of_share(share_a, a.count);
    let interval_b = Interval::of_share(share_b, b.count);
    let mean = share_b - share_a;
    let yeses = a.yes + b.yes;
    let trials = a.count + b.count;
    let (lower, higher) = if mean > 0.0 { (a, b) } else { (b, a) };
    let probability = |k| {
        exp(
            log_choose(lower.count, k) + log_choose(higher.count, yeses - k)
                - log_choose(trials, yeses),
        )
    };
    let possible = yeses.saturating_sub(higher.count)..=lower.yes;
    Difference {
        count: a.count.min(b.count),
        mean: Some(mean),
        interval: Some(Interval {
            low: mean - hypot(share_b - interval_b.low, interval_a.high - share_a),
            high: mean + hypot(interval_b.high - share_b, share_a - interval_a.low),
        }),
        p_value: (0 < yeses && yeses < trials)
            .then(|| two_sided_p_value(possible.rev().map(probability))),
    }
}

/// The natural logarithm of the binomial coefficient.
fn log_choose(n: u64, k: u64) -> f64 {
    lgamma(n as f64 + 1.0) - lgamma(k as f64 + 1.0) - lgamma((n - k) as f64 + 1.0)
}

/// Twice the sum of one tail. `probabilities` run outwards from the observed count, so the sum can
/// stop once they become negligible.
fn two_sided_p_value(probabilities: impl Iterator<Item = f64>) -> f64 {
    let mut tail = 0.0;
    for probability in probabilities {
        tail += probability;
        if probability <= tail * f64::EPSILON {
            break;
        }
    }
    super::interval::portable((2.0 * tail).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcnemars_test_is_the_binomial_sum() {
        assert_eq!(paired(4, 0, 10).p_value, Some(0.125));
        assert_eq!(paired(1, 7, 21).p_value, Some(2.0 * 9.0 / 256.0));
        assert_eq!(
            (paired(3, 3, 10).p_value, paired(0, 0, 10).p_value),
            (Some(1.0), None)
        );
        // 1.96 standard deviations from even.
        assert!((paired(500_980, 499_020, 9_000_000).p_value.unwrap() - 0.05).abs() < 2e-4);
    }

    /// Fagerland, Lydersen and Laake (2014), on airways before and after a transplant.
    #[test]
    fn the_paired_interval_is_the_published_one() {
        let Interval { low, high } = paired(1, 7, 21).interval.unwrap();
        assert!(
            (low + 0.508).abs() < 1e-3 && (high + 0.013).abs() < 1e-3,
            "{low} {high}"
        );
    }

    #[test]
    fn unpaired_shares_give_newcombes_interval_and_fishers_test() {
        // Newcombe (1998), 56 of 70 against 48 of 80.
        let found = unpaired(Share { yes: 48, count: 80 }, Share { yes: 56, count: 70 });
        let Interval { low, high } = found.interval.unwrap();
        assert!((low - 0.0524).abs() < 1e-4 && (high - 0.3339).abs() < 1e-4);
        // The lady tasting tea: 17 of the 70 ways are as good or better.
        let tea = unpaired(Share { yes: 1, count: 4 }, Share { yes: 3, count: 4 });
        assert!((tea.p_value.unwrap() - 34.0 / 70.0).abs() < 1e-7);
    }
}
