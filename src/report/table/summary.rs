//! The columns of a metric's summary in one cell, for the CSV files, the page, the terminal and
//! the `table` command.

use std::io::{self, Write};

use super::csv::{CsvWriter, FactorFields};
use crate::model::spec::{CellId, Metric, Scale};
use crate::model::table::WARNING_HEADING;
use crate::model::table::{Field, TableColumn};
use crate::model::wording::{self, DisplayUnit};
use crate::pipeline::results::{MissingData, Results, Selection, Summary};
use crate::stats::spread::Spread;

/// How many digits a mean, its interval and its standard deviation are written with.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Full,
    /// As many digits as the interval justifies.
    Justified,
}

/// The summary of one metric in one cell.
pub struct SummaryRow<'a> {
    results: &'a Results,
    cell: CellId,
    metric: &'a Metric,
    summary: &'a Summary,
    precision: Precision,
}

type SummaryColumn<'a> = TableColumn<SummaryRow<'a>>;

/// The columns of `summary.csv` and `measurements.csv`, and of `table` as CSV or JSON.
pub fn data_columns<'a>() -> Vec<SummaryColumn<'a>> {
    vec![
        SummaryColumn::text("metric", |row| row.metric.name.clone()),
        SummaryColumn::text("unit", |row| row.metric.unit.clone()),
        count_column(),
        SummaryColumn::count("failed", |row| row.results.cells[row.cell].failed),
        SummaryColumn::number("mean", |row| row.rounded(row.summary.estimate().value)),
        SummaryColumn::number("sd", |row| row.rounded(row.summary.sd())),
        SummaryColumn::number("ci_low", |row| row.rounded(row.summary.estimate().low)),
        SummaryColumn::number("ci_high", |row| row.rounded(row.summary.estimate().high)),
        SummaryColumn::number("min", |row| Some(row.spread()?.min)),
        SummaryColumn::number("p05", |row| Some(row.spread()?.p05)),
        SummaryColumn::number("p25", |row| Some(row.spread()?.p25)),
        SummaryColumn::number("median", |row| Some(row.spread()?.median)),
        SummaryColumn::number("p75", |row| Some(row.spread()?.p75)),
        SummaryColumn::number("p95", |row| Some(row.spread()?.p95)),
        SummaryColumn::number("max", |row| Some(row.spread()?.max)),
        SummaryColumn::number("exact", |row| row.summary.exact()),
    ]
}

/// The columns of a metric's table in the page.
pub fn page_columns<'a>() -> Vec<SummaryColumn<'a>> {
    vec![
        SummaryColumn::formatted("mean", SummaryRow::mean),
        SummaryColumn::formatted("theory", SummaryRow::exact),
        SummaryColumn::formatted("sd", |row| row.amount(row.summary.sd())),
        SummaryColumn::formatted("min", |row| {
            row.amount(row.summary.range().map(|(min, _)| min))
        }),
        SummaryColumn::formatted("median", |row| row.amount(row.summary.median())),
        SummaryColumn::formatted("max", |row| {
            row.amount(row.summary.range().map(|(_, max)| max))
        }),
        count_column(),
        SummaryColumn::text(WARNING_HEADING, SummaryRow::warnings),
    ]
}

fn count_column<'a>() -> SummaryColumn<'a> {
    SummaryColumn::count("count", |row| row.summary.count)
}

impl<'a> SummaryRow<'a> {
    /// The row for `metric` in `cell`, or `None` if the cell does not have that metric.
    pub fn new(results: &'a Results, cell: CellId, metric: &'a Metric) -> Option<Self> {
        Some(Self {
            results,
            cell,
            metric,
            summary: results.summary(cell, &metric.name)?,
            precision: Precision::Full,
        })
    }

    /// The row for a cell of a selection, which may span several runs.
    pub fn in_selection(
        selection: &Selection<'a>,
        cell: CellId,
        metric: &'a Metric,
        precision: Precision,
    ) -> Option<Self> {
        let cell = selection.cell(cell);
        let row = Self::new(cell.results, cell.id, metric)?;
        Some(Self { precision, ..row })
    }

    pub fn has_values(&self) -> bool {
        self.summary.count > 0
    }

    pub fn missing_data(&self) -> MissingData {
        self.results.missing_data(self.cell, self.metric)
    }

    /// The mean with its interval.
    pub fn mean(&self) -> Field {
        Field::estimate(self.metric, self.summary.estimate())
    }

    /// The mean with its interval, and with footnote marks for any missing data.
    pub fn marked_mean(&self) -> Field {
        let mut field = self.mean();
        field.text += &self.missing_data().marks();
        field
    }

    /// The [marked mean](Self::marked_mean) in a given unit.
    pub fn marked_mean_in(&self, unit: &DisplayUnit) -> Field {
        let estimate = self.summary.estimate();
        let text = wording::estimate_in(unit, self.metric, estimate);
        Field::interval(text + &self.missing_data().marks(), estimate)
    }

    /// The mean, and the low and high ends of its interval.
    pub fn mean_and_ends(&self) -> [Option<f64>; 3] {
        let estimate = self.summary.estimate();
        [estimate.value, estimate.low, estimate.high].map(|number| self.rounded(number))
    }

    /// The exact mean that theory gives, or an empty field.
    pub fn exact(&self) -> Field {
        Field::number(self.summary.exact(), |exact| {
            wording::exact(self.metric, exact, self.summary.estimate())
        })
    }

    /// A statistic of single trials. It is left empty for a yes/no metric, where it tells nothing.
    fn amount(&self, value: Option<f64>) -> Field {
        if self.metric.scale == Scale::YesNo {
            return Field::default();
        }
        Field::number(value, |value| wording::amount(self.metric, value))
    }

    fn warnings(&self) -> String {
        let mut warnings = vec![self.missing_data().words()];
        if self.summary.is_implausible {
            warnings.push("far from exact".to_owned());
        }
        warnings.retain(|warning| !warning.is_empty());
        warnings.join(", ")
    }

    fn spread(&self) -> Option<Spread> {
        self.summary.spread()
    }

    fn rounded(&self, number: Option<f64>) -> Option<f64> {
        match self.precision {
            Precision::Full => number,
            Precision::Justified => Some(wording::justify(number?, self.summary.estimate())),
        }
    }
}

/// Writes the [`data_columns`] of the `metrics` in every selected cell.
pub fn write_csv(
    selection: &Selection,
    metrics: &[&Metric],
    precision: Precision,
    out: &mut dyn Write,
) -> io::Result<()> {
    let columns = data_columns();
    let mut writer = CsvWriter::new(out, selection.study, &columns)?;
    for &cell in &selection.cells {
        let factors = FactorFields::for_cell(selection.study, cell);
        for metric in metrics {
            if let Some(row) = SummaryRow::in_selection(selection, cell, metric, precision) {
                writer.write_row(&factors, &columns, &row)?;
            }
        }
    }
    writer.finish()
}
