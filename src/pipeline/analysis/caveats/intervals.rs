//! Caveats about intervals that are likely to be wrong.

use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::model::wording;
use crate::pipeline::caveat::{Caveat, CaveatKind, HoldsBack};
use crate::pipeline::results::{Results, Summary};
use crate::stats::skew::is_too_skewed;
use crate::support::console::counted;

/// From this many values on, the intervals of a share and of a mean differ little, unless all are equal.
const ENOUGH_ZEROS_AND_ONES: u64 = 30;

const IMPLAUSIBLE: CaveatKind = CaveatKind::new(
    "an implausible mean",
    HoldsBack::Everything,
    "the mean is too far from the exact value to be chance.",
);
const ZEROS_AND_ONES: CaveatKind = CaveatKind::informative("a number that is only 0 or 1");
const SKEWED: CaveatKind = CaveatKind::new(
    "skewed values",
    HoldsBack::CloseCalls,
    "the values are too lopsided to trust the interval this close to a limit; add trials.",
);

pub fn implausible(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    let summary = results
        .summary(cell, &metric.name)
        .filter(|summary| summary.is_implausible)?;
    let message = format!(
        "Implausible{}: {} is {}, too far from the exact {} to be chance.",
        results.place(cell),
        metric.name,
        wording::estimate(metric, summary.estimate()),
        wording::exact(metric, summary.exact()?, summary.estimate())
    );
    Some(
        Caveat::new(IMPLAUSIBLE, message)
            .in_cell(cell)
            .on_metric(&metric.name),
    )
}

/// At most one caveat for each metric that the report leads with.
pub fn of_headline_metrics(results: &Results) -> Vec<Caveat> {
    let cells = results.study.all_cells();
    let mut caveats = Vec::new();
    for metric in results.headlines() {
        caveats.extend(zeros_and_ones(results, metric).or_else(|| skewed(results, metric, &cells)));
    }
    caveats
}

/// Timings have safeguards of their own, and so do scores and other bounded numbers.
fn has_plain_student_interval(metric: &Metric) -> bool {
    metric.scale == Scale::Number && metric.max.is_none() && metric.role != MetricRole::Score
}

fn zeros_and_ones(results: &Results, metric: &Metric) -> Option<Caveat> {
    let is_from_a_program =
        results.study.seats().is_empty() && !results.study.metrics.contains(metric);
    if !is_from_a_program || !has_plain_student_interval(metric) {
        return None;
    }
    let summaries = results
        .cells
        .keys()
        .filter_map(|cell| results.summary(cell, &metric.name));
    let summaries: Vec<&Summary> = summaries.filter(|summary| summary.count > 1).collect();
    let is_too_sure = |summary: &&Summary| {
        summary.nonzero == summary.count
            || summary.nonzero > 0 && summary.count < ENOUGH_ZEROS_AND_ONES
    };
    if !summaries.iter().all(|summary| is_binary(summary)) || !summaries.iter().any(is_too_sure) {
        return None;
    }
    let message = format!(
        "Too sure: `{}` is only ever 0 or 1, and has the interval of a mean. If it is a yes or no, \
         have the program print true and false.",
        metric.name
    );
    Some(Caveat::new(ZEROS_AND_ONES, message).on_metric(&metric.name))
}

fn is_binary(summary: &Summary) -> bool {
    let (Some((min, max)), Some(mean)) = (summary.range(), summary.mean()) else {
        return false;
    };
    let total = mean * summary.count as f64;
    min >= 0.0 && max <= 1.0 && (total - summary.nonzero as f64).abs() < 1e-9
}

/// One caveat for all of `cells` in which the values of `metric` are too lopsided.
pub fn skewed(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<Caveat> {
    if !has_plain_student_interval(metric) {
        return None;
    }
    let is_skewed = |cell: CellId| {
        let summary = results.summary(cell, &metric.name)?;
        Some(is_too_skewed(
            summary.count,
            summary.mean()?,
            summary.sd()?,
            summary.range()?,
        ))
    };
    let mut skewed_cells = cells.iter().filter(|&&cell| is_skewed(cell) == Some(true));
    let &first = skewed_cells.next()?;
    let others = match skewed_cells.count() {
        0 => String::new(),
        count => format!(" and in {}", counted(count as u64, "more cell")),
    };
    let message = format!(
        "Skewed{}{others}: `{}` is too lopsided for {} to give a sound interval, which may miss the true \
         mean more often than 1 time in 20. Add trials.",
        results.place(first),
        metric.name,
        counted(results.summary(first, &metric.name)?.count, "value")
    );
    Some(Caveat::new(SKEWED, message).on_metric(&metric.name))
}
