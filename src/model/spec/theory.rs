//! Exact answers for a cell, which are known without running a trial.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::{Metric, Scale};

/// Exact answers for one cell, which the report sets beside the simulated ones.
///
/// ```
/// let two_coins = ludometer::Theory::default()
///     .mean("heads", 1.0)
///     .distribution("heads", vec![0.25, 0.5, 0.25])
///     .fact("most", 2)
///     .note("Both coins are fair.");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Theory {
    pub(crate) facts: BTreeMap<String, String>,
    pub(crate) means: BTreeMap<String, f64>,
    /// For each metric, the probability of each whole value from 0 up.
    pub(crate) shares: BTreeMap<String, Vec<f64>>,
    pub(crate) notes: Vec<String>,
}

impl Theory {
    /// Sets the value of a declared fact, for `facts.csv`. A fact that is not set is empty there.
    pub fn fact(mut self, name: &str, value: impl Display) -> Self {
        self.facts.insert(name.into(), value.to_string());
        self
    }

    /// Sets the true mean of a metric, over the trials that record it. It is ignored unless finite.
    pub fn mean(mut self, metric: &str, mean: f64) -> Self {
        if mean.is_finite() {
            self.means.insert(metric.into(), mean);
        }
        self
    }

    /// Sets the true distribution of a metric: `shares[k]` is the probability of the value `k`. The
    /// far tail may be left off. It is ignored unless all shares are finite.
    pub fn distribution(mut self, metric: &str, shares: Vec<f64>) -> Self {
        if shares.iter().all(|share| share.is_finite()) {
            self.shares.insert(metric.into(), shares);
        }
        self
    }

    /// Adds a sentence that the report's reader must see, such as "The goal is unreachable."
    pub fn note(mut self, sentence: impl Display) -> Self {
        self.notes.push(sentence.to_string());
        self
    }

    /// The true chance that a metric is a whole number from `low` to `high`, where that is known.
    pub(crate) fn share(&self, metric: &Metric, low: f64, high: f64) -> Option<f64> {
        if metric.scale == Scale::YesNo {
            return self
                .means
                .get(&metric.name)
                .map(|&yes| if low == 1.0 { yes } else { 1.0 - yes });
        }
        if low < 0.0 {
            return None;
        }
        let shares = self.shares.get(&metric.name)?;
        Some(
            shares
                .get(low.ceil() as usize..=high as usize)?
                .iter()
                .sum(),
        )
    }
}
