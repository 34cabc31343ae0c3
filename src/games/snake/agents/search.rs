//! Best-first search from the head to one square, shared by the agents that plan routes.

use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Grid, Square};

/// Which node to expand next, by F: steps so far plus Manhattan distance left.
/// The newest wins ties.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// A*.
    SmallestFirst,
    LargestFirst,
}

/// What the body does while the search runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Body {
    MovesOn,
    Frozen,
}

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    parent: Square,
    steps: u16,
}

/// A search that expands each square once, and can go on after reaching its goal.
pub(super) struct Search {
    order: Order,
    body: Body,
    goal: Square,
    /// A step leaves F as it is or adds 2, so two stacks do the work of a priority queue.
    now: Vec<Node>,
    later: Vec<Node>,
    /// For each square, the number of the search that last gave it a parent, and that parent.
    parents: Vec<(u64, Square)>,
    searches: u64,
    budget: u64,
    /// Expanded in all searches so far.
    pub nodes: u64,
}

impl Search {
    pub fn new(grid: Grid) -> Self {
        Self {
            order: Order::SmallestFirst,
            body: Body::MovesOn,
            goal: Square::default(),
            now: Vec::with_capacity(4 * grid.area()),
            later: Vec::with_capacity(4 * grid.area()),
            parents: grid.table((0, Square::default())),
            searches: 0,
            budget: 0,
            nodes: 0,
        }
    }

    /// Begins a search that will expand at most `cap` nodes.
    pub fn start(&mut self, snake: &Snake, goal: Square, order: Order, body: Body, cap: u64) {
        (self.goal, self.order, self.body, self.budget) = (goal, order, body, cap);
        self.searches += 1;
        self.now.clear();
        self.later.clear();
        self.now.push(Node {
            square: snake.head(),
            parent: snake.head(),
            steps: 0,
        });
    }

    /// Searches on until it next reaches the goal, and puts that route in `route`, last step first.
    /// Once the squares or the budget are used up, it leaves `route` empty and says no.
    pub fn next_route(&mut self, snake: &Snake, route: &mut Vec<Square>) -> bool {
        route.clear();
        while let Some(node) = self.pop() {
            if node.square == self.goal && node.steps > 0 {
                route.push(node.square);
                let mut square = node.parent;
                for _ in 1..node.steps {
                    route.push(square);
                    square = self.parents[square.index()].1;
                }
                return true;
            }
            if self.order == Order::SmallestFirst && self.has_parent(node.square) {
                continue;
            }
            if self.budget == 0 {
                break;
            }
            self.expand(snake, node);
        }
        false
    }

    fn pop(&mut self) -> Option<Node> {
        if self.now.is_empty() {
            std::mem::swap(&mut self.now, &mut self.later);
        }
        self.now.pop()
    }

    fn has_parent(&self, square: Square) -> bool {
        self.parents[square.index()].0 == self.searches
    }

    fn expand(&mut self, snake: &Snake, node: Node) {
        self.budget -= 1;
        self.nodes += 1;
        self.parents[node.square.index()] = (self.searches, node.parent);
        let (grid, steps) = (snake.grid(), node.steps + 1);
        let distance = grid.distance(node.square, self.goal);
        for square in grid.neighbours(node.square) {
            let is_in_the_way =
                self.body == Body::Frozen && square != self.goal && !snake.is_empty(square);
            if is_in_the_way || !snake.is_open_at(square, steps.into()) || self.has_parent(square) {
                continue;
            }
            if self.order == Order::LargestFirst {
                // As in A*, a square keeps its shortest route, which in this order is the first.
                self.parents[square.index()] = (self.searches, node.square);
            }
            let is_nearer = grid.distance(square, self.goal) < distance;
            let stack = if is_nearer {
                &mut self.now
            } else {
                &mut self.later
            };
            stack.push(Node {
                square,
                parent: node.square,
                steps,
            });
        }
        if self.order == Order::LargestFirst {
            // This node had the largest F, and no child has a smaller: they all go on top.
            self.now.append(&mut self.later);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::body::Tail;

    /// A wall of snake across the board, with its tail at the bottom and the goal behind it.
    fn route_past_a_wall(body: Body, cap: u64) -> Option<usize> {
        let snake = Snake::lying(4, Tail::Vacates, &[[0, 0], [1, 0], [1, 1], [1, 2], [1, 3]]);
        let (mut search, mut route) = (Search::new(snake.grid()), Vec::new());
        search.start(
            &snake,
            snake.grid().square([3, 0]),
            Order::SmallestFirst,
            body,
            cap,
        );
        search.next_route(&snake, &mut route).then_some(route.len())
    }

    #[test]
    fn a_route_may_cross_where_the_tail_will_have_left() {
        assert_eq!(route_past_a_wall(Body::MovesOn, 100), Some(7));
        assert_eq!(route_past_a_wall(Body::Frozen, 100), None);
    }

    #[test]
    fn the_cap_stops_the_search() {
        assert_eq!(route_past_a_wall(Body::MovesOn, 7), Some(7));
        assert_eq!(route_past_a_wall(Body::MovesOn, 6), None);
    }
}
