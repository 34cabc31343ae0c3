//! The agents that look one move ahead: `random` and `greedy`.

use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, Square};
use crate::games::snake::state::Board;
use crate::matches::Agent;
use crate::support::random::Stream;

/// Any move that does not kill at once.
pub(super) struct Random(pub Stream);

impl Agent<Board> for Random {
    fn choose(&mut self, board: &Board) -> Direction {
        self.any(&board.snake)
    }
}

impl Random {
    pub fn any(&mut self, snake: &Snake) -> Direction {
        let mut moves = snake.legal_moves();
        moves
            .nth(self.0.below(moves.count()))
            .expect("the draw is below the count")
    }
}

/// How to choose among moves that end equally near the apple.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum TieBreak {
    /// Shrink the greater of the distances across and down.
    LongerAxis,
    /// Up, right, down, left.
    Fixed,
    Random,
    /// Keep the heading.
    Straight,
}

/// The legal move that ends nearest the apple.
pub(super) struct Greedy {
    pub tie_break: TieBreak,
    pub stream: Stream,
}

impl Greedy {
    /// Lower is better. Moves that still tie are taken in the fixed order.
    fn rank(&mut self, snake: &Snake, apple: Square, direction: Direction) -> (usize, u64) {
        let [across, down] = snake.grid().offsets(snake.ahead(direction), apple);
        let tie = match self.tie_break {
            TieBreak::LongerAxis => across.max(down) as u64,
            TieBreak::Fixed => 0,
            TieBreak::Random => self.stream.next_u64(),
            TieBreak::Straight => u64::from(snake.heading() != Some(direction)),
        };
        (across + down, tie)
    }

    /// The legal moves, best first.
    pub fn ranked(
        &mut self,
        snake: &Snake,
        apple: Square,
    ) -> impl Iterator<Item = Direction> + use<> {
        let mut moves = Direction::ALL.map(|direction| {
            (
                snake
                    .allows(direction)
                    .then(|| self.rank(snake, apple, direction)),
                direction,
            )
        });
        moves.sort_unstable_by_key(|&(rank, direction)| (rank, direction as u8));
        moves
            .into_iter()
            .filter_map(|(rank, direction)| rank.and(Some(direction)))
    }

    #[inline]
    pub fn best(&mut self, snake: &Snake, apple: Square) -> Direction {
        let best = snake
            .legal_moves()
            .min_by_key(|&direction| self.rank(snake, apple, direction));
        best.expect("an agent is asked only when it has a legal move")
    }
}

impl Agent<Board> for Greedy {
    fn choose(&mut self, board: &Board) -> Direction {
        self.best(&board.snake, board.apple)
    }
}
