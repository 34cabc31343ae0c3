//! Drawing marks inside one panel.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor, WHITE};

use super::axis::Ruler;
use super::canvas::{Canvas, FAINT, INK, Point, Type};
use super::figure::{Dot, Mark, Pen, Ramp, Sample};
use crate::scene::PALETTE;
use crate::stats::interval::Estimate;
use crate::stats::spread::{Spread, Whiskers};
use crate::wording;

const SYMBOL: f64 = 3.6;
const CAP: f64 = 3.5;
const BOX_HALF_HEIGHT: f64 = 8.0;
const NOTE: Type = Type { size: 11.0, colour: INK, is_bold: false };
/// Five stops of viridis, which is even in lightness and safe for colour-blind readers.
const VIRIDIS: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [253.0, 231.0, 37.0],
];

/// A panel's plotting area, with its two axes.
pub struct Plot<'a, 'svg> {
    pub canvas: &'a Canvas<'svg>,
    pub corner: Point,
    pub size: Point,
    pub position: &'a Ruler,
    pub value: &'a Ruler,
    /// Positions run down, and values across.
    pub is_sideways: bool,
    pub ramp: Option<&'a Ramp>,
}

impl Plot<'_, '_> {
    /// The point that is so far along the position axis and the value axis, each from 0 to 1.
    pub fn at_shares(&self, position: f64, value: f64) -> Point {
        let (across, down) =
            if self.is_sideways { (value, position) } else { (position, 1.0 - value) };
        (self.corner.0 + across * self.size.0, self.corner.1 + down * self.size.1)
    }

    fn at(&self, position: f64, value: f64) -> Point {
        self.at_shares(self.position.share(position), self.value.share(value))
    }

    fn visible(&self, points: &[(f64, f64)]) -> Vec<Point> {
        let shown =
            points.iter().filter(|point| self.position.shows(point.0) && self.value.shows(point.1));
        shown.map(|&(position, value)| self.at(position, value)).collect()
    }

    /// `point`, moved by `pixels` along the position axis.
    fn aside(&self, point: Point, pixels: f64) -> Point {
        if self.is_sideways { (point.0, point.1 + pixels) } else { (point.0 + pixels, point.1) }
    }

    fn crossbar(&self, point: Point, reach: f64, colour: RGBColor, width: f64) {
        self.canvas.line(&[self.aside(point, -reach), self.aside(point, reach)], colour, width);
    }

    pub fn draw(&self, mark: &Mark) {
        let canvas = self.canvas;
        match mark {
            Mark::Dot(dot, pen) => self.dot(dot, *pen),
            Mark::Line(points, pen) => canvas.line(&self.visible(points), pen.colour(), 1.6),
            Mark::Dashes(points, pen) => canvas.dashes(&self.visible(points), pen.colour(), 1.4),
            Mark::Band(estimate, pen) => self.band(estimate, *pen),
            Mark::Exact(at, value) => {
                self.visible(&[(*at, *value)]).iter().for_each(|&point| cross(canvas, point))
            }
            Mark::Ring(at, value) => {
                self.visible(&[(*at, *value)]).iter().for_each(|&point| ring(canvas, point))
            }
            Mark::ExactCurve(points) => canvas.line(&self.visible(points), INK, 1.3),
            Mark::Bars(bars, pen) => {
                // One outline, since bars drawn one by one leave hairlines between them.
                let corners = bars
                    .iter()
                    .flat_map(|&(from, to, top)| [(from, 0.0), (from, top), (to, top), (to, 0.0)]);
                canvas.polygon(&self.visible(&corners.collect::<Vec<_>>()), pen.colour().mix(0.5));
            }
            Mark::Box(at, spread, whiskers, mean, pen) => {
                self.box_plot(*at, spread, whiskers, mean, *pen)
            }
            Mark::Rule(at, label) => {
                let [foot, top] =
                    [0.0, 1.0].map(|value| self.at_shares(self.position.share(*at), value));
                canvas.dashes(&[foot, top], INK, 1.0);
                let (anchor, gap) = if self.position.share(*at) < 0.5 {
                    (HPos::Left, 5.0)
                } else {
                    (HPos::Right, -5.0)
                };
                canvas.text(label, (top.0 + gap, top.1 + 5.0), anchor, NOTE);
            }
            Mark::Zero => canvas.line(
                &[0.0, 1.0].map(|side| self.at_shares(side, self.value.share(0.0))),
                FAINT,
                1.0,
            ),
            Mark::Tile(at, value, number) => self.tile(*at, *value, *number),
        }
    }

    fn dot(&self, dot: &Dot, pen: Pen) {
        let Estimate { value, low, high } = dot.estimate;
        if !self.position.shows(dot.at) || value.is_some_and(|value| !self.value.shows(value)) {
            return;
        }
        if low.or(high).is_some() {
            // An interval with no bound on one side runs to the edge, and has no cap there.
            let ends =
                [low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)].map(|end| self.at(dot.at, end));
            match value.filter(|_| low.is_some_and(|low| !self.value.shows(low))) {
                Some(value) => {
                    self.canvas.dashes(&[self.at(dot.at, value), ends[0]], pen.colour(), 0.6);
                    self.canvas.line(&[self.at(dot.at, value), ends[1]], pen.colour(), 1.3);
                }
                None => self.canvas.line(&ends, pen.colour(), 1.3),
            }
            for (bound, end) in [low, high].into_iter().zip(ends) {
                if bound.is_some_and(|bound| self.value.shows(bound)) {
                    self.crossbar(end, CAP, pen.colour(), 1.3);
                }
            }
        }
        if let Some(value) = value {
            pen.symbol(self.canvas, self.at(dot.at, value), dot.is_hollow);
        }
    }

    fn band(&self, estimate: &Estimate, pen: Pen) {
        let edge = |side: f64, value: f64| self.at_shares(side, self.value.share(value));
        if let Some((low, high)) = estimate.low.zip(estimate.high) {
            self.canvas.rect(edge(0.0, low), edge(1.0, high), pen.colour().mix(0.15));
        }
        if let Some(value) = estimate.value.filter(|&value| self.value.shows(value)) {
            self.canvas.dashes(&[edge(0.0, value), edge(1.0, value)], pen.colour(), 1.6);
        }
    }

    fn box_plot(&self, at: f64, spread: &Spread, whiskers: &Whiskers, mean: &Estimate, pen: Pen) {
        let (canvas, colour) = (self.canvas, pen.colour());
        let [low, p25, median, p75, high] =
            [whiskers.ends.0, spread.p25, spread.median, spread.p75, whiskers.ends.1]
                .map(|value| self.at(at, value));
        for (end, edge) in [(low, p25), (high, p75)] {
            canvas.line(&[end, edge], colour, 1.3);
            self.crossbar(end, CAP, colour, 1.3);
        }
        let corners = [(p25, -1.0), (p75, -1.0), (p75, 1.0), (p25, 1.0), (p25, -1.0)];
        let corners = corners.map(|(point, side)| self.aside(point, side * BOX_HALF_HEIGHT));
        canvas.polygon(&corners, colour.mix(0.3));
        canvas.line(&corners, colour, 1.3);
        self.crossbar(median, BOX_HALF_HEIGHT, colour, 2.6);
        whiskers
            .outliers
            .iter()
            .for_each(|&value| canvas.circle(self.at(at, value), 1.8, colour, Some(0.9)));
        if let Some((low, high)) = mean.low.zip(mean.high) {
            canvas.line(&[self.at(at, low), self.at(at, high)], INK, 1.3);
        }
        mean.value.into_iter().for_each(|value| canvas.circle(self.at(at, value), 2.4, INK, None));
    }

    fn tile(&self, at: f64, value: f64, number: f64) {
        let Some(ramp) = self.ramp else { return };
        let (from, to) = (self.at(at - 0.5, value - 0.5), self.at(at + 0.5, value + 0.5));
        let share = ramp.share(number);
        // The overlap hides the hairlines between tiles.
        self.canvas.rect(
            (from.0 - 0.2, from.1 + 0.2),
            (to.0 + 0.2, to.1 - 0.2),
            heat(share).into(),
        );
        let label = ramp.label(number);
        if NOTE.width(&label) < to.0 - from.0 - 2.0 && from.1 - to.1 > NOTE.size {
            let colour = if share < 0.55 { WHITE } else { INK };
            self.canvas.text(&label, self.at(at, value), HPos::Center, Type { colour, ..NOTE });
        }
    }
}

impl Ramp {
    fn share(&self, number: f64) -> f64 {
        let place = |value: f64| if self.axis.is_log { value.ln() } else { value };
        let share = (place(number) - place(self.low)) / (place(self.high) - place(self.low));
        if share.is_finite() { share } else { 0.5 }
    }

    pub(super) fn label(&self, number: f64) -> String {
        self.axis
            .metric
            .as_ref()
            .map_or_else(|| wording::rounded(number, 3), |metric| wording::amount(metric, number))
    }
}

/// The colour of a heat map at `share`, from 0 to 1.
pub fn heat(share: f64) -> RGBColor {
    let place = share.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
    let stop = (place as usize).min(VIRIDIS.len() - 2);
    let channel = |index: usize| {
        let (from, to) = (VIRIDIS[stop][index], VIRIDIS[stop + 1][index]);
        (from + (to - from) * (place - stop as f64)) as u8
    };
    RGBColor(channel(0), channel(1), channel(2))
}

impl Pen {
    fn colour(self) -> RGBColor {
        let code = u32::from_str_radix(&PALETTE[self.0 % PALETTE.len()][1..], 16)
            .expect("the palette is hexadecimal");
        let [_, red, green, blue] = code.to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// Series differ in shape too, for a page printed in grey.
    fn symbol(self, canvas: &Canvas, centre: Point, is_hollow: bool) {
        let (sides, turn, size) =
            [(16, 0.0, 1.0), (4, 0.125, 1.25), (3, 0.75, 1.35), (4, 0.0, 1.3), (3, 0.25, 1.35)]
                [self.0 % 5];
        let corner = |index: i32| {
            let (sin, cos) =
                (std::f64::consts::TAU * (f64::from(index) / f64::from(sides) + turn)).sin_cos();
            (centre.0 + SYMBOL * size * cos, centre.1 + SYMBOL * size * sin)
        };
        let corners: Vec<Point> = (0..=sides).map(corner).collect();
        canvas.polygon(&corners, if is_hollow { WHITE } else { self.colour() }.into());
        if is_hollow {
            canvas.line(&corners, self.colour(), 1.3);
        }
    }
}

fn cross(canvas: &Canvas, (x, y): Point) {
    // Wider than a symbol, which is drawn over it.
    const ARM: f64 = 6.0;
    for slope in [-ARM, ARM] {
        canvas.line(&[(x - ARM, y - slope), (x + ARM, y + slope)], INK, 1.0);
    }
}

fn ring(canvas: &Canvas, centre: Point) {
    canvas.circle(centre, 7.5, INK, Some(1.1));
}

impl Sample {
    pub(super) fn draw(self, canvas: &Canvas, (x, y): Point) {
        match self {
            Self::Dot(pen) => pen.symbol(canvas, (x, y), false),
            Self::Bar => canvas.rect((x - 6.0, y - 5.0), (x + 6.0, y + 5.0), INK.mix(0.3)),
            Self::Exact => cross(canvas, (x, y)),
            Self::ExactCurve => canvas.line(&[(x - 8.0, y), (x + 8.0, y)], INK, 1.3),
            Self::Ring => ring(canvas, (x, y)),
        }
    }
}
