//! Plays races one at a time, for the rules that lanes cannot handle: capture and three sixes.

use super::codes::Codes;
use super::thrower::Thrower;
use crate::games::ladders::board::State;
use crate::games::ladders::model::{Model, Status};
use crate::games::ladders::state::{Ending, MAX_ROLLS};
use crate::games::ladders::traps::{Fate, are_hopeless};

/// A state, as the index of its first entry in the table.
type Row = u32;
/// The `victim` of a step that captures nothing. No piece is ever in this state.
const NOBODY: Row = Row::MAX;

/// The consequences of one throw in one state, apart from the next state.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The state of any piece that this step captures.
    victim: Row,
    ends_turn: bool,
    /// Whether the step ends the turn, and neither wins nor leaves the piece trapped.
    is_usual: bool,
}

/// The table of steps for each state and code.
pub struct Steps {
    /// The next state of each step. It is stored separately because the next lookup depends on it
    /// alone.
    rows: Vec<Row>,
    steps: Vec<Step>,
    /// The number of codes, and so of entries per state.
    width: u32,
    status: Vec<Status>,
    fates: Vec<Fate>,
    start: Row,
    home: Row,
}

impl Steps {
    /// Builds the table from a track's model.
    pub fn new(model: &Model, codes: &Codes) -> Self {
        let width = codes.throws.len() as u32;
        let step = |state: State, code: usize| {
            let throw = codes.throws[code]?;
            let taken = *model.moves(state, throw).first()?;
            let square = model.place(taken.to);
            let step = Step {
                victim: if model.captures(taken.to, square) {
                    square * width
                } else {
                    NOBODY
                },
                ends_turn: model.ends_turn(throw, taken),
                is_usual: taken.wait > 0 && model.status(taken.to) == Status::Live,
            };
            Some((taken.to * width, step))
        };
        let row =
            |state| (0..width as usize).map(move |code| step(state, code).unwrap_or_default());
        let (rows, steps) = (0..model.states()).flat_map(row).unzip();
        Self {
            rows,
            steps,
            width,
            status: (0..model.states())
                .map(|state| model.status(state))
                .collect(),
            fates: (0..model.states()).map(|state| model.fate(state)).collect(),
            start: model.start * width,
            home: model.home * width,
        }
    }

    /// Plays games `0..games` in order. Each game continues with the dice that the previous one
    /// left.
    pub fn play<const PLAYERS: usize>(
        &self,
        mut thrower: Thrower,
        games: usize,
        record: &mut dyn FnMut(usize, Option<Ending>),
    ) {
        let new_race = Race {
            queue: [self.start; PLAYERS],
            rolls: 0,
            extra_rolls: 0,
        };
        let mut race = new_race;
        let mut game = 0;
        while game < games {
            let mut codes = thrower.roll().as_flattened().iter();
            while game < games
                && let SerialProgress::Over(ending) = self.resume(&mut race, &mut codes)
            {
                record(game, ending);
                race = new_race;
                game += 1;
            }
        }
    }

    /// Continues `race` until it is over or the `codes` run out.
    #[inline]
    fn resume<const PLAYERS: usize>(
        &self,
        race: &mut Race<PLAYERS>,
        codes: &mut std::slice::Iter<u8>,
    ) -> SerialProgress {
        let Race {
            mut queue,
            mut extra_rolls,
            rolls,
        } = *race;
        let supply = codes.len();
        let rolls = |left: usize| rolls + (supply - left) as u64;
        let status = |row: Row| self.status[(row / self.width) as usize];
        let fate = |&row: &Row| self.fates[(row / self.width) as usize];
        let rows = &self.rows[..];
        let steps = &self.steps[..self.rows.len()];
        while let Some(&code) = codes.next() {
            let index = queue[0] as usize + usize::from(code);
            let step = &steps[index];
            queue[0] = rows[index];
            // All rare cases share one branch.
            if !step.is_usual || (1..PLAYERS).any(|seat| queue[seat] == step.victim) {
                queue[1..]
                    .iter_mut()
                    .filter(|row| **row == step.victim)
                    .for_each(|row| *row = self.home);
                if status(queue[0]) == Status::Won {
                    let rolls = rolls(codes.len());
                    return SerialProgress::Over(Some(Ending {
                        rolls,
                        all_turns: rolls - extra_rolls,
                    }));
                } else if are_hopeless(queue.iter().map(fate)) {
                    return SerialProgress::Over(None);
                } else if !step.ends_turn {
                    extra_rolls += 1;
                    continue;
                }
            }
            queue = std::array::from_fn(|seat| queue[(seat + 1) % PLAYERS]);
        }
        *race = Race {
            queue,
            extra_rolls,
            rolls: rolls(0),
        };
        if race.rolls >= MAX_ROLLS {
            SerialProgress::Over(None)
        } else {
            SerialProgress::NeedsDice
        }
    }
}

/// A race in progress.
#[derive(Clone, Copy)]
struct Race<const PLAYERS: usize> {
    /// The pieces in the order of their turns, the mover first.
    queue: [Row; PLAYERS],
    rolls: u64,
    /// The number of rolls that did not end a turn.
    extra_rolls: u64,
}

/// Why [`Steps::resume`] returned.
enum SerialProgress {
    NeedsDice,
    /// The race is over. It has no length if no piece won.
    Over(Option<Ending>),
}
