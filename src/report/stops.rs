//! What a `[stop]` rule on precision decided, in sentences. An extension describes its own tests.

use crate::model::spec::{CellId, StopRule};
use crate::model::wording::rounded;
use crate::pipeline::analysis::{Analysis, StopVerdict, stop_sentences};
use crate::pipeline::results::Results;
use crate::support::console::counted;
use crate::support::error::unknown;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let Analysis { results, stops, .. } = analysis;
    let Some(StopRule::Precision { metric, within }) = &results.study.stop else {
        return Vec::new();
    };
    stop_sentences(results, stops, |cell| {
        describe(results, metric, *within, cell, &stops[cell])
    })
}

fn describe(
    results: &Results,
    metric: &str,
    within: f64,
    cell: CellId,
    verdict: &StopVerdict,
) -> String {
    let StopVerdict { stop, objection } = verdict;
    let place = results.place(cell);
    if results.metric(metric).is_none() {
        let known = results.metrics.iter().map(|metric| &metric.name);
        return format!(
            "[stop]{place} had nothing to go by: {}",
            unknown("metric", metric, known)
        );
    }
    let summary = results.summary(cell, metric);
    let is_constant =
        summary.is_some_and(|summary| summary.is_equal_by_chance && summary.count > 1);
    let state = match stop.half_width {
        _ if stop.is_decided() => format!("is known to within {within}"),
        _ if objection.is_some() => format!("is undecided, though its interval is within {within}"),
        Some(half_width) if half_width > within => {
            format!("is known only to within {}, and not {within}", rounded(half_width, 3))
        }
        None if is_constant => {
            "has had the same value every time, which does not show how far off a rare trial could be".to_owned()
        }
        _ => "has too few values to stop on".to_owned(),
    };
    format!(
        "After {}, {metric}{place} {state}.",
        counted(stop.count, "trial")
    )
}
