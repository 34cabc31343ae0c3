//! The empty squares that the head can reach while the body stays where it is.
//!
//! A search for a square outside this region expands the head and the whole region in vain. Keeping
//! the region up to date from step to step gives the same answer and the same count, far sooner.

use crate::games::snake::body::Snake;
use crate::games::snake::grid::{GridSquare, SnakeGrid};

pub(super) struct ReachableRegion {
    /// An empty square is in the region if its mark equals `flood_id`.
    marks: Vec<u64>,
    flood_id: u64,
    size: usize,
    queue: Vec<GridSquare>,
    /// The snake for which the region was last updated.
    previous: Option<SnakeEnds>,
}

#[derive(Clone, Copy)]
struct SnakeEnds {
    head: GridSquare,
    tail: GridSquare,
    steps: u64,
}

impl ReachableRegion {
    pub fn new(grid: SnakeGrid) -> Self {
        Self {
            marks: grid.table(0),
            flood_id: 0,
            size: 0,
            queue: vec![GridSquare::default(); grid.area() + 1],
            previous: None,
        }
    }

    /// The number of squares in the region.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether the region holds `square`, which must be empty.
    pub fn contains(&self, square: GridSquare) -> bool {
        self.marks[square.index()] == self.flood_id
    }

    /// Makes the region that of `snake`, which must be from the same game as in the last call.
    pub fn update(&mut self, snake: &Snake) {
        let previous = self.previous.replace(SnakeEnds {
            head: snake.head(),
            tail: snake.tail(),
            steps: snake.steps(),
        });
        if !previous.is_some_and(|previous| self.follow_step(snake, previous)) {
            self.flood_fill(snake);
        }
    }

    /// Updates the region from the squares around the head and the tail. Returns false if they do
    /// not settle it, because the step may have cut off a part of the region or opened a new part.
    fn follow_step(&mut self, snake: &Snake, previous: SnakeEnds) -> bool {
        let grid = snake.grid();
        let freed = previous.tail;
        if snake.steps() != previous.steps + 1 || !snake.is_empty(freed) {
            return false;
        }
        self.marks[freed.index()] = 0;
        let heading = grid.direction(previous.head, snake.head());
        let is_member = |square| snake.is_empty(square) & self.contains(square);
        let mut may_be_cut = is_member(grid.step(previous.head, heading.opposite()));
        for side in heading.sideways() {
            let is_still_joined = snake.is_empty(snake.ahead(side));
            may_be_cut |= is_member(grid.step(previous.head, side)) & !is_still_joined;
        }
        let mut joins_region = false;
        let mut joins_other_region = false;
        for square in grid.neighbours(freed) {
            joins_region |= is_member(square) | (square == snake.head());
            joins_other_region |= snake.is_empty(square) & !self.contains(square);
        }
        if may_be_cut || (joins_region && joins_other_region) {
            return false;
        }
        if joins_region {
            self.marks[freed.index()] = self.flood_id;
        } else {
            self.size -= 1;
        }
        true
    }

    fn flood_fill(&mut self, snake: &Snake) {
        let grid = snake.grid();
        let occupancy = snake.occupancy();
        self.flood_id += 1;
        let marks = &mut self.marks[..occupancy.squares()];
        let queue = self.queue.as_mut_slice();
        queue[0] = snake.head();
        let mut done = 0;
        let mut found = 1;
        while done < found {
            for square in grid.neighbours(queue[done]) {
                // Whether a square is new cannot be predicted, so this does not branch on it.
                let old_mark = std::mem::replace(&mut marks[square.index()], self.flood_id);
                queue[found] = square;
                found += usize::from(occupancy.is_empty(square) & (old_mark != self.flood_id));
            }
            done += 1;
        }
        self.size = found - 1;
    }
}

#[cfg(test)]
mod tests {
    use super::super::search::RouteSearch;
    use super::*;
    use crate::games::snake::{SnakeReferee, SnakeRules, Tail, default_agent};
    use crate::support::random::Stream;

    #[test]
    fn the_region_is_what_a_failed_search_expands() {
        let mut cut_off = 0;
        for seed in 0..60 {
            let tail = [Tail::Vacates, Tail::Blocks][seed % 2];
            let rules = SnakeRules::new(3 + seed % 5, tail);
            let mut game = SnakeReferee::new(rules, Stream::new(seed as u64));
            let mut agent = default_agent("tail-chase", game.board(), Stream::new(0));
            let grid = game.snake().grid();
            let mut region = ReachableRegion::new(grid);
            while game.ending().is_none() {
                region.update(game.snake());
                let mut search = RouteSearch::new(grid);
                let is_found =
                    search.route_around_body(game.snake(), game.apple(), &mut Vec::new());
                assert_eq!(region.contains(game.apple()), is_found);
                if !is_found {
                    assert_eq!(1 + region.size() as u64, search.nodes);
                    cut_off += 1;
                }
                game.play(Some(agent.choose(game.board())));
            }
        }
        assert!(cut_off > 1_000, "{cut_off}");
    }
}
