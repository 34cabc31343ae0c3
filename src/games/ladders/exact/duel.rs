//! A race of two pieces followed together, which capture and the lead both call for.
//!
//! The chances are kept for each pair of states: the mover's, and that of the piece that waits.

use crate::games::ladders::board::State;
use crate::games::ladders::leads::Leads;
use crate::games::ladders::model::{Model, Status};
use crate::games::ladders::traps::{Fate, are_hopeless};

/// Pairs of states moved, which is about a second's worth.
const MAX_WORK: u64 = 600_000_000;
/// With capture there is no other way to exact answers, so they are worth a longer wait.
const MAX_WORK_WITH_CAPTURE: u64 = 5_000_000_000;
/// About 100 MB.
const MAX_PAIRS: usize = 1_000_000;
/// The share of races that is left unfollowed.
const NEGLIGIBLE: f64 = 1e-13;
const VANISHING: f64 = 1e-40;
const NOBODY: usize = 2;

pub struct Duel {
    /// The chance that the race is won on each turn of either seat, from 0. Seat 1 has the odd ones.
    pub wins: Vec<f64>,
    /// This and the rest are of the races that are won.
    pub mean_rolls: f64,
    pub leads: Leads,
}

/// What is known of the races that are in one pair of states.
#[derive(Clone, Copy, Default)]
struct Races {
    /// Their chance, by who leads: either seat, or nobody.
    chances: [f64; 3],
    /// Each race's changes of lead times its chance, by who leads.
    changes: [f64; 2],
    /// Each race's rolls times its chance.
    rolls: f64,
}

/// A piece between its turns.
#[derive(Clone, Copy, PartialEq)]
struct Waiter {
    state: State,
    sits_out: bool,
    place: u32,
    fate: Fate,
}

struct Flow<'a> {
    model: &'a Model,
    waiters: Vec<Waiter>,
    /// For each state, where it is among the waiters: ready, and sitting out.
    numbers: Vec<[usize; 2]>,
    /// By the mover's state, and then the waiter.
    rolling: Vec<Races>,
    /// Whether the mover's state has any.
    is_due: Vec<bool>,
    /// By the piece that has just moved, and then the one that moves next.
    passed: Vec<Races>,
    work_left: u64,
}

impl Duel {
    /// `ranks` says for each place how far ahead it is. `None` is over the budget of work.
    pub fn of(model: &Model, ranks: &[i64]) -> Option<Self> {
        let mut flow = Flow::new(model)?;
        let (mut wins, mut won, mut comebacks) = (vec![0.0], Races::default(), 0.0);
        for seat in [0, 1].into_iter().cycle() {
            let winners = flow.turn()?;
            wins.push(winners.chance());
            won.add(&winners, 1.0);
            comebacks += winners.chances[1 - seat];
            if seat == 1 {
                flow.judge_the_lead(ranks);
                if flow.passed.iter().map(Races::chance).sum::<f64>() <= NEGLIGIBLE * won.chance() {
                    break;
                }
            }
        }
        let [mean_rolls, changes, comeback] =
            [won.rolls, won.changes[0] + won.changes[1], comebacks].map(|sum| sum / won.chance());
        Some(Self {
            wins,
            mean_rolls,
            leads: Leads { changes, comeback },
        })
    }
}

impl Races {
    fn chance(&self) -> f64 {
        self.chances.iter().sum()
    }

    #[inline]
    fn add(&mut self, other: &Self, share: f64) {
        self.chances = std::array::from_fn(|it| self.chances[it] + share * other.chances[it]);
        self.changes = std::array::from_fn(|it| self.changes[it] + share * other.changes[it]);
        self.rolls += share * other.rolls;
    }

    fn give_the_lead(&mut self, seat: usize) {
        let (chance, changes) = (
            self.chance(),
            self.changes[0] + self.changes[1] + self.chances[1 - seat],
        );
        (self.chances, self.changes) = Default::default();
        (self.chances[seat], self.changes[seat]) = (chance, changes);
    }
}

impl<'a> Flow<'a> {
    fn new(model: &'a Model) -> Option<Self> {
        let (mut waiters, mut numbers) =
            (Vec::new(), vec![[usize::MAX; 2]; model.states() as usize]);
        let mut note = |state: State, sits_out: bool| {
            let number = &mut numbers[state as usize][usize::from(sits_out)];
            if *number == usize::MAX {
                *number = waiters.len();
                let (place, fate) = (model.place(state), model.fate(state));
                waiters.push(Waiter {
                    state,
                    sits_out,
                    place,
                    fate,
                });
            }
        };
        [model.start, model.home]
            .into_iter()
            .for_each(|state| note(state, false));
        for state in (0..model.states()).filter(|&it| model.status(it) != Status::Unreachable) {
            for &throw in model.throws() {
                for taken in model
                    .moves(state, throw)
                    .iter()
                    .filter(|&&it| model.ends_turn(throw, it))
                {
                    note(taken.to, false);
                    if taken.wait == 2 {
                        [taken.to, model.home]
                            .into_iter()
                            .for_each(|state| note(state, true));
                    }
                }
            }
        }
        let (states, count) = (model.states() as usize, waiters.len());
        if (states + count) * count > MAX_PAIRS {
            return None;
        }
        let [rolling, mut passed] =
            [states, count].map(|rows| vec![Races::default(); rows * count]);
        passed[0].chances[NOBODY] = 1.0;
        Some(Self {
            model,
            waiters,
            numbers,
            rolling,
            is_due: vec![false; states],
            passed,
            work_left: if model.has_capture {
                MAX_WORK_WITH_CAPTURE
            } else {
                MAX_WORK
            },
        })
    }

    /// Plays one seat's turn, and gives the races that it wins.
    fn turn(&mut self) -> Option<Races> {
        let count = self.waiters.len();
        let waiting = std::mem::replace(&mut self.passed, vec![Races::default(); count * count]);
        for (
            mover,
            &Waiter {
                state, sits_out, ..
            },
        ) in self.waiters.iter().enumerate()
        {
            let row = match sits_out {
                true => &mut self.passed[self.numbers[state as usize][0] * count..],
                false => &mut self.rolling[state as usize * count..],
            };
            row.iter_mut()
                .zip(waiting[mover..].iter().step_by(count))
                .for_each(|(to, from)| *to = *from);
            self.is_due[state as usize] |= !sits_out;
        }
        let mut won = Races::default();
        // An extra roll further up the board is played in the same sweep.
        while self.is_due.contains(&true) && self.work_left > 0 {
            for state in 0..self.model.states() {
                if std::mem::take(&mut self.is_due[state as usize]) {
                    self.roll(state, &mut won);
                }
            }
        }
        (self.work_left > 0).then_some(won)
    }

    fn roll(&mut self, state: State, won: &mut Races) {
        let (model, count) = (self.model, self.waiters.len());
        let row = self.rolling[state as usize * count..][..count]
            .iter_mut()
            .map(std::mem::take);
        let mut row = Vec::from_iter(
            row.enumerate()
                .filter(|(_, races)| races.chance() > VANISHING),
        );
        row.iter_mut()
            .for_each(|(_, races)| races.rolls += races.chance());
        self.work_left = self
            .work_left
            .saturating_sub((count + row.len() * model.all_moves(state).len()) as u64);
        let moves = model
            .throws()
            .iter()
            .flat_map(|&it| model.moves(state, it).iter().map(move |&taken| (it, taken)));
        for (throw, taken) in moves.filter(|_| !row.is_empty()) {
            let (to, share) = (taken.to as usize, taken.weight() / model.ways());
            let (status, ends_turn) = (model.status(taken.to), model.ends_turn(throw, taken));
            if status == Status::Won {
                row.iter().for_each(|(_, races)| won.add(races, share));
                continue;
            }
            self.is_due[to] |= !ends_turn;
            let ends = match ends_turn {
                true => &mut self.passed[self.numbers[to][usize::from(taken.wait == 2)] * count..],
                false => &mut self.rolling[to * count..],
            };
            let fate = model.fate(taken.to);
            let hit = model
                .captures(taken.to, taken.to)
                .then(|| model.place(taken.to));
            for (other, races) in &row {
                let Waiter {
                    place, sits_out, ..
                } = self.waiters[*other];
                let other = if hit == Some(place) {
                    self.numbers[model.home as usize][usize::from(sits_out)]
                } else {
                    *other
                };
                if fate == Fate::Open || !are_hopeless([fate, self.waiters[other].fate].into_iter())
                {
                    ends[other].add(races, share);
                }
            }
        }
    }

    /// After a round, when seat 1 moves next.
    fn judge_the_lead(&mut self, ranks: &[i64]) {
        let ranks = Vec::from_iter(self.waiters.iter().map(|it| ranks[it.place as usize]));
        for (second, row) in ranks.iter().zip(self.passed.chunks_mut(ranks.len())) {
            for (first, races) in ranks.iter().zip(row).filter(|(first, _)| *first != second) {
                races.give_the_lead(usize::from(second > first));
            }
        }
    }
}
