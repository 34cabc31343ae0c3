//! Findings on how a metric's mean differs from cell to cell.

use super::comparisons;
use super::finding::{RunFinding, SweepStep, Trend};
use super::focus::{Focus, VaryingFactors};
use crate::model::spec::{CellId, Metric, MetricDirection};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;
use crate::support::error::Result;

#[derive(Clone, Copy)]
struct CellMean {
    cell: CellId,
    estimate: Estimate,
}

/// The means of `metric` in those of the `cells` that have a value of it.
fn cell_means(results: &Results, metric: &Metric, cells: &[CellId]) -> Vec<CellMean> {
    let mut means = Vec::new();
    for &cell in cells {
        if let Some(summary) = results.summary(cell, &metric.name)
            && summary.count > 0
        {
            let estimate = summary.estimate();
            means.push(CellMean { cell, estimate });
        }
    }
    means
}

fn highest_first(mut means: Vec<CellMean>) -> Vec<CellMean> {
    means.sort_by(|a, b| b.estimate.rank().total_cmp(&a.estimate.rank()));
    means
}

/// A metric's means in the cells of the `focus`, without any comparison.
pub fn overview<'a>(
    results: &Results,
    focus: &Focus,
    metric: &'a Metric,
) -> Option<RunFinding<'a>> {
    if let Some(value) = results.constant(metric) {
        return Some(RunFinding::Constant { metric, value });
    }
    let mut means = cell_means(results, metric, &focus.cells);
    if means.is_empty() {
        return None;
    }
    if means.len() <= MAX_NAMED {
        let cells = means.iter().map(|mean| mean.cell).collect();
        return Some(RunFinding::Means { metric, cells });
    }
    means.sort_by(|a, b| a.estimate.rank().total_cmp(&b.estimate.rank()));
    Some(RunFinding::MeanRange {
        metric,
        lowest: means.first()?.cell,
        highest: means.last()?.cell,
    })
}

/// The most telling account of `metric` over the whole run: a trend, ratios, rankings or extremes.
pub fn main_pattern<'a>(
    analysis: &'a Analysis<'a>,
    metric: &'a Metric,
) -> Result<Vec<RunFinding<'a>>> {
    let results = analysis.results;
    if metric.is_rating()
        && let Some(statement) = &analysis.contribution.rating_statement
    {
        return Ok(vec![RunFinding::FromExtension(statement)]);
    }
    let means = highest_first(cell_means(results, metric, &results.study.all_cells()));
    if means.len() < 2 || results.constant(metric).is_some() {
        return Ok(Vec::from_iter(overview(
            results,
            &Focus::new(results),
            metric,
        )));
    }
    if let Some(trend) = trend(analysis, metric)? {
        return Ok(vec![RunFinding::Trend(trend)]);
    }
    let rankings = comparisons::rankings(analysis, metric)?;
    if rankings.is_empty() || !has_a_best(results, metric) {
        return Ok(vec![RunFinding::Extremes {
            metric,
            highest: means[0].cell,
            lowest: means[means.len() - 1].cell,
        }]);
    }
    if metric.is_measured() && !results.study.has_clock() {
        let ratios = comparisons::gaps(analysis, &rankings)?;
        if !ratios.is_empty() {
            return Ok(ratios);
        }
    }
    Ok(rankings.into_iter().map(RunFinding::Ranking).collect())
}

/// Whether it makes sense to ask which cell is best in `metric`. It does not along a sweep of sizes
/// alone, or of one condition that has no better direction.
pub fn has_a_best(results: &Results, metric: &Metric) -> bool {
    let factors = VaryingFactors::new(results);
    let is_sweep_of_sizes = factors.are_all_sizes(&results.study);
    if !factors.rivals.is_empty() || (factors.conditions.len() > 1 && !is_sweep_of_sizes) {
        return true;
    }
    metric.direction != MetricDirection::Neither && (!is_sweep_of_sizes || results.cells.len() == 2)
}

/// The means of a family of metrics, in the first of the cells that have the most of them.
pub fn family<'a>(results: &'a Results, names: &[String]) -> Option<RunFinding<'a>> {
    let metrics_in = |cell: CellId| -> Vec<&'a Metric> {
        let metrics = names.iter().filter_map(|name| results.metric(name));
        metrics
            .filter(|metric| results.mean(cell, &metric.name).is_some())
            .collect()
    };
    // Reversed, because `max_by_key` keeps the last of equal cells and the first is wanted.
    let cell = results
        .cells
        .keys()
        .rev()
        .max_by_key(|&cell| metrics_in(cell).len())?;
    let metrics = metrics_in(cell);
    if metrics.is_empty() {
        return None;
    }
    Some(RunFinding::Family { cell, metrics })
}

/// The trend of `metric` along the one number that the run sweeps, if it has one.
pub fn trend<'a>(analysis: &Analysis, metric: &'a Metric) -> Result<Option<Trend<'a>>> {
    let results = analysis.results;
    let Some((mut trend, levels)) = steady_change(results, metric) else {
        return Ok(None);
    };
    let [higher, lower] = if trend.is_rising {
        [trend.last, trend.first]
    } else {
        [trend.first, trend.last]
    };
    if metric.is_rating()
        && let Some(step) = sweep_step(&levels)
        && let Some(contrast) = analysis.contrast(metric, higher, lower, 1)?
    {
        let steps = (levels.len() - 1) as f64;
        trend.change_per_step = Some((step, contrast.estimate.map(|change| change / steps)));
    }
    Ok(Some(trend))
}

/// A trend with no figure for each step yet, and the swept levels in order.
fn steady_change<'a>(results: &Results, metric: &'a Metric) -> Option<(Trend<'a>, Vec<f64>)> {
    let &[swept] = &results.varying[..] else {
        return None;
    };
    let mut points = Vec::new();
    for mean in cell_means(results, metric, &results.study.all_cells()) {
        points.push((results.study.cells[mean.cell].number(swept)?, mean));
    }
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let (levels, means): (Vec<f64>, Vec<CellMean>) = points.into_iter().unzip();
    // A trend needs at least three points.
    let [first, _, .., last] = means[..] else {
        return None;
    };
    let is_rising = is_clearly_above(last, first);
    if !is_rising && !is_clearly_above(first, last) {
        return None;
    }
    let turns_back = |pair: &[CellMean]| {
        if is_rising {
            is_clearly_above(pair[0], pair[1])
        } else {
            is_clearly_above(pair[1], pair[0])
        }
    };
    if means.windows(2).any(turns_back) {
        return None;
    }
    // A metric that falls and then slowly rises has a best value, which is the news.
    let is_beyond_an_end = |&mean: &CellMean| {
        let [low, high] = if is_rising {
            [first, last]
        } else {
            [last, first]
        };
        is_clearly_above(mean, high) || is_clearly_above(low, mean)
    };
    if means.iter().any(is_beyond_an_end) {
        return None;
    }
    let trend = Trend {
        metric,
        is_rising,
        first: first.cell,
        last: last.cell,
        change_per_step: None,
    };
    Some((trend, levels))
}

/// The step between the `levels`, or `None` if they are not evenly spaced.
fn sweep_step(levels: &[f64]) -> Option<SweepStep> {
    if levels.windows(2).all(|pair| pair[1] == pair[0] + 1.0) {
        Some(SweepStep::AddOne)
    } else if levels.windows(2).all(|pair| pair[1] == 2.0 * pair[0]) {
        Some(SweepStep::Double)
    } else {
        None
    }
}

/// Whether the whole interval of `a` is above that of `b`.
fn is_clearly_above(a: CellMean, b: CellMean) -> bool {
    let low = a.estimate.low.or(a.estimate.value);
    let high = b.estimate.high.or(b.estimate.value);
    low.zip(high).is_some_and(|(low, high)| low > high)
}
