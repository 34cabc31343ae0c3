//! The sequential test of an Elo lead, over pairs of games: the pentanomial GSPRT of fishtest.

use std::f64::consts::{LN_10, SQRT_2};

use libm::log;

use super::elo;

/// How many pairs scored 0, ½, 1, 1½ and 2.
pub type Pentanomial = [u64; 5];
/// One number for each of the five scores that a pair can have.
type ByScore = [f64; 5];

/// The five scores of a pair, as a mean per game.
const SCORES: ByScore = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Replaces a count of 0, so that no score has zero probability.
const MIN_COUNT: f64 = 1e-3;
/// The limit on the fixed-point iterations for a normalized lead, in case they do not converge.
const MAX_REFITS: usize = 30;
/// The fixed-point iterations stop once the distribution changes by less than this in all.
const REFIT_TOLERANCE: f64 = 1e-12;
/// The search for a Lagrange multiplier stops at an interval this narrow.
const BISECTION_TOLERANCE: f64 = 1e-15;
/// Normalized Elo is the score's lead over ½, in standard deviations, times this over ln 10.
const NORMALIZED_ELO_SCALE: f64 = 800.0;

/// The parameters of a sequential probability ratio test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The Elo lead under the null hypothesis, that the agent is not stronger.
    pub elo0: f64,
    /// The Elo lead under the alternative hypothesis, that the agent is stronger.
    pub elo1: f64,
    /// The probability of passing an agent whose lead is `elo0`.
    pub alpha: f64,
    /// The probability of failing an agent whose lead is `elo1`.
    pub beta: f64,
    /// Whether the leads are in normalized Elo, which is scaled by the standard deviation of the
    /// scores.
    pub is_normalized: bool,
}

impl Sprt {
    /// The bounds on the log-likelihood ratio. The test fails below the first and passes above the
    /// second.
    pub fn bounds(&self) -> (f64, f64) {
        (
            log(self.beta / (1.0 - self.alpha)),
            log((1.0 - self.beta) / self.alpha),
        )
    }

    /// Whether the agent is stronger, or `None` if `llr` is still between the bounds.
    pub fn decide(&self, llr: f64) -> Option<bool> {
        let (low, high) = self.bounds();
        if llr >= high {
            Some(true)
        } else if llr <= low {
            Some(false)
        } else {
            None
        }
    }

    /// The log-likelihood ratio of the alternative hypothesis to the null one.
    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(MIN_COUNT));
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let [null, alternative] =
            [self.elo0, self.elo1].map(|lead| self.constrained_mle(&observed, lead));
        total * sum_over_scores(|score| observed[score] * log(alternative[score] / null[score]))
    }

    /// The maximum-likelihood distribution of scores among those with the given Elo `lead`.
    fn constrained_mle(&self, observed: &ByScore, lead: f64) -> ByScore {
        if !self.is_normalized {
            return mle_with_zero_mean(observed, SCORES.map(|score| score - elo::expected(lead)));
        }
        let deviations = SQRT_2 * lead * LN_10 / NORMALIZED_ELO_SCALE;
        let mut fitted = [0.2; 5];
        for _ in 0..MAX_REFITS {
            let mean = sum_over_scores(|score| fitted[score] * SCORES[score]);
            let variance = sum_over_scores(|score| fitted[score] * (SCORES[score] - mean).powi(2));
            let gap = |score: f64| {
                let sd = variance.sqrt() * (1.0 + (mean - score).powi(2) / variance) / 2.0;
                score - 0.5 - deviations * sd
            };
            let last =
                std::mem::replace(&mut fitted, mle_with_zero_mean(observed, SCORES.map(gap)));
            if sum_over_scores(|score| (fitted[score] - last[score]).abs()) < REFIT_TOLERANCE {
                break;
            }
        }
        fitted
    }
}

fn sum_over_scores(term: impl Fn(usize) -> f64) -> f64 {
    (0..SCORES.len()).map(term).sum()
}

/// The maximum-likelihood distribution among those under which `gaps` have a mean of 0. Its
/// Lagrange multiplier is found by bisection.
fn mle_with_zero_mean(observed: &ByScore, gaps: ByScore) -> ByScore {
    let share = |multiplier: f64, score: usize| observed[score] / (1.0 + multiplier * gaps[score]);
    let mut low = -gaps.into_iter().fold(f64::MIN_POSITIVE, f64::max).recip();
    let mut high = -gaps.into_iter().fold(-f64::MIN_POSITIVE, f64::min).recip();
    let multiplier = loop {
        let middle = low.midpoint(high);
        if high - low < BISECTION_TOLERANCE || middle == low || middle == high {
            break middle;
        }
        let mean_gap = sum_over_scores(|score| share(middle, score) * gaps[score]);
        if mean_gap > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    };
    std::array::from_fn(|score| share(multiplier, score))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    fn test(is_normalized: bool, elo0: f64, elo1: f64) -> Sprt {
        Sprt {
            elo0,
            elo1,
            alpha: 0.05,
            beta: 0.05,
            is_normalized,
        }
    }

    #[test]
    fn the_ratio_is_that_of_fishtest() {
        for (sprt, pairs, llr) in [
            (
                test(true, 0.0, 2.0),
                [365, 16_618, 36_229, 16_974, 390],
                2.250_368,
            ),
            (
                test(true, -1.75, 0.25),
                [127, 4_883, 10_712, 5_150, 104],
                3.010_154,
            ),
            (
                test(false, 0.5, 2.5),
                [223, 9_863, 21_279, 10_037, 246],
                -3.074_126,
            ),
            (test(false, 0.0, 20.0), [20, 0, 50, 0, 30], 0.823_522),
            (test(false, 0.0, 20.0), [0, 0, 100, 0, 0], -5.912_982),
        ] {
            assert!(
                (sprt.llr(pairs) - llr).abs() < 2e-6,
                "{pairs:?}: {}",
                sprt.llr(pairs)
            );
        }
    }

    #[test]
    fn any_counts_give_a_finite_ratio() {
        let mut stream = Stream::new(1);
        for round in 0..400 {
            let pairs = [(); 5].map(|()| [0, 0, 1, 7, 1_000_000][stream.below(5)]);
            let sprt = test(
                round % 2 == 0,
                [-200.0, 0.0][round / 2 % 2],
                [5.0, 200.0][round / 4 % 2],
            );
            assert!(sprt.llr(pairs).is_finite(), "{sprt:?} {pairs:?}");
        }
    }

    /// The share of tests that pass, with a look after every ten pairs.
    fn pass_rate(sprt: Sprt, score: f64, draws: f64) -> f64 {
        const TESTS: u64 = 2_000;
        let passes = |&seed: &u64| {
            let mut stream = Stream::new(seed);
            let mut pairs = [0; 5];
            let mut half_points = || match stream.unit() - (score - draws / 2.0) {
                ..0.0 => 2,
                rest => usize::from(rest < draws),
            };
            loop {
                for _ in 0..10 {
                    pairs[half_points() + half_points()] += 1;
                }
                if let Some(is_stronger) = sprt.decide(sprt.llr(pairs)) {
                    return is_stronger;
                }
            }
        };
        (0..TESTS).filter(passes).count() as f64 / TESTS as f64
    }

    #[test]
    fn both_error_rates_are_within_their_bounds() {
        for draws in [0.0f64, 0.6] {
            // A game's deviation is about √(1 − draws) / 2, and a normalized lead goes by that.
            let normalized = 0.5 + 50.0 * LN_10 / 800.0 * (1.0 - draws).sqrt() / 2.0;
            for (sprt, stronger) in [
                (test(false, 0.0, 30.0), elo::expected(30.0)),
                (test(true, 0.0, 50.0), normalized),
            ] {
                let errors = [
                    pass_rate(sprt, 0.5, draws),
                    1.0 - pass_rate(sprt, stronger, draws),
                ];
                assert!(
                    errors.iter().all(|rate| (0.02..=0.05).contains(rate)),
                    "{errors:?}"
                );
            }
        }
    }
}
