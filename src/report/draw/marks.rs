//! Drawing marks in a panel's own coordinates.

use plotters::coord::CoordTranslate;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Area, Drawn, FAINT, INK, Point, fine, fine_point, stroke};
use super::figure::{Dot, Mark, Ramp};
use super::pens::{Inks, Pen, dashes};
use super::ruler::Ruler;
use super::text::{Font, LABEL};
use crate::model::wording;
use crate::stats::interval::Estimate;
use crate::stats::spread::{Spread, Whiskers};

const CAP_WIDTH: f64 = 4.8;
/// As a share of its row.
const BOX_WIDTH: f64 = 0.55;
/// Not the paper's white, which a dark theme replaces.
const ON_DARK: RGBColor = RGBColor(0xfe, 0xfe, 0xfe);
/// A ruler puts what is beyond its range at its ends.
const ENDS: [f64; 2] = [f64::MIN, f64::MAX];

/// A panel's plotting area.
pub struct Plot<'a, 'svg> {
    pub area: &'a Area<'svg, Cartesian2d<Ruler, Ruler>>,
    pub position: &'a Ruler,
    pub value: &'a Ruler,
    /// Positions run down, and values across.
    pub is_sideways: bool,
    pub ramp: Option<&'a Ramp>,
    pub inks: Inks,
}

impl Plot<'_, '_> {
    pub fn draw(&self, mark: &Mark) {
        let area = self.area;
        match mark {
            Mark::Dot(dot, pen) => self.dot(dot, *pen),
            Mark::Line(points, pen) => self.inks.line(area, self.visible(points), *pen),
            Mark::Band(estimate, pen) => self.band(estimate, *pen),
            Mark::Theory(at, value) => self
                .visible(&[(*at, *value)])
                .into_iter()
                .for_each(|point| cross(area, point)),
            Mark::Ring(at, value) => self
                .visible(&[(*at, *value)])
                .into_iter()
                .for_each(|point| ring(area, point)),
            Mark::TheoryCurve(points) => self.path(self.visible(points), stroke(INK, 1.2)),
            Mark::Bars(bars, pen) => {
                // One outline, since bars drawn one by one leave hairlines between them.
                let corners = bars
                    .iter()
                    .flat_map(|&(from, to, top)| [(from, 0.0), (from, top), (to, top), (to, 0.0)]);
                let corners = Vec::from_iter(corners.map(|(at, value)| self.at(at, value)));
                area.draw(&Polygon::new(corners, self.inks.colour(*pen).mix(0.45)))
                    .drawn();
            }
            Mark::Box(at, spread, whiskers, mean, pen) => {
                self.box_plot(*at, spread, whiskers, self.inks.colour(*pen));
                self.mean_in_a_box(*at, mean);
            }
            Mark::Rule(at) => rule(area, ENDS.map(|value| self.at(*at, value))),
            Mark::Zero => self.path(ENDS.map(|at| self.at(at, 0.0)), stroke(FAINT, 0.8)),
            Mark::Tile(at, value, number) => self.tile(*at, *value, *number),
        }
    }

    fn at(&self, position: f64, value: f64) -> Point {
        if self.is_sideways {
            (value, position)
        } else {
            (position, value)
        }
    }

    /// plotters would draw the others on the border, as if they were data.
    fn visible(&self, points: &[(f64, f64)]) -> Vec<Point> {
        let shown = points
            .iter()
            .filter(|point| self.position.shows(point.0) && self.value.shows(point.1));
        shown
            .map(|&(position, value)| self.at(position, value))
            .collect()
    }

    fn path(&self, points: impl Into<Vec<Point>>, style: ShapeStyle) {
        self.area.draw(&PathElement::new(points, style)).drawn();
    }

    fn error_bar(&self, at: f64, [low, value, high]: [f64; 3], colour: RGBColor) {
        let (style, width) = (stroke(colour, 1.1).filled(), fine(CAP_WIDTH) as u32);
        match self.is_sideways {
            true => self.area.draw(&ErrorBar::new_horizontal(
                at, low, value, high, style, width,
            )),
            false => self
                .area
                .draw(&ErrorBar::new_vertical(at, low, value, high, style, width)),
        }
        .drawn();
    }

    fn dot(
        &self,
        &Dot {
            at,
            estimate,
            is_hollow,
        }: &Dot,
        pen: Pen,
    ) {
        let Estimate { value, low, high } = estimate;
        if !self.position.shows(at) || value.is_some_and(|value| !self.value.shows(value)) {
            return;
        }
        let (colour, point) = (self.inks.colour(pen), |value| self.at(at, value));
        // plotters caps both ends of a bar, so one that runs off the axis is drawn here.
        match (low, value, high) {
            (None, _, None) => {}
            (Some(low), Some(value), Some(high)) if self.value.shows(low) => {
                self.error_bar(at, [low, value, high], colour)
            }
            (Some(low), Some(value), Some(high)) => {
                dashes(
                    self.area,
                    vec![point(value), point(low)],
                    [3.0, 3.0],
                    stroke(colour, 0.6),
                );
                self.error_bar(at, [value, value, high], colour);
            }
            _ => {
                let ends = [low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)];
                self.path(ends.map(point), stroke(colour, 1.1));
                low.into_iter()
                    .chain(high)
                    .for_each(|bound| self.cap(at, bound, colour));
            }
        }
        if let Some(value) = value {
            self.inks.marker(self.area, point(value), pen, is_hollow);
        }
    }

    fn cap(&self, at: f64, value: f64, colour: RGBColor) {
        let ends = [-CAP_WIDTH, CAP_WIDTH].map(|reach| fine_point(self.at(reach / 2.0, 0.0)));
        let cap =
            EmptyElement::at(self.at(at, value)) + PathElement::new(ends, stroke(colour, 1.1));
        self.area.draw(&cap).drawn();
    }

    fn band(&self, estimate: &Estimate, pen: Pen) {
        if let Some((low, high)) = estimate.low.zip(estimate.high) {
            let corners = [self.at(f64::MIN, low), self.at(f64::MAX, high)];
            self.area
                .draw(&Rectangle::new(
                    corners,
                    self.inks.colour(pen).mix(0.15).filled(),
                ))
                .drawn();
        }
        if let Some(value) = estimate.value.filter(|&value| self.value.shows(value)) {
            self.inks
                .line(self.area, ENDS.map(|at| self.at(at, value)).to_vec(), pen);
        }
    }

    /// plotters' own ends its whiskers at the fences, where there may be no data.
    fn box_plot(&self, at: f64, spread: &Spread, whiskers: &Whiskers, colour: RGBColor) {
        for (end, edge) in [(whiskers.ends.0, spread.p25), (whiskers.ends.1, spread.p75)] {
            self.path([self.at(at, end), self.at(at, edge)], stroke(colour, 1.1));
            self.cap(at, end, colour);
        }
        let sides = [at - BOX_WIDTH / 2.0, at + BOX_WIDTH / 2.0];
        let corners = [self.at(sides[0], spread.p25), self.at(sides[1], spread.p75)];
        self.area
            .draw(&Rectangle::new(corners, colour.mix(0.3).filled()))
            .drawn();
        // plotters gives the outline of a rectangle no width.
        let [(left, top), (right, bottom)] = corners;
        let outline = [
            (left, top),
            (right, top),
            (right, bottom),
            (left, bottom),
            (left, top),
        ];
        self.path(outline, stroke(colour, 1.1));
        self.path(
            sides.map(|side| self.at(side, spread.median)),
            stroke(colour, 2.4),
        );
        for &value in whiskers
            .outliers
            .iter()
            .filter(|&&value| self.value.shows(value))
        {
            self.area
                .draw(&Circle::new(
                    self.at(at, value),
                    fine(1.7),
                    stroke(colour, 0.8),
                ))
                .drawn();
        }
    }

    fn mean_in_a_box(&self, at: f64, mean: &Estimate) {
        if let Some(value) = mean.value.filter(|&value| self.value.shows(value)) {
            let [low, high] = [mean.low, mean.high].map(|end| end.unwrap_or(value));
            self.error_bar(at, [low, value, high], INK);
        }
    }

    fn tile(&self, at: f64, value: f64, number: f64) {
        let Some(ramp) = self.ramp else { return };
        let share = ramp.share(number);
        // The overlap hides the hairlines between tiles.
        let corners = [-0.52, 0.52].map(|reach| self.at(at + reach, value + reach));
        self.area
            .draw(&Rectangle::new(corners, self.inks.heat(share).filled()))
            .drawn();
        let ([from, to], label) = (
            corners.map(|corner| self.area.map_coordinate(&corner)),
            ramp.label(number),
        );
        if fine(LABEL.width(&label) + 4.0) < to.0 - from.0
            && fine(LABEL.line_height()) < from.1 - to.1
        {
            let font = Font {
                colour: if share < 0.55 { ON_DARK } else { BLACK },
                ..LABEL
            };
            let style = font.style().pos(Pos::new(HPos::Center, VPos::Center));
            self.area
                .draw(&Text::new(label, self.at(at, value), style))
                .drawn();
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
        self.axis.metric.as_ref().map_or_else(
            || wording::rounded(number, 3),
            |metric| wording::amount(metric, number),
        )
    }
}

/// Wider than a marker, which is drawn over it.
pub fn cross<C: CoordTranslate>(area: &Area<C>, at: C::From) {
    area.draw(&Cross::new(at, fine(5.5), stroke(INK, 0.9)))
        .drawn();
}

pub fn ring<C: CoordTranslate>(area: &Area<C>, at: C::From) {
    area.draw(&Circle::new(at, fine(6.5), stroke(INK, 1.0)))
        .drawn();
}

pub fn rule<C: CoordTranslate<From: Clone>>(area: &Area<C>, ends: [C::From; 2]) {
    dashes(area, ends.to_vec(), [4.0, 3.0], stroke(INK, 0.9));
}
