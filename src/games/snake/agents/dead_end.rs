//! Forward checking: detects positions from which every sequence of moves soon dies.

use crate::games::snake::body::{NEVER, Snake};
use crate::games::snake::grid::{DirectionSet, GridSquare, SnakeGrid};

/// Detects dead ends: positions whose whole tree of moves has at most `max_nodes` nodes.
///
/// A breadth-first search cut off at `max_nodes` gives the same answer. The order of the search
/// does not matter, so this one goes depth first and copies no snakes.
pub struct DeadEndChecker {
    max_nodes: u64,
    /// The time at which the head last entered each square, as in [`Snake`].
    entered_at: Vec<i64>,
    /// The time at the root of the tree. Each check moves it so far on that the entries of earlier
    /// checks look like empty squares.
    root_time: i64,
    /// The nodes above the current one, root first.
    path: Vec<TreeNode>,
    /// The number of nodes visited in all checks so far.
    pub nodes: u64,
}

#[derive(Clone, Copy)]
struct TreeNode {
    head: GridSquare,
    untried: DirectionSet,
}

impl DeadEndChecker {
    pub fn new(snake: &Snake, max_nodes: u64) -> Self {
        Self {
            max_nodes,
            entered_at: Snake::entry_times_of_empty_board(snake.grid()),
            root_time: 0,
            path: Vec::with_capacity(snake.grid().area()),
            nodes: 0,
        }
    }

    /// Whether `route`, given last step first, ends in a dead end. Only its last step may eat.
    /// Filling the board is not a dead end.
    pub fn is_dead_end(&mut self, snake: &Snake, route: &[GridSquare], apple: GridSquare) -> bool {
        let grid = snake.grid();
        let head = route.first().copied().unwrap_or(snake.head());
        let length = snake.length() + usize::from(route.first() == Some(&apple));
        if length == grid.area() {
            return false;
        }
        self.root_time += 2 * grid.area() as i64 + 2;
        let (front, back) = snake.body().as_slices();
        let mut placed = 0;
        for squares in [route, front, back] {
            for square in &squares[..squares.len().min(length - placed)] {
                self.entered_at[square.index()] = self.root_time - placed as i64;
                placed += 1;
            }
        }
        self.is_tree_within_limit(grid, head, length, snake.reentry_delay_at(length))
    }

    /// Whether the tree of moves from the snake in `entered_at` has at most `max_nodes` nodes.
    fn is_tree_within_limit(
        &mut self,
        grid: SnakeGrid,
        head: GridSquare,
        length: usize,
        reentry_delay: usize,
    ) -> bool {
        let entered_at = self.entered_at.as_mut_slice();
        let node_at = |head, time: i64, entered_at: &[i64]| TreeNode {
            head,
            untried: DirectionSet::from_predicate(|direction| {
                entered_at[grid.step(head, direction).index()] <= time + 1 - reentry_delay as i64
            }),
        };
        let tail_time = self.root_time + 1 - length as i64;
        let mut time = self.root_time;
        let mut node = node_at(head, time, entered_at);
        let mut size = 1;
        self.path.clear();
        let is_within_limit = loop {
            if let Some(direction) = node.untried.next() {
                let to = grid.step(node.head, direction);
                // A snake that gets back on its own track can go round it for ever.
                let is_endless = entered_at[to.index()] >= tail_time;
                if is_endless || size == self.max_nodes {
                    break false;
                }
                size += 1;
                time += 1;
                entered_at[to.index()] = time;
                self.path.push(node);
                node = node_at(to, time, entered_at);
            } else if let Some(parent) = self.path.pop() {
                entered_at[node.head.index()] = NEVER;
                time -= 1;
                node = parent;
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
