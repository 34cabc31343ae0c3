//! A board in the making, which always looks like a real one.
//!
//! No square starts or ends two jumps, and no jump stays in its row. Each snake has its head in a
//! stretch of the track of its own, and each ladder its foot, which spreads them over the board.

use std::ops::Range;

use crate::games::ladders::board::track::{Square, Track};
use crate::games::ladders::board::{Board, usual_columns, zigzag};
use crate::support::random::Stream;

const TRIES: usize = 200;
/// By which an end is nudged, in squares.
const NUDGE: usize = 3;
/// Round the end of a row, a shorter jump gains next to nothing.
const SHORTEST: Square = 3;

#[derive(Clone)]
pub struct Sketch {
    goal: Square,
    jumps: Vec<Jump>,
}

#[derive(Clone)]
struct Jump {
    from: Square,
    to: Square,
    is_snake: bool,
    /// Where it may begin.
    stretch: Range<Square>,
}

impl Sketch {
    /// `None` if there is no room for so many. Snakes guard the last few squares if those are `traps`.
    pub fn new(
        goal: Square,
        [snakes, ladders]: [u32; 2],
        traps: u32,
        stream: &mut Stream,
    ) -> Option<Self> {
        let columns = usual_columns(goal);
        let top_row = (goal - 1) / columns * columns + 1;
        let stretches = |all: Range<Square>, count: u32, is_snake: bool| {
            let edge = move |part: u32| all.start + (all.end - all.start) * part / count;
            (0..count).map(move |part| Jump {
                from: 0,
                to: 0,
                is_snake,
                stretch: edge(part)..edge(part + 1),
            })
        };
        let guards = if traps <= snakes && traps + columns < goal {
            traps
        } else {
            0
        };
        let blank = stretches(goal - guards..goal, guards, true)
            .chain(stretches(columns + 1..goal - guards, snakes - guards, true))
            .chain(stretches(2..top_row, ladders, false));
        let blank = Vec::from_iter(blank);
        if blank.iter().any(|jump| jump.stretch.is_empty()) {
            return None;
        }
        (0..TRIES).find_map(|_| {
            let mut sketch = Self {
                goal,
                jumps: blank.clone(),
            };
            (0..blank.len())
                .all(|index| sketch.redraw(index, stream, 0))
                .then_some(sketch)
        })
    }

    /// The same with one jump moved, unless there is none that can be.
    pub fn changed(&self, stream: &mut Stream) -> Option<Self> {
        let mut changed = self.clone();
        let index = stream.below(self.jumps.len().max(1));
        let way = stream.below(5);
        (index < self.jumps.len() && changed.redraw(index, stream, way)).then_some(changed)
    }

    /// In one of five ways: both ends anew, or either of them anew or nudged.
    fn redraw(&mut self, index: usize, stream: &mut Stream, way: usize) -> bool {
        let old = self.jumps[index].clone();
        let mut among =
            |squares: Range<Square>| squares.start + stream.below(squares.len()) as Square;
        let near =
            |square: Square| square.saturating_sub(NUDGE as Square)..square + NUDGE as Square + 1;
        (0..TRIES).any(|_| {
            let (from, to) = match way {
                0 => (among(old.stretch.clone()), among(2..self.goal + 1)),
                1 => (among(old.stretch.clone()), old.to),
                2 => (old.from, among(2..self.goal + 1)),
                3 => (among(near(old.from)), old.to),
                _ => (old.from, among(near(old.to))),
            };
            self.jumps[index] = Jump {
                from,
                to,
                ..old.clone()
            };
            (from, to) != (old.from, old.to) && self.allows(index)
        })
    }

    fn allows(&self, index: usize) -> bool {
        let Jump {
            from,
            to,
            is_snake,
            ref stretch,
        } = self.jumps[index];
        let mut others = self
            .jumps
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        stretch.contains(&from)
            && (2..=self.goal).contains(&to)
            && is_snake == (to < from)
            && from.abs_diff(to) >= SHORTEST
            && self.spot(from)[1] != self.spot(to)[1]
            && others.all(|(_, other)| {
                ![other.from, other.to]
                    .iter()
                    .any(|it| [from, to].contains(it))
            })
    }

    fn spot(&self, square: Square) -> [f32; 2] {
        zigzag(square - 1, self.goal)
    }

    /// How hard it is to read: jumps that cross, that run over each other's ends, or that lie flat.
    pub fn clutter(&self) -> f64 {
        let lines = Vec::from_iter(
            self.jumps
                .iter()
                .map(|jump| [jump.from, jump.to].map(|it| self.spot(it))),
        );
        let mut clutter = 0.0;
        for (index, &[start, end]) in lines.iter().enumerate() {
            let (across, down) = ((end[0] - start[0]).abs(), (end[1] - start[1]).abs());
            clutter += 0.5 * (across - down - 1.0).max(0.0);
            for &other in &lines[..index] {
                let crosses = parts(other, [start, end]) && parts([start, end], other);
                let ends = [
                    (other, start),
                    (other, end),
                    ([start, end], other[0]),
                    ([start, end], other[1]),
                ];
                clutter += f32::from(crosses)
                    + 2.0
                        * ends
                            .iter()
                            .filter(|(line, it)| is_beside(*line, *it))
                            .count() as f32;
            }
        }
        clutter.into()
    }

    /// What that takes, in the moves that a curve would follow meanwhile.
    pub fn work_to_judge(&self) -> u64 {
        5 * (self.jumps.len() as u64).pow(2)
    }

    pub fn board(&self) -> Board {
        let mut track = Track::plain(0, self.goal);
        self.jumps
            .iter()
            .for_each(|jump| track.set_jump(jump.from, jump.to));
        Board::Track(track)
    }
}

type Line = [[f32; 2]; 2];

/// How far a point is along a line and to one side of it, each times its length.
fn offsets([start, end]: Line, point: [f32; 2]) -> (f32, f32) {
    let ([dx, dy], [x, y]) = (
        [end[0] - start[0], end[1] - start[1]],
        [point[0] - start[0], point[1] - start[1]],
    );
    (dx * x + dy * y, dx * y - dy * x)
}

/// Whether the ends of `other` are on different sides of `line`.
fn parts(line: Line, other: Line) -> bool {
    offsets(line, other[0]).1 * offsets(line, other[1]).1 < 0.0
}

/// Within half a square of it.
fn is_beside(line: Line, point: [f32; 2]) -> bool {
    let ((along, aside), squared_length) = (offsets(line, point), offsets(line, line[1]).0);
    (0.0..=squared_length).contains(&along) && aside * aside < 0.25 * squared_length
}
