//! Builds the figure for a chart of histograms, with the theoretical distribution if one is known.

use std::collections::HashMap;

use super::arrangement::{Arrangement, PanelCells};
use super::labels::{THEORY, metric_axis, trial_counts};
use super::pens::Pens;
use crate::model::spec::{CellId, Chart, Metric, Study, Theory};
use crate::pipeline::results::{CellResults, Selection};
use crate::report::draw::{Bar, Figure, LegendEntry, Mark, Panel, Swatch};
use crate::stats::tally::Bin;
use crate::support::error::Result;

/// A histogram leaves out a right tail that holds less than this share of the trials.
const HIDDEN_TAIL: f64 = 0.001;
/// The number of bars is this multiple of the square root of the smallest cell's trial count,
/// within the limits below.
const BARS_PER_SQRT_TRIALS: f64 = 1.5;
const MIN_BARS: usize = 8;
const MAX_BARS: usize = 250;
/// The bars cover slightly more than the data, so that the maximum is inside the last bar.
const RANGE_STRETCH: f64 = 1.001;
/// Shares that add up to within this of 1 differ from it only by rounding.
const ROUNDING_TOLERANCE: f64 = 1e-9;

/// Builds a figure with a panel for each cell. Cells that differ only in the chart's `series`
/// share a panel, and are drawn as outlines.
pub fn figure(shown: &Selection, chart: &Chart, metric: &Metric) -> Result<Figure> {
    let study = shown.study;
    let arrangement = Arrangement::for_histograms(shown, chart);
    let series = &arrangement.series;
    let PanelCells {
        groups,
        truncation_note,
    } = arrangement.split_into_panels(shown);
    let cells = groups.concat();
    let all_bins: Vec<Vec<Bin>> = cells
        .iter()
        .map(|&cell| finest_bins(shown.cell(cell), metric))
        .collect::<Result<_>>()?;
    let grid = BarGrid::covering(&all_bins);
    let bins_by_cell: HashMap<&CellId, &Vec<Bin>> = cells.iter().zip(&all_bins).collect();
    let pens = Pens::new(study).by_series(shown, series);

    let mut position = metric_axis(metric, false);
    if grid.is_integer {
        // An axis whose levels are all integers gets integer ticks.
        position.levels = vec![0.0];
    }
    let share = if shown.study.replicates.is_empty() {
        "Share of trials"
    } else {
        "Share of values"
    };
    let value = metric_axis(&Metric::yes_no("", share), chart.log_y);
    let mut panels = Vec::new();
    for group in &groups {
        let mut marks = Vec::new();
        for &cell in group {
            let bars = grid.bars(bins_by_cell[&cell]);
            if series.is_empty() {
                marks.push(Mark::Bars(bars, pens[&cell]));
                let curve = grid.theory_curve(&study.cells[cell].theory, metric);
                marks.extend(curve.map(Mark::TheoryCurve));
            } else {
                marks.push(Mark::Line(outline(&bars), pens[&cell]));
            }
            if let Some(Ok(fact)) = marked_fact(study, cell, chart).map(str::parse) {
                marks.push(Mark::Rule(fact));
            }
        }
        let title = study.describe(group[0], &arrangement.panels);
        panels.push(Panel::new(title, position.clone(), value.clone(), marks));
    }

    let mut legend = Vec::new();
    if !series.is_empty() {
        for group in study.group(&cells, series) {
            let label = study.nickname(group[0], series);
            legend.push(LegendEntry::new(label, Swatch::Line(pens[&group[0]])));
        }
    }
    let mut marks = panels.iter().flat_map(|panel| &panel.marks);
    if marks.any(|mark| matches!(mark, Mark::TheoryCurve(_))) {
        legend.push(LegendEntry::new("simulated", Swatch::Bar));
        legend.push(LegendEntry::new(THEORY, Swatch::TheoryCurve));
    }
    legend.extend(marked_fact_entry(study, &cells, chart));

    let hides_tail = all_bins
        .iter()
        .any(|bins| grid.shares(bins).iter().sum::<f64>() < 1.0 - ROUNDING_TOLERANCE);
    let tail_note = if hides_tail {
        " Under 0.1% of them lie further right."
    } else {
        ""
    };
    let trials = trial_counts(shown, metric, &cells);
    Ok(Figure {
        title: format!(
            "{}: distribution{}",
            metric.label,
            arrangement.title_suffix(study)
        ),
        footnote: format!("{trials}.{tail_note}{truncation_note}"),
        legend,
        colour_scale: None,
        panels,
        shares_value_axis: true,
    })
}

/// Returns the stepped line along the tops of `bars`.
fn outline(bars: &[Bar]) -> Vec<(f64, f64)> {
    bars.iter()
        .flat_map(|bar| [(bar.from, bar.height), (bar.to, bar.height)])
        .collect()
}

/// Returns the cell's value of the theoretical fact that the chart marks with a dashed line.
fn marked_fact<'a>(study: &'a Study, cell: CellId, chart: &Chart) -> Option<&'a str> {
    let value = study.cells[cell].theory.facts.get(chart.mark.as_ref()?)?;
    Some(value)
}

/// Returns the legend entry for the marked fact. It gives the value if all `cells` agree on it.
fn marked_fact_entry(study: &Study, cells: &[CellId], chart: &Chart) -> Option<LegendEntry> {
    let marked = chart.mark.as_ref()?;
    let (_, label) = study.facts.iter().find(|(name, _)| name == marked)?;
    let mut label = label.to_lowercase();
    let mut values = cells
        .iter()
        .filter_map(|&cell| marked_fact(study, cell, chart));
    let first = values.next()?;
    if values.all(|value| value == first) {
        label += &format!(": {first}");
    }
    Some(LegendEntry::new(label, Swatch::Rule))
}

/// Returns the narrowest bins available. If the trials' rows were kept, each distinct value gets
/// a bin, because one of the tally's bins can be wider than the whole distribution.
fn finest_bins(cell: CellResults, metric: &Metric) -> Result<Vec<Bin>> {
    let source = cell.source();
    let tally = cell.tally(metric)?;
    let Some((min, max)) = tally.range() else {
        return Ok(Vec::new());
    };
    if source.rows_know_more(&tally) {
        let levels = source.levels(&metric.name, &tally)?;
        let point_bin = |(value, count)| Bin {
            low: value,
            high: value,
            count,
        };
        return Ok(levels.into_iter().map(point_bin).collect());
    }
    let trimmed = |bin: Bin| Bin {
        low: bin.low.max(min),
        high: bin.high.min(max),
        ..bin
    };
    Ok(tally.bins().into_iter().map(trimmed).collect())
}

fn total_count(bins: &[Bin]) -> u64 {
    bins.iter().map(|bin| bin.count).sum()
}

/// Returns the upper edge of the last bin that is not in the hidden tail.
fn visible_end(bins: &[Bin]) -> Option<f64> {
    let mut may_hide = total_count(bins) as f64 * HIDDEN_TAIL;
    for bin in bins.iter().rev() {
        may_hide -= bin.count as f64;
        if may_hide <= 0.0 {
            return Some(bin.high);
        }
    }
    None
}

/// The edges of the equally wide bars that all the histograms of a figure share.
struct BarGrid {
    start: f64,
    bar_width: f64,
    bar_count: usize,
    /// Whether all the values are integers. The edges then fall halfway between integers.
    is_integer: bool,
}

impl BarGrid {
    fn covering(histograms: &[Vec<Bin>]) -> Self {
        let low = histograms
            .iter()
            .filter_map(|bins| bins.first())
            .map(|bin| bin.low)
            .fold(f64::MAX, f64::min);
        let high = histograms
            .iter()
            .filter_map(|bins| visible_end(bins))
            .fold(low, f64::max);
        let is_integer = histograms
            .iter()
            .flatten()
            .all(|bin| bin.low.fract() == 0.0 && bin.high.fract() == 0.0);
        let min_trials = histograms
            .iter()
            .map(|bins| total_count(bins))
            .min()
            .unwrap_or(0);
        let target_bars = (BARS_PER_SQRT_TRIALS * (min_trials as f64).sqrt())
            .clamp(MIN_BARS as f64, MAX_BARS as f64);
        let (start, bar_width) = if is_integer {
            (low - 0.5, ((high - low + 1.0) / target_bars).ceil())
        } else if low < high {
            (low, (high - low) * RANGE_STRETCH / target_bars.floor())
        } else {
            // A single value gets one bar, centred on it and a tenth as wide as it is large.
            (low - 0.05 * low.abs(), 0.1 * low.abs())
        };
        let bar_count = (((high - start) / bar_width).ceil() as usize).clamp(1, MAX_BARS + 1);
        Self {
            start,
            bar_width,
            bar_count,
            is_integer,
        }
    }

    /// Returns the lower and upper edge of each bar.
    fn edges(&self) -> impl Iterator<Item = (f64, f64)> {
        let edge = |bar: usize| self.start + bar as f64 * self.bar_width;
        (0..self.bar_count).map(move |bar| (edge(bar), edge(bar + 1)))
    }

    /// Returns the bars of one histogram, each as high as its share of the trials.
    fn bars(&self, bins: &[Bin]) -> Vec<Bar> {
        self.edges()
            .zip(self.shares(bins))
            .map(|((from, to), height)| Bar { from, to, height })
            .collect()
    }

    /// Returns the centre and theoretical probability of each bar, if at least two are known.
    fn theory_curve(&self, theory: &Theory, metric: &Metric) -> Option<Vec<(f64, f64)>> {
        let mut points = Vec::new();
        for (from, to) in self.edges() {
            let Some(share) = theory.share(metric, from.max(0.0), to) else {
                break;
            };
            points.push((from.midpoint(to), share));
        }
        (points.len() > 1).then_some(points)
    }

    /// Returns each bar's share of the trials. A bin that straddles bars is spread evenly.
    fn shares(&self, bins: &[Bin]) -> Vec<f64> {
        let total = total_count(bins) as f64;
        let margin = if self.is_integer { 0.5 } else { 0.0 };
        let mut shares = vec![0.0; self.bar_count];
        for bin in bins {
            // The bin's edges, measured in bars from the start of the grid.
            let low = (bin.low - margin - self.start) / self.bar_width;
            let high = (bin.high + margin - self.start) / self.bar_width;
            let touched = shares
                .iter_mut()
                .enumerate()
                .skip(low as usize)
                .take(high as usize - low as usize + 1);
            for (bar, share) in touched {
                let overlap = high.min(bar as f64 + 1.0) - low.max(bar as f64);
                let fraction_of_bin = if low < high {
                    overlap / (high - low)
                } else {
                    1.0
                };
                *share += bin.count as f64 / total * fraction_of_bin;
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
        let integers = vec![bin(1e6, 1e6, 1), bin(1e6 + 2.0, 1e6 + 4.0, 3)];
        assert_eq!(
            BarGrid::covering(std::slice::from_ref(&integers)).shares(&integers),
            [0.25, 0.0, 0.25, 0.25, 0.25]
        );
        let fractions = vec![bin(0.25, 0.25, 1), bin(0.5, 0.5, 3)];
        let shares = BarGrid::covering(std::slice::from_ref(&fractions)).shares(&fractions);
        assert_eq!(shares, [0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.75]);
    }
}
