//! The table model: typed columns, and tables of formatted fields.
//!
//! `report/table/` defines the columns, and writes tables as text, LaTeX, Markdown, CSV or JSON.

use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::model::wording;
use crate::stats::interval::Estimate;
use crate::support::console::grouped;

/// The heading of the column that says what is wrong with a row.
pub const WARNING_HEADING: &str = "warning";
/// The start of the heading of a column of verdicts.
pub const VERDICT_HEADING: &str = "verdict on";

/// A column of a table whose rows are `R`: its heading, and how to get its value from a row.
pub struct TableColumn<R> {
    pub heading: &'static str,
    pub getter: Getter<R>,
}

/// A function from a row to its value in one column. The variant gives the column's type.
pub enum Getter<R> {
    Text(fn(&R) -> String),
    Count(fn(&R) -> u64),
    /// A number in full precision and in its base unit.
    Number(fn(&R) -> Option<f64>),
    /// A value that is formatted for people to read.
    Formatted(fn(&R) -> Field),
}

impl<R> TableColumn<R> {
    pub fn text(heading: &'static str, get: fn(&R) -> String) -> Self {
        let getter = Getter::Text(get);
        Self { heading, getter }
    }

    pub fn count(heading: &'static str, get: fn(&R) -> u64) -> Self {
        let getter = Getter::Count(get);
        Self { heading, getter }
    }

    pub fn number(heading: &'static str, get: fn(&R) -> Option<f64>) -> Self {
        let getter = Getter::Number(get);
        Self { heading, getter }
    }

    pub fn formatted(heading: &'static str, get: fn(&R) -> Field) -> Self {
        let getter = Getter::Formatted(get);
        Self { heading, getter }
    }

    /// The value of this column in `row`, formatted for people to read.
    pub fn field(&self, row: &R) -> Field {
        match self.getter {
            Getter::Text(get) => Field::text(get(row)),
            Getter::Count(get) => Field::count(get(row)),
            Getter::Number(get) => Field::number(get(row), |number| number.to_string()),
            Getter::Formatted(get) => get(row),
        }
    }
}

/// A table for people to read. Every row has one field for each heading.
#[derive(Clone, Default)]
pub struct Tabular {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Field>>,
    /// Sentences that go below the table.
    pub notes: Vec<String>,
}

/// One entry of a [`Tabular`]: the text that is shown, and the numbers behind that text.
#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    pub number: Option<f64>,
    /// The low and high ends of the number's confidence interval.
    pub interval: [Option<f64>; 2],
    /// What the number is an estimate of, if that is a metric.
    pub quantity: Option<Quantity>,
}

/// The name of a metric, and the unit that its numbers are stored in.
#[derive(Clone)]
pub struct Quantity {
    pub metric: String,
    pub unit: String,
}

impl Field {
    /// The text of a field whose value does not exist, where a blank could be misread.
    pub const NO_VALUE: &str = "–";

    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// A number as `format` writes it, or an empty field if there is no number.
    pub fn number(number: Option<f64>, format: impl FnOnce(f64) -> String) -> Self {
        Self {
            text: number.map(format).unwrap_or_default(),
            number,
            ..Self::default()
        }
    }

    pub fn count(count: u64) -> Self {
        Self::number(Some(count as f64), |_| grouped(count))
    }

    /// An estimate of `metric`, with its interval and in a suitable unit.
    pub fn estimate(metric: &Metric, estimate: Estimate) -> Self {
        let quantity = Quantity {
            metric: metric.name.clone(),
            unit: metric.unit.clone(),
        };
        Self {
            quantity: Some(quantity),
            ..Self::interval(wording::estimate(metric, estimate), estimate)
        }
    }

    /// An estimate that the caller has already formatted as `text`.
    pub fn interval(text: String, Estimate { value, low, high }: Estimate) -> Self {
        Self {
            text,
            number: value,
            interval: [low, high],
            quantity: None,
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
    /// A table with no rows yet, whose columns are the `factors` and then the other `headings`.
    pub fn with_factors(
        study: &Study,
        factors: &[FactorId],
        headings: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let mut table = Self {
            headings: study.names(factors),
            ..Self::default()
        };
        table.headings.extend(headings.into_iter().map(Into::into));
        table
    }

    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.headings.len()).rev() {
            if self.column(column).all(|field| field.text.is_empty()) {
                self.headings.remove(column);
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &Field> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// For each column, whether it holds numbers, which line up on the right.
    pub fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |field: &Field| field.number.is_some() || field.has_interval();
        (0..self.headings.len())
            .map(|column| self.column(column).any(is_numeric))
            .collect()
    }

    /// The headings, and then the texts of each row.
    pub fn texts(&self) -> Vec<Vec<String>> {
        let mut texts = vec![self.headings.clone()];
        for row in &self.rows {
            texts.push(row.iter().map(|field| field.text.clone()).collect());
        }
        texts
    }
}
