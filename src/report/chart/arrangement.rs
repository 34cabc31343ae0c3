//! Decides which of a sweep's factors go on a chart's axis, into its series, and into its panels.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, Chart, FactorId, Role, Study, Value};
use crate::model::wording::listed;
use crate::pipeline::results::Selection;
use crate::report::draw::Axis;
use crate::support::console::grouped;

/// A figure with more panels, rows or series than these would be unreadable, so it is truncated.
const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 40;
const MAX_SERIES: usize = 40;
/// A numeric factor needs this many values to show a trend.
pub const MIN_SWEEP_LEVELS: usize = 3;
/// A sweep is geometric if its last value is at least this multiple of its first, and its median
/// lies within the first [`MAX_GEOMETRIC_MEDIAN`] of its range.
const MIN_GEOMETRIC_RATIO: f64 = 8.0;
const MAX_GEOMETRIC_MEDIAN: f64 = 0.25;

/// The part that each varying factor plays in a chart.
#[derive(Default)]
pub struct Arrangement {
    /// The numeric factor on the position axis. Without one, that axis lists the rows.
    pub x: Option<FactorId>,
    /// The factors whose values name the rows.
    pub rows: Vec<FactorId>,
    /// The factors whose values get different pens.
    pub series: Vec<FactorId>,
    /// The factors whose values get different panels.
    pub panels: Vec<FactorId>,
}

/// The cells of a figure, divided among its panels.
pub struct PanelCells {
    /// The cells of each panel.
    pub groups: Vec<Vec<CellId>>,
    /// A sentence for the footnote if some cells did not fit. Otherwise it is empty.
    pub truncation_note: String,
}

impl Arrangement {
    /// Arranges a chart of means. If it `has_several_metrics`, the metrics take the pens, and no
    /// factor is chosen for the series.
    pub fn for_means(shown: &Selection, chart: &Chart, has_several_metrics: bool) -> Self {
        let mut series = requested_series(shown, chart);
        let mut rest = without(&shown.varying, &series);
        let x = varying_factor(shown, &chart.x).or_else(|| longest_sweep(shown, &rest));
        let Some(x) = x else {
            return Self {
                series,
                ..Self::rows_by_role(shown.study, &rest)
            };
        };
        rest.retain(|&factor| factor != x);
        if numeric_levels(shown, x).is_empty() {
            return Self {
                series,
                ..Self::rows_by_factor(shown.study, x, &rest)
            };
        }
        if !has_several_metrics {
            series = choose_series(shown, x, series, &rest);
        }
        Self {
            x: Some(x),
            rows: Vec::new(),
            panels: without(&rest, &series),
            series,
        }
    }

    /// Arranges box plots. Each box needs its own row, so the series' factors also name rows.
    pub fn for_boxes(shown: &Selection, chart: &Chart) -> Self {
        let series = requested_series(shown, chart);
        let rest = without(&shown.varying, &series);
        let mut arrangement = match varying_factor(shown, &chart.x) {
            Some(x) => Self::rows_by_factor(shown.study, x, &without(&rest, &[x])),
            None => Self::rows_by_role(shown.study, &rest),
        };
        arrangement.rows.extend(&series);
        Self {
            series,
            ..arrangement
        }
    }

    /// Arranges histograms. Every factor but the requested series goes into the panels.
    pub fn for_histograms(shown: &Selection, chart: &Chart) -> Self {
        let series = requested_series(shown, chart);
        Self {
            panels: without(&shown.varying, &series),
            series,
            ..Self::default()
        }
    }

    /// Puts the factors with the role `World` into panels, and the others into rows. If there are
    /// no others, the worlds go into rows.
    fn rows_by_role(study: &Study, factors: &[FactorId]) -> Self {
        let (worlds, treatments): (Vec<FactorId>, Vec<FactorId>) = factors
            .iter()
            .partition(|&&factor| study.factors[factor].role == Role::World);
        if treatments.is_empty() {
            Self {
                rows: worlds,
                ..Self::default()
            }
        } else {
            Self {
                rows: treatments,
                panels: worlds,
                ..Self::default()
            }
        }
    }

    /// Puts `row_factor` into rows, and the `rest` into panels. If the rows are agents, their
    /// settings go into the rows with them.
    fn rows_by_factor(study: &Study, row_factor: FactorId, rest: &[FactorId]) -> Self {
        let role = |factor: FactorId| study.factors[factor].role;
        let (settings, panels): (Vec<FactorId>, Vec<FactorId>) = rest
            .iter()
            .partition(|&&factor| role(row_factor) == Role::Agent && role(factor) == Role::Setting);
        Self {
            rows: [vec![row_factor], settings].concat(),
            panels,
            ..Self::default()
        }
    }

    /// Divides the cells among panels, leaving out any series, panels and rows over the limits.
    pub fn split_into_panels(&self, shown: &Selection) -> PanelCells {
        let study = shown.study;
        let cells = limit_groups(study, &shown.cells, &self.series, MAX_SERIES);
        let groups: Vec<Vec<CellId>> = study
            .group(&cells, &self.panels)
            .iter()
            .take(MAX_PANELS)
            .map(|panel| limit_groups(study, panel, &self.rows, MAX_ROWS))
            .collect();
        let kept: usize = groups.iter().map(Vec::len).sum();
        let truncation_note = if kept < shown.cells.len() {
            format!(
                " Only the first {} of {} cells fit here.",
                grouped(kept as u64),
                grouped(shown.cells.len() as u64)
            )
        } else {
            String::new()
        };
        PanelCells {
            groups,
            truncation_note,
        }
    }

    /// Returns the axis that names the rows of a panel, and the cells of each row.
    pub fn row_axis(&self, study: &Study, cells: &[CellId]) -> (Axis, Vec<Vec<CellId>>) {
        let rows = study.group(cells, &self.rows);
        let names = rows
            .iter()
            .map(|row| self.row_name(study, row[0]))
            .collect();
        let axis = Axis {
            names,
            ..Axis::default()
        };
        (axis, rows)
    }

    /// Returns the name of a cell's row. If the rows differ in several settings of one agent, the
    /// agent's name is left out of each, so that a row takes one line.
    fn row_name(&self, study: &Study, cell: CellId) -> String {
        let name = study.nickname(cell, &self.rows);
        let owners = self.rows.iter().map(|&factor| {
            let factor = &study.factors[factor];
            let (owner, _) = factor.name.rsplit_once('.')?;
            (factor.role == Role::Setting).then_some(owner)
        });
        match owners.dedup().exactly_one() {
            Ok(Some(owner)) if self.rows.len() > 1 => {
                let name = name.replace(&format!(", {owner}."), ", ");
                name.replacen(&format!("{owner}."), "", 1)
            }
            _ => name,
        }
    }

    /// Returns a suffix for the title, such as " by size and agent".
    pub fn title_suffix(&self, study: &Study) -> String {
        let series = without(&self.series, &self.rows);
        let factors = self.x.iter().chain(&self.rows).chain(&series);
        let names: Vec<String> = factors
            .map(|&factor| study.factors[factor].name.clone())
            .collect();
        if names.is_empty() {
            String::new()
        } else {
            format!(" by {}", listed(&names))
        }
    }
}

/// Returns the factor called `name`, if it varies among the cells shown.
pub fn varying_factor(shown: &Selection, name: &Option<String>) -> Option<FactorId> {
    shown
        .study
        .factor(name.as_ref()?)
        .filter(|factor| shown.varying.contains(factor))
}

/// Returns the factor that the chart names as its series, if that varies, as a list.
fn requested_series(shown: &Selection, chart: &Chart) -> Vec<FactorId> {
    varying_factor(shown, &chart.series).into_iter().collect()
}

fn without(factors: &[FactorId], excluded: &[FactorId]) -> Vec<FactorId> {
    factors
        .iter()
        .copied()
        .filter(|factor| !excluded.contains(factor))
        .collect()
}

/// Groups `cells` by `factors`, and returns the cells of the first `max_groups` groups.
fn limit_groups(
    study: &Study,
    cells: &[CellId],
    factors: &[FactorId],
    max_groups: usize,
) -> Vec<CellId> {
    let groups = study.group(cells, factors);
    if groups.len() > max_groups {
        groups[..max_groups].concat()
    } else {
        cells.to_vec()
    }
}

/// Returns the numeric factor that makes the best x axis. Returns `None` if no two cells differ in
/// that factor alone, since there would be no line to draw.
fn longest_sweep(shown: &Selection, factors: &[FactorId]) -> Option<FactorId> {
    // A factor that every cell has beats one agent's setting. After that, the factor with more
    // values wins, and then the earlier one.
    let (_, longest) = factors
        .iter()
        .map(|&factor| (numeric_levels(shown, factor).len(), factor))
        .filter(|&(count, _)| count >= MIN_SWEEP_LEVELS)
        .max_by_key(|&(count, factor)| {
            let is_shared = shown.study.factors[factor].role != Role::Setting;
            (is_shared, count, Reverse(factor))
        })?;
    let lines = shown
        .study
        .group(&shown.cells, &without(&shown.varying, &[longest]));
    lines.iter().any(|line| line.len() > 1).then_some(longest)
}

/// Returns the factors that tell the lines along `x` apart: the `requested` ones, or else some of
/// the `rest` that need no more colours than the palette has.
fn choose_series(
    shown: &Selection,
    x: FactorId,
    requested: Vec<FactorId>,
    rest: &[FactorId],
) -> Vec<FactorId> {
    let study = shown.study;
    let fits_palette = |factors: &Vec<FactorId>| {
        !factors.is_empty() && study.group(&shown.cells, factors).len() <= PALETTE.len()
    };
    if requested.is_empty() {
        let mut treatments = rest.to_vec();
        treatments.retain(|&factor| study.factors[factor].role != Role::World);
        if fits_palette(&treatments) {
            return treatments;
        }
        let mut single_factors = rest.iter().map(|&factor| vec![factor]);
        return single_factors.find(fits_palette).unwrap_or_default();
    }
    // If x is one agent's setting, the other agents are drawn as level lines beside its curve.
    let extended = [requested.clone(), without(rest, &study.conditions())].concat();
    if study.factors[x].role == Role::Setting && fits_palette(&extended) {
        extended
    } else {
        requested
    }
}

/// Returns a factor's distinct values in ascending order, or nothing if any is not a number.
pub fn numeric_levels(shown: &Selection, factor: FactorId) -> Vec<f64> {
    let cells = shown.cells.iter().map(|&cell| &shown.study.cells[cell]);
    let numbers = cells
        .filter_map(|cell| cell.level(factor))
        .map(Value::number);
    let mut levels = numbers.collect::<Option<Vec<f64>>>().unwrap_or_default();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

/// Whether ascending `levels` grow roughly geometrically, so that a linear axis would crowd them.
pub fn is_geometric(levels: &[f64]) -> bool {
    let [first, .., last] = *levels else {
        return false;
    };
    let median = levels[(levels.len() - 1) / 2];
    first > 0.0
        && last >= MIN_GEOMETRIC_RATIO * first
        && median - first < MAX_GEOMETRIC_MEDIAN * (last - first)
}
