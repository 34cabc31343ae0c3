//! The geometry of the board: squares, directions and distances.

/// A square of the board or of the wall around it, stored as an index into [`SnakeGrid::table`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GridSquare(u16);

impl GridSquare {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// A move of Snake.
///
/// ```
/// # use ludometer::snake::Direction;
/// let turns = Direction::ALL.into_iter().filter(|&turn| turn != Direction::Down);
/// assert_eq!(turns.count(), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards smaller y.
    Up,
    /// Towards larger x.
    Right,
    /// Towards larger y.
    Down,
    /// Towards smaller x.
    Left,
}

impl Direction {
    /// The four directions, clockwise from up.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub(super) fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// Parses a direction's name, ignoring letter case and surrounding whitespace.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.name().eq_ignore_ascii_case(text.trim()))
    }

    pub(super) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The two directions at right angles to this one.
    pub(super) fn sideways(self) -> [Self; 2] {
        [1, 3].map(|turns| Self::ALL[(self as usize + turns) % 4])
    }
}

/// A bit set of directions, which iterates in the order of [`Direction::ALL`].
#[derive(Clone, Copy)]
pub(super) struct DirectionSet(u8);

impl DirectionSet {
    /// The directions that pass `test`. Testing all four up front is faster than branching on each.
    #[inline]
    pub fn from_predicate(test: impl Fn(Direction) -> bool) -> Self {
        let mut bits = 0;
        for index in 0..4 {
            bits |= u8::from(test(Direction::ALL[index])) << index;
        }
        Self(bits)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for DirectionSet {
    type Item = Direction;

    #[inline]
    fn next(&mut self) -> Option<Direction> {
        let first = *Direction::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

/// A square board inside a wall one square thick, so that a step needs no test for the edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct SnakeGrid {
    size: u16,
    /// Each row takes `1 << row_bits` indices, so that finding coordinates needs no division.
    row_bits: u32,
}

impl SnakeGrid {
    pub const MAX_SIZE: usize = 128;

    pub fn new(size: usize) -> Self {
        assert!(
            (2..=Self::MAX_SIZE).contains(&size),
            "no board has size {size}"
        );
        Self {
            size: size as u16,
            row_bits: (size + 2).next_power_of_two().ilog2(),
        }
    }

    pub fn size(self) -> usize {
        self.size.into()
    }

    /// How many squares the snake can fill.
    pub fn area(self) -> usize {
        self.size() * self.size()
    }

    /// A table indexed by [`GridSquare::index`], wall included, filled with `value`.
    pub fn table<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; (self.size() + 2) << self.row_bits]
    }

    /// The square at `[x, y]`, counting from 0 at the top left.
    pub fn square(self, [x, y]: [usize; 2]) -> GridSquare {
        GridSquare((((y + 1) << self.row_bits) + x + 1) as u16)
    }

    /// The coordinates of a square, which must not be in the wall.
    #[inline]
    pub fn xy(self, square: GridSquare) -> [usize; 2] {
        let column = square.index() & ((1 << self.row_bits) - 1);
        [column - 1, (square.index() >> self.row_bits) - 1]
    }

    /// All squares of the board, row by row from the top.
    pub fn squares(self) -> impl Iterator<Item = GridSquare> {
        (0..self.size()).flat_map(move |y| (0..self.size()).map(move |x| self.square([x, y])))
    }

    /// The square next to `from` in `direction`, which may be in the wall.
    #[inline]
    pub fn step(self, from: GridSquare, direction: Direction) -> GridSquare {
        let row = 1 << self.row_bits;
        let offset = [-row, 1, row, -1][direction as usize];
        GridSquare(from.0.wrapping_add_signed(offset))
    }

    #[inline]
    pub fn neighbours(self, square: GridSquare) -> [GridSquare; 4] {
        let step = |direction| self.step(square, direction);
        [
            step(Direction::Up),
            step(Direction::Right),
            step(Direction::Down),
            step(Direction::Left),
        ]
    }

    /// The direction from a square to an adjacent one.
    #[inline]
    pub fn direction(self, from: GridSquare, to: GridSquare) -> Direction {
        match i32::from(to.0) - i32::from(from.0) {
            1 => Direction::Right,
            -1 => Direction::Left,
            ..=0 => Direction::Up,
            _ => Direction::Down,
        }
    }

    /// How many columns and how many rows apart two squares are.
    #[inline]
    pub fn offsets(self, a: GridSquare, b: GridSquare) -> [usize; 2] {
        let [ax, ay] = self.xy(a);
        let [bx, by] = self.xy(b);
        [ax.abs_diff(bx), ay.abs_diff(by)]
    }

    /// For each of the [`neighbours`](Self::neighbours) of `from`, whether it is nearer to `goal`.
    #[inline]
    pub fn steps_towards(self, from: GridSquare, goal: GridSquare) -> [bool; 4] {
        let columns = (1 << self.row_bits) - 1;
        let [x, goal_x] = [from.0 & columns, goal.0 & columns];
        let [y, goal_y] = [from.0 & !columns, goal.0 & !columns];
        [goal_y < y, goal_x > x, goal_y > y, goal_x < x]
    }

    /// The Manhattan distance between two squares.
    #[inline]
    pub fn distance(self, a: GridSquare, b: GridSquare) -> usize {
        self.offsets(a, b).iter().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn any_text_is_a_direction_only_if_it_spells_one() {
        let pieces = [
            "up", "LEFT", "Down", "right", " ", "\r", "\0", "é", "\u{feff}", "7",
        ];
        let mut stream = Stream::new(1);
        for _ in 0..2_000 {
            let text: String = (0..stream.below(4))
                .map(|_| pieces[stream.below(pieces.len())])
                .collect();
            let word = text.trim().to_lowercase();
            let expected = ["up", "right", "down", "left"]
                .into_iter()
                .find(|&name| name == word);
            assert_eq!(
                Direction::parse(&text).map(Direction::name),
                expected,
                "{text:?}"
            );
        }
    }
}
