//! Choosing cells by their values: a config's `where`, and `--where` on the command line.

use crate::model::spec::{FactorId, Filter, Study, Value};
use crate::pipeline::nodes::{Checked, Entry, Fault, Item, Node, Place};
use crate::support::error::{Error, Result, position, unknown_among};
use crate::support::group_by::group_by;

/// Where `--set` has changed the sweep, a value may match no cell.
pub fn read(table: Option<&Node>, study: &Study, is_overridden: bool) -> Checked<Filter> {
    let mut conditions = Vec::new();
    flatten(
        table.map_or(Ok(&[][..]), Node::entries)?,
        "",
        &mut conditions,
    );
    conditions
        .iter()
        .map(|entry| condition(entry, study, is_overridden))
        .collect()
}

/// From `KEY=VALUE`s. A key that is repeated, or given a list, may have any of its values.
pub fn of_flags(flags: &[String], study: &Study) -> Result<Filter> {
    let mut filter = Filter::new();
    for flag in flags {
        let (factor, values) = of_flag(flag, study).map_err(Fault::into_error)?;
        match filter.iter_mut().find(|condition| condition.0 == factor) {
            Some(condition) => condition.1.extend(values),
            None => filter.push((factor, values)),
        }
    }
    match study.cells.iter().any(|cell| cell.passes(&filter)) {
        true => Ok(filter),
        false => Err(Error::new(
            "no cell has all the values that --where asks for",
        )),
    }
}

fn of_flag(flag: &str, study: &Study) -> Checked<(FactorId, Vec<Value>)> {
    let place = Place::Flag(format!("--where {flag}"));
    let (key, text) = flag
        .split_once('=')
        .ok_or_else(|| place.fault("write it as KEY=VALUE"))?;
    let factor = factor(key, &place, study)?;
    let level = |text: &str| level(text.trim().trim_matches(['"', '\'']), factor, &place, study);
    let list = || {
        text.trim()
            .trim_matches(['[', ']'])
            .split(',')
            .map(level)
            .collect()
    };
    Ok((
        factor,
        level(text).map(|only| vec![only]).or_else(|_| list())?,
    ))
}

pub fn factor(name: &str, place: &Place, study: &Study) -> Checked<FactorId> {
    let names = study.factors.iter().map(|factor| factor.name.as_str());
    let found = position(name, names.clone()).map(FactorId);
    found.ok_or_else(|| place.fault(unknown_among("parameter", name, names)))
}

/// The value of `factor` in some cell that `text` spells.
fn level(text: &str, factor: FactorId, place: &Place, study: &Study) -> Checked<Value> {
    let values = study
        .cells
        .iter()
        .filter_map(|cell| cell.values[factor].as_ref());
    let swept = group_by(values, |value| value.canonical());
    let spelled: Vec<String> = swept.iter().map(|same| same[0].canonical()).collect();
    let find = |text: &str| position(text, spelled.iter().map(String::as_str));
    match find(text).or_else(|| find(&text.parse::<f64>().ok()?.to_string())) {
        Some(index) => Ok(swept[index][0].clone()),
        None => Err(place.fault(unknown_among(&study.factors[factor].name, text, &spelled))),
    }
}

/// TOML reads the column `astar.node_cap` as a table within a table.
fn flatten(entries: &[Entry], prefix: &str, into: &mut Vec<Entry>) {
    for entry in entries {
        let key = format!("{prefix}{}", entry.key);
        match &entry.node.item {
            Item::Table(inner) => flatten(inner, &format!("{key}."), into),
            _ => into.push(Entry {
                key,
                ..entry.clone()
            }),
        }
    }
}

fn condition(entry: &Entry, study: &Study, is_overridden: bool) -> Checked<(FactorId, Vec<Value>)> {
    let factor = factor(&entry.key, &entry.place, study)?;
    let value = |node: &Node| {
        let Item::Value(value) = &node.item else {
            return Err(node.expected("a single value"));
        };
        match level(&value.canonical(), factor, &node.place, study) {
            Err(_) if is_overridden => Ok(value.clone()),
            level => level,
        }
    };
    if entry.node.one_or_many().is_empty() {
        return Err(entry.node.place.fault("this list is empty; give a value"));
    }
    Ok((
        factor,
        entry
            .node
            .one_or_many()
            .iter()
            .map(value)
            .collect::<Checked<_>>()?,
    ))
}
