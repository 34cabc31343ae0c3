//! The rules by which a `[stop]` table ends a cell's trials early.

use crate::stats::sprt::{Pentanomial, Sprt};
use crate::stats::tally::Tally;

/// The condition on which a cell's trials end.
#[derive(Clone, Debug)]
pub enum StopRule {
    /// Stop once the half-width of the metric's 95% interval is at most `within`.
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
    /// Whether the test has passed or failed. `None` while it is undecided.
    pub has_passed: Option<bool>,
}

impl SequentialTest {
    /// The decision in `stops.csv` for a test that has passed.
    pub const PASSED: &str = "stronger";
    /// The decision in `stops.csv` for a test that has failed.
    pub const FAILED: &str = "not_stronger";

    /// The test's evidence, given the tally of the scores so far.
    pub fn state(&self, scores: &Tally) -> TestState {
        // A score is 0, 1/4, 1/2, 3/4 or 1, so four times the score is its index.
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
