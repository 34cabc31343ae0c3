//! The page's tables: a readable part of what the CSV files hold in full.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::downloads::{CSV, LATEX, download};
use crate::model::spec::{CellId, Metric, Scale};
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::analysis::{Analysis, Pair};
use crate::pipeline::extension::Leaderboard;
use crate::pipeline::results::Results;
use crate::report::files::{as_text, file_stem};
use crate::report::tables::summary_file;

const MAX_SHOWN_ROWS: usize = 120;
/// A longer table is not offered as a download, which would make the page too heavy.
const MAX_SAVED_ROWS: usize = 10_000;
const MAX_RANKINGS: usize = 40;
const MAX_FACT_CHARS: usize = 200;
/// Longer text may take several lines.
const MAX_UNBROKEN: usize = 24;
/// The heading of the column that says what is wrong with a row.
const WARNING: &str = "warning";

/// The cell whose factors lead the row, and the rest of it.
type Row = (CellId, Vec<Field>);

/// A table whose rows are led by the swept factors.
struct Listing<'a> {
    title: String,
    /// Of its downloads.
    name: &'a str,
    /// The run's file that has it all.
    file: &'a str,
    headings: Vec<&'a str>,
    is_open: bool,
}

pub fn all(analysis: &Analysis) -> Markup {
    let results = analysis.results;
    let headlines = results.headlines();
    html! {
        p.about { "sd is the standard deviation of single trials, and count is how many have a value." }
        (failures(results))
        @for metric in &results.metrics { (summary(results, metric, headlines.contains(&metric))) }
        (facts(results))
        (comparisons(analysis))
        (ratios(analysis))
    }
}

pub fn leaderboard(leaderboard: &Leaderboard) -> Markup {
    html! {
        @for ranking in leaderboard.rankings.iter().take(MAX_RANKINGS) {
            p { strong { (ranking.label) } }
            (shown(&ranking.table, leaderboard.title))
            (downloads(&ranking.table, leaderboard.name))
            p.about { (ranking.origin) " " (ranking.optional_columns_note) }
        }
    }
}

fn failures(results: &Results) -> Markup {
    let rows = results.cells.iter_enumerated().flat_map(|(cell, found)| {
        found
            .failures
            .iter()
            .map(move |(trial, error)| (cell, vec![Field::count(*trial), Field::text(error)]))
    });
    let (title, headings) = ("Failed attempts".to_owned(), vec!["trial", "error"]);
    Listing {
        title,
        name: "failures",
        file: "failures.csv",
        headings,
        is_open: !results.is_complete(),
    }
    .of(results, rows)
}

fn facts(results: &Results) -> Markup {
    let study = &results.study;
    let cells = study
        .cells
        .iter_enumerated()
        .filter(|(_, spec)| !spec.theory.facts.is_empty());
    let rows = cells.map(|(cell, spec)| {
        let fact = |(name, _): &(String, String)| match spec.theory.facts.get(name) {
            Some(value) if value.len() > MAX_FACT_CHARS => Field::text("see facts.csv"),
            Some(value) => Field {
                number: value.parse().ok(),
                ..Field::text(value)
            },
            None => Field::default(),
        };
        (cell, study.facts.iter().map(fact).collect())
    });
    let headings = study.facts.iter().map(|fact| fact.1.as_str()).collect();
    let title = "Known without trials".to_owned();
    Listing {
        title,
        name: "facts",
        file: "facts.csv",
        headings,
        is_open: true,
    }
    .of(results, rows)
}

fn summary(results: &Results, metric: &Metric, is_open: bool) -> Markup {
    let row = |cell: CellId| {
        let summary = results.summary(cell, &metric.name)?;
        let amount = |value: Option<f64>| {
            let value = value.filter(|_| metric.scale != Scale::YesNo);
            Field::number(value, |value| wording::amount(metric, value))
        };
        let troubles = [
            Some(results.missing_data(cell, metric).words()).filter(|words| !words.is_empty()),
            summary.is_implausible.then(|| "far from exact".to_owned()),
        ];
        let fields = vec![
            Field::estimate(metric, summary.estimate()),
            Field::number(summary.exact(), |exact| {
                wording::exact(metric, exact, summary.estimate())
            }),
            amount(summary.sd()),
            amount(summary.range().map(|range| range.0)),
            amount(summary.median()),
            amount(summary.range().map(|range| range.1)),
            Field::count(summary.count),
            Field::text(Vec::from_iter(troubles.into_iter().flatten()).join(", ")),
        ];
        Some((cell, fields))
    };
    let is_alarming = |cell| {
        results
            .summary(cell, &metric.name)
            .is_some_and(|it| it.is_implausible)
    };
    let (title, is_open) = (
        wording::heading(metric),
        is_open || results.cells.keys().any(is_alarming),
    );
    Listing {
        title: if title == metric.name {
            title
        } else {
            format!("{title} · {}", metric.name)
        },
        name: &format!("{}-table", metric.name),
        file: summary_file(metric),
        headings: vec![
            "mean", "theory", "sd", "min", "median", "max", "count", WARNING,
        ],
        is_open,
    }
    .of(results, results.cells.keys().filter_map(row))
}

fn comparisons(analysis: &Analysis) -> Markup {
    let (results, headlines) = (analysis.results, analysis.results.headlines());
    let rows = analysis
        .comparisons
        .iter()
        .filter(|each| headlines.contains(&each.metric))
        .map(|each| {
            let estimate = each.effect.estimate;
            of_pair(
                results,
                each.pair,
                each.metric,
                Field::estimate(each.metric, estimate),
                each.p_value(),
            )
        });
    Listing {
        title: "Differences on the same seeds (p has Holm’s correction, and the intervals do not)"
            .to_owned(),
        name: "differences",
        file: "comparisons.csv",
        headings: vec!["minus", "metric", "difference", "chance", WARNING],
        is_open: false,
    }
    .of(results, rows)
}

fn ratios(analysis: &Analysis) -> Markup {
    let rows = analysis.ratios.iter().map(|ratio| {
        let estimate = ratio.effect.estimate;
        let field = Field::interval(wording::ratio(estimate), estimate);
        of_pair(
            analysis.results,
            ratio.pair,
            ratio.metric,
            field,
            ratio.p_value(),
        )
    });
    Listing {
        title: "Ratios on the same seeds (p has Holm’s correction, and the intervals do not)"
            .to_owned(),
        name: "ratios",
        file: "ratios.csv",
        headings: vec!["divided by", "metric", "ratio", "chance", WARNING],
        is_open: false,
    }
    .of(analysis.results, rows)
}

fn of_pair(
    results: &Results,
    pair: Pair,
    metric: &Metric,
    field: Field,
    p_value: Option<f64>,
) -> Row {
    let (study, cells) = (&results.study, [pair.a, pair.b]);
    let fields = vec![
        Field::text(study.describe(pair.a, &study.varying(&cells))),
        Field::text(&metric.name),
        field,
        Field::number(p_value, wording::p_value),
        Field::text(results.missing_data_of(&cells, metric).words()),
    ];
    (pair.b, fields)
}

impl Listing<'_> {
    /// A column that is empty throughout is left out, and so is a table with no rows.
    fn of(&self, results: &Results, rows: impl Iterator<Item = Row>) -> Markup {
        let (study, varying) = (&results.study, &results.varying);
        let led = |(cell, fields): Row| [Field::levels(study, cell, varying), fields].concat();
        let mut headings = study.names(varying);
        headings.extend(self.headings.iter().map(|&heading| heading.to_owned()));
        let rows = rows.take(MAX_SAVED_ROWS + 1).map(led).collect();
        let mut table = Tabular {
            headings,
            rows,
            notes: Vec::new(),
        }
        .without_empty_columns();
        if table.rows.is_empty() {
            return html! {};
        }
        let is_whole = table.rows.len() <= MAX_SAVED_ROWS;
        let links = if is_whole {
            downloads(&table, self.name)
        } else {
            html! {}
        };
        if table.rows.len() > MAX_SHOWN_ROWS {
            table.rows.truncate(MAX_SHOWN_ROWS);
            let file = self.file;
            table.notes.push(if is_whole {
                format!("These are the first {MAX_SHOWN_ROWS} rows. The downloads and {file} have all.")
            } else {
                format!("These are the first {MAX_SHOWN_ROWS} rows. The table is too long to save from this page; {file} has all.")
            });
        }
        html! {
            details open[self.is_open] { summary { (self.title) } (shown(&table, &self.title)) (links) }
        }
    }
}

fn shown(table: &Tabular, title: &str) -> Markup {
    let are_numeric = table.are_numeric();
    let warnings = table
        .headings
        .iter()
        .rposition(|heading| heading == WARNING);
    html! {
        // The keyboard can scroll only what it can reach.
        div.scroll tabindex="0" role="group" aria-label=(title) {
            table style={ "--letters: " (letters(table)) } {
                thead { tr { @for (heading, &is_numeric) in table.headings.iter().zip(&are_numeric) { th.words[!is_numeric] { (heading) } } } }
                tbody { @for row in &table.rows { tr {
                    @for (column, (field, &is_numeric)) in row.iter().zip(&are_numeric).enumerate() {
                        td.words[!is_numeric].long[!is_numeric && field.text.width() > MAX_UNBROKEN].flagged[warnings == Some(column)] { (field.text) }
                    }
                } } }
            }
        }
        @for note in &table.notes { p.about { (note) } }
    }
}

/// Links that save the whole table.
fn downloads(table: &Tabular, name: &str) -> Markup {
    let stem = file_stem(name);
    let csv = as_text(|out| table.csv(out)).expect("a string takes any text");
    html! {
        p.downloads {
            "Save as"
            (download("CSV", &format!("{stem}.csv"), CSV, csv))
            (download("LaTeX", &format!("{stem}.tex"), LATEX, table.latex()))
        }
    }
}

/// About how wide it is, by which the styles fit it on paper.
fn letters(table: &Tabular) -> usize {
    let words = |heading: &String| heading.split(' ').map(str::width).max().unwrap_or(0);
    let width = |(column, is_numeric): (usize, bool)| {
        let widest = table
            .rows
            .iter()
            .map(|row| row[column].text.width())
            .max()
            .unwrap_or(0);
        2 + words(&table.headings[column]).max(if is_numeric {
            widest
        } else {
            widest.min(MAX_UNBROKEN)
        })
    };
    table.are_numeric().into_iter().enumerate().map(width).sum()
}
