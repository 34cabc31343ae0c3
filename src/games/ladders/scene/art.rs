//! How a board looks: its spaces, roads, snakes, ladders and pieces. A step is about one unit long.

use crate::games::ladders::board::Board;
use crate::games::ladders::board::graph::{BONUS_PIPS, Graph, PowerUp, Space};
use crate::scene::Shape;

type Point = [f32; 2];

const MARGIN: f32 = 0.6;
const INK: &str = "#333";
const PAPER: &str = "#fffdf7";
const TILES: [&str; 2] = ["#f7f1e1", "#efe7d0"];
const GOAL: &str = "#f0e442";
const ROAD: &str = "#8a8475";
const LADDER: &str = "#8c5a2b";
const SNAKE: &str = "#5b8c3a";
const POWER_UP: &str = "#cfe8f7";
const EVENT: &str = "#f7d3c4";

/// Where each place is drawn.
pub struct Layout {
    pub spots: Vec<Point>,
    pub size: Point,
    /// The side of a place's square. A graph's are smaller, to leave room for the roads.
    tile: f32,
}

impl Layout {
    pub fn of(board: &Board) -> Self {
        let (step, tile) = match board {
            Board::Track(_) => (1.0, 1.0),
            Board::Graph(graph) => (usual_step(graph), 0.72),
        };
        let position = |place| board.position(place).map(|coordinate| coordinate / step);
        let extreme = |pick: fn(f32, f32) -> f32| {
            let corner = board
                .drawn_places()
                .map(position)
                .reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
            corner.expect("a board has places")
        };
        let (low, high) = (extreme(f32::min), extreme(f32::max));
        let shifted = |point: Point| [0, 1].map(|axis| point[axis] - low[axis] + MARGIN);
        let spots = (0..board.places()).map(|place| shifted(position(place))).collect();
        Self { spots, size: shifted(high).map(|length| length + MARGIN), tile }
    }

    pub fn spot(&self, place: u32) -> Point {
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

/// The median length of a road, so that coordinates may be in any unit.
fn usual_step(graph: &Graph) -> f32 {
    let mut lengths: Vec<f32> = roads(graph)
        .map(|(from, to)| Axis::new(graph.space(from).at, graph.space(to).at).length)
        .collect();
    lengths.retain(|&length| length > Axis::SHORTEST);
    lengths.sort_by(f32::total_cmp);
    lengths.get(lengths.len() / 2).copied().unwrap_or(1.0)
}

fn roads(graph: &Graph) -> impl Iterator<Item = (u32, u32)> {
    (0..).zip(&graph.spaces).flat_map(|(from, space)| space.next.iter().map(move |&to| (from, to)))
}

pub fn board(board: &Board, layout: &Layout) -> Vec<Shape> {
    let mut shapes = vec![Shape::rect([0.0, 0.0], layout.size).fill(PAPER)];
    match board {
        Board::Track(_) => shapes.extend((0..).zip(TILES).map(|(parity, colour)| {
            layout.tiles(board.drawn_places().filter(|place| place % 2 == parity)).fill(colour)
        })),
        Board::Graph(graph) => shapes.extend(spaces(graph, layout)),
    }
    shapes
        .push(layout.tiles(board.drawn_places().filter(|&place| board.is_goal(place))).fill(GOAL));
    for jump in board.jumps() {
        let axis = Axis::new(layout.spot(jump.from), layout.spot(jump.to));
        shapes.extend(if jump.is_snake { snake(&axis) } else { ladder(&axis) });
    }
    for place in board.drawn_places() {
        let [x, y] = layout.spot(place);
        // The outline keeps a name legible where a snake or a ladder runs under it.
        let name = board.name(place);
        let height = (1.7 * layout.tile / name.chars().count() as f32).min(0.22);
        let name = Shape::text([x, y - 0.31 * layout.tile], height, name);
        shapes.push(name.fill(INK).stroke(TILES[0], 0.27 * height));
    }
    shapes
}

/// A graph's roads with their arrows, and its spaces with what lies on them.
fn spaces(graph: &Graph, layout: &Layout) -> Vec<Shape> {
    let road = |(from, to)| {
        let axis = Axis::new(layout.spot(from), layout.spot(to));
        let at = |along, across| axis.at(axis.length / 2.0 + along, across);
        let (start, end) = (axis.at(0.0, 0.0), axis.at(axis.length, 0.0));
        format!("M{start} {end}M{} {} {}", at(-0.03, -0.08), at(0.06, 0.0), at(-0.03, 0.08))
    };
    let mut shapes = vec![
        Shape::path(roads(graph).map(road).collect::<String>()).stroke(ROAD, 0.035),
        layout.tiles(0..graph.spaces.len() as u32).fill(TILES[0]).stroke(ROAD, 0.02),
    ];
    for (place, space) in (0..).zip(&graph.spaces) {
        let [x, y] = layout.spot(place);
        let words = legend(space);
        if !words.is_empty() {
            let colour = if space.event.is_some() { EVENT } else { POWER_UP };
            shapes.push(layout.tiles([place]).fill(colour).stroke(ROAD, 0.02));
        }
        let line = |(row, word): (u8, &String)| {
            Shape::text([x, y + 0.04 + 0.17 * f32::from(row)], 0.16, word).fill(INK)
        };
        shapes.extend((0..).zip(&words).map(line));
    }
    shapes
}

/// What a space's power-up and event say, a line at a time.
fn legend(space: &Space) -> Vec<String> {
    let power_up = space.power_up.map(|power_up| match power_up {
        PowerUp::Shield => "shield".to_owned(),
        PowerUp::Bonus => format!("+{BONUS_PIPS} pips"),
        PowerUp::ExtraRoll => "+1 roll".to_owned(),
    });
    power_up.into_iter().chain(space.event.map(|_| "−1 turn".to_owned())).collect()
}

fn ladder(axis: &Axis) -> Vec<Shape> {
    const HALF_WIDTH: f32 = 0.1;
    let rail = |across| format!("M{} {}", axis.at(0.0, across), axis.at(axis.length, across));
    let rungs = (axis.length / 0.28).clamp(1.0, 24.0) as u8;
    let rung = |index| {
        let along = axis.length * (f32::from(index) + 0.5) / f32::from(rungs);
        format!("M{} {}", axis.at(along, -HALF_WIDTH), axis.at(along, HALF_WIDTH))
    };
    let data: String =
        [-HALF_WIDTH, HALF_WIDTH].map(rail).into_iter().chain((0..rungs).map(rung)).collect();
    vec![Shape::path(data).stroke(LADDER, 0.04).opacity(0.85)]
}

/// A body that winds and tapers from the head, where the jump begins.
fn snake(axis: &Axis) -> Vec<Shape> {
    const SWAY: f32 = 0.3;
    let bends = (axis.length / 0.9).clamp(2.0, 12.0) as u8;
    let edge = |halves: u8, side: f32| {
        let share = f32::from(halves) / f32::from(2 * bends);
        let sway = [0.0, SWAY, 0.0, -SWAY][usize::from(halves % 4)];
        axis.at(share * axis.length, sway + side * 0.085 * (1.05 - share * share))
    };
    let down =
        (0..bends).map(|bend| format!("Q{} {}", edge(2 * bend + 1, 1.0), edge(2 * bend + 2, 1.0)));
    let up = (0..bends)
        .rev()
        .map(|bend| format!("Q{} {}", edge(2 * bend + 1, -1.0), edge(2 * bend, -1.0)));
    let body = format!("M{}{}{}z", edge(0, 1.0), down.collect::<String>(), up.collect::<String>());
    let eyes = format!("M{}h0M{}h0", axis.at(-0.03, -0.055), axis.at(-0.03, 0.055));
    vec![
        Shape::path(body).fill(SNAKE).opacity(0.85),
        Shape::circle(axis.start, 0.14).fill(SNAKE),
        Shape::path(eyes).stroke("#fff", 0.055),
    ]
}

/// Each seat keeps to its own part of a space, so that no piece hides another.
pub fn piece(seat: usize, colour: &str) -> Vec<Shape> {
    let centre = [[-0.17, 0.0], [0.17, 0.0], [-0.17, 0.26], [0.17, 0.26]][seat];
    vec![
        Shape::circle(centre, 0.19).fill(colour).stroke("#fff", 0.035),
        Shape::text(centre, 0.22, (seat + 1).to_string()).fill("#fff"),
    ]
}

/// Coordinates along and across the line from one point to another.
struct Axis {
    start: Point,
    direction: Point,
    length: f32,
}

impl Axis {
    const SHORTEST: f32 = 1e-4;

    fn new(start: Point, end: Point) -> Self {
        let [across, down] = [end[0] - start[0], end[1] - start[1]];
        let length = (across * across + down * down).sqrt().max(Self::SHORTEST);
        Self { start, direction: [across / length, down / length], length }
    }

    /// A point as SVG path data.
    fn at(&self, along: f32, across: f32) -> String {
        let ([x, y], [dx, dy]) = (self.start, self.direction);
        format!("{:.2} {:.2}", x + along * dx - across * dy, y + along * dy + across * dx)
    }
}
