//! What each snake and ladder does to the mean game, found by solving the board again without it.

use super::board::graph::Jump;
use super::exact::elimination::eliminate;
use super::exact::means::{Length, Means};
use super::setup::Setup;

/// In steps of elimination, which is about a second.
const MAX_WORK: u64 = 1_000_000_000;
/// The steps that it takes to build one move of a model, and to weigh it for the optimal policy.
const WORK_TO_BUILD: u64 = 50;
const WORK_TO_WEIGH: u64 = 500;

/// What each jump adds to a lone player's mean game, given the `means` of the whole board. That is
/// infinite where the jump makes or breaks a trap, and NaN where there is a trap either way.
/// `None` where there are too many jumps on too large a board.
pub fn of(setup: &Setup, means: Means) -> Option<Vec<(Jump, Length)>> {
    let jumps = setup.board.jumps();
    let per_move = if setup.allowed.has_choices() {
        WORK_TO_WEIGH
    } else {
        WORK_TO_BUILD
    };
    let is_affordable = |solving: u64| {
        (solving + per_move * setup.allowed.move_count() as u64) * jumps.len() as u64 <= MAX_WORK
    };
    if !(is_affordable(0) && is_affordable(eliminate(setup.played()).1)) {
        return None;
    }
    let effect = |&jump: &Jump| {
        let without =
            Setup::new(setup.board.without(jump), setup.rules.clone(), setup.policy).ok()?;
        let (with, without) = (means.to_win(), Means::of(without.played())?.to_win());
        Some((
            jump,
            Length {
                rolls: with.rolls - without.rolls,
                turns: with.turns - without.turns,
            },
        ))
    };
    jumps.iter().map(effect).collect()
}
