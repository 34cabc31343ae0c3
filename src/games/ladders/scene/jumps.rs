//! How snakes and ladders look.

use super::geometry::Axis;
use crate::model::scene::Shape;

const WOOD: [&str; 2] = ["#5e3a17", "#c8904f"];
/// Skin, and markings.
const SNAKES: [[&str; 2]; 4] = [
    ["#4f9a3c", "#f2e86b"],
    ["#d9534f", "#ffe2b8"],
    ["#3f86c4", "#d5ecff"],
    ["#9467bd", "#f4dcff"],
];
const OUTLINE: &str = "#2b2b2b";

pub fn ladder(axis: &Axis) -> Vec<Shape> {
    const HALF_WIDTH: f32 = 0.12;
    let rail = |across| format!("M{} {}", axis.at(0.0, across), axis.at(axis.length, across));
    let count = (axis.length / 0.27).clamp(2.0, 40.0) as u8;
    let rung = |index| {
        let along = axis.length * (f32::from(index) + 0.5) / f32::from(count);
        format!(
            "M{} {}",
            axis.at(along, -HALF_WIDTH),
            axis.at(along, HALF_WIDTH)
        )
    };
    let rails = String::from_iter([-HALF_WIDTH, HALF_WIDTH].map(rail));
    vec![
        Shape::path(String::from_iter((0..count).map(rung))).stroke(WOOD[0], 0.04),
        Shape::path(&rails).stroke(WOOD[0], 0.07),
        Shape::path(rails).stroke(WOOD[1], 0.035),
    ]
}

/// A body that winds and tapers, and its head, where the jump begins. `number` gives its colours.
pub fn snake(axis: &Axis, number: usize) -> (Vec<Shape>, Vec<Shape>) {
    let [skin, markings] = SNAKES[number % SNAKES.len()];
    let bends = (axis.length / 0.95).clamp(2.0, 12.0) as u8;
    let sway = if number.is_multiple_of(2) {
        0.36
    } else {
        -0.36
    };
    // A curve for each bend, along the middle or, with a `side`, an edge.
    let knot = |halves: u8, side: f32| {
        let share = f32::from(halves) / f32::from(2 * bends);
        let middle = [0.0, sway, 0.0, -sway][usize::from(halves % 4)];
        axis.at(
            share * axis.length,
            middle + side * 0.105 * (1.03 - share.powi(3)),
        )
    };
    let down = |side: f32, bends: u8| {
        let curves = (0..bends)
            .map(|bend| format!("Q{} {}", knot(2 * bend + 1, side), knot(2 * bend + 2, side)));
        format!("M{}{}", knot(0, side), String::from_iter(curves))
    };
    let up = (0..bends)
        .rev()
        .map(|bend| format!("Q{} {}", knot(2 * bend + 1, -1.0), knot(2 * bend, -1.0)));
    let spot = |quarters: u8| {
        let share = f32::from(quarters % 4) / 4.0;
        let middle = sway * 2.0 * share * (1.0 - share) * if quarters % 8 < 4 { 1.0 } else { -1.0 };
        format!(
            "M{}h0",
            axis.at(
                axis.length * f32::from(quarters) / f32::from(4 * bends),
                middle
            )
        )
    };
    // The head points back along the first bend.
    let head = Axis::new(
        axis.point(0.0, 0.0),
        axis.point(-axis.length / f32::from(2 * bends), -sway),
    );
    let at = |along, across| head.at(along, across);
    let skull = format!(
        "M{}C{} {} {}C{} {} {}z",
        at(-0.17, 0.0),
        at(-0.17, 0.27),
        at(0.2, 0.14),
        at(0.2, 0.0),
        at(0.2, -0.14),
        at(-0.17, -0.27),
        at(-0.17, 0.0)
    );
    let tongue = format!(
        "M{} {} {}M{} {}",
        at(0.18, 0.0),
        at(0.28, 0.0),
        at(0.34, 0.04),
        at(0.28, 0.0),
        at(0.34, -0.04)
    );
    let eyes = format!("M{}h0M{}h0", at(0.04, -0.07), at(0.04, 0.07));
    let body = vec![
        Shape::path(down(1.0, bends) + &String::from_iter(up) + "z")
            .fill(skin)
            .stroke(OUTLINE, 0.014),
        Shape::path(String::from_iter((2..(4 * bends) * 5 / 6).map(spot))).stroke(markings, 0.06),
    ];
    let face = vec![
        Shape::path(tongue).stroke("#c1121f", 0.022),
        Shape::path(skull).fill(skin).stroke(OUTLINE, 0.014),
        Shape::path(&eyes).stroke("#fff", 0.08),
        Shape::path(eyes).stroke(OUTLINE, 0.04),
    ];
    (body, face)
}
