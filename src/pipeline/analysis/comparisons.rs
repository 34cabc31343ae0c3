//! The paired comparisons among the cells of one run.

use rayon::prelude::*;

use super::pairs::Pair;
use super::two_cells::{Effect, TwoCells, correct_p_values};
use crate::model::spec::{CellId, Metric};
use crate::pipeline::results::{CellResults, Results};
use crate::support::error::Result;

/// Pairs are compared in batches, so that a large sweep never holds its comparisons twice.
const PAIRS_PER_BATCH: usize = 1_024;

/// One metric in two cells that met the same worlds: a row of `comparisons.csv`.
/// [`Analysis`](crate::Analysis) has an example.
pub struct Comparison<'a> {
    results: &'a Results,
    pub(crate) pair: Pair,
    pub(crate) metric: &'a Metric,
    pub(crate) effect: Effect,
}

impl<'a> Comparison<'a> {
    /// The cells a and b, which differ in one treatment.
    pub fn cells(&self) -> (CellResults<'a>, CellResults<'a>) {
        let TwoCells { a, b } = TwoCells::within(self.results, self.pair.a, self.pair.b);
        (a, b)
    }

    /// The name of the metric.
    pub fn metric(&self) -> &'a str {
        &self.metric.name
    }

    /// The mean of b − a, over the trials where both cells have a value.
    pub fn difference(&self) -> Option<f64> {
        self.effect.estimate.value
    }

    /// The low and high ends of the difference's 95% interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.effect.estimate.low.zip(self.effect.estimate.high)
    }

    /// The p-value of Student's paired test, or of McNemar's test for a yes/no metric, with Holm's
    /// correction among the comparisons of this metric.
    pub fn p_value(&self) -> Option<f64> {
        self.effect.p_value
    }

    /// Whether the cells were compared pair by pair, and not as independent samples.
    pub(crate) fn is_paired(&self) -> bool {
        TwoCells::within(self.results, self.pair.a, self.pair.b).is_paired()
    }

    /// Whether the comparison is between these two cells, in either order.
    pub(crate) fn is_between(&self, cells: [CellId; 2]) -> bool {
        cells == [self.pair.a, self.pair.b] || cells == [self.pair.b, self.pair.a]
    }
}

/// The rows of `comparisons.csv`: differences in the metrics that depend on the seed alone.
pub fn differences<'a>(results: &'a Results, pairs: &[Pair]) -> Result<Vec<Comparison<'a>>> {
    if !results.study.rows && results.study.replicates.is_empty() {
        return Ok(Vec::new());
    }
    compare_pairs(results, pairs, |metric| {
        !metric.is_measured() && !metric.is_rating()
    })
}

/// The rows of `ratios.csv`: ratios of the measured metrics.
pub fn ratios<'a>(results: &'a Results, pairs: &[Pair]) -> Result<Vec<Comparison<'a>>> {
    compare_pairs(results, pairs, Metric::is_measured)
}

fn compare_pairs<'a>(
    results: &'a Results,
    pairs: &[Pair],
    is_wanted: fn(&Metric) -> bool,
) -> Result<Vec<Comparison<'a>>> {
    let mut metrics: Vec<&Metric> = results.metrics.iter().collect();
    metrics.retain(|metric| is_wanted(metric));
    if metrics.is_empty() {
        return Ok(Vec::new());
    }
    let mut comparisons = Vec::with_capacity(pairs.len() * metrics.len());
    for batch in pairs.chunks(PAIRS_PER_BATCH) {
        let by_pair: Vec<Vec<Comparison>> = batch
            .par_iter()
            .map(|&pair| compare_pair(results, pair, &metrics))
            .collect::<Result<_>>()?;
        comparisons.extend(by_pair.into_iter().flatten());
    }
    correct_p_values(
        comparisons
            .iter_mut()
            .map(|comparison| (comparison.metric, &mut comparison.effect)),
    );
    Ok(comparisons)
}

/// Compares the two cells in each of the `metrics` that both have.
fn compare_pair<'a>(
    results: &'a Results,
    pair: Pair,
    metrics: &[&'a Metric],
) -> Result<Vec<Comparison<'a>>> {
    let effects = TwoCells::within(results, pair.a, pair.b).effects(metrics)?;
    let mut comparisons = Vec::new();
    for (&metric, effect) in metrics.iter().zip(effects) {
        if let Some(effect) = effect {
            comparisons.push(Comparison {
                results,
                pair,
                metric,
                effect,
            });
        }
    }
    Ok(comparisons)
}
