//! How sizes are spaced.

use super::scout::effort;
use super::survey::{Survey, extrapolate};

/// A range with fewer doublings than this is cut into even steps, which suit an exponential.
const MIN_DOUBLINGS: u32 = 5;
const STEPS_TO_THE_TOP: u64 = 12;
/// A program that never gets slow is seen over the whole range, in this many strides.
const STRIDES: u32 = 7;

pub struct Ladder {
    first: u64,
    /// The largest rung that is known to be quick enough.
    top: u64,
    spacing: Spacing,
}

enum Spacing {
    /// A power of two, so that a buffer which doubles is as full at every size.
    Factor(u64),
    Step(u64),
}

impl Ladder {
    /// Up to where the sizes that have been scouted take about `target` seconds beyond start-up.
    pub fn new(survey: &Survey, target: f64) -> Self {
        let (first, last) = (survey.question.first, *survey.question.sizes.end());
        let largest = survey.largest();
        let efforts = || {
            survey
                .timed
                .keys()
                .map(|&n| (n, effort(survey, n).max(target / 50.0)))
        };
        // Between two scouted sizes an exponential can rise a thousandfold.
        let quick = efforts()
            .rfind(|&(_, effort)| effort <= target)
            .map_or(first, |(n, _)| n);
        let between = (1..=32)
            .map(|part| quick + (largest - quick) / 32 * part + (largest - quick) % 32 * part / 32);
        let reach = between
            .take_while(|&n| extrapolate(efforts(), n) <= target)
            .last()
            .unwrap_or(quick);
        Self::between(first, reach, reach == last)
    }

    fn between(first: u64, reach: u64, is_whole_range: bool) -> Self {
        let doublings = (reach / first).ilog2();
        if doublings < MIN_DOUBLINGS {
            let step = (reach / STEPS_TO_THE_TOP).min((reach - first) / 6).max(1);
            return Self {
                first,
                top: reach,
                spacing: Spacing::Step(step),
            };
        }
        let stride = if is_whole_range {
            (doublings / STRIDES).max(1)
        } else {
            1
        };
        Self {
            first,
            top: first << doublings,
            spacing: Spacing::Factor(1 << stride),
        }
    }

    /// At most `count` rungs up to the top, the lowest far enough down to show the start-up.
    pub fn rungs(&self, count: usize) -> Vec<u64> {
        let below = |&n: &u64| match self.spacing {
            Spacing::Factor(factor) => Some(n / factor),
            Spacing::Step(step) => n.checked_sub(step),
        };
        let down = std::iter::successors(Some(self.top), below).take_while(|&n| n >= self.first);
        let mut rungs: Vec<u64> = down.take(count).collect();
        rungs.reverse();
        rungs[0] = rungs[0].min((self.top / 5).max(self.first));
        rungs
    }

    pub fn above(&self, n: u64) -> u64 {
        match self.spacing {
            Spacing::Factor(factor) => n.saturating_mul(factor),
            Spacing::Step(step) => n.saturating_add(step),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polynomial_doubles_an_exponential_steps_and_a_constant_spans_the_range() {
        let rungs = |reach, is_whole_range| Ladder::between(4, reach, is_whole_range).rungs(7);
        assert_eq!(rungs(3_000, false), [32, 64, 128, 256, 512, 1_024, 2_048]);
        assert_eq!(rungs(25, false), [5, 15, 17, 19, 21, 23, 25]);
        assert_eq!(rungs(9, false), [4, 5, 6, 7, 8, 9]);
        assert_eq!(rungs(4, false), [4]);
        assert_eq!(
            rungs(1 << 30, true),
            [6, 10, 14, 18, 22, 26, 30].map(|power| 1 << power)
        );
    }
}
