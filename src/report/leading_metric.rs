//! The choice of the metric that a report leads with.
//!
//! There is one order of importance, that of [`Results::headlines`]: what the config charts, claims
//! or checks, and then what the kind marks. The leading metric is the first in that order.

use crate::model::spec::Metric;
use crate::pipeline::results::Results;

/// The metric that the report is chiefly about.
pub fn leading_metric(results: &Results) -> Option<&Metric> {
    leading_metric_among(results, |_| true)
}

/// The leading metric among those that suit some purpose.
pub fn leading_metric_among(
    results: &Results,
    is_suitable: impl Fn(&Metric) -> bool,
) -> Option<&Metric> {
    let mut in_order = results.headlines().into_iter();
    in_order.find(|metric| is_suitable(metric))
}

/// The metric that the report's answer is about. It is the leading metric, except that a rating
/// speaks for its score unless the config charts, claims or checks something.
pub fn answer_metric(results: &Results) -> Option<&Metric> {
    let study = &results.study;
    let is_chosen = !study.own_charts.is_empty() || study.judged_metrics().next().is_some();
    match results.metrics.iter().find(|metric| metric.is_rating()) {
        Some(rating) if !is_chosen => Some(rating),
        _ => leading_metric(results),
    }
}
