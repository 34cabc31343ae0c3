//! Checks whether the snake reached each of its first four apples by a shortest route.

use super::body::Snake;
use super::grid::GridSquare;
use super::referee::{SnakeEnding, SnakeReferee};

/// The number of apples that the metric `first_four_optimal` covers.
const CHECKED_APPLES: usize = 4;

/// Follows a game and compares its first routes with the shortest possible ones.
pub(super) struct FirstRoutes {
    /// The snake as it was when the current apple appeared.
    start: Snake,
    apple: GridSquare,
    is_optimal: bool,
}

impl FirstRoutes {
    pub fn new(game: &SnakeReferee) -> Self {
        Self {
            start: game.snake().scratch_copy(),
            apple: game.apple(),
            is_optimal: true,
        }
    }

    /// Updates the check. Must be called after every step.
    #[inline]
    pub fn observe(&mut self, game: &SnakeReferee) {
        if game.score() <= CHECKED_APPLES && game.snake().length() > self.start.length() {
            let taken = (game.steps() - self.start.steps()) as usize;
            self.is_optimal &= !can_reach(&mut self.start, self.apple, taken - 1);
            self.start.copy_from(game.snake());
            self.apple = game.apple();
        }
    }

    /// Whether all the checked routes were shortest. A game with fewer than four apples counts only
    /// if it was won, on a board too small for four.
    pub fn was_optimal(&self, game: &SnakeReferee) -> bool {
        self.is_optimal
            && (game.score() >= CHECKED_APPLES || game.ending() == Some(SnakeEnding::Won))
    }
}

/// Whether some route reaches `apple` in at most `steps` steps. A snake this short needs only small
/// detours, so iterative deepening keeps the search small.
fn can_reach(snake: &mut Snake, apple: GridSquare, steps: usize) -> bool {
    let direct = snake.grid().distance(snake.head(), apple);
    (direct..=steps)
        .step_by(2)
        .any(|limit| depth_limited_search(snake, apple, limit))
}

fn depth_limited_search(snake: &mut Snake, apple: GridSquare, steps: usize) -> bool {
    let grid = snake.grid();
    let head = snake.head();
    if head == apple {
        return true;
    }
    for square in grid.neighbours(head) {
        if !snake.is_open_at(square, 1) || grid.distance(square, apple) >= steps {
            continue;
        }
        let undo = snake.advance(square, false);
        let is_found = depth_limited_search(snake, apple, steps - 1);
        snake.undo_advance(undo);
        if is_found {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::Tail;

    #[test]
    fn an_apple_behind_the_snake_takes_two_steps_more_than_its_distance() {
        let mut snake = Snake::from_coordinates(6, Tail::Vacates, &[[3, 2], [2, 2]]);
        let apple = snake.grid().square([0, 2]);
        assert!(!can_reach(&mut snake, apple, 4));
        assert!(can_reach(&mut snake, apple, 5));
    }
}
