//! Sentences on the verdicts of claims, checks and `[stop]` rules on precision.

use indexmap::IndexMap;

use super::narrator::{Narrator, is_event};
use crate::model::spec::CellId;
use crate::model::wording::{by_outcome, listed, mid_sentence, rounded};
use crate::pipeline::analysis::{CheckVerdict, ClaimVerdict, StopVerdict, stop_sentences};
use crate::stats::growth::{Verdict, typeset, typeset_in_prose};
use crate::support::console::counted;
use crate::support::error::unknown;
use crate::support::group_by::group_by;

/// The significant digits of an interval's half-width.
const HALF_WIDTH_DIGITS: i32 = 3;

/// A verdict on a claim or a check, with what was stated and the reason.
pub struct WordedVerdict {
    pub verdict: Verdict,
    pub statement: String,
    pub note: String,
}

impl WordedVerdict {
    pub fn on_claim(claim: &ClaimVerdict) -> Self {
        Self {
            verdict: claim.verdict(),
            statement: claim
                .statement()
                .replacen(&claim.spec.text, &typeset(&claim.spec.text), 1),
            note: typeset_in_prose(claim.note()),
        }
    }

    pub fn on_check(check: &CheckVerdict) -> Self {
        Self {
            verdict: check.verdict,
            statement: check.statement(),
            note: check.note.clone(),
        }
    }

    /// At most `max` of the `verdicts`. If some must go, those that would fail a CI job come first.
    pub fn most_important(verdicts: impl Iterator<Item = Self>, max: usize) -> Vec<Self> {
        let mut verdicts: Vec<Self> = verdicts.collect();
        if verdicts.len() > max {
            verdicts.sort_by_key(|worded| worded.verdict == Verdict::Supported);
            verdicts.truncate(max);
        }
        verdicts
    }
}

pub fn checks(total: usize, passed: usize, example: &CheckVerdict) -> String {
    let example = format!(
        "The check that {} is {}.",
        example.statement(),
        example.verdict
    );
    if total == 1 {
        example
    } else if passed == total {
        format!("All {total} checks are supported.")
    } else {
        let failed = total - passed;
        format!("Of {total} checks, {passed} passed and {failed} did not. {example}")
    }
}

impl Narrator<'_> {
    /// A sentence for each claim. Metrics with the same claim and the same outcome share one.
    pub(super) fn claims(&self, verdicts: &[ClaimVerdict]) -> Vec<String> {
        let mut metrics_by_predicate: IndexMap<String, Vec<String>> = IndexMap::new();
        for group in group_by(verdicts, |claim| {
            (self.claimed_metric(claim), self.claimed_growth(claim))
        }) {
            let predicate = format!(
                "{} is {}",
                self.claimed_growth(group[0]),
                self.outcome(&group)
            );
            let metrics = metrics_by_predicate.entry(predicate).or_default();
            metrics.push(self.claimed_metric(group[0]));
        }
        let mut sentences = Vec::new();
        for (predicate, metrics) in metrics_by_predicate {
            let verb = if metrics.len() == 1 { "is" } else { "are" };
            sentences.push(format!(
                "The claim that {} {verb} {predicate}.",
                listed(&metrics)
            ));
        }
        sentences
    }

    /// A claim's metric in words, with its statistic, such as the mean or the worst case.
    fn claimed_metric(&self, claim: &ClaimVerdict) -> String {
        let name = match self.results.metric(&claim.spec.metric) {
            Some(metric) if !is_event(metric) && metric.label != metric.name => {
                mid_sentence(&metric.label)
            }
            _ => format!("`{}`", claim.spec.metric),
        };
        format!("{}{name}", claim.spec.stat.qualifier())
    }

    /// A claim's growth and its sizes, such as "O(n) in squares".
    fn claimed_growth(&self, claim: &ClaimVerdict) -> String {
        let sizes = self.results.study.names(&claim.spec.over);
        format!("{} in {}", typeset(&claim.spec.text), listed(&sizes))
    }

    /// What became of one claim in each series of cells that it was judged on.
    fn outcome(&self, verdicts: &[&ClaimVerdict]) -> String {
        let study = &self.results.study;
        let first_cells: Vec<CellId> = verdicts
            .iter()
            .filter_map(|claim| claim.cells.first().copied())
            .collect();
        let mut differing = study.varying(&first_cells);
        let spec = verdicts[0].spec;
        differing.retain(|&factor| !spec.over.contains(&factor) && Some(factor) != spec.worst_of);
        let mut outcomes = Vec::new();
        for claim in verdicts {
            let name = claim
                .cells
                .first()
                .map(|&cell| study.nickname(cell, &differing));
            outcomes.push((claim.verdict().to_string(), name.unwrap_or_default()));
        }
        let outcome = by_outcome(&outcomes);
        if let [only] = verdicts
            && only.verdict() != Verdict::Supported
            && let Some(best) = &only.finding.growth().best
        {
            return format!("{outcome}; the best fit is {}", typeset(best));
        }
        outcome
    }

    pub(super) fn precision_stop(&self, metric: &str, within: f64) -> Vec<String> {
        stop_sentences(self.results, &self.analysis.stops, |cell| {
            self.precision_in_cell(metric, within, cell)
        })
    }

    fn precision_in_cell(&self, metric: &str, within: f64, cell: CellId) -> String {
        let StopVerdict { stop, objection } = &self.analysis.stops[cell];
        let place = self.results.place(cell);
        if self.results.metric(metric).is_none() {
            let known = self.results.metrics.iter().map(|metric| &metric.name);
            let reason = unknown("metric", metric, known);
            return format!("[stop]{place} could not be applied: {reason}");
        }
        let summary = self.results.summary(cell, metric);
        let is_constant =
            summary.is_some_and(|summary| summary.is_equal_by_chance && summary.count > 1);
        let state = if stop.is_decided() {
            format!("is known to within {within}")
        } else if objection.is_some() {
            format!("is undecided, though its interval is within {within}")
        } else if let Some(half_width) = stop.half_width
            && half_width > within
        {
            let half_width = rounded(half_width, HALF_WIDTH_DIGITS);
            format!("is known only to within {half_width}; the target is {within}")
        } else if stop.half_width.is_none() && is_constant {
            "has had the same value every time, which does not show how far off a rare trial \
             could be"
                .to_owned()
        } else {
            "has too few values to apply [stop]".to_owned()
        };
        format!(
            "After {}, {metric}{place} {state}.",
            counted(stop.count, "trial")
        )
    }
}
