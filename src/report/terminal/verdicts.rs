//! The verdicts on claims and checks, with a line for each.

use crossterm::style::Color;
use serde::{Deserialize, Serialize};

use super::said::Said;
use crate::pipeline::analysis::{Analysis, ClaimVerdict};
use crate::report::sentences::WordedVerdict;
use crate::report::table::run_files::CsvFile;
use crate::stats::growth::Verdict;
use crate::support::console::{MAX_ROWS_ON_SCREEN, counted, outln, paint};

/// The verdicts that the terminal shows.
#[derive(Default, Serialize, Deserialize)]
pub struct VerdictLines {
    lines: Vec<VerdictLine>,
    /// The lines that count the verdicts for which there is no room.
    overflow: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct VerdictLine {
    verdict: Verdict,
    /// What was stated, and what the data shows.
    conclusion: String,
    /// What else the reader must know, unless an earlier verdict has said it.
    remarks: String,
}

impl VerdictLines {
    pub fn new(analysis: &Analysis, said: &mut Said) -> Self {
        let mut lines = Self::default();
        let claims = analysis.verdicts.iter().map(abridged);
        lines.add(claims, CsvFile::Claims, said);
        let checks = analysis.checks.iter().map(WordedVerdict::on_check);
        lines.add(checks, CsvFile::Checks, said);
        lines
    }

    fn add(
        &mut self,
        verdicts: impl ExactSizeIterator<Item = WordedVerdict>,
        file: CsvFile,
        said: &mut Said,
    ) {
        if verdicts.len() > MAX_ROWS_ON_SCREEN {
            let more = counted((verdicts.len() - MAX_ROWS_ON_SCREEN) as u64, "more verdict");
            self.overflow
                .push(format!("… and {more} in {}", file.name()));
        }
        for worded in WordedVerdict::most_important(verdicts, MAX_ROWS_ON_SCREEN) {
            let end_of_reason = worded
                .note
                .find(". ")
                .map_or(worded.note.len(), |stop| stop + 1);
            let (reason, remarks) = worded.note.split_at(end_of_reason);
            self.lines.push(VerdictLine {
                verdict: worded.verdict,
                conclusion: format!("{}. {reason}", worded.statement),
                remarks: said.new_in(remarks.trim_start()),
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn print(&self) {
        let name_width = |line: &VerdictLine| line.verdict.to_string().len();
        let width = self.lines.iter().map(name_width).max().unwrap_or(0);
        for line in &self.lines {
            let padding = " ".repeat(width - name_width(line));
            outln!("  {}{padding}  {}", painted(line.verdict), line.conclusion);
            if !line.remarks.is_empty() {
                outln!("  {:width$}  {}", "", line.remarks);
            }
        }
        for line in &self.overflow {
            outln!("  {line}");
        }
    }
}

/// A verdict on a claim. If it is decided, its note keeps only the growth that was found and any
/// remarks, and leaves the argument to the report.
fn abridged(claim: &ClaimVerdict) -> WordedVerdict {
    let mut worded = WordedVerdict::on_claim(claim);
    if worded.verdict != Verdict::Inconclusive
        && let Some((growth, _)) = worded.note.split_once(". ")
    {
        worded.note = format!("{growth}. {}", claim.remarks.join(" "));
    }
    worded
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
