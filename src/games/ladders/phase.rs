//! What a piece's future depends on besides its place and inventory, under house rules.

use std::collections::HashMap;

use super::board::State;
use super::rules::{Rules, ThreeSixes, Throw};

/// One state of a [`Model`](super::model::Model).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Phase {
    /// The board's own state: the place and the inventory.
    pub base: State,
    /// It has yet to enter.
    pub is_outside: bool,
    /// The rolls of this turn that earned another, where three are too many.
    sixes: u8,
    /// The base that a cancelled turn returns to.
    origin: State,
}

/// What a roll does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Walks,
    /// The piece stays outside.
    Waits,
    Enters,
    /// It is the third six, and is not played.
    Void,
}

/// The states of a model. The board's own come first, as those of a piece between turns.
#[derive(Clone, Debug)]
pub(super) struct Phases {
    plain: State,
    others: Vec<Phase>,
    numbers: HashMap<Phase, State>,
}

impl Phase {
    pub fn at_rest(base: State, is_outside: bool) -> Self {
        Self {
            base,
            is_outside,
            sixes: 0,
            origin: base,
        }
    }

    pub fn effect(self, throw: Throw, rules: &Rules) -> Effect {
        match self.is_outside {
            _ if self.sixes == 2 && throw.rolls_again => Effect::Void,
            true if throw.pips == rules.enter => Effect::Enters,
            true => Effect::Waits,
            false => Effect::Walks,
        }
    }

    /// After the third six. `home` is the board's start.
    pub fn voided(self, rules: &Rules, home: State) -> Self {
        let base = if rules.three_sixes == ThreeSixes::Cancel {
            self.origin
        } else {
            home
        };
        Self::at_rest(base, self.is_outside)
    }

    /// After a `throw` that leaves it as `rest`, and rolling again.
    pub fn going_on(self, throw: Throw, rest: Self, rules: &Rules) -> Self {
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
    pub fn new(plain: State) -> Self {
        Self {
            plain,
            others: Vec::new(),
            numbers: HashMap::new(),
        }
    }

    pub fn count(&self) -> State {
        self.plain + self.others.len() as State
    }

    #[inline]
    pub fn get(&self, state: State) -> Phase {
        match state.checked_sub(self.plain) {
            Some(other) => self.others[other as usize],
            None => Phase::at_rest(state, false),
        }
    }

    /// One that is new gets the next number.
    #[inline]
    pub fn number(&mut self, phase: Phase) -> State {
        if phase == Phase::at_rest(phase.base, false) {
            return phase.base;
        }
        let next = self.count();
        *self.numbers.entry(phase).or_insert_with(|| {
            self.others.push(phase);
            next
        })
    }
}
