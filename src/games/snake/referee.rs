//! Runs one game of Snake: places apples, applies moves and decides how the game ends.

use super::board::Board;
use super::body::{Snake, Tail};
use super::grid::{Direction, GridSquare, SnakeGrid};
use crate::support::console::counted;
use crate::support::random::Stream;

/// The settings of one game.
#[derive(Clone, Copy, Debug)]
pub struct SnakeRules {
    pub size: usize,
    pub tail: Tail,
    /// The maximum number of steps without an apple, after which the game ends as looped.
    pub patience: u64,
}

impl SnakeRules {
    /// Rules with the default patience.
    pub fn new(size: usize, tail: Tail) -> Self {
        Self {
            size,
            tail,
            patience: Self::default_patience(size),
        }
    }

    pub(super) fn default_patience(size: usize) -> u64 {
        10 * (size * size) as u64
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnakeEnding {
    /// The snake fills the board.
    Won,
    /// The snake has no legal move.
    Trapped,
    /// The player chose a fatal move, or no move, although a legal one existed.
    Forfeited,
    /// The snake went [`SnakeRules::patience`] steps without eating.
    Looped,
}

impl SnakeEnding {
    /// The name of the ending in metrics and in the agent protocol.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Trapped | Self::Forfeited => "died",
            Self::Looped => "looped",
        }
    }
}

/// A game in progress. Agents see only its [`Board`], because the referee holds the random stream
/// that decides where future apples appear.
pub struct SnakeReferee {
    board: Board,
    apple_stream: Stream,
    patience: u64,
    steps_since_apple: u64,
    ending: Option<SnakeEnding>,
}

impl SnakeReferee {
    pub fn new(rules: SnakeRules, mut world: Stream) -> Self {
        let grid = SnakeGrid::new(rules.size);
        let snake = Snake::new(grid, rules.tail, random_square(grid, &mut world));
        let apple = place_apple(&snake, &mut world);
        Self {
            board: Board { snake, apple },
            apple_stream: world,
            patience: rules.patience,
            steps_since_apple: 0,
            ending: None,
        }
    }

    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn snake(&self) -> &Snake {
        &self.board.snake
    }

    /// The square of the current apple, or of the last one eaten if the game is won.
    pub fn apple(&self) -> GridSquare {
        self.board.apple
    }

    /// The number of apples eaten.
    pub fn score(&self) -> usize {
        self.board.snake.length() - 1
    }

    pub fn steps(&self) -> u64 {
        self.board.snake.steps()
    }

    /// How the game ended. While this is `None`, the snake has a legal move.
    pub fn ending(&self) -> Option<SnakeEnding> {
        self.ending
    }

    /// A sentence that gives the outcome so far, the score and the number of steps.
    pub(super) fn summary(&self) -> String {
        let outcome = match self.ending() {
            Some(SnakeEnding::Won) => "The snake wins",
            Some(SnakeEnding::Trapped) => "The snake dies, trapped",
            Some(SnakeEnding::Forfeited) => "The snake dies by a fatal move",
            Some(SnakeEnding::Looped) => "The snake runs out of patience",
            None => "The game was left unfinished",
        };
        format!(
            "{outcome}: {} in {}",
            counted(self.score() as u64, "apple"),
            counted(self.steps(), "step")
        )
    }

    /// Plays a move in a game that is not over. `None` is a reply that names no move.
    pub fn play(&mut self, choice: Option<Direction>) {
        debug_assert!(self.ending.is_none());
        let direction = match choice {
            Some(direction) if self.board.snake.allows(direction) => direction,
            _ => {
                self.ending = Some(SnakeEnding::Forfeited);
                return;
            }
        };
        let to = self.board.snake.ahead(direction);
        let eats = to == self.board.apple;
        self.board.snake.advance(to, eats);
        self.steps_since_apple = if eats { 0 } else { self.steps_since_apple + 1 };
        if self.board.snake.fills_board() {
            self.ending = Some(SnakeEnding::Won);
            return;
        }
        if eats {
            self.board.apple = place_apple(&self.board.snake, &mut self.apple_stream);
        }
        if self.board.snake.legal_moves().is_empty() {
            self.ending = Some(SnakeEnding::Trapped);
        } else if self.steps_since_apple >= self.patience {
            self.ending = Some(SnakeEnding::Looped);
        }
    }
}

fn random_square(grid: SnakeGrid, stream: &mut Stream) -> GridSquare {
    grid.square([stream.below(grid.size()), stream.below(grid.size())])
}

/// Picks a uniformly random empty square for the next apple.
///
/// Each apple has its own random sequence of squares and takes the first that is empty. Two agents
/// with the same seed therefore get their nth apple on the same square whenever both have left that
/// square empty.
fn place_apple(snake: &Snake, apple_stream: &mut Stream) -> GridSquare {
    let mut draws = Stream::new(apple_stream.next_u64());
    loop {
        let square = random_square(snake.grid(), &mut draws);
        if snake.is_empty(square) {
            return square;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apples_fall_evenly_on_the_empty_squares() {
        let snake = Snake::from_coordinates(3, Tail::Vacates, &[[0, 0], [1, 0], [1, 1]]);
        let mut counts = snake.grid().table(0);
        let mut apple_stream = Stream::new(1);
        for _ in 0..60_000 {
            counts[place_apple(&snake, &mut apple_stream).index()] += 1;
        }
        for square in snake.grid().squares() {
            let expected = if snake.body().contains(&square) {
                0..1
            } else {
                9_650..10_350
            };
            assert!(expected.contains(&counts[square.index()]), "{counts:?}");
        }
    }

    #[test]
    fn a_move_into_the_wall_or_no_move_forfeits() {
        let start = || SnakeReferee::new(SnakeRules::new(2, Tail::Vacates), Stream::new(1));
        let fatal = Direction::ALL
            .into_iter()
            .find(|&direction| !start().snake().allows(direction));
        for choice in [Some(fatal.unwrap()), None] {
            let mut game = start();
            game.play(choice);
            assert_eq!(
                (game.ending(), game.steps()),
                (Some(SnakeEnding::Forfeited), 0)
            );
        }
    }

    #[test]
    fn a_snake_that_avoids_the_apple_runs_out_of_patience() {
        let rules = SnakeRules {
            size: 5,
            tail: Tail::Blocks,
            patience: 7,
        };
        let mut game = SnakeReferee::new(rules, Stream::new(1));
        while game.ending().is_none() {
            let snake = game.snake();
            let away = snake
                .legal_moves()
                .find(|&direction| snake.ahead(direction) != game.apple());
            game.play(away);
        }
        assert_eq!(
            (game.ending(), game.steps()),
            (Some(SnakeEnding::Looped), 7)
        );
    }
}
