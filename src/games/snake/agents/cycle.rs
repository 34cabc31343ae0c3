//! `hamilton` and `shortcut`: round and round one fixed cycle, with or without cutting across it.

use crate::games::snake::body::{Snake, Tail};
use crate::games::snake::grid::{Direction, Grid, Square};
use crate::games::snake::state::Board;
use crate::matches::Agent;

/// The empty places that a cut must leave before the tail, as room to grow. Running out of them
/// is fatal only where the tail blocks, and there three are not enough on a small board.
fn margin(tail: Tail) -> usize {
    match tail {
        Tail::Vacates => 3,
        Tail::Blocks => 16,
    }
}

pub(super) struct Cycle {
    /// Each square's place along the cycle. An odd board has no cycle through all its squares, so
    /// there the top left corner shares a place with its diagonal neighbour.
    place: Vec<usize>,
    places: usize,
    /// For each square, the way to the next place.
    onward: Vec<Direction>,
    cuts: bool,
}

impl Cycle {
    pub fn new(grid: Grid, cuts: bool) -> Self {
        let (order, mut place) = (s_shape(grid.size()), grid.table(0));
        let mut onward = grid.table(Direction::Down);
        for (index, &xy) in order.iter().enumerate() {
            let (square, next) = (
                grid.square(xy),
                grid.square(order[(index + 1) % order.len()]),
            );
            place[square.index()] = index;
            onward[square.index()] = grid.direction(square, next);
        }
        if grid.size() % 2 == 1 {
            place[grid.square([0, 0]).index()] = place[grid.square([1, 1]).index()];
        }
        Self {
            place,
            places: order.len(),
            onward,
            cuts,
        }
    }

    /// From 1 to a whole lap.
    fn places_between(&self, from: Square, to: Square) -> usize {
        let (from, to) = (self.place[from.index()], self.place[to.index()]);
        if to > from {
            to - from
        } else {
            to + self.places - from
        }
    }

    /// How far along the cycle the next step may go.
    fn reach(&self, snake: &Snake, apple: Square) -> usize {
        if !self.cuts || 2 * snake.length() >= snake.grid().area() {
            return 1;
        }
        let (head, grid) = (snake.head(), snake.grid());
        let room = self
            .places_between(head, snake.tail())
            .saturating_sub(margin(snake.rule()) + 1);
        // Only the apple's own square will do, and not one that shares its place.
        let to_apple =
            self.places_between(head, apple) - usize::from(grid.distance(head, apple) > 1);
        room.min(to_apple).max(1)
    }
}

/// Down the left side, then to and fro up the rows. An odd board takes its top two rows together,
/// column by column, and leaves out the corner.
fn s_shape(size: usize) -> Vec<[usize; 2]> {
    let odd = size % 2;
    let mut order: Vec<[usize; 2]> = (odd..size).map(|y| [0, y]).collect();
    for (row, y) in (2 * odd..size).rev().enumerate() {
        order.extend((1..size).map(|x| [if row % 2 == 0 { x } else { size - x }, y]));
    }
    if odd == 1 {
        order.extend((1..size).rev().flat_map(|x| [[x, 1 - x % 2], [x, x % 2]]));
    }
    order
}

impl Agent<Board> for Cycle {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        let (reach, onward) = (self.reach(snake, apple), self.onward[snake.head().index()]);
        // Most steps leave nothing to weigh: no cut, and no apple that may be in the corner.
        if reach == 1 && snake.allows(onward) && self.places_between(snake.head(), apple) > 1 {
            return onward;
        }
        // Eating in the place that the tail is on would leave no way ahead, unless it wins.
        let is_bait = self.place[apple.index()] == self.place[snake.tail().index()]
            && snake.length() + 1 < snake.grid().area();
        let best = snake.legal_moves().max_by_key(|&direction| {
            let to = snake.ahead(direction);
            let gain = self.places_between(snake.head(), to);
            (
                if gain <= reach { gain } else { 0 },
                (to == apple) != is_bait,
            )
        });
        best.expect("an agent is asked only when it has a legal move")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snake_right_behind_its_tail_passes_up_an_apple_in_the_corner() {
        let body = [[1, 0], [2, 0], [2, 1], [2, 2], [1, 2], [1, 1]];
        let snake = Snake::lying(5, Tail::Vacates, &body);
        let choice = Cycle::new(snake.grid(), true).choose(&Board {
            apple: snake.grid().square([0, 0]),
            snake,
        });
        assert_eq!(choice, Direction::Down);
    }
}
