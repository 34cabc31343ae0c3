//! Routes the roads of a graph around any spaces that are in their way.

use std::collections::HashSet;

use super::geometry::{BoardPoint, LineAxis};
use super::layout::BoardLayout;
use super::spot_index::SpotIndex;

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
/// A search for spaces reaches this much further than it must, to allow for rounding.
const ROUNDING_MARGIN: f32 = 0.05;

/// The points of a road, from the edge of one space to the edge of the other. `number` is the
/// road's index on the board.
pub fn road(
    layout: &BoardLayout,
    index: &SpotIndex,
    from: u32,
    to: u32,
    number: usize,
) -> Vec<BoardPoint> {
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
    let obstacles = Obstacles {
        index,
        ends: [start, end],
        low: [0, 1].map(|axis| start[axis].min(end[axis]) - MAX_DETOUR),
        high: [0, 1].map(|axis| start[axis].max(end[axis]) + MAX_DETOUR),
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
struct Obstacles<'a> {
    index: &'a SpotIndex,
    /// The spaces that the road joins, which are no obstacles.
    ends: [BoardPoint; 2],
    /// The corners of the rectangle outside which no space is an obstacle.
    low: BoardPoint,
    high: BoardPoint,
    /// Half the side of a space.
    half: f32,
    /// The distance from a space's corner at which this road turns.
    corner_offset: f32,
}

/// A corner that the search has reached.
#[derive(Clone, Copy)]
struct Waypoint {
    at: BoardPoint,
    /// The length of the route to this corner.
    length: f32,
    /// That length, and the straight distance from here to the end.
    estimate: f32,
    /// The index of the previous corner among those already expanded.
    previous: Option<usize>,
}

/// A point as the key of a map. Adding zero turns -0 into 0.
fn key(point: BoardPoint) -> [u32; 2] {
    point.map(|coordinate| (coordinate + 0.0).to_bits())
}

impl Obstacles<'_> {
    /// The shortest route that turns only at the corners of spaces, found by A* search.
    fn shortest_route(&self, start: BoardPoint, end: BoardPoint) -> Option<Vec<BoardPoint>> {
        let waypoint = |at, length: f32, previous| Waypoint {
            at,
            length,
            estimate: length + LineAxis::new(at, end).length,
            previous,
        };
        let mut open = vec![waypoint(start, 0.0, None)];
        let mut done = Vec::<Waypoint>::new();
        let mut expanded = HashSet::new();
        while done.len() < MAX_CORNERS_TRIED {
            let least = open.iter().map(|visit| visit.estimate).reduce(f32::min)?;
            let best = open.iter().position(|visit| visit.estimate == least)?;
            let Waypoint { at, length, .. } = open[best];
            done.push(open.swap_remove(best));
            expanded.insert(key(at));
            open.retain(|visit| visit.at != at);
            let Some(blocker) = self.first_obstacle(at, end) else {
                let back = std::iter::successors(done.last(), |visit| Some(&done[visit.previous?]));
                let mut points = vec![end];
                points.extend(back.map(|visit| visit.at));
                points.reverse();
                return Some(points);
            };
            for space in self.spaces_near(at).into_iter().chain([blocker]) {
                for corner in self.corners(space) {
                    if !expanded.contains(&key(corner)) && !self.is_blocked(at, corner) {
                        let length = length + LineAxis::new(at, corner).length;
                        open.push(waypoint(corner, length, Some(done.len() - 1)));
                    }
                }
            }
        }
        None
    }

    /// The place and the centre of at least each obstacle within `margin` of a line.
    fn around(
        &self,
        from: BoardPoint,
        to: BoardPoint,
        margin: f32,
    ) -> impl Iterator<Item = (usize, BoardPoint)> {
        let spots = self.index.around(from, to, margin + ROUNDING_MARGIN);
        spots.filter(|(_, spot)| {
            let is_near =
                (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&spot[axis]));
            is_near && !self.ends.contains(spot)
        })
    }

    /// The obstacles within [`SEARCH_RADIUS`] of a point, in the order of the board.
    fn spaces_near(&self, point: BoardPoint) -> Vec<BoardPoint> {
        let mut near: Vec<_> = self.around(point, point, SEARCH_RADIUS).collect();
        near.retain(|&(_, spot)| LineAxis::new(point, spot).length < SEARCH_RADIUS);
        near.sort_by_key(|&(place, _)| place);
        near.into_iter().map(|(_, spot)| spot).collect()
    }

    fn is_blocked(&self, from: BoardPoint, to: BoardPoint) -> bool {
        let axis = LineAxis::new(from, to);
        let reach = self.half + CLEARANCE;
        let mut spaces = self.around(from, to, reach);
        spaces.any(|(_, spot)| axis.entry(spot, reach).is_some())
    }

    /// The centre of the first space that blocks the straight line between two points.
    fn first_obstacle(&self, from: BoardPoint, to: BoardPoint) -> Option<BoardPoint> {
        let axis = LineAxis::new(from, to);
        let reach = self.half + CLEARANCE;
        // The line is followed a piece at a time, since an obstacle is seldom far away.
        let mut covered = 0.0;
        while covered < axis.length {
            let piece_start = axis.point(covered, 0.0);
            covered += self.index.side;
            let spaces = self.around(piece_start, axis.point(covered, 0.0), reach);
            let first = spaces
                .filter_map(|(place, spot)| Some((axis.entry(spot, reach)?, place, spot)))
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            if let Some((entry, _, spot)) = first
                && entry <= covered
            {
                return Some(spot);
            }
        }
        None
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
                let points = road(&layout, &SpotIndex::new(&layout.spots), from, to, number);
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
