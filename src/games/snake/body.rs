//! The snake's body: which squares it covers, which moves are legal, and when each square becomes
//! free.

use std::collections::VecDeque;

use super::grid::{Direction, DirectionSet, GridSquare, SnakeGrid};

/// Whether the head may enter the square that the tail is leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tail {
    /// The head may move onto the square that the tail is leaving.
    Vacates,
    /// The head may not move onto the tail's square.
    Blocks,
}

/// The entry time of a wall square: so far in the future that the square never becomes free.
const WALL: i64 = i64::MAX / 2;
/// The entry time of a square that the head has never visited.
pub(super) const NEVER: i64 = -WALL;

/// A snake on its board. Occupancy follows from the time at which the head last entered each
/// square, so a move updates only one entry.
#[derive(Clone, Debug)]
pub struct Snake {
    grid: SnakeGrid,
    tail_rule: Tail,
    /// The squares that the snake covers, head first.
    body: VecDeque<GridSquare>,
    /// The step at which the head last entered each square.
    entered_at: Vec<i64>,
    /// The number of steps taken so far.
    steps: i64,
}

/// The state that [`Snake::undo_advance`] needs to take a step back.
#[derive(Clone, Copy)]
pub(super) struct Undo {
    entered_at: i64,
    vacated: Option<GridSquare>,
}

/// Says which squares are free, now and after some steps. A search loop holds one, so that the
/// limits are computed once.
#[derive(Clone, Copy)]
pub(super) struct Occupancy<'a> {
    entered_at: &'a [i64],
    /// The latest entry time of a square that is now empty.
    empty_limit: i64,
    /// The latest entry time of a square that the head could enter without taking a step.
    open_limit: i64,
}

impl Occupancy<'_> {
    /// The length of a table that is indexed by [`GridSquare::index`].
    #[inline]
    pub fn squares(self) -> usize {
        self.entered_at.len()
    }

    /// Whether a square holds neither wall nor snake.
    #[inline]
    pub fn is_empty(self, square: GridSquare) -> bool {
        self.entered_at[square.index()] <= self.empty_limit
    }

    /// Whether the head may enter `square` on its `step`th step from now. Only the current body
    /// counts, not the squares that the head visits on the way.
    #[inline]
    pub fn is_open_at(self, square: GridSquare, step: usize) -> bool {
        self.entered_at[square.index()] <= self.open_limit + step as i64
    }
}

impl Snake {
    /// A snake of length 1 on `start`.
    pub(super) fn new(grid: SnakeGrid, tail_rule: Tail, start: GridSquare) -> Self {
        let mut entered_at = Self::entry_times_of_empty_board(grid);
        entered_at[start.index()] = 0;
        let mut body = VecDeque::with_capacity(grid.area());
        body.push_back(start);
        Self {
            grid,
            tail_rule,
            body,
            entered_at,
            steps: 0,
        }
    }

    /// The time at which the head last entered each square, on a board with no snake.
    pub(super) fn entry_times_of_empty_board(grid: SnakeGrid) -> Vec<i64> {
        let mut entered_at = grid.table(WALL);
        for square in grid.squares() {
            entered_at[square.index()] = NEVER;
        }
        entered_at
    }

    /// A snake that covers `squares`, which are given tail first.
    pub(super) fn from_squares(
        grid: SnakeGrid,
        tail_rule: Tail,
        mut squares: impl Iterator<Item = GridSquare>,
    ) -> Self {
        let mut snake = Self::new(grid, tail_rule, squares.next().expect("a snake has a tail"));
        for square in squares {
            snake.advance(square, true);
        }
        snake
    }

    /// A copy for an agent to try moves on, with room to grow without allocating.
    pub(super) fn scratch_copy(&self) -> Self {
        let mut scratch_copy = Self::new(self.grid, self.tail_rule, self.head());
        scratch_copy.copy_from(self);
        scratch_copy
    }

    /// Overwrites this snake with `other`, which must be on the same board. Does not allocate.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.body.clone_from(&other.body);
        self.entered_at.copy_from_slice(&other.entered_at);
        self.steps = other.steps;
    }

    pub(super) fn grid(&self) -> SnakeGrid {
        self.grid
    }

    pub(super) fn tail_rule(&self) -> Tail {
        self.tail_rule
    }

    /// The squares that the snake covers, head first.
    pub(super) fn body(&self) -> &VecDeque<GridSquare> {
        &self.body
    }

    #[inline]
    pub(super) fn length(&self) -> usize {
        self.body.len()
    }

    #[inline]
    pub(super) fn head(&self) -> GridSquare {
        self.body[0]
    }

    #[inline]
    pub(super) fn tail(&self) -> GridSquare {
        self.body[self.length() - 1]
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps as u64
    }

    pub(super) fn fills_board(&self) -> bool {
        self.length() == self.grid.area()
    }

    /// The direction of the last move, or `None` for a snake of length 1.
    pub(super) fn heading(&self) -> Option<Direction> {
        self.body
            .get(1)
            .map(|&neck| self.grid.direction(neck, self.head()))
    }

    /// The number of steps after which the head may enter a square again, if the snake does not
    /// eat.
    #[inline]
    pub(super) fn reentry_delay(&self) -> usize {
        self.reentry_delay_at(self.length())
    }

    /// The [`reentry_delay`](Self::reentry_delay) once the snake has this length.
    #[inline]
    pub(super) fn reentry_delay_at(&self, length: usize) -> usize {
        // At length 2, the only way into the tail's square is to reverse.
        length + usize::from(self.tail_rule == Tail::Blocks || length == 2)
    }

    #[inline]
    pub(super) fn occupancy(&self) -> Occupancy<'_> {
        Occupancy {
            entered_at: &self.entered_at,
            empty_limit: self.steps - self.length() as i64,
            open_limit: self.steps - self.reentry_delay() as i64,
        }
    }

    /// See [`Occupancy::is_empty`].
    #[inline]
    pub(super) fn is_empty(&self, square: GridSquare) -> bool {
        self.occupancy().is_empty(square)
    }

    /// See [`Occupancy::is_open_at`].
    #[inline]
    pub(super) fn is_open_at(&self, square: GridSquare, step: usize) -> bool {
        self.occupancy().is_open_at(square, step)
    }

    /// Whether a move is legal, that is, does not kill the snake at once.
    #[inline]
    pub(super) fn allows(&self, direction: Direction) -> bool {
        self.is_open_at(self.ahead(direction), 1)
    }

    pub(super) fn is_reversal(&self, direction: Direction) -> bool {
        self.body.get(1) == Some(&self.ahead(direction))
    }

    /// Why a move that is not allowed would kill.
    pub(super) fn crash_reason(&self, direction: Direction) -> &'static str {
        if self.is_reversal(direction) {
            "the snake cannot reverse"
        } else if self.entered_at[self.ahead(direction).index()] == WALL {
            "the wall is in the way"
        } else {
            "the snake's own body is in the way"
        }
    }

    #[inline]
    pub(super) fn legal_moves(&self) -> DirectionSet {
        DirectionSet::from_predicate(|direction| self.allows(direction))
    }

    /// The square next to the head in `direction`.
    #[inline]
    pub(super) fn ahead(&self, direction: Direction) -> GridSquare {
        self.grid.step(self.head(), direction)
    }

    /// Moves the head to a neighbouring square that is known to be open.
    #[inline]
    pub(super) fn advance(&mut self, to: GridSquare, grows: bool) -> Undo {
        let vacated = if grows { None } else { self.body.pop_back() };
        self.body.push_front(to);
        self.steps += 1;
        Undo {
            entered_at: std::mem::replace(&mut self.entered_at[to.index()], self.steps),
            vacated,
        }
    }

    /// Takes back the last [`advance`](Self::advance).
    #[inline]
    pub(super) fn undo_advance(&mut self, undo: Undo) {
        self.entered_at[self.body[0].index()] = undo.entered_at;
        self.body.pop_front();
        if let Some(square) = undo.vacated {
            self.body.push_back(square);
        }
        self.steps -= 1;
    }
}

#[cfg(test)]
impl Snake {
    /// A snake that covers the coordinates in `body`, which are given head first.
    pub(super) fn from_coordinates(size: usize, tail_rule: Tail, body: &[[usize; 2]]) -> Self {
        let grid = SnakeGrid::new(size);
        Self::from_squares(
            grid,
            tail_rule,
            body.iter().rev().map(|&xy| grid.square(xy)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Down, Left, Right, Up};
    use super::*;
    use crate::support::random::Stream;

    fn moves(tail_rule: Tail, body: &[[usize; 2]]) -> Vec<Direction> {
        Snake::from_coordinates(4, tail_rule, body)
            .legal_moves()
            .collect()
    }

    #[test]
    fn only_a_snake_of_length_one_may_reverse() {
        for tail_rule in [Tail::Vacates, Tail::Blocks] {
            assert_eq!(moves(tail_rule, &[[1, 1]]), [Up, Right, Down, Left]);
            assert_eq!(moves(tail_rule, &[[1, 1], [0, 1]]), [Up, Right, Down]);
        }
    }

    #[test]
    fn the_rule_decides_whether_the_head_may_follow_the_tail_closely() {
        let ring = [[0, 0], [1, 0], [1, 1], [0, 1]];
        assert_eq!(moves(Tail::Vacates, &ring), [Down]);
        assert_eq!(moves(Tail::Blocks, &ring), []);
    }

    /// A simple reference implementation of the rules, on a list of coordinates.
    fn reference_allows(body: &[[i32; 2]], size: i32, tail_rule: Tail, to: [i32; 2]) -> bool {
        let solid = &body[..body.len() - usize::from(tail_rule == Tail::Vacates)];
        to.iter().all(|coordinate| (0..size).contains(coordinate))
            && !solid.contains(&to)
            && body.get(1) != Some(&to)
    }

    #[test]
    fn visit_times_agree_with_a_plain_list_of_squares() {
        let mut stream = Stream::new(1);
        for game in 0..400 {
            let size = 2 + game % 5;
            let tail_rule = [Tail::Vacates, Tail::Blocks][game % 2];
            let mut snake = Snake::from_coordinates(size, tail_rule, &[[0, 1]]);
            let mut body = vec![[0, 1]];
            for _ in 0..200 {
                let [x, y] = body[0];
                let targets = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
                let legal: Vec<Direction> = snake.legal_moves().collect();
                for (direction, to) in Direction::ALL.iter().zip(targets) {
                    let allowed = reference_allows(&body, size as i32, tail_rule, to);
                    assert_eq!(legal.contains(direction), allowed, "{body:?} {direction:?}");
                }
                if legal.is_empty() {
                    break;
                }
                let detour = snake.advance(snake.ahead(legal[0]), false);
                snake.undo_advance(detour);
                let direction = legal[stream.below(legal.len())];
                let square = snake.ahead(direction);
                let to = targets[direction as usize];
                assert_eq!(snake.is_empty(square), !body.contains(&to));
                let grows = snake.is_empty(square) && stream.below(4) == 0;
                snake.advance(square, grows);
                body.insert(0, to);
                body.truncate(snake.length());
            }
        }
    }
}
