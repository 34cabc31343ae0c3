//! The curves that describe data, and that compete with a claimed curve.

use super::formula::{Formula, N, Operator};

/// The name of the class whose curve is bⁿ, for whichever b fits.
pub const EXPONENTIAL: &str = "exponential";

/// How likely a curve is before any data is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    /// A class that many algorithms have.
    Common,
    /// The claimed curve, if it is not a class.
    Claimed,
    /// A class that few algorithms have.
    Rare,
    /// A named curve that is not a class, such as n log² n.
    Unusual,
    /// n to a fitted power.
    FreePower,
}

impl Prior {
    /// What is added to a fit's score. A penalty of p stands for odds of e^(p/2) to 1 against.
    pub fn penalty(self) -> f64 {
        match self {
            Prior::Common => 0.0,
            Prior::Claimed => 2.0,
            Prior::Rare => 4.0,
            // Some such curve is near any data, so a narrow win means nothing.
            Prior::Unusual | Prior::FreePower => 16.0,
        }
    }

    /// Whether a curve is ignored unless it beats every other.
    pub fn must_win(self) -> bool {
        matches!(self, Prior::Unusual | Prior::FreePower)
    }
}

/// A named curve in one size.
#[derive(Clone, Debug, PartialEq)]
pub struct GrowthCurve {
    pub name: String,
    pub formula: Formula,
    pub prior: Prior,
}

impl GrowthCurve {
    pub fn new(name: impl Into<String>, formula: Formula, prior: Prior) -> GrowthCurve {
        GrowthCurve {
            name: name.into(),
            formula,
            prior,
        }
    }

    /// Whether the curve is one of [`classes`] or the fitted exponential.
    pub fn is_class(&self) -> bool {
        matches!(self.prior, Prior::Common | Prior::Rare)
    }

    /// The name of the class that the curve belongs to, if any.
    pub fn class(&self) -> Option<&str> {
        if self.is_exponential() {
            Some(EXPONENTIAL)
        } else {
            self.is_class().then_some(&self.name)
        }
    }

    /// Whether the curve is bⁿ for some b, give or take a power of n.
    pub fn is_exponential(&self) -> bool {
        /// Between the two sizes, ln(n!)/n changes by half, and ln(n·2ⁿ)/n by almost nothing.
        const MAX_RATE_CHANGE: f64 = 0.1;
        let [near, far] = [1e6, 1e9].map(|n| self.formula.ln_at(&[n]) / n);
        self.formula.is_superpolynomial() && (far / near - 1.0).abs() < MAX_RATE_CHANGE
    }

    /// Whether the curve has the order of `lower` times log n.
    pub fn is_log_factor_above(&self, lower: &GrowthCurve) -> bool {
        lower
            .formula
            .clone()
            .times(N.log())
            .growth_against(&self.formula)
            .is_eq()
    }

    /// The b of an exponential curve.
    pub fn base(&self) -> f64 {
        libm::exp(self.formula.ln_at(&[1e9]) / 1e9)
    }
}

/// The classes below the exponential, from the lowest up.
pub fn classes() -> [GrowthCurve; 11] {
    use Prior::{Common, Rare};
    [
        GrowthCurve::new("1", Formula::Number(1.0), Common),
        GrowthCurve::new("log n", N.log(), Common),
        GrowthCurve::new("sqrt n", N.pow(0.5), Common),
        GrowthCurve::new("n", N, Common),
        GrowthCurve::new("n log n", N.times(N.log()), Common),
        GrowthCurve::new("n^1.5", N.pow(1.5), Rare),
        GrowthCurve::new("n^2", N.pow(2.0), Common),
        GrowthCurve::new("n^2 log n", N.pow(2.0).times(N.log()), Common),
        GrowthCurve::new("n^2.5", N.pow(2.5), Rare),
        GrowthCurve::new("n^3", N.pow(3.0), Common),
        GrowthCurve::new("n^4", N.pow(4.0), Rare),
    ]
}

/// Curves of real algorithms that are neither a class nor a plain power.
pub fn unusual_curves() -> [GrowthCurve; 7] {
    [
        ("log log n", N.log().log()),
        ("log^2 n", N.log().pow(2.0)),
        ("n / log n", N.join(Operator::Over, N.log())),
        ("n log log n", N.times(N.log().log())),
        ("n log^2 n", N.times(N.log().pow(2.0))),
        ("n^3 log n", N.pow(3.0).times(N.log())),
        ("n!", Formula::Factorial(Box::new(N))),
    ]
    .map(|(name, formula)| GrowthCurve::new(name, formula, Prior::Unusual))
}
