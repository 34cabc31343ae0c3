//! The `tail-chase` agent: eats only if it can reach its tail afterwards, and otherwise follows the
//! tail.

use super::greedy::RandomAgent;
use super::loop_replay::Repeatable;
use super::region::ReachableRegion;
use super::search::RouteSearch;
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
    region: ReachableRegion,
    /// A copy of the snake on which the route to the apple is tried out.
    scratch: Snake,
    /// The remaining route to the apple, last step first.
    route: Vec<GridSquare>,
    /// The latest path to the tail, last step first.
    to_tail: Vec<GridSquare>,
    /// Chooses the move when neither the apple nor the tail can be reached.
    fallback: RandomAgent,
    /// Whether the last search for the apple found no route.
    was_cut_off: bool,
    /// Whether the last move was a step towards the tail.
    followed_tail: bool,
}

impl TailChase {
    pub fn new(snake: &Snake, long_path: LongPath, stream: Stream) -> Self {
        let grid = snake.grid();
        Self {
            long_path,
            search: RouteSearch::new(grid),
            region: ReachableRegion::new(grid),
            scratch: snake.scratch_copy(),
            route: Vec::with_capacity(grid.area()),
            to_tail: Vec::with_capacity(grid.area()),
            fallback: RandomAgent(stream),
            was_cut_off: false,
            followed_tail: false,
        }
    }

    /// Puts a shortest route to the apple in `self.route`. Returns whether there is one, and the
    /// snake can still reach its tail at the end of it.
    fn plan_safe_route(&mut self, snake: &Snake, apple: GridSquare) -> bool {
        // A snake that was cut off from the apple usually still is.
        if self.was_cut_off {
            self.region.update(snake);
            if !self.region.contains(apple) {
                self.search.nodes += 1 + self.region.size() as u64;
                return false;
            }
        }
        self.was_cut_off = !self.search.route_around_body(snake, apple, &mut self.route);
        if self.was_cut_off {
            return false;
        }
        let scratch = &mut self.scratch;
        scratch.copy_from(snake);
        for &square in self.route.iter().rev() {
            scratch.advance(square, square == apple);
        }
        scratch.fills_board()
            || self
                .search
                .route_around_body(scratch, scratch.tail(), &mut self.to_tail)
    }

    /// The first step of a long path to the tail.
    fn step_towards_tail(&mut self, snake: &Snake) -> Option<Direction> {
        let path = &mut self.to_tail;
        match self.long_path {
            LongPath::Stretched => {
                self.search.route_around_body(snake, snake.tail(), path);
                stretch_first_step(snake, path);
            }
            LongPath::LargestF => self
                .search
                .long_route_around_body(snake, snake.tail(), path),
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
        let has_room = |square| snake.is_empty(square) && !path.contains(&square);
        let mut sides = grid.direction(head, first).sideways().into_iter();
        let Some(side) =
            sides.find(|&side| has_room(grid.step(head, side)) && has_room(grid.step(first, side)))
        else {
            return;
        };
        path.push(grid.step(first, side));
        path.push(grid.step(head, side));
    }
}

impl Repeatable for TailChase {
    fn would_repeat(&self) -> bool {
        self.followed_tail
    }
}

impl Agent<Board> for TailChase {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        if self.route.is_empty() && !self.plan_safe_route(snake, apple) {
            self.route.clear();
        }
        if let Some(square) = self.route.pop() {
            self.followed_tail = false;
            return snake.grid().direction(snake.head(), square);
        }
        let step = self.step_towards_tail(snake);
        self.followed_tail = step.is_some();
        step.unwrap_or_else(|| self.fallback.random_move(snake))
    }

    fn nodes(&self) -> u64 {
        self.search.nodes
    }
}
