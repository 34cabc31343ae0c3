//! Chooses the charts that a run gets by default.

use super::arrangement::{MIN_SWEEP_LEVELS, numeric_levels};
use super::charted::content;
use crate::model::spec::{CellId, Chart, Form, Metric, Scale};
use crate::pipeline::results::Results;
use crate::report::leading_metric::leading_metric_among;

/// A kind that declares no charts gets one for each of at most this many headline metrics.
const MAX_HEADLINE_CHARTS: usize = 8;
/// More cells than this are easier to compare as box plots.
const MAX_HISTOGRAMS: usize = 6;
/// A run with more cells than this gets no default chart of distributions.
const MAX_BOXES: usize = 100;

/// Returns the kind's charts, except those that would show nothing or repeat one in the config.
pub fn default_charts(results: &Results) -> Vec<Chart> {
    if !results.study.compares_cells {
        return Vec::new();
    }
    let candidates = candidates(results);
    let user_charts = &results.study.own_charts;
    let mut charts: Vec<Chart> = Vec::new();
    for mut chart in candidates.iter().cloned() {
        if chart.form == Form::Histogram && results.cells.len() > MAX_HISTOGRAMS {
            chart.form = Form::Boxes;
        }
        let is_repeat = charts
            .iter()
            .chain(user_charts)
            .any(|other| repeats(results, &chart, other));
        if !is_repeat && is_informative(results, &chart) {
            charts.push(chart);
        }
    }
    if charts.is_empty() && user_charts.is_empty() {
        candidates.into_iter().take(1).collect()
    } else {
        charts
    }
}

/// Whether `other` already shows the metrics of `chart`, in the same form and for every cell.
fn repeats(results: &Results, chart: &Chart, other: &Chart) -> bool {
    let recorded_metrics = |chart: &Chart| -> Vec<&Metric> {
        chart
            .metrics
            .iter()
            .filter_map(|name| results.metric(name))
            .collect()
    };
    other.form == chart.form
        && other.per == chart.per
        && other.only.is_empty()
        && recorded_metrics(other) == recorded_metrics(chart)
}

/// Returns a note for the reader if the run has too many cells for its kind's box plots.
pub fn omission(results: &Results) -> Option<String> {
    let max_cells = results
        .study
        .charts
        .iter()
        .filter(|chart| chart.form != Form::Means)
        .map(|chart| content(&results.whole(), chart).0.cells.len())
        .max()?;
    (max_cells > MAX_BOXES).then(|| {
        format!("Box plots compare at most {MAX_BOXES} cells, so there are none; summary.csv has each cell's percentiles.")
    })
}

/// Returns the charts that the kind declares, or else one for each headline metric.
fn candidates(results: &Results) -> Vec<Chart> {
    let headlines = results.headlines();
    let mut charts = results.study.charts.clone();
    if charts.is_empty() {
        for metric in headlines.iter().take(MAX_HEADLINE_CHARTS) {
            if results.varying.is_empty() && metric.scale != Scale::YesNo {
                charts.push(Chart::histogram(&metric.name));
            } else {
                charts.push(Chart::mean(&metric.name));
            }
        }
    }
    // A numeric sweep also gets the trend of the leading metric, whatever else the kind shows.
    let whole = results.whole();
    let has_numeric_sweep = results
        .varying
        .iter()
        .any(|&factor| numeric_levels(&whole, factor).len() >= MIN_SWEEP_LEVELS);
    if has_numeric_sweep
        && !results.metrics.iter().any(Metric::is_rating)
        && let Some(leading) = leading_metric_among(results, |metric| metric.is_headline)
        && !charts
            .iter()
            .any(|chart| chart.form == Form::Means && chart.metrics.contains(&leading.name))
    {
        charts.insert(0, Chart::mean(&leading.name));
    }
    charts
}

/// Whether the chart would show some variation, and is small enough to read.
fn is_informative(results: &Results, chart: &Chart) -> bool {
    let (shown, metrics) = content(&results.whole(), chart);
    let has_spread = |&cell: &CellId| {
        shown
            .summary(cell, metrics[0])
            .is_some_and(|summary| summary.sd() > Some(0.0))
    };
    let is_lone_dot = metrics.len() == 1 && shown.cells.len() == 1 && results.cells.len() > 1;
    match chart.form {
        Form::Means => {
            !is_lone_dot
                && metrics
                    .iter()
                    .any(|metric| results.constant(metric).is_none())
        }
        Form::Boxes | Form::Histogram => {
            shown.cells.len() <= MAX_BOXES && shown.cells.iter().any(has_spread)
        }
    }
}
