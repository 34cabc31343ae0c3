//! A chart as plain data: marks placed by position and value.

use super::pens::Pen;
use crate::model::spec::Metric;
use crate::stats::interval::Estimate;
use crate::stats::spread::{Spread, Whiskers};

pub struct Figure {
    pub title: String,
    /// How to read it.
    pub footnote: String,
    pub legend: Vec<Key>,
    pub ramp: Option<Ramp>,
    pub panels: Vec<Panel>,
    /// All panels get the same range of values, so that they can be compared by eye.
    pub shares_values: bool,
}

pub struct Panel {
    pub title: String,
    pub position: Axis,
    pub value: Axis,
    pub marks: Vec<Mark>,
    /// A list of names should stand along the foot, and not down the side.
    pub prefers_upright: bool,
}

#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    /// The user wrote the title, which therefore gets no word added but a unit.
    pub has_own_title: bool,
    /// What the numbers are, where they are a metric's.
    pub metric: Option<Metric>,
    pub is_log: bool,
    /// The values that were swept, which make the best ticks.
    pub levels: Vec<f64>,
    /// Names for the positions 0, 1, 2, ….
    pub names: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Dot {
    pub at: f64,
    pub estimate: Estimate,
    pub is_hollow: bool,
}

pub enum Mark {
    /// An estimate with its interval.
    Dot(Dot, Pen),
    Line(Vec<(f64, f64)>, Pen),
    /// An estimate that holds at every position.
    Band(Estimate, Pen),
    /// An exact value.
    Theory(f64, f64),
    TheoryCurve(Vec<(f64, f64)>),
    /// From, to and height.
    Bars(Vec<(f64, f64, f64)>, Pen),
    Box(f64, Spread, Whiskers, Estimate, Pen),
    /// A line across the panel at a position.
    Rule(f64),
    /// A line across the panel at the value that means no difference.
    Zero,
    /// A ring around a point of note.
    Ring(f64, f64),
    /// Position, value, and the number that gives its colour on the figure's ramp.
    Tile(f64, f64, f64),
}

pub struct Key {
    pub label: String,
    pub sample: Sample,
}

#[derive(Clone, Copy)]
pub enum Sample {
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

/// The numbers that a heat map's colours run between.
pub struct Ramp {
    pub axis: Axis,
    pub low: f64,
    pub high: f64,
}

impl Panel {
    pub fn new(title: String, position: Axis, value: Axis, marks: Vec<Mark>) -> Self {
        Self {
            title,
            position,
            value,
            marks,
            prefers_upright: false,
        }
    }
}

impl Mark {
    /// The positions and the values that must be in view.
    pub(super) fn extent(&self) -> (Vec<f64>, Vec<f64>) {
        let ends = |estimate: &Estimate| {
            [estimate.value, estimate.low, estimate.high]
                .into_iter()
                .flatten()
        };
        match self {
            Self::Dot(dot, _) => (vec![dot.at], ends(&dot.estimate).collect()),
            Self::Line(points, _) | Self::TheoryCurve(points) => points.iter().copied().unzip(),
            Self::Band(estimate, _) => (Vec::new(), ends(estimate).collect()),
            Self::Theory(at, value) | Self::Ring(at, value) | Self::Tile(at, value, _) => {
                (vec![*at], vec![*value])
            }
            Self::Bars(bars, _) => bars
                .iter()
                .flat_map(|&(from, to, height)| [(from, 0.0), (to, height)])
                .unzip(),
            Self::Box(at, spread, _, mean, _) => (
                vec![*at],
                ends(mean).chain([spread.min, spread.max]).collect(),
            ),
            Self::Zero => (Vec::new(), vec![0.0]),
            Self::Rule(at) => (vec![*at], Vec::new()),
        }
    }
}
