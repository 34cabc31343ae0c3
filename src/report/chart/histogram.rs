//! Histograms, against the exact curve where there is one.

use super::arrangement::Arrangement;
use super::labels::{THEORY, metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, Metric, Theory};
use crate::pipeline::results::{CellResults, Selection};
use crate::report::draw::{Axis, Figure, Key, Mark, Panel, Sample};
use crate::stats::tally::Bin;
use crate::support::error::Result;

/// A histogram stops where less than this share of the trials is left.
const HIDDEN_TAIL: f64 = 0.001;

/// Each cell has a panel, but those of the chart's `series` share one, as outlines.
pub fn figure(shown: &Selection, chart: &Chart, metric: &Metric) -> Result<Figure> {
    let (study, arrangement) = (shown.study, Arrangement::of_histograms(shown, chart));
    let (groups, remark) = arrangement.split(shown);
    let cells = groups.concat();
    let all_bins: Vec<Vec<Bin>> = cells
        .iter()
        .map(|&cell| finest_bins(shown.cell(cell), metric))
        .collect::<Result<_>>()?;
    let (grid, series) = (Grid::covering(&all_bins), &arrangement.series);
    let pens = Pens::new(study).of_series(shown, series);
    let marked = |cell: CellId| study.cells[cell].theory.facts.get(chart.mark.as_ref()?);
    let marks_of = |&cell: &CellId| {
        let bins = &all_bins[cells
            .iter()
            .position(|&it| it == cell)
            .expect("it is shown")];
        let bars = grid
            .edges()
            .zip(grid.shares(bins))
            .map(|((from, to), share)| (from, to, share));
        let own = match series[..] {
            [] => Mark::Bars(bars.collect(), pens[&cell]),
            _ => Mark::Line(
                bars.flat_map(|(from, to, top)| [(from, top), (to, top)])
                    .collect(),
                pens[&cell],
            ),
        };
        let curve = grid
            .curve(&study.cells[cell].theory, metric)
            .filter(|_| series.is_empty());
        let rule = marked(cell)
            .and_then(|value| value.parse().ok())
            .map(Mark::Rule);
        [Some(own), curve.map(Mark::TheoryCurve), rule]
            .into_iter()
            .flatten()
    };
    let panel = |cells: &Vec<CellId>| {
        let levels = if grid.is_whole { vec![0.0] } else { Vec::new() };
        Panel::new(
            study.describe(cells[0], &arrangement.panels),
            Axis {
                levels,
                ..metric_axis(metric, false)
            },
            metric_axis(&Metric::yes_no("", "Share of trials"), chart.log_y),
            cells.iter().flat_map(marks_of).collect(),
        )
    };
    let panels: Vec<Panel> = groups.iter().map(panel).collect();

    let mut legend = Vec::new();
    for cells in study
        .group(&cells, series)
        .iter()
        .filter(|_| !series.is_empty())
    {
        let label = study.nickname(cells[0], series);
        legend.push(Key {
            label,
            sample: Sample::Line(pens[&cells[0]]),
        });
    }
    if panels
        .iter()
        .flat_map(|panel| &panel.marks)
        .any(|it| matches!(it, Mark::TheoryCurve(_)))
    {
        let keys = [("simulated", Sample::Bar), (THEORY, Sample::TheoryCurve)];
        legend.extend(keys.map(|(label, sample)| Key {
            label: label.into(),
            sample,
        }));
    }
    legend.extend(rule_key(
        shown,
        chart,
        &Vec::from_iter(cells.iter().filter_map(|&it| marked(it))),
    ));
    let is_cut = all_bins
        .iter()
        .any(|bins| grid.shares(bins).iter().sum::<f64>() < 1.0 - 1e-9);
    let tail = if is_cut {
        " Under 0.1% of them lie further right."
    } else {
        ""
    };
    Ok(Figure {
        title: format!("{}: distribution{}", metric.label, arrangement.by(study)),
        footnote: format!("{}.{tail}{remark}", trial_counts(shown, metric, &cells)),
        legend,
        ramp: None,
        panels,
        shares_values: true,
    })
}

/// Of the fact that the chart marks, which has `values` in the cells shown.
fn rule_key(shown: &Selection, chart: &Chart, values: &[&String]) -> Option<Key> {
    let (_, label) = shown
        .study
        .facts
        .iter()
        .find(|fact| Some(&fact.0) == chart.mark.as_ref())?;
    let (first, label) = (values.first()?, label.to_lowercase());
    let label = if values.iter().all(|it| it == first) {
        format!("{label}: {first}")
    } else {
        label
    };
    Some(Key {
        label,
        sample: Sample::Rule,
    })
}

/// A bin for each value where rows are kept, since the tally's can be wider than the whole spread.
fn finest_bins(cell: CellResults, metric: &Metric) -> Result<Vec<Bin>> {
    let (source, tally) = (cell.source(), cell.tally(metric)?);
    let Some((min, max)) = tally.range() else {
        return Ok(Vec::new());
    };
    Ok(if source.rows_know_more(&tally) {
        let levels = source.levels(&metric.name, &tally)?;
        levels
            .into_iter()
            .map(|(value, count)| Bin {
                low: value,
                high: value,
                count,
            })
            .collect()
    } else {
        let trimmed = |bin: Bin| Bin {
            low: bin.low.max(min),
            high: bin.high.min(max),
            ..bin
        };
        tally.bins().into_iter().map(trimmed).collect()
    })
}

/// Bars of one width. For whole numbers, their edges fall halfway between.
struct Grid {
    start: f64,
    width: f64,
    bars: usize,
    is_whole: bool,
}

impl Grid {
    fn covering(histograms: &[Vec<Bin>]) -> Self {
        let total = |bins: &[Bin]| bins.iter().map(|bin| bin.count).sum::<u64>();
        let end = |bins: &Vec<Bin>| {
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
            .flatten()
            .all(|bin| bin.low.fract() == 0.0 && bin.high.fract() == 0.0);
        let fewest = histograms.iter().map(|bins| total(bins)).min().unwrap_or(0);
        let wanted = (1.5 * (fewest as f64).sqrt()).clamp(8.0, 250.0);
        let (start, width) = match is_whole {
            true => (low - 0.5, ((high - low + 1.0) / wanted).ceil()),
            // A little wider than the data, so that its greatest value is inside the last bar.
            false if low < high => (low, (high - low) * 1.001 / wanted.floor()),
            false => (low - 0.05 * low.abs(), 0.1 * low.abs()),
        };
        let bars = (((high - start) / width).ceil() as usize).clamp(1, 251);
        Self {
            start,
            width,
            bars,
            is_whole,
        }
    }

    fn edges(&self) -> impl Iterator<Item = (f64, f64)> {
        let edge = |bar: usize| self.start + bar as f64 * self.width;
        (0..self.bars).map(move |bar| (edge(bar), edge(bar + 1)))
    }

    /// The true share of each bar, at its middle.
    fn curve(&self, theory: &Theory, metric: &Metric) -> Option<Vec<(f64, f64)>> {
        let point = |(from, to): (f64, f64)| {
            Some((from.midpoint(to), theory.share(metric, from.max(0.0), to)?))
        };
        Some(Vec::from_iter(self.edges().map_while(point))).filter(|points| points.len() > 1)
    }

    /// Each bar's share of the trials. A bin that straddles bars is spread evenly over them.
    fn shares(&self, bins: &[Bin]) -> Vec<f64> {
        let total = bins.iter().map(|bin| bin.count).sum::<u64>() as f64;
        let margin = if self.is_whole { 0.5 } else { 0.0 };
        let mut shares = vec![0.0; self.bars];
        for bin in bins {
            // In bars from the start.
            let [low, high] =
                [bin.low - margin, bin.high + margin].map(|edge| (edge - self.start) / self.width);
            let touched = shares
                .iter_mut()
                .enumerate()
                .skip(low as usize)
                .take(high as usize - low as usize + 1);
            for (bar, share) in touched {
                let overlap = high.min(bar as f64 + 1.0) - low.max(bar as f64);
                *share += bin.count as f64 / total
                    * if low < high {
                        overlap / (high - low)
                    } else {
                        1.0
                    };
            }
        }
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_hold_just_the_trials_that_fall_in_them() {
        let bin = |low, high, count| Bin { low, high, count };
        let whole = vec![bin(1e6, 1e6, 1), bin(1e6 + 2.0, 1e6 + 4.0, 3)];
        assert_eq!(
            Grid::covering(std::slice::from_ref(&whole)).shares(&whole),
            [0.25, 0.0, 0.25, 0.25, 0.25]
        );
        let fractions = vec![bin(0.25, 0.25, 1), bin(0.5, 0.5, 3)];
        let shares = Grid::covering(std::slice::from_ref(&fractions)).shares(&fractions);
        assert_eq!(shares, [0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.75]);
    }
}
