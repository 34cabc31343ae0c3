//! The position that agents see, and how it is presented to people and to external programs.

use serde::Serialize;

use super::body::Snake;
use super::grid::{Direction, GridSquare};
use crate::matches::GameState;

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
    pub(super) apple: GridSquare,
}

impl Board {
    /// The number of squares along a side of the board.
    pub fn size(&self) -> usize {
        self.snake.grid().size()
    }

    /// The square of the snake's head.
    pub fn head(&self) -> [usize; 2] {
        self.snake.grid().xy(self.snake.head())
    }

    /// The squares that the snake covers, head first.
    pub fn body(&self) -> impl ExactSizeIterator<Item = [usize; 2]> + DoubleEndedIterator {
        self.snake
            .body()
            .iter()
            .map(|&square| self.snake.grid().xy(square))
    }

    /// The square of the apple.
    pub fn apple(&self) -> [usize; 2] {
        self.snake.grid().xy(self.apple)
    }

    /// Whether a square is on the board, and holds no part of the snake.
    pub fn is_empty(&self, [x, y]: [usize; 2]) -> bool {
        x.max(y) < self.size() && self.snake.is_empty(self.snake.grid().square([x, y]))
    }

    /// The adjacent square in `direction`, or `None` if that is off the board.
    pub fn next_to(&self, [x, y]: [usize; 2], direction: Direction) -> Option<[usize; 2]> {
        let [right, down] = [[0, -1], [1, 0], [0, 1], [-1, 0]][direction as usize];
        let [x, y] = [x.checked_add_signed(right)?, y.checked_add_signed(down)?];
        (x.max(y) < self.size()).then_some([x, y])
    }
}

/// The position as it is sent to an external agent.
#[derive(Serialize)]
struct SnakeProtocolState {
    size: usize,
    body: Vec<[usize; 2]>,
    apple: [usize; 2],
}

impl GameState for Board {
    type Move = Direction;

    const NAME: &'static str = "snake";

    /// The moves that do not kill the snake at once.
    fn legal_moves(&self) -> Vec<Direction> {
        self.snake.legal_moves().collect()
    }

    fn move_name(&self, chosen: Direction) -> impl std::fmt::Display {
        chosen.name()
    }

    fn parse_move(&self, text: &str) -> Result<Direction, String> {
        match Direction::parse(text) {
            Some(direction) if self.snake.allows(direction) => Ok(direction),
            Some(direction) => Err(self.snake.crash_reason(direction).to_owned()),
            None => Err(format!("{text:?} is not a direction")),
        }
    }

    /// Parses an external agent's move. The error quotes the reply and lists the legal moves,
    /// because the agent's author cannot see the board.
    fn parse_reply(&self, text: &str) -> Result<Direction, String> {
        self.parse_move(text).map_err(|_| {
            let legal: Vec<&str> = self.snake.legal_moves().map(Direction::name).collect();
            format!("{text:?} is not among {}", legal.join(", "))
        })
    }

    fn protocol_state(&self) -> Option<impl Serialize> {
        Some(SnakeProtocolState {
            size: self.size(),
            body: self.body().collect(),
            apple: self.apple(),
        })
    }
}
