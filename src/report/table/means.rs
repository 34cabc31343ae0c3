//! The output of the `table` command: means with their intervals, to the digits that those justify.

use std::collections::HashSet;

use super::json::JsonRow;
use super::summary::{self, Precision, SummaryRow};
use crate::model::spec::{CellId, Metric};
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::analysis::{Gate, caveat_messages};
use crate::pipeline::caveat::Caveat;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::{MissingData, Selection};
use crate::report::files::write_to_string;
use crate::support::error::Result;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TableFormat {
    /// With booktabs
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
    /// The columns of summary.csv
    Csv,
    /// The same, as a list of objects
    Json,
}

impl TableFormat {
    /// Whether the format is for programs to read, and so has no place for notes.
    pub fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }
}

/// The table of the `metrics` in the selected cells. A format for people has the `caveats` as notes.
pub fn means_table(
    selection: &Selection,
    metrics: &[&Metric],
    format: TableFormat,
    caveats: &[String],
) -> Result<String> {
    match format {
        TableFormat::Latex => Ok(tabulate(selection, metrics, caveats).latex()),
        TableFormat::Markdown => Ok(tabulate(selection, metrics, caveats).markdown()),
        TableFormat::Csv => {
            write_to_string(|out| summary::write_csv(selection, metrics, Precision::Justified, out))
        }
        TableFormat::Json => {
            Ok(serde_json::to_string_pretty(&json_rows(selection, metrics))? + "\n")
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
    let first_line = |message: &String| message.lines().next().unwrap_or_default().to_owned();
    caveat_messages(&caveats).iter().map(first_line).collect()
}

fn concerns(caveat: &Caveat, cells: &HashSet<CellId>, metrics: &[&Metric]) -> bool {
    let is_shown = |name: &String| metrics.iter().any(|metric| metric.name == *name);
    caveat.cell.is_none_or(|cell| cells.contains(&cell))
        && caveat.metric.as_ref().is_none_or(is_shown)
}

/// A table with a row for each cell, and a column for each metric.
fn tabulate(selection: &Selection, metrics: &[&Metric], caveats: &[String]) -> Tabular {
    let headings = metrics.iter().map(|metric| wording::heading(metric));
    let mut table = Tabular::with_factors(selection.study, &selection.varying, headings);
    let mut missing_data = Vec::new();
    for &cell in &selection.cells {
        let mut fields = Field::levels(selection.study, cell, &selection.varying);
        for metric in metrics {
            match SummaryRow::in_selection(selection, cell, metric, Precision::Justified) {
                Some(row) if row.has_values() => {
                    missing_data.push(row.missing_data());
                    fields.push(row.marked_mean());
                }
                _ => fields.push(Field::text(Field::NO_VALUE)),
            }
        }
        table.rows.push(fields);
    }
    table.notes = missing_data.into_iter().sum::<MissingData>().keys();
    table.notes.extend(selection.all_failed());
    table.notes.extend_from_slice(caveats);
    table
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
