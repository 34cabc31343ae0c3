//! Lines, shapes and text in pixels, on plotters' SVG back end.

use std::sync::LazyLock;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use crate::wording::shortened;

pub type Point = (f64, f64);

pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const FAINT: RGBColor = RGBColor(0x5c, 0x5c, 0x5c);
pub const GRID: RGBColor = RGBColor(0xe4, 0xe4, 0xe4);

/// plotters places things on whole numbers, so it is given this many to a pixel.
const FINENESS: f64 = 10.0;
/// plotters divides every font size by this.
const FONT_SHRINKAGE: f64 = 1.24;
const FONTS: &str = "DejaVu Sans, Verdana, sans-serif";

/// Of the regular and the bold font, in ems.
static METRICS: LazyLock<[(Charmap, GlyphMetrics); 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|bytes| {
        let font = FontRef::new(bytes).expect("the embedded fonts are sound");
        (font.charmap(), font.glyph_metrics(Size::new(1.0), LocationRef::default()))
    })
});

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
}

/// An SVG document of what `paint` draws on white.
pub fn document(width: f64, height: f64, paint: impl FnOnce(&Canvas)) -> String {
    let (width, height) = (width.ceil(), height.ceil());
    let (fine_width, fine_height) = fine((width, height));
    let mut svg = String::new();
    {
        let backend = SVGBackend::with_string(&mut svg, (fine_width as u32, fine_height as u32));
        let canvas = Canvas(backend.into_drawing_area());
        canvas.rect((0.0, 0.0), (width, height), WHITE.into());
        paint(&canvas);
    }
    let fine_size = format!(r#"width="{fine_width}" height="{fine_height}""#);
    svg.replacen(
        &fine_size,
        &format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#),
        1,
    )
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}

impl Canvas<'_> {
    pub fn line(&self, points: &[Point], colour: RGBColor, width: f64) {
        let points: Vec<_> = points.iter().copied().map(fine).collect();
        let style = colour.stroke_width((width * FINENESS) as u32);
        self.0.draw(&PathElement::new(points, style)).expect("a string has room");
    }

    pub fn dashes(&self, points: &[Point], colour: RGBColor, width: f64) {
        const DASH: f64 = 5.0;
        const PERIOD: f64 = 8.5;
        let mut travelled = 0.0;
        for pair in points.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let length = (to.0 - from.0).hypot(to.1 - from.1).max(1e-9);
            let along = |distance: f64| {
                let share = (distance / length).clamp(0.0, 1.0);
                (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
            };
            let starts = (0..).map(|dash| f64::from(dash) * PERIOD - travelled % PERIOD);
            for start in
                starts.take_while(|&start| start < length).filter(|&start| start + DASH > 0.0)
            {
                self.line(&[along(start), along(start + DASH)], colour, width);
            }
            travelled += length;
        }
    }

    pub fn polygon(&self, points: &[Point], colour: RGBAColor) {
        let points: Vec<_> = points.iter().copied().map(fine).collect();
        self.0.draw(&Polygon::new(points, colour.filled())).expect("a string has room");
    }

    pub fn rect(&self, a: Point, b: Point, colour: RGBAColor) {
        self.polygon(&[a, (b.0, a.1), b, (a.0, b.1)], colour);
    }

    /// Filled, or outlined with a line of `outline` pixels.
    pub fn circle(&self, centre: Point, radius: f64, colour: RGBColor, outline: Option<f64>) {
        let style =
            outline.map_or(colour.filled(), |width| colour.stroke_width((width * FINENESS) as u32));
        self.0
            .draw(&Circle::new(fine(centre), (radius * FINENESS) as i32, style))
            .expect("a string has room");
    }

    /// One line of text, centred on the height of `at`.
    pub fn text(&self, text: &str, at: Point, anchor: HPos, style: Type) {
        self.write(text, at, style.font().pos(Pos::new(anchor, VPos::Center)));
    }

    /// Text that reads upwards, centred on `at`.
    pub fn upright_text(&self, text: &str, at: Point, style: Type) {
        let font = style.font().pos(Pos::new(HPos::Center, VPos::Center));
        self.write(text, at, font.transform(FontTransform::Rotate270));
    }

    fn write(&self, text: &str, at: Point, font: TextStyle) {
        // XML has no way to hold these.
        let text =
            text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ");
        self.0.draw_text(&text, &font, fine(at)).expect("a string has room");
    }
}

impl Type {
    fn font(self) -> TextStyle<'static> {
        let weight = if self.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FONTS), self.size * FINENESS * FONT_SHRINKAGE, weight)
            .color(&self.colour)
    }

    /// How wide `text` is in DejaVu Sans, which is wider than the fonts that stand in for it.
    pub fn width(self, text: &str) -> f64 {
        let (letters, glyphs) = &METRICS[usize::from(self.is_bold)];
        // What the font lacks is mostly East Asian, and an em wide.
        let ems = |letter| {
            letters.map(letter).and_then(|glyph| glyphs.advance_width(glyph)).unwrap_or(1.0)
        };
        f64::from(text.chars().map(ems).sum::<f32>()) * self.size
    }

    /// `text`, with an ellipsis for its middle if it is wider than `room`. Names often differ only at the end.
    pub fn clip(self, text: &str, room: f64) -> String {
        let fitting = |letters: usize| shortened(text, letters);
        let most = text.chars().count().min(room as usize);
        (1..=most)
            .rev()
            .map(fitting)
            .find(|clipped| self.width(clipped) <= room)
            .unwrap_or_default()
    }

    /// `text` broken at spaces into at most `most` lines that fit `room`.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.clip(line, room)).collect()
    }
}
