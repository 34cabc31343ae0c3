//! Builds a heat map of means, for two numeric sweeps that would otherwise need too many lines.

use super::arrangement::{Arrangement, numeric_levels};
use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, FactorId};
use crate::model::wording::rounded;
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, ColourScale, Figure, Mark, Panel, Tile};

/// More tiles than this on a side would be too small to see, and would bloat the HTML report.
const MAX_TILES_PER_SIDE: usize = 80;

/// Builds the heat map. Returns `None` unless `arrangement` has a numeric x axis, no series, and
/// panels for more values of a second numeric factor than there are colours.
///
/// `value` describes the means, and `trials` is the footnote's count of trials.
pub fn figure(
    shown: &Selection,
    arrangement: &Arrangement,
    value: &Axis,
    trials: &str,
    mean: impl Fn(CellId) -> Option<f64>,
) -> Option<Figure> {
    let study = shown.study;
    let x = arrangement.x?;
    let [y] = arrangement.panels[..] else {
        return None;
    };
    let x_levels = numeric_levels(shown, x);
    let y_levels = numeric_levels(shown, y);
    if !arrangement.series.is_empty() || y_levels.len() <= PALETTE.len() {
        return None;
    }
    let thinning_note = if x_levels.len().max(y_levels.len()) > MAX_TILES_PER_SIDE {
        " Only an evenly spaced sample of the values is shown."
    } else {
        ""
    };
    let x_levels = thinned(&x_levels);
    let y_levels = thinned(&y_levels);

    let mut tiles = Vec::new();
    for &cell in &shown.cells {
        if let Some(column) = index_of(study.cells[cell].number(x), &x_levels)
            && let Some(row) = index_of(study.cells[cell].number(y), &y_levels)
            && let Some(number) = mean(cell)
            && (number > 0.0 || !value.is_log)
        {
            tiles.push(Tile {
                column: column as f64,
                row: row as f64,
                number,
            });
        }
    }
    let means = || tiles.iter().map(|tile| tile.number);
    let colour_scale = ColourScale {
        axis: value.clone(),
        low: means().reduce(f64::min)?,
        high: means().reduce(f64::max)?,
    };
    let axis = |factor: FactorId, levels: &[f64]| Axis {
        title: study.factors[factor].name.clone(),
        names: levels.iter().map(|&level| rounded(level, 6)).collect(),
        ..Axis::default()
    };
    let marks = tiles.into_iter().map(Mark::Tile).collect();
    let panel = Panel::new(String::new(), axis(x, &x_levels), axis(y, &y_levels), marks);
    Some(Figure {
        title: format!(
            "{} by {} and {}",
            value.title, study.factors[x].name, study.factors[y].name
        ),
        footnote: format!("Means of {trials}; the tables have any intervals.{thinning_note}"),
        legend: Vec::new(),
        colour_scale: Some(colour_scale),
        panels: vec![panel],
        shares_value_axis: true,
    })
}

/// Returns at most [`MAX_TILES_PER_SIDE`] of `levels`, taken at even steps.
fn thinned(levels: &[f64]) -> Vec<f64> {
    let stride = levels.len().div_ceil(MAX_TILES_PER_SIDE);
    levels.iter().copied().step_by(stride).collect()
}

fn index_of(number: Option<f64>, levels: &[f64]) -> Option<usize> {
    levels.iter().position(|&level| Some(level) == number)
}
