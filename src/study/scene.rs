//! Boards and replays in a form that fits any game, so that the page can show one it does not know.
//!
//! Lengths are in a game's own units, with y downwards. Colours are CSS colours.

use serde::{Deserialize, Serialize};

/// Colours that colour-blind readers can tell apart (Okabe and Ito's, then two of Paul Tol's).
pub const PALETTE: [&str; 9] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#882255",
    "#999933",
];

/// A board, and a game on it as changes from each frame to the next.
///
/// Keep one under about 100 kB as JSON: a page has room for 3 MB of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Replay {
    /// Such as "Worst game". The page adds the cell and the trial.
    pub title: String,
    /// The board spans from the origin to this width and height.
    pub size: [f32; 2],
    pub board: Vec<Shape>,
    /// Drawn between the board and the pieces, each with a check box.
    pub overlays: Vec<Overlay>,
    /// The places where pieces can stand.
    pub spots: Vec<[f32; 2]>,
    /// How pieces can look, each drawn about the origin.
    pub looks: Vec<Vec<Shape>>,
    pub trail: Option<Trail>,
    /// The first frame sets the scene, and each later one is a step of the slider.
    pub frames: Vec<Vec<Change>>,
    /// Frames a second at normal speed. A frame with several hops or slides gives each that long.
    pub pace: f32,
    pub moment: Option<Moment>,
    pub transcript: Option<Transcript>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overlay {
    pub name: String,
    pub shapes: Vec<Shape>,
    pub shown: bool,
}

/// A thick line through the spots most lately reached by [`Change::Advance`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trail {
    pub colour: String,
    pub width: f32,
    /// The look of its front end.
    pub head: usize,
}

/// A frame worth a button of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub label: String,
    pub frame: usize,
}

/// The game in its own notation. The report gathers these into the run folder as `games.<extension>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transcript {
    pub extension: String,
    pub text: String,
}

/// A piece is any number that the game likes; looks and spots are indices.
/// The changes of a frame happen one after another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Piece, look, spot: shows a new piece, or moves or restyles one at once.
    Place(usize, usize, usize),
    Remove(usize),
    /// Piece, spot: along a parabola.
    Hop(usize, usize),
    /// Piece, spot: in a straight line.
    Slide(usize, usize),
    /// How many spots the trail covers from now on.
    Length(usize),
    /// The caption from now on.
    Say(String),
    /// Leads the trail on to a spot. It is the commonest change, so it is stored as a bare number.
    #[serde(untagged)]
    Advance(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    #[serde(flatten)]
    outline: Outline,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fill: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stroke: Option<(String, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    opacity: Option<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outline {
    Rect([f32; 4]),
    Circle([f32; 3]),
    Path(String),
    Text([f32; 3], String),
}

impl Shape {
    /// A shape shows nothing until it has a [`fill`](Self::fill) or a [`stroke`](Self::stroke).
    fn new(outline: Outline) -> Self {
        Self { outline, fill: None, stroke: None, opacity: None }
    }

    pub fn rect([left, top]: [f32; 2], [width, height]: [f32; 2]) -> Self {
        Self::new(Outline::Rect([left, top, width, height]))
    }

    pub fn circle([x, y]: [f32; 2], radius: f32) -> Self {
        Self::new(Outline::Circle([x, y, radius]))
    }

    /// SVG path data, stroked with round ends and corners.
    pub fn path(data: impl Into<String>) -> Self {
        Self::new(Outline::Path(data.into()))
    }

    /// Straight lines through `points`.
    pub fn line(points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let points: Vec<String> =
            points.into_iter().map(|[x, y]| format!("{x:.2} {y:.2}")).collect();
        Self::path(format!("M{}", points.join(" ")))
    }

    /// Text centred on a point, `height` high.
    pub fn text([x, y]: [f32; 2], height: f32, text: impl Into<String>) -> Self {
        Self::new(Outline::Text([x, y, height], text.into()))
    }

    pub fn fill(self, colour: &str) -> Self {
        Self { fill: Some(colour.into()), ..self }
    }

    pub fn stroke(self, colour: &str, width: f32) -> Self {
        Self { stroke: Some((colour.into(), width)), ..self }
    }

    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity: Some(opacity), ..self }
    }
}
