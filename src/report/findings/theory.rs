//! Findings on what theory says of a run, and on whether the simulation agrees.

use super::finding::{Deviation, KnownFact, RunFinding, TheoryAgreement};
use crate::model::spec::{CellId, Metric};
use crate::model::wording::MAX_NAMED;
use crate::pipeline::results::Results;

/// More notes than this would crowd out the other findings.
const MAX_NOTES: usize = 2 * MAX_NAMED;
/// A longer fact does not fit in a sentence, and is left to the tables.
const MAX_FACT_BYTES: usize = 80;

impl<'a> Deviation<'a> {
    /// Returns `None` if the mean has no exact value, or no random error.
    fn new(results: &'a Results, cell: CellId, metric: &'a Metric) -> Option<Self> {
        let summary = results
            .summary(cell, &metric.name)
            .filter(|summary| summary.sd() > Some(0.0))?;
        let mean = summary.mean()?;
        let (low, high) = summary.interval()?;
        let exact = summary.exact()?;
        let half_width = if exact < mean {
            mean - low
        } else {
            high - mean
        };
        let gap = mean - exact;
        Some(Self {
            cell,
            metric,
            summary,
            exact,
            gap,
            half_widths: (gap / half_width).abs(),
        })
    }
}

/// The notes that theory gives, each once.
pub fn notes(results: &Results) -> Vec<RunFinding<'_>> {
    let cells = &results.study.cells;
    let mut notes: Vec<&String> = Vec::new();
    for note in cells.iter().flat_map(|cell| &cell.theory.notes) {
        if notes.len() < MAX_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }
    let mut findings = Vec::new();
    for note in notes {
        let has_note = |&cell: &CellId| cells[cell].theory.notes.contains(note);
        let cells = cells.keys().filter(has_note).collect();
        findings.push(RunFinding::TheoryNote { note, cells });
    }
    findings
}

/// The facts that a few words can hold.
pub fn facts(results: &Results) -> Option<RunFinding<'_>> {
    let declared = results.study.facts.iter();
    let facts: Vec<KnownFact> = declared
        .filter_map(|(name, label)| short_fact(results, name, label))
        .collect();
    if facts.is_empty() {
        return None;
    }
    Some(RunFinding::Facts(facts))
}

fn short_fact<'a>(results: &'a Results, name: &str, label: &'a str) -> Option<KnownFact<'a>> {
    let mut values = Vec::new();
    for cell in results.study.cells.iter() {
        let value = cell.theory.facts.get(name)?;
        if value.len() > MAX_FACT_BYTES {
            return None;
        }
        values.push(value.as_str());
    }
    if values.iter().all(|&value| value == values[0]) {
        values.truncate(1);
    }
    if values.len() >= MAX_NAMED {
        return None;
    }
    Some(KnownFact { label, values })
}

/// How many intervals hold the exact value, and which do not.
pub fn agreement(results: &Results) -> Option<RunFinding<'_>> {
    let mut hits = 0;
    let mut misses = Vec::new();
    for cell in results.cells.keys() {
        for metric in &results.metrics {
            match Deviation::new(results, cell, metric) {
                Some(deviation) if deviation.half_widths <= 1.0 => hits += 1,
                Some(deviation) => misses.push(deviation),
                None => {}
            }
        }
    }
    if hits == 0 && misses.is_empty() {
        return None;
    }
    misses.sort_by(|a, b| b.half_widths.total_cmp(&a.half_widths));
    Some(RunFinding::TheoryAgreement(TheoryAgreement {
        hits,
        misses,
    }))
}
