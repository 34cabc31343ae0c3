//! Findings on the growth factors that a kind's charts name, such as an effective branching factor.

use super::finding::{GrowthRates, RunFinding};
use crate::model::spec::{CellId, Chart, FactorId};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::results::Results;
use crate::stats::growth::{Growth, GrowthSeries, Noise, Stat};

/// One sentence has room for the rates of this many series.
const MAX_SERIES: usize = 2 * MAX_NAMED;

pub fn growth_rates(results: &Results) -> Vec<RunFinding<'_>> {
    let charts = results.study.charts.iter();
    charts
        .filter_map(|chart| rates_in_chart(results, chart))
        .map(RunFinding::GrowthRates)
        .collect()
}

fn rates_in_chart<'a>(results: &Results, chart: &'a Chart) -> Option<GrowthRates<'a>> {
    let study = &results.study;
    let name = chart.rate.as_ref()?;
    let x = study.factor(chart.x.as_ref()?)?;
    let metric = chart.metrics.first()?;
    let series_factors = results.varying_but(&[x]);
    let mut rates = Vec::new();
    for cells in study
        .group(&study.all_cells(), &series_factors)
        .iter()
        .take(MAX_SERIES)
    {
        if let Some(rate) = rate(results, cells, x, metric) {
            rates.push((cells[0], rate));
        }
    }
    if rates.is_empty() {
        return None;
    }
    Some(GrowthRates {
        name,
        series_factors,
        rates,
    })
}

/// The base that the growth fitter finds, or failing that the mean factor from first to last.
fn rate(results: &Results, cells: &[CellId], x: FactorId, metric: &str) -> Option<f64> {
    let point = |&cell: &CellId| {
        let mean = results.measurement(cell, &[x], metric, Stat::Mean)?;
        Some(mean.at(mean.sizes[0]))
    };
    let series = GrowthSeries::new(cells.iter().filter_map(point).collect(), Noise::Count);
    let [first, .., last] = series.points() else {
        return None;
    };
    let mean_factor = (last.value / first.value).powf(1.0 / (last.n - first.n));
    let rate = Growth::of(&series, None).base.unwrap_or(mean_factor);
    rate.is_finite().then_some(rate)
}
