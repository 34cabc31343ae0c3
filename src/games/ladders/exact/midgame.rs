//! Each seat's exact chance of winning from any position of a race, where each seat may have its own
//! policy. The work budgets are small, because a person is waiting for the answer.

use super::distribution::SoloDistribution;
use crate::games::ladders::board::StateId;
use crate::games::ladders::board::graph::LOST_TURN_WAIT;
use crate::games::ladders::model::{PieceModel, StateStatus};
use crate::games::ladders::state::RaceState;

/// The work budget for one position of pieces that do not interact, in moves followed.
const MAX_WORK: u64 = 10_000_000;
/// The work budget for a whole [`CaptureTable`], in moves followed.
const MAX_TABLE_WORK: usize = 500_000_000;
/// A table needs at least about this many sweeps, so a larger one is not begun.
const MIN_SWEEPS: usize = 50;
/// The chances are final once the races that are not accounted for have this probability.
const TOLERANCE: f64 = 1e-10;

/// The chances by seat, for pieces that cannot capture. `models` has each seat's moves, and must
/// [cover](PieceModel::covering_every_state) its state. Returns `None` if that would exceed the work
/// budget.
///
/// A seat wins on a turn if its piece finishes then and no other has finished before, and those
/// events are independent.
pub fn independent_chances(models: &[&PieceModel], race: &RaceState) -> Option<Vec<f64>> {
    let players = models.len();
    let mut pieces = Vec::new();
    for (seat, model) in models.iter().enumerate() {
        pieces.push(SoloDistribution::resumed(
            model,
            race.states[seat],
            race.sits_out[seat],
        ));
    }
    let mut not_finished = vec![1.0; players];
    let mut live = vec![1.0; players];
    let mut chances = vec![0.0; players];
    while pieces.iter().map(|piece| piece.work).sum::<u64>() < MAX_WORK {
        for seat in (race.mover..players).chain(0..race.mover) {
            let turn = pieces[seat].turn(false);
            chances[seat] += turn.won * product_without(&not_finished, seat);
            not_finished[seat] -= turn.won;
            live[seat] = turn.live;
        }
        let may_still_win =
            (0..players).map(|seat| live[seat] * product_without(&not_finished, seat));
        if may_still_win.sum::<f64>() < TOLERANCE {
            return Some(chances);
        }
    }
    None
}

fn product_without(factors: &[f64], left_out: usize) -> f64 {
    factors[..left_out]
        .iter()
        .chain(&factors[left_out + 1..])
        .product()
}

/// A position of a race of two, with a roll about to be made.
#[derive(Clone, Copy)]
struct PairPosition {
    mover: usize,
    /// The pieces' states, by seat.
    states: [StateId; 2],
    /// Whether the seat that is not moving loses its next turn.
    other_sits_out: bool,
}

/// Both seats' chances in every position of a race of two pieces that can capture each other.
pub struct CaptureTable {
    states: usize,
    chances: Vec<[f64; 2]>,
}

impl CaptureTable {
    /// Solves the race by value iteration. `models` has each seat's moves. Returns `None` if that
    /// would exceed the work budget.
    pub fn solve(models: [&PieceModel; 2]) -> Option<Self> {
        let states = models[0].states() as usize;
        let work_per_sweep = 2 * states * (models[0].move_count() + models[1].move_count());
        let max_sweeps = MAX_TABLE_WORK / work_per_sweep.max(1);
        if max_sweeps < MIN_SWEEPS {
            return None;
        }
        let mut table = Self {
            states,
            chances: vec![[0.0; 2]; 4 * states * states],
        };
        let positions = unfinished_positions(models[0]);
        for _ in 0..max_sweeps {
            let mut largest_change = 0.0f64;
            for &position in &positions {
                let new = table.after_one_roll(models[position.mover], position);
                let index = table.index(position);
                let old = std::mem::replace(&mut table.chances[index], new);
                largest_change = largest_change.max(new[0] - old[0] + new[1] - old[1]);
            }
            // The changes shrink geometrically, so those still to come add up to a multiple of this.
            if largest_change < TOLERANCE / max_sweeps as f64 {
                return Some(table);
            }
        }
        None
    }

    /// The chances by seat.
    pub fn chances(&self, race: &RaceState) -> [f64; 2] {
        self.chances[self.index(PairPosition {
            mover: race.mover,
            states: [race.states[0], race.states[1]],
            other_sits_out: race.sits_out[1 - race.mover],
        })]
    }

    fn index(&self, position: PairPosition) -> usize {
        let [first, second] = position.states.map(|state| state as usize);
        4 * (first * self.states + second)
            + 2 * position.mover
            + usize::from(position.other_sits_out)
    }

    /// The chances in `position`, from the present estimates for the positions that follow it.
    fn after_one_roll(&self, model: &PieceModel, position: PairPosition) -> [f64; 2] {
        let mover = position.mover;
        let other = 1 - mover;
        let mut total = [0.0; 2];
        for &throw in model.throws() {
            for &taken in model.moves(position.states[mover], throw) {
                if model.status(taken.to) == StateStatus::Won {
                    total[mover] += taken.weight();
                    continue;
                }
                let mut next = position;
                next.states[mover] = taken.to;
                if model.captures(taken.to, position.states[other]) {
                    next.states[other] = model.home;
                }
                if model.ends_turn(throw, taken) {
                    let loses_turn = taken.wait == LOST_TURN_WAIT;
                    // If both seats lose a turn, the two losses cancel.
                    let moves_again = position.other_sits_out && !loses_turn;
                    next.mover = if moves_again { mover } else { other };
                    next.other_sits_out = loses_turn && !position.other_sits_out;
                }
                let chances = self.chances[self.index(next)];
                total[0] += taken.weight() * chances[0];
                total[1] += taken.weight() * chances[1];
            }
        }
        total.map(|sum| sum / model.ways())
    }
}

/// Every position in which neither piece has won. Later states come first, so that one sweep carries
/// the chances from the goal most of the way to the start.
fn unfinished_positions(model: &PieceModel) -> Vec<PairPosition> {
    let unfinished = (0..model.states())
        .rev()
        .filter(|&state| !model.all_moves(state).is_empty());
    itertools::iproduct!(unfinished.clone(), unfinished, 0..2, [false, true])
        .map(|(first, second, mover, other_sits_out)| PairPosition {
            mover,
            states: [first, second],
            other_sits_out,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::two_player::TwoPlayerRace;
    use super::*;
    use crate::games::ladders::leads::ranks;
    use crate::games::ladders::policy::Policy;
    use crate::games::ladders::rules::RaceRules;
    use crate::games::ladders::setup::RaceSetup;
    use crate::games::ladders::state::pick;
    use crate::games::ladders::testing::built_in;
    use crate::support::random::Stream;

    fn forks(policy: Policy, capture: bool) -> RaceSetup {
        let rules = RaceRules {
            capture,
            extra_roll: true,
            ..RaceRules::STANDARD
        };
        RaceSetup::new(built_in("forks"), rules, policy).unwrap()
    }

    /// Makes one roll, and returns whether it won.
    fn roll(models: &[&PieceModel], race: &mut RaceState, stream: &mut Stream) -> bool {
        let model = models[race.mover];
        let throw = model.roll(stream);
        let taken = pick(model.moves(race.state(), throw), stream);
        race.advance(model, throw, taken).is_some()
    }

    /// The first position of some race in which a seat is to lose a turn.
    fn position_with_a_lost_turn(models: &[&PieceModel], stream: &mut Stream) -> RaceState {
        loop {
            let mut race = RaceState::new(models[0].start, models.len(), 0);
            while !roll(models, &mut race, stream) {
                if race.sits_out.contains(&true) {
                    return race;
                }
            }
        }
    }

    #[test]
    fn the_chances_in_mid_race_are_the_shares_of_races_played_on_from_there() {
        const RACES: u32 = 20_000;
        let policies = [Policy::Optimal, Policy::Random, Policy::Greedy];
        let mut stream = Stream::new(1);
        for (players, capture) in [(3, false), (2, true)] {
            let setups = policies.map(|policy| forks(policy, capture));
            let models: Vec<&PieceModel> =
                setups[..players].iter().map(RaceSetup::played).collect();
            let position = position_with_a_lost_turn(&models, &mut stream);
            let exact = if capture {
                CaptureTable::solve([models[0], models[1]])
                    .unwrap()
                    .chances(&position)
                    .to_vec()
            } else {
                independent_chances(&models, &position).unwrap()
            };
            let mut shares = vec![0.0; players];
            for _ in 0..RACES {
                let mut race = position.clone();
                while !roll(&models, &mut race, &mut stream) {}
                shares[race.mover] += 1.0 / f64::from(RACES);
            }
            for (exact, share) in exact.iter().zip(&shares) {
                // Four standard errors.
                assert!((exact - share).abs() < 0.014, "{exact} against {shares:?}");
            }
        }
    }

    #[test]
    fn both_methods_agree_throughout_a_race_without_capture() {
        let setups = [Policy::Random, Policy::Optimal].map(|policy| forks(policy, false));
        let models = [setups[0].played(), setups[1].played()];
        let table = CaptureTable::solve(models).unwrap();
        let mut stream = Stream::new(2);
        for _ in 0..5 {
            let mut race = RaceState::new(models[0].start, 2, 1);
            while !roll(&models, &mut race, &mut stream) {
                let independent = independent_chances(&models, &race).unwrap();
                for (one, other) in independent.iter().zip(table.chances(&race)) {
                    assert!((one - other).abs() < 1e-8, "{one} against {other}");
                }
            }
        }
    }

    #[test]
    fn the_table_starts_with_the_chance_that_the_forward_analysis_gives() {
        let setup = forks(Policy::Optimal, true);
        let model = setup.played();
        let forward = TwoPlayerRace::solve(model, &ranks(&setup.board)).unwrap();
        let first_wins: f64 = forward.wins.iter().skip(1).step_by(2).sum();
        let table = CaptureTable::solve([model, model]).unwrap();
        let [first, _] = table.chances(&RaceState::new(model.start, 2, 0));
        assert!(
            (first - first_wins).abs() < 1e-8,
            "{first} against {first_wins}"
        );
    }
}
