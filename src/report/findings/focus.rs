//! The cells that a report's findings are about.

use crate::model::spec::{CellId, FactorId, Metric, MetricDirection, Role, Study};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::results::Results;

/// Among several numbers that vary, one is taken for a size only if it grows by this factor.
const MIN_SIZE_SPAN: f64 = 8.0;

/// Whether a factor sets algorithms against each other. A size or a depth does not.
fn is_rival(study: &Study, factor: FactorId) -> bool {
    match study.factors[factor].role {
        Role::World => false,
        Role::Treatment => study.cells.iter().any(|cell| {
            cell.level(factor)
                .is_some_and(|level| level.number().is_none())
        }),
        Role::Agent | Role::Setting => true,
    }
}

/// The factors that vary in a run, by the part that they play.
pub struct VaryingFactors {
    /// The factors that set algorithms against each other.
    pub rivals: Vec<FactorId>,
    /// The conditions under which the rivals are compared.
    pub conditions: Vec<FactorId>,
    /// The condition that is the size of the problem, if one is.
    pub size: Option<FactorId>,
}

impl VaryingFactors {
    pub fn new(results: &Results) -> Self {
        let study = &results.study;
        let varying = results.varying.iter().copied();
        let (rivals, conditions): (Vec<_>, Vec<_>) =
            varying.partition(|&factor| is_rival(study, factor));
        let mut numbers = conditions.clone();
        numbers.retain(|&factor| study.cells.iter().all(|cell| cell.number(factor).is_some()));
        let size = match declared_size(study, &numbers) {
            None if !rivals.is_empty() => likely_size(study, &numbers, results.varying.len()),
            declared => declared,
        };
        Self {
            rivals,
            conditions,
            size,
        }
    }

    /// Whether nothing varies but the size of the problem. A claim may be over several sizes.
    pub fn are_all_sizes(&self, study: &Study) -> bool {
        let is_size = |factor: &FactorId| {
            let mut claims = study.claims.iter();
            self.size == Some(*factor) || claims.any(|claim| claim.over.contains(factor))
        };
        self.rivals.is_empty() && self.size.is_some() && self.conditions.iter().all(is_size)
    }
}

/// The one of the `numbers` that a claim is over, or that the kind charts costs against.
fn declared_size(study: &Study, numbers: &[FactorId]) -> Option<FactorId> {
    let claimed = study.claims.iter().flat_map(|claim| claim.over.clone());
    let charts = study.charts.iter();
    let charted = charts.filter_map(|chart| study.factor(chart.x.as_ref()?));
    claimed
        .chain(charted)
        .find(|factor| numbers.contains(factor))
}

/// The one of the `numbers` that looks like a size, among so many `varying` factors.
fn likely_size(study: &Study, numbers: &[FactorId], varying: usize) -> Option<FactorId> {
    if let ([only], 2) = (numbers, varying) {
        return Some(*only);
    }
    let span = |&factor: &FactorId| {
        let levels = || study.cells.iter().filter_map(|cell| cell.number(factor));
        let min = levels().fold(f64::MAX, f64::min);
        if min < 1.0 || levels().any(|level| level.fract() != 0.0) {
            return 0.0;
        }
        levels().fold(min, f64::max) / min
    };
    let widest = numbers.iter().max_by(|a, b| span(a).total_cmp(&span(b)))?;
    (span(widest) >= MIN_SIZE_SPAN).then_some(*widest)
}

/// The cells whose means the findings name. These are all the cells, unless many are measured at
/// several sizes. Then they are the cells of the largest size.
pub struct Focus {
    pub cells: Vec<CellId>,
    /// The factors that vary in the run, but have one value in these cells.
    pub fixed: Vec<FactorId>,
    /// The factors that tell these cells apart.
    pub compared: Vec<FactorId>,
}

impl Focus {
    pub fn new(results: &Results) -> Self {
        let study = &results.study;
        let mut cells = study.all_cells();
        if let Some(size) = VaryingFactors::new(results).size
            && results.varying.len() > 1
            && cells.len() > MAX_NAMED
        {
            let has_results = |&cell: &CellId| {
                let mut summaries = results.cells[cell].summaries();
                summaries.any(|summary| summary.count > 0)
            };
            let measured = cells.iter().copied().filter(has_results);
            let sizes = measured.filter_map(|cell| study.cells[cell].number(size));
            if let Some(largest) = sizes.reduce(f64::max) {
                cells.retain(|&cell| study.cells[cell].number(size) == Some(largest));
            }
        }
        let compared = study.varying(&cells);
        Self {
            fixed: results.varying_but(&compared),
            compared,
            cells,
        }
    }
}

/// Those of the `cells` that have a value of `metric`, the best first. Where neither direction is
/// better, the highest comes first.
pub fn best_first(results: &Results, metric: &Metric, cells: &[CellId]) -> Vec<CellId> {
    let mut ranked = Vec::new();
    for &cell in cells {
        if let Some(summary) = results.summary(cell, &metric.name)
            && summary.count > 0
        {
            ranked.push((cell, merit(metric, summary.estimate().rank())));
        }
    }
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranked.into_iter().map(|(cell, _)| cell).collect()
}

/// A value of `metric`, with its sign changed if lower is better.
pub fn merit(metric: &Metric, value: f64) -> f64 {
    if metric.direction == MetricDirection::LowerIsBetter {
        -value
    } else {
        value
    }
}
