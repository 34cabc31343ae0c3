//! `astar` and `astar-forward`: a shortest route to the apple, with or without a look beyond it.

use super::dead_end::DeadEnds;
use super::greedy::{Greedy, TieBreak};
use super::search::{Body, Order, Search};
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, Square};
use crate::games::snake::state::Board;
use crate::matches::Agent;
use crate::support::random::Stream;

pub(super) struct AStar {
    search: Search,
    node_cap: u64,
    forward: Option<DeadEnds>,
    /// Moves where the search finds no route.
    greedy: Greedy,
    /// What is left of the route being followed, last step first.
    route: Vec<Square>,
}

impl AStar {
    pub fn new(snake: &Snake, node_cap: u64, forward: Option<DeadEnds>, stream: Stream) -> Self {
        let route = Vec::with_capacity(snake.grid().area());
        let greedy = Greedy {
            tie_break: TieBreak::LongerAxis,
            stream,
        };
        Self {
            search: Search::new(snake.grid()),
            node_cap,
            forward,
            greedy,
            route,
        }
    }

    fn plan(&mut self, snake: &Snake, apple: Square) {
        self.search.start(
            snake,
            apple,
            Order::SmallestFirst,
            Body::MovesOn,
            self.node_cap,
        );
        while self.search.next_route(snake, &mut self.route) {
            let Some(forward) = &mut self.forward else {
                return;
            };
            if !forward.is_dead_end(snake, &self.route, apple) {
                return;
            }
        }
    }

    fn fall_back(&mut self, snake: &Snake, apple: Square) -> Direction {
        let greedy = &mut self.greedy;
        let lives_on = self.forward.as_mut().and_then(|forward| {
            let mut moves = greedy.ranked(snake, apple);
            moves.find(|&each| !forward.is_dead_end(snake, &[snake.ahead(each)], apple))
        });
        lives_on.unwrap_or_else(|| greedy.best(snake, apple))
    }
}

impl Agent<Board> for AStar {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        if self.route.is_empty() {
            self.plan(snake, apple);
        }
        match self.route.pop() {
            Some(square) => snake.grid().direction(snake.head(), square),
            None => self.fall_back(snake, apple),
        }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes + self.forward.as_ref().map_or(0, |forward| forward.nodes)
    }
}
