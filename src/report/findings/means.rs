//! Findings on how a metric's mean differs from cell to cell.

use super::comparisons::{self, SIGNIFICANCE_LEVEL};
use super::finding::{RivalRanking, RunFinding, SweepStep, Trend};
use super::focus::{Focus, VaryingFactors};
use crate::model::spec::{CellId, FactorId, Metric};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::stats::interval::Estimate;

/// If rivals are compared under more conditions than this, only one condition gets a ranking.
const MAX_RANKINGS: usize = 2;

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

/// The most telling account of `metric` over the whole run: a trend, a ratio, rankings or extremes.
pub fn main_pattern<'a>(analysis: &'a Analysis<'a>, metric: &'a Metric) -> Vec<RunFinding<'a>> {
    let results = analysis.results;
    if metric.is_rating()
        && let Some(statement) = &analysis.contribution.rating_statement
    {
        return vec![RunFinding::FromExtension(statement)];
    }
    let means = highest_first(cell_means(results, metric, &results.study.all_cells()));
    if means.len() < 2 || results.constant(metric).is_some() {
        return overview(results, &Focus::new(results), metric)
            .into_iter()
            .collect();
    }
    if let Some(trend) = trend(results, metric, &means) {
        return vec![RunFinding::Trend(trend)];
    }
    let VaryingFactors { rivals, conditions } = VaryingFactors::new(results);
    let is_first_ratio_metric = analysis
        .ratios
        .first()
        .is_some_and(|first| first.metric == metric);
    if is_first_ratio_metric && !rivals.is_empty() {
        let mut ratios = comparisons::ratios(analysis, &Focus::new(results));
        if !ratios.is_empty() {
            ratios.truncate(1);
            return ratios;
        }
    }
    let cells = results.whole().having(&[metric]).cells;
    let mut groups = results.study.group(&cells, &conditions);
    groups.retain(|cells| cells.len() > 1);
    if groups.is_empty() {
        return vec![RunFinding::Extremes {
            metric,
            highest: means[0].cell,
            lowest: means[means.len() - 1].cell,
        }];
    }
    if groups.len() > MAX_RANKINGS {
        groups = groups
            .into_iter()
            .max_by_key(Vec::len)
            .into_iter()
            .collect();
    }
    groups
        .iter()
        .map(|cells| RunFinding::Ranking(ranking(analysis, metric, cells, &conditions)))
        .collect()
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

fn trend<'a>(results: &Results, metric: &'a Metric, means: &[CellMean]) -> Option<Trend<'a>> {
    let &[swept] = &results.varying[..] else {
        return None;
    };
    let mut points = Vec::new();
    for &mean in means {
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
    let mut change_per_step = None;
    if metric.is_rating()
        && let Some(step) = sweep_step(&levels)
        && let (Some(from), Some(to)) = (first.estimate.value, last.estimate.value)
    {
        change_per_step = Some((step, (to - from).abs() / (levels.len() - 1) as f64));
    }
    Some(Trend {
        metric,
        is_rising,
        first: first.cell,
        last: last.cell,
        change_per_step,
    })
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

fn ranking<'a>(
    analysis: &Analysis,
    metric: &'a Metric,
    cells: &[CellId],
    conditions: &[FactorId],
) -> RivalRanking<'a> {
    let means = highest_first(cell_means(analysis.results, metric, cells));
    let judged_gaps = if means.len() <= MAX_NAMED {
        MAX_NAMED
    } else {
        1
    };
    let neighbours = means.windows(2).take(judged_gaps);
    RivalRanking {
        metric,
        conditions: conditions.to_vec(),
        cells: means.iter().map(|mean| mean.cell).collect(),
        gaps_are_real: neighbours
            .map(|pair| is_gap_real(analysis, metric, pair[0], pair[1]))
            .collect(),
    }
}

/// Whether a gap is more than chance. Without a paired test, that is `Some(false)` if the intervals
/// overlap, and unknown if they do not.
fn is_gap_real(
    analysis: &Analysis,
    metric: &Metric,
    higher: CellMean,
    lower: CellMean,
) -> Option<bool> {
    let comparison = analysis.comparison(metric.recorded_name(), [higher.cell, lower.cell]);
    match comparison.and_then(|comparison| comparison.p_value()) {
        Some(p_value) => Some(p_value < SIGNIFICANCE_LEVEL),
        None if is_clearly_above(higher, lower) => None,
        None => Some(false),
    }
}

/// Whether the whole interval of `a` is above that of `b`.
fn is_clearly_above(a: CellMean, b: CellMean) -> bool {
    let low = a.estimate.low.or(a.estimate.value);
    let high = b.estimate.high.or(b.estimate.value);
    low.zip(high).is_some_and(|(low, high)| low > high)
}
