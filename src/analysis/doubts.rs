//! The intervals that cannot be trusted, and what to do about each.

use crate::console::counted;
use crate::results::{Results, Summary};
use crate::spec::{CellId, Metric, Scale};
use crate::stats::skew::is_too_skewed;

/// From this many on, the intervals of a share and of a mean differ little, unless all are alike.
const ENOUGH_ZEROS_AND_ONES: u64 = 30;

/// At most one for each metric that the report leads with.
pub fn of_intervals(results: &Results) -> Vec<String> {
    // Timings have safeguards of their own, and the numbers of a match have limits.
    let is_open_ended = |metric: &&Metric| {
        metric.scale == Scale::Number
            && metric.limits().1 == f64::MAX
            && !(results.study.is_match() && metric.name == "score")
    };
    let doubt = |metric| zeros_and_ones(results, metric).or_else(|| skew(results, metric));
    results.headlines().into_iter().filter(is_open_ended).filter_map(doubt).collect()
}

fn summaries<'a>(results: &'a Results, metric: &Metric) -> Vec<(CellId, &'a Summary)> {
    let found =
        results.cells.keys().filter_map(|cell| Some((cell, results.summary(cell, &metric.name)?)));
    found.filter(|(_, summary)| summary.count > 1).collect()
}

fn zeros_and_ones(results: &Results, metric: &Metric) -> Option<String> {
    let found = summaries(results, metric);
    let is_binary = |it: &Summary| {
        it.range().is_some_and(|(min, max)| min >= 0.0 && max <= 1.0)
            && it
                .mean()
                .is_some_and(|mean| (mean * it.count as f64 - it.nonzero as f64).abs() < 1e-9)
    };
    let is_doubtful = results.study.seats().is_empty()
        && !results.study.metrics.contains(metric)
        && found.iter().all(|(_, it)| is_binary(it))
        && found.iter().any(|(_, it)| {
            it.nonzero == it.count || it.nonzero > 0 && it.count < ENOUGH_ZEROS_AND_ONES
        });
    is_doubtful.then(|| {
        format!(
            "Too sure: `{}` is only ever 0 or 1, and has the interval of a mean. If it is a yes or no, \
             have the program print true and false.",
            metric.name
        )
    })
}

fn skew(results: &Results, metric: &Metric) -> Option<String> {
    let is_skewed = |it: &Summary| Some(is_too_skewed(it.count, it.mean()?, it.sd()?, it.range()?));
    let mut found = summaries(results, metric);
    found.retain(|(_, summary)| is_skewed(summary) == Some(true));
    let ((cell, summary), others) = found.split_first()?;
    let others = (!others.is_empty())
        .then(|| format!(" and in {}", counted(others.len() as u64, "more cell")));
    Some(format!(
        "Skewed{}{}: `{}` is too lopsided for {} to give a sound interval, which may miss the true \
         mean more often than 1 time in 20. Add trials.",
        results.place(*cell),
        others.unwrap_or_default(),
        metric.name,
        counted(summary.count, "value")
    ))
}
