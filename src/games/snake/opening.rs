//! Whether a game's first four apples were each reached by a shortest route.

use super::body::Snake;
use super::grid::Square;
use super::state::{Ending, Referee};

const APPLES: usize = 4;

pub(super) struct Opening {
    /// The snake as it was when the present apple fell.
    start: Snake,
    apple: Square,
    is_optimal: bool,
}

impl Opening {
    pub fn new(game: &Referee) -> Self {
        Self {
            start: game.snake().twin(),
            apple: game.apple(),
            is_optimal: true,
        }
    }

    /// Call it after every step.
    #[inline]
    pub fn watch(&mut self, game: &Referee) {
        if game.score() <= APPLES && game.snake().length() > self.start.length() {
            let taken = (game.steps() - self.start.steps()) as usize;
            self.is_optimal &= !can_reach(&mut self.start, self.apple, taken - 1);
            self.start.copy(game.snake());
            self.apple = game.apple();
        }
    }

    /// A game that ends sooner was optimal only if the board had no room for a fourth apple.
    pub fn was_optimal(&self, game: &Referee) -> bool {
        self.is_optimal && (game.score() >= APPLES || game.ending() == Some(Ending::Won))
    }
}

/// Whether any route has at most `steps` steps. A snake this short has to go only a little out of
/// its way, so trying the shortest lengths first keeps the search small.
fn can_reach(snake: &mut Snake, apple: Square, steps: usize) -> bool {
    let direct = snake.grid().distance(snake.head(), apple);
    (direct..=steps)
        .step_by(2)
        .any(|limit| search(snake, apple, limit))
}

fn search(snake: &mut Snake, apple: Square, steps: usize) -> bool {
    let (grid, head) = (snake.grid(), snake.head());
    head == apple
        || grid.neighbours(head).into_iter().any(|square| {
            if !snake.is_open_at(square, 1) || grid.distance(square, apple) >= steps {
                return false;
            }
            let undo = snake.advance(square, false);
            let is_found = search(snake, apple, steps - 1);
            snake.retreat(undo);
            is_found
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::snake::Tail;

    #[test]
    fn an_apple_behind_the_snake_takes_two_steps_more_than_its_distance() {
        let mut snake = Snake::lying(6, Tail::Vacates, &[[3, 2], [2, 2]]);
        let apple = snake.grid().square([0, 2]);
        assert!(!can_reach(&mut snake, apple, 4));
        assert!(can_reach(&mut snake, apple, 5));
    }
}
