//! The complexity classes that we can tell apart.

use std::fmt;

/// A complexity class. Classes are ordered from the slowest growth to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Constant,
    Log,
    Sqrt,
    Linear,
    LinearLog,
    LinearSqrt,
    Square,
    SquareLog,
    SquareSqrt,
    Cube,
    Quartic,
    /// bⁿ, for any base above 1.
    Exponential,
}

/// The curve `n^power`, times `log n` if `log` is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Term {
    pub power: f64,
    pub log: bool,
}

impl Class {
    pub(super) const ALL: [Class; 12] = [
        Class::Constant,
        Class::Log,
        Class::Sqrt,
        Class::Linear,
        Class::LinearLog,
        Class::LinearSqrt,
        Class::Square,
        Class::SquareLog,
        Class::SquareSqrt,
        Class::Cube,
        Class::Quartic,
        Class::Exponential,
    ];

    /// The class's curve. `Exponential` has none until it is given a base.
    pub(super) fn term(self) -> Option<Term> {
        let (power, log) = match self {
            Class::Constant => (0.0, false),
            Class::Log => (0.0, true),
            Class::Sqrt => (0.5, false),
            Class::Linear => (1.0, false),
            Class::LinearLog => (1.0, true),
            Class::LinearSqrt => (1.5, false),
            Class::Square => (2.0, false),
            Class::SquareLog => (2.0, true),
            Class::SquareSqrt => (2.5, false),
            Class::Cube => (3.0, false),
            Class::Quartic => (4.0, false),
            Class::Exponential => return None,
        };
        Some(Term { power, log })
    }

    /// Guards are rare in practice. They are candidates so that a series which belongs to one is
    /// not forced into a common class, but they need more evidence to win.
    pub(super) fn is_guard(self) -> bool {
        matches!(self, Class::LinearSqrt | Class::SquareSqrt | Class::Quartic)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Class::Constant => "1",
            Class::Log => "log n",
            Class::Sqrt => "sqrt n",
            Class::Linear => "n",
            Class::LinearLog => "n log n",
            Class::LinearSqrt => "n^1.5",
            Class::Square => "n^2",
            Class::SquareLog => "n^2 log n",
            Class::SquareSqrt => "n^2.5",
            Class::Cube => "n^3",
            Class::Quartic => "n^4",
            Class::Exponential => "exponential",
        })
    }
}

impl Term {
    pub fn power(power: f64) -> Term {
        Term { power, log: false }
    }
}
