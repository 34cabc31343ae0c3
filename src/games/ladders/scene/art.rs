//! Draws a board: its spaces, roads, labels and pieces. Lengths are in the units of a
//! [`BoardLayout`].

use super::geometry::{BoardPoint, LineAxis};
use super::jumps::{ladder, snake};
use super::layout::BoardLayout;
use super::roads::road;
use super::spot_index::SpotIndex;
use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::board::graph::{BONUS_PIPS, PowerUp, Space, SpaceGraph};
use crate::model::scene::Shape;
use crate::support::font;

const INK: &str = "#222";
const PAPER: &str = "#fff";
/// The two alternating colours of a track's squares.
const TILES: [&str; 2] = ["#fdf8ea", "#efe3c2"];
const START: &str = "#cdeccf";
const GOAL: &str = "#f0e442";
/// The colour of the lines between squares.
const GRID_LINE: &str = "#8a8475";
const ROAD: &str = "#555";
const POWER_UP: &str = "#cfe8f7";
const EVENT: &str = "#f7d3c4";
/// The height of a place's name, as a share of its tile.
const NAME_HEIGHT: f32 = 0.27;
/// The pips on each face of a die, on a grid from -1 to 1.
#[rustfmt::skip]
const PIPS: [&[BoardPoint]; 6] = [
    &[[0.0, 0.0]],
    &[[-1.0, 1.0], [1.0, -1.0]],
    &[[-1.0, 1.0], [0.0, 0.0], [1.0, -1.0]],
    &[[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]],
    &[[-1.0, -1.0], [-1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [1.0, 1.0]],
    &[[-1.0, -1.0], [-1.0, 0.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 0.0], [1.0, 1.0]],
];

/// All the shapes of a board, from back to front.
pub fn board(board: &LaddersBoard, layout: &BoardLayout) -> Vec<Shape> {
    let tiles = |keep: &dyn Fn(u32) -> bool, colour| {
        layout
            .tiles(board.drawn_places().filter(|&place| keep(place)))
            .fill(colour)
            .stroke(GRID_LINE, 0.015)
    };
    let mut shapes = vec![
        Shape::rect([0.0, 0.0], layout.size).fill(PAPER),
        tiles(&|_| true, TILES[0]),
    ];
    match board {
        LaddersBoard::Track(_) => shapes.push(tiles(&|place| place % 2 == 1, TILES[1])),
        LaddersBoard::Graph(graph) => {
            shapes.push(tiles(
                &|place| graph.space(place).power_up.is_some(),
                POWER_UP,
            ));
            shapes.push(tiles(&|place| graph.space(place).event.is_some(), EVENT));
        }
    }
    shapes.push(tiles(&|place| place == board.start().place, START));
    shapes.push(tiles(&|place| board.is_goal(place), GOAL));
    let (snakes, ladders): (Vec<_>, Vec<_>) =
        board.jumps().into_iter().partition(|jump| jump.is_snake);
    // A jump ends below the middle of its square, to keep clear of the square's name.
    let end = |place| {
        [
            layout.spot(place)[0],
            layout.spot(place)[1] + 0.13 * layout.tile,
        ]
    };
    shapes.extend(
        ladders
            .iter()
            .flat_map(|jump| ladder(&LineAxis::new(end(jump.from), end(jump.to)))),
    );
    // Heads show where snakes start, so they are drawn over all the bodies.
    let mut heads = Vec::new();
    for (number, jump) in snakes.iter().enumerate() {
        let drawn = snake(&LineAxis::new(end(jump.from), end(jump.to)), number);
        shapes.extend(drawn.body);
        heads.extend(drawn.head);
    }
    shapes.extend(heads);
    if let LaddersBoard::Graph(graph) = board {
        shapes.extend(roads(graph, layout));
    }
    shapes.extend(
        board
            .drawn_places()
            .flat_map(|place| labels(board, layout, place)),
    );
    shapes
}

/// A graph's roads, as one shape for the lines and one for the arrowheads.
fn roads(graph: &SpaceGraph, layout: &BoardLayout) -> [Shape; 2] {
    let mut lines = String::new();
    let mut heads = String::new();
    let index = SpotIndex::new(&layout.spots);
    for (number, (from, to)) in graph.roads().enumerate() {
        let points = road(layout, &index, from, to, number);
        lines += &format!(
            "M{}",
            points
                .iter()
                .map(|[x, y]| format!("{x:.2} {y:.2}"))
                .collect::<Vec<_>>()
                .join(" ")
        );
        let back = LineAxis::new(points[points.len() - 1], points[points.len() - 2]);
        heads += &format!(
            "M{} {} {}z",
            back.at(0.0, 0.0),
            back.at(0.14, 0.065),
            back.at(0.14, -0.065)
        );
    }
    [
        Shape::path(lines).stroke(ROAD, 0.025),
        Shape::path(heads).fill(ROAD),
    ]
}

/// A place's name, with its power-up, event and role written below it.
fn labels(board: &LaddersBoard, layout: &BoardLayout, place: u32) -> Vec<Shape> {
    let [x, y] = layout.spot(place);
    let tile = layout.tile;
    let mut words = if let LaddersBoard::Graph(graph) = board {
        legend(graph.space(place))
    } else {
        Vec::new()
    };
    if place == board.start().place {
        words.push("Start".to_owned());
    }
    if board.is_goal(place) {
        words.push("Finish".to_owned());
    }

    let name_height = NAME_HEIGHT * tile.max(0.8);
    let mut shapes = vec![fitted_text(
        &board.name(place),
        [x, y - 0.31 * tile],
        name_height,
        tile,
    )];
    for (row, word) in (0u8..).zip(&words) {
        let at = [x, y + tile * (0.08 + 0.24 * f32::from(row))];
        shapes.push(fitted_text(word, at, 0.23 * tile, tile));
    }
    shapes
}

/// A line of text, shrunk from `max_height` if necessary to fit the width of a `tile`.
/// It has an outline, so that it stays legible over a snake or a ladder.
fn fitted_text(text: &str, at: BoardPoint, max_height: f32, tile: f32) -> Shape {
    let ems: f64 = text
        .chars()
        .map(|letter| font::letter_width(letter, false))
        .sum();
    let height = max_height.min(0.92 * tile / ems as f32);
    // XML does not allow these two characters.
    let text = text.replace(['\u{fffe}', '\u{ffff}'], " ");
    Shape::text(at, height, text)
        .fill(INK)
        .stroke(TILES[0], 0.22 * height)
}

/// The labels for a space's power-up and event, one per line.
fn legend(space: &Space) -> Vec<String> {
    let power_up = space.power_up.map(|power_up| match power_up {
        PowerUp::Shield => "shield".to_owned(),
        PowerUp::Bonus => format!("+{BONUS_PIPS} pips"),
        PowerUp::ExtraRoll => "+1 roll".to_owned(),
    });
    power_up
        .into_iter()
        .chain(space.event.map(|_| "−1 turn".to_owned()))
        .collect()
}

/// Draws a seat's piece. Each seat has its own part of a space, so that no piece hides another.
pub fn piece(seat: usize, players: usize, colour: &str) -> Vec<Shape> {
    let (across, radius) = if players > 4 { (4, 0.125) } else { (2, 0.19) };
    let column = (seat % across) as f32 - (across - 1) as f32 / 2.0;
    let centre = [1.8 * radius * column, 0.26 * (seat / across) as f32];
    vec![
        Shape::circle(centre, radius)
            .fill(colour)
            .stroke("#fff", 0.035),
        Shape::text(centre, 1.15 * radius, (seat + 1).to_string()).fill("#fff"),
    ]
}

/// Draws a die whose sides are `side` long. It shows `value` as pips if a die has such a face, and
/// otherwise as a number.
pub fn die(value: u8, [x, y]: BoardPoint, side: f32, colour: &str) -> Vec<Shape> {
    let corner = [x - side / 2.0, y - side / 2.0];
    let face = Shape::rect(corner, [side; 2]).fill(PAPER);
    let mut shapes = vec![face.stroke(colour, 0.09 * side)];
    let Some(pips) = PIPS.get(usize::from(value).wrapping_sub(1)) else {
        shapes.push(Shape::text([x, y], 0.48 * side, value.to_string()).fill(colour));
        return shapes;
    };
    for [across, down] in *pips {
        let centre = [x + 0.25 * side * across, y + 0.25 * side * down];
        shapes.push(Shape::circle(centre, 0.095 * side).fill(colour));
    }
    shapes
}
