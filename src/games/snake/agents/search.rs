//! A* search from the head to one square, shared by the agents that plan routes.
//!
//! A node's F is its steps so far plus its Manhattan distance to the goal. The search expands the
//! node with the smallest F, and the newest node wins ties. A step towards the goal leaves F
//! unchanged and a step away adds 2, so two stacks do the work of a priority queue.

use crate::games::snake::body::{Occupancy, Snake};
use crate::games::snake::grid::{GridSquare, SnakeGrid};

/// A square that the search has reached, by way of `parent`.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct SearchNode {
    square: GridSquare,
    parent: GridSquare,
    steps: u32,
}

/// Searches for routes, reusing its buffers between calls. A route is listed last step first, and
/// is left empty if the search finds none.
pub(super) struct RouteSearch {
    /// For each square, the square from which a search last reached it.
    parents: Vec<GridSquare>,
    /// For each square, the search that last visited it. Comparing this with `search_id` means that
    /// no table needs clearing.
    visited_by: Vec<u64>,
    search_id: u64,
    /// The open nodes with the current F, newest last.
    current: Vec<SearchNode>,
    /// The open nodes whose F is 2 larger, newest last.
    next: Vec<SearchNode>,
    /// The number of nodes expanded in all searches so far.
    pub nodes: u64,
}

impl RouteSearch {
    pub fn new(grid: SnakeGrid) -> Self {
        Self {
            parents: grid.table(GridSquare::default()),
            visited_by: grid.table(0),
            search_id: 0,
            current: Vec::with_capacity(4 * grid.area()),
            next: Vec::with_capacity(4 * grid.area()),
            nodes: 0,
        }
    }

    /// Finds a short route while the tail moves on, and frees squares, with each step. The search
    /// goes on until `accept` approves of a route, or until it has expanded `max_nodes` nodes.
    pub fn route_with_moving_tail(
        &mut self,
        snake: &Snake,
        goal: GridSquare,
        max_nodes: u64,
        route: &mut Vec<GridSquare>,
        accept: impl FnMut(&[GridSquare]) -> bool,
    ) -> bool {
        let occupancy = snake.occupancy();
        let is_open = |square, steps| occupancy.is_open_at(square, steps);
        self.a_star(snake, goal, max_nodes, is_open, route, accept)
    }

    /// Finds a shortest route while the whole body stays where it is. The goal may be the tail.
    pub fn route_around_body(
        &mut self,
        snake: &Snake,
        goal: GridSquare,
        route: &mut Vec<GridSquare>,
    ) -> bool {
        let occupancy = snake.occupancy();
        let is_open = |square, steps| is_open_around_body(occupancy, goal, square, steps);
        self.a_star(snake, goal, u64::MAX, is_open, route, |_| true)
    }

    /// The agents spend most of their time in this loop.
    #[inline]
    fn a_star(
        &mut self,
        snake: &Snake,
        goal: GridSquare,
        max_nodes: u64,
        is_open: impl Fn(GridSquare, usize) -> bool,
        route: &mut Vec<GridSquare>,
        mut accept: impl FnMut(&[GridSquare]) -> bool,
    ) -> bool {
        let grid = snake.grid();
        let search_id = self.begin(snake);
        // Slices of equal length let the compiler share their bounds checks.
        let squares = snake.occupancy().squares();
        let visited_by = &mut self.visited_by[..squares];
        let parents = &mut self.parents[..squares];
        let mut current = &mut self.current;
        let mut next = &mut self.next;
        let mut expanded = 0;
        let is_found = loop {
            if current.is_empty() {
                std::mem::swap(&mut current, &mut next);
            }
            let Some(node) = current.pop() else {
                break false;
            };
            if visited_by[node.square.index()] == search_id {
                continue;
            }
            if node.square == goal && node.steps > 0 {
                trace_back(node, parents, route);
                if accept(route) {
                    break true;
                }
                continue;
            }
            if expanded == max_nodes {
                break false;
            }
            expanded += 1;
            visited_by[node.square.index()] = search_id;
            parents[node.square.index()] = node.parent;
            let towards_goal = grid.steps_towards(node.square, goal);
            for (square, is_nearer) in grid.neighbours(node.square).into_iter().zip(towards_goal) {
                let child = node.child(square);
                if is_open(square, child.steps as usize) && visited_by[square.index()] != search_id
                {
                    if is_nearer {
                        current.push(child);
                    } else {
                        next.push(child);
                    }
                }
            }
        };
        self.nodes += expanded;
        if !is_found {
            route.clear();
        }
        is_found
    }

    /// Finds a long route around the body, by always expanding the node with the largest F.
    pub fn long_route_around_body(
        &mut self,
        snake: &Snake,
        goal: GridSquare,
        route: &mut Vec<GridSquare>,
    ) {
        let grid = snake.grid();
        let occupancy = snake.occupancy();
        let search_id = self.begin(snake);
        self.visited_by[snake.head().index()] = search_id;
        route.clear();
        while let Some(node) = self.current.pop() {
            if node.square == goal && node.steps > 0 {
                return trace_back(node, &self.parents, route);
            }
            self.nodes += 1;
            let towards_goal = grid.steps_towards(node.square, goal);
            for (square, is_nearer) in grid.neighbours(node.square).into_iter().zip(towards_goal) {
                let child = node.child(square);
                let is_open = is_open_around_body(occupancy, goal, square, child.steps as usize);
                // As in A*, a square keeps its shortest route, which in this order is the first.
                if is_open && self.visited_by[square.index()] != search_id {
                    self.visited_by[square.index()] = search_id;
                    self.parents[square.index()] = node.square;
                    if is_nearer {
                        self.current.push(child);
                    } else {
                        self.next.push(child);
                    }
                }
            }
            // This node had the largest F, and no child has a smaller: they all go on top.
            self.current.append(&mut self.next);
        }
    }

    /// Leaves the head as the only open node, and returns the new search's number.
    #[inline]
    fn begin(&mut self, snake: &Snake) -> u64 {
        self.current.clear();
        self.next.clear();
        self.current.push(SearchNode {
            square: snake.head(),
            parent: snake.head(),
            steps: 0,
        });
        self.search_id += 1;
        self.search_id
    }
}

impl SearchNode {
    #[inline]
    fn child(self, square: GridSquare) -> Self {
        Self {
            square,
            parent: self.square,
            steps: self.steps + 1,
        }
    }
}

/// Whether a route around the body may enter `square` after `steps` steps.
#[inline]
fn is_open_around_body(
    occupancy: Occupancy,
    goal: GridSquare,
    square: GridSquare,
    steps: usize,
) -> bool {
    occupancy.is_empty(square) || (square == goal && occupancy.is_open_at(square, steps))
}

/// Puts the route that ends with `last` in `route`.
#[inline]
fn trace_back(last: SearchNode, parents: &[GridSquare], route: &mut Vec<GridSquare>) {
    route.clear();
    route.push(last.square);
    let mut square = last.parent;
    for _ in 1..last.steps {
        route.push(square);
        square = parents[square.index()];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::body::Tail;

    /// A snake that spans the board with its tail at the bottom, and a goal behind it.
    fn wall_and_goal() -> (Snake, GridSquare) {
        let snake =
            Snake::from_coordinates(4, Tail::Vacates, &[[0, 0], [1, 0], [1, 1], [1, 2], [1, 3]]);
        let goal = snake.grid().square([3, 0]);
        (snake, goal)
    }

    fn steps_past_the_wall(max_nodes: u64) -> usize {
        let (snake, goal) = wall_and_goal();
        let mut route = Vec::new();
        RouteSearch::new(snake.grid()).route_with_moving_tail(
            &snake,
            goal,
            max_nodes,
            &mut route,
            |_| true,
        );
        route.len()
    }

    #[test]
    fn a_route_may_cross_where_the_tail_will_have_left() {
        assert_eq!(steps_past_the_wall(100), 7);
        let (snake, goal) = wall_and_goal();
        assert!(!RouteSearch::new(snake.grid()).route_around_body(&snake, goal, &mut Vec::new()));
    }

    #[test]
    fn the_cap_stops_the_search() {
        assert_eq!(steps_past_the_wall(7), 7);
        assert_eq!(steps_past_the_wall(6), 0);
    }
}
