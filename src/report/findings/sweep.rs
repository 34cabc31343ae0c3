//! A sweep of many cells: their ranking, and how much each parameter matters.

use super::focus::{Focus, VaryingFactors, best_first, merit};
use crate::model::spec::{CellId, FactorId, Metric};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::analysis::{Analysis, Contrast};
use crate::pipeline::results::Results;
use crate::support::error::Result;

/// A sweep of one parameter is ranked if it has more named values than this.
const MAX_UNRANKED_NAMES: usize = 12;

pub struct Sweep<'a> {
    pub metric: &'a Metric,
    /// The cells of the `Focus` that have a value, the best first.
    pub ranked: Vec<CellId>,
    /// The factors that tell the cells apart.
    pub compared: Vec<FactorId>,
    /// The factors that vary in the run, but have one value in these cells.
    pub conditions: Vec<FactorId>,
    /// The largest first. There are none if only one parameter is swept.
    pub effects: Vec<ParameterEffect>,
}

/// The gap between a parameter's best value and its worst, on average over the other parameters.
pub struct ParameterEffect {
    pub factor: FactorId,
    /// A cell that has the best value.
    pub best: CellId,
    /// A cell that has the worst value.
    pub worst: CellId,
    /// The higher of the two against the lower.
    pub contrast: Contrast,
}

impl<'a> Sweep<'a> {
    /// Returns `None` if a sentence can name all the cells, or if they lie along one curve or
    /// differ only in size.
    pub fn new(analysis: &Analysis, metric: &'a Metric) -> Result<Option<Self>> {
        let results = analysis.results;
        let focus = Focus::new(results);
        let ranked = best_first(results, metric, &focus.cells);
        let is_sweep = match focus.compared[..] {
            [] => false,
            [only] => {
                ranked.len() > MAX_UNRANKED_NAMES
                    && results.study.cells[ranked[0]].number(only).is_none()
            }
            _ => ranked.len() > MAX_NAMED,
        };
        let is_of_sizes = VaryingFactors::new(results).are_all_sizes(&results.study);
        if !is_sweep || is_of_sizes || results.constant(metric).is_some() {
            return Ok(None);
        }
        Ok(Some(Self {
            metric,
            effects: effects(analysis, metric, &focus)?,
            ranked,
            compared: focus.compared,
            conditions: focus.fixed,
        }))
    }
}

fn effects(analysis: &Analysis, metric: &Metric, focus: &Focus) -> Result<Vec<ParameterEffect>> {
    let results = analysis.results;
    let mut grids = Vec::new();
    for &factor in &focus.compared {
        let grid = balanced_grid(results, metric, focus, factor);
        if focus.compared.len() > 1 && grid.len() > 1 {
            grids.push((factor, grid));
        }
    }
    // Any two values of any parameter might have come out as its best and its worst.
    let pair_count = |levels: usize| levels * (levels - 1) / 2;
    let candidates = grids.iter().map(|(_, grid)| pair_count(grid.len())).sum();
    let mut effects = Vec::new();
    for (factor, mut grid) in grids {
        grid.sort_by(|a, b| total(results, metric, a).total_cmp(&total(results, metric, b)));
        let (lowest, highest) = (&grid[0], &grid[grid.len() - 1]);
        let pairs: Vec<[CellId; 2]> = highest.iter().zip(lowest).map(|(&a, &b)| [a, b]).collect();
        let [mut best, mut worst] = pairs[0];
        if merit(metric, 1.0) < 0.0 {
            std::mem::swap(&mut best, &mut worst);
        }
        if let Some(contrast) = Contrast::mean(results, metric, &pairs, candidates)? {
            effects.push(ParameterEffect {
                factor,
                best,
                worst,
                contrast,
            });
        }
    }
    effects.sort_by(|a, b| {
        let [a, b] = [a, b].map(|effect| effect.contrast.estimate.rank());
        b.total_cmp(&a)
    });
    Ok(effects)
}

/// For each value of `factor`, its cells. The other parameters go through the same combinations in
/// each list, so a combination that lacks a value is left out.
fn balanced_grid(
    results: &Results,
    metric: &Metric,
    focus: &Focus,
    factor: FactorId,
) -> Vec<Vec<CellId>> {
    let study = &results.study;
    let mut cells = focus.cells.clone();
    cells.retain(|&cell| {
        study.cells[cell].level(factor).is_some() && results.mean(cell, &metric.name).is_some()
    });
    let levels = study.group(&cells, &[factor]).len();
    let mut grid = vec![Vec::new(); levels];
    for mut combination in study.group(&cells, &results.varying_but(&[factor])) {
        if combination.len() == levels {
            combination.sort_by_cached_key(|&cell| study.cells[cell].key(&[factor]));
            for (list, cell) in grid.iter_mut().zip(combination) {
                list.push(cell);
            }
        }
    }
    grid.retain(|list| !list.is_empty());
    grid
}

/// The sum of the means of `cells`. Measurements are compared by ratios, so their logarithms are summed.
fn total(results: &Results, metric: &Metric, cells: &[CellId]) -> f64 {
    let means = cells
        .iter()
        .filter_map(|&cell| results.mean(cell, &metric.name));
    if metric.is_measured() {
        means.map(libm::log).sum()
    } else {
        means.sum()
    }
}
