//! What a `[stop]` rule has shown in each cell, once caveats are considered.

use super::gate::Gate;
use crate::model::spec::{ByCell, CellId};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::results::{Decision, Results, Stop};
use crate::support::console::counted;

/// The terminal and the page describe this many cells, and leave the rest to `stops.csv`.
const MAX_CELLS_DESCRIBED: usize = 30;

/// The verdict of the `[stop]` rule in one cell: a row of `stops.csv`.
pub struct StopVerdict {
    /// The rule's evidence and decision. The decision is `Undecided` if there is an objection.
    pub stop: Stop,
    /// The caveat that held back the rule's decision.
    pub objection: Option<Caveat>,
}

/// One verdict for each cell, or none if the study has no rule.
pub fn judge(gate: Gate) -> ByCell<StopVerdict> {
    let mut verdicts = ByCell::new();
    for (cell, &stop) in gate.results.stops.iter_enumerated() {
        let objection = objection(gate, cell, stop.decision);
        let decision = if objection.is_some() {
            Decision::Undecided
        } else {
            stop.decision
        };
        verdicts.push(StopVerdict {
            stop: Stop { decision, ..stop },
            objection,
        });
    }
    verdicts
}

/// The caveat that undermines the rule's `decision` in `cell`, if any does.
fn objection(gate: Gate, cell: CellId, decision: Decision) -> Option<Caveat> {
    if decision == Decision::Undecided {
        return None;
    }
    let rule = gate.results.study.stop.as_ref()?;
    let metric = gate.results.metric(rule.metric())?;
    let passes = decision != Decision::Failed;
    gate.objection(Conclusion::new(metric, &[cell], passes))
}

/// A sentence for each of the first cells. `describe` says what the rule found in one, and this adds
/// any objection or remedy.
pub fn sentences(
    results: &Results,
    verdicts: &ByCell<StopVerdict>,
    describe: impl Fn(CellId) -> String,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for (cell, verdict) in verdicts.iter_enumerated().take(MAX_CELLS_DESCRIBED) {
        let is_waiting = !verdict.stop.is_decided() && !results.cells[cell].missing.is_empty();
        let sentence = if is_waiting {
            format!(
                "[stop]{} is undecided. The rule uses trials in order, and is waiting for those \
                 that are missing after {}.",
                results.place(cell),
                counted(verdict.stop.count, "trial")
            )
        } else if let Some(caveat) = &verdict.objection {
            format!("{} {}", describe(cell), caveat.as_objection())
        } else if let Some(advice) = advice(results, cell, verdict.stop) {
            format!("{} {advice}", describe(cell))
        } else {
            describe(cell)
        };
        sentences.push(sentence);
    }
    if verdicts.len() > MAX_CELLS_DESCRIBED {
        let more = (verdicts.len() - MAX_CELLS_DESCRIBED) as u64;
        sentences.push(format!("stops.csv has {}.", counted(more, "more cell")));
    }
    sentences
}

/// Whether more trials would help a cell that is still undecided, as a sentence.
fn advice(results: &Results, cell: CellId, stop: Stop) -> Option<&'static str> {
    let merged = &results.cells[cell];
    if stop.is_decided() || stop.values == 0 {
        None
    } else if merged.distinct.is_some() {
        Some("The trials repeat each other, so more would not help.")
    } else if merged.is_complete() {
        Some("Raise `trials` and run again to continue.")
    } else {
        None
    }
}
