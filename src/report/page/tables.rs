//! The page's tables: a readable part of what the CSV files hold in full.

use maud::{Markup, html};

use crate::analysis::{Analysis, CellRatio, Pair};
use crate::console::grouped;
use crate::results::Results;
use crate::spec::{CellId, Metric, Scale, Value};
use crate::stats::interval::Estimate;
use crate::wording;

const MAX_ROWS: usize = 120;
const MAX_FACT_CHARS: usize = 200;

struct TableRow {
    /// The cell whose factors lead the row.
    cell: CellId,
    fields: Vec<String>,
    /// Something is wrong with it, which its last field names.
    is_flagged: bool,
}

impl TableRow {
    fn of_pair(results: &Results, pair: Pair, mut fields: Vec<String>) -> Self {
        let is_flagged = [pair.a, pair.b].iter().any(|&cell| results.cells[cell].failed > 0);
        fields.push(if is_flagged { "without failed trials" } else { "" }.to_owned());
        Self { cell: pair.b, fields, is_flagged }
    }
}

pub fn all(analysis: &Analysis) -> Markup {
    let results = analysis.results;
    let headlines = results.headlines();
    let failures = results.cells.iter_enumerated().flat_map(|(cell, found)| {
        found.failures.iter().map(move |(trial, error)| TableRow {
            cell,
            fields: vec![trial.to_string(), error.clone()],
            is_flagged: false,
        })
    });
    let facts = results
        .study
        .cells
        .iter_enumerated()
        .filter(|(_, spec)| !spec.theory.facts.is_empty())
        .map(|(cell, spec)| {
            let fact = |(name, _): &(String, String)| match spec.theory.facts.get(name) {
                Some(value) if value.len() > MAX_FACT_CHARS => "see facts.csv".to_owned(),
                value => value.cloned().unwrap_or_default(),
            };
            TableRow {
                cell,
                fields: results.study.facts.iter().map(fact).collect(),
                is_flagged: false,
            }
        });
    let fact_labels: Vec<&str> = results.study.facts.iter().map(|fact| fact.1.as_str()).collect();
    html! {
        (table(results, "Failed attempts", "failures.csv", &["trial", "error"], failures, !results.is_complete()))
        @for metric in &results.metrics { (summary(results, metric, headlines.contains(&metric))) }
        (table(results, "Known without trials", "facts.csv", &fact_labels, facts, true))
        (comparisons(analysis))
        (ratios(analysis))
    }
}

fn summary(results: &Results, metric: &Metric, is_open: bool) -> Markup {
    let row = |cell: CellId| {
        let (summary, found) = (results.summary(cell, &metric.name)?, &results.cells[cell]);
        let amount = |value: Option<f64>| {
            value.map(|value| wording::amount(metric, value)).unwrap_or_default()
        };
        let has_spread = metric.scale != Scale::YesNo;
        let spread = summary.spread().filter(|_| has_spread);
        let troubles = [
            (found.failed > 0).then(|| format!("{} failed", grouped(found.failed))),
            (!found.missing.is_empty())
                .then(|| format!("{} missing", grouped(found.missing_count()))),
            summary.is_implausible.then(|| "far from exact".to_owned()),
        ];
        let trouble = troubles.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let fields = vec![
            wording::estimate(metric, summary.estimate()),
            summary
                .exact()
                .map(|exact| wording::exact(metric, exact, summary.estimate()))
                .unwrap_or_default(),
            amount(summary.sd().filter(|_| has_spread)),
            amount(spread.map(|spread| spread.min)),
            amount(spread.map(|spread| spread.median)),
            amount(spread.map(|spread| spread.max)),
            grouped(summary.count),
            trouble.clone(),
        ];
        Some(TableRow { cell, fields, is_flagged: !trouble.is_empty() })
    };
    let unit = wording::unit_word(metric);
    let title = if unit.is_empty() {
        metric.label.clone()
    } else {
        format!("{} ({})", metric.label, unit.trim())
    };
    let title = if title == metric.name { title } else { format!("{title} · {}", metric.name) };
    let file = if metric.is_measured() { "measurements.csv" } else { "summary.csv" };
    let headings = ["mean", "exact", "sd", "min", "median", "max", "count", "warning"];
    table(results, &title, file, &headings, results.cells.keys().filter_map(row), is_open)
}

fn comparisons(analysis: &Analysis) -> Markup {
    let results = analysis.results;
    let headlines = results.headlines();
    let rows =
        analysis.comparisons.iter().filter(|each| headlines.contains(&each.metric)).map(|each| {
            let (pair, difference) = (each.pair, &each.difference);
            let apart = results.study.varying(&[pair.a, pair.b]);
            let fields = vec![
                results.study.describe(pair.a, &apart),
                each.metric.name.clone(),
                wording::estimate(each.metric, Estimate::new(difference.mean, difference.interval)),
                difference.p_value.map(wording::p_value).unwrap_or_default(),
            ];
            TableRow::of_pair(results, pair, fields)
        });
    let title = "Differences on the same seeds (p has Holm's correction, and the intervals do not)";
    table(
        results,
        title,
        "comparisons.csv",
        &["minus", "metric", "difference", "chance", "warning"],
        rows,
        false,
    )
}

fn ratios(analysis: &Analysis) -> Markup {
    let study = &analysis.results.study;
    let rows = analysis.ratios.iter().map(|CellRatio { pair, metric, ratio }| {
        let fields = vec![
            study.describe(pair.a, &study.varying(&[pair.a, pair.b])),
            metric.name.clone(),
            wording::ratio(ratio.estimate),
            ratio.p_value.map(wording::p_value).unwrap_or_default(),
        ];
        TableRow::of_pair(analysis.results, *pair, fields)
    });
    let title = "Ratios on the same seeds (p has Holm's correction, and the intervals do not)";
    let headings = ["divided by", "metric", "ratio", "chance", "warning"];
    table(analysis.results, title, "ratios.csv", &headings, rows, false)
}

/// A column that is empty throughout is left out, and so is a table with no rows.
fn table(
    results: &Results,
    title: &str,
    file: &str,
    headings: &[&str],
    rows: impl Iterator<Item = TableRow>,
    is_open: bool,
) -> Markup {
    let mut rows: Vec<TableRow> = rows.take(MAX_ROWS + 1).collect();
    let has_more = rows.len() > MAX_ROWS;
    rows.truncate(MAX_ROWS);
    let filled: Vec<usize> = (0..headings.len())
        .filter(|&column| rows.iter().any(|row| !row.fields[column].is_empty()))
        .collect();
    let study = &results.study;
    html! {
        @if !rows.is_empty() {
            details open[is_open || rows.iter().any(|row| row.is_flagged)] {
                summary { (title) }
                div.scroll { table {
                    thead { tr {
                        @for &factor in &results.varying { th.factor { (study.factors[factor].name) } }
                        @for &column in &filled { th { (headings[column]) } }
                    } }
                    tbody { @for row in &rows { tr.flagged[row.is_flagged] {
                        @for &factor in &results.varying { td.factor { (study.cells[row.cell].level(factor).map(Value::to_string).unwrap_or_default()) } }
                        @for &column in &filled { td.prose[row.fields[column].len() > 40] { (row.fields[column]) } }
                    } } }
                } }
                @if has_more { p.about { "These are the first " (MAX_ROWS) " rows; " (file) " has all." } }
            }
        }
    }
}
