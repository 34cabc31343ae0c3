//! The table that every tool's export is converted to, and helpers shared by the tools' readers.

use std::borrow::Cow;

use itertools::{Itertools, chain};
use regex_lite::{Captures, Regex};
use serde_json::Value;

use crate::import::named_column::NamedColumn;
use crate::import::table::unit::{self, Measure};
use crate::import::table::{InputColumn, InputRow, InputTable};
use crate::support::console::listed_up_to;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// More names than this would bury the rest of a warning.
const MAX_FAILURES_NAMED: usize = 8;

/// A table with one row for each measurement, and the roles of its columns.
pub struct Export {
    pub table: InputTable,
    /// The column of benchmark names, in which placeholders replace any parameters.
    pub name: InputColumn,
    /// The columns of parameters, under the names that the benchmark's author gave them.
    pub parameters: Vec<NamedColumn>,
    /// The columns of times, with the default one first.
    pub times: Vec<InputColumn>,
}

/// One measurement, as a tool's reader finds it.
#[derive(Default)]
pub struct ExportEntry {
    /// The line of the file, from 1, or 0 for a format such as JSON where lines mean nothing.
    pub line: u64,
    pub name: String,
    /// The names and values of the benchmark's parameters.
    pub parameters: Vec<(String, String)>,
    /// The names and values of the other columns.
    pub values: Vec<(String, String)>,
}

impl ExportEntry {
    pub fn has_parameter(&self, name: &str) -> bool {
        self.parameters.iter().any(|(key, _)| key == name)
    }

    pub fn add_parameter(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.parameters.push((name.into(), value.into()));
    }

    pub fn add_value(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.values.push((name.into(), value.into()));
    }

    /// Adds the numbers among a benchmark's own JSON `fields`, except those that are its parameters.
    pub fn add_numbers<'a>(&mut self, fields: impl IntoIterator<Item = (&'a String, &'a Value)>) {
        for (key, value) in fields {
            if value.is_number() && !self.has_parameter(key) {
                self.add_value(key, value.to_string());
            }
        }
    }
}

impl Export {
    /// Builds the table. `name` is the heading of the column of names, and `times` lists the values
    /// that are in seconds.
    pub fn from_entries(entries: &[ExportEntry], name: &str, times: &[&str]) -> Result<Export> {
        let parameters = unique_keys(entries.iter().flat_map(|entry| &entry.parameters));
        let values = unique_keys(entries.iter().flat_map(|entry| &entry.values));
        let mut table =
            InputTable::new([&[name.to_owned()], &parameters[..], &values[..]].concat());
        for entry in entries {
            let fields = chain!(
                [entry.name.as_str()],
                parameters
                    .iter()
                    .map(|key| value_for(&entry.parameters, key)),
                values.iter().map(|key| value_for(&entry.values, key))
            );
            table.push(entry.line, fields)?;
        }
        let columns: Vec<InputColumn> = table.columns().collect();
        let (parameter_columns, value_columns) = columns[1..].split_at(parameters.len());
        let times = times
            .iter()
            .filter_map(|time| values.iter().position(|key| key == time))
            .map(|index| value_columns[index])
            .collect();
        let parameters = parameters
            .into_iter()
            .zip(parameter_columns)
            .map(|(name, &column)| NamedColumn { name, column })
            .collect();
        Ok(Export {
            table,
            name: columns[0],
            parameters,
            times,
        })
    }
}

/// Warns that the named benchmarks are not among the results. `reason` completes "which …", as
/// "failed" does.
pub fn warn_left_out(names: &[impl AsRef<str>], reason: &str) {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).unique().collect();
    if !names.is_empty() {
        let quoted = names.iter().map(|name| format!("{name:?}"));
        warning!(
            "left out {}, which {reason}",
            listed_up_to(MAX_FAILURES_NAMED, quoted)
        );
    }
}

/// The names and values of the fields that a reader does not use. They are kept so that the user
/// can select them.
pub fn other_fields(
    table: &InputTable,
    row: InputRow,
    is_used: impl Fn(InputColumn) -> bool,
) -> Vec<(String, String)> {
    let others = table.columns().filter(|&column| !is_used(column));
    others
        .map(|column| (table.name(column), row.text(column).to_owned()))
        .collect()
}

/// The distinct keys of `pairs`, in order of first appearance.
fn unique_keys<'a>(pairs: impl Iterator<Item = &'a (String, String)>) -> Vec<String> {
    pairs.map(|(key, _)| key).unique().cloned().collect()
}

/// The value for `key`, or an empty string if there is none.
fn value_for<'a>(pairs: &'a [(String, String)], key: &str) -> &'a str {
    pairs
        .iter()
        .find(|(other, _)| other == key)
        .map_or("", |(_, value)| value)
}

/// Converts a time in `unit` to the text of a field in seconds.
pub fn seconds_field(time: f64, unit: &str) -> Result<String> {
    match unit::lookup(unit) {
        Some((Measure::Seconds, size)) => Ok(format!("{:e} s", time * size)),
        _ => Err(Error::new(format!("{unit:?} is not a unit of time"))),
    }
}

/// Parses a number in a tool's console output, where Java may use a decimal comma.
pub fn parse_printed_number(line: u64, word: &str) -> Result<f64> {
    let number = word.replace(',', ".").parse();
    number.map_err(|_| Error::new(format!("line {line}: {word:?} is not a number")))
}

/// Parses JSON. Tools write 0/0 as `NaN` and 1/0 as `Infinity`, which JSON does not allow, so those
/// are read as `null`.
pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&with_null_for_non_finite(text)))
        .map_err(|error| Error::new(error.to_string()))
}

fn with_null_for_non_finite(json: &str) -> Cow<'_, str> {
    // Strings are matched too, so that the same words inside them are left alone.
    let pattern = Regex::new(r#""(?:[^"\\]|\\.)*"|-?(?:NaN|nan|Infinity|inf)\b"#);
    let replacement = |found: &Captures| match &found[0] {
        string if string.starts_with('"') => string.to_owned(),
        _ => "null".to_owned(),
    };
    pattern
        .expect("the pattern is valid")
        .replace_all(json, replacement)
}
