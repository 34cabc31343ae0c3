//! Charts of whole distributions: box plots side by side, and histograms against the exact curve.

use super::arrangement::{Arrangement, pens};
use super::{metric_axis, trial_counts};
use crate::report::draw::{Axis, Figure, Key, Mark, Panel, Sample};
use crate::report::results::Results;
use crate::stats::tally::Bin;
use crate::study::{Chart, Metric};

/// A histogram stops where less than this share of the trials is left.
const HIDDEN_TAIL: f64 = 0.001;

pub fn boxes(results: &Results, chart: &Chart, metric: &Metric, cells: &[usize]) -> Figure {
    let study = results.study;
    let arrangement = Arrangement::in_rows(study, &results.varying);
    let pens = pens(study, &arrangement.rows);
    let (groups, remark) = arrangement.split(study, cells);
    let panel = |cells: &Vec<usize>| {
        let (position, rows) = arrangement.row_axis(study, cells);
        let mark = |(row, cells): (usize, &Vec<usize>)| {
            let digest = results.digest(cells[0], &metric.name)?;
            Some(Mark::Box(row as f64, digest.spread.clone()?, digest.estimate, pens[cells[0]]))
        };
        let marks = rows.iter().enumerate().filter_map(mark).collect();
        Panel {
            title: study.describe(cells[0], &arrangement.panels),
            position,
            value: metric_axis(metric, chart.log_y),
            marks,
        }
    };
    Figure {
        title: chart
            .title
            .clone()
            .unwrap_or_else(|| format!("{}: distribution{}", metric.label, arrangement.by(study))),
        caption: format!(
            "{} each. A box spans the middle half, with a line at the median; whiskers reach the furthest values \
             within 1.5 box lengths. The black dot is the mean, with its 95% interval.{remark}",
            trial_counts(results, metric, cells)
        ),
        legend: Vec::new(),
        ramp: None,
        panels: groups.iter().map(panel).collect(),
        shares_values: false,
    }
}

pub fn histogram(results: &Results, chart: &Chart, metric: &Metric, cells: &[usize]) -> Figure {
    let study = results.study;
    let arrangement = Arrangement {
        x: None,
        rows: Vec::new(),
        series: Vec::new(),
        panels: results.varying.clone(),
    };
    let (groups, remark) = arrangement.split(study, cells);
    let cells = groups.concat();
    let bins =
        |cell: usize| results.digest(cell, &metric.name).map_or(&[][..], |digest| &digest.bins);
    let grid = Grid::covering(&cells.iter().map(|&cell| bins(cell)).collect::<Vec<_>>());
    let pens = pens(study, &Arrangement::in_rows(study, &results.varying).rows);
    let panel = |&cell: &usize| {
        let theory = &study.cells[cell].theory;
        let bars =
            grid.edges().zip(grid.shares(bins(cell))).map(|((from, to), share)| (from, to, share));
        let mut marks = vec![Mark::Bars(bars.collect(), pens[cell])];
        let exact = grid.edges().map_while(|(from, to)| {
            Some((from.midpoint(to), theory.share(metric, from.max(0.0), to)?))
        });
        let exact: Vec<_> = exact.collect();
        marks.extend((exact.len() > 1).then_some(Mark::ExactCurve(exact)));
        let marked = study.facts.iter().find(|fact| Some(&fact.0) == chart.mark.as_ref());
        marks.extend(marked.and_then(|(name, label)| {
            let value = theory.facts.get(name)?;
            Some(Mark::Rule(value.parse().ok()?, format!("{label}: {value}")))
        }));
        let value = metric_axis(&Metric::yes_no("", "Share of trials"), false);
        let levels = if grid.is_whole { vec![0.0] } else { Vec::new() };
        Panel {
            title: results.label(cell),
            position: Axis { levels, ..metric_axis(metric, false) },
            value,
            marks,
        }
    };
    let panels: Vec<Panel> = cells.iter().map(panel).collect();
    let has_exact = panels
        .iter()
        .flat_map(|panel| &panel.marks)
        .any(|mark| matches!(mark, Mark::ExactCurve(_)));
    let keys = [("simulated", Sample::Bar), ("exact", Sample::ExactCurve)];
    let is_cut = cells.iter().any(|&cell| grid.shares(bins(cell)).iter().sum::<f64>() < 1.0 - 1e-9);
    let each = if cells.len() > 1 { " each" } else { "" };
    let tail = if is_cut { " Under 0.1% of them lie further right." } else { "" };
    Figure {
        title: chart.title.clone().unwrap_or_else(|| format!("{}: distribution", metric.label)),
        caption: format!("{}{each}.{tail}{remark}", trial_counts(results, metric, &cells)),
        legend: keys
            .into_iter()
            .filter(|_| has_exact)
            .map(|(label, sample)| Key { label: label.into(), sample })
            .collect(),
        ramp: None,
        panels,
        shares_values: true,
    }
}

/// Bars of one width. For whole numbers, their edges fall halfway between.
struct Grid {
    start: f64,
    width: f64,
    bars: usize,
    is_whole: bool,
}

impl Grid {
    fn covering(histograms: &[&[Bin]]) -> Self {
        let total = |bins: &[Bin]| bins.iter().map(|bin| bin.count).sum::<u64>();
        let end = |bins: &&[Bin]| {
            let mut left = total(bins) as f64 * HIDDEN_TAIL;
            let last = bins.iter().rev().find(|bin| {
                left -= bin.count as f64;
                left <= 0.0
            });
            last.map(|bin| bin.high)
        };
        let low = histograms
            .iter()
            .filter_map(|bins| bins.first())
            .map(|bin| bin.low)
            .fold(f64::MAX, f64::min);
        let high = histograms.iter().filter_map(end).fold(low, f64::max);
        let is_whole = histograms
            .iter()
            .copied()
            .flatten()
            .all(|bin| bin.low.fract() == 0.0 && bin.high.fract() == 0.0);
        let fewest = histograms.iter().map(|bins| total(bins)).min().unwrap_or(0);
        let wanted = (1.5 * (fewest as f64).sqrt()).clamp(8.0, 250.0);
        let (start, width) = match is_whole {
            true => (low - 0.5, ((high - low + 1.0) / wanted).ceil()),
            // A little wider than the data, so that no value lies on the outer edges.
            false => (low - 1e-6 * (high - low), (high - low) * 1.001 / wanted.floor()),
        };
        let bars = (((high - start) / width).ceil() as usize).clamp(1, 251);
        Self { start, width, bars, is_whole }
    }

    fn edges(&self) -> impl Iterator<Item = (f64, f64)> {
        let edge = |bar: usize| self.start + bar as f64 * self.width;
        (0..self.bars).map(move |bar| (edge(bar), edge(bar + 1)))
    }

    /// Each bar's share of the trials. A bin that straddles bars is spread evenly over them.
    fn shares(&self, bins: &[Bin]) -> Vec<f64> {
        let total = bins.iter().map(|bin| bin.count).sum::<u64>() as f64;
        let margin = if self.is_whole { 0.5 } else { 1e-9 * self.width };
        let share = |(from, to): (f64, f64)| {
            let part = |bin: &Bin| {
                let (low, high) = (bin.low - margin, bin.high + margin);
                let overlap = (high.min(to) - low.max(from)).max(0.0);
                if overlap > 0.0 { bin.count as f64 * overlap / (high - low) } else { 0.0 }
            };
            bins.iter().map(part).sum::<f64>() / total
        };
        self.edges().map(share).collect()
    }
}
