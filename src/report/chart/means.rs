//! Charts of means: lines along a swept number, or dots in rows.

use super::arrangement::{Arrangement, is_geometric, levels, pens};
use super::{bend_key, heat_map, metric_axis, trial_counts};
use crate::report::digest::Estimate;
use crate::report::draw::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Sample};
use crate::report::results::Results;
use crate::spec::{Chart, Metric, Scale};
use crate::stats::growth::{Point, bend};

/// A longer line is drawn through its points, with no symbols on most of them.
const MAX_DOTS: usize = 60;

/// What one colour stands for.
struct Series<'a> {
    label: String,
    pen: Pen,
    metric: &'a Metric,
    cells: Vec<usize>,
}

struct Sketch<'a> {
    results: &'a Results<'a>,
    chart: &'a Chart,
    metrics: &'a [&'a Metric],
    arrangement: Arrangement,
    pens: Vec<Pen>,
}

/// A config's own chart has just the log axes that it asks for. Any other gets those that suit.
pub fn figure(
    results: &Results,
    chart: &Chart,
    metrics: &[&Metric],
    cells: &[usize],
    is_own: bool,
) -> Figure {
    let study = results.study;
    let arrangement = Arrangement::new(results, chart, metrics.len() > 1);
    let coloured_by =
        if arrangement.series.is_empty() { &arrangement.rows } else { &arrangement.series };
    let sketch = Sketch { results, chart, metrics, pens: pens(study, coloured_by), arrangement };
    let arrangement = &sketch.arrangement;

    let position = arrangement.x.map(|x| {
        let (title, levels) = (study.factors[x].name.clone(), levels(study, x));
        let is_asked = chart.log_x && (is_own || chart.x.as_ref() == Some(&title));
        let is_log = levels[0] > 0.0 && (is_asked || !is_own && is_geometric(&levels));
        Axis { title, is_log, levels, ..Axis::default() }
    });
    let means: Vec<f64> =
        cells.iter().filter_map(|&cell| sketch.estimate(cell, metrics[0])?.value).collect();
    let (least, most) = means
        .iter()
        .fold((f64::MAX, f64::MIN), |(least, most), &mean| (least.min(mean), most.max(mean)));
    let suits_log = !is_own
        && metrics.len() == 1
        && metrics[0].scale != Scale::YesNo
        && least > 0.0
        && most > 100.0 * least;
    let mut value = metric_axis(metrics[0], (chart.log_y || suits_log) && most > 0.0);
    if let Some(per) = chart.per.as_ref().and_then(|per| results.metric(per)) {
        value.title += &format!(" per {}", per.unit.trim_end_matches('s'));
    } else if metrics.len() > 1 {
        value.title =
            if metrics[0].scale == Scale::YesNo { "Share of trials" } else { "Mean" }.to_owned();
    }
    let subject =
        chart.title.clone().unwrap_or_else(|| value.title.clone() + &arrangement.by(study));
    if let ([_], Some(figure)) = (
        metrics,
        heat_map::figure(results, arrangement, cells, &value, |cell| {
            sketch.estimate(cell, metrics[0])?.value
        }),
    ) {
        return Figure { title: chart.title.clone().unwrap_or(figure.title), ..figure };
    }

    let (groups, remark) = arrangement.split(study, cells);
    let is_elo = metrics[0].is_derived();
    let panel = |cells: &Vec<usize>| {
        let (position, mut marks) = match (&position, arrangement.x) {
            (Some(axis), Some(x)) => (
                axis.clone(),
                sketch.series(cells).iter().flat_map(|series| sketch.line(series, x)).collect(),
            ),
            _ => sketch.rows(cells),
        };
        marks.splice(..0, is_elo.then_some(Mark::Zero));
        Panel {
            title: study.describe(cells[0], &arrangement.panels),
            position,
            value: value.clone(),
            marks,
        }
    };
    let panels: Vec<Panel> = groups.iter().map(panel).collect();
    let has =
        |is_wanted: fn(&Mark) -> bool| panels.iter().flat_map(|panel| &panel.marks).any(is_wanted);
    let named =
        sketch.series(&groups.concat()).into_iter().filter(|series| !series.label.is_empty());
    let mut legend: Vec<Key> =
        named.map(|series| Key { label: series.label, sample: Sample::Dot(series.pen) }).collect();
    legend.extend(
        has(|mark| matches!(mark, Mark::Exact(..)))
            .then(|| Key { label: "exact".into(), sample: Sample::Exact }),
    );
    legend.extend(has(|mark| matches!(mark, Mark::Ring(..))).then(bend_key));
    let notes = [
        (has(|mark| matches!(mark, Mark::Band(..))), " A dashed line does not depend on the axis."),
        (
            has(|mark| matches!(mark, Mark::Dot(Dot { is_hollow: true, .. }, _))),
            " A hollow symbol includes games stopped at a limit, or lacks some trials.",
        ),
        (
            has(|mark| matches!(mark, Mark::Dot(dot, _) if dot.estimate.value.is_none())),
            " A bar with no symbol is a bound from a clean sweep.",
        ),
        (
            value.is_log
                && has(
                    |mark| matches!(mark, Mark::Dot(dot, _) if dot.estimate.low.is_some_and(|low| low <= 0.0)),
                ),
            " A dashed bar reaches 0; more trials would shorten it.",
        ),
        (
            chart.log_x && is_own && position.as_ref().is_some_and(|axis| !axis.is_log),
            " The x axis is linear, since a log scale has no 0.",
        ),
        (chart.log_y && !value.is_log, " The axis is linear, since no value is above 0."),
        (value.is_log && least <= 0.0, " Values of 0 or less have no place on the log scale."),
    ];
    let notes: String = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
    let trials = trial_counts(results, metrics[0], cells);
    let has_bars = has(
        |mark| matches!(mark, Mark::Dot(dot, _) if dot.estimate.low.or(dot.estimate.high).is_some()),
    );
    let bars = if has_bars { " Bars are 95% intervals, some too short to see." } else { "" };
    let caption = format!("Means of {trials}.{bars}{notes}{remark}");
    Figure {
        title: subject,
        caption,
        legend,
        ramp: None,
        shares_values: arrangement.x.is_some()
            || metrics.len() > 1
            || is_elo
            || metrics[0].scale == Scale::YesNo,
        panels,
    }
}

impl Sketch<'_> {
    fn divisor(&self, cell: usize) -> Option<f64> {
        self.chart
            .per
            .as_ref()
            .map_or(Some(1.0), |per| self.results.mean(cell, per).filter(|&mean| mean > 0.0))
    }

    fn estimate(&self, cell: usize, metric: &Metric) -> Option<Estimate> {
        let (digest, divisor) = (
            self.results.digest(cell, &metric.name).filter(|digest| digest.count > 0)?,
            self.divisor(cell)?,
        );
        Some(digest.estimate.map(|value| value / divisor))
    }

    fn series(&self, cells: &[usize]) -> Vec<Series<'_>> {
        let study = self.results.study;
        if self.metrics.len() > 1 {
            let series = self.metrics.iter().enumerate();
            return series
                .map(|(index, metric)| Series {
                    label: metric.label.clone(),
                    pen: Pen(index),
                    metric,
                    cells: cells.to_vec(),
                })
                .collect();
        }
        let factors = &self.arrangement.series;
        let series = |cells: Vec<usize>| Series {
            label: study.nickname(cells[0], factors),
            pen: self.pens[cells[0]],
            metric: self.metrics[0],
            cells,
        };
        study.group(cells, factors).into_iter().map(series).collect()
    }

    /// A cell's estimate, and its exact value.
    fn marks(
        &self,
        cell: usize,
        at: f64,
        metric: &Metric,
        pen: Pen,
    ) -> impl Iterator<Item = Mark> + use<> {
        let is_cut_short = self.results.is_capped(cell) && metric.scale != Scale::YesNo;
        let is_hollow = is_cut_short || !self.results.cells[cell].is_complete();
        let dot = self
            .estimate(cell, metric)
            .map(|estimate| Mark::Dot(Dot { at, estimate, is_hollow }, pen));
        let exact = self
            .results
            .digest(cell, &metric.name)
            .and_then(|digest| digest.exact)
            .filter(|_| self.chart.per.is_none());
        exact.map(|exact| Mark::Exact(at, exact)).into_iter().chain(dot)
    }

    fn line(&self, series: &Series, x: usize) -> Vec<Mark> {
        let Series { pen, metric, .. } = *series;
        let mut placed = Vec::new();
        let mut marks = Vec::new();
        for &cell in &series.cells {
            match self.results.study.cells[cell].number(x) {
                Some(at) => placed.push((at, cell)),
                None => marks
                    .extend(self.estimate(cell, metric).map(|estimate| Mark::Band(estimate, pen))),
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
        marks.push(Mark::Line(points, pen));
        let dotted = placed.iter().step_by(placed.len().div_ceil(MAX_DOTS).max(1));
        marks.extend(dotted.flat_map(|&(at, cell)| self.marks(cell, at, metric, pen)));
        marks.extend(bend.map(|(at, value)| Mark::Ring(at, value)));
        marks
    }

    fn rows(&self, cells: &[usize]) -> (Axis, Vec<Mark>) {
        let (axis, rows) = self.arrangement.row_axis(self.results.study, cells);
        let all = self.series(cells);
        let mut marks = Vec::new();
        for (index, series) in all.iter().enumerate() {
            let shift = 0.7 * ((index as f64 + 0.5) / all.len() as f64 - 0.5);
            for &cell in &series.cells {
                let row =
                    rows.iter().position(|row| row.contains(&cell)).expect("every cell has a row");
                let pen = if self.metrics.len() > 1 { series.pen } else { self.pens[cell] };
                marks.extend(self.marks(cell, row as f64 + shift, series.metric, pen));
            }
        }
        (axis, marks)
    }
}

fn bent_point(points: &[(f64, f64)]) -> Option<(f64, f64)> {
    let from = bend(
        &points.iter().map(|&(n, mean)| Point { n, mean, standard_error: 0.0 }).collect::<Vec<_>>(),
    )?;
    points.iter().copied().find(|point| point.0 == from)
}
