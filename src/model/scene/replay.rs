//! A game as changes to a board, frame by frame. The journal and the report's page hold it as JSON.

use serde::{Deserialize, Serialize};

use super::shape::Shape;

/// A board, and a game on it as changes from each frame to the next.
///
/// Keep a replay under about 100 kB as JSON, since a page has room for 3 MB of replays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Replay {
    /// A heading such as "Worst game". The page adds the cell and the trial.
    pub title: String,
    /// The board spans from the origin to this width and height.
    pub size: [f32; 2],
    /// The background, which never changes.
    pub board: Vec<Shape>,
    /// Optional layers, drawn between the board and the pieces.
    pub overlays: Vec<Overlay>,
    /// The places where pieces can stand.
    pub spots: Vec<[f32; 2]>,
    /// The appearances that a piece can have, each drawn around the origin.
    pub looks: Vec<Vec<Shape>>,
    pub trail: Option<Trail>,
    /// The first frame sets the scene, and each later one is a step of the slider.
    pub frames: Vec<Vec<Change>>,
    /// Frames per second at normal speed. In a frame with several hops or slides, each one takes
    /// the time of a whole frame.
    pub pace: f32,
    pub moment: Option<Moment>,
    pub transcript: Option<Transcript>,
    /// The game as text for a terminal, if the captions alone would not describe it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Replay {
    /// The captions of all frames, in order.
    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.frames
            .iter()
            .flatten()
            .filter_map(|change| match change {
                Change::Say(caption) => Some(caption.as_str()),
                _ => None,
            })
    }

    /// The game as text for a terminal: its own `text`, or else its captions.
    pub fn as_text(&self) -> String {
        match &self.text {
            Some(text) => text.clone(),
            None => self.captions().collect::<Vec<_>>().join("\n"),
        }
    }
}

/// A layer of shapes that the reader can show or hide with a check box.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Overlay {
    pub name: String,
    pub shapes: Vec<Shape>,
    /// Whether the layer is visible at first.
    pub shown: bool,
}

/// A thick line through the spots most recently reached by [`Change::Advance`], such as a snake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trail {
    pub colour: String,
    pub width: f32,
    /// The appearance of the trail's front end.
    pub head: Look,
}

/// A notable frame, with a button on the page that jumps to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub label: String,
    pub frame: usize,
}

/// A game in its own notation. The report collects transcripts in the run folder as
/// `games.<extension>`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transcript {
    pub extension: String,
    pub text: String,
}

impl Transcript {
    /// The name of the file for this transcript. It is `None` unless the extension is alphanumeric,
    /// so that a journal cannot name a path outside the run folder.
    pub fn file_name(&self) -> Option<String> {
        let is_plain = self.extension.chars().all(|c| c.is_ascii_alphanumeric());
        is_plain.then(|| format!("games.{}", self.extension))
    }
}

/// The identifier of a piece. A game may number its pieces in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceId(pub usize);

/// A piece's appearance, as an index into [`Replay::looks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Look(pub usize);

/// A place on the board, as an index into [`Replay::spots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot(pub usize);

/// One change to the scene. The changes of a frame happen one after another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Shows a new piece, or moves or restyles one at once.
    Place(PieceId, Look, Spot),
    Remove(PieceId),
    /// Animates a piece along a parabola.
    Hop(PieceId, Spot),
    /// Animates a piece along a straight line.
    Slide(PieceId, Spot),
    /// Sets the number of spots that the trail covers.
    Length(usize),
    /// Sets the caption.
    Say(String),
    /// Extends the trail to a spot. This is the commonest change, so it is stored as a bare number.
    #[serde(untagged)]
    Advance(Spot),
}
