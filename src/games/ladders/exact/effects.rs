//! What each snake and ladder does to the mean game, found by solving the board again without it.

use super::means::{Means, eliminate};
use crate::games::ladders::board::graph::Jump;
use crate::games::ladders::setup::Setup;

/// In steps of elimination, which is a second or two.
const MAX_WORK: u64 = 1_500_000_000;
/// The steps that it takes to build one move of a model, and to weigh it for the optimal policy.
const WORK_TO_BUILD: u64 = 15;
const WORK_TO_WEIGH: u64 = 500;

/// The rolls that each jump adds to a lone player's mean, given the `means` of the whole board.
/// `None` where there are too many jumps on too large a board.
pub fn of(setup: &Setup, means: Means) -> Option<Vec<(Jump, f64)>> {
    let jumps = setup.board.jumps();
    let per_move = if setup.allowed.has_choices() { WORK_TO_WEIGH } else { WORK_TO_BUILD };
    let is_affordable = |solving: u64| {
        (solving + per_move * setup.allowed.move_count() as u64) * jumps.len() as u64 <= MAX_WORK
    };
    if !(is_affordable(0) && is_affordable(eliminate(setup.played()).1)) {
        return None;
    }
    let effect = |&jump: &Jump| {
        let without = Setup::new(setup.board.without(jump), setup.rules, setup.policy).ok()?;
        Some((jump, means.rolls_to_win() - Means::of(without.played())?.rolls_to_win()))
    };
    jumps.iter().map(effect).collect()
}
