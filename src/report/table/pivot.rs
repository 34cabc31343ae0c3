//! Decides which cells share a row of the `table` command, which share a column, and their order.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::model::spec::{CellId, FactorId, Metric, MetricDirection, Role, Study};
use crate::pipeline::results::Selection;
use crate::stats::interval::Estimate;

/// An estimate that is only a bound, such as the rating of a clean sweep, sorts as this or as its
/// negative. It is beyond any real value, yet can be summed.
const BEYOND_ANY_VALUE: f64 = 1e100;

/// How the user wants a table arranged.
pub struct TableArrangement<'a> {
    /// The factors that come first in each row.
    pub rows: Vec<FactorId>,
    /// The factors whose values each get a column.
    pub columns: Vec<FactorId>,
    /// The metric that puts the best row first.
    pub sort_by: Option<&'a Metric>,
}

/// The selected cells, on a grid.
pub struct Pivot {
    pub row_factors: Vec<FactorId>,
    pub column_factors: Vec<FactorId>,
    /// One cell of each column, whose levels name it.
    pub columns: Vec<CellId>,
    pub rows: Vec<PivotRow>,
}

pub struct PivotRow {
    /// One cell of the row, whose levels name it.
    pub first: CellId,
    /// The row's cell in each column, if there is such a cell.
    pub cells: Vec<Option<CellId>>,
}

impl TableArrangement<'_> {
    pub fn is_pivot(&self) -> bool {
        !self.rows.is_empty() || !self.columns.is_empty()
    }

    /// Whether a factor that the user did not place goes into the columns. An agent's settings stay
    /// with the agent. Other factors go where the user named none, or else into the rows.
    fn goes_into_columns(&self, study: &Study, factor: FactorId) -> bool {
        let is_agent = |&factor: &FactorId| study.factors[factor].role == Role::Agent;
        if study.factors[factor].role == Role::Setting {
            if self.rows.iter().any(is_agent) {
                return false;
            }
            if self.columns.iter().any(is_agent) {
                return true;
            }
        }
        !self.rows.is_empty() && self.columns.is_empty()
    }
}

impl Pivot {
    pub fn new(selection: &Selection, arrangement: &TableArrangement) -> Self {
        let study = selection.study;
        let mut row_factors = arrangement.rows.clone();
        let mut column_factors = arrangement.columns.clone();
        let seats = study.seats();
        for factor in study.factors_but(&[&row_factors[..], &column_factors].concat()) {
            let varies = selection.varying.contains(&factor);
            // A match's numbers mean nothing without both its agents, even if those never change.
            let is_seat_of_a_match = seats.len() > 1 && seats.contains(&factor);
            if varies && arrangement.goes_into_columns(study, factor) {
                column_factors.push(factor);
            } else if varies || is_seat_of_a_match {
                row_factors.push(factor);
            }
        }

        let in_column_order = nested_order(selection, &column_factors);
        let column_groups = study.group(&in_column_order, &column_factors);
        let mut column_of = HashMap::new();
        for (index, group) in column_groups.iter().enumerate() {
            column_of.extend(group.iter().map(|&cell| (cell, index)));
        }
        let mut rows = Vec::new();
        let in_row_order = if arrangement.is_pivot() {
            nested_order(selection, &row_factors)
        } else {
            selection.cells.clone()
        };
        for group in study.group(&in_row_order, &row_factors) {
            let mut cells = vec![None; column_groups.len()];
            for cell in &group {
                cells[column_of[cell]] = Some(*cell);
            }
            let first = group[0];
            rows.push(PivotRow { first, cells });
        }
        if let Some(metric) = arrangement.sort_by {
            let key = |row: &PivotRow| sort_key(selection, row, metric);
            rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
        }
        Self {
            row_factors,
            column_factors,
            columns: column_groups.iter().map(|group| group[0]).collect(),
            rows,
        }
    }
}

/// The selected cells, ordered by the first of `factors`, then by the second, and so on. Numbers
/// ascend, and other levels keep the order that the config gave them.
fn nested_order(selection: &Selection, factors: &[FactorId]) -> Vec<CellId> {
    let mut cells = selection.cells.clone();
    for &factor in factors.iter().rev() {
        let level = |cell: &CellId| selection.study.cells[*cell].key(&[factor]);
        let levels: IndexSet<_> = selection.cells.iter().map(level).collect();
        cells.sort_by_cached_key(|cell| levels.get_index_of(&level(cell)));
        let number = |cell: &CellId| {
            let number = selection.study.cells[*cell].number(factor);
            number.unwrap_or(f64::NEG_INFINITY)
        };
        cells.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
    cells
}

/// A number that is lowest for the row with the best mean of `metric` over its columns. If neither
/// way is better, the highest mean comes first. A row with no value comes last.
fn sort_key(selection: &Selection, row: &PivotRow, metric: &Metric) -> f64 {
    let mut values = Vec::new();
    for &cell in row.cells.iter().flatten() {
        let summary = selection.summary(cell, metric);
        values.extend(summary.and_then(|summary| sortable_value(summary.estimate())));
    }
    if values.is_empty() {
        return f64::INFINITY;
    }
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    if metric.direction == MetricDirection::LowerIsBetter {
        mean
    } else {
        -mean
    }
}

fn sortable_value(estimate: Estimate) -> Option<f64> {
    match (estimate.value, estimate.low, estimate.high) {
        (Some(value), ..) => Some(value),
        (None, Some(_), _) => Some(BEYOND_ANY_VALUE),
        (None, None, Some(_)) => Some(-BEYOND_ANY_VALUE),
        (None, None, None) => None,
    }
}
