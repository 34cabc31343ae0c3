//! A still picture of a game, and a replay made of a series of them.

use std::collections::HashMap;

use super::replay::{Change, Look, Moment, PieceId, Replay, Spot};
use super::shape::Shape;

/// The playback speed of a replay made of pictures, which has one move in each frame.
const FRAMES_PER_SECOND: f32 = 2.0;

/// One position of a game, as shapes. Lengths are in any unit, from the top left.
///
/// ```
/// use ludometer::{Picture, Shape};
///
/// let board = Shape::rect([0.0, 0.0], [7.0, 6.0]).fill("navy");
/// let disc = Shape::circle([3.5, 5.5], 0.4).fill("gold");
/// let picture = Picture::new([7.0, 6.0], [board, disc]);
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    size: [f32; 2],
    shapes: Vec<Shape>,
}

impl Picture {
    /// Creates a picture whose `size` is `[width, height]`. Later shapes cover earlier ones.
    pub fn new(size: [f32; 2], shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            size,
            shapes: shapes.into_iter().collect(),
        }
    }

    /// A replay with no frames, whose board is this picture.
    pub(crate) fn into_board(self) -> Replay {
        Replay {
            size: self.size,
            board: self.shapes,
            pace: FRAMES_PER_SECOND,
            ..Replay::default()
        }
    }
}

impl Replay {
    /// A replay with one frame for each picture and its caption. The nth shape of every picture is
    /// treated as piece n, so a frame holds only the shapes that differ from the previous picture.
    pub fn from_pictures(captioned_pictures: Vec<(Picture, String)>) -> Self {
        let mut replay = Self {
            spots: vec![[0.0; 2]],
            pace: FRAMES_PER_SECOND,
            ..Self::default()
        };
        // Shapes hold floats and cannot be hashed, so their debug text is the key.
        let mut look_by_shape = HashMap::new();
        let mut previous_looks = Vec::new();
        for (picture, caption) in captioned_pictures {
            replay.size = [0, 1].map(|axis| replay.size[axis].max(picture.size[axis]));
            let mut looks = Vec::new();
            for shape in picture.shapes {
                let look = look_by_shape
                    .entry(format!("{shape:?}"))
                    .or_insert_with(|| {
                        replay.looks.push(vec![shape]);
                        Look(replay.looks.len() - 1)
                    });
                looks.push(*look);
            }
            let mut frame = changes_between(&previous_looks, &looks);
            frame.push(Change::Say(caption));
            replay.frames.push(frame);
            previous_looks = looks;
        }
        replay.moment = Some(Moment {
            label: "The end".to_owned(),
            frame: replay.frames.len().saturating_sub(1),
        });
        replay
    }
}

/// The changes that turn one picture into the next, given the look of each piece in both. Shapes
/// carry their own coordinates, so every piece stands on the one spot at the origin.
fn changes_between(before: &[Look], after: &[Look]) -> Vec<Change> {
    let mut changes = Vec::new();
    for (piece, &look) in after.iter().enumerate() {
        if before.get(piece) != Some(&look) {
            changes.push(Change::Place(PieceId(piece), look, Spot(0)));
        }
    }
    for piece in after.len()..before.len() {
        changes.push(Change::Remove(PieceId(piece)));
    }
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_holds_only_what_changed() {
        let still = |colours: &[&str]| {
            let discs = colours
                .iter()
                .map(|colour| Shape::circle([0.0; 2], 1.0).fill(colour));
            (Picture::new([2.0; 2], discs), String::new())
        };
        let replay = Replay::from_pictures(vec![
            still(&["red", "blue"]),
            still(&["red", "red"]),
            still(&["red"]),
        ]);
        let say = || Change::Say(String::new());
        assert_eq!(replay.looks.len(), 2);
        assert_eq!(
            replay.frames[1],
            [Change::Place(PieceId(1), Look(0), Spot(0)), say()]
        );
        assert_eq!(replay.frames[2], [Change::Remove(PieceId(1)), say()]);
    }
}
