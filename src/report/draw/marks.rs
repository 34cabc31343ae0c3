//! Draws marks in a panel's data coordinates.

use plotters::coord::CoordTranslate;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis_scale::AxisScale;
use super::canvas::{Area, ExpectDrawn, FAINT, INK, Xy, backend_length, backend_point, stroke};
use super::figure::{Bar, BoxPlot, ColourScale, Dot, Mark, Span, Tile};
use super::pens::{ColourScheme, Pen, dashed_line};
use super::text::{Font, LABEL};
use crate::model::wording;
use crate::stats::interval::Estimate;

pub const THEORY_LINE_WIDTH: f64 = 1.2;
/// The line width of error bars, whiskers and the outlines of boxes.
const THIN_LINE_WIDTH: f64 = 1.1;
const MEDIAN_LINE_WIDTH: f64 = 2.4;
/// The length of the crossbar at the end of an error bar or a whisker.
const CAP_WIDTH: f64 = 4.8;
const OUTLIER_RADIUS: f64 = 1.7;
/// The thickness of a box, as a fraction of its row.
const BOX_WIDTH: f64 = 0.55;
const BAR_OPACITY: f64 = 0.45;
const BOX_OPACITY: f64 = 0.3;
const BAND_OPACITY: f64 = 0.15;
/// Tiles are 1 apart. They overlap a little, which hides the hairlines between them.
const TILE_HALF_WIDTH: f64 = 0.52;
/// The total space beside a tile's label. A tile without this much room gets no label.
const TILE_LABEL_PADDING: f64 = 4.0;
/// A tile below this fraction of the colour scale is dark enough to need light text.
const DARK_TILE_LIMIT: f64 = 0.55;
/// The text colour on dark tiles. It is not pure white, which the dark theme would replace.
const LIGHT_TEXT: RGBColor = RGBColor(0xfe, 0xfe, 0xfe);
/// The two ends of any axis, since a scale clamps values to its range.
const AXIS_ENDS: [f64; 2] = [f64::MIN, f64::MAX];

/// A panel's plotting area.
pub struct Plot<'a, 'svg> {
    pub area: &'a Area<'svg, Cartesian2d<AxisScale, AxisScale>>,
    pub position: &'a AxisScale,
    pub value: &'a AxisScale,
    /// Whether values run along the x axis, and positions down the y axis.
    pub is_horizontal: bool,
    pub colour_scale: Option<&'a ColourScale>,
    pub colours: ColourScheme,
}

impl Plot<'_, '_> {
    pub fn draw(&self, mark: &Mark) {
        let area = self.area;
        match mark {
            Mark::Dot(dot, pen) => self.dot(dot, *pen),
            Mark::Line(points, pen) => self.colours.line(area, self.visible(points), *pen),
            Mark::FlatLine(estimate, pen) => self.flat_line(estimate, *pen),
            Mark::Band(spans, pen) => self.band(spans, *pen),
            Mark::Theory(position, value) => {
                if self.can_show(*position, *value) {
                    cross(area, self.xy(*position, *value));
                }
            }
            Mark::Ring(position, value) => {
                if self.can_show(*position, *value) {
                    ring(area, self.xy(*position, *value));
                }
            }
            Mark::TheoryCurve(points) => {
                self.path(self.visible(points), stroke(INK, THEORY_LINE_WIDTH))
            }
            Mark::Bars(bars, pen) => self.bars(bars, *pen),
            Mark::Box(plot, pen) => self.box_plot(plot, *pen),
            Mark::Rule(position) => rule(area, AXIS_ENDS.map(|value| self.xy(*position, value))),
            Mark::Zero => self.path(AXIS_ENDS.map(|end| self.xy(end, 0.0)), stroke(FAINT, 0.8)),
            Mark::Tile(tile) => self.tile(tile),
        }
    }

    /// Orders a position and a value as x and y.
    fn xy(&self, position: f64, value: f64) -> Xy {
        if self.is_horizontal {
            (value, position)
        } else {
            (position, value)
        }
    }

    fn can_show(&self, position: f64, value: f64) -> bool {
        self.position.can_show(position) && self.value.can_show(value)
    }

    /// Returns the points that the axes can show, as x and y. plotters would draw the others on
    /// the border, as if they were data.
    fn visible(&self, points: &[(f64, f64)]) -> Vec<Xy> {
        points
            .iter()
            .filter(|&&(position, value)| self.can_show(position, value))
            .map(|&(position, value)| self.xy(position, value))
            .collect()
    }

    fn path(&self, points: impl Into<Vec<Xy>>, style: ShapeStyle) {
        self.area
            .draw(&PathElement::new(points, style))
            .expect_drawn();
    }

    fn filled_rectangle(&self, corners: [Xy; 2], colour: impl Color) {
        self.area
            .draw(&Rectangle::new(corners, colour.filled()))
            .expect_drawn();
    }

    fn error_bar(&self, position: f64, [low, value, high]: [f64; 3], colour: RGBColor) {
        let style = stroke(colour, THIN_LINE_WIDTH).filled();
        let cap_width = backend_length(CAP_WIDTH) as u32;
        if self.is_horizontal {
            let bar = ErrorBar::new_horizontal(position, low, value, high, style, cap_width);
            self.area.draw(&bar).expect_drawn();
        } else {
            let bar = ErrorBar::new_vertical(position, low, value, high, style, cap_width);
            self.area.draw(&bar).expect_drawn();
        }
    }

    fn dot(&self, dot: &Dot, pen: Pen) {
        let position = dot.position;
        let Estimate { value, low, high } = dot.estimate;
        if !self.position.can_show(position)
            || value.is_some_and(|value| !self.value.can_show(value))
        {
            return;
        }
        let colour = self.colours.colour(pen);
        let point = |value| self.xy(position, value);
        // plotters caps both ends of an error bar, so it cannot draw one that runs off the axis.
        match (low, value, high) {
            (None, _, None) => {}
            (Some(low), Some(value), Some(high)) if self.value.can_show(low) => {
                self.error_bar(position, [low, value, high], colour)
            }
            // The interval reaches 0 on a log axis, so its lower half is dashed.
            (Some(low), Some(value), Some(high)) => {
                let lower_half = vec![point(value), point(low)];
                dashed_line(self.area, lower_half, [3.0, 3.0], stroke(colour, 0.6));
                self.error_bar(position, [value, value, high], colour);
            }
            // The estimate is only a bound, so any open end runs to the edge of the plot.
            _ => {
                let ends = [low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)];
                self.path(ends.map(point), stroke(colour, THIN_LINE_WIDTH));
                for bound in low.into_iter().chain(high) {
                    self.cap(position, bound, colour);
                }
            }
        }
        if let Some(value) = value {
            self.colours
                .marker(self.area, point(value), pen, dot.is_hollow);
        }
    }

    /// Draws the crossbar at the end of an error bar or a whisker.
    fn cap(&self, position: f64, value: f64, colour: RGBColor) {
        let ends =
            [-CAP_WIDTH / 2.0, CAP_WIDTH / 2.0].map(|offset| backend_point(self.xy(offset, 0.0)));
        let cap = EmptyElement::at(self.xy(position, value))
            + PathElement::new(ends, stroke(colour, THIN_LINE_WIDTH));
        self.area.draw(&cap).expect_drawn();
    }

    fn flat_line(&self, estimate: &Estimate, pen: Pen) {
        if let Some((low, high)) = estimate.low.zip(estimate.high) {
            let corners = [self.xy(f64::MIN, low), self.xy(f64::MAX, high)];
            self.filled_rectangle(corners, self.colours.colour(pen).mix(BAND_OPACITY));
        }
        if let Some(value) = estimate.value
            && self.value.can_show(value)
        {
            let ends = AXIS_ENDS.map(|end| self.xy(end, value));
            self.colours.line(self.area, ends.to_vec(), pen);
        }
    }

    fn band(&self, spans: &[Span], pen: Pen) {
        let lower_edge = spans.iter().map(|span| self.xy(span.position, span.low));
        let upper_edge = spans.iter().map(|span| self.xy(span.position, span.high));
        let outline: Vec<Xy> = lower_edge.chain(upper_edge.rev()).collect();
        let polygon = Polygon::new(outline, self.colours.colour(pen).mix(BAND_OPACITY));
        self.area.draw(&polygon).expect_drawn();
    }

    /// Draws all the bars as one polygon, since separate bars leave hairlines between them.
    fn bars(&self, bars: &[Bar], pen: Pen) {
        let corners: Vec<Xy> = bars
            .iter()
            .flat_map(|&Bar { from, to, height }| {
                [(from, 0.0), (from, height), (to, height), (to, 0.0)]
            })
            .map(|(position, value)| self.xy(position, value))
            .collect();
        let polygon = Polygon::new(corners, self.colours.colour(pen).mix(BAR_OPACITY));
        self.area.draw(&polygon).expect_drawn();
    }

    /// Draws a box plot. plotters' own ends its whiskers at the fences, where there may be no data.
    fn box_plot(&self, plot: &BoxPlot, pen: Pen) {
        let BoxPlot {
            spread,
            whiskers,
            mean,
            ..
        } = plot;
        let position = plot.position;
        let colour = self.colours.colour(pen);
        let thin_line = stroke(colour, THIN_LINE_WIDTH);
        for (end, quartile) in [(whiskers.ends.0, spread.p25), (whiskers.ends.1, spread.p75)] {
            self.path(
                [self.xy(position, end), self.xy(position, quartile)],
                thin_line,
            );
            self.cap(position, end, colour);
        }

        let sides = [position - BOX_WIDTH / 2.0, position + BOX_WIDTH / 2.0];
        let corners = [self.xy(sides[0], spread.p25), self.xy(sides[1], spread.p75)];
        self.filled_rectangle(corners, colour.mix(BOX_OPACITY));
        // plotters ignores the line width of a rectangle, so the outline is a path.
        let [(left, top), (right, bottom)] = corners;
        let outline = [
            (left, top),
            (right, top),
            (right, bottom),
            (left, bottom),
            (left, top),
        ];
        self.path(outline, thin_line);
        let median = sides.map(|side| self.xy(side, spread.median));
        self.path(median, stroke(colour, MEDIAN_LINE_WIDTH));

        for &value in &whiskers.outliers {
            if self.value.can_show(value) {
                let radius = backend_length(OUTLIER_RADIUS);
                let circle = Circle::new(self.xy(position, value), radius, stroke(colour, 0.8));
                self.area.draw(&circle).expect_drawn();
            }
        }
        if let Some(value) = mean.value
            && self.value.can_show(value)
        {
            let low = mean.low.unwrap_or(value);
            let high = mean.high.unwrap_or(value);
            self.error_bar(position, [low, value, high], INK);
        }
    }

    /// Draws a tile of a heat map, with its number if that fits.
    fn tile(
        &self,
        &Tile {
            column,
            row,
            number,
        }: &Tile,
    ) {
        let Some(scale) = self.colour_scale else {
            return;
        };
        let fraction = scale.fraction(number);
        let corners = [-TILE_HALF_WIDTH, TILE_HALF_WIDTH]
            .map(|offset| self.xy(column + offset, row + offset));
        self.filled_rectangle(corners, self.colours.heat(fraction));

        let [(left, bottom), (right, top)] =
            corners.map(|corner| self.area.map_coordinate(&corner));
        let label = scale.label(number);
        let label_fits = backend_length(LABEL.width(&label) + TILE_LABEL_PADDING) < right - left
            && backend_length(LABEL.line_height()) < bottom - top;
        if label_fits {
            let colour = if fraction < DARK_TILE_LIMIT {
                LIGHT_TEXT
            } else {
                BLACK
            };
            let font = Font { colour, ..LABEL };
            let style = font.style().pos(Pos::new(HPos::Center, VPos::Center));
            self.area
                .draw(&Text::new(label, self.xy(column, row), style))
                .expect_drawn();
        }
    }
}

impl ColourScale {
    /// Returns where `number` lies on the scale, from 0 to 1. A scale with no range gives 0.5.
    fn fraction(&self, number: f64) -> f64 {
        let transform = |value: f64| if self.axis.is_log { value.ln() } else { value };
        let low = transform(self.low);
        let fraction = (transform(number) - low) / (transform(self.high) - low);
        if fraction.is_finite() { fraction } else { 0.5 }
    }

    /// Formats `number` in the unit of the scale's metric.
    pub(super) fn label(&self, number: f64) -> String {
        match &self.axis.metric {
            Some(metric) => wording::amount(metric, number),
            None => wording::rounded(number, 3),
        }
    }
}

/// Draws the cross at a theoretical value. It is wider than the marker that is drawn over it.
pub fn cross<C: CoordTranslate>(area: &Area<C>, centre: C::From) {
    area.draw(&Cross::new(centre, backend_length(5.5), stroke(INK, 0.9)))
        .expect_drawn();
}

/// Draws the ring that highlights a marker.
pub fn ring<C: CoordTranslate>(area: &Area<C>, centre: C::From) {
    area.draw(&Circle::new(centre, backend_length(6.5), stroke(INK, 1.0)))
        .expect_drawn();
}

/// Draws a dashed reference line.
pub fn rule<C: CoordTranslate<From: Clone>>(area: &Area<C>, ends: [C::From; 2]) {
    dashed_line(area, ends.to_vec(), [4.0, 3.0], stroke(INK, 0.9));
}
