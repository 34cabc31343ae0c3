//! Findings on which cell is ahead, and by how much.
//!
//! The comparisons that matter are the best against the next, and the best against the control. The
//! control is the baseline of a check, or else the first that the config lists.

use super::finding::{CostRatios, Gap, RivalRanking, RunFinding};
use super::focus::{Focus, VaryingFactors, best_first, merit};
use crate::model::spec::{CellId, FactorId, Metric, MetricDirection, Role};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::caveat::Conclusion;
use crate::pipeline::results::Results;
use crate::support::error::Result;
use crate::support::group_by::group_by;

/// If rivals are compared under more conditions than this, only one condition gets a ranking.
const MAX_RANKINGS: usize = 2;
/// Exact means that differ by less than this share are equal but for rounding.
const EXACT_TOLERANCE: f64 = 1e-9;

/// The rankings by `metric` that a report quotes, each of at least two cells.
pub fn rankings<'a>(analysis: &Analysis, metric: &'a Metric) -> Result<Vec<RivalRanking<'a>>> {
    let results = analysis.results;
    let mut rankings = Vec::new();
    for listed in contests(results, metric) {
        let cells = best_first(results, metric, &listed);
        let compared = results.study.varying(&cells);
        let mut ranking = RivalRanking {
            metric,
            conditions: results.varying_but(&compared),
            compared,
            exact_best: exact_best(results, metric, &cells),
            cells,
            gaps: Vec::new(),
        };
        for pair in pairs_that_matter(results, &ranking) {
            ranking.gaps.extend(gap(analysis, &ranking, pair)?);
        }
        rankings.push(ranking);
    }
    Ok(rankings)
}

/// The groups of cells that are ranked, in the order of the config.
fn contests(results: &Results, metric: &Metric) -> Vec<Vec<CellId>> {
    let study = &results.study;
    let factors = VaryingFactors::new(results);
    let measured = results.whole().having(&[metric]).cells;
    let mut groups = study.group(&measured, &factors.conditions);
    groups.retain(|cells| cells.len() > 1);
    if let Some(size) = factors.size {
        groups = at_largest_sizes(results, groups, size, &factors.conditions);
    }
    let is_world = |&factor: &FactorId| study.factors[factor].role == Role::World;
    let mut focus = Focus::new(results);
    if groups.len() > MAX_RANKINGS && focus.compared.iter().any(is_world) {
        return groups
            .into_iter()
            .max_by_key(Vec::len)
            .into_iter()
            .collect();
    }
    if (1..=MAX_RANKINGS).contains(&groups.len()) {
        return groups;
    }
    // The conditions are the user's own choices, or all that varies, so they are ranked too.
    focus
        .cells
        .retain(|cell| measured.binary_search(cell).is_ok());
    if focus.cells.len() > 1 {
        vec![focus.cells]
    } else {
        Vec::new()
    }
}

/// Of the `groups` that differ only in their size, the one with the largest.
fn at_largest_sizes(
    results: &Results,
    groups: Vec<Vec<CellId>>,
    size: FactorId,
    conditions: &[FactorId],
) -> Vec<Vec<CellId>> {
    let cells = &results.study.cells;
    let mut others = conditions.to_vec();
    others.retain(|&factor| factor != size);
    let size_of = |group: &Vec<CellId>| cells[group[0]].number(size).unwrap_or_default();
    let sweeps = group_by(groups, |group| cells[group[0]].key(&others));
    sweeps
        .into_iter()
        .filter_map(|sweep| {
            sweep
                .into_iter()
                .max_by(|a, b| size_of(a).total_cmp(&size_of(b)))
        })
        .collect()
}

/// The cell that theory ranks first, if it gives the mean of every cell and no two tie for first.
fn exact_best(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<CellId> {
    let mut merits = Vec::new();
    for &cell in cells {
        let exact = results.summary(cell, &metric.name)?.exact()?;
        merits.push((cell, merit(metric, exact)));
    }
    merits.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let [(best, first), (_, second), ..] = merits[..] else {
        return None;
    };
    (first - second > EXACT_TOLERANCE * first.abs()).then_some(best)
}

/// The pairs of a better and a worse cell to compare. Cells that lack trials are left out.
fn pairs_that_matter(results: &Results, ranking: &RivalRanking) -> Vec<[CellId; 2]> {
    let study = &results.study;
    let mut cells = ranking.cells.clone();
    cells.retain(|&cell| results.cells[cell].is_complete());
    let [best, next, ..] = cells[..] else {
        return Vec::new();
    };
    let mut pairs = vec![[best, next]];
    let with_control = against_control(results, ranking, best);
    match with_control.filter(|pair| !pairs.contains(pair)) {
        Some(pair) => pairs.push(pair),
        None if cells.len() > 2 => pairs.push([best, cells[cells.len() - 1]]),
        None => {}
    }
    // Wherever the user's own agent ranks, it is compared with its neighbours.
    let has_own_agent = |&cell: &CellId| {
        let mut factors = ranking.compared.iter();
        factors.any(|&factor| study.cells[cell].has_one_of(factor, &study.own_agents))
    };
    for &pair in cells.array_windows() {
        if pairs.len() < MAX_NAMED && pair.iter().any(has_own_agent) && !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs
}

/// The `best` cell and the control, the better first, at the largest size that both were run at.
fn against_control(results: &Results, ranking: &RivalRanking, best: CellId) -> Option<[CellId; 2]> {
    let study = &results.study;
    let metric = ranking.metric;
    let factors = VaryingFactors::new(results);
    let mut size = ranking.conditions.clone();
    size.retain(|&factor| Some(factor) == factors.size);
    // The control may be a rival that stops short of the ranking's size.
    let mut fixed = ranking.conditions.clone();
    fixed.retain(|factor| !size.contains(factor) && !factors.rivals.contains(factor));
    let shared = study.cells[best].key(&fixed);
    let mut candidates = results.whole().having(&[metric]).cells;
    candidates.retain(|&cell| {
        results.cells[cell].is_complete() && study.cells[cell].key(&fixed) == shared
    });
    let mut checks = study.checks.iter();
    let control = match checks.find(|check| !check.against.is_empty()) {
        Some(check) => candidates
            .iter()
            .find(|&&cell| study.cells[cell].passes(&check.against))?,
        None => candidates.first()?,
    };
    let identity = results.varying_but(&size);
    let wanted = [best, *control].map(|cell| study.cells[cell].key(&identity));
    candidates.retain(|&cell| wanted.contains(&study.cells[cell].key(&identity)));
    let mut pairs = study.group(&candidates, &size);
    pairs.retain(|cells| cells.len() == 2);
    let size_of = |cells: &Vec<CellId>| study.cells[cells[0]].number(*size.first()?);
    let pair = pairs.iter().max_by(|a, b| {
        size_of(a)
            .partial_cmp(&size_of(b))
            .expect("sizes are finite")
    })?;
    best_first(results, metric, pair).try_into().ok()
}

fn gap<'a>(
    analysis: &Analysis,
    ranking: &RivalRanking<'a>,
    [better, worse]: [CellId; 2],
) -> Result<Option<Gap<'a>>> {
    let results = analysis.results;
    let metric = ranking.metric;
    let candidates = ranking.cells.len() - 1;
    let Some(contrast) = analysis.contrast(metric, better, worse, candidates)? else {
        return Ok(None);
    };
    let mut compared = results.varying.clone();
    compared.retain(|&factor| {
        let [a, b] = [better, worse].map(|cell| results.study.cells[cell].level(factor));
        a != b
    });
    Ok(Some(Gap {
        metric,
        better,
        worse,
        conditions: results.varying_but(&compared),
        compared,
        contrast,
    }))
}

/// The findings that state the gaps of `rankings`: as ratios for a measured metric, and otherwise
/// as differences.
pub fn gaps<'a>(
    analysis: &'a Analysis<'a>,
    rankings: &[RivalRanking<'a>],
) -> Result<Vec<RunFinding<'a>>> {
    let mut findings = Vec::new();
    for gap in rankings.iter().flat_map(|ranking| &ranking.gaps) {
        findings.push(if gap.metric.is_measured() {
            RunFinding::Ratios(cost_ratios(analysis, gap)?)
        } else {
            RunFinding::Gap(gap.clone())
        });
    }
    Ok(findings)
}

/// The ratio of a `gap`, and those of the other measured metrics in which the two cells differ.
fn cost_ratios<'a>(analysis: &'a Analysis<'a>, gap: &Gap<'a>) -> Result<CostRatios<'a>> {
    let cells = [gap.worse, gap.better];
    let mut others = Vec::new();
    for metric in &analysis.results.metrics {
        if metric.is_measured()
            && metric != gap.metric
            && let Some(contrast) = analysis.contrast(metric, gap.better, gap.worse, 1)?
            && (contrast.is_clear() || contrast.count == 1)
        {
            others.push((metric, contrast.estimate));
        }
    }
    // Failed and capped trials are named beside the number, so they need no objection.
    let conclusion = Conclusion {
        is_lower_bound: true,
        ..Conclusion::new(gap.metric, &cells, false)
    };
    Ok(CostRatios {
        gap: gap.clone(),
        others,
        objection: analysis.gate.objection(conclusion),
    })
}

/// A warning that the best of three or more agents or settings may owe its place to luck.
pub fn selection_bias<'a>(results: &Results, ranking: &RivalRanking<'a>) -> Option<RunFinding<'a>> {
    let metric = ranking.metric;
    let [best, second, _, ..] = ranking.cells[..] else {
        return None;
    };
    if metric.is_measured() || ranking.exact_best.is_some() {
        return None;
    }
    let (low, high) = results.summary(best, &metric.name)?.interval()?;
    let (second_low, second_high) = results.summary(second, &metric.name)?.interval()?;
    let overlaps_second = low < second_high && second_low < high;
    let is_a_choice = |&factor: &FactorId| results.study.factors[factor].role != Role::World;
    if low < high && overlaps_second && ranking.compared.iter().any(is_a_choice) {
        return Some(RunFinding::SelectionBias(ranking.clone()));
    }
    None
}

impl<'a> RivalRanking<'a> {
    /// Whether the first cell is better than the others, and not merely higher.
    pub fn has_direction(&self) -> bool {
        self.metric.direction != MetricDirection::Neither || self.metric.is_rating()
    }

    /// The best cell, if one direction is better and its lead over the next is more than chance.
    pub fn clear_winner(&self) -> Option<CellId> {
        let gap = self.gap_to(1)?;
        (self.has_direction() && gap.contrast.is_clear()).then_some(gap.better)
    }

    /// The gap from the best cell to the one at `rank`, which counts from 0, if they were compared.
    pub fn gap_to(&self, rank: usize) -> Option<&Gap<'a>> {
        let mut gaps = self.gaps.iter();
        gaps.find(|gap| gap.better == self.cells[0] && gap.worse == self.cells[rank])
    }
}
