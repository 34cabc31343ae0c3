//! hyperfine's CSV and JSON, in the layouts of its versions 1 and 2.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::export::{Entry, Export, json, warn_left_out};
use crate::import::table::{Column, Row, Table};
use crate::support::error::{Error, Result};

const PREFIX: &str = "parameter_";
const TIMES: [&str; 7] = ["mean", "median", "min", "max", "user", "system", "stddev"];

/// Version 2 has six columns for each metric that was asked for, the first being its unit.
pub fn has_second_layout(header: &str) -> bool {
    let header = header.to_lowercase();
    ["command", "_unit", "_mean", "_stddev", "_median"]
        .iter()
        .all(|part| header.contains(part))
}

pub fn read(text: &str) -> Result<Export> {
    let entries = if text.trim_start().starts_with('{') {
        from_json(text)?
    } else {
        from_csv(text)?
    };
    let mut export = Export::of(&entries, "command", &TIMES)?;
    for (name, _) in &mut export.parameters {
        *name = name.trim_start_matches(PREFIX).to_owned();
    }
    Ok(export)
}

fn from_csv(text: &str) -> Result<Vec<Entry>> {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mean = words.find(|word| word.to_lowercase().rsplit('_').next() == Some("mean"));
    let table = Table::parse(text, &["command", mean.unwrap_or("mean")])?;
    let command = table.column("command")?;
    let entry = |row: Row| {
        let mut entry = Entry {
            line: row.line(),
            name: row.text(command).to_owned(),
            ..Entry::default()
        };
        let mut unit = "";
        for column in table.columns().filter(|&column| column != command) {
            let (written, field) = (table.name(column), row.text(column));
            let name = written.to_lowercase();
            // In the file's own way with decimal marks, which the new table will not know.
            let number = row
                .number(column)
                .map_or(field.to_owned(), |number| number.to_string());
            if name.starts_with(PREFIX) {
                // As it was typed, if possible, so that it can be found in the command.
                let is_plain = !field.contains([',', '.'])
                    || field.parse::<f64>().ok() == row.number(column).ok();
                let field = if is_plain { field } else { &number };
                entry.parameters.push((
                    format!(
                        "{PREFIX}{}",
                        written.get(PREFIX.len()..).unwrap_or_default()
                    ),
                    field.to_owned(),
                ));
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
                // Version 1's names serve for the wall time of version 2 as well.
                let short = name.strip_prefix("time_wall_clock_");
                entry
                    .values
                    .extend(short.map(|short| (short.to_owned(), value.clone())));
                entry.values.push((name, value));
            }
        }
        entry
    };
    Ok(table.rows().map(entry).collect())
}

fn from_json(text: &str) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Report {
        results: Vec<Value>,
    }
    let entry = |result: &Value| {
        let text = |value: &Value| {
            value
                .get("value")
                .unwrap_or(value)
                .as_str()
                .unwrap_or_default()
                .to_owned()
        };
        let parameters = result["parameters"].as_object().into_iter().flatten();
        let times = result.pointer("/summary/time_wall_clock").unwrap_or(result);
        let time = |name: &&str| Some((name.to_string(), format!("{} s", times[name].as_f64()?)));
        Entry {
            line: 0,
            name: text(&result["command"]),
            parameters: parameters
                .map(|(key, value)| (format!("{PREFIX}{key}"), text(value)))
                .collect(),
            values: TIMES.iter().filter_map(time).collect(),
        }
    };
    let results = json::<Report>(text)?.results;
    let (failed, passed): (Vec<&Value>, Vec<&Value>) =
        results.iter().partition(|it| has_failed(it));
    if passed.is_empty() && !failed.is_empty() {
        return Err(Error::new(
            "every command has a run with a nonzero exit code, so no time can be trusted; \
             if such a code is normal, end the command with `|| true`",
        ));
    }
    let commands: Vec<String> = failed
        .into_iter()
        .map(|result| entry(result).name)
        .collect();
    warn_left_out(&commands, "had a nonzero exit code");
    Ok(passed.into_iter().map(entry).collect())
}

/// Whether any run of a command failed, as `--ignore-failure` allows. A run that was killed by a
/// signal has `null` for its code.
fn has_failed(result: &Value) -> bool {
    let list = |key| result[key].as_array().into_iter().flatten();
    let of_version_2 = list("measurements").filter_map(|run| run.get("exit_code"));
    list("exit_codes")
        .chain(of_version_2)
        .any(|code| code.as_i64() != Some(0))
}

/// Each row's command with placeholders for its sizes, so that two programs are never taken for
/// repeats of one. A size can also be in a command by chance, so a row takes the template that fits
/// the most rows.
pub fn templates(rows: &[Row], command: Column, sizes: &[(String, Column)]) -> Vec<String> {
    let own = |row: &Row| {
        let mut longest_first: Vec<_> = sizes.iter().collect();
        longest_first.sort_by_key(|(_, column)| Reverse(row.text(*column).len()));
        longest_first
            .iter()
            .fold(row.text(command).to_owned(), |text, (name, column)| {
                text.replace(row.text(*column), &format!("{{{name}}}"))
            })
    };
    let fits = |template: &String, row: &Row| {
        let fill = |text: String, (name, column): &(String, Column)| {
            text.replace(&format!("{{{name}}}"), row.text(*column))
        };
        sizes.iter().fold(template.clone(), fill) == row.text(command)
    };
    let mut all = Vec::from_iter(rows.iter().map(own).collect::<BTreeSet<_>>());
    all.sort_by_cached_key(|template| {
        Reverse(rows.iter().filter(|row| fits(template, row)).count())
    });
    let best = |row| all.iter().find(|template| fits(template, row)).cloned();
    rows.iter()
        .map(|row| best(row).unwrap_or_else(|| own(row)))
        .collect()
}
