//! A snake on its board: where it lies, where it may go, and when each square comes free.

use std::collections::VecDeque;

use super::grid::{Direction, Directions, Grid, Square};

/// Whether the head may enter the square that the tail is leaving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tail {
    Vacates,
    Blocks,
}

/// The wall is a square whose visit never ends.
const WALL: i64 = i64::MAX / 2;
const NEVER: i64 = -WALL;

#[derive(Clone, Debug)]
pub struct Snake {
    grid: Grid,
    rule: Tail,
    /// Head first.
    body: VecDeque<Square>,
    /// The step at which the head last entered each square.
    entered: Vec<i64>,
    steps: i64,
}

/// What [`Snake::retreat`] needs to take a step back.
#[derive(Clone, Copy)]
pub(super) struct Undo {
    entered: i64,
    vacated: Option<Square>,
}

impl Snake {
    pub(super) fn new(grid: Grid, rule: Tail, start: Square) -> Self {
        let mut entered = grid.table(WALL);
        grid.squares()
            .for_each(|square| entered[square.index()] = NEVER);
        entered[start.index()] = 0;
        let mut body = VecDeque::with_capacity(grid.area());
        body.push_back(start);
        Self {
            grid,
            rule,
            body,
            entered,
            steps: 0,
        }
    }

    /// A snake lying on these squares, tail first.
    pub(super) fn along(grid: Grid, rule: Tail, mut squares: impl Iterator<Item = Square>) -> Self {
        let mut snake = Self::new(grid, rule, squares.next().expect("a snake has a tail"));
        for square in squares {
            snake.advance(square, true);
        }
        snake
    }

    /// A second snake for an agent to try moves on, with room to grow without allocating.
    pub(super) fn twin(&self) -> Self {
        let mut twin = Self::new(self.grid, self.rule, self.head());
        twin.copy(self);
        twin
    }

    /// Becomes a copy of a snake on the same board.
    pub(super) fn copy(&mut self, other: &Self) {
        self.body.clone_from(&other.body);
        self.entered.copy_from_slice(&other.entered);
        self.steps = other.steps;
    }

    pub(super) fn grid(&self) -> Grid {
        self.grid
    }

    pub(super) fn rule(&self) -> Tail {
        self.rule
    }

    /// Head first.
    pub(super) fn body(&self) -> &VecDeque<Square> {
        &self.body
    }

    #[inline]
    pub(super) fn length(&self) -> usize {
        self.body.len()
    }

    #[inline]
    pub(super) fn head(&self) -> Square {
        self.body[0]
    }

    #[inline]
    pub(super) fn tail(&self) -> Square {
        self.body[self.length() - 1]
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps as u64
    }

    pub(super) fn fills_board(&self) -> bool {
        self.length() == self.grid.area()
    }

    /// The way that the head points. A snake of length 1 has none.
    pub(super) fn heading(&self) -> Option<Direction> {
        self.body
            .get(1)
            .map(|&neck| self.grid.direction(neck, self.head()))
    }

    /// How many steps after entering a square the head may enter it again, if it does not eat.
    #[inline]
    pub(super) fn span(&self) -> usize {
        // At length 2, the only way into the tail's square is to reverse.
        self.length() + usize::from(self.rule == Tail::Blocks || self.length() == 2)
    }

    /// Whether a square holds neither wall nor snake.
    #[inline]
    pub(super) fn is_empty(&self, square: Square) -> bool {
        !self.has_been_on(square, self.length())
    }

    /// Whether the head has been on a square within the last `steps` steps, the present included.
    #[inline]
    pub(super) fn has_been_on(&self, square: Square, steps: usize) -> bool {
        self.entered[square.index()] > self.steps - steps as i64
    }

    /// Whether the body as it lies now lets the head enter `square` with its `step`th step from now.
    #[inline]
    pub(super) fn is_open_at(&self, square: Square, step: usize) -> bool {
        self.entered[square.index()] <= self.steps + step as i64 - self.span() as i64
    }

    /// Whether a move does not kill at once.
    #[inline]
    pub(super) fn allows(&self, direction: Direction) -> bool {
        self.is_open_at(self.ahead(direction), 1)
    }

    pub(super) fn is_reversal(&self, direction: Direction) -> bool {
        self.body.get(1) == Some(&self.ahead(direction))
    }

    /// Why a move that is not allowed would kill.
    pub(super) fn hazard(&self, direction: Direction) -> &'static str {
        if self.is_reversal(direction) {
            "the snake cannot reverse"
        } else if self.entered[self.ahead(direction).index()] == WALL {
            "the wall is in the way"
        } else {
            "the snake's own body is in the way"
        }
    }

    #[inline]
    pub(super) fn legal_moves(&self) -> Directions {
        Directions::such_that(|direction| self.allows(direction))
    }

    #[inline]
    pub(super) fn ahead(&self, direction: Direction) -> Square {
        self.grid.step(self.head(), direction)
    }

    /// Moves the head to a neighbouring square that is known to be open.
    #[inline]
    pub(super) fn advance(&mut self, to: Square, grows: bool) -> Undo {
        let vacated = if grows { None } else { self.body.pop_back() };
        self.body.push_front(to);
        self.steps += 1;
        Undo {
            entered: std::mem::replace(&mut self.entered[to.index()], self.steps),
            vacated,
        }
    }

    #[inline]
    pub(super) fn retreat(&mut self, undo: Undo) {
        self.entered[self.body[0].index()] = undo.entered;
        self.body.pop_front();
        if let Some(square) = undo.vacated {
            self.body.push_back(square);
        }
        self.steps -= 1;
    }
}

#[cfg(test)]
impl Snake {
    /// A snake lying on these squares, head first.
    pub(super) fn lying(size: usize, rule: Tail, body: &[[usize; 2]]) -> Self {
        let grid = Grid::new(size);
        Self::along(grid, rule, body.iter().rev().map(|&xy| grid.square(xy)))
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::{Down, Left, Right, Up};
    use super::*;
    use crate::support::random::Stream;

    fn moves(rule: Tail, body: &[[usize; 2]]) -> Vec<Direction> {
        Snake::lying(4, rule, body).legal_moves().collect()
    }

    #[test]
    fn only_a_snake_of_length_one_may_reverse() {
        for rule in [Tail::Vacates, Tail::Blocks] {
            assert_eq!(moves(rule, &[[1, 1]]), [Up, Right, Down, Left]);
            assert_eq!(moves(rule, &[[1, 1], [0, 1]]), [Up, Right, Down]);
        }
    }

    #[test]
    fn the_rule_decides_whether_the_head_may_follow_the_tail_closely() {
        let ring = [[0, 0], [1, 0], [1, 1], [0, 1]];
        assert_eq!(moves(Tail::Vacates, &ring), [Down]);
        assert_eq!(moves(Tail::Blocks, &ring), []);
    }

    /// The rules as one would first write them, on a list of coordinates.
    fn plainly_allows(body: &[[i32; 2]], size: i32, rule: Tail, to: [i32; 2]) -> bool {
        let solid = &body[..body.len() - usize::from(rule == Tail::Vacates)];
        to.iter().all(|at| (0..size).contains(at))
            && !solid.contains(&to)
            && body.get(1) != Some(&to)
    }

    #[test]
    fn visit_times_agree_with_a_plain_list_of_squares() {
        let mut stream = Stream::new(1);
        for game in 0..400 {
            let (size, rule) = (2 + game % 5, [Tail::Vacates, Tail::Blocks][game % 2]);
            let mut snake = Snake::lying(size, rule, &[[0, 1]]);
            let mut body = vec![[0, 1]];
            for _ in 0..200 {
                let [x, y] = body[0];
                let targets = [[x, y - 1], [x + 1, y], [x, y + 1], [x - 1, y]];
                let legal: Vec<Direction> = snake.legal_moves().collect();
                for (direction, to) in Direction::ALL.iter().zip(targets) {
                    let allowed = plainly_allows(&body, size as i32, rule, to);
                    assert_eq!(legal.contains(direction), allowed, "{body:?} {direction:?}");
                }
                if legal.is_empty() {
                    break;
                }
                let detour = snake.advance(snake.ahead(legal[0]), false);
                snake.retreat(detour);
                let direction = legal[stream.below(legal.len())];
                let (square, to) = (snake.ahead(direction), targets[direction as usize]);
                assert_eq!(snake.is_empty(square), !body.contains(&to));
                let grows = snake.is_empty(square) && stream.below(4) == 0;
                snake.advance(square, grows);
                body.insert(0, to);
                body.truncate(snake.length());
            }
        }
    }
}
