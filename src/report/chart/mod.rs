//! Which charts a run gets, and what goes on each.

mod arrangement;
mod distribution;
mod heat_map;
mod labels;
mod means;
mod ratings;
mod verdicts;

pub use verdicts::GrowthChart;

use super::draw::Figure;
use crate::analysis::Analysis;
use crate::error::Result;
use crate::results::Results;
use crate::spec::{CellId, Chart, Form, Metric, Scale};

const MAX_UNASKED: usize = 8;
/// More cells than this are compared better by box plots.
const MAX_HISTOGRAMS: usize = 6;
const MAX_BOXES: usize = 100;

/// A figure, and the stem of its files.
pub struct NamedFigure {
    pub name: String,
    pub figure: Figure,
    /// Which of the study's claims it illustrates, if any.
    pub claim: Option<usize>,
}

pub fn all(analysis: &Analysis) -> Result<Vec<NamedFigure>> {
    let results = analysis.results;
    let study = &results.study;
    let own = study.own_charts.iter().map(|chart| (chart.clone(), true));
    let mut figures = Vec::new();
    if let Some(figure) = ratings::figure(analysis) {
        add(&mut figures, "ratings", figure, None);
    }
    let of_kind = if study.round_robin.is_some() { Vec::new() } else { kind_charts(results) };
    for (chart, is_own) in own.chain(of_kind.into_iter().map(|chart| (chart, false))) {
        let (metrics, cells) = content(results, &chart);
        if cells.is_empty() {
            continue;
        }
        let (figure, suffix) = match chart.form {
            Form::Means => (
                means::figure(results, &chart, &metrics, &cells, is_own),
                chart.per.as_ref().map(|per| format!("per-{per}")),
            ),
            Form::Boxes => {
                (distribution::boxes(results, &chart, metrics[0], &cells)?, Some("boxes".into()))
            }
            Form::Histogram => (
                distribution::histogram(results, &chart, metrics[0], &cells)?,
                Some("histogram".into()),
            ),
        };
        let names = metrics.iter().take(3).map(|metric| metric.name.clone()).chain(suffix);
        add(&mut figures, &names.collect::<Vec<_>>().join("-"), figure, None);
    }
    for (index, spec) in study.claims.iter().enumerate() {
        for figure in verdicts::figures(results, &analysis.verdicts_on(spec)) {
            add(&mut figures, &format!("claim-{}", spec.metric), figure, Some(index));
        }
    }
    Ok(figures)
}

/// What the reader is told where a run has too many cells for a chart that its kind has.
pub fn omission(results: &Results) -> Option<String> {
    let distributions = results.study.charts.iter().filter(|chart| chart.form != Form::Means);
    let most = distributions.map(|chart| content(results, chart).1.len()).max()?;
    (most > MAX_BOXES).then(|| {
        format!("Box plots compare at most {MAX_BOXES} cells, so there are none; summary.csv has each cell's percentiles.")
    })
}

/// A chart's metrics, and the cells that have values of any.
fn content<'a>(results: &'a Results, chart: &Chart) -> (Vec<&'a Metric>, Vec<CellId>) {
    let metrics: Vec<&Metric> =
        chart.metrics.iter().filter_map(|name| results.metric(name)).collect();
    let has_data = |&cell: &CellId| {
        metrics.iter().any(|metric| {
            results.summary(cell, &metric.name).is_some_and(|summary| summary.count > 0)
        })
    };
    let cells = results.study.all_cells().into_iter().filter(has_data).collect();
    (metrics, cells)
}

/// The kind's charts, or else one for each headline metric, less those that would show nothing.
fn kind_charts(results: &Results) -> Vec<Chart> {
    let unasked = |metric: &Metric| match results.varying.is_empty() && metric.scale != Scale::YesNo
    {
        true => Chart::histogram(&metric.name),
        false => Chart::mean(&metric.name),
    };
    let mut declared: Vec<Chart> = match &results.study.charts[..] {
        [] => results.headlines().into_iter().take(MAX_UNASKED).map(unasked).collect(),
        charts => charts.to_vec(),
    };
    // A swept number calls for the trend of the leading metric, whatever else the kind shows.
    let has_trend = results
        .varying
        .iter()
        .any(|&factor| arrangement::levels(&results.study, factor).len() >= 3);
    let leading = results.metrics.iter().find(|metric| metric.is_headline).filter(|metric| {
        has_trend
            && !declared
                .iter()
                .any(|chart| chart.form == Form::Means && chart.metrics.contains(&metric.name))
    });
    declared.splice(
        ..0,
        leading
            .filter(|_| !results.metrics.iter().any(Metric::is_derived))
            .map(|metric| Chart::mean(&metric.name)),
    );
    let mut charts: Vec<Chart> = Vec::new();
    for mut chart in declared.iter().cloned() {
        if chart.form == Form::Histogram && results.cells.len() > MAX_HISTOGRAMS {
            chart.form = Form::Boxes;
        }
        let shows_the_same = |other: &Chart| {
            (other.form, &other.metrics, &other.per) == (chart.form, &chart.metrics, &chart.per)
        };
        let is_repeat = charts.iter().chain(&results.study.own_charts).any(shows_the_same);
        if !is_repeat && is_telling(results, &chart) {
            charts.push(chart);
        }
    }
    if charts.is_empty() && results.study.own_charts.is_empty() {
        declared.into_iter().take(1).collect()
    } else {
        charts
    }
}

fn is_telling(results: &Results, chart: &Chart) -> bool {
    let (metrics, cells) = content(results, chart);
    let has_spread = |&cell: &CellId| {
        results.summary(cell, &metrics[0].name).is_some_and(|summary| summary.sd() > Some(0.0))
    };
    let is_lone_dot = metrics.len() == 1 && cells.len() == 1 && results.cells.len() > 1;
    match chart.form {
        Form::Means => {
            !is_lone_dot && metrics.iter().any(|metric| results.constant(metric).is_none())
        }
        Form::Boxes | Form::Histogram => cells.len() <= MAX_BOXES && cells.iter().any(has_spread),
    }
}

/// A metric's name may be anything that a user's program printed, so a file gets only its plain part.
fn add(figures: &mut Vec<NamedFigure>, name: &str, figure: Figure, claim: Option<usize>) {
    let plain = |letter: char| {
        if letter.is_ascii_alphanumeric() || letter == '-' {
            letter.to_ascii_lowercase()
        } else {
            '_'
        }
    };
    let stem: String = name.chars().take(60).map(plain).collect();
    let stem = if stem.is_empty() { "chart".to_owned() } else { stem };
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|copy| format!("{stem}-{copy}")));
    let name = names
        .find(|name| figures.iter().all(|each| each.name != *name))
        .expect("numbers never run out");
    figures.push(NamedFigure { name, figure, claim });
}
