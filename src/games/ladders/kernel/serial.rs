//! Races one after another, for rules under which lanes cannot keep in step: capture and three sixes.

use super::codes::Codes;
use super::thrower::Thrower;
use crate::games::ladders::board::State;
use crate::games::ladders::model::{Model, Status};
use crate::games::ladders::state::{Ending, MAX_ROLLS};
use crate::games::ladders::traps::{Fate, are_hopeless};

/// A state, as the index of its first step.
type Row = u32;
/// No piece is ever there.
const NOBODY: Row = Row::MAX;

#[derive(Clone, Copy, Default)]
struct Step {
    /// Where a piece stands that this step captures.
    victim: Row,
    ends_turn: bool,
    /// It ends the turn, and neither wins nor leaves the piece trapped.
    is_usual: bool,
}

/// The step of each state on each code.
pub struct Steps {
    /// Kept apart from the rest of each step, since the next lookup waits for this alone.
    rows: Vec<Row>,
    steps: Vec<Step>,
    width: u32,
    status: Vec<Status>,
    fates: Vec<Fate>,
    start: Row,
    home: Row,
}

impl Steps {
    /// The model must be a track's.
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

    /// Each game takes up the dice where the one before left off.
    pub fn play<const PLAYERS: usize>(
        &self,
        mut thrower: Thrower,
        games: usize,
        record: &mut dyn FnMut(usize, Option<Ending>),
    ) {
        let begun = Race {
            queue: [self.start; PLAYERS],
            rolls: 0,
            extra_rolls: 0,
        };
        let (mut race, mut game) = (begun, 0);
        while game < games {
            let mut codes = thrower.roll().as_flattened().iter();
            while game < games
                && let Some(ending) = self.go_on(&mut race, &mut codes)
            {
                record(game, ending);
                (race, game) = (begun, game + 1);
            }
        }
    }

    /// `None` if the codes run out before the race ends.
    #[inline]
    fn go_on<const PLAYERS: usize>(
        &self,
        race: &mut Race<PLAYERS>,
        codes: &mut std::slice::Iter<u8>,
    ) -> Option<Option<Ending>> {
        let (
            Race {
                mut queue,
                mut extra_rolls,
                rolls,
            },
            supply,
        ) = (*race, codes.len());
        let rolls = |left: usize| rolls + (supply - left) as u64;
        let status = |row: Row| self.status[(row / self.width) as usize];
        let fate = |&row: &Row| self.fates[(row / self.width) as usize];
        let (rows, steps) = (&self.rows[..], &self.steps[..self.rows.len()]);
        while let Some(&code) = codes.next() {
            let index = queue[0] as usize + usize::from(code);
            let step = &steps[index];
            queue[0] = rows[index];
            // One branch for all that is rare.
            if !step.is_usual || (1..PLAYERS).any(|seat| queue[seat] == step.victim) {
                queue[1..]
                    .iter_mut()
                    .filter(|row| **row == step.victim)
                    .for_each(|row| *row = self.home);
                if status(queue[0]) == Status::Won {
                    let rolls = rolls(codes.len());
                    return Some(Some(Ending {
                        rolls,
                        all_turns: rolls - extra_rolls,
                    }));
                } else if are_hopeless(queue.iter().map(fate)) {
                    return Some(None);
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
        (race.rolls >= MAX_ROLLS).then_some(None)
    }
}

#[derive(Clone, Copy)]
struct Race<const PLAYERS: usize> {
    /// The mover first.
    queue: [Row; PLAYERS],
    rolls: u64,
    /// Those of them that ended no turn.
    extra_rolls: u64,
}
