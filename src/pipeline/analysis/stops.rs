//! What a `[stop]` rule has shown in each cell, once caveats are considered.

use super::gate::Gate;
use crate::model::spec::{ByCell, CellId};
use crate::pipeline::caveat::{Caveat, Conclusion};
use crate::pipeline::results::{Decision, Results, Stop};
use crate::support::console::counted;

const MAX_CELLS_DESCRIBED: usize = 30;

/// A row of `stops.csv`.
pub struct StopVerdict {
    /// The evidence. Its decision is `Undecided` if there is an objection.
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

fn objection(gate: Gate, cell: CellId, decision: Decision) -> Option<Caveat> {
    if decision == Decision::Undecided {
        return None;
    }
    let metric = gate
        .results
        .metric(gate.results.study.stop.as_ref()?.metric())?;
    gate.objection(Conclusion::new(
        metric,
        &[cell],
        decision != Decision::Failed,
    ))
}

/// A sentence for each of the first cells. `describe` says what the rule found in one, and this adds
/// any objection or remedy.
pub fn sentences(
    results: &Results,
    verdicts: &ByCell<StopVerdict>,
    describe: impl Fn(CellId) -> String,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for (cell, StopVerdict { stop, objection }) in
        verdicts.iter_enumerated().take(MAX_CELLS_DESCRIBED)
    {
        let found = &results.cells[cell];
        sentences.push(match objection {
            _ if !stop.is_decided() && !found.missing.is_empty() => format!(
                "[stop]{} is undecided. It goes by trials in their order, and awaits those that are missing after {}.",
                results.place(cell),
                counted(stop.count, "trial")
            ),
            Some(caveat) => format!("{} {}", describe(cell), caveat.as_objection()),
            None if stop.is_decided() || stop.values == 0 => describe(cell),
            None if found.distinct.is_some() => describe(cell) + " Its trials only repeat, so more would not help.",
            None if found.is_complete() => describe(cell) + " Raise `trials` to go on from here.",
            None => describe(cell),
        });
    }
    if let Some(more @ 1..) = verdicts.len().checked_sub(MAX_CELLS_DESCRIBED) {
        sentences.push(format!(
            "stops.csv has {}.",
            counted(more as u64, "more cell")
        ));
    }
    sentences
}
