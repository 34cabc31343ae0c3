//! The legend, outside the plots. plotters' own stands inside one, over its data.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, Drawn, INK, Point, fine_point, stroke};
use super::figure::{Figure, Sample};
use super::marks::{cross, ring, rule};
use super::pens::Inks;
use super::text::{LABEL, Paragraph};

const SAMPLE_WIDTH: f64 = 14.0;
/// Long enough to show a dash on each side of a marker.
const LINE_SAMPLE_WIDTH: f64 = 34.0;
const GAP: f64 = 5.0;
const BETWEEN_KEYS: f64 = 12.0;
const RAMP_STEPS: u8 = 40;

pub struct Legend {
    /// Each with its top left corner.
    keys: Vec<(Point, Sample, Paragraph)>,
    /// With its top, and the labels of its ends.
    ramp: Option<(f64, [Paragraph; 2])>,
    pub size: Point,
}

impl Legend {
    /// Keys follow each other like words, in lines of `room`, unless each `has_own_line`.
    pub fn new(figure: &Figure, room: f64, has_own_line: bool) -> Self {
        let mut legend = Self {
            keys: Vec::new(),
            ramp: None,
            size: (0.0, 0.0),
        };
        let (mut x, mut top) = (0.0, 0.0);
        for key in &figure.legend {
            let indent = key.sample.width() + GAP;
            let label = LABEL.paragraph(&key.label, room - indent);
            let width = indent + label.width();
            if has_own_line || x + width > room {
                (x, top) = (0.0, legend.size.1);
            }
            let (right, bottom) = (x + width, top + label.height() + 1.0);
            legend.size = (legend.size.0.max(right), legend.size.1.max(bottom));
            legend.keys.push(((x, top), key.sample, label));
            x = right + BETWEEN_KEYS;
        }
        if let Some(ramp) = &figure.ramp {
            let scale = if ramp.axis.is_log { ", log scale" } else { "" };
            let high = format!("{} ({}{scale})", ramp.label(ramp.high), ramp.axis.title);
            let ends = [(&ramp.label(ramp.low), 0.25), (&high, 0.5)];
            let ends = ends.map(|(label, share)| LABEL.paragraph(label, share * room));
            let bottom = legend.size.1 + ends[0].height().max(ends[1].height());
            legend.ramp = Some((legend.size.1, ends));
            legend.size = (room, bottom);
        }
        legend
    }

    pub fn draw(&self, sheet: &Area, (left, top): Point, inks: Inks) {
        let middle = LABEL.line_height() / 2.0;
        for ((x, y), sample, label) in &self.keys {
            sample.draw(sheet, (left + x, top + y + middle), inks);
            label.draw(
                sheet,
                (left + x + sample.width() + GAP, top + y),
                HPos::Left,
            );
        }
        let Some((y, [low, high])) = &self.ramp else {
            return;
        };
        let length = (self.size.0 - low.width() - high.width() - 2.0 * GAP).min(120.0);
        let (start, y) = (left + low.width() + GAP, top + y);
        low.draw(sheet, (left, y), HPos::Left);
        high.draw(sheet, (start + length + GAP, y), HPos::Left);
        // Each step runs to the end, under the next, so that no hairline shows between them.
        for share in (0..RAMP_STEPS).map(|step| f64::from(step) / f64::from(RAMP_STEPS)) {
            let corners = [
                (start + share * length, y + middle - 5.0),
                (start + length, y + middle + 5.0),
            ];
            sheet
                .draw(&Rectangle::new(
                    corners.map(fine_point),
                    inks.heat(share).filled(),
                ))
                .drawn();
        }
    }
}

impl Sample {
    fn width(self) -> f64 {
        match self {
            Self::Series(_) | Self::Line(_) => LINE_SAMPLE_WIDTH,
            _ => SAMPLE_WIDTH,
        }
    }

    fn draw(self, sheet: &Area, (left, y): Point, inks: Inks) {
        let (x, right) = (left + self.width() / 2.0, left + self.width());
        let (centre, line) = (
            fine_point((x, y)),
            [(left, y), (right, y)].map(fine_point).to_vec(),
        );
        let [top, bottom] = [y - 6.0, y + 6.0];
        match self {
            Self::Dot(pen) => inks.marker(sheet, centre, pen, false),
            Self::Line(pen) => inks.line(sheet, line, pen),
            Self::Series(pen) => {
                inks.line(sheet, line, pen);
                inks.marker(sheet, centre, pen, false);
            }
            Self::Bar => {
                let corners = [(left, top + 1.0), (right, bottom - 1.0)].map(fine_point);
                sheet
                    .draw(&Rectangle::new(corners, INK.mix(0.3).filled()))
                    .drawn()
            }
            Self::Theory => cross(sheet, centre),
            Self::TheoryCurve => sheet
                .draw(&PathElement::new(line, stroke(INK, 1.2)))
                .drawn(),
            Self::Ring => ring(sheet, centre),
            Self::Rule => rule(sheet, [(x, top), (x, bottom)].map(fine_point)),
        }
    }
}
