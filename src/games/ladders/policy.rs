//! How a player chooses at forks.

use super::board::{LaddersBoard, StateId};
use super::model::{PieceModel, StateStatus, Transition};

use crate::support::error::{Error, Result};

/// The cost of a trap, in turns. It is so large that avoiding traps takes priority over speed.
const TRAP_TURNS: f64 = 1e9;
/// The cost of a roll, in turns. It is tiny, but stops a player from circling for ever on free
/// extra rolls.
const ROLL_TURNS: f64 = 1e-7;
/// Value iteration has converged when no value changes by more than this fraction in a sweep.
const CONVERGENCE_TOLERANCE: f64 = 1e-13;
/// The budget for value iteration, in moves evaluated. It takes a few seconds.
const MAX_WORK: usize = 2_000_000_000;

/// A rule for choosing among the moves of a roll.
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
    /// The model of the moves that this policy takes out of `allowed`, or `None` if it takes them
    /// all.
    pub fn narrow(self, board: &LaddersBoard, allowed: &PieceModel) -> Result<Option<PieceModel>> {
        let LaddersBoard::Graph(graph) = board else {
            return Ok(None);
        };
        Ok(match self {
            Self::Optimal if allowed.has_choices() => {
                let turns = fewest_expected_turns(allowed)?;
                Some(allowed.choosing(|taken| cost(allowed, &turns, taken)))
            }
            Self::Greedy => {
                let pips = graph.pips_to_goal();
                Some(allowed.choosing(|taken| pips[allowed.place(taken.to) as usize].into()))
            }
            Self::Optimal | Self::Random => None,
        })
    }
}

/// The expected turns of a game that continues with the move `taken`, including the current turn.
/// `turns` holds the current estimate for each state.
fn cost(model: &PieceModel, turns: &[f64], taken: &Transition) -> f64 {
    match model.status(taken.to) {
        StateStatus::Won => 1.0,
        _ => ROLL_TURNS + f64::from(taken.wait) + turns[taken.to as usize],
    }
}

/// For each state, the expected turns to win under optimal play. Value iteration starts every state
/// at the cost of a trap and lowers it.
fn fewest_expected_turns(model: &PieceModel) -> Result<Vec<f64>> {
    // Visit states nearest the goal first, so that one sweep propagates values to the start.
    let rolls_to_win = model.rolls_to_win();
    let mut states: Vec<StateId> = model.live_states().collect();
    states.sort_by_key(|&state| rolls_to_win[state as usize]);
    let mut turns = vec![TRAP_TURNS; model.states() as usize];
    for _ in 0..MAX_WORK / model.move_count() {
        let mut has_converged = true;
        for &state in &states {
            let old = turns[state as usize];
            let new = expected_best_cost(model, &turns, state);
            has_converged &= old - new <= CONVERGENCE_TOLERANCE * old;
            turns[state as usize] = new.min(old);
        }
        if has_converged {
            return Ok(turns);
        }
    }
    Err(Error::new(
        "games on this board are too long to find the optimal policy; \
         remove some snakes, or run it with policy = \"greedy\"",
    ))
}

/// The cost of the best move from `state`, averaged over the throws.
fn expected_best_cost(model: &PieceModel, turns: &[f64], state: StateId) -> f64 {
    let mut total = 0.0;
    for &throw in model.throws() {
        let costs = model
            .moves(state, throw)
            .iter()
            .map(|taken| cost(model, turns, taken));
        total += f64::from(throw.ways) * costs.fold(f64::INFINITY, f64::min);
    }
    total / model.ways()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::ladders::exact::means::SoloMeans;
    use crate::games::ladders::rules::RaceRules;
    use crate::games::ladders::setup::RaceSetup;
    use crate::games::ladders::testing::{
        POLICIES, assert_near, graph, random_graph, random_rules,
    };
    use crate::support::random::Stream;

    /// The means under each policy with a one-sided die, so that only the random policy involves
    /// chance.
    fn means(spaces: &str) -> [SoloMeans; 3] {
        let rules = RaceRules {
            faces: 1,
            ..RaceRules::STANDARD
        };
        POLICIES.map(|policy| {
            SoloMeans::solve(
                RaceSetup::new(graph(spaces), rules.clone(), policy)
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
        let mut stream = Stream::new(1);
        let mut strictly_better = 0;
        for _ in 0..200 {
            let board = random_graph(&mut stream);
            let rules = random_rules(&mut stream, 6);
            let setups = POLICIES
                .map(|policy| RaceSetup::new(board.clone(), rules.clone(), policy).unwrap());
            let [optimal, others @ ..] = setups
                .each_ref()
                .map(|setup| SoloMeans::solve(setup.played()).unwrap());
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
