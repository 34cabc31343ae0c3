//! A board with its rules and a policy.

use super::board::Board;
use super::exact::means::Means;
use super::model::Model;
use super::policy::Policy;
use super::rules::Rules;
use crate::error::{Error, Result};

const MAX_MEAN_ROLLS: f64 = 1e6;

pub(super) struct Setup {
    pub board: Board,
    pub rules: Rules,
    pub policy: Policy,
    /// Every move that the rules allow.
    pub allowed: Model,
    /// Those that the policy takes, where they are fewer.
    narrowed: Option<Model>,
}

impl Setup {
    pub fn new(board: Board, rules: Rules, policy: Policy) -> Result<Self> {
        let allowed = Model::new(&board, rules)?;
        Ok(Self { narrowed: policy.narrow(&board, &allowed)?, board, rules, policy, allowed })
    }

    /// Every game ends with a win or in traps, but on some boards not within a lifetime.
    pub fn playable(self) -> Result<Self> {
        match Means::of(self.played()) {
            Some(means) if means.rolls > MAX_MEAN_ROLLS || means.rolls.is_nan() => {
                Err(Error::new(format!(
                    "a lone player needs {:.1e} rolls on average, and the limit for playing is \
                     1,000,000; `ludometer ladders solve` gives the exact answers",
                    means.rolls
                )))
            }
            _ => Ok(self),
        }
    }

    /// The moves that the policy takes.
    pub fn played(&self) -> &Model {
        self.narrowed.as_ref().unwrap_or(&self.allowed)
    }
}
