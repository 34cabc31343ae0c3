//! The `tail-chase` agent: eats only if it can reach its tail afterwards, and otherwise follows the
//! tail.

use super::greedy::RandomAgent;
use super::search::{BodyModel, ExpansionOrder, RouteSearch};
use crate::games::snake::board::Board;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, GridSquare};
use crate::matches::Agent;
use crate::support::random::Stream;

/// How the long way to the tail is found.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum LongPath {
    /// A shortest path, with each step bent into a detour of three for as long as there is room.
    Stretched,
    /// A* that expands the node with the largest estimate first.
    LargestF,
}

pub(super) struct TailChase {
    long_path: LongPath,
    search: RouteSearch,
    /// A copy of the snake on which the route to the apple is tried out.
    scratch: Snake,
    /// The remaining route to the apple, last step first.
    route: Vec<GridSquare>,
    /// The latest path to the tail, last step first.
    to_tail: Vec<GridSquare>,
    /// Chooses the move when neither the apple nor the tail can be reached.
    fallback: RandomAgent,
}

impl TailChase {
    pub fn new(snake: &Snake, long_path: LongPath, stream: Stream) -> Self {
        let grid = snake.grid();
        Self {
            long_path,
            search: RouteSearch::new(grid),
            scratch: snake.scratch_copy(),
            route: Vec::with_capacity(grid.area()),
            to_tail: Vec::with_capacity(grid.area()),
            fallback: RandomAgent(stream),
        }
    }

    /// Puts a shortest route to the apple in `self.route`. Returns whether there is one, and the
    /// snake can still reach its tail at the end of it.
    fn plan_safe_route(&mut self, snake: &Snake, apple: GridSquare) -> bool {
        self.search.start(
            snake,
            apple,
            ExpansionOrder::SmallestFirst,
            BodyModel::Frozen,
            u64::MAX,
        );
        if !self.search.next_route(snake, &mut self.route) {
            return false;
        }
        let scratch = &mut self.scratch;
        scratch.copy_from(snake);
        for &square in self.route.iter().rev() {
            scratch.advance(square, square == apple);
        }
        self.search.start(
            scratch,
            scratch.tail(),
            ExpansionOrder::SmallestFirst,
            BodyModel::Frozen,
            u64::MAX,
        );
        scratch.fills_board() || self.search.next_route(scratch, &mut self.to_tail)
    }

    /// The first step of a long path to the tail.
    fn step_towards_tail(&mut self, snake: &Snake) -> Option<Direction> {
        let order = match self.long_path {
            LongPath::Stretched => ExpansionOrder::SmallestFirst,
            LongPath::LargestF => ExpansionOrder::LargestFirst,
        };
        self.search
            .start(snake, snake.tail(), order, BodyModel::Frozen, u64::MAX);
        self.search.next_route(snake, &mut self.to_tail);
        if self.long_path == LongPath::Stretched {
            stretch_first_step(snake, &mut self.to_tail);
        }
        Some(snake.grid().direction(snake.head(), *self.to_tail.last()?))
    }
}

/// Replaces the first step of `path` with a detour of three steps, for as long as there is room.
/// Later steps need no stretching, because the path is planned again after every move.
fn stretch_first_step(snake: &Snake, path: &mut Vec<GridSquare>) {
    let grid = snake.grid();
    let head = snake.head();
    while let Some(&first) = path.last() {
        let has_room = |square: &GridSquare| snake.is_empty(*square) && !path.contains(square);
        let sides = grid.direction(head, first).sideways();
        let detours = sides.map(|side| [grid.step(first, side), grid.step(head, side)]);
        match detours
            .into_iter()
            .find(|detour| detour.iter().all(has_room))
        {
            Some(detour) => path.extend(detour),
            None => return,
        }
    }
}

impl Agent<Board> for TailChase {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        if self.route.is_empty() && !self.plan_safe_route(snake, apple) {
            self.route.clear();
        }
        match self.route.pop() {
            Some(square) => snake.grid().direction(snake.head(), square),
            None => self
                .step_towards_tail(snake)
                .unwrap_or_else(|| self.fallback.random_move(snake)),
        }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes
    }
}
