//! A run's answer to its question, in a sentence or two.
//!
//! The title is free text, so the question is taken from what the config asks for: a test, ratings,
//! claims, checks, or else the metric that leads its findings.

mod leading;
mod verdicts;

use std::collections::HashSet;

use super::findings::rates;
use crate::model::spec::{CellId, ClaimSpec};
use crate::pipeline::analysis::Analysis;

const MAX_SENTENCES: usize = 2;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let results = analysis.results;
    if let Some(sentence) = analysis.contribution.answer.clone() {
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
