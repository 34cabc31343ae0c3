//! A run's answer to its question, in a sentence or two.
//!
//! The title is free text, so the question is taken from what the config asks for: a test, ratings,
//! claims, checks, or else the metric that leads its findings.

mod contest;
mod leading;
mod verdicts;

use std::collections::HashSet;

use super::findings::rates;
use crate::model::spec::{CellId, ClaimSpec};
use crate::model::wording::{MAX_NAMED, listed};
use crate::pipeline::analysis::Analysis;
use crate::support::group_by::group_by;

const MAX_SENTENCES: usize = 2;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let results = analysis.results;
    if let Some(sentence) = contest::sprt(analysis).or_else(|| contest::ratings(analysis)) {
        return vec![sentence];
    }
    let leader = results.headlines().first().map(|metric| &metric.name);
    let has_rate = results
        .study
        .charts
        .iter()
        .any(|it| it.rate.is_some() && it.metrics.first() == leader);
    let claimed = HashSet::<&CellId>::from_iter(analysis.verdicts.iter().flat_map(|it| &it.cells));
    let is_of_the_leader = |claim: &ClaimSpec| Some(&claim.metric) == leader;
    // Claims say it all, unless they are about one metric, and leave some cells out.
    let is_all_claimed =
        claimed.len() == results.cells.len() || !results.study.claims.iter().all(is_of_the_leader);
    let parts = [
        verdicts::on_claims(analysis),
        Vec::from_iter(verdicts::on_checks(analysis)),
        if has_rate { rates(results) } else { Vec::new() },
        if is_all_claimed {
            Vec::new()
        } else {
            leading::sentences(analysis)
        },
    ];
    let mut sentences = parts.concat();
    sentences.truncate(MAX_SENTENCES);
    if sentences.is_empty() {
        sentences.push("No trial has a result, so there is no answer yet.".to_owned());
    }
    sentences.extend(results.whole().all_failed());
    sentences
}

/// Such as "supported for a and b, and refuted for c". Too many names give way to their number.
fn by_outcome(outcomes: &[(String, String)]) -> String {
    let groups = group_by(outcomes, |(outcome, _)| outcome.clone());
    let part = |group: &Vec<&(String, String)>| {
        let (outcome, names) = (
            &group[0].0,
            Vec::from_iter(group.iter().map(|it| it.1.clone())),
        );
        match names.len() {
            1 if names[0].is_empty() => outcome.clone(),
            1..=MAX_NAMED => format!("{outcome} for {}", listed(&names)),
            many => format!("{outcome} for {many} of the {} cases", outcomes.len()),
        }
    };
    match &Vec::from_iter(groups.iter().map(part))[..] {
        [most @ .., last] if !most.is_empty() => format!("{}, and {last}", most.join(", ")),
        few => few.concat(),
    }
}
