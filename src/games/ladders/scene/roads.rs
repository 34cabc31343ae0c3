//! Routes the roads of a graph around any spaces that are in their way.

use super::geometry::{BoardPoint, LineAxis};
use super::layout::BoardLayout;

/// The minimum distance between a road and a space that it passes.
const CLEARANCE: f32 = 0.05;
/// The distances from a space's corner at which roads turn. Successive roads use different ones, so
/// that parallel roads stay apart.
const CORNER_OFFSETS: [f32; 3] = [0.15, 0.09, 0.21];
/// Only the spaces within this distance of the bounding box of a road's ends are obstacles.
const MAX_DETOUR: f32 = 2.5;
/// From each point, the search tries the corners of the spaces within this distance, and those of
/// the space that blocks the direct line.
const SEARCH_RADIUS: f32 = 1.6;
/// The number of corners after which the search gives up, and the road is drawn straight.
const MAX_CORNERS_TRIED: usize = 1_500;

/// The points of a road, from the edge of one space to the edge of the other. `number` is the
/// road's index on the board.
pub fn road(layout: &BoardLayout, from: u32, to: u32, number: usize) -> Vec<BoardPoint> {
    let start = layout.spot(from);
    let end = layout.spot(to);
    let half = layout.tile / 2.0;
    if LineAxis::new(start, end).length <= LineAxis::MIN_LENGTH {
        let [x, y] = start;
        let out = half + CORNER_OFFSETS[0];
        return vec![
            [x + half, y],
            [x + out, y],
            [x + out, y - out],
            [x, y - out],
            [x, y - half],
        ];
    }
    let is_near = |spot: &BoardPoint| {
        (0..2).all(|axis| {
            let low = start[axis].min(end[axis]) - MAX_DETOUR;
            let high = start[axis].max(end[axis]) + MAX_DETOUR;
            (low..=high).contains(&spot[axis])
        })
    };
    let others = layout
        .spots
        .iter()
        .copied()
        .filter(|spot| is_near(spot) && ![start, end].contains(spot));
    let obstacles = Obstacles {
        spaces: others.collect(),
        half,
        corner_offset: CORNER_OFFSETS[number % CORNER_OFFSETS.len()],
    };
    let mut points = obstacles
        .shortest_route(start, end)
        .unwrap_or(vec![start, end]);
    // Trim each end in turn. The second reversal restores the direction.
    for _ in 0..2 {
        trim_start(&mut points, half);
        points.reverse();
    }
    points
}

/// Removes the part of a road that lies inside the space at its start, whose side is `2 * half`.
fn trim_start(points: &mut Vec<BoardPoint>, half: f32) {
    let centre = points[0];
    let is_outside =
        |point: &BoardPoint| (0..2).any(|axis| (point[axis] - centre[axis]).abs() > half);
    let outside = points.iter().position(is_outside).unwrap_or(1);
    let inwards = LineAxis::new(points[outside], points[outside - 1]);
    let distance = inwards.entry(centre, half).unwrap_or(inwards.length);
    points.splice(..outside, [inwards.point(distance, 0.0)]);
}

/// The spaces that one road must avoid.
struct Obstacles {
    /// The centre of each space.
    spaces: Vec<BoardPoint>,
    /// Half the side of a space.
    half: f32,
    /// The distance from a space's corner at which this road turns.
    corner_offset: f32,
}

/// A corner that the search has reached.
struct Waypoint {
    at: BoardPoint,
    /// The length of the route to this corner.
    length: f32,
    /// The index of the previous corner among those already expanded.
    previous: Option<usize>,
}

impl Obstacles {
    /// The shortest route that turns only at the corners of spaces, found by A* search.
    fn shortest_route(&self, start: BoardPoint, end: BoardPoint) -> Option<Vec<BoardPoint>> {
        let mut open = vec![Waypoint {
            at: start,
            length: 0.0,
            previous: None,
        }];
        let mut done = Vec::<Waypoint>::new();
        while done.len() < MAX_CORNERS_TRIED {
            let estimate =
                |index: &usize| open[*index].length + LineAxis::new(open[*index].at, end).length;
            let best = (0..open.len()).min_by(|a, b| estimate(a).total_cmp(&estimate(b)))?;
            let Waypoint { at, length, .. } = open[best];
            done.push(open.swap_remove(best));
            open.retain(|visit| visit.at != at);
            let Some(blocker) = self.first_obstacle(at, end) else {
                let back = std::iter::successors(done.last(), |visit| Some(&done[visit.previous?]));
                let mut points = [end]
                    .into_iter()
                    .chain(back.map(|visit| visit.at))
                    .collect::<Vec<_>>();
                points.reverse();
                return Some(points);
            };
            let near = self
                .spaces
                .iter()
                .filter(|&&space| LineAxis::new(at, space).length < SEARCH_RADIUS);
            for corner in near
                .chain([&blocker])
                .flat_map(|&space| self.corners(space))
            {
                if done.iter().all(|visit| visit.at != corner)
                    && self.first_obstacle(at, corner).is_none()
                {
                    let length = length + LineAxis::new(at, corner).length;
                    open.push(Waypoint {
                        at: corner,
                        length,
                        previous: Some(done.len() - 1),
                    });
                }
            }
        }
        None
    }

    /// The centre of the first space that blocks the straight line between two points.
    fn first_obstacle(&self, from: BoardPoint, to: BoardPoint) -> Option<BoardPoint> {
        let axis = LineAxis::new(from, to);
        let entries = self
            .spaces
            .iter()
            .filter_map(|&space| Some((axis.entry(space, self.half + CLEARANCE)?, space)));
        entries
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, space)| space)
    }

    /// The four points around a space at which a road may turn.
    fn corners(&self, [x, y]: BoardPoint) -> [BoardPoint; 4] {
        let out = self.half + self.corner_offset;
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
    use crate::games::ladders::board::LaddersBoard;
    use crate::games::ladders::testing::random_graph;
    use crate::support::random::Stream;

    #[test]
    fn no_road_passes_under_a_space() {
        let mut stream = Stream::new(1);
        let mut detours = 0;
        for columns in (1..=6).cycle().take(200) {
            let board = random_graph(&mut stream);
            let (LaddersBoard::Graph(graph), layout) =
                (&board, BoardLayout::new(&board, Some(columns)))
            else {
                unreachable!()
            };
            for (number, (from, to)) in graph.roads().enumerate() {
                let points = road(&layout, from, to, number);
                detours += usize::from(points.len() > 2);
                for (pair, share) in points
                    .windows(2)
                    .flat_map(|pair| (0..=50).map(move |step| (pair, step as f32 / 50.0)))
                {
                    let point =
                        [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]));
                    let covers = |spot: &BoardPoint| {
                        [0, 1].iter().all(|&axis| {
                            (spot[axis] - point[axis]).abs() < layout.tile / 2.0 - 0.001
                        })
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
