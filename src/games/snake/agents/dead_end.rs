//! Forward checking: detects positions from which every sequence of moves soon dies.

use crate::games::snake::body::{Snake, Undo};
use crate::games::snake::grid::{Direction, GridSquare};

/// Detects dead ends: positions whose whole tree of moves has at most `max_nodes` nodes.
///
/// A breadth-first search cut off at `max_nodes` gives the same answer. The order of the search
/// does not matter, so this one goes depth first and copies no snakes.
pub struct DeadEndChecker {
    max_nodes: u64,
    scratch: Snake,
    /// The moves that lead to the current node, each with its index in [`Direction::ALL`].
    path: Vec<(usize, Undo)>,
    /// The number of nodes visited in all checks so far.
    pub nodes: u64,
}

impl DeadEndChecker {
    pub fn new(snake: &Snake, max_nodes: u64) -> Self {
        Self {
            max_nodes,
            scratch: snake.scratch_copy(),
            path: Vec::with_capacity(max_nodes as usize),
            nodes: 0,
        }
    }

    /// Whether `route`, given last step first, ends in a dead end. Filling the board is not a dead
    /// end.
    pub fn is_dead_end(&mut self, snake: &Snake, route: &[GridSquare], apple: GridSquare) -> bool {
        self.scratch.copy_from(snake);
        for &square in route.iter().rev() {
            self.scratch.advance(square, square == apple);
        }
        !self.scratch.fills_board() && self.is_tree_within_limit()
    }

    /// Whether the tree of moves from the scratch snake has at most `max_nodes` nodes.
    fn is_tree_within_limit(&mut self) -> bool {
        self.path.clear();
        let mut size = 1;
        let mut first_untried = 0;
        let is_within_limit = loop {
            if let Some(index) =
                (first_untried..4).find(|&index| self.scratch.allows(Direction::ALL[index]))
            {
                let to = self.scratch.ahead(Direction::ALL[index]);
                // A snake that gets back on its own track can go round it for ever.
                let is_endless = self
                    .scratch
                    .was_visited_within(to, self.scratch.length() + self.path.len());
                if is_endless || size == self.max_nodes {
                    break false;
                }
                size += 1;
                self.path.push((index, self.scratch.advance(to, false)));
                first_untried = 0;
            } else if let Some((index, undo)) = self.path.pop() {
                self.scratch.undo_advance(undo);
                first_untried = index + 1;
            } else {
                break true;
            }
        };
        self.nodes += size;
        is_within_limit
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::games::snake::agents::greedy::{GreedyAgent, TieBreak};
    use crate::games::snake::{SnakeReferee, SnakeRules, Tail};
    use crate::matches::Agent;
    use crate::support::random::Stream;

    fn fits_breadth_first(snake: &Snake, max_nodes: u64) -> bool {
        let mut queue = VecDeque::from([snake.clone()]);
        for _ in 0..max_nodes {
            let Some(node) = queue.pop_front() else { break };
            for direction in node.legal_moves() {
                let mut child = node.clone();
                child.advance(node.ahead(direction), false);
                queue.push_back(child);
            }
        }
        queue.is_empty()
    }

    #[test]
    fn the_verdict_is_that_of_a_breadth_first_search() {
        let mut verdicts = [0; 2];
        for seed in 0..200 {
            let mut game = SnakeReferee::new(
                SnakeRules::new(6, [Tail::Blocks, Tail::Vacates][seed as usize % 2]),
                Stream::new(seed),
            );
            let max_nodes = 1 + seed % 50;
            let mut check = DeadEndChecker::new(game.snake(), max_nodes);
            while game.ending().is_none() {
                let is_dead_end = check.is_dead_end(game.snake(), &[], game.apple());
                assert_eq!(is_dead_end, fits_breadth_first(game.snake(), max_nodes));
                verdicts[usize::from(is_dead_end)] += 1;
                game.play(Some(
                    GreedyAgent {
                        tie_break: TieBreak::Fixed,
                        stream: Stream::new(0),
                    }
                    .choose(game.board()),
                ));
            }
        }
        assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
    }
}
