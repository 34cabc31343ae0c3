//! A board under design, which always obeys the conventions of a printed board.
//!
//! No square starts or ends two jumps, and no jump stays within its row. Each snake's head lies in
//! its own section of the track, and so does each ladder's foot, which spreads them over the board.

use std::ops::Range;

use crate::games::ladders::board::track::{Track, TrackSquare};
use crate::games::ladders::board::{LaddersBoard, default_columns, zigzag};
use crate::support::random::Stream;

/// The number of random attempts at placing one jump, or at laying out a whole board.
const MAX_TRIES: usize = 200;
/// The furthest that a nudge moves a jump's end, in squares.
const MAX_NUDGE: TrackSquare = 3;
/// The shortest jump, in squares. A shorter one, around the end of a row, would hardly matter.
const MIN_JUMP: TrackSquare = 3;
/// The clutter of each column by which a jump is flatter than a diagonal. A crossing counts 1.
const FLATNESS_CLUTTER: f32 = 0.5;
/// The clutter of a jump that runs over the end of another.
const COVERED_END_CLUTTER: f32 = 2.0;
/// The cost of comparing a pair of jumps, in moves followed by a curve.
const WORK_PER_PAIR: u64 = 5;

/// The number of jumps of each kind on a board.
#[derive(Clone, Copy)]
pub struct JumpCounts {
    pub snakes: u32,
    pub ladders: u32,
}

/// A random change to one jump.
#[derive(Clone, Copy)]
enum JumpChange {
    RedrawBoth,
    RedrawStart,
    RedrawEnd,
    NudgeStart,
    NudgeEnd,
}

impl JumpChange {
    const ALL: [Self; 5] = [
        Self::RedrawBoth,
        Self::RedrawStart,
        Self::RedrawEnd,
        Self::NudgeStart,
        Self::NudgeEnd,
    ];
}

/// A track whose jumps can be moved one at a time.
#[derive(Clone)]
pub struct BoardSketch {
    goal: TrackSquare,
    jumps: Vec<SketchJump>,
}

/// A jump, with the section of the track that it is confined to.
#[derive(Clone)]
struct SketchJump {
    from: TrackSquare,
    to: TrackSquare,
    is_snake: bool,
    /// The squares where the jump may begin.
    section: Range<TrackSquare>,
}

impl BoardSketch {
    /// Places jumps at random, or returns `None` if there is no room for them. The last `traps`
    /// squares before the goal get snakes if possible, so that no piece is trapped there.
    pub fn new(
        goal: TrackSquare,
        JumpCounts { snakes, ladders }: JumpCounts,
        traps: u32,
        stream: &mut Stream,
    ) -> Option<Self> {
        let columns = default_columns(goal);
        let top_row = (goal - 1) / columns * columns + 1;
        // The number of snakes that cover the trap squares.
        let guards = if traps <= snakes && traps + columns < goal {
            traps
        } else {
            0
        };
        let mut blank = unplaced_jumps(goal - guards..goal, guards, true);
        blank.extend(unplaced_jumps(
            columns + 1..goal - guards,
            snakes - guards,
            true,
        ));
        blank.extend(unplaced_jumps(2..top_row, ladders, false));
        if blank.iter().any(|jump| jump.section.is_empty()) {
            return None;
        }
        for _ in 0..MAX_TRIES {
            let mut sketch = Self {
                goal,
                jumps: blank.clone(),
            };
            if (0..blank.len()).all(|index| sketch.redraw(index, stream, JumpChange::RedrawBoth)) {
                return Some(sketch);
            }
        }
        None
    }

    /// A copy with one random jump moved, or `None` if that jump could not be moved.
    pub fn changed(&self, stream: &mut Stream) -> Option<Self> {
        let mut changed = self.clone();
        let index = stream.below(self.jumps.len().max(1));
        let change = JumpChange::ALL[stream.below(JumpChange::ALL.len())];
        if index < self.jumps.len() && changed.redraw(index, stream, change) {
            Some(changed)
        } else {
            None
        }
    }

    /// Moves the jump at `index` at random. Returns whether a new, valid position was found.
    fn redraw(&mut self, index: usize, stream: &mut Stream, change: JumpChange) -> bool {
        let old = self.jumps[index].clone();
        let mut among = |squares: Range<TrackSquare>| {
            squares.start + stream.below(squares.len()) as TrackSquare
        };
        let near = |square: TrackSquare| square.saturating_sub(MAX_NUDGE)..square + MAX_NUDGE + 1;
        for _ in 0..MAX_TRIES {
            let (from, to) = match change {
                JumpChange::RedrawBoth => (among(old.section.clone()), among(2..self.goal + 1)),
                JumpChange::RedrawStart => (among(old.section.clone()), old.to),
                JumpChange::RedrawEnd => (old.from, among(2..self.goal + 1)),
                JumpChange::NudgeStart => (among(near(old.from)), old.to),
                JumpChange::NudgeEnd => (old.from, among(near(old.to))),
            };
            self.jumps[index] = SketchJump {
                from,
                to,
                ..old.clone()
            };
            if (from, to) != (old.from, old.to) && self.is_valid(index) {
                return true;
            }
        }
        false
    }

    /// Whether the jump at `index` obeys the conventions of a printed board.
    fn is_valid(&self, index: usize) -> bool {
        let SketchJump {
            from,
            to,
            is_snake,
            ref section,
        } = self.jumps[index];
        let mut others = self
            .jumps
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        section.contains(&from)
            && (2..=self.goal).contains(&to)
            && is_snake == (to < from)
            && from.abs_diff(to) >= MIN_JUMP
            && self.spot(from)[1] != self.spot(to)[1]
            && others.all(|(_, other)| {
                ![from, to].contains(&other.from) && ![from, to].contains(&other.to)
            })
    }

    /// The column and row of a square.
    fn spot(&self, square: TrackSquare) -> [f32; 2] {
        zigzag(square - 1, self.goal)
    }

    /// How hard the board is to read. It counts jumps that cross, that run over each other's ends,
    /// or that lie flat.
    pub fn clutter(&self) -> f64 {
        let lines: Vec<_> = self
            .jumps
            .iter()
            .map(|jump| [jump.from, jump.to].map(|square| self.spot(square)))
            .collect();
        let mut clutter = 0.0;
        for (index, &[start, end]) in lines.iter().enumerate() {
            let across = (end[0] - start[0]).abs();
            let down = (end[1] - start[1]).abs();
            clutter += FLATNESS_CLUTTER * (across - down - 1.0).max(0.0);
            for &other in &lines[..index] {
                let crosses = separates(other, [start, end]) && separates([start, end], other);
                let ends = [
                    (other, start),
                    (other, end),
                    ([start, end], other[0]),
                    ([start, end], other[1]),
                ];
                let covered = ends
                    .iter()
                    .filter(|(line, point)| is_beside(*line, *point))
                    .count();
                clutter += f32::from(crosses) + COVERED_END_CLUTTER * covered as f32;
            }
        }
        clutter.into()
    }

    /// The cost of [`Self::clutter`], in moves followed by a curve.
    pub fn clutter_cost(&self) -> u64 {
        WORK_PER_PAIR * (self.jumps.len() as u64).pow(2)
    }

    pub fn board(&self) -> LaddersBoard {
        let mut track = Track::plain(0, self.goal);
        for jump in &self.jumps {
            track.set_jump(jump.from, jump.to);
        }
        LaddersBoard::Track(track)
    }
}

/// Divides `squares` into `count` equal sections, and makes a jump with no position for each.
fn unplaced_jumps(squares: Range<TrackSquare>, count: u32, is_snake: bool) -> Vec<SketchJump> {
    let edge = |part: u32| squares.start + (squares.end - squares.start) * part / count;
    (0..count)
        .map(|part| SketchJump {
            from: 0,
            to: 0,
            is_snake,
            section: edge(part)..edge(part + 1),
        })
        .collect()
}

/// The two ends of a jump, each as a column and a row.
type JumpLine = [[f32; 2]; 2];

/// A point's position relative to a line. Both distances are multiplied by the line's length.
struct LineOffsets {
    /// The distance along the line from its start.
    along: f32,
    /// The signed distance to one side of the line.
    aside: f32,
}

fn offsets([start, end]: JumpLine, point: [f32; 2]) -> LineOffsets {
    let dx = end[0] - start[0];
    let dy = end[1] - start[1];
    let x = point[0] - start[0];
    let y = point[1] - start[1];
    LineOffsets {
        along: dx * x + dy * y,
        aside: dx * y - dy * x,
    }
}

/// Whether the ends of `other` are on different sides of `line`.
fn separates(line: JumpLine, other: JumpLine) -> bool {
    offsets(line, other[0]).aside * offsets(line, other[1]).aside < 0.0
}

/// Whether `point` is alongside `line`, and within half a square of it.
fn is_beside(line: JumpLine, point: [f32; 2]) -> bool {
    let LineOffsets { along, aside } = offsets(line, point);
    let squared_length = offsets(line, line[1]).along;
    (0.0..=squared_length).contains(&along) && aside * aside < 0.25 * squared_length
}
