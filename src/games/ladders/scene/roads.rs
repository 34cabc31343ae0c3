//! The roads of a graph, each led round any space that stands in its way.

use super::geometry::{Axis, Point};
use super::layout::Layout;

/// How near a space a road may pass.
const CLEARANCE: f32 = 0.05;
/// How far from their corners roads turn. They take turns, so that two side by side stay apart.
const BERTHS: [f32; 3] = [0.15, 0.09, 0.21];
/// A road strays no further than this from the box of its two ends.
const STRAY: f32 = 2.5;
/// From one corner, those within this are tried next, and so are those of whatever is in the way.
const REACH: f32 = 1.6;
const MAX_CORNERS_TRIED: usize = 1_500;

/// From the edge of one space to the edge of the other. `number` tells it from other roads.
pub fn road(layout: &Layout, from: u32, to: u32, number: usize) -> Vec<Point> {
    let (start, end, half) = (layout.spot(from), layout.spot(to), layout.tile / 2.0);
    if Axis::new(start, end).length <= Axis::SHORTEST {
        let ([x, y], out) = (start, half + BERTHS[0]);
        return vec![
            [x + half, y],
            [x + out, y],
            [x + out, y - out],
            [x, y - out],
            [x, y - half],
        ];
    }
    let is_near = |spot: &Point| {
        [0, 1].iter().all(|&it| {
            (start[it].min(end[it]) - STRAY..=start[it].max(end[it]) + STRAY).contains(&spot[it])
        })
    };
    let others = layout
        .spots
        .iter()
        .copied()
        .filter(|spot| is_near(spot) && ![start, end].contains(spot));
    let maze = Maze {
        spaces: others.collect(),
        half,
        berth: BERTHS[number % BERTHS.len()],
    };
    let mut points = maze.way(start, end).unwrap_or(vec![start, end]);
    for _ in 0..2 {
        // From the point where it leaves the space.
        let outside = points.iter().position(|it| {
            [0, 1]
                .iter()
                .any(|&axis| (it[axis] - points[0][axis]).abs() > half)
        });
        let outside = outside.unwrap_or(1);
        let inwards = Axis::new(points[outside], points[outside - 1]);
        let edge = inwards.point(
            inwards.entry(points[0], half).unwrap_or(inwards.length),
            0.0,
        );
        points.splice(..outside, [edge]);
        points.reverse();
    }
    points
}

struct Maze {
    spaces: Vec<Point>,
    half: f32,
    berth: f32,
}

/// A corner that the search has come to.
struct Visit {
    at: Point,
    length: f32,
    before: Option<usize>,
}

impl Maze {
    /// The shortest way by the corners of spaces, by A*.
    fn way(&self, start: Point, end: Point) -> Option<Vec<Point>> {
        let (mut open, mut done) = (
            vec![Visit {
                at: start,
                length: 0.0,
                before: None,
            }],
            Vec::<Visit>::new(),
        );
        while done.len() < MAX_CORNERS_TRIED {
            let estimate =
                |index: &usize| open[*index].length + Axis::new(open[*index].at, end).length;
            let best = (0..open.len()).min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            let Visit { at, length, .. } = open[best];
            done.push(open.swap_remove(best));
            open.retain(|visit| visit.at != at);
            let Some(blocker) = self.first_in_the_way(at, end) else {
                let back = std::iter::successors(done.last(), |visit| Some(&done[visit.before?]));
                let mut points =
                    Vec::from_iter([end].into_iter().chain(back.map(|visit| visit.at)));
                points.reverse();
                return Some(points);
            };
            let near = self
                .spaces
                .iter()
                .filter(|&&space| Axis::new(at, space).length < REACH);
            for corner in near
                .chain([&blocker])
                .flat_map(|&space| self.corners(space))
            {
                if done.iter().all(|visit| visit.at != corner)
                    && self.first_in_the_way(at, corner).is_none()
                {
                    let length = length + Axis::new(at, corner).length;
                    open.push(Visit {
                        at: corner,
                        length,
                        before: Some(done.len() - 1),
                    });
                }
            }
        }
        None
    }

    fn first_in_the_way(&self, from: Point, to: Point) -> Option<Point> {
        let axis = Axis::new(from, to);
        let entries = self
            .spaces
            .iter()
            .filter_map(|&it| Some((axis.entry(it, self.half + CLEARANCE)?, it)));
        entries
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, space)| space)
    }

    fn corners(&self, [x, y]: Point) -> [Point; 4] {
        let out = self.half + self.berth;
        [
            [x - out, y - out],
            [x + out, y - out],
            [x - out, y + out],
            [x + out, y + out],
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ladders::board::Board;
    use crate::games::ladders::testing::random_graph;
    use crate::support::random::Stream;

    #[test]
    fn no_road_passes_under_a_space() {
        let (mut stream, mut detours) = (Stream::new(1), 0);
        for columns in (1..=6).cycle().take(200) {
            let board = random_graph(&mut stream);
            let (Board::Graph(graph), layout) = (&board, Layout::of(&board, Some(columns))) else {
                unreachable!()
            };
            for (number, (from, to)) in graph.roads().enumerate() {
                let points = road(&layout, from, to, number);
                detours += usize::from(points.len() > 2);
                for (pair, share) in points
                    .windows(2)
                    .flat_map(|pair| (0..=50).map(move |it| (pair, it as f32 / 50.0)))
                {
                    let point =
                        [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]));
                    let covers = |spot: &Point| {
                        [0, 1]
                            .iter()
                            .all(|&it| (spot[it] - point[it]).abs() < layout.tile / 2.0 - 0.001)
                    };
                    assert!(
                        !layout.spots.iter().any(covers),
                        "from {from} to {to} in {columns} columns"
                    );
                }
            }
        }
        assert!(detours > 200, "{detours}");
    }
}
