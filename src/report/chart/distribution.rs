//! Charts of whole distributions: box plots side by side, and histograms against the exact curve.

use super::arrangement::{Arrangement, pens};
use super::labels::{metric_axis, trial_counts};
use crate::error::Result;
use crate::report::draw::{Axis, Figure, Key, Mark, Panel, Sample};
use crate::results::Results;
use crate::scene::PALETTE;
use crate::spec::{CellId, Chart, Metric};
use crate::stats::spread::Whiskers;
use crate::stats::tally::{Bin, Tally};

/// A histogram stops where less than this share of the trials is left.
const HIDDEN_TAIL: f64 = 0.001;

pub fn boxes(
    results: &Results,
    chart: &Chart,
    metric: &Metric,
    cells: &[CellId],
) -> Result<Figure> {
    let study = &results.study;
    let arrangement = Arrangement::in_rows(study, &results.varying);
    // Colours that came round again would suggest a kinship that is not there.
    let is_colourful = study.group(cells, &arrangement.rows).len() <= PALETTE.len();
    let pens = pens(study, if is_colourful { &arrangement.rows } else { &[] });
    let (groups, remark) = arrangement.split(study, cells);
    let panel = |cells: &Vec<CellId>| {
        let (position, rows) = arrangement.row_axis(study, cells);
        let mut marks = Vec::new();
        for (row, cell) in rows.iter().map(|cells| cells[0]).enumerate() {
            if let Some(summary) = results.summary(cell, &metric.name)
                && let Some(spread) = summary.spread()
            {
                let levels =
                    results.source(cell).levels(&metric.name, &tally(results, cell, metric)?)?;
                let whiskers = Whiskers::new(&levels, &spread);
                marks.push(Mark::Box(row as f64, spread, whiskers, summary.estimate(), pens[cell]));
            }
        }
        Ok(Panel {
            title: study.describe(cells[0], &arrangement.panels),
            position,
            value: metric_axis(metric, chart.log_y),
            marks,
        })
    };
    Ok(Figure {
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
        panels: groups.iter().map(panel).collect::<Result<_>>()?,
        shares_values: false,
    })
}

pub fn histogram(
    results: &Results,
    chart: &Chart,
    metric: &Metric,
    cells: &[CellId],
) -> Result<Figure> {
    let study = &results.study;
    let arrangement = Arrangement {
        x: None,
        rows: Vec::new(),
        series: Vec::new(),
        panels: results.varying.clone(),
    };
    let (groups, remark) = arrangement.split(study, cells);
    let cells = groups.concat();
    let all_bins: Vec<Vec<Bin>> =
        cells.iter().map(|&cell| finest_bins(results, cell, metric)).collect::<Result<_>>()?;
    let grid = Grid::covering(&all_bins);
    let pens = pens(study, &Arrangement::in_rows(study, &results.varying).rows);
    let panel = |(&cell, bins): (&CellId, &Vec<Bin>)| {
        let theory = &study.cells[cell].theory;
        let bars = grid.edges().zip(grid.shares(bins)).map(|((from, to), share)| (from, to, share));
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
    let panels: Vec<Panel> = cells.iter().zip(&all_bins).map(panel).collect();
    let has_exact = panels
        .iter()
        .flat_map(|panel| &panel.marks)
        .any(|mark| matches!(mark, Mark::ExactCurve(_)));
    let keys = [("simulated", Sample::Bar), ("exact", Sample::ExactCurve)];
    let is_cut = all_bins.iter().any(|bins| grid.shares(bins).iter().sum::<f64>() < 1.0 - 1e-9);
    let each = if cells.len() > 1 { " each" } else { "" };
    let tail = if is_cut { " Under 0.1% of them lie further right." } else { "" };
    Ok(Figure {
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
    })
}

/// A bin for each value where rows are kept, since the tally's can be wider than the whole spread.
fn finest_bins(results: &Results, cell: CellId, metric: &Metric) -> Result<Vec<Bin>> {
    let (source, tally) = (results.source(cell), tally(results, cell, metric)?);
    let Some((min, max)) = tally.range() else { return Ok(Vec::new()) };
    Ok(if source.rows_know_more(&tally) {
        let levels = source.levels(&metric.name, &tally)?;
        levels.into_iter().map(|(value, count)| Bin { low: value, high: value, count }).collect()
    } else {
        let trimmed = |bin: Bin| Bin { low: bin.low.max(min), high: bin.high.min(max), ..bin };
        tally.bins().into_iter().map(trimmed).collect()
    })
}

fn tally(results: &Results, cell: CellId, metric: &Metric) -> Result<Tally> {
    Ok(results.tallies(cell)?.remove(&metric.name).unwrap_or_default())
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
        Self { start, width, bars, is_whole }
    }

    fn edges(&self) -> impl Iterator<Item = (f64, f64)> {
        let edge = |bar: usize| self.start + bar as f64 * self.width;
        (0..self.bars).map(move |bar| (edge(bar), edge(bar + 1)))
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
                    * if low < high { overlap / (high - low) } else { 1.0 };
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
