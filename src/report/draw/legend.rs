//! Lays out and draws the legend outside the panels. plotters' own legend would cover the data.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, ExpectDrawn, INK, Xy, backend_point, stroke};
use super::figure::{ColourScale, Figure, Swatch};
use super::marks::{THEORY_LINE_WIDTH, cross, ring, rule};
use super::pens::ColourScheme;
use super::text::{LABEL, Paragraph};

const SWATCH_WIDTH: f64 = 14.0;
const SWATCH_HEIGHT: f64 = 12.0;
/// A line's swatch is long enough to show a dash on each side of a marker.
const LINE_SWATCH_WIDTH: f64 = 34.0;
/// The space between a swatch and its label.
const LABEL_GAP: f64 = 5.0;
/// The space between two entries on one line.
const ENTRY_GAP: f64 = 12.0;
/// The colour bar is drawn as this many flat steps, which is enough to look smooth.
const COLOUR_BAR_STEPS: u8 = 40;
const COLOUR_BAR_HEIGHT: f64 = 10.0;
const MAX_COLOUR_BAR_LENGTH: f64 = 120.0;

/// A legend that has been laid out. Coordinates are relative to its top left corner.
pub struct Legend {
    entries: Vec<PlacedEntry>,
    colour_bar: Option<ColourBar>,
    pub size: Xy,
}

struct PlacedEntry {
    top_left: Xy,
    swatch: Swatch,
    label: Paragraph,
}

/// The gradient that explains a heat map, with a label at each end.
struct ColourBar {
    top: f64,
    low_label: Paragraph,
    high_label: Paragraph,
}

impl Legend {
    /// Wraps the entries like words into lines of `max_width`, or stacks them if `one_per_line`.
    pub fn new(figure: &Figure, max_width: f64, one_per_line: bool) -> Self {
        let mut entries = Vec::new();
        let mut width: f64 = 0.0;
        let mut height: f64 = 0.0;
        let mut left = 0.0;
        let mut top = 0.0;
        for entry in &figure.legend {
            let indent = entry.swatch.width() + LABEL_GAP;
            let label = LABEL.paragraph(&entry.label, max_width - indent);
            let entry_width = indent + label.width();
            if one_per_line || left + entry_width > max_width {
                left = 0.0;
                top = height;
            }
            let right = left + entry_width;
            width = width.max(right);
            height = height.max(top + label.height() + 1.0);
            entries.push(PlacedEntry {
                top_left: (left, top),
                swatch: entry.swatch,
                label,
            });
            left = right + ENTRY_GAP;
        }
        let colour_bar = figure
            .colour_scale
            .as_ref()
            .map(|scale| ColourBar::new(scale, height, max_width));
        if let Some(bar) = &colour_bar {
            width = max_width;
            height += bar.low_label.height().max(bar.high_label.height());
        }
        Self {
            entries,
            colour_bar,
            size: (width, height),
        }
    }

    /// Draws the legend with its top left corner at the given point.
    pub fn draw(&self, area: &Area, (left, top): Xy, colours: ColourScheme) {
        let half_line = LABEL.line_height() / 2.0;
        for entry in &self.entries {
            let x = left + entry.top_left.0;
            let y = top + entry.top_left.1;
            entry.swatch.draw(area, (x, y + half_line), colours);
            let label_left = x + entry.swatch.width() + LABEL_GAP;
            entry.label.draw(area, (label_left, y), HPos::Left);
        }
        if let Some(bar) = &self.colour_bar {
            bar.draw(area, (left, top + bar.top), self.size.0, colours);
        }
    }
}

impl ColourBar {
    fn new(scale: &ColourScale, top: f64, max_width: f64) -> Self {
        let log_note = if scale.axis.is_log { ", log scale" } else { "" };
        let high = format!(
            "{} ({}{log_note})",
            scale.label(scale.high),
            scale.axis.title
        );
        // The labels leave at least a quarter of the width for the bar itself.
        Self {
            top,
            low_label: LABEL.paragraph(&scale.label(scale.low), 0.25 * max_width),
            high_label: LABEL.paragraph(&high, 0.5 * max_width),
        }
    }

    fn draw(&self, area: &Area, (left, top): Xy, max_width: f64, colours: ColourScheme) {
        let free_width =
            max_width - self.low_label.width() - self.high_label.width() - 2.0 * LABEL_GAP;
        let length = free_width.min(MAX_COLOUR_BAR_LENGTH);
        let start = left + self.low_label.width() + LABEL_GAP;
        self.low_label.draw(area, (left, top), HPos::Left);
        self.high_label
            .draw(area, (start + length + LABEL_GAP, top), HPos::Left);
        let middle = top + LABEL.line_height() / 2.0;
        // Each step runs to the end, under the next, so that no hairline shows between them.
        for step in 0..COLOUR_BAR_STEPS {
            let fraction = f64::from(step) / f64::from(COLOUR_BAR_STEPS);
            let corners = [
                (start + fraction * length, middle - COLOUR_BAR_HEIGHT / 2.0),
                (start + length, middle + COLOUR_BAR_HEIGHT / 2.0),
            ];
            let rectangle =
                Rectangle::new(corners.map(backend_point), colours.heat(fraction).filled());
            area.draw(&rectangle).expect_drawn();
        }
    }
}

impl Swatch {
    fn width(self) -> f64 {
        match self {
            Self::Series(_) | Self::Line(_) => LINE_SWATCH_WIDTH,
            _ => SWATCH_WIDTH,
        }
    }

    /// Draws the swatch from `left`, centred vertically on `y`.
    fn draw(self, area: &Area, (left, y): Xy, colours: ColourScheme) {
        let x = left + self.width() / 2.0;
        let right = left + self.width();
        let top = y - SWATCH_HEIGHT / 2.0;
        let bottom = y + SWATCH_HEIGHT / 2.0;
        let centre = backend_point((x, y));
        let line = [(left, y), (right, y)].map(backend_point).to_vec();
        match self {
            Self::Dot(pen) => colours.marker(area, centre, pen, false),
            Self::Line(pen) => colours.line(area, line, pen),
            Self::Series(pen) => {
                colours.line(area, line, pen);
                colours.marker(area, centre, pen, false);
            }
            Self::Bar => {
                let corners = [(left, top + 1.0), (right, bottom - 1.0)].map(backend_point);
                area.draw(&Rectangle::new(corners, INK.mix(0.3).filled()))
                    .expect_drawn()
            }
            Self::Theory => cross(area, centre),
            Self::TheoryCurve => area
                .draw(&PathElement::new(line, stroke(INK, THEORY_LINE_WIDTH)))
                .expect_drawn(),
            Self::Ring => ring(area, centre),
            Self::Rule => rule(area, [(x, top), (x, bottom)].map(backend_point)),
        }
    }
}
