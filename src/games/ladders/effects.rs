//! The effect of each snake and ladder on the mean game length, found by solving the board again
//! without it.

use super::board::graph::Jump;
use super::exact::elimination::eliminate;
use super::exact::means::{MeanLength, SoloMeans};
use super::setup::RaceSetup;

/// The work budget, in elimination steps. It takes about a second.
const MAX_WORK: u64 = 1_000_000_000;
/// The cost of building one move of a model, in elimination steps.
const WORK_PER_MOVE: u64 = 50;
/// The cost of one move where the optimal policy must also be found, in elimination steps.
const WORK_PER_MOVE_WITH_CHOICES: u64 = 500;

/// A jump, and what it adds to a lone player's mean game.
#[derive(Clone, Copy)]
pub struct JumpEffect {
    pub jump: Jump,
    /// The mean length with the jump minus the mean without it. It is infinite if the jump creates
    /// or removes a trap, and NaN if there is a trap either way.
    pub added: MeanLength,
}

/// Computes the effect of every jump, given the `means` of the whole board.
/// Returns `None` if that would exceed the work budget, or if the board cannot be solved without some jump.
pub fn jump_effects(setup: &RaceSetup, means: SoloMeans) -> Option<Vec<JumpEffect>> {
    let jumps = setup.board.jumps();
    let work_per_move = if setup.allowed.has_choices() {
        WORK_PER_MOVE_WITH_CHOICES
    } else {
        WORK_PER_MOVE
    };
    let building = work_per_move * setup.allowed.move_count() as u64;
    let is_affordable = |solving: u64| (building + solving) * jumps.len() as u64 <= MAX_WORK;
    // The first test avoids a trial elimination when building the models alone costs too much.
    if !is_affordable(0) || !is_affordable(eliminate(setup.played()).work) {
        return None;
    }
    let with = means.to_win();
    let mut effects = Vec::new();
    for jump in jumps {
        let reduced =
            RaceSetup::new(setup.board.without(jump), setup.rules.clone(), setup.policy).ok()?;
        let without = SoloMeans::solve(reduced.played())?.to_win();
        let added = MeanLength {
            rolls: with.rolls - without.rolls,
            turns: with.turns - without.turns,
        };
        effects.push(JumpEffect { jump, added });
    }
    Some(effects)
}
