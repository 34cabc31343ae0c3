//! The table that every tool's export becomes, and what the readers share in making it.

use crate::import::table::unit::{self, Measure};
use crate::import::table::{Column, Row, Table};
use crate::support::console::listed_up_to;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// More names than this would bury the rest of a warning.
const MAX_FAILURES_NAMED: usize = 8;

/// A table with a row for each measurement, and the parts that its columns play.
pub struct Export {
    pub table: Table,
    /// What was run, with a placeholder for each parameter that was part of its name.
    pub name: Column,
    /// Each under the name that its user gave it.
    pub parameters: Vec<(String, Column)>,
    /// The columns of times, the usual one first.
    pub times: Vec<Column>,
}

/// One measurement, as a reader finds it.
#[derive(Default)]
pub struct Entry {
    /// 0 where the format has no lines to speak of.
    pub line: u64,
    pub name: String,
    pub parameters: Vec<(String, String)>,
    /// Further columns, by name.
    pub values: Vec<(String, String)>,
}

impl Export {
    /// `times` name those of the entries' values that are in seconds.
    pub fn of(entries: &[Entry], name: &str, times: &[&str]) -> Result<Export> {
        fn keys<'a>(pairs: impl Iterator<Item = &'a (String, String)>) -> Vec<String> {
            let mut seen = std::collections::BTreeSet::new();
            pairs
                .filter(|pair| seen.insert(&pair.0))
                .map(|pair| pair.0.clone())
                .collect()
        }
        let parameters = keys(entries.iter().flat_map(|entry| &entry.parameters));
        let values = keys(entries.iter().flat_map(|entry| &entry.values));
        let mut table = Table::new([&[name.to_owned()], &parameters[..], &values[..]].concat());
        for entry in entries {
            let fields = parameters.iter().map(|key| find(&entry.parameters, key));
            let fields = fields.chain(values.iter().map(|key| find(&entry.values, key)));
            table.push(entry.line, [entry.name.as_str()].into_iter().chain(fields))?;
        }
        let columns: Vec<Column> = table.columns().collect();
        let place = |time: &&str| {
            Some(columns[1 + parameters.len() + values.iter().position(|key| key == time)?])
        };
        let times = times.iter().filter_map(place).collect();
        let parameters = parameters
            .into_iter()
            .zip(columns[1..].iter().copied())
            .collect();
        Ok(Export {
            table,
            name: columns[0],
            parameters,
            times,
        })
    }
}

/// Warns that the benchmarks of these `names` are not among the results. `reason` is such as "failed".
pub fn warn_left_out(names: &[impl AsRef<str>], reason: &str) {
    let mut seen = std::collections::BTreeSet::new();
    let names: Vec<&str> = names
        .iter()
        .map(AsRef::as_ref)
        .filter(|name| seen.insert(*name))
        .collect();
    if !names.is_empty() {
        let quoted = names.iter().map(|name| format!("{name:?}"));
        warning!(
            "left out {}, which {reason}",
            listed_up_to(MAX_FAILURES_NAMED, quoted)
        );
    }
}

/// The fields of a row that a reader has no use for, since a user may.
pub fn other_fields(
    table: &Table,
    row: Row,
    is_used: impl Fn(Column) -> bool,
) -> Vec<(String, String)> {
    let others = table.columns().filter(|&column| !is_used(column));
    others
        .map(|column| (table.name(column), row.text(column).to_owned()))
        .collect()
}

fn find<'a>(pairs: &'a [(String, String)], key: &str) -> &'a str {
    pairs
        .iter()
        .find(|pair| pair.0 == key)
        .map_or("", |pair| &pair.1)
}

/// A time in the named unit, as a field of seconds.
pub fn seconds(time: f64, unit: &str) -> Result<String> {
    match unit::named(unit) {
        Some((Measure::Seconds, size)) => Ok(format!("{:e} s", time * size)),
        _ => Err(Error::new(format!("{unit:?} is no unit of time"))),
    }
}

/// A number in a tool's printed output, where Java may use a decimal comma.
pub fn printed(line: u64, word: &str) -> Result<f64> {
    let number = word.replace(',', ".").parse();
    number.map_err(|_| Error::new(format!("line {line}: {word:?} is not a number")))
}

pub fn json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(error.to_string()))
}
