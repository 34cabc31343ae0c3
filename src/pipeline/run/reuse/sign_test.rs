//! A sequential sign test of whether a random number has shifted since its trials were stored.
//!
//! If the code is unchanged, a repeated trial is as likely to come out above its stored value as
//! below it. The alternative is a shift, under which most differences go the same way.

/// The share of the differences that go the same way under a shift.
const SHARE_UNDER_SHIFT: f64 = 0.85;
/// A number that has this many ties for each difference, and as many again, has not shifted.
const TIES_FOR_EACH_DIFFERENCE: u32 = 8;
/// The log-likelihood ratio that shows a shift: ln 2,000, which takes 15 differences in a row.
/// Unchanged code reaches it less than once in 2,000 checks for each metric and direction.
const SHIFT_THRESHOLD: f64 = 7.6;
/// The log-likelihood ratio from which a shift is likely: ln 5.
const LIKELY_THRESHOLD: f64 = 1.6;
/// The log-likelihood ratio below which more trials are not worth their cost.
const NO_SHIFT_THRESHOLD: f64 = -1.5;
/// The fewest differences that show a shift in a run too small to reach [`SHIFT_THRESHOLD`].
/// A false alarm there costs only as many trials as the check did.
const MIN_UNANIMOUS: u32 = 5;

/// How the repeated trials compare with their stored values, for one metric.
#[derive(Default)]
pub struct SignTest {
    above: u32,
    below: u32,
    ties: u32,
}

impl SignTest {
    pub fn add(&mut self, stored: f64, repeated: f64) {
        if repeated > stored {
            self.above += 1;
        } else if repeated < stored {
            self.below += 1;
        } else {
            self.ties += 1;
        }
    }

    pub fn shows_shift(&self) -> bool {
        self.log_likelihood_ratio() >= SHIFT_THRESHOLD
    }

    /// Whether the evidence leans far enough towards a shift to be worth settling.
    pub fn suggests_shift(&self) -> bool {
        self.log_likelihood_ratio() >= LIKELY_THRESHOLD
    }

    pub fn rules_out_shift(&self) -> bool {
        let differences = self.above + self.below;
        self.log_likelihood_ratio() < NO_SHIFT_THRESHOLD
            || self.ties >= TIES_FOR_EACH_DIFFERENCE * (differences + 1)
    }

    /// Whether there are several differences, and all go the same way.
    pub fn is_unanimous(&self) -> bool {
        self.above.min(self.below) == 0 && self.above.max(self.below) >= MIN_UNANIMOUS
    }

    /// The evidence for a shift in the direction that most differences take.
    fn log_likelihood_ratio(&self) -> f64 {
        let majority = f64::from(self.above.max(self.below));
        let minority = f64::from(self.above.min(self.below));
        majority * (2.0 * SHARE_UNDER_SHIFT).ln()
            + minority * (2.0 * (1.0 - SHARE_UNDER_SHIFT)).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    /// How many of 10,000 checks of up to 200 trials find a shift in a number from 0 to 31.
    fn alarms(shift: f64) -> usize {
        let mut stream = Stream::new(1);
        let mut finds_shift = || {
            let mut test = SignTest::default();
            for trial in 1..=200 {
                test.add(stream.below(32) as f64, stream.below(32) as f64 + shift);
                if test.shows_shift() || (trial >= 3 && test.rules_out_shift()) {
                    break;
                }
            }
            test.shows_shift()
        };
        (0..10_000).filter(|_| finds_shift()).count()
    }

    #[test]
    fn a_shift_is_found_and_false_alarms_are_rare() {
        assert!(alarms(0.0) <= 20);
        assert!(alarms(30.0) >= 9_950 && alarms(-30.0) >= 9_950);
        assert!(alarms(16.0) >= 7_000);
    }
}
