//! Which charts a run gets without asking.

use super::arrangement::levels;
use super::charted::content;
use crate::model::spec::{CellId, Chart, Form, Metric, Scale};
use crate::pipeline::results::Results;

const MAX_UNASKED: usize = 8;
/// More cells than this are compared better by box plots.
const MAX_HISTOGRAMS: usize = 6;
const MAX_BOXES: usize = 100;

/// The kind's charts, less those that would show nothing or that the config has its own form of.
pub fn of_the_kind(results: &Results) -> Vec<Chart> {
    if !results.study.compares_cells {
        return Vec::new();
    }
    let (declared, own) = (declared(results), &results.study.own_charts);
    let had =
        |chart: &Chart| Vec::from_iter(chart.metrics.iter().filter_map(|it| results.metric(it)));
    let mut charts: Vec<Chart> = Vec::new();
    for mut chart in declared.iter().cloned() {
        if chart.form == Form::Histogram && results.cells.len() > MAX_HISTOGRAMS {
            chart.form = Form::Boxes;
        }
        let shows_the_same = |other: &Chart| {
            (other.form, had(other), &other.per) == (chart.form, had(&chart), &chart.per)
                && other.only.is_empty()
        };
        if !charts.iter().chain(own).any(shows_the_same) && is_telling(results, &chart) {
            charts.push(chart);
        }
    }
    if charts.is_empty() && own.is_empty() {
        declared.into_iter().take(1).collect()
    } else {
        charts
    }
}

/// What the reader is told where a run has too many cells for a chart that its kind has.
pub fn omission(results: &Results) -> Option<String> {
    let distributions = results
        .study
        .charts
        .iter()
        .filter(|chart| chart.form != Form::Means);
    let most = distributions
        .map(|chart| content(&results.whole(), chart).0.cells.len())
        .max()?;
    (most > MAX_BOXES).then(|| {
        format!("Box plots compare at most {MAX_BOXES} cells, so there are none; summary.csv has each cell's percentiles.")
    })
}

/// A kind that declares none gets one for each headline metric.
fn declared(results: &Results) -> Vec<Chart> {
    let unasked = |metric: &Metric| match results.varying.is_empty() && metric.scale != Scale::YesNo
    {
        true => Chart::histogram(&metric.name),
        false => Chart::mean(&metric.name),
    };
    let mut charts: Vec<Chart> = match &results.study.charts[..] {
        [] => results
            .headlines()
            .into_iter()
            .take(MAX_UNASKED)
            .map(unasked)
            .collect(),
        charts => charts.to_vec(),
    };
    // A swept number calls for the trend of the leading metric, whatever else the kind shows.
    let whole = results.whole();
    if let Some(Metric { name, .. }) = results
        .headlines()
        .into_iter()
        .find(|metric| metric.is_headline)
        && !results.metrics.iter().any(Metric::is_derived)
        && results
            .varying
            .iter()
            .any(|&factor| levels(&whole, factor).len() >= 3)
        && !charts
            .iter()
            .any(|chart| chart.form == Form::Means && chart.metrics.contains(name))
    {
        charts.insert(0, Chart::mean(name));
    }
    charts
}

fn is_telling(results: &Results, chart: &Chart) -> bool {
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
