//! The page's tables, which show a readable part of what the CSV files hold in full.

use maud::{Markup, html};

use super::saved_table::SavedTable;
use super::table_html::table_html;
use super::text::prose;
use crate::model::spec::{CellId, Metric};
use crate::model::table::{Field, TableColumn, Tabular};
use crate::model::wording;
use crate::pipeline::analysis::{Analysis, Comparison};
use crate::pipeline::extension::Leaderboard;
use crate::pipeline::results::Results;
use crate::report::findings::Sweep;
use crate::report::table::comparisons::{ComparisonRow, EffectKind};
use crate::report::table::run_files::{CsvFile, FailureRow, failure_columns};
use crate::report::table::summary::{self, SummaryRow};
use crate::report::table::sweep;

/// A longer table is cut off, since nobody would read it in a page.
const MAX_SHOWN_ROWS: usize = 120;
/// A longer table is not offered as a download, which would make the page too heavy.
const MAX_SAVED_ROWS: usize = 2_000;
/// Further rankings of a leaderboard are left to its CSV file.
const MAX_RANKINGS: usize = 40;
/// A longer fact is left to `facts.csv`.
const MAX_FACT_BYTES: usize = 200;

/// The section "Tables".
pub fn all(analysis: &Analysis) -> Markup {
    let results = analysis.results;
    let headlines = results.headlines();
    let metrics = results.metrics.iter();
    let (zeros, shown): (Vec<&Metric>, Vec<&Metric>) =
        metrics.partition(|metric| is_always_zero(results, metric));
    let differences = analysis.comparisons.iter().filter(|comparison| {
        headlines.contains(&comparison.metric) && shown.contains(&comparison.metric)
    });
    let zeros: Vec<String> = zeros
        .iter()
        .map(|metric| format!("`{}`", metric.name))
        .collect();
    html! {
        p.about { "sd is the standard deviation of single trials, and count is how many have a value."
            @if !results.study.replicates.is_empty() {
                " In a cell with replicates, every column is about their means instead. "
                (CsvFile::Replicates.name()) " has each replicate’s own results."
            }
        }
        (failures(results.per_replicate()))
        @for metric in &shown { (summaries(results, metric, headlines.contains(metric))) }
        @if !zeros.is_empty() { p.about { "Not shown, because they are 0 in every trial: " (prose(&wording::listed(&zeros))) "." } }
        (facts(results.per_replicate()))
        (paired(results, EffectKind::Difference, differences))
        (paired(results, EffectKind::Ratio, analysis.ratios.iter()))
    }
}

/// The table with which a kind's extension sums up the run.
pub fn overview(table: &Tabular) -> Markup {
    html! { (table_html(table, "Summary", 1)) (SavedTable::new(table, "Summary").links("overview")) }
}

pub fn leaderboard(leaderboard: &Leaderboard) -> Markup {
    html! {
        @for ranking in leaderboard.rankings.iter().take(MAX_RANKINGS) {
            @if !ranking.label.is_empty() { p { strong { (ranking.label) } } }
            (table_html(&ranking.table, leaderboard.title, name_columns(&ranking.table)))
            (SavedTable::new(&ranking.table, leaderboard.title)
                .with_note(&ranking.label)
                .with_note(&ranking.origin)
                .with_note(ranking.optional_columns_note)
                .links(leaderboard.name))
            p.about { (ranking.origin) " " (ranking.optional_columns_note) }
        }
    }
}

/// The columns up to the first of words, such as a rank and a player's name.
fn name_columns(table: &Tabular) -> usize {
    let mut columns = table.numeric_columns().into_iter();
    columns.position(|is_numeric| !is_numeric).unwrap_or(0) + 1
}

/// The section "Ranking".
pub fn sweep(results: &Results, found: &Sweep) -> Markup {
    let mut ranking = sweep::ranking(results, found);
    ranking
        .notes
        .extend(results.missing_data_of(&found.ranked, found.metric).keys());
    let effects = sweep::effects(results, found);
    let saved = |table: &Tabular, subject: &str| {
        let title = format!("{}: {subject}", wording::heading(found.metric));
        SavedTable::new(table, &title).with_fixed_agents(results)
    };
    html! {
        (table_html(&ranking, "Ranking", 1 + found.compared.len()))
        (saved(&ranking, "ranking").links("ranking"))
        @if !effects.rows.is_empty() {
            h3 { "How much each parameter matters" }
            (table_html(&effects, "How much each parameter matters", 1))
            p.about {
                "Each row compares two values of one parameter in " code { (found.metric.name) }
                ", on average over the other parameters. The p-value is corrected for picking the \
                 two that differ most; the interval is not."
            }
            (saved(&effects, "how much each parameter matters").links("effects"))
        }
    }
}

/// Whether `metric` is 0 in every trial, and theory does not say otherwise.
fn is_always_zero(results: &Results, metric: &Metric) -> bool {
    let cells = results.cells.keys();
    let mut summaries = cells
        .filter_map(|cell| results.summary(cell, &metric.name))
        .peekable();
    summaries.peek().is_some()
        && summaries.all(|summary| {
            summary.range() == Some((0.0, 0.0)) && summary.exact().is_none_or(|exact| exact == 0.0)
        })
}

/// A table of the varying factors of each row's cell, and then the `columns`.
/// Rows beyond the first that makes the table too long to save are not read.
fn tabulate<R>(
    results: &Results,
    columns: &[TableColumn<R>],
    rows: impl Iterator<Item = (CellId, R)>,
) -> Tabular {
    let headings = columns.iter().map(|column| column.heading);
    let mut table = Tabular::with_factors(&results.study, &results.varying, headings);
    for (cell, row) in rows.take(MAX_SAVED_ROWS + 1) {
        let mut fields = Field::levels(&results.study, cell, &results.varying);
        fields.extend(columns.iter().map(|column| column.field(&row)));
        table.rows.push(fields);
    }
    table
}

fn failures(results: &Results) -> Markup {
    let rows = results.cells.iter_enumerated().flat_map(|(cell, merged)| {
        let failures = merged.failures.iter();
        failures.map(move |(trial, error)| {
            (
                cell,
                FailureRow {
                    trial: *trial,
                    error,
                },
            )
        })
    });
    let frame = FoldingFrame {
        title: "Failed attempts",
        download_name: "failures",
        file: CsvFile::Failures,
        is_open: !results.is_complete(),
    };
    frame.around(results, tabulate(results, &failure_columns(), rows))
}

/// A table with a column for each fact that the kind declares.
fn facts(results: &Results) -> Markup {
    let study = &results.study;
    let labels = study.facts.iter().map(|(_, label)| label);
    let mut table = Tabular::with_factors(study, &results.varying, labels);
    let cells = study.cells.iter_enumerated();
    let with_facts = cells.filter(|(_, spec)| !spec.theory.facts.is_empty());
    for (cell, spec) in with_facts.take(MAX_SAVED_ROWS + 1) {
        let mut fields = Field::levels(study, cell, &results.varying);
        for (name, _) in &study.facts {
            fields.push(match spec.theory.facts.get(name) {
                Some(value) if value.len() > MAX_FACT_BYTES => Field::text("see facts.csv"),
                Some(value) => Field {
                    number: value.parse().ok(),
                    ..Field::text(value)
                },
                None => Field::default(),
            });
        }
        table.rows.push(fields);
    }
    let frame = FoldingFrame {
        title: "Values computed without trials",
        download_name: "facts",
        file: CsvFile::Facts,
        is_open: true,
    };
    frame.around(results, table)
}

fn summaries(results: &Results, metric: &Metric, is_headline: bool) -> Markup {
    let mut title = wording::heading(metric);
    if title != metric.name {
        title += &format!(" · {}", metric.name);
    }
    let is_implausible = |cell| {
        let summary = results.summary(cell, &metric.name);
        summary.is_some_and(|summary| summary.is_implausible)
    };
    let frame = FoldingFrame {
        title: &title,
        download_name: &format!("{}-table", metric.name),
        file: CsvFile::summarising(metric),
        is_open: is_headline || results.cells.keys().any(is_implausible),
    };
    let cells = results.cells.keys();
    let rows = cells.filter_map(|cell| Some((cell, SummaryRow::new(results, cell, metric)?)));
    frame.around(results, tabulate(results, &summary::page_columns(), rows))
}

fn paired<'a>(
    results: &'a Results,
    kind: EffectKind,
    comparisons: impl Iterator<Item = &'a Comparison<'a>>,
) -> Markup {
    let (noun, file) = match kind {
        EffectKind::Difference => ("Differences", CsvFile::Comparisons),
        EffectKind::Ratio => ("Ratios", CsvFile::Ratios),
    };
    let basis = if results.study.replicates.is_empty() {
        "on the same seeds"
    } else {
        "over the replicates"
    };
    let frame = FoldingFrame {
        title: &format!("{noun} {basis} (p-values have Holm’s correction; intervals do not)"),
        download_name: &noun.to_lowercase(),
        file,
        is_open: false,
    };
    let rows = comparisons.map(|comparison| {
        (
            comparison.pair.b,
            ComparisonRow {
                results,
                comparison,
            },
        )
    });
    frame.around(results, tabulate(results, &kind.page_columns(), rows))
}

/// The title and downloads around a table that the reader can fold away.
struct FoldingFrame<'a> {
    title: &'a str,
    download_name: &'a str,
    /// The run's file that has all the rows.
    file: CsvFile,
    is_open: bool,
}

impl FoldingFrame<'_> {
    /// Shows `table` without its empty columns, or nothing if it has no rows.
    fn around(&self, results: &Results, table: Tabular) -> Markup {
        if table.rows.is_empty() {
            return html! {};
        }
        let mut table = table.without_empty_columns();
        let factors = results.study.names(&results.varying);
        let headings = table.headings.iter();
        let name_columns = headings.take_while(|name| factors.contains(name)).count();
        let file = self.file.name();
        let (downloads, where_to_find_all) = if table.rows.len() <= MAX_SAVED_ROWS {
            let saved = SavedTable::new(&table, self.title).with_fixed_agents(results);
            let downloads = saved.links(self.download_name);
            (
                downloads,
                format!("The downloads and {file} have every row."),
            )
        } else {
            let note =
                format!("The table is too long to save from this page; {file} has every row.");
            (html! {}, note)
        };
        if table.rows.len() > MAX_SHOWN_ROWS {
            table.rows.truncate(MAX_SHOWN_ROWS);
            table.notes.push(format!(
                "These are the first {MAX_SHOWN_ROWS} rows. {where_to_find_all}"
            ));
        }
        html! {
            details open[self.is_open] {
                summary { (self.title) }
                (table_html(&table, self.title, name_columns))
                (downloads)
            }
        }
    }
}
