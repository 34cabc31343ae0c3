//! When a lone piece finishes, found by following its chances forward a turn at a time.
//!
//! After a while those chances keep their shape and only shrink, by the same share each turn. From
//! there on the curve is a geometric tail, so even a very long game takes few turns to follow.

use super::means::Means;
use super::shortest::fewest_turns;
use crate::games::ladders::board::State;
use crate::games::ladders::model::{Model, Status};

/// Moves followed, which is a few seconds' worth.
const MAX_WORK: u64 = 3_000_000_000;
const MAX_STATES: State = 250_000;
const MAX_TURNS: usize = 1_000_000;
/// A share too small to change a sum in double precision.
const NEGLIGIBLE: f64 = 1e-17;
/// Chances below this are dropped before they become subnormal, and slow.
const VANISHING: f64 = 1e-290;
/// The change from one turn to the next below which the shape has settled.
const SETTLED: f64 = 1e-13;
const TURNS_BETWEEN_CHECKS: usize = 16;

/// What the curve counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Turns,
    /// As if each roll were a turn.
    Rolls,
}

/// The chances of what befalls the piece in one turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub won: f64,
    pub trapped: f64,
    /// Of neither, so far.
    pub live: f64,
    /// Expected rolls, while it is live.
    pub rolls: f64,
}

impl Turn {
    /// The share of live pieces that this turn ends.
    pub fn hazard(self) -> f64 {
        let ended = self.won + self.trapped;
        if self.live == 0.0 {
            1.0
        } else {
            ended / (ended + self.live)
        }
    }

    fn scaled(self, by: f64) -> Self {
        let Self {
            won,
            trapped,
            live,
            rolls,
        } = self;
        Self {
            won: won * by,
            trapped: trapped * by,
            live: live * by,
            rolls: rolls * by,
        }
    }
}

pub struct Curve {
    /// From the first turn. Each turn after the last is the one before, shrunk by its hazard.
    pub head: Vec<Turn>,
    /// The moves that were followed.
    pub work: u64,
}

impl Curve {
    pub fn of(model: &Model, clock: Clock) -> Option<Self> {
        if model.status(model.start) == Status::Trapped {
            return Some(Self {
                head: vec![Turn {
                    trapped: 1.0,
                    ..Turn::default()
                }],
                work: 0,
            });
        }
        let fewest_rolls = || u64::from(model.rolls_to_win()[model.start as usize]);
        if model.states() > MAX_STATES || fewest_rolls() * u64::from(model.states()) > MAX_WORK {
            return None;
        }
        let fewest_turns = fewest_turns(model)?;
        let mut flow = Flow::new(model, clock);
        let (mut head, mut won) = (Vec::<Turn>::new(), 0.0);
        while flow.work < MAX_WORK && head.len() < MAX_TURNS {
            let is_check = head.len() % TURNS_BETWEEN_CHECKS == 1;
            let before = is_check.then(|| (flow.due[0].clone(), head[head.len() - 1]));
            let turn = flow.turn(head.len() as u64 + 1 == fewest_turns);
            head.push(turn);
            won += turn.won;
            let is_spent = turn.live == 0.0 || (turn.won > 0.0 && turn.live <= NEGLIGIBLE * won);
            if is_spent || before.is_some_and(|(due, last)| flow.has_settled(&due, last, turn)) {
                return Some(Self {
                    head,
                    work: flow.work,
                });
            }
        }
        None
    }

    pub fn last(&self) -> Turn {
        self.head[self.head.len() - 1]
    }

    /// Every turn from the first, without end.
    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        let keeps = 1.0 - self.last().hazard();
        let tail = std::iter::successors(Some(self.last()), move |turn| Some(turn.scaled(keeps)));
        self.head.iter().copied().chain(tail.skip(1))
    }

    /// The sum of the turns after the head.
    pub fn tail(&self) -> Turn {
        let hazard = self.last().hazard();
        self.last().scaled((1.0 - hazard) / hazard)
    }

    pub fn means(&self) -> Means {
        let mut means = Means {
            turns: 1.0,
            ..Means::default()
        };
        for &Turn {
            won,
            trapped,
            live,
            rolls,
        } in self.head.iter().chain([&self.tail()])
        {
            means.add(
                Means {
                    rolls,
                    turns: live,
                    won,
                    trapped,
                },
                1.0,
            );
        }
        means
    }

    /// The first turn by which the piece has won with at least this chance, if it ever has.
    pub fn quantile(&self, chance: f64) -> Option<f64> {
        self.crossing(chance).map(f64::ceil)
    }

    /// The same, with the part of that turn which it takes.
    pub fn crossing(&self, chance: f64) -> Option<f64> {
        // Rounding must not carry a sum of exactly one half past the median.
        let mut wanted = chance - 1e-14;
        for (count, turn) in (1..).zip(&self.head) {
            wanted -= turn.won;
            if wanted <= 0.0 {
                return Some(f64::from(count) + (wanted / turn.won).max(-0.999));
            }
        }
        let share = wanted / self.tail().won;
        let more = libm::log1p(-share) / libm::log1p(-self.last().hazard());
        (share < 1.0).then_some(self.head.len() as f64 + more)
    }
}

/// For each state, how many rolls a lone piece makes from it in a game, to about three figures.
pub fn visits(model: &Model) -> Vec<f64> {
    /// By then, the rest of a longer game only repeats the picture.
    const MAX_ROLLS: usize = 2_000;
    let mut flow = Flow::new(model, Clock::Rolls);
    let mut visits = vec![0.0; model.states() as usize];
    for _ in 0..MAX_ROLLS {
        visits
            .iter_mut()
            .zip(&flow.due[0])
            .for_each(|(total, chance)| *total += chance);
        if flow.turn(false).live < 1e-4 {
            break;
        }
    }
    visits
}

/// Where the piece may be.
struct Flow<'a> {
    model: &'a Model,
    clock: Clock,
    /// By turns until its next roll, and then by state.
    due: [Vec<f64>; 3],
    live: Vec<State>,
    /// The states where a piece stops being live.
    ends: Vec<(usize, Status)>,
    work: u64,
}

impl<'a> Flow<'a> {
    fn new(model: &'a Model, clock: Clock) -> Self {
        let mut due = [(); 3].map(|()| vec![0.0; model.states() as usize]);
        due[0][model.start as usize] = 1.0;
        let statuses = (0..model.states()).map(|state| (state as usize, model.status(state)));
        let ends = statuses.filter(|(_, status)| matches!(status, Status::Won | Status::Trapped));
        Self {
            model,
            clock,
            due,
            live: model.live_states().collect(),
            ends: ends.collect(),
            work: 0,
        }
    }

    /// In the first turn that can win, runs of extra rolls are followed however unlikely they are,
    /// since the chance of the shortest game is wanted for itself.
    fn turn(&mut self, is_first_chance: bool) -> Turn {
        let mut turn = Turn::default();
        loop {
            turn.rolls += self.sweep();
            for &(state, status) in &self.ends {
                let arrived: f64 = self
                    .due
                    .iter_mut()
                    .map(|due| std::mem::take(&mut due[state]))
                    .sum();
                *if status == Status::Won {
                    &mut turn.won
                } else {
                    &mut turn.trapped
                } += arrived;
            }
            let again = total(&self.due[0]);
            let scale = if is_first_chance {
                turn.won
            } else {
                turn.rolls
            };
            if again <= NEGLIGIBLE * scale || self.work >= MAX_WORK {
                break;
            }
        }
        self.due[0].fill(0.0);
        self.due.rotate_left(1);
        Turn {
            live: total(&self.due[0]) + total(&self.due[1]),
            ..turn
        }
    }

    /// Rolls wherever a roll is due now, and returns how many are expected. An extra roll further
    /// up the board is played in the same sweep, and one further down is left for the next.
    fn sweep(&mut self) -> f64 {
        let (per_way, mut rolled) = (1.0 / self.model.ways(), 0.0);
        let due = self.due.each_mut().map(Vec::as_mut_slice);
        for &state in &self.live {
            let chance = std::mem::take(&mut due[0][state as usize]);
            if chance > VANISHING {
                let moves = self.model.all_moves(state);
                for each in moves {
                    let wait = if self.clock == Clock::Turns {
                        each.wait.into()
                    } else {
                        1
                    };
                    due[wait][each.to as usize] += chance * per_way * each.weight();
                }
                rolled += chance;
                self.work += moves.len() as u64;
            }
        }
        self.work += self.live.len() as u64 + 50;
        rolled
    }

    /// Whether the chances are those of a turn ago (`due`, after the `last` turn), only smaller.
    fn has_settled(&self, due: &[f64], last: Turn, turn: Turn) -> bool {
        let shrink = turn.live / last.live;
        let drift: f64 = due
            .iter()
            .zip(&self.due[0])
            .map(|(old, new)| (old * shrink - new).abs())
            .sum();
        let expected = last.scaled(shrink);
        let surprise = (expected.won - turn.won).abs() + (expected.trapped - turn.trapped).abs();
        drift < SETTLED * turn.live && surprise < SETTLED * (turn.won + turn.trapped)
    }
}

/// Four sums side by side are quicker than one, and as reproducible.
fn total(chances: &[f64]) -> f64 {
    let (fours, rest) = chances.as_chunks::<4>();
    let sums = fours.iter().fold([0.0; 4], |sums, four| {
        std::array::from_fn(|i| sums[i] + four[i])
    });
    sums.iter().chain(rest).sum()
}
