//! How a board looks: its spaces, roads, names and pieces.

use super::geometry::{Axis, Point};
use super::jumps::{ladder, snake};
use super::layout::Layout;
use super::roads::road;
use crate::games::ladders::board::Board;
use crate::games::ladders::board::graph::{BONUS_PIPS, Graph, PowerUp, Space};
use crate::model::scene::Shape;
use crate::report::render::fonts;

const INK: &str = "#222";
const PAPER: &str = "#fff";
const TILES: [&str; 2] = ["#fdf8ea", "#efe3c2"];
const START: &str = "#cdeccf";
const GOAL: &str = "#f0e442";
const RULE: &str = "#8a8475";
const ROAD: &str = "#555";
const POWER_UP: &str = "#cfe8f7";
const EVENT: &str = "#f7d3c4";
/// Of a name, as a share of its tile.
const LETTERING: f32 = 0.27;

pub fn board(board: &Board, layout: &Layout) -> Vec<Shape> {
    let tiles = |keep: &dyn Fn(u32) -> bool, colour| {
        layout
            .tiles(board.drawn_places().filter(|&place| keep(place)))
            .fill(colour)
            .stroke(RULE, 0.015)
    };
    let mut shapes = vec![
        Shape::rect([0.0, 0.0], layout.size).fill(PAPER),
        tiles(&|_| true, TILES[0]),
    ];
    match board {
        Board::Track(_) => shapes.push(tiles(&|place| place % 2 == 1, TILES[1])),
        Board::Graph(graph) => {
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
    // Below the middle of each square, to keep clear of its name.
    let end = |place| {
        [
            layout.spot(place)[0],
            layout.spot(place)[1] + 0.13 * layout.tile,
        ]
    };
    shapes.extend(
        ladders
            .iter()
            .flat_map(|jump| ladder(&Axis::new(end(jump.from), end(jump.to)))),
    );
    let drawn = (0..)
        .zip(&snakes)
        .map(|(nth, it)| snake(&Axis::new(end(it.from), end(it.to)), nth));
    // No body may hide a head, which shows where a snake bites.
    let (bodies, heads): (Vec<_>, Vec<_>) = drawn.unzip();
    shapes.extend(bodies.into_iter().chain(heads).flatten());
    if let Board::Graph(graph) = board {
        shapes.extend(roads(graph, layout));
    }
    shapes.extend(
        board
            .drawn_places()
            .flat_map(|place| lettering(board, layout, place)),
    );
    shapes
}

fn roads(graph: &Graph, layout: &Layout) -> [Shape; 2] {
    let (mut lines, mut heads) = (String::new(), String::new());
    for (number, (from, to)) in graph.roads().enumerate() {
        let points = road(layout, from, to, number);
        lines += &format!(
            "M{}",
            Vec::from_iter(points.iter().map(|[x, y]| format!("{x:.2} {y:.2}"))).join(" ")
        );
        let back = Axis::new(points[points.len() - 1], points[points.len() - 2]);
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

/// A place's name, and below it whatever else is to be said of it.
fn lettering(board: &Board, layout: &Layout, place: u32) -> Vec<Shape> {
    let ([x, y], tile) = (layout.spot(place), layout.tile);
    let mut words = if let Board::Graph(graph) = board {
        legend(graph.space(place))
    } else {
        Vec::new()
    };
    words.extend((place == board.start().place).then(|| "Start".to_owned()));
    words.extend(board.is_goal(place).then(|| "Finish".to_owned()));
    // The outline keeps it legible where a snake or a ladder runs under it.
    let line = |text: &str, at: Point, most: f32| {
        let ems: f64 = text
            .chars()
            .map(|letter| fonts::advance(letter, false))
            .sum();
        let height = most.min(0.92 * tile / ems as f32);
        Shape::text(at, height, text.replace(['\u{fffe}', '\u{ffff}'], " "))
            .fill(INK)
            .stroke(TILES[0], 0.22 * height)
    };
    let name = line(
        &board.name(place),
        [x, y - 0.31 * tile],
        LETTERING * tile.max(0.8),
    );
    let below = (0u8..).zip(&words).map(|(row, word)| {
        line(
            word,
            [x, y + tile * (0.08 + 0.24 * f32::from(row))],
            0.23 * tile,
        )
    });
    [name].into_iter().chain(below).collect()
}

/// What a space's power-up and event say, a line at a time.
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

/// Each seat keeps to its own part of a space, so that no piece hides another.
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
