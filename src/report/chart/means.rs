//! Builds the figure for a chart of means: lines along a numeric sweep, or dots in named rows.

use std::collections::HashMap;

use super::arrangement::{Arrangement, PanelCells, is_geometric, numeric_levels};
use super::heat_map;
use super::labels::{THEORY, bend_legend_entry, metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, FactorId, Metric, Scale, StopRule};
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, Dot, Figure, LegendEntry, Mark, Panel, Pen, Span, Swatch};
use crate::stats::growth::{SeriesPoint, bend};
use crate::stats::interval::Estimate;

/// A line with more points than this has markers on only some of them.
const MAX_DOTS_PER_LINE: usize = 60;
/// A long line is downsampled to this many buckets, since no plot is more pixels wide.
const MAX_LINE_BUCKETS: usize = 1_000;
/// A default chart gets a log axis if its means differ by more than this factor.
const MAX_LINEAR_RATIO: f64 = 100.0;
/// The dots of one row are spread over this fraction of it, so that they do not overlap.
const ROW_SPREAD: f64 = 0.7;

/// The means that are drawn with one pen, under one legend entry.
struct MeanSeries<'a> {
    label: String,
    pen: Pen,
    metric: &'a Metric,
    cells: Vec<CellId>,
}

/// The inputs that every part of a chart of means needs.
struct MeansChart<'a> {
    shown: &'a Selection<'a>,
    chart: &'a Chart,
    metrics: &'a [&'a Metric],
    is_user_chart: bool,
    arrangement: Arrangement,
    pens: Pens<'a>,
    series_pens: HashMap<CellId, Pen>,
}

/// Builds a figure of the means of `metrics`. Two long numeric sweeps give a heat map.
pub fn figure(
    shown: &Selection,
    chart: &Chart,
    metrics: &[&Metric],
    is_user_chart: bool,
) -> Figure {
    let arrangement = Arrangement::for_means(shown, chart, metrics.len() > 1);
    let pens = Pens::new(shown.study);
    let series_pens = pens.by_series(shown, &arrangement.series);
    MeansChart {
        shown,
        chart,
        metrics,
        is_user_chart,
        arrangement,
        pens,
        series_pens,
    }
    .figure()
}

impl MeansChart<'_> {
    fn figure(&self) -> Figure {
        let Self {
            shown,
            metrics,
            arrangement,
            ..
        } = self;
        let mean = |cell| self.estimate(cell, metrics[0])?.value;
        let means = || shown.cells.iter().filter_map(|&cell| mean(cell));
        let min_mean = means().fold(f64::MAX, f64::min);
        let max_mean = means().fold(f64::MIN, f64::max);
        let position = self.position_axis();
        let value = self.value_axis(min_mean, max_mean);
        let trials = trial_counts(shown, metrics[0], &shown.cells);
        if metrics.len() == 1
            && let Some(figure) = heat_map::figure(shown, arrangement, &value, &trials, mean)
        {
            return figure;
        }
        let PanelCells {
            groups,
            truncation_note,
        } = arrangement.split_into_panels(shown);
        let panels: Vec<Panel> = groups
            .iter()
            .map(|cells| self.panel(cells, position.as_ref(), &value))
            .collect();
        let marks: Vec<&Mark> = panels.iter().flat_map(|panel| &panel.marks).collect();
        let notes = notes_on_marks(&marks, &value)
            + &self.notes_on_axes(position.as_ref(), &value, min_mean);
        Figure {
            title: value.title.clone() + &arrangement.title_suffix(shown.study),
            footnote: format!("Means of {trials}.{notes}{truncation_note}"),
            legend: self.legend(&groups.concat(), &marks),
            colour_scale: None,
            shares_value_axis: arrangement.x.is_some()
                || metrics.len() > 1
                || metrics[0].is_rating()
                || metrics[0].scale == Scale::YesNo,
            panels,
        }
    }

    /// Returns the numeric x axis, or `None` if the cells are drawn in rows.
    fn position_axis(&self) -> Option<Axis> {
        let x = self.arrangement.x?;
        let title = self.shown.study.factors[x].name.clone();
        let levels = numeric_levels(self.shown, x);
        let wants_log = if self.is_user_chart {
            self.chart.log_x
        } else {
            // A kind's `log_x` applies only to the parameter that the kind named.
            (self.chart.log_x && self.chart.x.as_ref() == Some(&title)) || is_geometric(&levels)
        };
        Some(Axis {
            title,
            is_log: wants_log && levels[0] > 0.0,
            levels,
            ..Axis::default()
        })
    }

    /// Returns the axis for means that run from `min_mean` to `max_mean`.
    fn value_axis(&self, min_mean: f64, max_mean: f64) -> Axis {
        let has_one_metric = self.metrics.len() == 1;
        let is_proportion = self.metrics[0].scale == Scale::YesNo;
        let suits_log = !self.is_user_chart
            && has_one_metric
            && !is_proportion
            && min_mean > 0.0
            && max_mean > MAX_LINEAR_RATIO * min_mean;
        let is_log = (self.chart.log_y || suits_log) && max_mean > 0.0;
        let mut axis = metric_axis(self.metrics[0], is_log);
        if let Some(name) = &self.chart.per
            && let Some(per) = self.shown.metric(name)
        {
            axis.title += &format!(" per {}", per.unit.trim_end_matches('s'));
        } else if !has_one_metric {
            axis.title = if is_proportion {
                "Share of trials"
            } else {
                "Mean"
            }
            .to_owned();
        }
        axis
    }

    fn panel(&self, cells: &[CellId], position: Option<&Axis>, value: &Axis) -> Panel {
        let mut marks = Vec::new();
        if self.metrics[0].is_rating() {
            marks.push(Mark::Zero);
        }
        let position = if let Some(axis) = position
            && let Some(x) = self.arrangement.x
        {
            for series in self.series(cells) {
                marks.extend(self.line_marks(&series, x));
            }
            axis.clone()
        } else {
            let (axis, rows) = self.arrangement.row_axis(self.shown.study, cells);
            marks.extend(self.row_marks(cells, &rows));
            axis
        };
        let title = self
            .shown
            .study
            .describe(cells[0], &self.arrangement.panels);
        Panel::new(title, position, value.clone(), marks)
    }

    fn legend(&self, cells: &[CellId], marks: &[&Mark]) -> Vec<LegendEntry> {
        let mut legend = Vec::new();
        for series in self.series(cells) {
            if !series.label.is_empty() {
                legend.push(LegendEntry::new(&series.label, self.swatch(&series)));
            }
        }
        if marks.iter().any(|mark| matches!(mark, Mark::Theory(..))) {
            legend.push(LegendEntry::new(THEORY, Swatch::Theory));
        }
        if marks.iter().any(|mark| matches!(mark, Mark::Ring(..))) {
            legend.push(bend_legend_entry());
        }
        legend
    }

    /// Returns the legend symbol that matches how the series is drawn.
    fn swatch(&self, series: &MeanSeries) -> Swatch {
        let Some(x) = self.arrangement.x else {
            return Swatch::Dot(series.pen);
        };
        let has_x = |&cell: &CellId| self.shown.study.cells[cell].number(x).is_some();
        if series.cells.iter().any(has_x) {
            Swatch::Series(series.pen)
        } else {
            Swatch::Line(series.pen)
        }
    }

    /// Returns the footnote's sentences about early stopping and log axes.
    fn notes_on_axes(&self, position: Option<&Axis>, value: &Axis, min_mean: f64) -> String {
        let mut notes = String::new();
        if matches!(self.shown.study.stop, Some(StopRule::Test(_))) {
            notes += " An early stop biases them and makes bars too short.";
        }
        if self.chart.log_x && self.is_user_chart && position.is_some_and(|axis| !axis.is_log) {
            notes += " The x axis is linear, since a log scale has no 0.";
        }
        if self.chart.log_y && !value.is_log {
            notes += " The axis is linear, since no value is above 0.";
        }
        if value.is_log && min_mean <= 0.0 {
            notes += " Values of 0 or less cannot be shown on a log scale.";
        }
        notes
    }

    /// Returns the cell's mean of the chart's `per` metric if it is positive, or 1 without `per`.
    fn divisor(&self, cell: CellId) -> Option<f64> {
        let Some(per) = &self.chart.per else {
            return Some(1.0);
        };
        let mean = self.shown.cell(cell).summary(per)?.mean();
        mean.filter(|&mean| mean > 0.0)
    }

    /// Returns the mean and interval to draw for a cell.
    fn estimate(&self, cell: CellId, metric: &Metric) -> Option<Estimate> {
        let summary = self.shown.summary(cell, metric)?;
        let divisor = self.divisor(cell)?;
        Some(summary.estimate().map(|value| value / divisor))
    }

    /// Returns a series for each metric, or for each group of `cells` if there is only one metric.
    fn series(&self, cells: &[CellId]) -> Vec<MeanSeries<'_>> {
        if self.metrics.len() > 1 {
            let pens = self.pens.spare(self.metrics.len());
            return pens
                .zip(self.metrics)
                .map(|(pen, metric)| MeanSeries {
                    label: metric.label.clone(),
                    pen,
                    metric,
                    cells: cells.to_vec(),
                })
                .collect();
        }
        let study = self.shown.study;
        let factors = &self.arrangement.series;
        study
            .group(cells, factors)
            .into_iter()
            .map(|cells| MeanSeries {
                label: study.nickname(cells[0], factors),
                pen: self.series_pens[&cells[0]],
                metric: self.metrics[0],
                cells,
            })
            .collect()
    }

    /// Returns the marks for a cell's theoretical value and its estimate.
    fn cell_marks(&self, cell: CellId, position: f64, metric: &Metric, pen: Pen) -> Vec<Mark> {
        let mut marks = Vec::new();
        if self.chart.per.is_none()
            && let Some(summary) = self.shown.summary(cell, metric)
            && let Some(exact) = summary.exact()
        {
            marks.push(Mark::Theory(position, exact));
        }
        if let Some(estimate) = self.estimate(cell, metric) {
            let is_hollow = !self.shown.cell(cell).missing_data(metric).is_none();
            let dot = Dot {
                position,
                estimate,
                is_hollow,
            };
            marks.push(Mark::Dot(dot, pen));
        }
        marks
    }

    /// Returns the marks of a series along `x`. A cell without a value of `x` is a flat line.
    fn line_marks(&self, series: &MeanSeries, x: FactorId) -> Vec<Mark> {
        let MeanSeries { pen, metric, .. } = *series;
        let mut cells_by_x = Vec::new();
        let mut marks = Vec::new();
        for &cell in &series.cells {
            if let Some(position) = self.shown.study.cells[cell].number(x) {
                cells_by_x.push((position, cell));
            } else if let Some(estimate) = self.estimate(cell, metric) {
                marks.push(Mark::FlatLine(estimate, pen));
            }
        }
        cells_by_x.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points: Vec<(f64, f64)> = cells_by_x
            .iter()
            .filter_map(|&(position, cell)| Some((position, self.estimate(cell, metric)?.value?)))
            .collect();
        marks.push(Mark::Line(downsample(&points), pen));
        let stride = cells_by_x.len().div_ceil(MAX_DOTS_PER_LINE).max(1);
        for &(position, cell) in cells_by_x.iter().step_by(stride) {
            marks.extend(self.cell_marks(cell, position, metric, pen));
        }
        if let Some(spans) = self.spans_over_replicates(&cells_by_x, metric) {
            remove_error_bars(&mut marks);
            marks.insert(0, Mark::Band(spans, pen));
        }
        if self.chart.per.is_some() && metric.scale == Scale::Time {
            marks.extend(ring_at_bend(&points));
        }
        marks
    }

    /// Returns the intervals of a curve over replicates, which are drawn as a band. A curve keeps its
    /// error bars if it has one point, is too long to draw whole, or has an interval with an open end.
    fn spans_over_replicates(
        &self,
        cells_by_x: &[(f64, CellId)],
        metric: &Metric,
    ) -> Option<Vec<Span>> {
        if self.shown.study.replicates.is_empty()
            || !(2..=MAX_LINE_BUCKETS).contains(&cells_by_x.len())
        {
            return None;
        }
        let span = |&(position, cell): &(f64, CellId)| {
            let estimate = self.estimate(cell, metric)?;
            Some(Span {
                position,
                low: estimate.low?,
                high: estimate.high?,
            })
        };
        cells_by_x.iter().map(span).collect()
    }

    /// Returns the marks of a panel's `cells`, each placed in its row among `rows`.
    fn row_marks(&self, cells: &[CellId], rows: &[Vec<CellId>]) -> Vec<Mark> {
        let all_series = self.series(cells);
        let is_coloured_by_row = self.metrics.len() == 1 && self.arrangement.series.is_empty();
        let mut marks = Vec::new();
        for (index, series) in all_series.iter().enumerate() {
            let offset = ROW_SPREAD * ((index as f64 + 0.5) / all_series.len() as f64 - 0.5);
            for &cell in &series.cells {
                let row = rows
                    .iter()
                    .position(|row| row.contains(&cell))
                    .expect("every cell has a row");
                let pen = if is_coloured_by_row {
                    self.pens.for_cell(cell, &self.arrangement.rows)
                } else {
                    series.pen
                };
                marks.extend(self.cell_marks(cell, row as f64 + offset, series.metric, pen));
            }
        }
        marks
    }
}

fn remove_error_bars(marks: &mut [Mark]) {
    for mark in marks {
        if let Mark::Dot(dot, _) = mark {
            dot.estimate.low = None;
            dot.estimate.high = None;
        }
    }
}

/// Splits a long line into buckets, and keeps the lowest and the highest point of each.
fn downsample(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let by_value = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
    let mut kept = Vec::new();
    for bucket in points.chunks(points.len().div_ceil(MAX_LINE_BUCKETS).max(1)) {
        let extremes = [
            bucket.iter().min_by(by_value),
            bucket.iter().max_by(by_value),
        ];
        kept.extend(
            bucket
                .iter()
                .filter(|point| extremes.contains(&Some(point))),
        );
    }
    kept
}

/// Returns the footnote's sentences that explain the kinds of mark in use.
fn notes_on_marks(marks: &[&Mark], value: &Axis) -> String {
    let dots = || {
        marks.iter().filter_map(|mark| match mark {
            Mark::Dot(dot, _) => Some(dot),
            _ => None,
        })
    };
    let mut notes = String::new();
    if dots().any(|dot| dot.estimate.low.or(dot.estimate.high).is_some()) {
        notes += " Bars are 95% intervals, which can be too short to see.";
    }
    if marks.iter().any(|mark| matches!(mark, Mark::Band(..))) {
        notes += " A shaded band joins the 95% intervals of a line's points.";
    }
    if marks.iter().any(|mark| matches!(mark, Mark::FlatLine(..))) {
        notes += " A flat line does not depend on the x axis.";
    }
    if dots().any(|dot| dot.is_hollow) {
        notes += " A hollow marker has trials that were capped, failed, unfinished or missing.";
    }
    if dots().any(|dot| dot.estimate.value.is_none()) {
        notes += " A bar with no marker is a one-sided bound: all games won, or all lost.";
    }
    if value.is_log && dots().any(|dot| dot.estimate.low.is_some_and(|low| low <= 0.0)) {
        notes += " A dashed bar reaches 0; more trials would shorten it.";
    }
    notes
}

/// Returns a ring at the point from which a line stays well above its earlier minimum, if any.
fn ring_at_bend(line: &[(f64, f64)]) -> Option<Mark> {
    let points: Vec<SeriesPoint> = line
        .iter()
        .map(|&(n, value)| SeriesPoint {
            n,
            value,
            error: 0.0,
        })
        .collect();
    let n = bend(&points)?;
    let point = points.iter().find(|point| point.n == n)?;
    Some(Mark::Ring(point.n, point.value))
}
