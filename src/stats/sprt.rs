//! The sequential test of an Elo lead, over pairs of games: the pentanomial GSPRT of fishtest.

use std::f64::consts::{LN_10, SQRT_2};

use libm::log;

use super::elo;

/// How many pairs scored 0, ½, 1, 1½ and 2.
pub type Pentanomial = [u64; 5];
/// A number for each of those.
type ByScore = [f64; 5];

const SCORES: ByScore = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for a count of 0, so that no score is impossible.
const NEVER_SEEN: f64 = 1e-3;
const MAX_REFITS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The lead if the agent is not stronger, and if it is.
    pub elo0: f64,
    pub elo1: f64,
    /// The chances of passing an agent at `elo0`, and of failing one at `elo1`.
    pub alpha: f64,
    pub beta: f64,
    /// Leads are in normalized Elo, which goes by the scores' own deviation.
    pub is_normalized: bool,
}

impl Sprt {
    /// Of the log-likelihood ratio: below the first it fails, and above the second it passes.
    pub fn bounds(&self) -> (f64, f64) {
        (
            log(self.beta / (1.0 - self.alpha)),
            log((1.0 - self.beta) / self.alpha),
        )
    }

    /// Whether the agent is stronger, once that is known.
    pub fn decide(&self, llr: f64) -> Option<bool> {
        let (low, high) = self.bounds();
        (llr <= low || llr >= high).then_some(llr >= high)
    }

    pub fn llr(&self, pairs: Pentanomial) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(NEVER_SEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [null, other] = [self.elo0, self.elo1].map(|lead| self.likeliest(&seen, lead));
        total * sum(|score| seen[score] * log(other[score] / null[score]))
    }

    /// Among the distributions that have this lead.
    fn likeliest(&self, seen: &ByScore, lead: f64) -> ByScore {
        if !self.is_normalized {
            return tilted(seen, SCORES.map(|score| score - elo::expected(lead)));
        }
        let deviations = SQRT_2 * lead * LN_10 / 800.0;
        let mut fitted = [0.2; 5];
        for _ in 0..MAX_REFITS {
            let mean = sum(|score| fitted[score] * SCORES[score]);
            let variance = sum(|score| fitted[score] * (SCORES[score] - mean).powi(2));
            let gap = |score: f64| {
                let sd = variance.sqrt() * (1.0 + (mean - score).powi(2) / variance) / 2.0;
                score - 0.5 - deviations * sd
            };
            let last = std::mem::replace(&mut fitted, tilted(seen, SCORES.map(gap)));
            if sum(|score| (fitted[score] - last[score]).abs()) < 1e-12 {
                break;
            }
        }
        fitted
    }
}

fn sum(term: impl Fn(usize) -> f64) -> f64 {
    (0..SCORES.len()).map(term).sum()
}

/// The distribution nearest to what was `seen` under which `gaps` average 0.
fn tilted(seen: &ByScore, gaps: ByScore) -> ByScore {
    let share = |tilt: f64, score: usize| seen[score] / (1.0 + tilt * gaps[score]);
    let mut low = -gaps.into_iter().fold(f64::MIN_POSITIVE, f64::max).recip();
    let mut high = -gaps.into_iter().fold(-f64::MIN_POSITIVE, f64::min).recip();
    let tilt = loop {
        let middle = low.midpoint(high);
        if high - low < 1e-15 || middle == low || middle == high {
            break middle;
        }
        let mean_gap = sum(|score| share(middle, score) * gaps[score]);
        *(if mean_gap > 0.0 { &mut low } else { &mut high }) = middle;
    };
    std::array::from_fn(|score| share(tilt, score))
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
    fn passed(sprt: Sprt, score: f64, draws: f64) -> f64 {
        const TESTS: u64 = 2_000;
        let passes = |&seed: &u64| {
            let (mut stream, mut pairs) = (Stream::new(seed), [0; 5]);
            let mut half_points = || match stream.unit() - (score - draws / 2.0) {
                ..0.0 => 2,
                rest => usize::from(rest < draws),
            };
            loop {
                (0..10).for_each(|_| pairs[half_points() + half_points()] += 1);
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
                    passed(sprt, 0.5, draws),
                    1.0 - passed(sprt, stronger, draws),
                ];
                assert!(
                    errors.iter().all(|rate| (0.02..=0.05).contains(rate)),
                    "{errors:?}"
                );
            }
        }
    }
}
