//! The agents `astar` and `astar-forward`, which follow a shortest route to the apple.
//! `astar-forward` rejects routes that end in a dead end.

use super::dead_end::DeadEndChecker;
use super::greedy::{GreedyAgent, TieBreak};
use super::loop_replay::Repeatable;
use super::search::RouteSearch;
use crate::games::snake::board::Board;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, GridSquare};
use crate::matches::Agent;
use crate::support::random::Stream;

pub(super) struct AStar {
    search: RouteSearch,
    node_cap: u64,
    /// The forward check, which only `astar-forward` has.
    dead_ends: Option<DeadEndChecker>,
    /// Chooses the move when the search finds no route.
    greedy: GreedyAgent,
    /// The remaining route to the apple, last step first.
    route: Vec<GridSquare>,
}

impl AStar {
    pub fn new(
        snake: &Snake,
        node_cap: u64,
        dead_ends: Option<DeadEndChecker>,
        stream: Stream,
    ) -> Self {
        let route = Vec::with_capacity(snake.grid().area());
        let greedy = GreedyAgent {
            tie_break: TieBreak::LongerAxis,
            stream,
        };
        Self {
            search: RouteSearch::new(snake.grid()),
            node_cap,
            dead_ends,
            greedy,
            route,
        }
    }

    /// Puts the first acceptable route in `self.route`, or leaves it empty if there is none.
    fn plan(&mut self, snake: &Snake, apple: GridSquare) {
        let is_acceptable = |route: &[GridSquare]| match &mut self.dead_ends {
            Some(dead_ends) => !dead_ends.is_dead_end(snake, route, apple),
            None => true,
        };
        self.search.route_with_moving_tail(
            snake,
            apple,
            self.node_cap,
            &mut self.route,
            is_acceptable,
        );
    }

    /// The best greedy move, avoiding dead ends if the agent checks for them.
    fn fallback_move(&mut self, snake: &Snake, apple: GridSquare) -> Direction {
        if let Some(dead_ends) = &mut self.dead_ends {
            for direction in self.greedy.ranked(snake, apple) {
                if !dead_ends.is_dead_end(snake, &[snake.ahead(direction)], apple) {
                    return direction;
                }
            }
        }
        self.greedy.best(snake, apple)
    }
}

impl Repeatable for AStar {
    fn would_repeat(&self) -> bool {
        // The last step of a route eats, so it is never part of a loop.
        self.route.is_empty()
    }
}

impl Agent<Board> for AStar {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        if self.route.is_empty() {
            self.plan(snake, apple);
        }
        match self.route.pop() {
            Some(square) => snake.grid().direction(snake.head(), square),
            None => self.fallback_move(snake, apple),
        }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes
            + self
                .dead_ends
                .as_ref()
                .map_or(0, |dead_ends| dead_ends.nodes)
    }
}
