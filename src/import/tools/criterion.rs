//! criterion's `raw.csv`, whose samples are totals over many iterations, and its console output.

use super::export::{Entry, Export, other_fields, printed, seconds, warn_left_out};
use super::names::Naming;
use crate::import::table::{Row, Table};
use crate::support::error::Result;

/// What follows a name on the console.
pub const TIME: &str = "time:   [";
const SAMPLE: &str = "sample_measured_value";

pub fn read(text: &str) -> Result<Export> {
    if text.contains(TIME) {
        console(text)
    } else {
        raw(text)
    }
}

fn raw(text: &str) -> Result<Export> {
    let table = Table::parse(text, &[SAMPLE, "iteration_count"])?;
    let [group, function, value, sample, unit, count] = table.named([
        "group",
        "function",
        "value",
        SAMPLE,
        "unit",
        "iteration_count",
    ])?;
    let naming = Naming::of(text);
    let entry = |row: Row| {
        let parts = [group, function]
            .map(|column| row.text(column))
            .into_iter()
            .filter(|part| !part.is_empty());
        let name = parts.collect::<Vec<_>>().join("/");
        let mut entry = match row.text(value) {
            size if size.parse::<f64>().is_ok() => {
                let parameters = vec![("value".to_owned(), size.to_owned())];
                Entry {
                    line: row.line(),
                    name,
                    parameters,
                    values: Vec::new(),
                }
            }
            other => naming.entry(row.line(), format!("{name}/{other}").trim_end_matches('/')),
        };
        let each = row.number(sample)? / row.number(count)?;
        // A custom measurement, such as cycles, has a unit of its own.
        let each = seconds(each, row.text(unit)).unwrap_or_else(|_| format!("{each:e}"));
        let is_size = entry.parameters.iter().any(|(key, _)| key == "value");
        entry.values = other_fields(&table, row, |column| {
            column == sample || (column == value && is_size)
        });
        entry.values.push((SAMPLE.to_owned(), each));
        Ok(entry)
    };
    Export::of(
        &table.rows().map(entry).collect::<Result<Vec<_>>>()?,
        "name",
        &[SAMPLE],
    )
}

/// The middle of the three times is the estimate. A long name has the line above to itself.
fn console(text: &str) -> Result<Export> {
    let (mut entries, mut above) = (Vec::new(), "");
    let (naming, mut running, mut failed) = (Naming::of(text), None, Vec::new());
    for (line, row) in (1..).zip(text.lines()) {
        if let Some(progress) = row.strip_prefix("Benchmarking ") {
            running = progress.split(": ").next();
        }
        if row.contains("panicked at") {
            failed.extend(running.take());
        }
        if let Some((name, times)) = row.split_once(TIME)
            && let [_, _, time, unit, _, _] = times.split_whitespace().collect::<Vec<_>>()[..]
        {
            let mut entry = naming.entry(
                line,
                if name.trim().is_empty() { above } else { name }.trim(),
            );
            entry
                .values
                .push(("time".to_owned(), seconds(printed(line, time)?, unit)?));
            entries.push(entry);
        }
        above = row;
    }
    warn_left_out(&failed, "panicked");
    Export::of(&entries, "name", &["time"])
}
