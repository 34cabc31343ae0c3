//! How many times as much of a measured metric one cell takes as another.

use rayon::prelude::*;

use super::pairs::Pair;
use super::side_by_side;
use crate::model::spec::Metric;
use crate::pipeline::results::Results;
use crate::stats::paired;
use crate::stats::ratio::{PairedSums, Ratio};
use crate::support::error::Result;

/// A row of `ratios.csv`.
pub struct CellRatio<'a> {
    pub pair: Pair,
    pub metric: &'a Metric,
    pub ratio: Ratio,
}

pub fn find<'a>(results: &'a Results, pairs: &[Pair]) -> Result<Vec<CellRatio<'a>>> {
    let metrics: Vec<&Metric> = results
        .metrics
        .iter()
        .filter(|metric| metric.is_measured())
        .collect();
    let of_pair = |&pair: &Pair| -> Result<Vec<CellRatio>> {
        let row = |(&metric, sums): (&&'a Metric, PairedSums)| {
            results
                .summary(pair.a, &metric.name)
                .and(results.summary(pair.b, &metric.name))?;
            Some(CellRatio {
                pair,
                metric,
                ratio: sums.ratio(),
            })
        };
        let sums = side_by_side::sums(pair.sources(results), &metrics)?;
        Ok(metrics.iter().zip(sums).filter_map(row).collect())
    };
    let pairs = if metrics.is_empty() { &[] } else { pairs };
    let by_pair = pairs.par_iter().map(of_pair).collect::<Result<Vec<_>>>()?;
    let mut ratios: Vec<CellRatio> = by_pair.into_iter().flatten().collect();
    for metric in metrics {
        let of_metric = ratios
            .iter_mut()
            .filter(|each| each.metric.name == metric.name);
        paired::correct(
            of_metric
                .filter_map(|each| each.ratio.p_value.as_mut())
                .collect(),
        );
    }
    Ok(ratios)
}
