//! The short form of a report, for the terminal.

use crossterm::style::Color;
use serde::{Deserialize, Serialize};

use super::judged::Judged;
use super::overview::{self, MAX_ROWS};
use super::{chart, findings, leaderboard, ratios, theory};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::store::RunFolder;
use crate::stats::growth::Verdict;
use crate::support::console::{counted, note, outln, paint};

const MAX_ERROR_LINES: usize = 6;

/// What is printed of a report, and what the exit status depends on.
#[derive(Serialize, Deserialize)]
pub struct Brief {
    /// Every trial has a result, and no game was lost by a crash or on time.
    pub is_sound: bool,
    /// Every claim, check and sequential test.
    pub is_all_supported: bool,
    table: Vec<String>,
    findings: Vec<String>,
    verdicts: Vec<Judged>,
    more_verdicts: u64,
    checks: Vec<Judged>,
    more_checks: u64,
    caveats: Vec<String>,
    /// What the report lacks, and why.
    omissions: Vec<String>,
}

impl Brief {
    pub(super) fn of(analysis: &Analysis) -> Self {
        let Analysis {
            results,
            verdicts,
            checks,
            caveats,
            ..
        } = analysis;
        let shown = Judged::shown(verdicts.iter().map(Judged::of_claim), MAX_ROWS);
        let shown_checks = Judged::shown(checks.iter().map(Judged::of_check), MAX_ROWS);
        let no_rows = (!results.study.rows).then(|| {
            "No rows were kept, so there is no trials.csv and no comparisons; `rows = true` keeps them.".to_owned()
        });
        Self {
            is_sound: results.is_complete()
                && !results.cells.keys().any(|cell| results.has_faults(cell)),
            is_all_supported: analysis.passes(),
            table: match &analysis.contribution.leaderboard {
                Some(leaderboard) => leaderboard::lines(leaderboard),
                None => overview::lines(results),
            },
            findings: [
                findings::of_the_rules(analysis),
                findings::differences(analysis),
                ratios::sentences(analysis),
                findings::rates(results),
                theory::known(results),
            ]
            .concat(),
            verdicts: shown,
            more_verdicts: verdicts.len().saturating_sub(MAX_ROWS) as u64,
            checks: shown_checks,
            more_checks: checks.len().saturating_sub(MAX_ROWS) as u64,
            caveats: caveats
                .iter()
                .map(|caveat| fit_for_a_terminal(caveat))
                .collect(),
            omissions: no_rows
                .into_iter()
                .chain(chart::omission(results))
                .collect(),
        }
    }

    pub fn print(&self, folder: &RunFolder) {
        outln!();
        self.table.iter().for_each(|line| outln!("{line}"));
        self.findings
            .iter()
            .for_each(|sentence| outln!("  {sentence}"));
        print_verdicts(&self.verdicts, self.more_verdicts, "claims.csv");
        print_verdicts(&self.checks, self.more_checks, "checks.csv");
        outln!();
        self.caveats
            .iter()
            .for_each(|caveat| note!("warning: {caveat}"));
        self.omissions
            .iter()
            .for_each(|sentence| outln!("  {sentence}"));
        outln!(
            "  Tables, charts and report.html are in {}",
            folder.path.display()
        );
    }
}

fn print_verdicts(verdicts: &[Judged], more: u64, file: &str) {
    for Judged {
        verdict,
        statement,
        note,
    } in verdicts
    {
        outln!("\n  {}: {statement}\n    {note}", painted(*verdict));
    }
    if more > 0 {
        outln!("  … and {} in {file}", counted(more, "more verdict"));
    }
}

pub fn painted(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Supported => Color::Green,
        Verdict::Refuted => Color::Red,
        Verdict::Inconclusive => Color::Yellow,
    };
    paint(verdict, colour)
}

/// A child's last words matter most at their end, and may hold control codes.
pub fn fit_for_a_terminal(caveat: &str) -> String {
    let lines: Vec<String> = caveat
        .lines()
        .map(|line| line.replace(char::is_control, " "))
        .collect();
    let tail = &lines[lines.len().saturating_sub(MAX_ERROR_LINES).max(1)..];
    [&lines[..1], tail].concat().join("\n    ")
}
