//! The SVG canvas that plotters draws on. All lengths in `draw` are in pixels, at 96 per inch.

use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::*;
use regex_lite::{Captures, Regex};

use crate::support::pattern::pattern;

pub const PIXELS_PER_MM: f64 = 96.0 / 25.4;
/// plotters uses integer coordinates, so it draws on a finer grid that the SVG scales down.
pub const BACKEND_UNITS_PER_PIXEL: f64 = 10.0;

// The HTML report's dark theme replaces these colours by value, so change both together.
/// The colour of text and of marks that belong to no series.
pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
/// The colour of axes and footnotes.
pub const FAINT: RGBColor = RGBColor(0x5c, 0x5c, 0x5c);
pub const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);

/// A point as `(x, y)`, or a size as `(width, height)`.
pub type Xy = (f64, f64);
/// A region to draw on. Its coordinates are backend units by default, or a panel's data.
pub type Area<'a, Coordinates = Shift> = DrawingArea<SVGBackend<'a>, Coordinates>;

/// Returns an SVG document, sized in millimetres, of what `paint` draws on a white background.
pub fn document((width, height): Xy, paint: impl FnOnce(&Area)) -> String {
    let (backend_width, backend_height) = backend_point((width, height));
    let mut svg = String::new();
    {
        let backend =
            SVGBackend::with_string(&mut svg, (backend_width as u32, backend_height as u32));
        let area = backend.into_drawing_area();
        area.fill(&WHITE).expect_drawn();
        paint(&area);
    }
    let [width, height] = [width, height].map(|side| side / PIXELS_PER_MM);
    with_plain_baselines(&svg).replacen(
        &format!(r#"width="{backend_width}" height="{backend_height}""#),
        &format!(r#"width="{width:.2}mm" height="{height:.2}mm" stroke-linejoin="round""#),
        1,
    )
}

/// Adds each text's `dy` to its `y`. plotters gives that shift in units of the font, which
/// LibreOffice ignores, so that its labels would sit too high.
fn with_plain_baselines(svg: &str) -> String {
    /// The height of an x in DejaVu Sans, as a share of the font's size.
    const EMS_PER_EX: f64 = 0.547;
    static SHIFTED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#" y="(-?\d+)" dy="([-.\d]+)(em|ex)"(.* font-size="([.\d]+)")"#));
    let with_shift_added = |found: &Captures| {
        let [y, shift, font_size] = [1, 2, 5].map(|group| found[group].parse().unwrap_or(0.0));
        let ems_per_unit = if &found[3] == "ex" { EMS_PER_EX } else { 1.0 };
        let baseline: f64 = y + shift * ems_per_unit * font_size;
        format!(r#" y="{baseline:.0}"{}"#, &found[4])
    };
    let mut plain = String::new();
    for line in svg.split_inclusive('\n') {
        if line.starts_with("<text ") {
            plain += &SHIFTED.replace(line, with_shift_added);
        } else {
            plain += line;
        }
    }
    plain
}

/// Converts a length in pixels to plotters' integer units.
pub fn backend_length(length: f64) -> i32 {
    (length * BACKEND_UNITS_PER_PIXEL).round() as i32
}

/// Converts a point in pixels to plotters' integer units.
pub fn backend_point((x, y): Xy) -> (i32, i32) {
    (backend_length(x), backend_length(y))
}

/// Returns the style of a line that is `width` pixels wide.
pub fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(backend_length(width) as u32)
}

/// Unwraps the result of a plotters call, since drawing into a string cannot fail.
pub trait ExpectDrawn<T> {
    fn expect_drawn(self) -> T;
}

impl<T, E: std::fmt::Debug> ExpectDrawn<T> for Result<T, E> {
    fn expect_drawn(self) -> T {
        self.expect("drawing into a string cannot fail")
    }
}
