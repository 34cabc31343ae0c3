//! `tail-chase`: eat only if the tail can be reached afterwards, and otherwise follow the tail.

use super::greedy::Random;
use super::search::{Body, Order, Search};
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, Square};
use crate::games::snake::state::Board;
use crate::matches::Agent;
use crate::support::random::Stream;

/// How the long way to the tail is found.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum LongPath {
    /// A shortest path, with each step bent into a detour of three for as long as there is room.
    Stretched,
    LargestF,
}

pub(super) struct TailChase {
    long_path: LongPath,
    search: Search,
    ghost: Snake,
    /// What is left of the route to the apple, last step first.
    route: Vec<Square>,
    to_tail: Vec<Square>,
    stroll: Random,
}

impl TailChase {
    pub fn new(snake: &Snake, long_path: LongPath, stream: Stream) -> Self {
        let grid = snake.grid();
        Self {
            long_path,
            search: Search::new(grid),
            ghost: snake.twin(),
            route: Vec::with_capacity(grid.area()),
            to_tail: Vec::with_capacity(grid.area()),
            stroll: Random(stream),
        }
    }

    /// Sends the virtual snake to the apple, and says whether the real one can follow it.
    fn scout(&mut self, snake: &Snake, apple: Square) -> bool {
        self.search
            .start(snake, apple, Order::SmallestFirst, Body::Frozen, u64::MAX);
        if !self.search.next_route(snake, &mut self.route) {
            return false;
        }
        let ghost = &mut self.ghost;
        ghost.copy(snake);
        for &square in self.route.iter().rev() {
            ghost.advance(square, square == apple);
        }
        self.search.start(
            ghost,
            ghost.tail(),
            Order::SmallestFirst,
            Body::Frozen,
            u64::MAX,
        );
        ghost.fills_board() || self.search.next_route(ghost, &mut self.to_tail)
    }

    /// The first step of a long path to the tail.
    fn chase(&mut self, snake: &Snake) -> Option<Direction> {
        let order = match self.long_path {
            LongPath::Stretched => Order::SmallestFirst,
            LongPath::LargestF => Order::LargestFirst,
        };
        self.search
            .start(snake, snake.tail(), order, Body::Frozen, u64::MAX);
        self.search.next_route(snake, &mut self.to_tail);
        if self.long_path == LongPath::Stretched {
            stretch_first_step(snake, &mut self.to_tail);
        }
        Some(snake.grid().direction(snake.head(), *self.to_tail.last()?))
    }
}

/// Stretching works from the head onwards and the path is planned afresh after every move, so
/// what would be done to its later steps cannot matter.
fn stretch_first_step(snake: &Snake, path: &mut Vec<Square>) {
    let (grid, head) = (snake.grid(), snake.head());
    while let Some(&first) = path.last() {
        let has_room = |square: &Square| snake.is_empty(*square) && !path.contains(square);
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
        if self.route.is_empty() && !self.scout(snake, apple) {
            self.route.clear();
        }
        match self.route.pop() {
            Some(square) => snake.grid().direction(snake.head(), square),
            None => self.chase(snake).unwrap_or_else(|| self.stroll.any(snake)),
        }
    }

    fn nodes(&self) -> u64 {
        self.search.nodes
    }
}
