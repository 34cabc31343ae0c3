//! The extra state that house rules give a piece, beyond its place and inventory.

use std::collections::HashMap;

use super::board::StateId;
use super::rules::{RaceRules, ThreeSixes, Throw};

/// Everything that a piece's future depends on. Each state of a
/// [`PieceModel`](super::model::PieceModel) is one phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Phase {
    /// The board's own state: the place and the inventory.
    pub base: StateId,
    /// Whether the piece still has to roll the value that lets it enter.
    pub is_outside: bool,
    /// The number of rolls in this turn that earned another. Counted only under a three-sixes rule.
    sixes: u8,
    /// The board state that the piece returns to if this turn is cancelled.
    origin: StateId,
}

/// What a roll does to a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RollEffect {
    /// The piece moves by the pips rolled.
    Walks,
    /// The piece did not roll the entry value, and stays outside.
    Waits,
    /// The piece rolled the entry value, and can move from its next roll.
    Enters,
    /// The roll is the third six of the turn, and is not played.
    Void,
}

/// The numbering of a model's phases. The board's own states come first, and stand for a piece that
/// has entered and is between turns.
#[derive(Clone, Debug)]
pub(super) struct Phases {
    /// The number of the board's own states.
    board_states: StateId,
    /// The phases that house rules add, in the order of their numbers.
    added: Vec<Phase>,
    /// The state number of each phase in `added`.
    numbers: HashMap<Phase, StateId>,
}

impl Phase {
    /// The phase of a piece between turns.
    pub fn between_turns(base: StateId, is_outside: bool) -> Self {
        Self {
            base,
            is_outside,
            sixes: 0,
            origin: base,
        }
    }

    /// What `throw` does to a piece in this phase.
    pub fn effect(self, throw: Throw, rules: &RaceRules) -> RollEffect {
        if self.sixes == 2 && throw.rolls_again {
            RollEffect::Void
        } else if !self.is_outside {
            RollEffect::Walks
        } else if throw.pips == rules.enter {
            RollEffect::Enters
        } else {
            RollEffect::Waits
        }
    }

    /// The phase after a third six. `home` is the board's start.
    pub fn after_third_six(self, rules: &RaceRules, home: StateId) -> Self {
        let base = if rules.three_sixes == ThreeSixes::Cancel {
            self.origin
        } else {
            home
        };
        Self::between_turns(base, self.is_outside)
    }

    /// The phase of a piece that rolls again after `throw`. `rest` is the phase that it would have
    /// if its turn ended here.
    pub fn rolling_again(self, throw: Throw, rest: Self, rules: &RaceRules) -> Self {
        let sixes = self.sixes + u8::from(throw.rolls_again);
        match rules.three_sixes {
            ThreeSixes::Off => rest,
            ThreeSixes::Restart => Self { sixes, ..rest },
            ThreeSixes::Cancel => Self {
                sixes,
                origin: self.origin,
                ..rest
            },
        }
    }
}

impl Phases {
    pub fn new(board_states: StateId) -> Self {
        Self {
            board_states,
            added: Vec::new(),
            numbers: HashMap::new(),
        }
    }

    pub fn count(&self) -> StateId {
        self.board_states + self.added.len() as StateId
    }

    #[inline]
    pub fn get(&self, state: StateId) -> Phase {
        match state.checked_sub(self.board_states) {
            Some(index) => self.added[index as usize],
            None => Phase::between_turns(state, false),
        }
    }

    /// The state number of `phase`. A phase that has not been seen before gets the next free
    /// number.
    #[inline]
    pub fn number(&mut self, phase: Phase) -> StateId {
        if phase == Phase::between_turns(phase.base, false) {
            return phase.base;
        }
        let next = self.count();
        *self.numbers.entry(phase).or_insert_with(|| {
            self.added.push(phase);
            next
        })
    }
}
