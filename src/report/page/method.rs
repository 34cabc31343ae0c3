//! What was run, with each word of the report defined.

use maud::{Markup, html};

use super::prose;
use crate::model::spec::{CellId, FactorId, Metric, MetricRole, Value, trial_range};
use crate::model::wording::{listed, mid_sentence};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::support::console::{counted, grouped};

const MAX_LEVELS: usize = 8;
const MAX_METRICS: usize = 5;
const PLAIN_TRIAL: &str = "one repeat of a cell, with its own random draws";

pub fn method(analysis: &Analysis) -> Markup {
    let (results, study) = (analysis.results, &analysis.results.study);
    let varied = Vec::from_iter(
        results
            .varying
            .iter()
            .map(|&factor| levels(results, factor)),
    );
    let fixed = study.describe(CellId(0), &study.factors_but(&results.varying));
    let trials = trial_range(study.cells.iter().map(|cell| cell.trials));
    let named = |metric: &Metric| match metric.label.eq_ignore_ascii_case(&metric.name) {
        true => format!("`{}`", metric.name),
        false => format!("`{}` ({})", metric.name, mid_sentence(&metric.label)),
    };
    let metrics = listed(&Vec::from_iter(
        results.headlines().into_iter().take(MAX_METRICS).map(named),
    ));
    let is_compared = !analysis.comparisons.is_empty() || !analysis.ratios.is_empty();
    let has_theory = study
        .cells
        .iter()
        .any(|it| !it.theory.means.is_empty() || !it.theory.facts.is_empty());
    let capping = study.metric_with(MetricRole::MarksCapped);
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
            @if let Some(metric) = capping.filter(|_| results.cells.keys().any(|cell| results.is_capped(cell))) {
                "A trial is " dfn { "capped" } " when " (mid_sentence(&metric.label))
                "; it counts as far as it got, so its numbers are too low. "
            }
            @if !results.is_complete() { "Trials that failed or are missing are left out of the means. " }
        }
        p {
            "After ±, or in brackets, comes a 95% " dfn { "interval" } ": 19 in 20 such intervals hold the true mean. "
            @if has_theory { "Values from " dfn { "theory" } " are computed exactly, without any trial. " }
            @for definition in &analysis.contribution.definitions { (with_terms(definition)) " " }
        }
        @if is_compared {
            p {
                "A trial’s " dfn { "world" } " is its setting and its random draws, which every agent or algorithm meets alike. "
                "So differences on the same seeds are " dfn { "paired" } ": taken trial by trial, which cancels much of the luck. "
                dfn { "p" } " is how often chance alone would give so large a difference. "
                dfn { "Holm’s correction" } " raises it to allow for the number of comparisons."
            }
        }
    }
}

/// A definition, in which what stands between asterisks is the term being defined.
fn with_terms(definition: &str) -> Markup {
    html! {
        @for (index, part) in definition.split('*').enumerate() {
            @if index % 2 == 1 { dfn { (part) } } @else { (part) }
        }
    }
}

/// Such as "size (8, 12, 16)", or "size (30 values, 4 to 33)".
fn levels(results: &Results, factor: FactorId) -> String {
    let study = &results.study;
    let groups = study.group(&study.all_cells(), &[factor]);
    let levels = groups
        .iter()
        .filter_map(|cells| study.cells[cells[0]].level(factor));
    let levels: Vec<&Value> = levels.collect();
    let values = if levels.len() <= MAX_LEVELS {
        Vec::from_iter(levels.iter().map(ToString::to_string)).join(", ")
    } else {
        format!(
            "{} values, {}",
            grouped(levels.len() as u64),
            extent(levels)
        )
    };
    format!("{} ({values})", study.factors[factor].name)
}

/// The least and the greatest of several numbers, or the first two of several names.
fn extent(mut levels: Vec<&Value>) -> String {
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
