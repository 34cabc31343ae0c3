//! Splits rows into the groups that are analysed separately.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::columns::ImportSource;
use super::named_column::NamedColumn;
use super::tools::{BenchmarkTool, Export, hyperfine};
use crate::import::table::{InputColumn, InputRow};
use crate::support::group_by::group_by;

/// Rows that measure the same thing at different sizes.
pub struct RowGroup<'a> {
    /// The group's name, or `None` if it is the only group and the user asked for no grouping.
    pub name: Option<String>,
    pub rows: Vec<InputRow<'a>>,
}

/// Groups rows by the columns `by` and then, in a tool's export, by benchmark.
pub fn split<'a>(
    source: &ImportSource,
    rows: Vec<InputRow<'a>>,
    by: &[NamedColumn],
    sizes: &[NamedColumn],
) -> Vec<RowGroup<'a>> {
    let mut by: Vec<InputColumn> = by.iter().map(|named| named.column).collect();
    let ImportSource::Export(tool, export) = source else {
        return split_by_columns(rows, &by);
    };
    // A benchmark's name may contain its size, so benchmarks are told apart by their labels.
    by.retain(|&column| column != export.name);
    let requested = split_by_columns(rows, &by);
    let mut groups = Vec::new();
    for group in &requested {
        let labels = match tool {
            BenchmarkTool::Hyperfine => command_labels(export, &group.rows, sizes),
            _ => labels(export, &group.rows, sizes, |row| {
                row.text(export.name).to_owned()
            }),
        };
        for benchmark in group_by(labels.iter().zip(&group.rows), |&(label, _)| label) {
            let (label, _) = benchmark[0];
            let name = match &group.name {
                Some(name) => format!("{name}: {label}"),
                None => label.clone(),
            };
            groups.push(RowGroup {
                name: Some(name),
                rows: benchmark.iter().map(|&(_, &row)| row).collect(),
            });
        }
    }
    // If every requested group holds one benchmark, the labels add nothing.
    if groups.len() == requested.len() {
        requested
    } else {
        groups
    }
}

/// Groups the rows that have the same text in `columns`, and names each group after that text.
fn split_by_columns<'a>(rows: Vec<InputRow<'a>>, columns: &[InputColumn]) -> Vec<RowGroup<'a>> {
    if columns.is_empty() {
        return vec![RowGroup { name: None, rows }];
    }
    let key = |row: &InputRow<'a>| columns.iter().map(|&column| row.text(column)).collect_vec();
    group_by(rows, key)
        .into_iter()
        .map(|rows| RowGroup {
            name: Some(key(&rows[0]).join(", ")),
            rows,
        })
        .collect()
}

/// A label for each row of a hyperfine export: its command, with the parameters that vary among
/// the rows of that command.
fn command_labels(export: &Export, rows: &[InputRow], sizes: &[NamedColumn]) -> Vec<String> {
    let templates = hyperfine::templates(rows, export.name, sizes);
    let mut all_labels = vec![String::new(); rows.len()];
    for indices in group_by(0..rows.len(), |&index| &templates[index]) {
        let same_command: Vec<InputRow> = indices.iter().map(|&index| rows[index]).collect();
        let template = &templates[indices[0]];
        let labels = labels(export, &same_command, sizes, |_| template.clone());
        for (&index, label) in indices.iter().zip(labels) {
            all_labels[index] = label;
        }
    }
    all_labels
}

/// A label for each row: its `name`, with the values of the parameters that are not sizes. A value
/// fills its placeholder in the name, or else is appended if it varies among the rows.
fn labels(
    export: &Export,
    rows: &[InputRow],
    sizes: &[NamedColumn],
    name: impl Fn(&InputRow) -> String,
) -> Vec<String> {
    let sizes_are_counters = sizes.iter().all(|size| !export.parameters.contains(size));
    let mut labels: Vec<String> = rows.iter().map(name).collect();
    for parameter in &export.parameters {
        let NamedColumn { name, column } = parameter;
        let varies = !rows.iter().map(|row| row.text(*column)).all_equal();
        // A parameter that follows the size, such as its exponent, would put each size in a group
        // of its own.
        let follows_size =
            sizes_are_counters && varies && is_fixed_by_size(export, rows, sizes, *column);
        if sizes.contains(parameter) || follows_size {
            continue;
        }
        let placeholder = format!("{{{name}}}");
        for (label, row) in labels.iter_mut().zip(rows) {
            let value = row.text(*column);
            if label.contains(&placeholder) {
                *label = label.replace(&placeholder, value);
            } else if varies && !value.is_empty() {
                *label = format!("{label}, {name} = {value}");
            }
        }
    }
    labels
}

/// Whether rows with the same benchmark name and sizes always have the same value in `column`.
fn is_fixed_by_size(
    export: &Export,
    rows: &[InputRow],
    sizes: &[NamedColumn],
    column: InputColumn,
) -> bool {
    let mut values = BTreeMap::new();
    rows.iter().all(|row| {
        let key_columns = sizes.iter().map(|size| size.column).chain([export.name]);
        let key = key_columns.map(|key| row.text(key)).collect_vec();
        let value = row.text(column);
        *values.entry(key).or_insert(value) == value
    })
}
