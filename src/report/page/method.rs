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
const PLAIN_TRIAL: &str = "one repeat of a cell, with its own random draws";
pub const CLAIM_DEFINITION: &str = "A *claim* says how a metric grows with a size, n: at most so fast for O, \
    just so for Θ, and at least so for Ω. A verdict is about the sizes measured, and *inconclusive* means that \
    they cannot tell.";
pub const CHECK_DEFINITION: &str = "A *check* is a limit. It is supported if the whole interval keeps to it, \
    and refuted if none of it does.";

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
            ", and the " dfn { "seed" } ", " (study.seed) ", fixes all their draws. "
            @if !metrics.is_empty() { "The report is chiefly about " (prose(&metrics)) ". " }
            @if let (Some(metric), true) = (capped_marker, has_capped) {
                "A trial is " dfn { "capped" } " when " (mid_sentence(&metric.label))
                "; it counts as far as it got, so its numbers are too low. "
            }
            @if !results.is_complete() { "Trials that failed or are missing are left out of the means. " }
        }
        @if !study.replicates.is_empty() {
            p {
                "The values of " (prose(&study.replicate_names())) " are " dfn { "replicates" } ": repeats of the whole experiment, "
                "such as agents trained from different seeds. A cell that has them shares its trials among them, and each gives one mean. "
                "The cell’s mean, interval and charts are taken over those means. Two cells with the same replicates are "
                "compared replicate by replicate, and a cell with others or with none as an independent sample."
            }
        }
        p {
            "After ±, or in brackets, comes a 95% " dfn { "interval" } ": 19 in 20 such intervals hold the true mean. "
            @if has_theory { "Values from " dfn { "theory" } " are computed exactly, without any trial. " }
            @for definition in &analysis.contribution.definitions { (with_terms(definition)) " " }
        }
        @if !study.claims.is_empty() { p { (with_terms(CLAIM_DEFINITION)) } }
        @if !study.checks.is_empty() { p { (with_terms(CHECK_DEFINITION)) } }
        @if is_compared {
            p {
                @if has_paired_trials {
                    "A trial’s " dfn { "world" } " is its setting and its random draws, which every agent or algorithm meets alike. "
                    "So differences on the same seeds are " dfn { "paired" } ": taken trial by trial, which cancels much of the luck. "
                }
                dfn { "p" } " is how often chance alone would give so large a difference. "
                dfn { "Holm’s correction" } " raises it to allow for the number of comparisons."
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
