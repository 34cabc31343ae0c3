//! Reads hyperfine's CSV and JSON, in the layouts of its versions 1 and 2.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::export::{Export, ExportEntry, parse_json, warn_left_out};
use crate::import::named_column::NamedColumn;
use crate::import::table::{InputColumn, InputRow, InputTable};
use crate::support::error::{Error, Result};

const PARAMETER_PREFIX: &str = "parameter_";
const TIMES: [&str; 7] = ["mean", "median", "min", "max", "user", "system", "stddev"];

/// Whether a line is the CSV header of version 2, which has six columns for each metric, starting
/// with its unit.
pub fn is_version_2_header(header: &str) -> bool {
    let header = header.to_lowercase();
    ["command", "_unit", "_mean", "_stddev", "_median"]
        .iter()
        .all(|part| header.contains(part))
}

pub fn read(text: &str) -> Result<Export> {
    let entries = if text.trim_start().starts_with('{') {
        read_json(text)?
    } else {
        read_csv(text)?
    };
    let mut export = Export::from_entries(&entries, "command", &TIMES)?;
    for NamedColumn { name, .. } in &mut export.parameters {
        *name = name.trim_start_matches(PARAMETER_PREFIX).to_owned();
    }
    Ok(export)
}

fn read_csv(text: &str) -> Result<Vec<ExportEntry>> {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mean = words.find(|word| word.to_lowercase().rsplit('_').next() == Some("mean"));
    let table = InputTable::parse(text, &["command", mean.unwrap_or("mean")])?;
    let command = table.column("command")?;
    Ok(table
        .rows()
        .map(|row| csv_entry(&table, row, command))
        .collect())
}

fn csv_entry(table: &InputTable, row: InputRow, command: InputColumn) -> ExportEntry {
    let mut entry = ExportEntry {
        line: row.line(),
        name: row.text(command).to_owned(),
        ..ExportEntry::default()
    };
    // In version 2, a column of units comes before the columns that it applies to.
    let mut unit = "";
    for column in table.columns().filter(|&column| column != command) {
        let heading = table.name(column);
        let name = heading.to_lowercase();
        let field = row.text(column);
        // Numbers are parsed here, because only this table knows the file's decimal mark.
        let number = row
            .number(column)
            .map_or(field.to_owned(), |number| number.to_string());
        if name.starts_with(PARAMETER_PREFIX) {
            // A parameter is kept as typed if possible, so that it can be found in the command.
            let is_plain =
                !field.contains([',', '.']) || field.parse::<f64>().ok() == row.number(column).ok();
            let key = heading.get(PARAMETER_PREFIX.len()..).unwrap_or_default();
            let value = if is_plain { field } else { &number };
            entry.add_parameter(format!("{PARAMETER_PREFIX}{key}"), value);
        } else if name.ends_with("_unit") {
            unit = if field == "count" { "" } else { field };
        } else {
            let unit = if TIMES.contains(&name.as_str()) {
                "s"
            } else {
                unit
            };
            let value = if number.is_empty() {
                number
            } else {
                format!("{number} {unit}").trim_end().to_owned()
            };
            // The wall times of version 2 are also offered under their names in version 1.
            if let Some(short_name) = name.strip_prefix("time_wall_clock_") {
                entry.add_value(short_name, &value);
            }
            entry.add_value(name, value);
        }
    }
    entry
}

fn read_json(text: &str) -> Result<Vec<ExportEntry>> {
    #[derive(Deserialize)]
    struct HyperfineReport {
        results: Vec<Value>,
    }
    let results = parse_json::<HyperfineReport>(text)?.results;
    let (failed, passed): (Vec<&Value>, Vec<&Value>) =
        results.iter().partition(|result| has_failed(result));
    if passed.is_empty() && !failed.is_empty() {
        return Err(Error::new(
            "every command has a run with a nonzero exit code, so no time can be trusted; \
             if such a code is normal, end the command with `|| true`",
        ));
    }
    let commands: Vec<String> = failed
        .into_iter()
        .map(|result| json_text(&result["command"]))
        .collect();
    warn_left_out(&commands, "had a nonzero exit code");
    Ok(passed.into_iter().map(json_entry).collect())
}

fn json_entry(result: &Value) -> ExportEntry {
    let mut entry = ExportEntry {
        name: json_text(&result["command"]),
        ..ExportEntry::default()
    };
    for (key, value) in result["parameters"].as_object().into_iter().flatten() {
        entry.add_parameter(format!("{PARAMETER_PREFIX}{key}"), json_text(value));
    }
    let times = result.pointer("/summary/time_wall_clock").unwrap_or(result);
    for name in TIMES {
        if let Some(time) = times[name].as_f64() {
            entry.add_value(name, format!("{time} s"));
        }
    }
    entry
}

/// The text of a JSON string, which version 2 may wrap in an object under the key `value`.
fn json_text(value: &Value) -> String {
    let value = value.get("value").unwrap_or(value);
    value.as_str().unwrap_or_default().to_owned()
}

/// Whether any run of a command failed, as `--ignore-failure` allows. A run that was killed by a
/// signal has `null` for its code.
fn has_failed(result: &Value) -> bool {
    let list = |key| result[key].as_array().into_iter().flatten();
    let version_2_codes = list("measurements").filter_map(|run| run.get("exit_code"));
    list("exit_codes")
        .chain(version_2_codes)
        .any(|code| code.as_i64() != Some(0))
}

/// Each row's command with placeholders for its sizes, so that two programs are never taken for
/// repeats of one. A size can also be in a command by chance, so a row takes the template that fits
/// the most rows.
pub fn templates(rows: &[InputRow], command: InputColumn, sizes: &[NamedColumn]) -> Vec<String> {
    let own_template = |row: &InputRow| replace_sizes(row, command, sizes);
    let fits =
        |template: &str, row: &InputRow| fill_sizes(template, row, sizes) == row.text(command);
    let mut candidates = rows.iter().map(own_template).sorted().dedup().collect_vec();
    candidates.sort_by_cached_key(|template| {
        Reverse(rows.iter().filter(|row| fits(template, row)).count())
    });
    rows.iter()
        .map(
            |row| match candidates.iter().find(|template| fits(template, row)) {
                Some(template) => template.clone(),
                None => own_template(row),
            },
        )
        .collect()
}

/// The row's command with a placeholder for every occurrence of each size. Longer sizes go first,
/// because a shorter one may be part of them.
fn replace_sizes(row: &InputRow, command: InputColumn, sizes: &[NamedColumn]) -> String {
    let mut template = row.text(command).to_owned();
    for size in sizes
        .iter()
        .sorted_by_key(|size| Reverse(row.text(size.column).len()))
    {
        template = template.replace(row.text(size.column), &format!("{{{}}}", size.name));
    }
    template
}

/// The command that `template` gives for the row's sizes.
fn fill_sizes(template: &str, row: &InputRow, sizes: &[NamedColumn]) -> String {
    let mut command = template.to_owned();
    for size in sizes {
        command = command.replace(&format!("{{{}}}", size.name), row.text(size.column));
    }
    command
}
