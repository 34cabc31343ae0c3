//! Caveats about intervals that are likely to be wrong.

use crate::model::spec::{CellId, Metric, MetricRole, Scale};
use crate::model::wording;
use crate::pipeline::caveat::{Caveat, CaveatKind, HoldsBack};
use crate::pipeline::results::{Results, Summary};
use crate::stats::skew::is_too_skewed;
use crate::support::console::counted;

/// From this many values on, the intervals of a share and of a mean differ little, unless all are equal.
const MIN_COUNT_FOR_BINARY_MEAN: u64 = 30;

const IMPLAUSIBLE: CaveatKind = CaveatKind::new(
    "an implausible mean",
    HoldsBack::Everything,
    "the mean is too far from the exact value to be chance.",
);
const ZEROS_AND_ONES: CaveatKind = CaveatKind::informative("a number that is only 0 or 1");
/// Shared luck holds nothing back, since the intervals of checks allow for it.
const SHARED_LUCK: CaveatKind =
    CaveatKind::informative("random variation shared by all replicates");
const SKEWED: CaveatKind = CaveatKind::new(
    "skewed values",
    HoldsBack::CloseCalls,
    "the values are too skewed to trust the interval this close to a limit; more values are needed.",
);

/// The caveat for a mean that is further from its exact value than chance can explain.
pub fn implausible(results: &Results, cell: CellId, metric: &Metric) -> Option<Caveat> {
    let summary = results.summary(cell, &metric.name)?;
    if !summary.is_implausible {
        return None;
    }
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

/// The caveats on the intervals of the metrics that the report leads with. None is about one cell.
pub fn for_headline_metrics(results: &Results) -> Vec<Caveat> {
    let cells = results.study.all_cells();
    let mut caveats = Vec::new();
    if !results.study.compares_cells {
        // The report then rests on the extension's own summary, and on no cell's interval.
        return caveats;
    }
    for metric in results.headlines() {
        let too_sure = zeros_and_ones(results.per_replicate(), metric);
        caveats.extend(too_sure.or_else(|| skewed(results, metric, &cells)));
        caveats.extend(shared_luck(results, metric));
    }
    caveats
}

/// The caveat for replicates that met the same worlds, where the luck of those worlds is not small
/// beside the differences between the replicates.
fn shared_luck(results: &Results, metric: &Metric) -> Option<Caveat> {
    let mut cells = results.cells.keys().filter(|&cell| {
        let group = results.replicates(cell);
        group.is_some_and(|group| group.shared_errors.contains_key(&metric.name))
    });
    let first = cells.next()?;
    let message = format!(
        "Interval too narrow{}{}: all replicates ran the same random trials, and chance in those \
         trials affects `{}` about as much as the replicates differ, or more. Intervals and tests \
         over replicates do not include that variation. Add trials.",
        results.place(first),
        and_in_more_cells(cells.count()),
        metric.name
    );
    Some(Caveat::new(SHARED_LUCK, message).on_metric(&metric.name))
}

fn and_in_more_cells(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!(" and in {}", counted(count as u64, "more cell")),
    }
}

/// Whether the metric gets Student's interval with no safeguard. Timings, scores and other bounded
/// numbers have safeguards of their own.
fn has_plain_student_interval(metric: &Metric) -> bool {
    metric.scale == Scale::Number && metric.max.is_none() && metric.role != MetricRole::Score
}

/// The caveat for a reported number that is really a yes/no, and whose interval is too narrow for
/// one.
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
            || (summary.nonzero > 0 && summary.count < MIN_COUNT_FOR_BINARY_MEAN)
    };
    if !summaries.iter().all(|summary| is_binary(summary)) || !summaries.iter().any(is_too_sure) {
        return None;
    }
    let message = format!(
        "Interval may be too narrow: `{}` is always 0 or 1, but is treated as a number and not as \
         a proportion. If it is a yes/no metric, have the program print true and false.",
        metric.name
    );
    Some(Caveat::new(ZEROS_AND_ONES, message).on_metric(&metric.name))
}

/// Whether every value is 0 or 1: they lie between the two, and sum to the count of nonzero values.
fn is_binary(summary: &Summary) -> bool {
    let (Some((min, max)), Some(mean)) = (summary.range(), summary.mean()) else {
        return false;
    };
    let total = mean * summary.count as f64;
    min >= 0.0 && max <= 1.0 && (total - summary.nonzero as f64).abs() < 1e-9
}

/// One caveat for all of `cells` in which the values of `metric` are too skewed for their number.
pub fn skewed(results: &Results, metric: &Metric, cells: &[CellId]) -> Option<Caveat> {
    if !has_plain_student_interval(metric) {
        return None;
    }
    let mut skewed_cells = cells
        .iter()
        .filter(|&&cell| results.summary(cell, &metric.name).is_some_and(is_skewed));
    let &first = skewed_cells.next()?;
    let others = and_in_more_cells(skewed_cells.count());
    let units = results.units(&[first]);
    let message = format!(
        "Skewed{}{others}: `{}` is too skewed for {} to give a reliable interval. The interval \
         may miss the true mean more often than 1 time in 20. Add {units}.",
        results.place(first),
        metric.name,
        counted(results.summary(first, &metric.name)?.count, "value")
    );
    Some(Caveat::new(SKEWED, message).on_metric(&metric.name))
}

fn is_skewed(summary: &Summary) -> bool {
    match (summary.mean(), summary.sd(), summary.range()) {
        (Some(mean), Some(sd), Some(range)) => is_too_skewed(summary.count, mean, sd, range),
        _ => false,
    }
}
