//! Forward checking: whether every way of going on from a position soon dies.

use crate::games::snake::body::{Snake, Undo};
use crate::games::snake::grid::{Direction, Square};

/// Calls a position a dead end if its whole tree of moves has at most `bound` nodes.
///
/// That is what a breadth-first search cut off at the bound finds. The verdict does not depend on
/// the order of the walk, so this one goes depth first and copies no snakes.
pub struct DeadEnds {
    bound: u64,
    ghost: Snake,
    /// The moves that lead to the node being tried, each with its place in [`Direction::ALL`].
    line: Vec<(usize, Undo)>,
    /// Visited in all checks so far.
    pub nodes: u64,
}

impl DeadEnds {
    pub fn new(snake: &Snake, bound: u64) -> Self {
        Self {
            bound,
            ghost: snake.twin(),
            line: Vec::with_capacity(bound as usize),
            nodes: 0,
        }
    }

    /// Whether `route`, given last step first, ends in a dead end. A full board is none.
    pub fn is_dead_end(&mut self, snake: &Snake, route: &[Square], apple: Square) -> bool {
        self.ghost.copy(snake);
        for &square in route.iter().rev() {
            self.ghost.advance(square, square == apple);
        }
        !self.ghost.fills_board() && self.tree_fits()
    }

    fn tree_fits(&mut self) -> bool {
        self.line.clear();
        let (mut size, mut untried) = (1, 0);
        let fits = loop {
            if let Some(way) = (untried..4).find(|&way| self.ghost.allows(Direction::ALL[way])) {
                let to = self.ghost.ahead(Direction::ALL[way]);
                // A snake that gets back on its own track can go round it for ever.
                let is_endless = self
                    .ghost
                    .has_been_on(to, self.ghost.length() + self.line.len());
                if is_endless || size == self.bound {
                    break false;
                }
                size += 1;
                self.line.push((way, self.ghost.advance(to, false)));
                untried = 0;
            } else if let Some((way, undo)) = self.line.pop() {
                self.ghost.retreat(undo);
                untried = way + 1;
            } else {
                break true;
            }
        };
        self.nodes += size;
        fits
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::games::snake::agents::greedy::{Greedy, TieBreak};
    use crate::games::snake::{Referee, Rules, Tail};
    use crate::matches::Agent;
    use crate::support::random::Stream;

    fn fits_breadth_first(snake: &Snake, bound: u64) -> bool {
        let mut queue = VecDeque::from([snake.clone()]);
        for _ in 0..bound {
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
            let mut game = Referee::new(
                Rules::new(6, [Tail::Blocks, Tail::Vacates][seed as usize % 2]),
                Stream::new(seed),
            );
            let bound = 1 + seed % 50;
            let mut check = DeadEnds::new(game.snake(), bound);
            while game.ending().is_none() {
                let is_dead_end = check.is_dead_end(game.snake(), &[], game.apple());
                assert_eq!(is_dead_end, fits_breadth_first(game.snake(), bound));
                verdicts[usize::from(is_dead_end)] += 1;
                game.play(Some(
                    Greedy {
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
