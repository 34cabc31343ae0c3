//! The section "Method and terms", which says what was run and defines the terms of the report.

use maud::{Markup, html};

use super::text::prose;
use crate::model::spec::{CellId, FactorId, Metric, MetricRole, Value, trial_range};
use crate::model::wording::{listed, mid_sentence};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::support::console::{counted, grouped};

/// A factor with more levels than this is described by their range.
const MAX_LEVELS: usize = 8;
/// How many of the headline metrics the section names.
const MAX_METRICS: usize = 5;
/// The definition of a trial, for a kind whose extension gives none.
const PLAIN_TRIAL: &str = "one repeat of a cell, with its own random numbers";
pub const CLAIM_DEFINITION: &str = "A *claim* says how a metric grows with a size, n. O is an \
    upper bound, Ω is a lower bound, and Θ is both. A verdict applies only to the sizes \
    measured, and *inconclusive* means that the data neither supports nor refutes the claim.";
pub const CHECK_DEFINITION: &str = "A *check* sets a limit on a metric. It is supported if the \
    whole confidence interval is within the limit, and refuted if the whole interval is outside \
    it.";

pub fn method(analysis: &Analysis) -> Markup {
    let results = analysis.results;
    let study = &results.study;
    let varying = results.varying.iter();
    let varied: Vec<String> = varying
        .map(|&factor| describe_factor(results, factor))
        .collect();
    let fixed = study.describe(CellId(0), &study.factors_but(&results.varying));
    let trials = trial_range(study.cells.iter().map(|cell| cell.trials));
    let headlines = results.headlines().into_iter().take(MAX_METRICS);
    let metrics = listed(&headlines.map(describe_metric).collect::<Vec<_>>());
    let is_compared = !analysis.comparisons.is_empty() || !analysis.ratios.is_empty();
    let mut comparisons = analysis.comparisons.iter().chain(&analysis.ratios);
    let has_paired_trials = comparisons.any(|comparison| {
        comparison.is_paired() && results.replicates(comparison.pair.a).is_none()
    });
    let has_theory = study
        .cells
        .iter()
        .any(|cell| !cell.theory.means.is_empty() || !cell.theory.facts.is_empty());
    let capped_marker = study.metric_with(MetricRole::MarksCapped);
    let has_capped = results.cells.keys().any(|cell| results.is_capped(cell));
    html! {
        p {
            "A " dfn { "cell" } " is one combination of the parameters’ values. This run of " code { (study.kind) }
            " has " (counted(study.cells.len() as u64, "cell"))
            @if !varied.is_empty() { ", and varies " (listed(&varied)) } ". "
            @if !fixed.is_empty() { "Throughout, " (fixed) ". " }
        }
        p {
            "A " dfn { "trial" } " is "
            (with_terms(analysis.contribution.trial_definition.as_deref().unwrap_or(PLAIN_TRIAL)))
            ". " (if study.cells.len() > 1 { "Each cell" } else { "The cell" }) " has " (trials)
            ", and the " dfn { "seed" } ", " (study.seed) ", determines all their random numbers. "
            @if !metrics.is_empty() { "The report is mainly about " (prose(&metrics)) ". " }
            @if let (Some(metric), true) = (capped_marker, has_capped) {
                "A trial is " dfn { "capped" } " when " (mid_sentence(&metric.label))
                "; its values are those at the point where it stopped, so they are too low. "
            }
            @if !results.is_complete() { "Trials that failed or are missing are left out of the means. " }
        }
        @if !study.replicates.is_empty() {
            p {
                "The values of " (prose(&study.replicate_names())) " are " dfn { "replicates" } ": repeats of the whole experiment, "
                "such as agents trained from different seeds. A cell’s trials are divided among \
                 its replicates, and each replicate gives one mean. "
                "The cell’s mean, interval and charts are taken over those means. Two cells with the same replicates are "
                "compared replicate by replicate, and any other two cells are compared as \
                 independent samples."
            }
        }
        p {
            "A range after ± or in brackets is a 95% confidence " dfn { "interval" } ": 19 in 20 such intervals contain the true mean. "
            @if has_theory { "Values from " dfn { "theory" } " are computed exactly, without running trials. " }
            @for definition in &analysis.contribution.definitions { (with_terms(definition)) " " }
        }
        @if !study.claims.is_empty() { p { (with_terms(CLAIM_DEFINITION)) } }
        @if !study.checks.is_empty() { p { (with_terms(CHECK_DEFINITION)) } }
        @if is_compared {
            p {
                @if has_paired_trials {
                    "A trial’s " dfn { "world" } " is its problem and its random numbers, which \
                        are the same for every agent or algorithm. "
                    "So differences on the same seeds are " dfn { "paired" } ": they are computed trial by trial, which removes much of the random variation. "
                }
                dfn { "p" } " is the probability of a difference at least this large if there \
                    were no real difference. "
                dfn { "Holm’s correction" } " increases p to allow for the number of comparisons."
            }
        }
    }
}

/// A metric's name as code, followed by its label if that says more.
fn describe_metric(metric: &Metric) -> String {
    if metric.label.eq_ignore_ascii_case(&metric.name) {
        format!("`{}`", metric.name)
    } else {
        format!("`{}` ({})", metric.name, mid_sentence(&metric.label))
    }
}

/// A definition as HTML. The text between asterisks is the term being defined.
fn with_terms(definition: &str) -> Markup {
    html! {
        @for (index, part) in definition.split('*').enumerate() {
            @if index % 2 == 1 { dfn { (part) } } @else { (part) }
        }
    }
}

/// A factor with its levels, such as "size (8, 12, 16)", or "size (30 values, 4 to 33)".
fn describe_factor(results: &Results, factor: FactorId) -> String {
    let study = &results.study;
    let groups = study.group(&study.all_cells(), &[factor]);
    let levels = groups
        .iter()
        .filter_map(|cells| study.cells[cells[0]].level(factor));
    let levels: Vec<&Value> = levels.collect();
    let values = if levels.len() <= MAX_LEVELS {
        let texts: Vec<String> = levels.iter().map(ToString::to_string).collect();
        texts.join(", ")
    } else {
        format!(
            "{} values, {}",
            grouped(levels.len() as u64),
            range_of(levels)
        )
    };
    format!("{} ({values})", study.factors[factor].name)
}

/// The least and the greatest of several numbers, or the first two of several names.
fn range_of(mut levels: Vec<&Value>) -> String {
    if levels.iter().any(|level| level.number().is_none()) {
        return format!("such as {} and {}", levels[0], levels[1]);
    }
    levels.sort_by(|a, b| {
        a.number()
            .partial_cmp(&b.number())
            .expect("levels are finite")
    });
    format!("{} to {}", levels[0], levels[levels.len() - 1])
}
