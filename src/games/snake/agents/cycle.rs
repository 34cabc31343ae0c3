//! The agents `hamilton` and `shortcut`, which follow one fixed Hamiltonian cycle. `shortcut` also
//! skips parts of it.

use crate::games::snake::board::Board;
use crate::games::snake::body::{Snake, Tail};
use crate::games::snake::grid::{Direction, GridSquare, SnakeGrid};
use crate::matches::Agent;

/// The number of empty positions that a shortcut must leave before the tail, as room to grow.
/// Running out of them is fatal only if the tail blocks, and then three are too few on a small
/// board.
fn growth_margin(tail: Tail) -> usize {
    match tail {
        Tail::Vacates => 3,
        Tail::Blocks => 16,
    }
}

pub(super) struct CycleAgent {
    /// Each square's position along the cycle. An odd board has no cycle through all its squares,
    /// so its top left corner shares a position with its diagonal neighbour.
    position: Vec<usize>,
    cycle_length: usize,
    /// For each square, the direction to the next position on the cycle.
    next_direction: Vec<Direction>,
    takes_shortcuts: bool,
}

impl CycleAgent {
    pub fn new(grid: SnakeGrid, takes_shortcuts: bool) -> Self {
        let order = serpentine_cycle(grid.size());
        let mut position = grid.table(0);
        let mut next_direction = grid.table(Direction::Down);
        for (index, &xy) in order.iter().enumerate() {
            let square = grid.square(xy);
            let next = grid.square(order[(index + 1) % order.len()]);
            position[square.index()] = index;
            next_direction[square.index()] = grid.direction(square, next);
        }
        if grid.size() % 2 == 1 {
            position[grid.square([0, 0]).index()] = position[grid.square([1, 1]).index()];
        }
        Self {
            position,
            cycle_length: order.len(),
            next_direction,
            takes_shortcuts,
        }
    }

    /// The number of steps from `from` to `to` along the cycle, between 1 and a whole lap.
    fn distance_along(&self, from: GridSquare, to: GridSquare) -> usize {
        let from = self.position[from.index()];
        let to = self.position[to.index()];
        if to > from {
            to - from
        } else {
            to + self.cycle_length - from
        }
    }

    /// The largest number of positions that the next step may advance along the cycle.
    fn max_advance(&self, snake: &Snake, apple: GridSquare) -> usize {
        if !self.takes_shortcuts || 2 * snake.length() >= snake.grid().area() {
            return 1;
        }
        let head = snake.head();
        let grid = snake.grid();
        let room = self
            .distance_along(head, snake.tail())
            .saturating_sub(growth_margin(snake.tail_rule()) + 1);
        // Unless the apple is adjacent, stop short of its position: on an odd board another square
        // may share that position.
        let to_apple =
            self.distance_along(head, apple) - usize::from(grid.distance(head, apple) > 1);
        room.min(to_apple).max(1)
    }
}

/// The squares in cycle order: down the left side, then back and forth up the rows. On an odd
/// board, the top two rows are covered together, column by column, and the corner is left out.
fn serpentine_cycle(size: usize) -> Vec<[usize; 2]> {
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

impl Agent<Board> for CycleAgent {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        let max_advance = self.max_advance(snake, apple);
        let next_direction = self.next_direction[snake.head().index()];
        // Fast path: no shortcut is allowed, and the apple is not at the next position, which two
        // squares may share.
        if max_advance == 1
            && snake.allows(next_direction)
            && self.distance_along(snake.head(), apple) > 1
        {
            return next_direction;
        }
        // Eating at the tail's position would leave no legal move, so it is a trap unless it wins.
        let is_apple_a_trap = self.position[apple.index()] == self.position[snake.tail().index()]
            && snake.length() + 1 < snake.grid().area();
        let best = snake.legal_moves().max_by_key(|&direction| {
            let to = snake.ahead(direction);
            let advance = self.distance_along(snake.head(), to);
            let useful_advance = if advance <= max_advance { advance } else { 0 };
            // Ties go to the apple, or away from it if it is a trap.
            let is_preferred = (to == apple) != is_apple_a_trap;
            (useful_advance, is_preferred)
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
        let snake = Snake::from_coordinates(5, Tail::Vacates, &body);
        let choice = CycleAgent::new(snake.grid(), true).choose(&Board {
            apple: snake.grid().square([0, 0]),
            snake,
        });
        assert_eq!(choice, Direction::Down);
    }
}
