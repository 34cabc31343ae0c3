//! The rules by which a `[stop]` table ends a cell's trials early.

use crate::stats::sprt::{Pentanomial, Sprt};
use crate::stats::tally::Tally;

#[derive(Clone, Debug)]
pub enum StopRule {
    /// Stop once the metric's 95% interval reaches at most `within` on each side.
    Precision { metric: String, within: f64 },
    /// Stop once a sequential test passes or fails.
    Test(SequentialTest),
}

impl StopRule {
    /// The name of the metric that the rule looks at.
    pub fn metric(&self) -> &str {
        match self {
            Self::Precision { metric, .. } | Self::Test(SequentialTest { metric, .. }) => metric,
        }
    }
}

/// A test between two hypotheses about the mean of a score, which may be looked at after any trial.
#[derive(Clone, Debug)]
pub struct SequentialTest {
    pub metric: String,
    pub hypotheses: Sprt,
}

/// The evidence of a [`SequentialTest`] after some trials.
#[derive(Clone, Copy)]
pub struct TestState {
    pub log_likelihood_ratio: f64,
    /// How many trials had each of the five possible scores, from the lowest up.
    pub counts: Pentanomial,
    /// `None` while the test is undecided.
    pub has_passed: Option<bool>,
}

impl SequentialTest {
    /// The names that `stops.csv` gives to passing and to failing.
    pub const PASSED: &str = "stronger";
    pub const FAILED: &str = "not_stronger";

    pub fn state(&self, scores: &Tally) -> TestState {
        let mut counts = [0; 5];
        for bin in scores.bins() {
            counts[((4.0 * bin.low).round() as usize).min(4)] += bin.count;
        }
        let log_likelihood_ratio = if counts == [0; 5] {
            0.0
        } else {
            self.hypotheses.llr(counts)
        };
        TestState {
            log_likelihood_ratio,
            counts,
            has_passed: self.hypotheses.decide(log_likelihood_ratio),
        }
    }

    /// The log-likelihood ratios below which the test fails, and above which it passes.
    pub fn bounds(&self) -> (f64, f64) {
        self.hypotheses.bounds()
    }
}
