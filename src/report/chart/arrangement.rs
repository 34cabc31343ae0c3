//! Fitting a chart to a sweep: which factors go along the axis, into colours, and into panels.

use std::cmp::Reverse;

use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, Chart, FactorId, Role, Study, Value};
use crate::model::wording::listed;
use crate::pipeline::results::Selection;
use crate::report::draw::Axis;
use crate::support::console::grouped;

const MAX_PANELS: usize = 12;
const MAX_ROWS: usize = 40;
const MAX_SERIES: usize = 40;

#[derive(Default)]
pub struct Arrangement {
    /// The numeric factor along the axis. Without one, the axis is a list of `rows`.
    pub x: Option<FactorId>,
    pub rows: Vec<FactorId>,
    pub series: Vec<FactorId>,
    pub panels: Vec<FactorId>,
}

impl Arrangement {
    /// With `has_own_series`, colours are taken by several metrics, and no factor gets them.
    pub fn of_means(shown: &Selection, chart: &Chart, has_own_series: bool) -> Self {
        let series = Vec::from_iter(swept(shown, &chart.series));
        let mut rest = but(&shown.varying, &series);
        let along = swept(shown, &chart.x).or_else(|| longest_sweep(shown, &rest));
        rest.retain(|&factor| Some(factor) != along);
        match along {
            None => Self {
                series,
                ..Self::in_rows(shown.study, &rest)
            },
            Some(x) if levels(shown, x).is_empty() => Self {
                series,
                ..Self::by_name(shown.study, x, &rest)
            },
            Some(x) => {
                let series = if has_own_series {
                    series
                } else {
                    series_along(shown, x, series, &rest)
                };
                Self {
                    x: Some(x),
                    rows: Vec::new(),
                    panels: but(&rest, &series),
                    series,
                }
            }
        }
    }

    /// Each box has a row, so the series are among the rows.
    pub fn of_boxes(shown: &Selection, chart: &Chart) -> Self {
        let series = Vec::from_iter(swept(shown, &chart.series));
        let rest = but(&shown.varying, &series);
        let mut arrangement = match swept(shown, &chart.x) {
            Some(x) => Self::by_name(shown.study, x, &but(&rest, &[x])),
            None => Self::in_rows(shown.study, &rest),
        };
        arrangement.rows.extend(&series);
        Self {
            series,
            ..arrangement
        }
    }

    pub fn of_histograms(shown: &Selection, chart: &Chart) -> Self {
        let series = Vec::from_iter(swept(shown, &chart.series));
        Self {
            panels: but(&shown.varying, &series),
            series,
            ..Self::default()
        }
    }

    /// Treatments in rows, and a panel for each world. With only one of the two, all in rows.
    fn in_rows(study: &Study, factors: &[FactorId]) -> Self {
        let (worlds, treatments): (Vec<FactorId>, Vec<FactorId>) = factors
            .iter()
            .partition(|&&factor| study.factors[factor].role == Role::World);
        let (rows, panels) = if treatments.is_empty() {
            (worlds, treatments)
        } else {
            (treatments, worlds)
        };
        Self {
            rows,
            panels,
            ..Self::default()
        }
    }

    /// A row for each value of `named`. A setting belongs with its agent's name.
    fn by_name(study: &Study, named: FactorId, rest: &[FactorId]) -> Self {
        let role = |factor: FactorId| study.factors[factor].role;
        let (settings, panels): (Vec<FactorId>, Vec<FactorId>) = rest
            .iter()
            .partition(|&&it| role(named) == Role::Agent && role(it) == Role::Setting);
        Self {
            rows: [vec![named], settings].concat(),
            panels,
            ..Self::default()
        }
    }

    /// The cells of each panel, and a sentence for the footnote if there are more than fit.
    pub fn split(&self, shown: &Selection) -> (Vec<Vec<CellId>>, String) {
        let (study, all) = (shown.study, shown.cells.len());
        let first = |cells: &[CellId], factors: &[FactorId], most: usize| {
            let groups = study.group(cells, factors);
            if groups.len() > most {
                groups[..most].concat()
            } else {
                cells.to_vec()
            }
        };
        let mut panels = study.group(&first(&shown.cells, &self.series, MAX_SERIES), &self.panels);
        panels.truncate(MAX_PANELS);
        panels
            .iter_mut()
            .for_each(|panel| *panel = first(panel, &self.rows, MAX_ROWS));
        let remark = match panels.iter().map(Vec::len).sum::<usize>() {
            some if some < all => {
                let [some, all] = [some, all].map(|count| grouped(count as u64));
                format!(" Only the first {some} of {all} cells fit here.")
            }
            _ => String::new(),
        };
        (panels, remark)
    }

    /// The axis of names for a panel's cells, and the cells of each row.
    pub fn row_axis(&self, study: &Study, cells: &[CellId]) -> (Axis, Vec<Vec<CellId>>) {
        let rows = study.group(cells, &self.rows);
        (
            Axis {
                names: rows
                    .iter()
                    .map(|row| study.nickname(row[0], &self.rows))
                    .collect(),
                ..Axis::default()
            },
            rows,
        )
    }

    /// Such as " by size and agent".
    pub fn by(&self, study: &Study) -> String {
        let factors = self
            .x
            .iter()
            .chain(&self.rows)
            .chain(self.series.iter().filter(|it| !self.rows.contains(it)));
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

/// The factor of that name, if it tells any of the cells apart.
pub fn swept(shown: &Selection, name: &Option<String>) -> Option<FactorId> {
    shown
        .study
        .factor(name.as_ref()?)
        .filter(|factor| shown.varying.contains(factor))
}

fn but(factors: &[FactorId], left_out: &[FactorId]) -> Vec<FactorId> {
    factors
        .iter()
        .copied()
        .filter(|factor| !left_out.contains(factor))
        .collect()
}

/// The number that makes the best axis, if some cells differ in it alone, and so make a line.
fn longest_sweep(shown: &Selection, factors: &[FactorId]) -> Option<FactorId> {
    let numeric = factors
        .iter()
        .map(|&factor| (levels(shown, factor).len(), factor));
    // A factor that every cell has beats one agent's setting.
    let rank = |&(count, factor): &(usize, FactorId)| {
        (
            shown.study.factors[factor].role != Role::Setting,
            count,
            Reverse(factor),
        )
    };
    let (_, longest) = numeric.filter(|&(count, _)| count >= 3).max_by_key(rank)?;
    let lines = shown
        .study
        .group(&shown.cells, &but(&shown.varying, &[longest]));
    lines.iter().any(|line| line.len() > 1).then_some(longest)
}

/// The factors that make the lines along `x`: those `asked` for, or else some of the `rest`.
fn series_along(
    shown: &Selection,
    x: FactorId,
    asked: Vec<FactorId>,
    rest: &[FactorId],
) -> Vec<FactorId> {
    let study = shown.study;
    let fits = |factors: &Vec<FactorId>| {
        !factors.is_empty() && study.group(&shown.cells, factors).len() <= PALETTE.len()
    };
    if asked.is_empty() {
        let treatments = rest
            .iter()
            .copied()
            .filter(|&it| study.factors[it].role != Role::World);
        let choices = [treatments.collect()]
            .into_iter()
            .chain(rest.iter().map(|&it| vec![it]));
        return choices.into_iter().find(fits).unwrap_or_default();
    }
    // Along one agent's setting, the others are level lines beside its curve.
    let all = [asked.clone(), but(rest, &study.conditions())].concat();
    if study.factors[x].role == Role::Setting && fits(&all) {
        all
    } else {
        asked
    }
}

/// A factor's values in rising order, or none unless all are numbers.
pub fn levels(shown: &Selection, factor: FactorId) -> Vec<f64> {
    let cells = shown.cells.iter().map(|&cell| &shown.study.cells[cell]);
    let numbers = cells
        .filter_map(|cell| cell.level(factor))
        .map(Value::number);
    let mut levels = numbers.collect::<Option<Vec<f64>>>().unwrap_or_default();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    levels
}

/// Whether a sweep multiplies more than it adds, so that a linear axis would crowd its start.
pub fn is_geometric(levels: &[f64]) -> bool {
    let [first, .., last] = *levels else {
        return false;
    };
    first > 0.0
        && last >= 8.0 * first
        && levels[(levels.len() - 1) / 2] - first < 0.25 * (last - first)
}
