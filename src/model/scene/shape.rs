//! The shapes and colours that boards and pieces are drawn with.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

/// Colours that colour-blind readers can tell apart (Okabe and Ito's, then two of Paul Tol's).
pub const PALETTE: [&str; 9] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#882255",
    "#999933",
];

/// Text is set at this font size and scaled down, because renderers lay out tiny fonts badly.
const LAYOUT_FONT_SIZE: f32 = 100.0;

/// A part of a [`Picture`](crate::Picture). It shows nothing until it has a fill or a stroke.
/// Points are `[x, y]` with y downwards, and colours are CSS colours.
///
/// ```
/// use ludometer::Shape;
///
/// let shapes = [
///     Shape::rect([0.0, 0.0], [3.0, 3.0]).fill("#f3ead7"),
///     Shape::line([[1.0, 0.0], [1.0, 3.0]]).stroke("black", 0.05),
///     Shape::circle([0.5, 0.5], 0.4).fill("crimson").opacity(0.8),
///     Shape::path("M1.2 1.2l.6 .6m0-.6l-.6 .6").stroke("navy", 0.1),
///     Shape::text([2.5, 2.5], 0.5, "9").fill("grey"),
/// ];
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    #[serde(flatten)]
    geometry: ShapeGeometry,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fill: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stroke: Option<(String, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opacity: Option<f32>,
}

/// The form and position of a [`Shape`]. The arrays are the stored format, which the page reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ShapeGeometry {
    /// `[left, top, width, height]`.
    Rect([f32; 4]),
    /// `[x, y, radius]`.
    Circle([f32; 3]),
    /// SVG path data.
    Path(String),
    /// `[x, y, height]`, and the text that is centred there.
    Text([f32; 3], String),
}

impl Shape {
    fn new(geometry: ShapeGeometry) -> Self {
        Self {
            geometry,
            fill: None,
            stroke: None,
            opacity: None,
        }
    }

    /// A rectangle, from its top left corner and its size.
    pub fn rect([left, top]: [f32; 2], [width, height]: [f32; 2]) -> Self {
        Self::new(ShapeGeometry::Rect([left, top, width, height]))
    }

    /// A circle, from its centre and its radius.
    pub fn circle([x, y]: [f32; 2], radius: f32) -> Self {
        Self::new(ShapeGeometry::Circle([x, y, radius]))
    }

    /// SVG path data, stroked with round ends and corners.
    pub fn path(data: impl Into<String>) -> Self {
        Self::new(ShapeGeometry::Path(data.into()))
    }

    /// Straight lines through `points`.
    pub fn line(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let points: Vec<String> = points
            .into_iter()
            .map(|[x, y]| format!("{x:.2} {y:.2}"))
            .collect();
        Self::path(format!("M{}", points.join(" ")))
    }

    /// Text centred on a point, `height` high.
    pub fn text([x, y]: [f32; 2], height: f32, text: impl Into<String>) -> Self {
        Self::new(ShapeGeometry::Text([x, y, height], text.into()))
    }

    /// Fills the shape with a colour.
    pub fn fill(self, colour: &str) -> Self {
        Self {
            fill: Some(colour.into()),
            ..self
        }
    }

    /// Draws the shape's outline with a colour and a line width.
    pub fn stroke(self, colour: &str, width: f32) -> Self {
        Self {
            stroke: Some((colour.into(), width)),
            ..self
        }
    }

    /// Sets the shape's opacity, from 0 (invisible) to 1 (the default).
    pub fn opacity(self, opacity: f32) -> Self {
        Self {
            opacity: Some(opacity),
            ..self
        }
    }

    /// The shape as an SVG element.
    pub(super) fn svg(&self) -> Markup {
        let (stroke, width) = self.stroke.clone().unzip();
        html! {
            g fill=(self.fill.as_deref().unwrap_or("none")) stroke=[stroke] stroke-width=[width] opacity=[self.opacity] {
                @match &self.geometry {
                    ShapeGeometry::Rect([x, y, width, height]) => rect x=(x) y=(y) width=(width) height=(height) {},
                    ShapeGeometry::Circle([x, y, radius]) => circle cx=(x) cy=(y) r=(radius) {},
                    ShapeGeometry::Path(data) => path d=(data) {},
                    ShapeGeometry::Text([x, y, height], words) => g
                        transform={ "translate(" (x) " " (y) ") scale(" (height / LAYOUT_FONT_SIZE) ")" }
                        font-size=(LAYOUT_FONT_SIZE) text-anchor="middle" {
                        // The outline is a text of its own below the letters, since LibreOffice ignores `paint-order`.
                        @if let Some(width) = width {
                            text y="35" fill="none" stroke-width=(width * LAYOUT_FONT_SIZE / height) { (words) }
                        }
                        text y="35" stroke="none" { (words) }
                    },
                }
            }
        }
    }
}
