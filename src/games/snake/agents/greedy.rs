//! The agents that look one move ahead: `random` and `greedy`.

use crate::games::snake::board::Board;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, GridSquare};
use crate::matches::Agent;
use crate::support::random::Stream;

/// An agent that plays a uniformly random legal move.
pub(super) struct RandomAgent(pub Stream);

impl Agent<Board> for RandomAgent {
    fn choose(&mut self, board: &Board) -> Direction {
        self.random_move(&board.snake)
    }
}

impl RandomAgent {
    pub fn random_move(&mut self, snake: &Snake) -> Direction {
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
    /// Take the first of up, right, down and left.
    Fixed,
    /// Choose at random.
    Random,
    /// Keep the heading.
    Straight,
}

/// An agent that plays the legal move that ends nearest the apple.
pub(super) struct GreedyAgent {
    pub tie_break: TieBreak,
    pub stream: Stream,
}

impl GreedyAgent {
    /// The sort key of a move: its distance to the apple, then the tie-break. Lower is better.
    /// Moves that still tie are taken in the order of [`Direction::ALL`].
    fn rank(&mut self, snake: &Snake, apple: GridSquare, direction: Direction) -> (usize, u64) {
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
        apple: GridSquare,
    ) -> impl Iterator<Item = Direction> + use<> {
        let mut moves = Direction::ALL.map(|direction| {
            let rank = if snake.allows(direction) {
                Some(self.rank(snake, apple, direction))
            } else {
                None
            };
            (rank, direction)
        });
        moves.sort_unstable_by_key(|&(rank, direction)| (rank, direction as u8));
        moves
            .into_iter()
            .filter(|(rank, _)| rank.is_some())
            .map(|(_, direction)| direction)
    }

    #[inline]
    pub fn best(&mut self, snake: &Snake, apple: GridSquare) -> Direction {
        let best = snake
            .legal_moves()
            .min_by_key(|&direction| self.rank(snake, apple, direction));
        best.expect("an agent is asked only when it has a legal move")
    }
}

impl Agent<Board> for GreedyAgent {
    fn choose(&mut self, board: &Board) -> Direction {
        self.best(&board.snake, board.apple)
    }
}
