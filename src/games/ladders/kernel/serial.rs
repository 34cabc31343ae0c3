//! Plays races one at a time, for the rules that lanes cannot handle: capture and three sixes.

use super::code_source::CodeSource;
use super::codes::Codes;
use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};
use crate::games::ladders::state::{MAX_ROLLS, RaceLength};
use crate::games::ladders::traps::{Fate, are_hopeless};

/// A state, as the index of its first entry in the table.
type SerialIndex = u32;
/// The `victim` of a step that captures nothing. No piece is ever in this state.
const NOBODY: SerialIndex = SerialIndex::MAX;

/// The consequences of one throw in one state, apart from the next state.
#[derive(Clone, Copy, Default)]
struct SerialStep {
    /// The state of any piece that this step captures.
    victim: SerialIndex,
    ends_turn: bool,
    /// Whether the step ends the turn, and neither wins nor leaves the piece trapped.
    is_usual: bool,
}

/// The table of steps for each state and code.
pub struct SerialTable {
    /// The next state of each step. It is stored separately because the next lookup depends on it
    /// alone.
    rows: Vec<SerialIndex>,
    steps: Vec<SerialStep>,
    /// The number of codes, and so of entries per state.
    width: u32,
    status: Vec<StateStatus>,
    fates: Vec<Fate>,
    start: SerialIndex,
    home: SerialIndex,
}

impl SerialTable {
    /// Builds the table from a track's model.
    pub fn new(model: &PieceModel, codes: &Codes) -> Self {
        let width = codes.throws.len() as u32;
        let step = |state: StateId, code: usize| {
            let throw = codes.throws[code]?;
            let taken = *model.moves(state, throw).first()?;
            let square = model.place(taken.to);
            let step = SerialStep {
                victim: if model.captures(taken.to, square) {
                    square * width
                } else {
                    NOBODY
                },
                ends_turn: model.ends_turn(throw, taken),
                is_usual: taken.wait > 0 && model.status(taken.to) == StateStatus::Live,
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
        mut code_source: CodeSource,
        games: usize,
        record: &mut dyn FnMut(usize, Option<RaceLength>),
    ) {
        let new_race = SerialRace {
            queue: [self.start; PLAYERS],
            rolls: 0,
            extra_rolls: 0,
        };
        let mut race = new_race;
        let mut game = 0;
        while game < games {
            let mut codes = code_source.roll().as_flattened().iter();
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
        race: &mut SerialRace<PLAYERS>,
        codes: &mut std::slice::Iter<u8>,
    ) -> SerialProgress {
        let SerialRace {
            mut queue,
            mut extra_rolls,
            rolls,
        } = *race;
        let supply = codes.len();
        let rolls = |left: usize| rolls + (supply - left) as u64;
        let status = |row: SerialIndex| self.status[(row / self.width) as usize];
        let fate = |&row: &SerialIndex| self.fates[(row / self.width) as usize];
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
                if status(queue[0]) == StateStatus::Won {
                    let rolls = rolls(codes.len());
                    return SerialProgress::Over(Some(RaceLength {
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
        *race = SerialRace {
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
struct SerialRace<const PLAYERS: usize> {
    /// The pieces in the order of their turns, the mover first.
    queue: [SerialIndex; PLAYERS],
    rolls: u64,
    /// The number of rolls that did not end a turn.
    extra_rolls: u64,
}

/// Why [`SerialTable::resume`] returned.
enum SerialProgress {
    NeedsDice,
    /// The race is over. It has no length if no piece won.
    Over(Option<RaceLength>),
}
