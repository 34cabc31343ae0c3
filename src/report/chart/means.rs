//! Charts of means: lines along a swept number, or dots in rows.

use std::collections::HashMap;

use super::arrangement::{Arrangement, is_geometric, levels};
use super::heat_map;
use super::labels::{THEORY, bend_key, metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, FactorId, Metric, Scale, StopRule};
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Sample};
use crate::stats::growth::{SeriesPoint, bend};
use crate::stats::interval::Estimate;

/// A longer line is drawn through its points, with no markers on most of them.
const MAX_DOTS: usize = 60;
/// A line is no more pixels wide than this, so more points add only to its cost.
const MAX_STRETCHES: usize = 1_000;

/// What one colour stands for.
struct Series<'a> {
    label: String,
    pen: Pen,
    metric: &'a Metric,
    cells: Vec<CellId>,
}

struct Sketch<'a> {
    shown: &'a Selection<'a>,
    chart: &'a Chart,
    metrics: &'a [&'a Metric],
    is_own: bool,
    arrangement: Arrangement,
    pens: Pens<'a>,
    series_pens: HashMap<CellId, Pen>,
}

pub fn figure(shown: &Selection, chart: &Chart, metrics: &[&Metric], is_own: bool) -> Figure {
    let arrangement = Arrangement::of_means(shown, chart, metrics.len() > 1);
    let pens = Pens::new(shown.study);
    let series_pens = pens.of_series(shown, &arrangement.series);
    Sketch {
        shown,
        chart,
        metrics,
        is_own,
        arrangement,
        pens,
        series_pens,
    }
    .figure()
}

impl Sketch<'_> {
    fn figure(&self) -> Figure {
        let Self {
            shown,
            metrics,
            arrangement,
            ..
        } = self;
        let mean = |cell| self.estimate(cell, metrics[0])?.value;
        let means = || shown.cells.iter().filter_map(|&cell| mean(cell));
        let (least, most) = (
            means().fold(f64::MAX, f64::min),
            means().fold(f64::MIN, f64::max),
        );
        let (position, value) = (self.position_axis(), self.value_axis(least, most));
        let trials = trial_counts(shown, metrics[0], &shown.cells);
        if metrics.len() == 1
            && let Some(figure) = heat_map::figure(shown, arrangement, &value, &trials, mean)
        {
            return figure;
        }
        let (groups, remark) = arrangement.split(shown);
        let panels: Vec<Panel> = groups
            .iter()
            .map(|cells| self.panel(cells, position.as_ref(), &value))
            .collect();
        let marks: Vec<&Mark> = panels.iter().flat_map(|panel| &panel.marks).collect();
        let notes =
            notes_on_marks(&marks, &value) + &self.notes_on_axes(position.as_ref(), &value, least);
        Figure {
            title: value.title.clone() + &arrangement.by(shown.study),
            footnote: format!("Means of {trials}.{notes}{remark}"),
            legend: self.legend(&groups.concat(), &marks),
            ramp: None,
            shares_values: arrangement.x.is_some()
                || metrics.len() > 1
                || metrics[0].is_derived()
                || metrics[0].scale == Scale::YesNo,
            panels,
        }
    }

    fn position_axis(&self) -> Option<Axis> {
        let (study, x) = (self.shown.study, self.arrangement.x?);
        let (title, levels) = (study.factors[x].name.clone(), levels(self.shown, x));
        let is_asked = self.chart.log_x && (self.is_own || self.chart.x.as_ref() == Some(&title));
        let is_log = levels[0] > 0.0 && (is_asked || !self.is_own && is_geometric(&levels));
        Some(Axis {
            title,
            is_log,
            levels,
            ..Axis::default()
        })
    }

    /// For means from `least` to `most`.
    fn value_axis(&self, least: f64, most: f64) -> Axis {
        let (is_alone, is_share) = (
            self.metrics.len() == 1,
            self.metrics[0].scale == Scale::YesNo,
        );
        let suits_log =
            !self.is_own && is_alone && !is_share && least > 0.0 && most > 100.0 * least;
        let mut axis = metric_axis(
            self.metrics[0],
            (self.chart.log_y || suits_log) && most > 0.0,
        );
        if let Some(per) = self
            .chart
            .per
            .as_ref()
            .and_then(|per| self.shown.metric(per))
        {
            axis.title += &format!(" per {}", per.unit.trim_end_matches('s'));
        } else if !is_alone {
            axis.title = if is_share { "Share of trials" } else { "Mean" }.to_owned();
        }
        axis
    }

    fn panel(&self, cells: &[CellId], position: Option<&Axis>, value: &Axis) -> Panel {
        let (position, mut marks) = match position.zip(self.arrangement.x) {
            Some((axis, x)) => {
                let series = self.series(cells);
                (
                    axis.clone(),
                    series
                        .iter()
                        .flat_map(|series| self.line(series, x))
                        .collect(),
                )
            }
            None => self.rows(cells),
        };
        marks.splice(..0, self.metrics[0].is_derived().then_some(Mark::Zero));
        let title = self
            .shown
            .study
            .describe(cells[0], &self.arrangement.panels);
        Panel::new(title, position, value.clone(), marks)
    }

    fn legend(&self, cells: &[CellId], marks: &[&Mark]) -> Vec<Key> {
        let named = self
            .series(cells)
            .into_iter()
            .filter(|series| !series.label.is_empty());
        let key = |Series {
                       label, pen, cells, ..
                   }| {
            let has_place = |x| {
                cells
                    .iter()
                    .any(|&it| self.shown.study.cells[it].number(x).is_some())
            };
            let sample = match self.arrangement.x.map(has_place) {
                None => Sample::Dot(pen),
                Some(true) => Sample::Series(pen),
                Some(false) => Sample::Line(pen),
            };
            Key { label, sample }
        };
        let mut legend: Vec<Key> = named.map(key).collect();
        if marks.iter().any(|mark| matches!(mark, Mark::Theory(..))) {
            legend.push(Key {
                label: THEORY.into(),
                sample: Sample::Theory,
            });
        }
        if marks.iter().any(|mark| matches!(mark, Mark::Ring(..))) {
            legend.push(bend_key());
        }
        legend
    }

    fn notes_on_axes(&self, position: Option<&Axis>, value: &Axis, least: f64) -> String {
        let lacks_log_x =
            self.chart.log_x && self.is_own && position.is_some_and(|axis| !axis.is_log);
        let has_test = matches!(self.shown.study.stop, Some(StopRule::Test(_)));
        those_that_hold(&[
            (has_test, " A test that stops early makes them too sure."),
            (
                lacks_log_x,
                " The x axis is linear, since a log scale has no 0.",
            ),
            (
                self.chart.log_y && !value.is_log,
                " The axis is linear, since no value is above 0.",
            ),
            (
                value.is_log && least <= 0.0,
                " Values of 0 or less have no place on the log scale.",
            ),
        ])
    }

    fn divisor(&self, cell: CellId) -> Option<f64> {
        self.chart.per.as_ref().map_or(Some(1.0), |per| {
            self.shown
                .cell(cell)
                .summary(per)?
                .mean()
                .filter(|&mean| mean > 0.0)
        })
    }

    fn estimate(&self, cell: CellId, metric: &Metric) -> Option<Estimate> {
        let (summary, divisor) = (self.shown.summary(cell, metric)?, self.divisor(cell)?);
        Some(summary.estimate().map(|value| value / divisor))
    }

    fn series(&self, cells: &[CellId]) -> Vec<Series<'_>> {
        let study = self.shown.study;
        if self.metrics.len() > 1 {
            let series = self.pens.others(self.metrics.len()).zip(self.metrics);
            return series
                .map(|(pen, metric)| Series {
                    label: metric.label.clone(),
                    pen,
                    metric,
                    cells: cells.to_vec(),
                })
                .collect();
        }
        let factors = &self.arrangement.series;
        let series = |cells: Vec<CellId>| Series {
            label: study.nickname(cells[0], factors),
            pen: self.series_pens[&cells[0]],
            metric: self.metrics[0],
            cells,
        };
        study
            .group(cells, factors)
            .into_iter()
            .map(series)
            .collect()
    }

    /// A cell's estimate, and its exact value.
    fn marks(
        &self,
        cell: CellId,
        at: f64,
        metric: &Metric,
        pen: Pen,
    ) -> impl Iterator<Item = Mark> + use<> {
        let is_hollow = !self.shown.cell(cell).missing_data(metric).is_none();
        let dot = self.estimate(cell, metric).map(|estimate| {
            Mark::Dot(
                Dot {
                    at,
                    estimate,
                    is_hollow,
                },
                pen,
            )
        });
        let exact = self
            .shown
            .summary(cell, metric)
            .and_then(|summary| summary.exact())
            .filter(|_| self.chart.per.is_none());
        exact
            .map(|exact| Mark::Theory(at, exact))
            .into_iter()
            .chain(dot)
    }

    fn line(&self, series: &Series, x: FactorId) -> Vec<Mark> {
        let Series { pen, metric, .. } = *series;
        let mut placed = Vec::new();
        let mut marks = Vec::new();
        for &cell in &series.cells {
            match self.shown.study.cells[cell].number(x) {
                Some(at) => placed.push((at, cell)),
                None => marks.extend(
                    self.estimate(cell, metric)
                        .map(|estimate| Mark::Band(estimate, pen)),
                ),
            }
        }
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points: Vec<(f64, f64)> = placed
            .iter()
            .filter_map(|&(at, cell)| Some((at, self.estimate(cell, metric)?.value?)))
            .collect();
        let bend = (self.chart.per.is_some() && metric.scale == Scale::Time)
            .then(|| bent_point(&points))
            .flatten();
        marks.push(Mark::Line(outline(&points), pen));
        let dotted = placed
            .iter()
            .step_by(placed.len().div_ceil(MAX_DOTS).max(1));
        marks.extend(dotted.flat_map(|&(at, cell)| self.marks(cell, at, metric, pen)));
        marks.extend(bend.map(|(at, value)| Mark::Ring(at, value)));
        marks
    }

    fn rows(&self, cells: &[CellId]) -> (Axis, Vec<Mark>) {
        let (axis, rows) = self.arrangement.row_axis(self.shown.study, cells);
        let all = self.series(cells);
        let mut marks = Vec::new();
        for (index, series) in all.iter().enumerate() {
            let shift = 0.7 * ((index as f64 + 0.5) / all.len() as f64 - 0.5);
            for &cell in &series.cells {
                let row = rows
                    .iter()
                    .position(|row| row.contains(&cell))
                    .expect("every cell has a row");
                let pen = match self.metrics.len() == 1 && self.arrangement.series.is_empty() {
                    true => self.pens.of_cell(cell, &self.arrangement.rows),
                    false => series.pen,
                };
                marks.extend(self.marks(cell, row as f64 + shift, series.metric, pen));
            }
        }
        (axis, marks)
    }
}

/// The lowest and the highest point of each short stretch of a line.
fn outline(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let extremes = |stretch: &[(f64, f64)]| {
        let by_value = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
        let ends = [
            stretch.iter().min_by(by_value),
            stretch.iter().max_by(by_value),
        ];
        stretch
            .iter()
            .filter(|point| ends.contains(&Some(point)))
            .copied()
            .collect::<Vec<_>>()
    };
    points
        .chunks(points.len().div_ceil(MAX_STRETCHES).max(1))
        .flat_map(extremes)
        .collect()
}

fn notes_on_marks(marks: &[&Mark], value: &Axis) -> String {
    let dots = || {
        marks.iter().filter_map(|mark| {
            if let Mark::Dot(dot, _) = mark {
                Some(dot)
            } else {
                None
            }
        })
    };
    let has_bars = dots().any(|dot| dot.estimate.low.or(dot.estimate.high).is_some());
    let has_band = marks.iter().any(|mark| matches!(mark, Mark::Band(..)));
    let has_hollow = dots().any(|dot| dot.is_hollow);
    let has_bound = dots().any(|dot| dot.estimate.value.is_none());
    let reaches_0 = dots().any(|dot| dot.estimate.low.is_some_and(|low| low <= 0.0));
    those_that_hold(&[
        (
            has_bars,
            " Bars are 95% intervals, which can be too short to see.",
        ),
        (has_band, " A level line does not depend on the axis."),
        (
            has_hollow,
            " A hollow marker has trials that were capped, failed, unfinished or missing.",
        ),
        (
            has_bound,
            " A bar with no marker is a bound from a clean sweep.",
        ),
        (
            value.is_log && reaches_0,
            " A dashed bar reaches 0; more trials would shorten it.",
        ),
    ])
}

fn those_that_hold(notes: &[(bool, &str)]) -> String {
    notes
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, note)| *note)
        .collect()
}

fn bent_point(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let from = bend(
        &points
            .iter()
            .map(|&(n, value)| SeriesPoint {
                n,
                value,
                error: 0.0,
            })
            .collect::<Vec<_>>(),
    )?;
    points.iter().copied().find(|point| point.0 == from)
}
