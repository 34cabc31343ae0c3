//! The squares of a board, and the four ways between them.

/// A square of the board, or of the wall round it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Square(u16);

impl Square {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// A move of Snake.
///
/// ```
/// # use ludometer::snake::Direction;
/// let turns = Direction::ALL.into_iter().filter(|&each| each != Direction::Down);
/// assert_eq!(turns.count(), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// To a lower y.
    Up,
    /// To a higher x.
    Right,
    /// To a higher y.
    Down,
    /// To a lower x.
    Left,
}

impl Direction {
    /// Clockwise from up.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub(super) fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The direction that a program names, in any letter case.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|each| each.name().eq_ignore_ascii_case(text.trim()))
    }

    /// The two directions at right angles to this one.
    pub(super) fn sideways(self) -> [Self; 2] {
        [1, 3].map(|turns| Self::ALL[(self as usize + turns) % 4])
    }
}

/// A set of directions, given out in the order of [`Direction::ALL`].
#[derive(Clone, Copy)]
pub(super) struct Directions(u8);

impl Directions {
    /// It tests all four, which is quicker than branching on each.
    #[inline]
    pub fn such_that(test: impl Fn(Direction) -> bool) -> Self {
        Self((0..4).fold(0, |set, way| {
            set | u8::from(test(Direction::ALL[way])) << way
        }))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Directions {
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
pub(super) struct Grid {
    size: u16,
    /// A row of squares takes up 2 to this power, so that coordinates need no division.
    row_bits: u32,
}

impl Grid {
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

    /// A table with `value` for every [`Square::index`], the wall's included.
    pub fn table<T: Clone>(self, value: T) -> Vec<T> {
        vec![value; (self.size() + 2) << self.row_bits]
    }

    /// Counting from 0 at the top left.
    pub fn square(self, [x, y]: [usize; 2]) -> Square {
        Square((((y + 1) << self.row_bits) + x + 1) as u16)
    }

    /// Where a square of the board is.
    #[inline]
    pub fn xy(self, square: Square) -> [usize; 2] {
        let column = square.index() & ((1 << self.row_bits) - 1);
        [column - 1, (square.index() >> self.row_bits) - 1]
    }

    /// Row by row from the top.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.size()).flat_map(move |y| (0..self.size()).map(move |x| self.square([x, y])))
    }

    #[inline]
    pub fn step(self, from: Square, direction: Direction) -> Square {
        let row = 1 << self.row_bits;
        Square(
            from.0
                .wrapping_add_signed([-row, 1, row, -1][direction as usize]),
        )
    }

    #[inline]
    pub fn neighbours(self, of: Square) -> [Square; 4] {
        let step = |direction| self.step(of, direction);
        [
            step(Direction::Up),
            step(Direction::Right),
            step(Direction::Down),
            step(Direction::Left),
        ]
    }

    /// The way from a square to its neighbour.
    #[inline]
    pub fn direction(self, from: Square, to: Square) -> Direction {
        match i32::from(to.0) - i32::from(from.0) {
            1 => Direction::Right,
            -1 => Direction::Left,
            ..=0 => Direction::Up,
            _ => Direction::Down,
        }
    }

    /// How many columns and how many rows apart two squares are.
    #[inline]
    pub fn offsets(self, a: Square, b: Square) -> [usize; 2] {
        let ([ax, ay], [bx, by]) = (self.xy(a), self.xy(b));
        [ax.abs_diff(bx), ay.abs_diff(by)]
    }

    /// The Manhattan distance.
    #[inline]
    pub fn distance(self, a: Square, b: Square) -> usize {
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
