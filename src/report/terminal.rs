//! The short form of a report, for the terminal.

use crossterm::style::Color;

use super::results::Results;
use super::{Analysis, findings, theory, wording};
use crate::console::{counted, outln, paint, print_columns, warning};
use crate::spec::{Metric, Value};
use crate::stats::growth::Verdict;

const MAX_ROWS: usize = 30;
const MAX_METRICS: usize = 3;
/// Cells become the columns where they are this few and the metrics are more.
const MAX_SIDE_BY_SIDE: usize = 3;
/// More cells than this are shown as a two-way table, if they make one of few enough columns.
const MAX_LISTED: usize = 12;
const MAX_COLUMNS: usize = 7;
const MAX_FIELD: usize = 32;
const MAX_ERROR_LINES: usize = 6;

pub fn print(analysis: &Analysis) {
    let results = analysis.results;
    let print = |mut table: Vec<Vec<String>>| {
        table.iter_mut().flatten().for_each(|field| *field = wording::shortened(field, MAX_FIELD));
        print_columns(&table);
    };
    let mut metrics = results.headlines();
    let telling = metrics.iter().filter(|metric| results.constant(metric).is_none()).count();
    metrics.truncate(telling.clamp(1, MAX_METRICS));
    outln!();
    if results.cells.len() == 1 || results.cells.len() <= MAX_SIDE_BY_SIDE && telling > MAX_METRICS
    {
        print(side_by_side(results));
    } else if let Some(table) = metrics.first().and_then(|metric| two_way(results, metric)) {
        print(table);
    } else {
        print(swept(results, &metrics));
        if let Some(more @ 1..) = results.cells.len().checked_sub(MAX_ROWS) {
            outln!("  … and {} in summary.csv", counted(more as u64, "more cell"));
        }
    }
    for sentence in
        [findings::differences(analysis), findings::rates(results), theory::known(results)].concat()
    {
        outln!("  {sentence}");
    }
    for ruling in analysis.rulings.iter().take(MAX_ROWS) {
        let colour = match ruling.judgement.verdict {
            Verdict::Supported => Color::Green,
            Verdict::Refuted => Color::Red,
            Verdict::Inconclusive => Color::Yellow,
        };
        outln!("\n  {}: {}", paint(ruling.judgement.verdict, colour), ruling.statement(results));
        outln!("    {}", ruling.judgement.note);
    }
    if let Some(more @ 1..) = analysis.rulings.len().checked_sub(MAX_ROWS) {
        outln!("  … and {} in claims.csv", counted(more as u64, "more verdict"));
    }
    outln!();
    for caveat in &analysis.caveats {
        // A child's last words matter most at their end, and may hold control codes.
        let lines: Vec<String> =
            caveat.lines().map(|line| line.replace(char::is_control, " ")).collect();
        let tail = &lines[lines.len().saturating_sub(MAX_ERROR_LINES).max(1)..];
        warning!("{}", [&lines[..1], tail].concat().join("\n    "));
    }
}

fn side_by_side(results: &Results) -> Vec<Vec<String>> {
    let cells = || 0..results.cells.len();
    let row = |metric: &Metric| {
        let fields = |cell| {
            let Some(digest) = results.digest(cell, &metric.name) else {
                return Default::default();
            };
            let exact = digest
                .exact
                .map(|exact| format!("exactly {}", wording::exact(metric, exact, digest.estimate)));
            [wording::estimate(metric, digest.estimate), exact.unwrap_or_default()]
        };
        [metric.name.clone()].into_iter().chain(cells().flat_map(fields)).collect()
    };
    let names =
        cells().flat_map(|cell| [results.study.nickname(cell, &results.varying), String::new()]);
    let header =
        (results.cells.len() > 1).then(|| [String::new()].into_iter().chain(names).collect());
    header.into_iter().chain(results.headlines().into_iter().map(row)).collect()
}

fn two_way(results: &Results, metric: &Metric) -> Option<Vec<Vec<String>>> {
    let study = results.study;
    let &[a, b] = &results.varying[..] else { return None };
    let mut sides = [a, b].map(|factor| (factor, study.group(&study.all_cells(), &[factor])));
    // Names make the columns, where there are any.
    sides.sort_by_key(|(factor, groups)| (study.cells[0].number(*factor).is_some(), groups.len()));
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
    let header = columns.iter().map(|column| study.nickname(column[0], &[across]));
    let line = |row: &Vec<usize>| {
        let digest = |column: &Vec<usize>| {
            results.digest(*row.iter().find(|cell| column.contains(cell))?, &metric.name)
        };
        let field = |column| {
            digest(column)
                .map(|digest| wording::estimate(metric, digest.estimate))
                .unwrap_or_default()
        };
        [study.nickname(row[0], &[down])].into_iter().chain(columns.iter().map(field)).collect()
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
    let mut column = |heading: &str, field: &dyn Fn(usize) -> Option<String>| {
        let fields: Vec<Option<String>> = shown.clone().map(field).collect();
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
            results.study.cells[cell].level(factor).map(Value::to_string)
        });
    }
    for metric in metrics {
        let digest = |cell| results.digest(cell, &metric.name);
        column(&metric.name, &|cell| Some(wording::estimate(metric, digest(cell)?.estimate)));
        column("exactly", &|cell| {
            Some(wording::exact(metric, digest(cell)?.exact?, digest(cell)?.estimate))
        });
    }
    (0..=shown.end).map(|row| columns.iter().map(|column| column[row].clone()).collect()).collect()
}
