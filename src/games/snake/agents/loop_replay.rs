//! Saves an agent from searching again on every lap of a loop.
//!
//! Many games end with the snake going round the same loop until its patience runs out, and a
//! failed search at every step makes those the slowest steps. Once a position repeats, the moves
//! and the numbers of nodes that followed it are replayed. The game and its metrics stay the same.

use std::collections::VecDeque;

use crate::games::snake::board::Board;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, GridSquare};
use crate::matches::Agent;

/// The longest loop that is detected, as a multiple of the board's area.
const MAX_LOOP_AREAS: usize = 4;

/// An agent that can say whether it would make the same move again.
pub(super) trait Repeatable: Agent<Board> {
    /// Whether the last move followed from the position alone, and left no plan behind.
    fn would_repeat(&self) -> bool;
}

#[derive(Clone, Copy)]
struct RecordedMove {
    direction: Direction,
    nodes: u64,
}

/// Wraps an agent, and detects its loops by Brent's method.
pub(super) struct LoopReplay<A> {
    agent: A,
    /// The body before the first of `moves`.
    checkpoint: VecDeque<GridSquare>,
    moves: Vec<RecordedMove>,
    /// The number of moves after which a new checkpoint is taken. It doubles each time.
    window: usize,
    /// Once a loop is found, the index of its next move.
    next_move: Option<usize>,
    replayed_nodes: u64,
}

impl<A: Repeatable> LoopReplay<A> {
    pub fn new(agent: A, snake: &Snake) -> Self {
        let area = snake.grid().area();
        Self {
            agent,
            checkpoint: VecDeque::with_capacity(area),
            moves: Vec::with_capacity(MAX_LOOP_AREAS * area),
            window: area,
            next_move: None,
            replayed_nodes: 0,
        }
    }

    fn is_at_checkpoint(&self, snake: &Snake) -> bool {
        !self.moves.is_empty()
            && self.checkpoint[0] == snake.head()
            && self.checkpoint == *snake.body()
    }

    /// Asks the agent for its move, and records the move if it could be part of a loop.
    fn ask(&mut self, board: &Board) -> Direction {
        let area = board.snake.grid().area();
        let nodes_before = self.agent.nodes();
        let direction = self.agent.choose(board);
        if !self.agent.would_repeat() || board.snake.ahead(direction) == board.apple {
            self.moves.clear();
            self.window = area;
            return direction;
        }
        if self.moves.len() == self.window {
            self.moves.clear();
            self.window = (2 * self.window).min(MAX_LOOP_AREAS * area);
        }
        if self.moves.is_empty() {
            self.checkpoint.clone_from(board.snake.body());
        }
        self.moves.push(RecordedMove {
            direction,
            nodes: self.agent.nodes() - nodes_before,
        });
        direction
    }
}

impl<A: Repeatable> Agent<Board> for LoopReplay<A> {
    fn choose(&mut self, board: &Board) -> Direction {
        let index = match self.next_move {
            Some(index) if index < self.moves.len() => index,
            Some(_) => 0,
            None if self.is_at_checkpoint(&board.snake) => 0,
            None => return self.ask(board),
        };
        self.next_move = Some(index + 1);
        self.replayed_nodes += self.moves[index].nodes;
        self.moves[index].direction
    }

    fn nodes(&self) -> u64 {
        self.agent.nodes() + self.replayed_nodes
    }
}

#[cfg(test)]
mod tests {
    use super::super::astar::AStar;
    use super::super::dead_end::DeadEndChecker;
    use super::super::tail_chase::{LongPath, TailChase};
    use super::*;
    use crate::games::snake::{SnakeReferee, SnakeRules, Tail};
    use crate::support::random::Stream;

    /// Plays games with and without replay, and returns the number in which a loop was replayed.
    fn games_with_a_replay<A: Repeatable>(make: impl Fn(&Snake) -> A) -> usize {
        let mut replayed = 0;
        for seed in 0..120 {
            let tail = [Tail::Vacates, Tail::Blocks][seed % 2];
            let rules = SnakeRules::new(3 + seed % 5, tail);
            let mut game = SnakeReferee::new(rules, Stream::new(seed as u64));
            let mut plain = make(game.snake());
            let mut replay = LoopReplay::new(make(game.snake()), game.snake());
            while game.ending().is_none() {
                let direction = plain.choose(game.board());
                assert_eq!(replay.choose(game.board()), direction);
                assert_eq!(replay.nodes(), plain.nodes());
                game.play(Some(direction));
            }
            replayed += usize::from(replay.next_move.is_some());
        }
        replayed
    }

    #[test]
    fn replaying_a_loop_changes_neither_moves_nor_nodes() {
        let forward = |snake: &Snake| {
            let dead_ends = DeadEndChecker::new(snake, 100);
            AStar::new(snake, 1_000, Some(dead_ends), Stream::new(1))
        };
        assert!(games_with_a_replay(forward) > 5);
        for long_path in [LongPath::Stretched, LongPath::LargestF] {
            let chase = |snake: &Snake| TailChase::new(snake, long_path, Stream::new(1));
            assert!(games_with_a_replay(chase) > 5);
        }
    }
}
