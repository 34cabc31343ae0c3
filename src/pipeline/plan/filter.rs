//! Choosing cells by their values: a config's `where`, and `--where` on the command line.

use crate::model::spec::{FactorId, Filter, Study, Value};
use crate::pipeline::nodes::{Checked, Entry, Fault, Node, NodeContent, Place};
use crate::support::error::{Error, Result, position, unknown_among};
use crate::support::group_by::group_by;

/// Reads a `where` table. A value that no cell has is an error, unless `--set` has changed the
/// sweep (`is_overridden`).
pub fn read(table: Option<&Node>, study: &Study, is_overridden: bool) -> Checked<Filter> {
    let mut conditions = Vec::new();
    if let Some(table) = table {
        flatten(table.entries()?, "", &mut conditions);
    }
    conditions
        .iter()
        .map(|entry| condition(entry, study, is_overridden))
        .collect()
}

/// Parses the `KEY=VALUE` of each `--where`. A key that is repeated, or is given a list, may have
/// any of those values.
pub fn of_flags(flags: &[String], study: &Study) -> Result<Filter> {
    let mut filter = Filter::new();
    for flag in flags {
        let (factor, values) = parse_flag(flag, study).map_err(Fault::into_error)?;
        match filter.iter_mut().find(|(known, _)| *known == factor) {
            Some((_, allowed)) => allowed.extend(values),
            None => filter.push((factor, values)),
        }
    }
    if !study.cells.iter().any(|cell| cell.passes(&filter)) {
        return Err(Error::new(
            "no cell has all the values that --where asks for",
        ));
    }
    Ok(filter)
}

/// Parses one `--where KEY=VALUE` into a factor and its allowed values.
fn parse_flag(flag: &str, study: &Study) -> Checked<(FactorId, Vec<Value>)> {
    let place = Place::Flag(format!("--where {flag}"));
    let (key, text) = flag
        .split_once('=')
        .ok_or_else(|| place.fault("write it as KEY=VALUE"))?;
    let factor = factor(key, &place, study)?;
    let level = |text: &str| level(text.trim().trim_matches(['"', '\'']), factor, &place, study);
    // A value may have commas or brackets of its own, so the whole text is tried first.
    if let Ok(value) = level(text) {
        return Ok((factor, vec![value]));
    }
    let items = text.trim().trim_matches(['[', ']']).split(',');
    Ok((factor, items.map(level).collect::<Checked<_>>()?))
}

/// The factor called `name`, in any letter case. A replicate is refused.
pub fn factor(name: &str, place: &Place, study: &Study) -> Checked<FactorId> {
    if position(name, study.replicates.iter().map(String::as_str)).is_some() {
        return Err(place.fault(format!(
            "`{name}` is a replicate, so results are taken over all its values. replicates.csv \
             has the results for each value; to separate them here, run the config without \
             `replicates`"
        )));
    }
    let names = study.factors.iter().map(|factor| factor.name.as_str());
    let found = position(name, names.clone()).map(FactorId);
    found.ok_or_else(|| place.fault(unknown_among("parameter", name, names)))
}

/// The value that `text` stands for, among those that `factor` has in the study's cells.
fn level(text: &str, factor: FactorId, place: &Place, study: &Study) -> Checked<Value> {
    let values = study
        .cells
        .iter()
        .filter_map(|cell| cell.values[factor].as_ref());
    let swept = group_by(values, |value| value.canonical());
    let spellings: Vec<String> = swept.iter().map(|equal| equal[0].canonical()).collect();
    let find = |text: &str| position(text, spellings.iter().map(String::as_str));
    match find(text).or_else(|| find(&text.parse::<f64>().ok()?.to_string())) {
        Some(index) => Ok(swept[index][0].clone()),
        None => Err(place.fault(unknown_among(&study.factors[factor].name, text, &spellings))),
    }
}

/// Joins nested keys with dots, since TOML reads the column `astar.node_cap` as a table in a table.
fn flatten(entries: &[Entry], prefix: &str, into: &mut Vec<Entry>) {
    for entry in entries {
        let key = format!("{prefix}{}", entry.key);
        match &entry.node.item {
            NodeContent::Table(inner) => flatten(inner, &format!("{key}."), into),
            _ => into.push(Entry {
                key,
                ..entry.clone()
            }),
        }
    }
}

/// Reads one key of a `where` table into a factor and its allowed values.
fn condition(entry: &Entry, study: &Study, is_overridden: bool) -> Checked<(FactorId, Vec<Value>)> {
    let factor = factor(&entry.key, &entry.place, study)?;
    let nodes = entry.node.one_or_many();
    if nodes.is_empty() {
        return Err(entry.node.place.fault("this list is empty; give a value"));
    }
    let mut allowed = Vec::new();
    for node in nodes {
        let NodeContent::Value(value) = &node.item else {
            return Err(node.expected("a single value"));
        };
        match level(&value.canonical(), factor, &node.place, study) {
            Ok(level) => allowed.push(level),
            Err(_) if is_overridden => allowed.push(value.clone()),
            Err(fault) => return Err(fault),
        }
    }
    Ok((factor, allowed))
}
