//! Where a board's places are drawn. A step from one to the next is about one unit long.

use super::geometry::{BoardPoint, LineAxis};
use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::board::graph::SpaceGraph;
use crate::model::scene::Shape;

/// The distance from the centre of an outermost place to the edge of the picture.
const MARGIN: f32 = 0.6;
/// The side of a graph's space. It is less than 1, to leave room for the roads.
const SPACE_SIDE: f32 = 0.7;
/// The largest factor by which a graph is enlarged so that its closest spaces do not touch.
const MAX_SPREAD: f32 = 4.0;

/// The positions of a board's places in a picture.
pub struct BoardLayout {
    /// The centre of each place.
    pub spots: Vec<BoardPoint>,
    /// The width and the height of the picture.
    pub size: BoardPoint,
    /// The side of a place's square.
    pub tile: f32,
}

impl BoardLayout {
    /// Lays out a board. If `columns` is given, its places zigzag in that many columns.
    pub fn new(board: &LaddersBoard, columns: Option<u32>) -> Self {
        let positions = (0..board.places())
            .map(|place| board.position(place, columns))
            .collect::<Vec<_>>();
        let (step, tile) = match board {
            LaddersBoard::Track(_) => (1.0, 1.0),
            LaddersBoard::Graph(graph) => (step(graph, &positions), SPACE_SIDE),
        };
        let position = |place: u32| positions[place as usize].map(|coordinate| coordinate / step);
        let extreme = |pick: fn(f32, f32) -> f32| {
            let corner = board
                .drawn_places()
                .map(position)
                .reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
            corner.expect("a board has places")
        };
        let low = extreme(f32::min);
        let high = extreme(f32::max);
        let shifted = |point: BoardPoint| [0, 1].map(|axis| point[axis] - low[axis] + MARGIN);
        let spots = (0..board.places())
            .map(|place| shifted(position(place)))
            .collect();
        Self {
            spots,
            size: shifted(high).map(|length| length + MARGIN),
            tile,
        }
    }

    pub fn spot(&self, place: u32) -> BoardPoint {
        self.spots[place as usize]
    }

    /// The squares of these places, as one shape.
    pub fn tiles(&self, places: impl IntoIterator<Item = u32>) -> Shape {
        let side = self.tile;
        let square = |place| {
            let [left, top] = self.spot(place).map(|middle| middle - side / 2.0);
            format!("M{left:.2} {top:.2}h{side}v{side}h-{side}z")
        };
        Shape::path(places.into_iter().map(square).collect::<String>())
    }
}

/// The distance between the closest spaces, which becomes one unit of the picture. This lets a
/// board file use coordinates in any unit.
fn step(graph: &SpaceGraph, positions: &[BoardPoint]) -> f32 {
    let gap = |a: BoardPoint, b: BoardPoint| (a[0] - b[0]).abs().max((a[1] - b[1]).abs());
    let roads = graph
        .roads()
        .map(|(from, to)| gap(positions[from as usize], positions[to as usize]));
    let mut lengths: Vec<_> = roads
        .filter(|&length| length > LineAxis::MIN_LENGTH)
        .collect();
    lengths.sort_by(f32::total_cmp);
    let median = lengths.get(lengths.len() / 2).copied().unwrap_or(1.0);
    let pairs =
        (0..positions.len()).flat_map(|a| (0..a).map(move |b| gap(positions[a], positions[b])));
    pairs
        .filter(|&gap| gap > LineAxis::MIN_LENGTH)
        .fold(median, f32::min)
        .max(median / MAX_SPREAD)
}
