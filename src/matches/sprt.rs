//! The sequential probability ratio test of a match: reading it from `[stop]`, and saying what it showed.

use super::metrics::SCORE;
use super::statements::{seated_names, with_objection};
use crate::model::spec::{ByCell, CellId, SequentialTest, StopRule};
use crate::model::wording::{self, by_outcome, fixed, rounded};
use crate::pipeline::analysis::{Gate, StopVerdict, judge_stop_rule, stop_sentences};
use crate::pipeline::extension::Contribution;
use crate::pipeline::nodes::{Checked, Node, pick};
use crate::pipeline::results::{Decision, Results};
use crate::stats::sprt::Sprt;
use crate::support::console::counted;

const DEFAULT_ERROR_RATE: f64 = 0.05;
const MAX_ELO: f64 = 1_000.0;
/// Beyond this, no distribution of five scores need have the lead.
const MAX_NORMALIZED_ELO: f64 = 200.0;

const DEFINITION: &str = "The *SPRT* is a test that plays until its measure of evidence, the *LLR*, passes one of two bounds.";
const BIAS_FINDING: &str = "An Elo estimate after an early stop is biased towards the decision, and its interval is too narrow. \
    To measure the lead, play a fixed number of trials with another seed.";

/// The test that a `[stop]` table asks for, or `None` if it asks for a narrow interval instead.
pub fn read(stop: &Node) -> Checked<Option<SequentialTest>> {
    match stop.fields("key of [stop]", ["sprt", "metric", "within"])? {
        [Some(table), None, None] => Ok(Some(SequentialTest {
            metric: SCORE.to_owned(),
            hypotheses: read_hypotheses(table)?,
        })),
        [None, Some(_), Some(_)] => Ok(None),
        _ => Err(stop
            .place
            .fault("[stop] takes either `sprt`, or both `metric` and `within`")),
    }
}

fn read_hypotheses(table: &Node) -> Checked<Sprt> {
    let [elo0, elo1, alpha, beta, model] =
        table.fields("key of an SPRT", ["elo0", "elo1", "alpha", "beta", "model"])?;
    let is_normalized = match model {
        Some(node) => pick(node, "model", &["logistic", "normalized"])? == 1,
        None => false,
    };
    let max = if is_normalized {
        MAX_NORMALIZED_ELO
    } else {
        MAX_ELO
    };
    let elo0 = table.needs("elo0", elo0)?.number(-max..=max)?;
    let elo1 = table.needs("elo1", elo1)?.number(-max..=max)?;
    if elo1 <= elo0 {
        return Err(table.place.fault("`elo1` must be above `elo0`"));
    }
    Ok(Sprt {
        elo0,
        elo1,
        alpha: read_error_rate(alpha)?,
        beta: read_error_rate(beta)?,
        is_normalized,
    })
}

fn read_error_rate(node: Option<&Node>) -> Checked<f64> {
    node.map_or(Ok(DEFAULT_ERROR_RATE), |node| node.number(1e-6..=0.49))
}

/// Adds the answer and the findings of the run's test, if it has one.
pub fn report(gate: Gate, contribution: &mut Contribution) {
    let results = gate.results;
    let Some(StopRule::Test(test)) = &results.study.stop else {
        return;
    };
    let sprt = &test.hypotheses;
    let verdicts = judge_stop_rule(gate);
    contribution.answer = answer(results, sprt, &verdicts);
    contribution.definitions.push(DEFINITION.to_owned());
    let describe = |cell: CellId| finding(results, sprt, cell, &verdicts[cell]);
    contribution
        .findings
        .extend(stop_sentences(results, &verdicts, describe));
    if verdicts.iter().any(|verdict| verdict.stop.is_decided()) {
        contribution.findings.push(BIAS_FINDING.to_owned());
    }
}

fn answer(results: &Results, sprt: &Sprt, verdicts: &ByCell<StopVerdict>) -> Option<String> {
    let design = design(sprt);
    let [StopVerdict { stop, objection }] = &verdicts.raw[..] else {
        let mut outcomes = Vec::new();
        for (cell, verdict) in verdicts.iter_enumerated() {
            let name = results.study.nickname(cell, &results.varying);
            outcomes.push((outcome(sprt, verdict.stop.decision, ""), name));
        }
        return Some(format!(
            "The outcome is {}, by {design}.",
            by_outcome(&outcomes)
        ));
    };
    let [agent, opponent] = seated_names(results, CellId(0))?;
    let outcome = if stop.is_decided() {
        format!(
            "{agent} is {}",
            outcome(sprt, stop.decision, &format!(" than {opponent}"))
        )
    } else {
        format!("The test of {agent} against {opponent} is undecided")
    };
    let pairs = counted(stop.count, "pair");
    let lead = measured_lead(results, CellId(0));
    let sentence = format!("{outcome}. After {pairs} of games, {lead}, in {design}.");
    Some(with_objection(sentence, objection.as_ref()))
}

fn finding(results: &Results, sprt: &Sprt, cell: CellId, verdict: &StopVerdict) -> String {
    let stop = &verdict.stop;
    let (low, high) = sprt.bounds();
    let llr = stop.test.map_or(0.0, |state| state.log_likelihood_ratio);
    let [llr, low, high] = [llr, low, high].map(|number| fixed(number, 2));
    let outcome = match seated_names(results, cell) {
        Some([agent, opponent]) if stop.is_decided() => {
            let outcome = outcome(sprt, stop.decision, &format!(" than {opponent}"));
            format!("{agent} is {outcome}")
        }
        _ => outcome(sprt, stop.decision, ""),
    };
    format!(
        "SPRT{}: {outcome}. After {}, {}, in {} (LLR {llr}; the bounds are {low} and {high}).",
        results.place(cell),
        counted(stop.count, "pair"),
        measured_lead(results, cell),
        design(sprt)
    )
}

/// What a test has shown about the agent, such as "stronger" or "not weaker than old by 10 Elo".
/// Passing rules out a lead of `elo0` or less, and failing rules out one of `elo1` or more.
/// `than_opponent` is empty, or such as " than old".
fn outcome(sprt: &Sprt, decision: Decision, than_opponent: &str) -> String {
    let margin = |lead: f64| format!("{} {}", rounded(lead.abs(), 4), elo_unit(sprt));
    let Sprt { elo0, elo1, .. } = *sprt;
    match decision {
        Decision::Passed if elo0 == 0.0 => format!("stronger{than_opponent}"),
        Decision::Passed if elo0 > 0.0 => {
            format!("stronger{than_opponent} by over {}", margin(elo0))
        }
        Decision::Passed => format!("not weaker{than_opponent} by {} or more", margin(elo0)),
        Decision::Failed if elo1 == 0.0 => format!("weaker{than_opponent}"),
        Decision::Failed if elo1 < 0.0 => {
            format!("weaker{than_opponent} by over {}", margin(elo1))
        }
        Decision::Failed => format!("not stronger{than_opponent} by {} or more", margin(elo1)),
        Decision::Precise | Decision::Undecided => "undecided".to_owned(),
    }
}

/// Such as "a test of a lead of 10 Elo against one of 0, with a 5% chance of passing wrongly…".
fn design(sprt: &Sprt) -> String {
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
fn measured_lead(results: &Results, cell: CellId) -> String {
    let metric = results.metrics.iter().find(|metric| metric.is_rating());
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
