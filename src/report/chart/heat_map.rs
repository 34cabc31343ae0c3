//! Means as colours, where two long sweeps would make too many lines.

use super::arrangement::{Arrangement, levels};
use crate::model::scene::PALETTE;
use crate::model::spec::{CellId, FactorId};
use crate::model::wording::rounded;
use crate::pipeline::results::Selection;
use crate::report::draw::{Axis, Figure, Mark, Panel, Ramp};

/// More would be finer than the eye, and too heavy for the page.
const MAX_SIDE: usize = 80;

/// `None` unless `arrangement` would give a panel to each of many values of a second number.
pub fn figure(
    shown: &Selection,
    arrangement: &Arrangement,
    value: &Axis,
    trials: &str,
    mean: impl Fn(CellId) -> Option<f64>,
) -> Option<Figure> {
    let study = shown.study;
    let (x, [y], []) = (
        arrangement.x?,
        &arrangement.panels[..],
        &arrangement.series[..],
    ) else {
        return None;
    };
    let [xs, ys] = [x, *y].map(|factor| levels(shown, factor));
    if ys.len() <= PALETTE.len() {
        return None;
    }
    let is_thinned = xs.len().max(ys.len()) > MAX_SIDE;
    let [xs, ys] = [xs, ys].map(|levels| {
        levels
            .iter()
            .copied()
            .step_by(levels.len().div_ceil(MAX_SIDE))
            .collect::<Vec<_>>()
    });
    let tile = |&cell: &CellId| {
        let place = |levels: &[f64], factor| {
            levels
                .iter()
                .position(|&level| Some(level) == study.cells[cell].number(factor))
        };
        Some((
            place(&xs, x)? as f64,
            place(&ys, *y)? as f64,
            mean(cell).filter(|&mean| mean > 0.0 || !value.is_log)?,
        ))
    };
    let tiles: Vec<_> = shown.cells.iter().filter_map(tile).collect();
    let means = || tiles.iter().map(|tile| tile.2);
    let ramp = Ramp {
        axis: value.clone(),
        low: means().reduce(f64::min)?,
        high: means().reduce(f64::max)?,
    };
    let axis = |factor: FactorId, levels: &[f64]| Axis {
        title: study.factors[factor].name.clone(),
        names: levels.iter().map(|&level| rounded(level, 6)).collect(),
        ..Axis::default()
    };
    let marks = tiles
        .iter()
        .map(|&(x, y, mean)| Mark::Tile(x, y, mean))
        .collect();
    let thinned = if is_thinned {
        " Evenly spaced values of the sweep stand for the rest."
    } else {
        ""
    };
    Some(Figure {
        title: format!(
            "{} by {} and {}",
            value.title, study.factors[x].name, study.factors[*y].name
        ),
        footnote: format!("Means of {trials}; the tables have any intervals.{thinned}"),
        legend: Vec::new(),
        ramp: Some(ramp),
        panels: vec![Panel::new(
            String::new(),
            axis(x, &xs),
            axis(*y, &ys),
            marks,
        )],
        shares_values: true,
    })
}
