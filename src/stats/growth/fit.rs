//! A curve fitted to a series: its terms, their coefficients, and how well it fits.

use libm::{exp, log};

use super::formula::Formula;
use super::series::SeriesPoint;
use super::trend;

/// `fixed_part + Σ terms`, plus a one-time shift in the cost of the leading term if it has one.
#[derive(Clone, Debug, Default)]
pub struct Fit {
    /// Minus twice the log-likelihood, plus penalties. Lower is better, and only gaps matter.
    pub score: f64,
    /// The root mean square of the relative residuals over the larger sizes.
    pub residual: f64,
    /// The cost that is paid at every size, such as start-up.
    pub fixed_part: f64,
    /// The leading term, then any lower terms.
    pub terms: Vec<Term>,
    pub shift: Option<Shift>,
    /// The smallest size that was fitted.
    pub min_size: f64,
}

/// A curve times a coefficient.
#[derive(Clone, Debug)]
pub struct Term {
    pub curve: Formula,
    /// The term is stored by its value at one size, because the coefficient of `n!` would
    /// underflow.
    pub size: f64,
    pub value: f64,
}

/// A change in the cost of one operation, from some size on.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// The largest size at which the old cost applies.
    pub after: f64,
    /// The relative change: 0.3 means that an operation costs 30% more.
    pub change: f64,
    /// Whether only the added operations have the new cost, as when integers above 256 are slower.
    /// Otherwise all of them do, as when a library switches to another routine.
    pub is_gradual: bool,
}

impl Fit {
    /// The fitted value at the size `n`.
    pub fn at(&self, n: f64) -> f64 {
        let shifted = self.shift.map_or(0.0, |shift| {
            let leading = &self.terms[0];
            shift.change * shift.affected_work(n, leading.at(n), leading.at(shift.after))
        });
        self.fixed_part + shifted + self.terms.iter().map(|term| term.at(n)).sum::<f64>()
    }

    /// Whether the fit needs more than its leading term and a fixed part.
    pub fn has_extra_terms(&self) -> bool {
        self.terms.len() > 1 || self.shift.is_some()
    }

    /// The leading term's share of all the terms, at the largest size.
    pub fn leading_share(&self) -> f64 {
        self.terms[0].value / self.terms.iter().map(|term| term.value).sum::<f64>()
    }

    /// Whether lower terms or a shift change the work by much, even at the largest size.
    pub fn is_mixture(&self) -> bool {
        const MAX_PLAIN_CHANGE: f64 = 0.2;
        let shift = self.shift.map_or(0.0, |shift| shift.change.abs());
        (self.leading_share() - 1.0).abs().max(shift) > MAX_PLAIN_CHANGE
    }

    /// The number of coefficients that were fitted.
    pub fn parameters(&self) -> usize {
        self.terms.len() + usize::from(self.fixed_part != 0.0) + usize::from(self.shift.is_some())
    }
}

impl Term {
    /// The term's value at the size `n`.
    pub fn at(&self, n: f64) -> f64 {
        self.value * exp(self.curve.ln_at(&[n]) - self.curve.ln_at(&[self.size]))
    }
}

impl Shift {
    /// How much of the `work` at the size `n` has the new cost.
    pub fn affected_work(&self, n: f64, work: f64, work_before_shift: f64) -> f64 {
        if n <= self.after {
            0.0
        } else if self.is_gradual {
            work - work_before_shift
        } else {
            work
        }
    }
}

/// The curve's value at each point, scaled so that the last is 1 and none overflows.
pub fn scaled_values(curve: &Formula, points: &[SeriesPoint]) -> Vec<f64> {
    let ln_last = curve.ln_at(&[points[points.len() - 1].n]);
    points
        .iter()
        .map(|point| exp(curve.ln_at(&[point.n]) - ln_last))
        .collect()
}

/// The log-log slope of `curve` over the sizes of `points`.
pub fn slope_of(curve: &Formula, points: &[SeriesPoint]) -> f64 {
    let on_curve = points.iter().zip(scaled_values(curve, points));
    let on_curve: Vec<SeriesPoint> = on_curve
        .map(|(point, value)| SeriesPoint { value, ..*point })
        .collect();
    trend::slope(&on_curve, log)
}
