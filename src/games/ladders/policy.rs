//! How a player chooses at forks.

use super::board::{Board, State};
use super::model::{Model, Move, Status};
use super::rules::Throw;
use crate::support::error::{Error, Result};

/// The turns that a trap is taken to cost, so that avoiding one comes before any haste.
const TRAP_TURNS: f64 = 1e9;
/// The turns that a roll is taken to cost, so that nobody circles for ever on free extra rolls.
const ROLL_TURNS: f64 = 1e-7;
/// The relative change in a sweep below which the values have settled.
const SETTLED: f64 = 1e-13;
/// Moves weighed, which is a few seconds' worth.
const MAX_WORK: usize = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Policy {
    /// The fewest turns on average.
    Optimal,
    /// Ends each roll as few pips from a goal as it can.
    Greedy,
    /// Takes each branch of a fork equally often.
    Random,
}

impl Policy {
    /// The moves that this policy takes out of those `allowed`, or `None` if it takes them all.
    pub fn narrow(self, board: &Board, allowed: &Model) -> Result<Option<Model>> {
        let Board::Graph(graph) = board else {
            return Ok(None);
        };
        Ok(match self {
            Self::Optimal if allowed.has_choices() => {
                let turns = fewest_expected_turns(allowed)?;
                Some(allowed.choosing(|each| cost(allowed, &turns, each)))
            }
            Self::Greedy => {
                let pips = graph.pips_to_goal();
                Some(allowed.choosing(|each| pips[allowed.place(each.to) as usize].into()))
            }
            Self::Optimal | Self::Random => None,
        })
    }
}

/// The expected turns of a game that goes on with this move, counting the present turn.
fn cost(model: &Model, turns: &[f64], taken: &Move) -> f64 {
    match model.status(taken.to) {
        Status::Won => 1.0,
        _ => ROLL_TURNS + f64::from(taken.wait) + turns[taken.to as usize],
    }
}

/// Value iteration, down from the cost of a trap.
fn fewest_expected_turns(model: &Model) -> Result<Vec<f64>> {
    // Nearest the goal first, so that one sweep carries news of it all the way back.
    let rolls_to_win = model.rolls_to_win();
    let mut states: Vec<State> = model.live_states().collect();
    states.sort_by_key(|&state| rolls_to_win[state as usize]);
    let mut turns = vec![TRAP_TURNS; model.states() as usize];
    for _ in 0..MAX_WORK / model.move_count() {
        let mut has_settled = true;
        for &state in &states {
            let least = |&throw: &Throw| {
                let costs = model
                    .moves(state, throw)
                    .iter()
                    .map(|each| cost(model, &turns, each));
                f64::from(throw.ways) * costs.fold(f64::INFINITY, f64::min)
            };
            let total: f64 = model.throws().iter().map(least).sum();
            let (old, new) = (turns[state as usize], total / model.ways());
            has_settled &= old - new <= SETTLED * old;
            turns[state as usize] = new.min(old);
        }
        if has_settled {
            return Ok(turns);
        }
    }
    Err(Error::new(
        "games on this board are too long to find the optimal policy; \
         remove some snakes, or run it with policy = \"greedy\"",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ladders::exact::means::Means;
    use crate::games::ladders::rules::Rules;
    use crate::games::ladders::setup::Setup;
    use crate::games::ladders::testing::{
        POLICIES, assert_near, graph, random_graph, random_rules,
    };
    use crate::support::random::Stream;

    /// With a die of one face, which leaves nothing to chance but the random policy.
    fn means(spaces: &str) -> [Means; 3] {
        let rules = Rules {
            faces: 1,
            ..Rules::STANDARD
        };
        POLICIES.map(|policy| {
            Means::of(
                Setup::new(graph(spaces), rules.clone(), policy)
                    .unwrap()
                    .played(),
            )
            .unwrap()
        })
    }

    #[test]
    fn optimal_takes_the_long_road_to_a_ladder_and_greedy_does_not() {
        let [optimal, greedy, random] = means(
            "{id=0, next=[1,'a']}, {id=1}, {id=2}, {id=3}, {id=4, goal=true}, \
             {id='a'}, {id='b', ladder=4}, {id='c', next=[1]}",
        );
        assert_eq!((optimal.turns, greedy.turns, random.turns), (2.0, 4.0, 3.0));
    }

    #[test]
    fn optimal_avoids_a_trap_that_greedy_walks_into() {
        let [optimal, greedy, random] = means(
            "{id=0, next=[1,'a']}, {id=1}, {id=2, snake=1}, {id=3, goal=true}, \
             {id='a'}, {id='b'}, {id='c', next=[3]}",
        );
        assert_eq!((optimal.won, greedy.won, random.won), (1.0, 0.0, 0.5));
    }

    #[test]
    fn optimal_does_not_circle_on_free_rolls() {
        let [optimal, ..] = means("{id=0, next=[0,1], power_up='extra-roll'}, {id=1, goal=true}");
        assert_eq!((optimal.won, optimal.rolls), (1.0, 1.0));
    }

    #[test]
    fn no_policy_beats_optimal_whose_values_are_those_of_its_chain() {
        let (mut stream, mut strictly_better) = (Stream::new(1), 0);
        for _ in 0..200 {
            let (board, rules) = (random_graph(&mut stream), random_rules(&mut stream, 6));
            let setups =
                POLICIES.map(|policy| Setup::new(board.clone(), rules.clone(), policy).unwrap());
            let [optimal, others @ ..] = setups
                .each_ref()
                .map(|each| Means::of(each.played()).unwrap());
            for other in others {
                assert!(optimal.won >= other.won - 1e-6);
                assert!(other.trapped > 0.0 || optimal.turns <= other.turns + 1e-5);
                strictly_better += usize::from(optimal.turns < other.turns - 0.01);
            }
            if optimal.trapped == 0.0 {
                let model = &setups[0].allowed;
                assert_near(
                    fewest_expected_turns(model).unwrap()[model.start as usize],
                    optimal.turns,
                    1e-5,
                );
            }
        }
        assert!(strictly_better > 100);
    }
}
