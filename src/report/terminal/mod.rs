//! The short form of a report, for the terminal.

mod leaderboard;
pub mod overview;

use crossterm::style::Color;
use serde::{Deserialize, Serialize};

use super::sentences::{self, WordedVerdict};
use super::table::run_files::CsvFile;
use super::{chart, findings};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::store::RunFolder;
use crate::stats::growth::Verdict;
use crate::support::console::{MAX_ROWS_ON_SCREEN, counted, note, outln, paint};

/// How many of the last lines of a long caveat are shown.
const MAX_ERROR_LINES: usize = 6;

/// What is printed of a report, and what the exit status depends on.
#[derive(Serialize, Deserialize)]
pub struct TerminalReport {
    /// Whether every trial has a result, and no agent crashed or ran out of time.
    pub is_sound: bool,
    /// Whether every claim and check is supported, and every sequential test has passed.
    pub is_all_supported: bool,
    table: Vec<String>,
    findings: Vec<String>,
    claims: Vec<WordedVerdict>,
    claims_not_shown: u64,
    checks: Vec<WordedVerdict>,
    checks_not_shown: u64,
    caveats: Vec<String>,
    /// What the report lacks, and why.
    omissions: Vec<String>,
}

impl TerminalReport {
    pub fn new(analysis: &Analysis) -> Self {
        let results = analysis.results;
        let has_faults = results.cells.keys().any(|cell| results.has_faults(cell));
        let claims = analysis.verdicts.iter().map(WordedVerdict::on_claim);
        let checks = analysis.checks.iter().map(WordedVerdict::on_check);
        let caveats = analysis.caveats.iter();
        let mut omissions = Vec::new();
        if !results.study.replicates.is_empty() {
            omissions.push(format!(
                "Means and intervals are over the values of {}; {} has each one.",
                results.study.replicate_names(),
                CsvFile::Replicates.name()
            ));
        } else if !results.study.rows {
            omissions.push(
                "No rows were kept, so there is no trials.csv and no comparisons; \
                 `rows = true` keeps them."
                    .to_owned(),
            );
        }
        omissions.extend(chart::omission(results));
        Self {
            is_sound: results.is_complete() && !has_faults,
            is_all_supported: analysis.passes(),
            table: table_lines(analysis),
            findings: sentences::describe(analysis, &findings::for_terminal(analysis)),
            claims: WordedVerdict::most_important(claims, MAX_ROWS_ON_SCREEN),
            claims_not_shown: analysis.verdicts.len().saturating_sub(MAX_ROWS_ON_SCREEN) as u64,
            checks: WordedVerdict::most_important(checks, MAX_ROWS_ON_SCREEN),
            checks_not_shown: analysis.checks.len().saturating_sub(MAX_ROWS_ON_SCREEN) as u64,
            caveats: caveats.map(|caveat| fit_for_a_terminal(caveat)).collect(),
            omissions,
        }
    }

    pub fn print(&self, folder: &RunFolder) {
        outln!();
        for line in &self.table {
            outln!("{line}");
        }
        for sentence in &self.findings {
            outln!("  {sentence}");
        }
        print_verdicts(&self.claims, self.claims_not_shown, CsvFile::Claims);
        print_verdicts(&self.checks, self.checks_not_shown, CsvFile::Checks);
        outln!();
        for caveat in &self.caveats {
            note!("warning: {caveat}");
        }
        for sentence in &self.omissions {
            outln!("  {sentence}");
        }
        outln!(
            "  Tables, charts and report.html are in {}",
            folder.path.display()
        );
    }
}

/// The table that opens the summary: the extension's own, or else one of the cells' means.
fn table_lines(analysis: &Analysis) -> Vec<String> {
    let contribution = &analysis.contribution;
    if !contribution.leaderboards.is_empty() {
        let tables: Vec<_> = contribution
            .leaderboards
            .iter()
            .map(leaderboard::lines)
            .collect();
        return tables.join(&String::new());
    }
    match &contribution.overview {
        Some(table) => table.text_lines(),
        None => overview::table(analysis.results).text_lines(),
    }
}

fn print_verdicts(verdicts: &[WordedVerdict], not_shown: u64, file: CsvFile) {
    for worded in verdicts {
        let verdict = painted(worded.verdict);
        outln!("\n  {verdict}: {}\n    {}", worded.statement, worded.note);
    }
    if not_shown > 0 {
        outln!(
            "  … and {} in {}",
            counted(not_shown, "more verdict"),
            file.name()
        );
    }
}

/// A verdict's name in its colour.
pub fn painted(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Supported => Color::Green,
        Verdict::Refuted => Color::Red,
        Verdict::Inconclusive => Color::Yellow,
    };
    paint(verdict, colour)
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
