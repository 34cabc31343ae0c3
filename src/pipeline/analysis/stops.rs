//! What a `[stop]` rule has shown in each cell, once caveats are considered.

use super::caveats::Caveat;
use super::gate::{self, Conclusion};
use crate::model::spec::{ByCell, CellId, StopRule};
use crate::pipeline::results::{Decision, Results, Stop};

/// A row of `stops.csv`.
pub struct StopVerdict {
    /// The evidence. Its decision is `Undecided` if there is an objection.
    pub stop: Stop,
    /// The caveat that held back the rule's decision.
    pub objection: Option<Caveat>,
}

/// One verdict for each cell, or none if the study has no rule.
pub fn judge(results: &Results) -> ByCell<StopVerdict> {
    let mut verdicts = ByCell::new();
    for (cell, &stop) in results.stops.iter_enumerated() {
        let objection = objection(results, cell, stop.decision);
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

fn objection(results: &Results, cell: CellId, decision: Decision) -> Option<Caveat> {
    if decision == Decision::Undecided {
        return None;
    }
    let metric = results.metric(match results.study.stop.as_ref()? {
        StopRule::Sprt(_) => "score",
        StopRule::Within { metric, .. } => metric,
    })?;
    gate::objection(
        results,
        Conclusion::new(metric, &[cell], decision != Decision::NotStronger),
    )
}
