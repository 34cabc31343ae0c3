//! The answer of a run with claims or checks: what became of them.

use crate::model::spec::CellId;
use crate::model::wording::{by_outcome, listed};
use crate::pipeline::analysis::{Analysis, ClaimVerdict};
use crate::stats::growth::Verdict;
use crate::support::group_by::group_by;

/// One for each claim. Metrics of which the same is claimed, and with the same outcome, share one.
pub fn on_claims(analysis: &Analysis) -> Vec<String> {
    let study = &analysis.results.study;
    let claim_of = |each: &ClaimVerdict| {
        format!(
            "{} in {}",
            each.spec.text,
            listed(&study.names(&each.spec.over))
        )
    };
    let metric_of =
        |each: &ClaimVerdict| format!("{}{}", each.spec.stat.qualifier(), each.spec.metric);
    let judged = group_by(&analysis.verdicts, |each| (metric_of(each), claim_of(each)));
    let parts = judged.iter().map(|all| {
        (
            metric_of(all[0]),
            (claim_of(all[0]), outcome(analysis, all)),
        )
    });
    let sentence = |alike: Vec<(String, (String, String))>| {
        let (claim, outcome) = alike[0].1.clone();
        let verb = if alike.len() == 1 { "is" } else { "are" };
        let metrics = listed(&Vec::from_iter(alike.into_iter().map(|(metric, _)| metric)));
        format!("The claim that {metrics} {verb} {claim} is {outcome}.")
    };
    group_by(parts, |(_, rest)| rest.clone())
        .into_iter()
        .map(sentence)
        .collect()
}

fn outcome(analysis: &Analysis, verdicts: &[&ClaimVerdict]) -> String {
    let study = &analysis.results.study;
    let firsts: Vec<CellId> = verdicts
        .iter()
        .filter_map(|it| it.cells.first().copied())
        .collect();
    let mut apart = study.varying(&firsts);
    apart.retain(|factor| !verdicts[0].spec.over.contains(factor));
    let named = |each: &&ClaimVerdict| {
        let name = each.cells.first().map(|&cell| study.nickname(cell, &apart));
        (each.verdict().to_string(), name.unwrap_or_default())
    };
    let outcome = by_outcome(&Vec::from_iter(verdicts.iter().map(named)));
    match (verdicts, &verdicts[0].finding.growth().best) {
        ([only], Some(best)) if only.verdict() != Verdict::Supported => {
            format!("{outcome}; the best fit is {best}")
        }
        _ => outcome,
    }
}

/// Names the first check that does not pass.
pub fn on_checks(analysis: &Analysis) -> Option<String> {
    let checks = &analysis.checks;
    let failed = Vec::from_iter(
        checks
            .iter()
            .filter(|each| each.verdict != Verdict::Supported),
    );
    let shown = failed.first().copied().or(checks.first())?;
    let check = format!("that {} is {}", shown.statement(), shown.verdict);
    Some(match (checks.len(), checks.len() - failed.len()) {
        (1, _) => format!("The check {check}."),
        (all, passed) if passed == all => format!("All {all} checks are supported."),
        (all, passed) => {
            format!(
                "Of {all} checks, {passed} passed and {} did not. The check {check}.",
                failed.len()
            )
        }
    })
}
