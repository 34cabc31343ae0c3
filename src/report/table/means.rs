//! The output of the `table` command: means with their intervals, to the digits that those justify.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};

use super::json::JsonRow;
use super::pivot::{Pivot, TableArrangement};
use super::summary::{self, Precision, SummaryRow};
use crate::model::spec::{CellId, Metric, Scale, Value};
use crate::model::table::{Field, Tabular};
use crate::model::wording::{self, DisplayUnit};
use crate::pipeline::analysis::{Gate, caveat_messages};
use crate::pipeline::caveat::Caveat;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::{MissingData, Selection};
use crate::report::files::write_to_string;
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TableFormat {
    /// A LaTeX table that uses the booktabs package
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
    /// A document that pastes into Word
    Html,
    /// The columns of summary.csv
    Csv,
    /// The columns of summary.csv, as a list of objects
    Json,
}

impl TableFormat {
    /// Whether the format is for programs to read, and so has no place for notes.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }
}

/// The table of the `metrics` in the selected cells. A format for people has the `notes` below it.
pub fn means_table(
    selection: &Selection,
    metrics: &[&Metric],
    arrangement: &TableArrangement,
    format: TableFormat,
    notes: &[String],
) -> Result<String> {
    let pivot = Pivot::new(selection, arrangement);
    let table = MeansTable {
        selection,
        metrics,
        pivot: &pivot,
    };
    let in_order = || selection.with_cells(pivot.rows.iter().map(|row| row.first).collect());
    match format {
        TableFormat::Latex => Ok(table.for_people(notes).latex(&table.title())),
        TableFormat::Markdown => Ok(table.for_people(notes).markdown(&table.title())),
        TableFormat::Html => Ok(table.for_people(notes).html(&table.title())),
        TableFormat::Csv if arrangement.is_pivot() => {
            write_to_string(|out| table.for_spreadsheets().csv(out))
        }
        TableFormat::Csv => write_to_string(|out| {
            summary::write_csv(&in_order(), metrics, Precision::Justified, out)
        }),
        TableFormat::Json if arrangement.is_pivot() => Err(Error::new(
            "JSON has an object for each cell, so it cannot be used with --rows or --columns",
        )),
        TableFormat::Json => {
            Ok(serde_json::to_string_pretty(&json_rows(&in_order(), metrics))? + "\n")
        }
    }
}

/// The first line of each caveat that concerns these `metrics` in the selected cells.
pub fn caveats_on(selection: &Selection, metrics: &[&Metric], registry: &Registry) -> Vec<String> {
    let mut caveats = Vec::new();
    for (results, cells) in selection.by_run() {
        let extension = registry.extension_of(&results.study);
        for caveat in (Gate { results, extension }).caveats() {
            if concerns(&caveat, &cells, metrics) {
                caveats.push(caveat);
            }
        }
    }
    // A message marks names with backticks, which a table would print as they are.
    let first_line = |message: &String| message.lines().next().unwrap_or_default().replace('`', "");
    caveat_messages(&caveats).iter().map(first_line).collect()
}

fn concerns(caveat: &Caveat, cells: &HashSet<CellId>, metrics: &[&Metric]) -> bool {
    let is_shown = |name: &String| metrics.iter().any(|metric| metric.name == *name);
    caveat.cell.is_none_or(|cell| cells.contains(&cell))
        && caveat.metric.as_ref().is_none_or(is_shown)
}

/// The means of some metrics, with a column for each metric in each column of the pivot.
struct MeansTable<'a> {
    selection: &'a Selection<'a>,
    metrics: &'a [&'a Metric],
    pivot: &'a Pivot,
}

/// A metric with the one unit that all its means are written in.
struct MetricInUnit<'a> {
    metric: &'a Metric,
    unit: DisplayUnit,
    /// The metric's label and the unit, such as "Time (ms)".
    heading: String,
}

impl<'a> MetricInUnit<'a> {
    /// Chooses the unit that suits the middle of the means' range, on a logarithmic scale.
    fn new(selection: &Selection, metric: &'a Metric) -> Self {
        let mean = |&cell: &CellId| Some(selection.summary(cell, metric)?.mean()?.abs());
        let means = selection.cells.iter().filter_map(mean);
        let range = means.filter(|&mean| mean > 0.0).minmax().into_option();
        let typical = range.map_or(0.0, |(least, greatest)| least.sqrt() * greatest.sqrt());
        let mut unit = DisplayUnit::fitting(metric, typical);
        let mut heading = wording::heading(metric);
        // A percent sign is short enough to stay beside each number.
        if metric.scale != Scale::YesNo && !unit.suffix.is_empty() {
            let suffix = std::mem::take(&mut unit.suffix);
            let name = match suffix.trim() {
                "k" => "thousands",
                "M" => "millions",
                "G" => "billions",
                symbol => symbol,
            };
            heading = format!("{} ({name})", metric.label);
        }
        Self {
            metric,
            unit,
            heading,
        }
    }
}

impl<'a> MeansTable<'a> {
    /// The name of the metric if the headings have no room for it, and otherwise nothing.
    fn title(&self) -> String {
        match self.metrics {
            [metric] if !self.pivot.column_factors.is_empty() => {
                let factors = self.selection.study.names(&self.pivot.column_factors);
                let heading = MetricInUnit::new(self.selection, metric).heading;
                format!("{heading} by {}", wording::listed(&factors))
            }
            _ => String::new(),
        }
    }

    /// What sets the column of `cell` apart from the others, such as "astar" or "size = 8".
    fn column_name(&self, cell: CellId) -> String {
        let study = self.selection.study;
        if let [factor] = self.pivot.column_factors[..]
            && let Some(Value::Text(name)) = study.cells[cell].level(factor)
        {
            return name.clone();
        }
        study.nickname(cell, &self.pivot.column_factors)
    }

    /// The summary of `metric` in `cell`, if there is such a cell and it has values.
    fn summary(&self, cell: Option<CellId>, metric: &'a Metric) -> Option<SummaryRow<'a>> {
        SummaryRow::in_selection(self.selection, cell?, metric, Precision::Justified)
            .filter(SummaryRow::has_values)
    }

    fn for_people(&self, notes: &[String]) -> Tabular {
        let study = self.selection.study;
        let in_unit = |metric: &&'a Metric| MetricInUnit::new(self.selection, metric);
        let metrics = self.metrics.iter().map(in_unit).collect_vec();
        let mut headings = Vec::new();
        for (shown, &cell) in iproduct!(&metrics, &self.pivot.columns) {
            headings.push(if self.pivot.column_factors.is_empty() {
                shown.heading.clone()
            } else if metrics.len() == 1 {
                self.column_name(cell)
            } else {
                let name = study.nickname(cell, &self.pivot.column_factors);
                format!("{}, {name}", shown.heading)
            });
        }
        let mut table = Tabular::with_factors(study, &self.pivot.row_factors, headings);
        let mut missing_data = Vec::new();
        for row in &self.pivot.rows {
            let mut fields = Field::levels(study, row.first, &self.pivot.row_factors);
            for (shown, &cell) in iproduct!(&metrics, &row.cells) {
                match self.summary(cell, shown.metric) {
                    Some(summary) => {
                        missing_data.push(summary.missing_data());
                        fields.push(summary.marked_mean_in(&shown.unit));
                    }
                    None => fields.push(Field::text(Field::NO_VALUE)),
                }
            }
            table.rows.push(fields);
        }
        if table.rows.iter().flatten().any(Field::has_interval) {
            table.notes.push("Means with 95% intervals.".to_owned());
        }
        let missing_data: MissingData = missing_data.into_iter().sum();
        table.notes.extend(missing_data.keys());
        table.notes.extend(self.selection.all_failed());
        table.notes.extend_from_slice(notes);
        table
    }

    /// A table with a row for each metric in each row of the pivot. Each column of the pivot has a
    /// mean, and later come the ends of the intervals, so that the means can be charted together.
    fn for_spreadsheets(&self) -> Tabular {
        let study = self.selection.study;
        let mut headings = vec!["metric".to_owned(), "unit".to_owned()];
        for (part, &cell) in iproduct!(["mean", "ci_low", "ci_high"], &self.pivot.columns) {
            headings.push(match (self.column_name(cell), part) {
                (name, _) if name.is_empty() => part.to_owned(),
                (name, "mean") => name,
                (name, _) => format!("{name} {part}"),
            });
        }
        let mut table = Tabular::with_factors(study, &self.pivot.row_factors, headings);
        for (metric, row) in iproduct!(self.metrics, &self.pivot.rows) {
            let mut fields = Field::levels(study, row.first, &self.pivot.row_factors);
            fields.extend([Field::text(&metric.name), Field::text(&metric.unit)]);
            for (part, &cell) in iproduct!(0..3, &row.cells) {
                let summary = self.summary(cell, metric);
                let number = summary.and_then(|summary| summary.mean_and_ends()[part]);
                fields.push(Field::number(number, |number| number.to_string()));
            }
            table.rows.push(fields);
        }
        table
    }
}

fn json_rows<'a>(selection: &Selection<'a>, metrics: &[&Metric]) -> Vec<JsonRow<'a>> {
    let columns = summary::data_columns();
    let mut rows = Vec::new();
    for &cell in &selection.cells {
        for metric in metrics {
            if let Some(row) =
                SummaryRow::in_selection(selection, cell, metric, Precision::Justified)
            {
                rows.push(JsonRow::new(selection.study, cell, &columns, &row));
            }
        }
    }
    rows
}
