//! Draws snakes and ladders as SVG paths. Lengths are in squares.

use super::geometry::LineAxis;
use crate::model::scene::Shape;

/// The dark and the light colour of a ladder.
const WOOD: [&str; 2] = ["#5e3a17", "#c8904f"];
/// The colours of successive snakes: the skin, and then the markings.
const SNAKES: [[&str; 2]; 4] = [
    ["#4f9a3c", "#f2e86b"],
    ["#d9534f", "#ffe2b8"],
    ["#3f86c4", "#d5ecff"],
    ["#9467bd", "#f4dcff"],
];
const OUTLINE: &str = "#2b2b2b";

/// Draws a ladder along `axis`.
pub fn ladder(axis: &LineAxis) -> Vec<Shape> {
    const HALF_WIDTH: f32 = 0.12;
    const RUNG_SPACING: f32 = 0.27;
    let rail = |across| format!("M{} {}", axis.at(0.0, across), axis.at(axis.length, across));
    let count = (axis.length / RUNG_SPACING).clamp(2.0, 40.0) as u8;
    let rung = |index| {
        let along = axis.length * (f32::from(index) + 0.5) / f32::from(count);
        format!(
            "M{} {}",
            axis.at(along, -HALF_WIDTH),
            axis.at(along, HALF_WIDTH)
        )
    };
    let rails = [-HALF_WIDTH, HALF_WIDTH].map(rail).concat();
    vec![
        Shape::path((0..count).map(rung).collect::<String>()).stroke(WOOD[0], 0.04),
        Shape::path(&rails).stroke(WOOD[0], 0.07),
        Shape::path(rails).stroke(WOOD[1], 0.035),
    ]
}

/// The shapes of one snake. The head is separate so that it can be drawn over other snakes.
pub struct SnakeShapes {
    pub body: Vec<Shape>,
    pub head: Vec<Shape>,
}

/// Draws a snake along `axis`, with its head at the start. `number` selects its colours and the
/// side of its first bend.
pub fn snake(axis: &LineAxis, number: usize) -> SnakeShapes {
    const BEND_LENGTH: f32 = 0.95;
    const SWAY: f32 = 0.36;
    let [skin, markings] = SNAKES[number % SNAKES.len()];
    let spine = Spine {
        axis,
        bends: (axis.length / BEND_LENGTH).clamp(2.0, 12.0) as u8,
        sway: if number.is_multiple_of(2) {
            SWAY
        } else {
            -SWAY
        },
    };
    SnakeShapes {
        body: vec![
            Shape::path(spine.outline())
                .fill(skin)
                .stroke(OUTLINE, 0.014),
            Shape::path(spine.spots()).stroke(markings, 0.06),
        ],
        head: head(&spine.head_axis(), skin),
    }
}

/// The winding centre line of a snake: one quadratic Bézier curve for each bend.
struct Spine<'a> {
    axis: &'a LineAxis,
    bends: u8,
    /// The sideways offset of the first bend's control point. Later bends alternate sides.
    sway: f32,
}

impl Spine<'_> {
    /// A control point of the body's edge, `halves` half-bends from the head. `side` is 1 or −1.
    /// The body tapers towards the tail.
    fn edge_point(&self, halves: u8, side: f32) -> String {
        let share = f32::from(halves) / f32::from(2 * self.bends);
        let middle = [0.0, self.sway, 0.0, -self.sway][usize::from(halves % 4)];
        let offset = side * 0.105 * (1.03 - share.powi(3));
        self.axis.at(share * self.axis.length, middle + offset)
    }

    /// The closed path that runs down one side of the body and back up the other.
    fn outline(&self) -> String {
        let mut path = format!("M{}", self.edge_point(0, 1.0));
        for bend in 0..self.bends {
            let control = self.edge_point(2 * bend + 1, 1.0);
            path += &format!("Q{control} {}", self.edge_point(2 * bend + 2, 1.0));
        }
        for bend in (0..self.bends).rev() {
            let control = self.edge_point(2 * bend + 1, -1.0);
            path += &format!("Q{control} {}", self.edge_point(2 * bend, -1.0));
        }
        path + "z"
    }

    /// A dot at each quarter of a bend, except near the head and on the thin end of the tail.
    fn spots(&self) -> String {
        let mut path = String::new();
        for quarters in 2..(4 * self.bends) * 5 / 6 {
            let share = f32::from(quarters % 4) / 4.0;
            let side = if quarters % 8 < 4 { 1.0 } else { -1.0 };
            let across = self.sway * 2.0 * share * (1.0 - share) * side;
            let along = self.axis.length * f32::from(quarters) / f32::from(4 * self.bends);
            path += &format!("M{}h0", self.axis.at(along, across));
        }
        path
    }

    /// The direction in which the head points, away from the first bend.
    fn head_axis(&self) -> LineAxis {
        let half_bend = self.axis.length / f32::from(2 * self.bends);
        LineAxis::new(
            self.axis.point(0.0, 0.0),
            self.axis.point(-half_bend, -self.sway),
        )
    }
}

/// Draws a snake's head, pointing along `axis`.
fn head(axis: &LineAxis, skin: &str) -> Vec<Shape> {
    let at = |along, across| axis.at(along, across);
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
    vec![
        Shape::path(tongue).stroke("#c1121f", 0.022),
        Shape::path(skull).fill(skin).stroke(OUTLINE, 0.014),
        Shape::path(&eyes).stroke("#fff", 0.08),
        Shape::path(eyes).stroke(OUTLINE, 0.04),
    ]
}
