//! Best-first search from the head to one square, shared by the agents that plan routes.

use crate::games::snake::body::Snake;
use crate::games::snake::grid::{GridSquare, SnakeGrid};

/// Which node to expand next, by F: steps so far plus Manhattan distance left.
/// The newest wins ties.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExpansionOrder {
    /// A*.
    SmallestFirst,
    LargestFirst,
}

/// How the search treats the snake's body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyModel {
    /// The tail moves on with each step, which frees squares.
    Moving,
    /// The whole body stays where it is.
    Frozen,
}

#[derive(Clone, Copy)]
struct SearchNode {
    square: GridSquare,
    parent: GridSquare,
    steps: u16,
}

/// The square from which a search reached another.
#[derive(Clone, Copy, Default)]
struct ParentLink {
    /// The search that set the link. Links from earlier searches are ignored, so the table never
    /// needs clearing.
    search_id: u64,
    parent: GridSquare,
}

/// A search that expands each square once, and can go on after reaching its goal.
pub(super) struct RouteSearch {
    order: ExpansionOrder,
    body: BodyModel,
    goal: GridSquare,
    /// The open nodes with the current F. A step leaves F unchanged or adds 2, so two stacks do the
    /// work of a priority queue.
    current_stack: Vec<SearchNode>,
    /// The open nodes whose F is 2 larger.
    next_stack: Vec<SearchNode>,
    /// The parent of each square.
    parents: Vec<ParentLink>,
    search_id: u64,
    /// The number of nodes that the current search may still expand.
    budget: u64,
    /// The number of nodes expanded in all searches so far.
    pub nodes: u64,
}

impl RouteSearch {
    pub fn new(grid: SnakeGrid) -> Self {
        Self {
            order: ExpansionOrder::SmallestFirst,
            body: BodyModel::Moving,
            goal: GridSquare::default(),
            current_stack: Vec::with_capacity(4 * grid.area()),
            next_stack: Vec::with_capacity(4 * grid.area()),
            parents: grid.table(ParentLink::default()),
            search_id: 0,
            budget: 0,
            nodes: 0,
        }
    }

    /// Begins a search that will expand at most `max_nodes` nodes.
    pub fn start(
        &mut self,
        snake: &Snake,
        goal: GridSquare,
        order: ExpansionOrder,
        body: BodyModel,
        max_nodes: u64,
    ) {
        self.goal = goal;
        self.order = order;
        self.body = body;
        self.budget = max_nodes;
        self.search_id += 1;
        self.current_stack.clear();
        self.next_stack.clear();
        self.current_stack.push(SearchNode {
            square: snake.head(),
            parent: snake.head(),
            steps: 0,
        });
    }

    /// Continues the search until it next reaches the goal, and puts that route in `route`, last
    /// step first. Returns false and leaves `route` empty once the squares or the budget run out.
    pub fn next_route(&mut self, snake: &Snake, route: &mut Vec<GridSquare>) -> bool {
        route.clear();
        while let Some(node) = self.pop() {
            if node.square == self.goal && node.steps > 0 {
                route.push(node.square);
                let mut square = node.parent;
                for _ in 1..node.steps {
                    route.push(square);
                    square = self.parents[square.index()].parent;
                }
                return true;
            }
            if self.order == ExpansionOrder::SmallestFirst && self.has_parent(node.square) {
                continue;
            }
            if self.budget == 0 {
                break;
            }
            self.expand(snake, node);
        }
        false
    }

    fn pop(&mut self) -> Option<SearchNode> {
        if self.current_stack.is_empty() {
            std::mem::swap(&mut self.current_stack, &mut self.next_stack);
        }
        self.current_stack.pop()
    }

    fn has_parent(&self, square: GridSquare) -> bool {
        self.parents[square.index()].search_id == self.search_id
    }

    fn expand(&mut self, snake: &Snake, node: SearchNode) {
        self.budget -= 1;
        self.nodes += 1;
        self.parents[node.square.index()] = ParentLink {
            search_id: self.search_id,
            parent: node.parent,
        };
        let grid = snake.grid();
        let steps = node.steps + 1;
        let distance = grid.distance(node.square, self.goal);
        for square in grid.neighbours(node.square) {
            let is_in_the_way =
                self.body == BodyModel::Frozen && square != self.goal && !snake.is_empty(square);
            if is_in_the_way || !snake.is_open_at(square, steps.into()) || self.has_parent(square) {
                continue;
            }
            if self.order == ExpansionOrder::LargestFirst {
                // As in A*, a square keeps its shortest route, which in this order is the first.
                self.parents[square.index()] = ParentLink {
                    search_id: self.search_id,
                    parent: node.square,
                };
            }
            let is_nearer = grid.distance(square, self.goal) < distance;
            let stack = if is_nearer {
                &mut self.current_stack
            } else {
                &mut self.next_stack
            };
            stack.push(SearchNode {
                square,
                parent: node.square,
                steps,
            });
        }
        if self.order == ExpansionOrder::LargestFirst {
            // This node had the largest F, and no child has a smaller: they all go on top.
            self.current_stack.append(&mut self.next_stack);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::body::Tail;

    /// The length of the route to a goal behind a snake that spans the board, tail at the bottom.
    fn route_past_a_wall(body: BodyModel, max_nodes: u64) -> Option<usize> {
        let snake =
            Snake::from_coordinates(4, Tail::Vacates, &[[0, 0], [1, 0], [1, 1], [1, 2], [1, 3]]);
        let mut search = RouteSearch::new(snake.grid());
        let mut route = Vec::new();
        search.start(
            &snake,
            snake.grid().square([3, 0]),
            ExpansionOrder::SmallestFirst,
            body,
            max_nodes,
        );
        search.next_route(&snake, &mut route).then_some(route.len())
    }

    #[test]
    fn a_route_may_cross_where_the_tail_will_have_left() {
        assert_eq!(route_past_a_wall(BodyModel::Moving, 100), Some(7));
        assert_eq!(route_past_a_wall(BodyModel::Frozen, 100), None);
    }

    #[test]
    fn the_cap_stops_the_search() {
        assert_eq!(route_past_a_wall(BodyModel::Moving, 7), Some(7));
        assert_eq!(route_past_a_wall(BodyModel::Moving, 6), None);
    }
}
