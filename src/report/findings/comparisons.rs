//! Findings on which of the rivals is ahead, and by how much.

use super::finding::{CostRatios, PairedGap, RunFinding};
use super::focus::{Focus, is_rival};
use crate::model::spec::{CellId, FactorId, Metric, MetricDirection, Role};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::analysis::{Analysis, Comparison};
use crate::pipeline::caveat::Conclusion;
use crate::pipeline::results::Results;
use crate::report::leading_metric::{leading_metric, leading_metric_among};

/// A p-value below this is called more than chance. It goes with the 95% intervals.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;

/// The gaps in the leading metric between neighbours in rank, from the top. If any of the user's
/// own agents plays, only its gaps are given. Cells that lack trials are left out.
pub fn gaps<'a>(analysis: &'a Analysis<'a>, focus: &Focus) -> Vec<RunFinding<'a>> {
    let study = &analysis.results.study;
    let Some(metric) = leading_metric(analysis.results) else {
        return Vec::new();
    };
    let ranked = focus.ranked(analysis.results, &metric.name);
    let has_own_agent = |&cell: &CellId| {
        let mut factors = focus.compared.iter();
        factors.any(|&factor| study.cells[cell].has_one_of(factor, &study.own_agents))
    };
    let only_own_agents = ranked.iter().any(has_own_agent);
    ranked
        .windows(2)
        .filter(|pair| !only_own_agents || pair.iter().any(has_own_agent))
        .take(MAX_NAMED - 1)
        .filter_map(|pair| gap(analysis, metric, pair[0], pair[1]))
        .map(RunFinding::Gap)
        .collect()
}

fn gap<'a>(
    analysis: &Analysis,
    metric: &'a Metric,
    higher: CellId,
    lower: CellId,
) -> Option<PairedGap<'a>> {
    let comparison = analysis.comparison(&metric.name, [higher, lower])?;
    if !is_rival(&analysis.results.study, comparison.pair.over) {
        return None;
    }
    let (low, high) = comparison.interval()?;
    let is_tested = |other: &&Comparison| other.metric == metric && other.p_value().is_some();
    Some(PairedGap {
        metric,
        higher,
        lower,
        estimate: comparison.estimate_for(higher),
        p_value: comparison.p_value()?,
        comparisons: analysis.comparisons.iter().filter(is_tested).count(),
        interval_excludes_zero: low > 0.0 || high < 0.0,
    })
}

/// A warning that the best of three or more agents or settings may owe its place to luck.
pub fn selection_bias<'a>(results: &'a Results, focus: &Focus) -> Option<RunFinding<'a>> {
    // The warning is about the highest mean, so a metric in which that is the best comes first.
    let is_marked = |metric: &Metric| metric.is_headline && !metric.is_rating();
    let is_score =
        |metric: &Metric| is_marked(metric) && metric.direction == MetricDirection::HigherIsBetter;
    let metric = leading_metric_among(results, is_score)
        .or_else(|| leading_metric_among(results, is_marked))?;
    let ranked = focus.ranked(results, &metric.name);
    let [best, second, _, ..] = ranked[..] else {
        return None;
    };
    let (low, high) = results.summary(best, &metric.name)?.interval()?;
    let (_, second_high) = results.summary(second, &metric.name)?.interval()?;
    let overlaps_second = low < second_high;
    let was_picked = |&factor: &FactorId| match results.study.factors[factor].role {
        Role::Setting => results.study.cells[best].level(factor).is_some() || overlaps_second,
        Role::Agent => overlaps_second,
        Role::World | Role::Treatment => false,
    };
    if low < high && focus.compared.iter().any(was_picked) {
        let candidates = ranked.len();
        return Some(RunFinding::SelectionBias {
            metric,
            best,
            candidates,
        });
    }
    None
}

/// The ratios between neighbours in the first measured metric, from the cheapest cell.
pub fn ratios<'a>(analysis: &'a Analysis<'a>, focus: &Focus) -> Vec<RunFinding<'a>> {
    let Some(first) = analysis.ratios.first() else {
        return Vec::new();
    };
    if analysis.results.study.has_clock() {
        return Vec::new();
    }
    let ranked = focus.ranked(analysis.results, &first.metric.name);
    // Along a sweep of sizes, it is no news that the smaller costs less.
    let only_rivals = ranked.len() > 2;
    ranked
        .windows(2)
        .rev()
        .filter_map(|pair| cost_ratios(analysis, pair[0], pair[1], only_rivals))
        .take(MAX_NAMED - 1)
        .map(RunFinding::Ratios)
        .collect()
}

fn cost_ratios<'a>(
    analysis: &'a Analysis<'a>,
    costlier: CellId,
    cheaper: CellId,
    only_rivals: bool,
) -> Option<CostRatios<'a>> {
    let results = analysis.results;
    let cells = [costlier, cheaper];
    let mut ratios = Vec::new();
    for comparison in &analysis.ratios {
        if comparison.is_between(cells)
            && (!only_rivals || is_rival(&results.study, comparison.pair.over))
        {
            ratios.push((comparison.metric, comparison.estimate_for(cheaper)));
        }
    }
    ratios.retain(|(_, ratio)| ratio.value.is_some());
    let &(metric, _) = ratios.first()?;
    // Failed and capped trials are named beside the number, so they need no objection.
    let conclusion = Conclusion {
        is_lower_bound: true,
        ..Conclusion::new(metric, &cells, false)
    };
    let has_one_trial = |cell| {
        let summary = results.summary(cell, &metric.name);
        summary.is_some_and(|summary| summary.count == 1)
    };
    Some(CostRatios {
        cheaper,
        costlier,
        ratios,
        is_single_trial: cells.into_iter().all(has_one_trial),
        objection: analysis.gate.objection(conclusion),
    })
}
