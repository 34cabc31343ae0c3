//! What `run --json` prints about a run.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::findings::Findings;
use super::leading_metric::leading_metric;
use super::page::without_code_marks;
use super::sentences;
use super::table::json::JsonRow;
use super::table::summary::{self, SummaryRow};
use crate::model::spec::Study;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::support::console;
use crate::support::error::Result;

#[derive(Serialize)]
pub struct RunJson<'a> {
    folder: String,
    kind: &'a str,
    title: &'a str,
    answer: String,
    /// The name of the metric that leads the report.
    metric: Option<&'a str>,
    /// Whether every trial has a result.
    complete: bool,
    /// Whether every claim and check is supported, and every sequential test has passed.
    passed: bool,
    caveats: &'a [String],
    /// The values of each parameter, by their text in the tables.
    parameters: Map<String, Json>,
    /// The rows of `summary.csv`.
    summary: Vec<JsonRow<'a>>,
}

impl<'a> RunJson<'a> {
    pub fn new(analysis: &'a Analysis) -> Result<Self> {
        let results = analysis.results;
        Ok(Self {
            folder: results.folder.path.display().to_string(),
            kind: &results.study.kind,
            title: &results.study.title,
            answer: without_code_marks(&sentences::answer(&Findings::new(analysis)?)?),
            metric: leading_metric(results).map(|metric| metric.name.as_str()),
            complete: results.is_complete(),
            passed: analysis.passes(),
            caveats: &analysis.caveats,
            parameters: parameters(&results.per_replicate().study),
            summary: summary_rows(results),
        })
    }

    /// Prints the object on one line of standard output.
    pub fn print(&self) -> Result<()> {
        console::write_data(format_args!("{}\n", serde_json::to_string(self)?));
        Ok(())
    }
}

fn parameters(study: &Study) -> Map<String, Json> {
    let mut parameters = Map::new();
    for (id, factor) in study.factors.iter_enumerated() {
        let mut values = Map::new();
        for value in study.cells.iter().flat_map(|cell| &cell.values[id]) {
            values.insert(value.to_string(), json!(value));
        }
        parameters.insert(factor.name.clone(), values.into());
    }
    parameters
}

fn summary_rows(results: &Results) -> Vec<JsonRow<'_>> {
    let columns = summary::data_columns();
    let mut rows = Vec::new();
    for cell in results.cells.keys() {
        for metric in &results.metrics {
            if !metric.is_measured()
                && let Some(row) = SummaryRow::new(results, cell, metric)
            {
                rows.push(JsonRow::new(&results.study, cell, &columns, &row));
            }
        }
    }
    rows
}
