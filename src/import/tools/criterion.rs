//! Reads criterion's `raw.csv`, whose samples are totals over many iterations, and its console
//! output.

use itertools::Itertools;

use super::export::{
    Export, ExportEntry, other_fields, parse_printed_number, seconds_field, warn_left_out,
};
use super::names::NameParser;
use crate::import::table::InputTable;
use crate::support::error::Result;

/// The text between a benchmark's name and its times in console output.
pub const TIME_MARKER: &str = "time:   [";
/// The column of `raw.csv` that holds each sample's total.
const SAMPLE: &str = "sample_measured_value";

pub fn read(text: &str) -> Result<Export> {
    if text.contains(TIME_MARKER) {
        read_console(text)
    } else {
        read_raw_csv(text)
    }
}

fn read_raw_csv(text: &str) -> Result<Export> {
    let table = InputTable::parse(text, &[SAMPLE, "iteration_count"])?;
    let columns = table.named([
        "group",
        "function",
        "value",
        SAMPLE,
        "unit",
        "iteration_count",
    ])?;
    let [group, function, value, sample, unit, count] = columns;
    let name_parser = NameParser::for_file(text);
    let mut entries = Vec::new();
    for row in table.rows() {
        let parts = [row.text(group), row.text(function)];
        let name = parts.iter().filter(|part| !part.is_empty()).join("/");
        let input = row.text(value);
        let mut entry = if input.parse::<f64>().is_ok() {
            ExportEntry {
                line: row.line(),
                name,
                parameters: vec![("value".to_owned(), input.to_owned())],
                values: Vec::new(),
            }
        } else {
            name_parser.parse(row.line(), format!("{name}/{input}").trim_end_matches('/'))
        };
        let per_iteration = row.number(sample)? / row.number(count)?;
        // A custom measurement, such as cycles, has a unit that is not a time.
        let field = seconds_field(per_iteration, row.text(unit))
            .unwrap_or_else(|_| format!("{per_iteration:e}"));
        let is_size = entry.has_parameter("value");
        entry.values = other_fields(&table, row, |column| {
            column == sample || (column == value && is_size)
        });
        entry.add_value(SAMPLE, field);
        entries.push(entry);
    }
    Export::from_entries(&entries, "name", &[SAMPLE])
}

/// Reads console output, in which the middle of three times is the estimate. A long name is printed
/// on the line above its times.
fn read_console(text: &str) -> Result<Export> {
    let mut entries = Vec::new();
    let mut previous_line = "";
    let name_parser = NameParser::for_file(text);
    let mut running = None;
    let mut failed = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        if let Some(progress) = row.strip_prefix("Benchmarking ") {
            running = progress.split(": ").next();
        }
        if row.contains("panicked at") {
            failed.extend(running.take());
        }
        if let Some((name, times)) = row.split_once(TIME_MARKER)
            && let [_, _, time, unit, _, _] = times.split_whitespace().collect::<Vec<_>>()[..]
        {
            let name = if name.trim().is_empty() {
                previous_line
            } else {
                name
            };
            let mut entry = name_parser.parse(line, name.trim());
            entry.add_value(
                "time",
                seconds_field(parse_printed_number(line, time)?, unit)?,
            );
            entries.push(entry);
        }
        previous_line = row;
    }
    warn_left_out(&failed, "panicked");
    Export::from_entries(&entries, "name", &["time"])
}
