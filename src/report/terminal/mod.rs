//! The short form of a report, for the terminal.

mod leaderboard;
pub mod overview;
mod said;
mod text_chart;
mod verdicts;

use crossterm::style::Color;
use serde::{Deserialize, Serialize};

use super::chart::{self, NamedChart};
use super::findings::Findings;
use super::sentences::{self, MissingDataStyle};
use super::table::run_files::CsvFile;
use crate::pipeline::results::Results;
use crate::pipeline::store::RunFolder;
use crate::support::console::{bold, note, outln, paint};
use crate::support::error::Result;
use overview::MeansTable;
use said::Said;
use verdicts::VerdictLines;
pub use verdicts::painted;

/// How many of the last lines of a long caveat are shown.
const MAX_ERROR_LINES: usize = 6;

/// What is printed of a report, and what the exit status depends on.
#[derive(Serialize, Deserialize)]
pub struct TerminalReport {
    /// Whether every trial has a result, and no agent crashed or ran out of time.
    pub is_sound: bool,
    /// Whether every claim and check is supported, and every sequential test has passed.
    pub is_all_supported: bool,
    table: Vec<TableLine>,
    chart: Vec<String>,
    conclusions: Vec<String>,
    verdicts: VerdictLines,
    caveats: Vec<String>,
    /// What the marks beside the numbers mean, and what the report lacks.
    footnotes: Vec<String>,
}

/// A line of the table, with the part that it plays. That decides its colour when it is printed.
#[derive(Serialize, Deserialize)]
enum TableLine {
    Heading(String),
    /// The row of a cell that is clearly the best.
    Winner(String),
    Plain(String),
}

impl TerminalReport {
    pub(super) fn new(findings: &Findings, charts: &[&NamedChart]) -> Result<Self> {
        let analysis = findings.analysis;
        let results = analysis.results;
        let has_faults = results.cells.keys().any(|cell| results.has_faults(cell));
        let mut said = Said::default();
        let table = table_lines(findings);
        let mut conclusions =
            sentences::describe(analysis, &findings.for_terminal()?, MissingDataStyle::Marks);
        for conclusion in &mut conclusions {
            *conclusion = said.without_repeats(conclusion);
        }
        let verdicts = VerdictLines::new(analysis, &mut said);
        let mut caveats = Vec::new();
        for caveat in &analysis.caveats {
            caveats.push(fit_for_a_terminal(&without_repeated_remedy(
                caveat, &mut said,
            )));
        }
        let shown = table.iter().map(TableLine::text);
        let shown: String = shown
            .chain(conclusions.iter().map(String::as_str))
            .collect();
        Ok(Self {
            is_sound: results.is_complete() && !has_faults,
            is_all_supported: analysis.passes(),
            chart: chart::lead(analysis, charts)
                .map_or(Vec::new(), |lead| text_chart::lines(charts[lead], charts)),
            footnotes: [overview::keys_to_marks(results, &shown), omissions(results)].concat(),
            table,
            conclusions,
            verdicts,
            caveats,
        })
    }

    pub fn print(&self, folder: &RunFolder) {
        outln!();
        for line in &self.table {
            match line {
                TableLine::Heading(text) => outln!("{}", bold(text)),
                TableLine::Winner(text) => outln!("{}", paint(text, Color::Green)),
                TableLine::Plain(text) => outln!("{text}"),
            }
        }
        outln!();
        for line in &self.chart {
            outln!("{}", text_chart::painted(line));
        }
        if !self.chart.is_empty() {
            outln!();
        }
        self.verdicts.print();
        for (index, conclusion) in self.conclusions.iter().enumerate() {
            if index == 0 && self.verdicts.is_empty() {
                outln!("  {}", bold(conclusion));
            } else {
                outln!("  {conclusion}");
            }
        }
        if !self.verdicts.is_empty() || !self.conclusions.is_empty() {
            outln!();
        }
        for caveat in &self.caveats {
            note!("warning: {caveat}");
        }
        for sentence in &self.footnotes {
            outln!("  {sentence}");
        }
        outln!(
            "  Tables, charts and report.html are in {}",
            folder.path.display()
        );
    }
}

impl TableLine {
    fn text(&self) -> &str {
        let (Self::Heading(text) | Self::Winner(text) | Self::Plain(text)) = self;
        text
    }
}

/// The table that opens the summary: the extension's own, or else one of the cells' means.
fn table_lines(findings: &Findings) -> Vec<TableLine> {
    let contribution = &findings.analysis.contribution;
    if !contribution.leaderboards.is_empty() {
        let tables: Vec<_> = contribution
            .leaderboards
            .iter()
            .map(leaderboard::lines)
            .collect();
        let lines = tables.join(&String::new());
        return lines.into_iter().map(TableLine::Plain).collect();
    }
    let MeansTable { table, row_cells } = match &contribution.overview {
        Some(table) => MeansTable::from(table.clone()),
        None => overview::table(findings),
    };
    let winners = findings.winners();
    let mut texts = table.text_lines().into_iter();
    let mut lines = Vec::new();
    if table.headings.iter().any(|heading| !heading.is_empty()) {
        lines.extend(texts.next().map(TableLine::Heading));
    }
    for (row, text) in texts.enumerate() {
        lines.push(match row_cells.get(row) {
            Some(cell) if winners.contains(cell) => TableLine::Winner(text),
            _ => TableLine::Plain(text),
        });
    }
    lines
}

/// What the report lacks, and why.
fn omissions(results: &Results) -> Vec<String> {
    let mut omissions = Vec::new();
    if !results.study.replicates.is_empty() {
        omissions.push(format!(
            "Means and intervals are over the values of {}; {} has each one.",
            results.study.replicate_names(),
            CsvFile::Replicates.name()
        ));
    } else if !results.study.rows {
        omissions.push(
            "The values of each trial were not stored, so there is no trials.csv and no paired \
             comparisons; set `rows = true` to store them."
                .to_owned(),
        );
    }
    omissions.extend(chart::omission(results));
    omissions
}

/// A caveat without the sentences that an earlier one had. A quoted error of several lines stays whole.
fn without_repeated_remedy(caveat: &str, said: &mut Said) -> String {
    if caveat.contains('\n') {
        caveat.to_owned()
    } else {
        said.without_repeats(caveat)
    }
}

/// A caveat's first line and its last few, without control codes. A caveat may quote a child's
/// standard error, where the end matters most.
pub fn fit_for_a_terminal(caveat: &str) -> String {
    let lines: Vec<String> = caveat
        .lines()
        .map(|line| line.replace(char::is_control, " "))
        .collect();
    let tail = &lines[lines.len().saturating_sub(MAX_ERROR_LINES).max(1)..];
    [&lines[..1], tail].concat().join("\n    ")
}
