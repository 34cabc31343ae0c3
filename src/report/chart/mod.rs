//! Which charts a run gets, and what goes on each.

mod arrangement;
mod distribution;
mod heat_map;
mod means;
mod verdicts;

use super::Analysis;
use super::draw::{Axis, Figure};
use super::results::Results;
use crate::study::{Chart, Form, Metric};

const MAX_UNASKED: usize = 8;

/// A figure, and the stem of its files.
pub struct Plate {
    pub name: String,
    pub figure: Figure,
    /// Which of the study's claims it illustrates, if any.
    pub claim: Option<usize>,
}

pub fn plates(analysis: &Analysis) -> Vec<Plate> {
    let results = analysis.results;
    let study = results.study;
    let own = study.own_charts.iter().map(|chart| (chart.clone(), true));
    let mut plates = Vec::new();
    for (chart, is_own) in own.chain(kind_charts(results).into_iter().map(|chart| (chart, false))) {
        let metrics: Vec<&Metric> =
            chart.metrics.iter().filter_map(|name| results.metric(name)).collect();
        let has_data = |&cell: &usize| {
            metrics.iter().any(|metric| {
                results.digest(cell, &metric.name).is_some_and(|digest| digest.count > 0)
            })
        };
        let cells: Vec<usize> = study.all_cells().into_iter().filter(has_data).collect();
        if cells.is_empty() {
            continue;
        }
        let (figure, suffix) = match chart.form {
            Form::Means => (
                means::figure(results, &chart, &metrics, &cells, is_own),
                chart.per.as_ref().map(|per| format!("per-{per}")),
            ),
            Form::Boxes => {
                (distribution::boxes(results, &chart, metrics[0], &cells), Some("boxes".into()))
            }
            Form::Histogram => (
                distribution::histogram(results, &chart, metrics[0], &cells),
                Some("histogram".into()),
            ),
        };
        let names = metrics.iter().take(3).map(|metric| metric.name.clone()).chain(suffix);
        add(&mut plates, &names.collect::<Vec<_>>().join("-"), figure, None);
    }
    for (index, spec) in study.claims.iter().enumerate() {
        let rulings: Vec<_> =
            analysis.rulings.iter().filter(|ruling| std::ptr::eq(ruling.spec, spec)).collect();
        for figure in verdicts::figures(results, &rulings) {
            add(&mut plates, &format!("claim-{}", spec.metric), figure, Some(index));
        }
    }
    plates
}

/// The kind's charts, or else one for each headline metric.
fn kind_charts(results: &Results) -> Vec<Chart> {
    if !results.study.charts.is_empty() {
        return results.study.charts.clone();
    }
    let chart = |metric: &Metric| match results.varying.is_empty()
        && metric.scale != crate::study::Scale::YesNo
    {
        true => Chart::histogram(&metric.name),
        false => Chart::mean(&metric.name),
    };
    results.headlines().into_iter().take(MAX_UNASKED).map(chart).collect()
}

/// A metric's name may be anything that a user's program printed, so a file gets only its plain part.
fn add(plates: &mut Vec<Plate>, name: &str, figure: Figure, claim: Option<usize>) {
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
        .find(|name| plates.iter().all(|plate| plate.name != *name))
        .expect("numbers never run out");
    plates.push(Plate { name, figure, claim });
}

fn metric_axis(metric: &Metric, is_log: bool) -> Axis {
    Axis { title: metric.label.clone(), metric: Some(metric.clone()), is_log, ..Axis::default() }
}
