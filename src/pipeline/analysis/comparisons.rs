//! Comparing two cells trial by trial.

use rayon::prelude::*;

use super::pairs::Pair;
use super::side_by_side;
use crate::model::spec::Metric;
use crate::pipeline::results::{CellResults, Results, Summary};
use crate::stats::paired::{self, Difference};
use crate::stats::tally::Tally;
use crate::support::error::Result;

/// One metric in two cells that met the same worlds: a row of `comparisons.csv`.
/// [`Analysis`](crate::Analysis) has an example.
pub struct Comparison<'a> {
    results: &'a Results,
    pub(crate) pair: Pair,
    pub(crate) metric: &'a Metric,
    pub(crate) difference: Difference,
}

impl<'a> Comparison<'a> {
    /// The cells a and b, which differ in one treatment.
    pub fn cells(&self) -> (CellResults<'a>, CellResults<'a>) {
        [self.pair.a, self.pair.b]
            .map(|id| CellResults {
                results: self.results,
                id,
            })
            .into()
    }

    /// The name of the metric.
    pub fn metric(&self) -> &'a str {
        &self.metric.name
    }

    /// The mean of b − a, over the trials where both have a value.
    pub fn difference(&self) -> Option<f64> {
        self.difference.mean
    }

    /// The low and high ends of its 95% interval.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.difference
            .interval
            .map(|interval| (interval.low, interval.high))
    }

    /// From Student's paired test, or for a yes or no McNemar's, with Holm's correction
    /// among the comparisons of this metric.
    pub fn p_value(&self) -> Option<f64> {
        self.difference.p_value
    }
}

pub fn compare<'a>(results: &'a Results, pairs: &[Pair]) -> Result<Vec<Comparison<'a>>> {
    let metrics: Vec<&Metric> = results
        .metrics
        .iter()
        .filter(|metric| !metric.is_measured() && !metric.is_derived())
        .collect();
    let pairs = if metrics.is_empty() || !results.study.rows {
        &[]
    } else {
        pairs
    };
    let by_pair = pairs
        .par_iter()
        .map(|&pair| compare_pair(results, pair, &metrics));
    let mut comparisons: Vec<Comparison> = by_pair
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect();
    for metric in metrics {
        let of_metric = comparisons
            .iter_mut()
            .filter(|each| each.metric.name == metric.name);
        paired::correct(
            of_metric
                .filter_map(|each| each.difference.p_value.as_mut())
                .collect(),
        );
    }
    Ok(comparisons)
}

fn compare_pair<'a>(
    results: &'a Results,
    pair: Pair,
    metrics: &[&'a Metric],
) -> Result<Vec<Comparison<'a>>> {
    let comparison = |(&metric, differences): (&&'a Metric, Tally)| {
        let summaries = [
            results.summary(pair.a, &metric.name)?,
            results.summary(pair.b, &metric.name)?,
        ];
        let difference = side_by_side::test(
            metric,
            &differences,
            summaries.map(Summary::range),
            results.distinct([pair.a, pair.b]),
        );
        Some(Comparison {
            results,
            pair,
            metric,
            difference,
        })
    };
    let differences = side_by_side::differences(pair.sources(results), metrics)?;
    Ok(metrics
        .iter()
        .zip(differences)
        .filter_map(comparison)
        .collect())
}
