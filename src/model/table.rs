//! A table for people to read. The report writes it as text, HTML, LaTeX, Markdown or CSV.

use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::model::wording;
use crate::stats::interval::Estimate;
use crate::support::console::grouped;

#[derive(Clone, Default)]
pub struct Tabular {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Field>>,
    /// Sentences that go below it.
    pub notes: Vec<String>,
}

/// As it is shown, with the numbers behind it.
#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    pub number: Option<f64>,
    pub interval: [Option<f64>; 2],
}

impl Field {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// It is empty if there is no number.
    pub fn number(number: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        Self {
            text: number.map(show).unwrap_or_default(),
            number,
            ..Self::default()
        }
    }

    pub fn count(count: u64) -> Self {
        Self::number(Some(count as f64), |_| grouped(count))
    }

    pub fn estimate(metric: &Metric, estimate: Estimate) -> Self {
        Self::interval(wording::estimate(metric, estimate), estimate)
    }

    pub fn interval(text: String, Estimate { value, low, high }: Estimate) -> Self {
        Self {
            text,
            number: value,
            interval: [low, high],
        }
    }

    /// A cell's value of each of `factors`.
    pub fn levels(study: &Study, cell: CellId, factors: &[FactorId]) -> Vec<Self> {
        let level = |&factor: &FactorId| match study.cells[cell].level(factor) {
            Some(level) => Self {
                number: level.number(),
                ..Self::text(level.to_string())
            },
            None => Self::default(),
        };
        factors.iter().map(level).collect()
    }

    pub fn has_interval(&self) -> bool {
        self.interval != [None; 2]
    }
}

impl Tabular {
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.headings.len()).rev() {
            if self.column(column).all(|field| field.text.is_empty()) {
                self.headings.remove(column);
                self.rows.iter_mut().for_each(|row| _ = row.remove(column));
            }
        }
        self
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Field> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// For each column. Numbers line up on the right.
    pub fn are_numeric(&self) -> Vec<bool> {
        let is_numeric = |field: &Field| field.number.is_some() || field.has_interval();
        (0..self.headings.len())
            .map(|column| self.column(column).any(is_numeric))
            .collect()
    }

    /// The headings, and then each row.
    pub fn texts(&self) -> Vec<Vec<String>> {
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(|field| field.text.clone()).collect());
        [self.headings.clone()].into_iter().chain(rows).collect()
    }
}
