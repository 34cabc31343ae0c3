//! The curves that data is described by, and that a claimed curve has for rivals.

use super::formula::{Formula, N, Operator};

/// The name of the class whose curve is bⁿ, for whichever b fits.
pub const EXPONENTIAL: &str = "exponential";

/// How much evidence a curve needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Common,
    /// Needs more than a common class, so that noise seldom passes for it.
    Rare,
    /// No class. It is heard only if it beats them all, since some such curve is near any data.
    Odd,
    /// The claimed curve, where that is no class.
    Claimed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub name: String,
    pub formula: Formula,
    pub standing: Standing,
}

impl Curve {
    pub fn new(name: impl Into<String>, formula: Formula, standing: Standing) -> Curve {
        Curve { name: name.into(), formula, standing }
    }

    pub fn is_class(&self) -> bool {
        matches!(self.standing, Standing::Common | Standing::Rare)
    }

    /// The class that it belongs to, if any.
    pub fn class(&self) -> Option<&str> {
        if self.is_exponential() {
            Some(EXPONENTIAL)
        } else {
            self.is_class().then_some(&self.name)
        }
    }

    /// Whether it is bⁿ for some b, give or take a power of n.
    pub fn is_exponential(&self) -> bool {
        let paces = [1e6, 1e9].map(|n| self.formula.ln_at(&[n]) / n);
        self.formula.is_beyond_powers() && (paces[1] / paces[0] - 1.0).abs() < 0.1
    }

    /// The b of an exponential.
    pub fn base(&self) -> f64 {
        libm::exp(self.formula.ln_at(&[1e9]) / 1e9)
    }
}

/// The classes below the exponential, from the lowest up.
pub fn classes() -> [Curve; 11] {
    use Standing::{Common, Rare};
    [
        Curve::new("1", Formula::Number(1.0), Common),
        Curve::new("log n", N.log(), Common),
        Curve::new("sqrt n", N.pow(0.5), Common),
        Curve::new("n", N, Common),
        Curve::new("n log n", N.times(N.log()), Common),
        Curve::new("n^1.5", N.pow(1.5), Rare),
        Curve::new("n^2", N.pow(2.0), Common),
        Curve::new("n^2 log n", N.pow(2.0).times(N.log()), Common),
        Curve::new("n^2.5", N.pow(2.5), Rare),
        Curve::new("n^3", N.pow(3.0), Common),
        Curve::new("n^4", N.pow(4.0), Rare),
    ]
}

/// Curves of real algorithms that lie between the classes or above them, and are no plain power.
pub fn odd_curves() -> [Curve; 7] {
    [
        ("log log n", N.log().log()),
        ("log^2 n", N.log().pow(2.0)),
        ("n / log n", N.join(Operator::Over, N.log())),
        ("n log log n", N.times(N.log().log())),
        ("n log^2 n", N.times(N.log().pow(2.0))),
        ("n^3 log n", N.pow(3.0).times(N.log())),
        ("n!", Formula::Factorial(Box::new(N))),
    ]
    .map(|(name, formula)| Curve::new(name, formula, Standing::Odd))
}
