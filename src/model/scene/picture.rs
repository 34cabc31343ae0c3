//! A still picture of a game, and a replay made of a series of them.

use std::collections::HashMap;

use super::replay::{Change, Look, Moment, PieceId, Replay, Spot};
use super::shape::Shape;

const FRAMES_A_SECOND: f32 = 2.0;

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
    /// `size` is the width and the height. Later shapes cover earlier ones.
    pub fn new(size: [f32; 2], shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            size,
            shapes: shapes.into_iter().collect(),
        }
    }
}

impl Replay {
    /// A frame for each picture, with its caption. The nth shape of each is piece n, so a frame
    /// holds only the shapes that differ from those before.
    pub fn of_pictures(stills: Vec<(Picture, String)>) -> Self {
        let mut replay = Self {
            spots: vec![[0.0; 2]],
            pace: FRAMES_A_SECOND,
            ..Self::default()
        };
        let mut known = HashMap::new();
        let mut shown: Vec<Look> = Vec::new();
        for (picture, caption) in stills {
            replay.size = [0, 1].map(|axis| replay.size[axis].max(picture.size[axis]));
            let look = |shape: Shape| {
                *known.entry(format!("{shape:?}")).or_insert_with(|| {
                    replay.looks.push(vec![shape]);
                    Look(replay.looks.len() - 1)
                })
            };
            let looks: Vec<Look> = picture.shapes.into_iter().map(look).collect();
            let changes =
                (0..looks.len().max(shown.len())).filter_map(|piece| match looks.get(piece) {
                    same if same == shown.get(piece) => None,
                    Some(&look) => Some(Change::Place(PieceId(piece), look, Spot(0))),
                    None => Some(Change::Remove(PieceId(piece))),
                });
            replay
                .frames
                .push(changes.chain([Change::Say(caption)]).collect());
            shown = looks;
        }
        let frame = replay.frames.len().saturating_sub(1);
        Self {
            moment: Some(Moment {
                label: "The end".to_owned(),
                frame,
            }),
            ..replay
        }
    }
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
        let replay = Replay::of_pictures(vec![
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
