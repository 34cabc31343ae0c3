//! What `table` prints: means with their intervals, to the digits that those justify.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::files::as_text;
use super::tables::{self, Precision, SUMMARY};
use crate::model::spec::{CellId, Metric};
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::analysis::{Gate, caveat_messages};
use crate::pipeline::caveat::Caveat;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::{MissingData, Selection};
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
    pub fn is_data(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }
}

pub fn means_table(
    shown: &Selection,
    metrics: &[&Metric],
    format: TableFormat,
    caveats: &[String],
) -> Result<String> {
    match format {
        TableFormat::Latex => Ok(tabular(shown, metrics, caveats).latex()),
        TableFormat::Markdown => Ok(tabular(shown, metrics, caveats).markdown()),
        TableFormat::Csv => {
            as_text(|out| tables::summaries(shown, metrics, Precision::Justified, out))
        }
        TableFormat::Json => Ok(serde_json::to_string_pretty(&objects(shown, metrics))? + "\n"),
    }
}

/// The messages of the caveats that concern these metrics in the cells shown, each on one line.
pub fn caveats(shown: &Selection, metrics: &[&Metric], registry: &Registry) -> Vec<String> {
    let mut found = Vec::new();
    for (results, cells) in shown.by_run() {
        let is_shown = |caveat: &Caveat| {
            caveat.cell.is_none_or(|cell| cells.contains(&cell))
                && caveat
                    .metric
                    .as_ref()
                    .is_none_or(|name| metrics.iter().any(|it| it.name == *name))
        };
        let gate = Gate {
            results,
            extension: registry.extension_of(&results.study),
        };
        found.extend(gate.caveats().into_iter().filter(is_shown));
    }
    let first_line = |message: &String| message.lines().next().unwrap_or_default().to_owned();
    caveat_messages(&found).iter().map(first_line).collect()
}

/// A row for each cell, and a column for each metric.
fn tabular(shown: &Selection, metrics: &[&Metric], caveats: &[String]) -> Tabular {
    let mut missing_data_seen = Vec::new();
    let row = |&cell: &CellId| {
        let mean = |&metric: &&Metric| {
            let Some(summary) = shown.summary(cell, metric) else {
                return Field::text("–");
            };
            let missing_data = shown.cell(cell).missing_data(metric);
            missing_data_seen.push(missing_data);
            let text = wording::estimate(metric, summary.estimate()) + &missing_data.marks();
            Field::interval(text, summary.estimate())
        };
        [
            Field::levels(shown.study, cell, &shown.varying),
            metrics.iter().map(mean).collect(),
        ]
        .concat()
    };
    let headings = metrics.iter().map(|metric| wording::heading(metric));
    Tabular {
        headings: shown
            .study
            .names(&shown.varying)
            .into_iter()
            .chain(headings)
            .collect(),
        rows: shown.cells.iter().map(row).collect(),
        notes: missing_data_seen
            .into_iter()
            .sum::<MissingData>()
            .keys()
            .into_iter()
            .chain(shown.all_failed())
            .chain(caveats.iter().cloned())
            .collect(),
    }
}

/// One that keeps its keys in order.
struct Object<'a>(Vec<(&'a str, Value)>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

fn objects<'a>(shown: &Selection<'a>, metrics: &[&Metric]) -> Vec<Object<'a>> {
    let study = shown.study;
    let object = |row: tables::SummaryRow| {
        let keys = study
            .factors
            .iter()
            .map(|it| it.name.as_str())
            .chain(SUMMARY.split(','));
        let levels = study.cells[row.cell]
            .values
            .iter()
            .map(|value| json!(value));
        let lead = [
            json!(row.metric.name),
            json!(row.metric.unit),
            json!(row.count),
            json!(row.failed),
        ];
        Object(
            keys.zip(levels.chain(lead).chain(row.numbers.map(|it| json!(it))))
                .collect(),
        )
    };
    tables::summary_rows(shown, metrics, Precision::Justified)
        .map(object)
        .collect()
}
