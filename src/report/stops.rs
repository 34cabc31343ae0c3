//! What a `[stop]` rule decided, in sentences.

use super::overview::MAX_ROWS;
use crate::model::spec::{CellId, StopRule};
use crate::model::wording::{self, fixed, rounded};
use crate::pipeline::analysis::{Analysis, StopVerdict};
use crate::pipeline::results::{Decision, Results, Stop};
use crate::stats::sprt::Sprt;
use crate::support::console::counted;
use crate::support::error::unknown;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let Analysis { results, stops, .. } = analysis;
    let Some(rule) = &results.study.stop else {
        return Vec::new();
    };
    let mut sentences = Vec::new();
    for (cell, verdict) in stops.iter_enumerated().take(MAX_ROWS) {
        sentences.push(sentence(results, rule, cell, verdict));
    }
    if let Some(more @ 1..) = stops.len().checked_sub(MAX_ROWS) {
        sentences.push(format!(
            "stops.csv has {}.",
            counted(more as u64, "more cell")
        ));
    }
    if matches!(rule, StopRule::Sprt(_)) && stops.iter().any(|it| it.stop.is_decided()) {
        sentences.push(
            "An Elo estimate after an early stop is biased towards the decision, and its interval is too sure. \
             To measure the lead, play a fixed number of trials with another seed."
                .to_owned(),
        );
    }
    sentences
}

fn sentence(results: &Results, rule: &StopRule, cell: CellId, verdict: &StopVerdict) -> String {
    let StopVerdict { stop, objection } = verdict;
    let place = results.place(cell);
    if !stop.is_decided() && !results.cells[cell].missing.is_empty() {
        let judged = counted(stop.count, "trial");
        return format!(
            "[stop]{place} is undecided. It goes by trials in their order, and awaits those that are missing after {judged}."
        );
    }
    let finding = match rule {
        StopRule::Sprt(sprt) => sprt_finding(results, sprt, cell, stop),
        StopRule::Within { metric, .. } if results.metric(metric).is_none() => {
            let known = results.metrics.iter().map(|metric| &metric.name);
            return format!(
                "[stop]{place} had nothing to go by: {}",
                unknown("metric", metric, known)
            );
        }
        StopRule::Within { metric, within } => {
            precision_finding(results, metric, *within, cell, verdict)
        }
    };
    match objection {
        Some(caveat) => format!("{finding} {}", caveat.as_objection()),
        None if stop.is_decided() => finding,
        None if results.cells[cell].distinct.is_some() => {
            finding + " Its trials only repeat, so more would not help."
        }
        None if results.cells[cell].is_complete() => {
            finding + " Raise `trials` to go on from here."
        }
        None => finding,
    }
}

fn sprt_finding(results: &Results, sprt: &Sprt, cell: CellId, stop: &Stop) -> String {
    let (low, high) = sprt.bounds();
    let [llr, low, high] = [stop.llr.unwrap_or(0.0), low, high].map(|llr| fixed(llr, 2));
    format!(
        "SPRT{}: {}. After {}, {}, in {} (LLR {llr}; the bounds are {low} and {high}).",
        results.place(cell),
        sprt_outcome(sprt, stop.decision, ""),
        counted(stop.count, "pair"),
        measured_lead(results, cell),
        sprt_design(sprt)
    )
}

fn precision_finding(
    results: &Results,
    metric: &str,
    within: f64,
    cell: CellId,
    StopVerdict { stop, objection }: &StopVerdict,
) -> String {
    let is_constant = results
        .summary(cell, metric)
        .is_some_and(|it| it.is_equal_by_chance && it.count > 1);
    let state = match stop.reach {
        _ if stop.is_decided() => format!("is known to within {within}"),
        _ if objection.is_some() => format!("is undecided, though its interval is within {within}"),
        Some(reach) if reach > within => {
            format!("is known only to within {}, and not {within}", rounded(reach, 3))
        }
        None if is_constant => "has had the same value every time, which does not show how far off a rare trial could be".to_owned(),
        _ => "has too few values to stop on".to_owned(),
    };
    format!(
        "After {}, {metric}{} {state}.",
        counted(stop.count, "trial"),
        results.place(cell)
    )
}

/// What a test has shown about the agent, such as "stronger" or "not weaker than old by 10 Elo".
/// Passing rules out a lead of `elo0` or less, and failing rules out one of `elo1` or more.
/// `than_opponent` is empty, or such as " than old".
pub fn sprt_outcome(sprt: &Sprt, decision: Decision, than_opponent: &str) -> String {
    let margin = |lead: f64| format!("{} {}", rounded(lead.abs(), 4), elo_unit(sprt));
    let Sprt { elo0, elo1, .. } = *sprt;
    match decision {
        Decision::Stronger if elo0 == 0.0 => format!("stronger{than_opponent}"),
        Decision::Stronger if elo0 > 0.0 => {
            format!("stronger{than_opponent} by over {}", margin(elo0))
        }
        Decision::Stronger => format!("not weaker{than_opponent} by {} or more", margin(elo0)),
        Decision::NotStronger if elo1 == 0.0 => format!("weaker{than_opponent}"),
        Decision::NotStronger if elo1 < 0.0 => {
            format!("weaker{than_opponent} by over {}", margin(elo1))
        }
        Decision::NotStronger => format!("not stronger{than_opponent} by {} or more", margin(elo1)),
        Decision::Precise | Decision::Undecided => "undecided".to_owned(),
    }
}

/// Such as "a test of a lead of 10 Elo against one of 0, with a 5% chance of passing wrongly…".
pub fn sprt_design(sprt: &Sprt) -> String {
    format!(
        "a test of a lead of {} {} against one of {}, with a {}% chance of passing wrongly and {}% of failing wrongly",
        rounded(sprt.elo1, 4),
        elo_unit(sprt),
        rounded(sprt.elo0, 4),
        rounded(100.0 * sprt.alpha, 3),
        rounded(100.0 * sprt.beta, 3)
    )
}

/// Such as "its measured lead is 12 ± 9 Elo".
pub fn measured_lead(results: &Results, cell: CellId) -> String {
    let metric = results.metrics.iter().find(|metric| metric.is_derived());
    match metric.and_then(|metric| Some((metric, results.summary(cell, &metric.name)?))) {
        Some((metric, summary)) if summary.count > 0 => {
            format!(
                "its measured lead is {} Elo",
                wording::estimate(metric, summary.estimate())
            )
        }
        _ => "no game has a result".to_owned(),
    }
}

fn elo_unit(sprt: &Sprt) -> &'static str {
    if sprt.is_normalized {
        "normalized Elo"
    } else {
        "Elo"
    }
}
