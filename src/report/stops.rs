//! What a `[stop]` rule decided, in sentences.

use super::overview::MAX_ROWS;
use crate::console::counted;
use crate::error::unknown;
use crate::results::{Decision, Results, Stop};
use crate::spec::{CellId, StopRule};
use crate::stats::sprt::Sprt;
use crate::wording::{fixed, rounded};

pub fn sentences(results: &Results) -> Vec<String> {
    let Some(rule) = &results.study.stop else { return Vec::new() };
    let stops = results.stops.iter_enumerated().take(MAX_ROWS);
    let mut sentences: Vec<String> =
        stops.map(|(cell, stop)| sentence(results, rule, cell, stop)).collect();
    if let Some(more @ 1..) = results.stops.len().checked_sub(MAX_ROWS) {
        sentences.push(format!("stops.csv has {}.", counted(more as u64, "more cell")));
    }
    if matches!(rule, StopRule::Sprt(_)) && results.stops.iter().any(Stop::is_decided) {
        sentences.push(
            "An Elo estimate after an early stop is biased towards the decision, and its interval is too sure. \
             To measure the lead, play a fixed number of trials with another seed."
                .to_owned(),
        );
    }
    sentences
}

fn sentence(results: &Results, rule: &StopRule, cell: CellId, stop: &Stop) -> String {
    let place = results.place(cell);
    if !stop.is_decided() && !results.cells[cell].missing.is_empty() {
        let judged = counted(stop.count, "trial");
        return format!(
            "[stop]{place} is undecided. It goes by trials in their order, and awaits those that are missing after {judged}."
        );
    }
    if let StopRule::Within { metric, .. } = rule
        && results.metric(metric).is_none()
    {
        let known = results.metrics.iter().map(|metric| &metric.name);
        return format!("[stop]{place} had nothing to go by: {}", unknown("metric", metric, known));
    }
    let remedy = match stop.decision {
        Decision::Undecided if results.cells[cell].distinct.is_some() => {
            " Its trials only repeat, so more would not help."
        }
        Decision::Undecided if results.cells[cell].is_complete() => {
            " Raise `trials` to go on from here."
        }
        _ => "",
    };
    match rule {
        StopRule::Sprt(sprt) => {
            let (low, high) = sprt.bounds();
            let ([elo0, elo1], unit) = leads(sprt);
            let (decision, finding) = match stop.decision {
                Decision::Stronger => {
                    ("stronger", format!("favour a lead of {elo1} {unit} over one of {elo0}"))
                }
                Decision::NotStronger => {
                    ("not stronger", format!("favour a lead of {elo0} {unit} over one of {elo1}"))
                }
                _ => {
                    ("undecided", format!("cannot tell a lead of {elo1} {unit} from one of {elo0}"))
                }
            };
            let [llr, low, high] = [stop.llr.unwrap_or(0.0), low, high].map(|llr| fixed(llr, 2));
            let pairs = counted(stop.count, "pair");
            format!(
                "SPRT{place}: {decision}. After {pairs}, the games {finding} (LLR {llr}; the bounds are {low} and {high}).{remedy}"
            )
        }
        StopRule::Within { metric, within } => {
            let trials = counted(stop.count, "trial");
            match (stop.decision, stop.reach) {
                (Decision::Precise, _) => {
                    format!("After {trials}, {metric}{place} is known to within {within}.")
                }
                (_, Some(reach)) if reach > *within => format!(
                    "After {trials}, {metric}{place} is known only to within {}, and not {within}.{remedy}",
                    rounded(reach, 3)
                ),
                _ => format!(
                    "After {trials}, {metric}{place} has too few values to stop on.{remedy}"
                ),
            }
        }
    }
}

/// The two leads that a test decides between, and their unit.
pub fn leads(sprt: &Sprt) -> ([String; 2], &'static str) {
    let unit = if sprt.is_normalized { "normalized Elo" } else { "Elo" };
    ([sprt.elo0, sprt.elo1].map(|lead| rounded(lead, 4)), unit)
}
