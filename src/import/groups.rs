//! Splits rows into the groups that are analysed apart, and notices a split that was missed.

use std::collections::BTreeMap;

use super::columns::{Named, Source};
use super::tools::{Export, Tool, hyperfine};
use crate::import::table::{Column, Row, Table};
use crate::support::group_by::group_by;
use crate::support::warnings::warning;

/// Repeats of one thing are seldom this far apart.
const MIXED_SPREAD: f64 = 3.0;
/// A column splits the repeats if one of its values is this much dearer at each of the largest sizes.
pub const SPLIT: f64 = 1.5;
const SIZES_CHECKED: usize = 3;

/// Each with its name, unless it is the only one and was not asked for.
pub type Groups<'a> = Vec<(Option<String>, Vec<Row<'a>>)>;

/// By the columns `by`, and then by all else that tells a tool's benchmarks apart.
pub fn split<'a>(source: &Source, rows: Vec<Row<'a>>, by: &[Named], sizes: &[Named]) -> Groups<'a> {
    let mut by: Vec<Column> = by.iter().map(|(_, column)| *column).collect();
    if let Source::Export(_, export) = source {
        // A name has its size in it, so benchmarks are told apart by template instead.
        by.retain(|&column| column != export.name);
    }
    let asked = if by.is_empty() {
        vec![(None, rows)]
    } else {
        let key = |row: &Row<'a>| {
            by.iter()
                .map(|&column| row.text(column))
                .collect::<Vec<_>>()
        };
        group_by(rows, key)
            .into_iter()
            .map(|rows| (Some(key(&rows[0]).join(", ")), rows))
            .collect()
    };
    let Source::Export(tool, export) = source else {
        return asked;
    };
    let benchmarks = |rows: &[Row<'a>]| {
        let labels = match tool {
            Tool::Hyperfine => command_labels(export, rows, sizes),
            _ => labels(export, rows, sizes, |row| row.text(export.name).to_owned()),
        };
        let part = |places: Vec<usize>| {
            (
                labels[places[0]].clone(),
                places.iter().map(|&place| rows[place]).collect(),
            )
        };
        group_by(0..rows.len(), |&place| &labels[place])
            .into_iter()
            .map(part)
            .collect::<Vec<_>>()
    };
    let parts: Vec<_> = asked.iter().map(|(_, rows)| benchmarks(rows)).collect();
    if parts.iter().all(|parts| parts.len() == 1) {
        return asked;
    }
    let named = asked.iter().zip(parts).flat_map(|((name, _), parts)| {
        let prefix = name
            .as_ref()
            .map_or(String::new(), |name| format!("{name}: "));
        parts
            .into_iter()
            .map(move |(label, rows)| (Some(format!("{prefix}{label}")), rows))
    });
    named.collect()
}

/// Each of hyperfine's commands, with the parameters that vary among rows of that same command.
fn command_labels(export: &Export, rows: &[Row], sizes: &[Named]) -> Vec<String> {
    let templates = hyperfine::templates(rows, export.name, sizes);
    let mut all = vec![String::new(); rows.len()];
    for places in group_by(0..rows.len(), |&place| &templates[place]) {
        let same_command: Vec<Row> = places.iter().map(|&place| rows[place]).collect();
        let labels = labels(export, &same_command, sizes, |_| {
            templates[places[0]].clone()
        });
        for (&place, label) in places.iter().zip(labels) {
            all[place] = label;
        }
    }
    all
}

/// Each row's `name` with its other parameters, where they vary.
fn labels<'a>(
    export: &Export,
    rows: &[Row<'a>],
    sizes: &[Named],
    name: impl Fn(&Row) -> String,
) -> Vec<String> {
    let varies = |column| {
        rows.iter()
            .any(|row| row.text(column) != rows[0].text(column))
    };
    // Such as the exponent of a size, which would put each size in a group of its own.
    let follows_sizes = |column| {
        let mut levels = BTreeMap::new();
        let keys = || sizes.iter().map(|(_, size)| *size).chain([export.name]);
        let size = |row: &Row<'a>| keys().map(|key| row.text(key)).collect::<Vec<_>>();
        varies(column)
            && rows
                .iter()
                .all(|row| *levels.entry(size(row)).or_insert(row.text(column)) == row.text(column))
    };
    let is_counter = sizes.iter().all(|size| !export.parameters.contains(size));
    let others = export
        .parameters
        .iter()
        .filter(|named| !(sizes.contains(named) || is_counter && follows_sizes(named.1)));
    let others: Vec<_> = others
        .map(|(name, column)| (name, *column, varies(*column)))
        .collect();
    let label = |row: &Row| {
        others
            .iter()
            .fold(name(row), |label, &(name, column, varies)| {
                let (placeholder, value) = (format!("{{{name}}}"), row.text(column));
                match () {
                    () if label.contains(&placeholder) => label.replace(&placeholder, value),
                    () if varies && !value.is_empty() => format!("{label}, {name} = {value}"),
                    () => label,
                }
            })
    };
    rows.iter().map(label).collect()
}

/// Warns if what is taken for repeats seems to be different things, and says whether it did.
/// `repeats` are those of each size, from the smallest up.
pub fn warn_if_mixed(
    table: &Table,
    repeats: &[&[(Row, f64)]],
    y: Column,
    is_grouped: bool,
) -> bool {
    let largest = &repeats[repeats.len().saturating_sub(SIZES_CHECKED)..];
    let splits = |&column: &Column| {
        let dearest: Option<Vec<&str>> = largest
            .iter()
            .map(|repeats| dearest_level(repeats, column))
            .collect();
        column != y
            && dearest.is_some_and(|levels| {
                levels.len() > 1 && levels.iter().all(|level| *level == levels[0])
            })
    };
    if let Some(name) = table
        .columns()
        .find(splits)
        .map(|column| table.name(column))
    {
        warning!(
            "the column {name:?} splits the repeats of each size into cheaper and dearer ones; \
             if they measure different things, add --by {name:?}"
        );
        return true;
    }
    let mut values: Vec<f64> = largest
        .last()
        .into_iter()
        .flat_map(|repeats| repeats.iter().map(|it| it.1))
        .collect();
    values.sort_by(f64::total_cmp);
    // Quartiles are compared, so that a stray outlier raises no doubt.
    let quarter = values.len() / 4;
    let is_mixed = !is_grouped
        && values
            .get(quarter)
            .is_some_and(|low| values[values.len() - 1 - quarter] > MIXED_SPREAD * low);
    if is_mixed {
        warning!(
            "the rows of the largest size differ over {MIXED_SPREAD}×; if they measure different things, tell them apart with --by"
        );
    }
    is_mixed
}

/// The value of `column` whose rows cost the most, if that is clearly more than another's.
fn dearest_level<'a>(repeats: &[(Row<'a>, f64)], column: Column) -> Option<&'a str> {
    const MAX_LEVELS: usize = 20;
    let mut levels: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for (row, value) in repeats {
        let (sum, count) = levels.entry(row.text(column)).or_default();
        (*sum, *count) = (*sum + value, *count + 1.0);
        (levels.len() <= MAX_LEVELS).then_some(())?;
    }
    let means = || {
        levels
            .iter()
            .map(|(level, (sum, count))| (sum / count, *level))
    };
    let (most, dearest) = means().max_by(|a, b| a.0.total_cmp(&b.0))?;
    means()
        .any(|(mean, _)| SPLIT * mean < most)
        .then_some(dearest)
}
