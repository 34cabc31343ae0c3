//! `trials.csv` and `samples.csv`, which have a row for each trial.
//!
//! These files can run to gigabytes, so their lines are put together here as the journal is read.
//! Text is quoted once for many lines, and numbers need no quotes.

use std::io::{self, Write};

use super::csv::{CsvWriter, FactorFields, comma_and_field, push_number};
use crate::model::spec::Metric;
use crate::pipeline::results::Results;
use crate::pipeline::store::RunId;
use crate::support::error::Error;

/// Lines are written in batches of about this size.
const BATCH_BYTES: usize = 1 << 17;

/// The columns that follow the factors and `trial`.
struct TrialColumns<'a> {
    has_host: bool,
    metrics: Vec<&'a str>,
    /// The runs that a last column, `run`, numbers from 1. There is no such column if this is empty.
    runs: Vec<RunId>,
}

/// Writes `trials.csv`, for the `metrics` that depend on the seed alone.
pub fn write_trials(results: &Results, metrics: &[&Metric], out: &mut dyn Write) -> io::Result<()> {
    let columns = TrialColumns {
        has_host: false,
        metrics: recorded_names(metrics),
        runs: Vec::new(),
    };
    write_header(results, &columns, out)?;
    write_rows(results, &columns, out)
}

/// Writes `samples.csv`, for the measured `metrics`. It also says where and when each trial ran.
pub fn write_samples(
    results: &Results,
    metrics: &[&Metric],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut runs: Vec<RunId> = results
        .runs(&results.study.all_cells())
        .into_iter()
        .collect();
    if runs.len() == 1 {
        runs.clear();
    }
    let columns = TrialColumns {
        has_host: true,
        metrics: recorded_names(metrics),
        runs,
    };
    write_header(results, &columns, out)?;
    if columns.metrics.is_empty() {
        return Ok(());
    }
    write_rows(results, &columns, out)
}

fn recorded_names<'a>(metrics: &[&'a Metric]) -> Vec<&'a str> {
    let recorded = metrics.iter().filter(|metric| !metric.is_rating());
    recorded.map(|metric| metric.name.as_str()).collect()
}

fn write_header(results: &Results, columns: &TrialColumns, out: &mut dyn Write) -> io::Result<()> {
    let factors = results.study.factors.iter();
    let mut headings: Vec<&str> = factors.map(|factor| factor.name.as_str()).collect();
    headings.push("trial");
    if columns.has_host {
        headings.push("host");
    }
    headings.extend(&columns.metrics);
    if !columns.runs.is_empty() {
        headings.push("run");
    }
    CsvWriter::with_headings(out, headings)?.finish()
}

fn write_rows(results: &Results, columns: &TrialColumns, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = Vec::new();
    for cell in results.cells.keys() {
        let factors = FactorFields::for_cell(&results.study, cell).to_bytes()?;
        for rows in results.source(cell).rows(None) {
            let rows = rows.map_err(Error::into_io)?;
            let host = if columns.has_host {
                Some(comma_and_field(rows.host)?)
            } else {
                None
            };
            let run_index = columns.runs.binary_search(&rows.run).ok();
            let run = run_index.map(|index| format!(",{}", index + 1));
            let values: Vec<Option<&[f64]>> = columns
                .metrics
                .iter()
                .map(|name| rows.column(name))
                .collect();
            // The factors and all but the last digit of the trial's number serve for ten lines.
            let mut prefix = Vec::new();
            for (row, trial) in rows.trials.clone().enumerate() {
                if row == 0 || trial % 10 == 0 {
                    prefix.clone_from(&factors);
                    prefix.extend_from_slice(itoa::Buffer::new().format(trial).as_bytes());
                    prefix.pop();
                }
                lines.extend_from_slice(&prefix);
                lines.push(b'0' + (trial % 10) as u8);
                if let Some(host) = &host {
                    lines.extend_from_slice(host);
                }
                for column in &values {
                    lines.push(b',');
                    push_number(&mut lines, column.map_or(f64::NAN, |column| column[row]));
                }
                if let Some(run) = &run {
                    lines.extend_from_slice(run.as_bytes());
                }
                lines.push(b'\n');
                if lines.len() >= BATCH_BYTES {
                    out.write_all(&lines)?;
                    lines.clear();
                }
            }
        }
    }
    out.write_all(&lines)
}
