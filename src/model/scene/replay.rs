//! A game as changes to a board, frame by frame. Its JSON is what the journal and the page hold.

use serde::{Deserialize, Serialize};

use super::shape::Shape;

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
    /// The game for a terminal, where its captions would not do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Replay {
    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.frames
            .iter()
            .flatten()
            .filter_map(|change| match change {
                Change::Say(caption) => Some(caption.as_str()),
                _ => None,
            })
    }

    pub fn as_text(&self) -> String {
        self.text
            .clone()
            .unwrap_or_else(|| Vec::from_iter(self.captions()).join("\n"))
    }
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
    pub head: Look,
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

impl Transcript {
    /// `None` if a journal gives an extension that could lead elsewhere.
    pub fn file_name(&self) -> Option<String> {
        let is_plain = self
            .extension
            .chars()
            .all(|sign| sign.is_ascii_alphanumeric());
        is_plain.then(|| format!("games.{}", self.extension))
    }
}

/// A piece, by any number that the game likes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceId(pub usize);

/// One of [`Replay::looks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Look(pub usize);

/// One of [`Replay::spots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot(pub usize);

/// The changes of a frame happen one after another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Shows a new piece, or moves or restyles one at once.
    Place(PieceId, Look, Spot),
    Remove(PieceId),
    /// Along a parabola.
    Hop(PieceId, Spot),
    /// In a straight line.
    Slide(PieceId, Spot),
    /// How many spots the trail covers from now on.
    Length(usize),
    /// The caption from now on.
    Say(String),
    /// Leads the trail on to a spot. It is the commonest change, so it is stored as a bare number.
    #[serde(untagged)]
    Advance(Spot),
}
