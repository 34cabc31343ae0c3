//! A game under way: the board that players see, and the referee that drops apples and judges moves.

use super::body::{Snake, Tail};
use super::grid::{Direction, Grid, Square};
use crate::support::console::counted;
use crate::support::random::Stream;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub size: usize,
    pub tail: Tail,
    /// The most steps allowed without an apple.
    pub patience: u64,
}

impl Rules {
    pub fn new(size: usize, tail: Tail) -> Self {
        Self {
            size,
            tail,
            patience: Self::usual_patience(size),
        }
    }

    pub(super) fn usual_patience(size: usize) -> u64 {
        10 * (size * size) as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won,
    /// Every move would kill.
    Trapped,
    /// The player made a move that kills, or named no move at all, when it had a choice.
    Forfeited,
    Looped,
}

impl Ending {
    /// As the metrics and the agent protocol name it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Trapped | Self::Forfeited => "died",
            Self::Looped => "looped",
        }
    }
}

/// What a Snake agent sees. Squares are `[x, y]`, counted from 0 at the top left.
///
/// ```
/// use ludometer::snake::{Board, Direction};
/// use ludometer::{Agent, GameState};
///
/// struct Hungry;
///
/// impl Agent<Board> for Hungry {
///     fn choose(&mut self, board: &Board) -> Direction {
///         let [x, y] = board.apple();
///         let distance = |&direction: &Direction| {
///             let [across, down] = board.next_to(board.head(), direction)?;
///             Some(across.abs_diff(x) + down.abs_diff(y))
///         };
///         board.legal_moves().into_iter().min_by_key(distance).unwrap()
///     }
/// }
///
/// fn empty_squares(board: &Board) -> usize {
///     assert!(!board.is_empty(board.head()));
///     board.size().pow(2) - board.body().len()
/// }
/// ```
#[derive(Clone)]
pub struct Board {
    pub(super) snake: Snake,
    pub(super) apple: Square,
}

impl Board {
    /// The squares along a side.
    pub fn size(&self) -> usize {
        self.snake.grid().size()
    }

    /// Where the snake's head is.
    pub fn head(&self) -> [usize; 2] {
        self.snake.grid().xy(self.snake.head())
    }

    /// Where the snake lies, head first.
    pub fn body(&self) -> impl ExactSizeIterator<Item = [usize; 2]> + DoubleEndedIterator {
        self.snake
            .body()
            .iter()
            .map(|&square| self.snake.grid().xy(square))
    }

    /// Where the apple is.
    pub fn apple(&self) -> [usize; 2] {
        self.snake.grid().xy(self.apple)
    }

    /// Whether a square is on the board, and holds no part of the snake.
    pub fn is_empty(&self, [x, y]: [usize; 2]) -> bool {
        x.max(y) < self.size() && self.snake.is_empty(self.snake.grid().square([x, y]))
    }

    /// The square one step from another, unless the wall is there.
    pub fn next_to(&self, [x, y]: [usize; 2], direction: Direction) -> Option<[usize; 2]> {
        let [right, down] = [[0, -1], [1, 0], [0, 1], [-1, 0]][direction as usize];
        let [x, y] = [x.checked_add_signed(right)?, y.checked_add_signed(down)?];
        (x.max(y) < self.size()).then_some([x, y])
    }
}

/// Agents are shown its board and never this, which knows where apples will fall.
pub struct Referee {
    board: Board,
    orchard: Stream,
    patience: u64,
    hunger: u64,
    ending: Option<Ending>,
}

impl Referee {
    pub fn new(rules: Rules, mut world: Stream) -> Self {
        let grid = Grid::new(rules.size);
        let snake = Snake::new(grid, rules.tail, any_square(grid, &mut world));
        let apple = drop_apple(&snake, &mut world);
        Self {
            board: Board { snake, apple },
            orchard: world,
            patience: rules.patience,
            hunger: 0,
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

    /// Once the game is won, this is the last one eaten.
    pub fn apple(&self) -> Square {
        self.board.apple
    }

    pub fn score(&self) -> usize {
        self.board.snake.length() - 1
    }

    pub fn steps(&self) -> u64 {
        self.board.snake.steps()
    }

    /// While there is none, the snake has a legal move.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// How the game stands, in a sentence.
    pub(super) fn verdict(&self) -> String {
        let what = match self.ending() {
            Some(Ending::Won) => "The snake wins",
            Some(Ending::Trapped) => "The snake dies, trapped",
            Some(Ending::Forfeited) => "The snake dies by a fatal move",
            Some(Ending::Looped) => "The snake runs out of patience",
            None => "The game was left unfinished",
        };
        format!(
            "{what}: {} in {}",
            counted(self.score() as u64, "apple"),
            counted(self.steps(), "step")
        )
    }

    /// Plays a move in a game that is not over. `None` is a reply that names no move.
    pub fn play(&mut self, choice: Option<Direction>) {
        debug_assert!(self.ending.is_none());
        let Some(direction) = choice.filter(|&direction| self.board.snake.allows(direction)) else {
            self.ending = Some(Ending::Forfeited);
            return;
        };
        let to = self.board.snake.ahead(direction);
        let eats = to == self.board.apple;
        self.board.snake.advance(to, eats);
        self.hunger = if eats { 0 } else { self.hunger + 1 };
        if self.board.snake.fills_board() {
            self.ending = Some(Ending::Won);
            return;
        }
        if eats {
            self.board.apple = drop_apple(&self.board.snake, &mut self.orchard);
        }
        if self.board.snake.legal_moves().is_empty() {
            self.ending = Some(Ending::Trapped);
        } else if self.hunger >= self.patience {
            self.ending = Some(Ending::Looped);
        }
    }
}

fn any_square(grid: Grid, stream: &mut Stream) -> Square {
    grid.square([stream.below(grid.size()), stream.below(grid.size())])
}

/// Each apple has a list of squares of its own and takes the first that is empty. So two agents
/// with one seed get their nth apple on the same square whenever both have left it empty.
fn drop_apple(snake: &Snake, orchard: &mut Stream) -> Square {
    let mut draws = Stream::new(orchard.next_u64());
    loop {
        let square = any_square(snake.grid(), &mut draws);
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
        let snake = Snake::lying(3, Tail::Vacates, &[[0, 0], [1, 0], [1, 1]]);
        let (mut counts, mut orchard) = (snake.grid().table(0), Stream::new(1));
        for _ in 0..60_000 {
            counts[drop_apple(&snake, &mut orchard).index()] += 1;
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
        let start = || Referee::new(Rules::new(2, Tail::Vacates), Stream::new(1));
        let fatal = Direction::ALL
            .into_iter()
            .find(|&each| !start().snake().allows(each));
        for choice in [Some(fatal.unwrap()), None] {
            let mut game = start();
            game.play(choice);
            assert_eq!((game.ending(), game.steps()), (Some(Ending::Forfeited), 0));
        }
    }

    #[test]
    fn a_snake_that_shuns_the_apple_runs_out_of_patience() {
        let rules = Rules {
            size: 5,
            tail: Tail::Blocks,
            patience: 7,
        };
        let mut game = Referee::new(rules, Stream::new(1));
        while game.ending().is_none() {
            let snake = game.snake();
            let away = snake
                .legal_moves()
                .find(|&each| snake.ahead(each) != game.apple());
            game.play(away);
        }
        assert_eq!((game.ending(), game.steps()), (Some(Ending::Looped), 7));
    }
}
