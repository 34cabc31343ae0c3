//! A chart as plain data, before any layout.
//!
//! Marks are placed by *position* (the independent variable) and *value* (the dependent one).
//! Position is usually x and value y, but the layout swaps them to list names down the side.

use super::pens::Pen;
use crate::model::spec::Metric;
use crate::stats::interval::Estimate;
use crate::stats::spread::{Spread, Whiskers};

/// A whole chart: one or more panels, with a title, a legend and a footnote.
pub struct Figure {
    pub title: String,
    /// The sentences under the panels that explain how to read them.
    pub footnote: String,
    pub legend: Vec<LegendEntry>,
    /// The colour scale, if the figure is a heat map.
    pub colour_scale: Option<ColourScale>,
    pub panels: Vec<Panel>,
    /// Whether all panels get the same range of values, so that they can be compared by eye.
    pub shares_value_axis: bool,
}

/// One pair of axes and the marks on them.
pub struct Panel {
    pub title: String,
    pub position: Axis,
    pub value: Axis,
    /// The marks, in drawing order.
    pub marks: Vec<Mark>,
    /// Whether named positions should go on the x axis if they fit, instead of down the side.
    pub prefers_vertical: bool,
}

/// What an axis shows. The layout chooses its range and ticks.
#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    /// Whether the user wrote the title. Nothing but a unit is added to such a title.
    pub has_user_title: bool,
    /// The metric that the axis measures, if any. It supplies the unit.
    pub metric: Option<Metric>,
    pub is_log: bool,
    /// Values that the axis covers even if no data is near them.
    pub must_cover: Vec<f64>,
    /// The swept values, which are used as ticks if they fit.
    pub levels: Vec<f64>,
    /// The names of the positions 0, 1, 2, … on a categorical axis. Empty on a numeric axis.
    pub names: Vec<String>,
}

/// An estimate, drawn as a marker with an error bar.
#[derive(Clone, Copy)]
pub struct Dot {
    pub position: f64,
    pub estimate: Estimate,
    pub is_hollow: bool,
}

/// The interval of a curve at one position.
#[derive(Clone, Copy)]
pub struct Span {
    pub position: f64,
    pub low: f64,
    pub high: f64,
}

/// A histogram bar that covers the positions `from` to `to`.
#[derive(Clone, Copy)]
pub struct Bar {
    pub from: f64,
    pub to: f64,
    pub height: f64,
}

/// A box with its whiskers, outliers and mean.
pub struct BoxPlot {
    pub position: f64,
    pub spread: Spread,
    pub whiskers: Whiskers,
    pub mean: Estimate,
}

/// One rectangle of a heat map.
#[derive(Clone, Copy)]
pub struct Tile {
    /// The tile's index along the position axis.
    pub column: f64,
    /// The tile's index along the value axis.
    pub row: f64,
    /// The number that the tile's colour stands for.
    pub number: f64,
}

/// Something drawn in a panel. A pair of numbers is a position and a value.
pub enum Mark {
    Dot(Dot, Pen),
    Line(Vec<(f64, f64)>, Pen),
    /// An estimate that holds at every position: a level line with its interval shaded.
    FlatLine(Estimate, Pen),
    /// The shaded area between the lower and the upper ends of a curve's intervals.
    Band(Vec<Span>, Pen),
    /// A cross at a theoretical value.
    Theory(f64, f64),
    /// A theoretical distribution, drawn over a histogram.
    TheoryCurve(Vec<(f64, f64)>),
    Bars(Vec<Bar>, Pen),
    Box(BoxPlot, Pen),
    /// A dashed line across the panel at a position.
    Rule(f64),
    /// A line across the panel at the value 0, which means no difference.
    Zero,
    /// A ring that highlights a point.
    Ring(f64, f64),
    Tile(Tile),
}

/// A label in the legend, with the symbol that it explains.
pub struct LegendEntry {
    pub label: String,
    pub swatch: Swatch,
}

/// The symbol of a legend entry: a small copy of a [`Mark`].
#[derive(Clone, Copy)]
pub enum Swatch {
    Dot(Pen),
    Line(Pen),
    /// A line through a marker.
    Series(Pen),
    Bar,
    Theory,
    TheoryCurve,
    Ring,
    Rule,
}

/// The range of numbers that a heat map's colours cover.
pub struct ColourScale {
    pub axis: Axis,
    pub low: f64,
    pub high: f64,
}

/// The positions and values that the axes must cover to show some marks.
#[derive(Default)]
pub(super) struct DataExtent {
    pub positions: Vec<f64>,
    pub values: Vec<f64>,
}

impl Panel {
    pub fn new(title: String, position: Axis, value: Axis, marks: Vec<Mark>) -> Self {
        Self {
            title,
            position,
            value,
            marks,
            prefers_vertical: false,
        }
    }
}

impl LegendEntry {
    pub fn new(label: impl Into<String>, swatch: Swatch) -> Self {
        Self {
            label: label.into(),
            swatch,
        }
    }
}

impl DataExtent {
    /// Returns the extent of all the marks in `panels`.
    pub fn covering(panels: &[Panel]) -> Self {
        let mut extent = Self::default();
        for mark in panels.iter().flat_map(|panel| &panel.marks) {
            extent.add_mark(mark);
        }
        extent
    }

    fn add_mark(&mut self, mark: &Mark) {
        match mark {
            Mark::Dot(dot, _) => {
                self.positions.push(dot.position);
                self.add_estimate(&dot.estimate);
            }
            Mark::Line(points, _) | Mark::TheoryCurve(points) => {
                for &(position, value) in points {
                    self.add_point(position, value);
                }
            }
            Mark::FlatLine(estimate, _) => self.add_estimate(estimate),
            Mark::Band(spans, _) => {
                for span in spans {
                    self.add_point(span.position, span.low);
                    self.add_point(span.position, span.high);
                }
            }
            Mark::Theory(position, value) | Mark::Ring(position, value) => {
                self.add_point(*position, *value)
            }
            Mark::Tile(tile) => self.add_point(tile.column, tile.row),
            Mark::Bars(bars, _) => {
                for bar in bars {
                    self.add_point(bar.from, 0.0);
                    self.add_point(bar.to, bar.height);
                }
            }
            Mark::Box(plot, _) => {
                self.positions.push(plot.position);
                self.add_estimate(&plot.mean);
                self.values.extend([plot.spread.min, plot.spread.max]);
            }
            Mark::Zero => self.values.push(0.0),
            Mark::Rule(position) => self.positions.push(*position),
        }
    }

    fn add_point(&mut self, position: f64, value: f64) {
        self.positions.push(position);
        self.values.push(value);
    }

    fn add_estimate(&mut self, estimate: &Estimate) {
        let values = [estimate.value, estimate.low, estimate.high];
        self.values.extend(values.into_iter().flatten());
    }
}
