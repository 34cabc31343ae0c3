//! The one small table that shows a run in the terminal.

use super::tables::summary_file;
use crate::model::spec::{CellId, Metric, Value};
use crate::model::wording;
use crate::pipeline::results::{MissingData, Results};
use crate::support::console::{columns, counted};

pub const MAX_ROWS: usize = 30;
const MAX_METRICS: usize = 3;
/// Cells become the columns where they are this few and the metrics are more.
const MAX_SIDE_BY_SIDE: usize = 3;
/// More cells than this are shown as a two-way table, if they make one of few enough columns.
const MAX_LISTED: usize = 12;
const MAX_COLUMNS: usize = 7;
const MAX_FIELD: usize = 32;

pub fn lines(results: &Results) -> Vec<String> {
    let (mut metrics, cells) = (results.headlines(), results.cells.len());
    let telling = metrics
        .iter()
        .filter(|metric| results.constant(metric).is_none())
        .count();
    metrics.truncate(telling.clamp(1, MAX_METRICS));
    let (mut table, left_out) = if cells == 1 || cells <= MAX_SIDE_BY_SIDE && telling > MAX_METRICS
    {
        (side_by_side(results), 0)
    } else if let Some(table) = metrics.first().and_then(|metric| two_way(results, metric)) {
        (table, 0)
    } else {
        (
            swept(results, &metrics),
            cells.saturating_sub(MAX_ROWS) as u64,
        )
    };
    table
        .iter_mut()
        .flatten()
        .for_each(|field| *field = wording::shortened(field, MAX_FIELD));
    let mut files: Vec<String> = metrics
        .iter()
        .map(|it| summary_file(it).to_owned())
        .collect();
    files.sort();
    files.dedup();
    let more = (left_out > 0).then(|| {
        format!(
            "  … and {} in {}",
            counted(left_out, "more cell"),
            wording::listed(&files)
        )
    });
    let of_metric = |metric: &&Metric| results.missing_data_of(&results.study.all_cells(), metric);
    let mut keys = results
        .headlines()
        .iter()
        .map(of_metric)
        .sum::<MissingData>()
        .keys();
    keys.retain(|key| {
        table
            .iter()
            .flatten()
            .any(|field| field.contains(&key[..key.ceil_char_boundary(1)]))
    });
    columns(&table)
        .into_iter()
        .chain(more)
        .chain(keys.iter().map(|key| format!("  {key}")))
        .collect()
}

fn mean(results: &Results, cell: CellId, metric: &Metric) -> Option<String> {
    let summary = results.summary(cell, &metric.name)?;
    let marks = if summary.count > 0 {
        results.missing_data(cell, metric).marks()
    } else {
        String::new()
    };
    Some(wording::estimate(metric, summary.estimate()) + &marks)
}

fn side_by_side(results: &Results) -> Vec<Vec<String>> {
    let cells = || results.cells.keys();
    let row = |metric: &Metric| {
        let fields = |cell| {
            let Some(summary) = results.summary(cell, &metric.name) else {
                return Default::default();
            };
            let exact = summary.exact().map(|exact| {
                format!(
                    "exactly {}",
                    wording::exact(metric, exact, summary.estimate())
                )
            });
            [
                mean(results, cell, metric).unwrap_or_default(),
                exact.unwrap_or_default(),
            ]
        };
        [metric.name.clone()]
            .into_iter()
            .chain(cells().flat_map(fields))
            .collect()
    };
    let names = cells().flat_map(|cell| {
        [
            results.study.nickname(cell, &results.varying),
            String::new(),
        ]
    });
    let header =
        (results.cells.len() > 1).then(|| [String::new()].into_iter().chain(names).collect());
    header
        .into_iter()
        .chain(results.headlines().into_iter().map(row))
        .collect()
}

fn two_way(results: &Results, metric: &Metric) -> Option<Vec<Vec<String>>> {
    let study = &results.study;
    let &[a, b] = &results.varying[..] else {
        return None;
    };
    let mut sides = [a, b].map(|factor| (factor, study.group(&study.all_cells(), &[factor])));
    // Names make the columns, where there are any.
    sides.sort_by_key(|(factor, groups)| {
        (
            study.cells[CellId(0)].number(*factor).is_some(),
            groups.len(),
        )
    });
    let [(across, columns), (down, mut rows)] = sides;
    if study.cells.len() <= MAX_LISTED || columns.len() > MAX_COLUMNS || rows.len() > MAX_ROWS {
        return None;
    }
    rows.sort_by(|a, b| {
        study.cells[a[0]]
            .number(down)
            .partial_cmp(&study.cells[b[0]].number(down))
            .expect("levels are finite")
    });
    let header = columns
        .iter()
        .map(|column| study.nickname(column[0], &[across]));
    let line = |row: &Vec<CellId>| {
        let field = |column: &Vec<CellId>| {
            let cell = row.iter().find(|cell| column.contains(cell));
            cell.and_then(|&cell| mean(results, cell, metric))
                .unwrap_or_default()
        };
        [study.nickname(row[0], &[down])]
            .into_iter()
            .chain(columns.iter().map(field))
            .collect()
    };
    Some(
        [[metric.name.clone()].into_iter().chain(header).collect()]
            .into_iter()
            .chain(rows.iter().map(line))
            .collect(),
    )
}

fn swept(results: &Results, metrics: &[&Metric]) -> Vec<Vec<String>> {
    let shown = 0..results.cells.len().min(MAX_ROWS);
    let mut columns: Vec<Vec<String>> = Vec::new();
    let mut column = |heading: &str, field: &dyn Fn(CellId) -> Option<String>| {
        let fields: Vec<Option<String>> = shown.clone().map(CellId).map(field).collect();
        if fields.iter().any(Option::is_some) {
            columns.push(
                [heading.to_owned()]
                    .into_iter()
                    .chain(fields.into_iter().map(Option::unwrap_or_default))
                    .collect(),
            );
        }
    };
    for &factor in &results.varying {
        column(&results.study.factors[factor].name, &|cell| {
            results.study.cells[cell]
                .level(factor)
                .map(Value::to_string)
        });
    }
    for metric in metrics {
        let summary = |cell| results.summary(cell, &metric.name);
        column(&metric.name, &|cell| mean(results, cell, metric));
        column("exactly", &|cell| {
            Some(wording::exact(
                metric,
                summary(cell)?.exact()?,
                summary(cell)?.estimate(),
            ))
        });
    }
    (0..=shown.end)
        .map(|row| columns.iter().map(|column| column[row].clone()).collect())
        .collect()
}
