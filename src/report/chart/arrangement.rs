//! Fitting a chart to a sweep: which factors go along the axis, into colours, and into panels.

use std::cmp::Reverse;

use crate::console::grouped;
use crate::report::draw::{Axis, Pen};
use crate::results::Results;
use crate::scene::PALETTE;
use crate::spec::{ByCell, CellId, Chart, FactorId, Role, Study, Value};
use crate::wording::listed;

const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 40;

pub struct Arrangement {
    /// The numeric factor along the axis. Without one, the axis is a list of `rows`.
    pub x: Option<FactorId>,
    pub rows: Vec<FactorId>,
    pub series: Vec<FactorId>,
    pub panels: Vec<FactorId>,
}

impl Arrangement {
    /// With `has_own_series`, colours are taken by several metrics, and no factor gets them.
    pub fn new(results: &Results, chart: &Chart, has_own_series: bool) -> Self {
        let study = &results.study;
        let swept = |name: &Option<String>| {
            study.factor(name.as_ref()?).filter(|factor| results.varying.contains(factor))
        };
        let series = swept(&chart.series);
        let mut rest: Vec<FactorId> =
            results.varying.iter().copied().filter(|&factor| Some(factor) != series).collect();
        let along = swept(&chart.x).or_else(|| {
            let numeric = rest
                .iter()
                .map(|&factor| (levels(study, factor).len(), factor))
                .filter(|&(count, _)| count >= 3);
            // A factor that every cell has beats one agent's setting; then the longest sweep wins.
            let rank = |&(count, factor): &(usize, FactorId)| {
                (study.factors[factor].role != Role::Setting, count, Reverse(factor))
            };
            numeric
                .max_by_key(rank)
                .map(|(_, factor)| factor)
                .filter(|&factor| leaves_lines(results, factor))
        });
        rest.retain(|&factor| Some(factor) != along);
        let Some(x) = along.filter(|&factor| !levels(study, factor).is_empty()) else {
            return match along {
                Some(named) => {
                    // A setting belongs with its agent's name.
                    let is_ours = |&factor: &FactorId| {
                        study.factors[named].role == Role::Agent
                            && study.factors[factor].role == Role::Setting
                    };
                    let (settings, panels): (Vec<FactorId>, Vec<FactorId>) =
                        rest.into_iter().partition(is_ours);
                    Self {
                        x: None,
                        rows: [vec![named], settings].concat(),
                        series: Vec::from_iter(series),
                        panels,
                    }
                }
                None => Self { series: Vec::from_iter(series), ..Self::in_rows(study, &rest) },
            };
        };
        let treatments: Vec<FactorId> = rest
            .iter()
            .copied()
            .filter(|&factor| study.factors[factor].role != Role::World)
            .collect();
        let fits = |factors: &Vec<FactorId>| {
            !factors.is_empty() && study.group(&study.all_cells(), factors).len() <= PALETTE.len()
        };
        let choices = [treatments].into_iter().chain(rest.iter().map(|&factor| vec![factor]));
        let series = match series {
            // Along one agent's setting, the others are level lines beside its curve.
            Some(series) if study.factors[x].role == Role::Setting && !has_own_series => {
                let of_agents = rest.iter().filter(|factor| !study.conditions().contains(factor));
                let all: Vec<FactorId> = [series].iter().chain(of_agents).copied().collect();
                if fits(&all) { all } else { vec![series] }
            }
            Some(series) => vec![series],
            None => choices.filter(|_| !has_own_series).find(fits).unwrap_or_default(),
        };
        rest.retain(|factor| !series.contains(factor));
        Self { x: Some(x), rows: Vec::new(), series, panels: rest }
    }

    /// Treatments in rows, and a panel for each world. With only one of the two, all in rows.
    pub fn in_rows(study: &Study, factors: &[FactorId]) -> Self {
        let (worlds, treatments): (Vec<FactorId>, Vec<FactorId>) =
            factors.iter().partition(|&&factor| study.factors[factor].role == Role::World);
        let (rows, panels) =
            if treatments.is_empty() { (worlds, treatments) } else { (treatments, worlds) };
        Self { x: None, rows, series: Vec::new(), panels }
    }

    /// The cells of each panel, and a sentence for the caption if there are more than fit.
    pub fn split(&self, study: &Study, cells: &[CellId]) -> (Vec<Vec<CellId>>, String) {
        let mut panels = study.group(cells, &self.panels);
        panels.truncate(MAX_PANELS);
        for panel in panels.iter_mut().filter(|_| self.x.is_none()) {
            *panel = study.group(panel, &self.rows).into_iter().take(MAX_ROWS).flatten().collect();
        }
        let shown: usize = panels.iter().map(Vec::len).sum();
        let remark = match shown < cells.len() {
            true => format!(
                " Only the first {} of {} cells fit here.",
                grouped(shown as u64),
                grouped(cells.len() as u64)
            ),
            false => String::new(),
        };
        (panels, remark)
    }

    /// The axis of names for a panel's cells, and the cells of each row.
    pub fn row_axis(&self, study: &Study, cells: &[CellId]) -> (Axis, Vec<Vec<CellId>>) {
        let rows = study.group(cells, &self.rows);
        (
            Axis {
                names: rows.iter().map(|row| study.nickname(row[0], &self.rows)).collect(),
                ..Axis::default()
            },
            rows,
        )
    }

    /// Such as " by size and agent".
    pub fn by(&self, study: &Study) -> String {
        let factors = self.x.iter().chain(&self.rows).chain(&self.series);
        let names: Vec<String> =
            factors.map(|&factor| study.factors[factor].name.clone()).collect();
        if names.is_empty() { String::new() } else { format!(" by {}", listed(&names)) }
    }
}

/// Whether some cells differ in `factor` alone, so that there is a line to draw along it.
fn leaves_lines(results: &Results, factor: FactorId) -> bool {
    let study = &results.study;
    study
        .group(&study.all_cells(), &results.varying_but(&[factor]))
        .iter()
        .any(|group| group.len() > 1)
}

/// A factor's values in rising order, or none unless all are numbers.
pub fn levels(study: &Study, factor: FactorId) -> Vec<f64> {
    let numbers = study.cells.iter().filter_map(|cell| cell.level(factor)).map(Value::number);
    let mut levels = numbers.collect::<Option<Vec<f64>>>().unwrap_or_default();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

/// Whether a sweep multiplies more than it adds, so that a linear axis would crowd its start.
pub fn is_geometric(levels: &[f64]) -> bool {
    let [first, .., last] = *levels else { return false };
    first > 0.0
        && last >= 8.0 * first
        && levels[(levels.len() - 1) / 2] - first < 0.25 * (last - first)
}

/// A pen for each cell, by its values of `factors`. It is the same in every chart of the run.
pub fn pens(study: &Study, factors: &[FactorId]) -> ByCell<Pen> {
    let mut pens = ByCell::from(vec![Pen(0); study.cells.len()]);
    for (index, group) in study.group(&study.all_cells(), factors).into_iter().enumerate() {
        group.into_iter().for_each(|cell| pens[cell] = Pen(index));
    }
    pens
}
