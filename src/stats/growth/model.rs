//! Fits one leading curve, with lower-order terms, to a series.

use std::ops::RangeInclusive;

use libm::{exp, log, log2};

use super::class::{Class, Term};
use super::least_squares;
use super::series::{Noise, Point};
use super::trend::relative_error;

/// The leading term is at least this share of the largest measurement. Otherwise any class could
/// pass for a lower one, by hiding behind a tiny coefficient.
const LEAST_LEADING_SHARE: f64 = 0.5;
/// Negative terms may cancel this much of the leading term at the smallest size, as in n(n - 1)/2.
const MOST_CANCELLED: f64 = 0.6;
/// A fit with less scatter than this is the exact formula, and may cancel as much as it likes.
const EXACT: f64 = 1e-9;
/// An exponential is at least this share of the last measurement but one. Otherwise it is only a
/// spike, which would explain any jump at the largest size.
const LEAST_EARLIER_SHARE: f64 = 0.1;
/// A point's relative error is at least this share of that of the size before it, and of every
/// larger size. A few trials can agree by luck, and tiny inputs hardly vary yet follow no simple
/// curve; either would let one point decide the class.
const LEAST_ERROR_SHARE: f64 = 0.8;
/// What each parameter adds to a fit's score, as in Akaike's criterion.
const PARAMETER_COST: f64 = 2.0;

/// One term of a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Curve {
    Polynomial(Term),
    /// exp(rate × n).
    Exponential {
        rate: f64,
    },
}

impl Curve {
    pub fn power(power: f64) -> Curve {
        Curve::Polynomial(Term::power(power))
    }

    /// The curve at `n`, as a share of its value at the largest size, which cannot overflow.
    fn at(self, n: f64, sizes: Sizes) -> f64 {
        match self {
            Curve::Exponential { rate } => exp(rate * (n - sizes.largest)),
            Curve::Polynomial(Term { power, log: false }) => libm::pow(n / sizes.largest, power),
            Curve::Polynomial(Term { power, log: true }) => {
                // Sizes below 1 are in some unit that has no bearing on the class.
                let unit = if sizes.smallest < 1.0 { sizes.smallest / 2.0 } else { 1.0 };
                Curve::power(power).at(n, sizes) * log2(n / unit) / log2(sizes.largest / unit)
            }
        }
    }

    /// The curves that may serve as this one's lower-order term.
    fn lower_terms(self) -> Vec<Curve> {
        let is_lower = |term: &Term| match self {
            Curve::Polynomial(leading) => (term.power, term.log) < (leading.power, leading.log),
            Curve::Exponential { .. } => true,
        };
        let common =
            Class::ALL.into_iter().filter(|&class| class != Class::Constant && !class.is_guard());
        common.filter_map(Class::term).filter(is_lower).map(Curve::Polynomial).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sizes {
    smallest: f64,
    largest: f64,
}

/// A sum of curves, and how far the data lies from it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fit {
    /// Each curve with its value at the largest size. The leading one is first.
    terms: Vec<(Curve, f64)>,
    sizes: Sizes,
    pub parameters: usize,
    pub chi_square: f64,
    /// The root mean square of ln(fit / data).
    pub scatter: f64,
}

impl Fit {
    pub fn leading(&self) -> Curve {
        self.terms[0].0
    }

    /// The fitted value, from the smallest size fitted upwards.
    pub fn at(&self, n: f64) -> Option<f64> {
        let value: f64 =
            self.terms.iter().map(|(curve, weight)| weight * curve.at(n, self.sizes)).sum();
        (n >= self.sizes.smallest * (1.0 - 1e-9) && value > 0.0 && value.is_finite())
            .then_some(value)
    }

    /// Lower is better. `dispersion` is how much the stated errors understate the real variance.
    pub fn score(&self, dispersion: f64) -> f64 {
        self.chi_square / dispersion + PARAMETER_COST * self.parameters as f64
    }
}

/// Fits curves to at least two points, whose sizes and means are positive.
pub(super) struct Fitter<'a> {
    points: &'a [Point],
    errors: Vec<f64>,
    sizes: Sizes,
}

impl<'a> Fitter<'a> {
    pub fn new(points: &'a [Point], noise: Noise) -> Fitter<'a> {
        let own: Vec<f64> = points.iter().map(|point| relative_error(point, noise)).collect();
        let moderated = |index: usize| {
            let others = &own[index.saturating_sub(1)..];
            others.iter().map(|error| LEAST_ERROR_SHARE * error).fold(own[index], f64::max)
        };
        let errors = (0..own.len()).map(moderated).collect();
        Fitter {
            points,
            errors,
            sizes: Sizes { smallest: points[0].n, largest: points[points.len() - 1].n },
        }
    }

    /// Every acceptable fit of a·f + b·g + c, for each lower term g or none, with and without c.
    pub fn fits(&self, leading: Curve) -> Vec<Fit> {
        Self::shapes(leading).iter().filter_map(|shape| self.fit(shape, 0)).collect()
    }

    /// Fits of a constant that is approached gradually, as when the edge of a board matters less and less.
    pub fn levelling_fits(&self) -> Vec<Fit> {
        [-0.5, -1.0]
            .into_iter()
            .filter_map(|power| self.fit(&[Curve::power(0.0), Curve::power(power)], 0))
            .collect()
    }

    /// For each choice of lower terms, the fit whose leading curve is the best of `family` over `range`.
    pub fn tuned_fits(
        &self,
        family: impl Fn(f64) -> Curve,
        range: RangeInclusive<f64>,
    ) -> Vec<Fit> {
        // A grid that narrows, since χ² has gaps where fits are rejected and bisection would get lost.
        const STEPS: u32 = 6;
        const ROUNDS: u32 = 7;
        let (low, high) = range.into_inner();
        let tune = |mut shape: Vec<Curve>| {
            let (mut from, mut to) = (low, high);
            let mut best = None;
            for _ in 0..ROUNDS {
                let step = (to - from) / f64::from(STEPS);
                let trials =
                    (0..=STEPS).map(|index| from + step * f64::from(index)).filter_map(|value| {
                        shape[0] = family(value);
                        Some((value, self.fit(&shape, 1)?))
                    });
                let (value, fit) =
                    trials.min_by(|a, b| a.1.chi_square.total_cmp(&b.1.chi_square))?;
                (from, to, best) = (low.max(value - step), high.min(value + step), Some(fit));
            }
            best
        };
        Self::shapes(family(low)).into_iter().filter_map(tune).collect()
    }

    fn shapes(leading: Curve) -> Vec<Vec<Curve>> {
        let constant = Curve::power(0.0);
        if leading == constant {
            return vec![vec![constant]];
        }
        let mut shapes = vec![vec![leading], vec![leading, constant]];
        for lower in leading.lower_terms() {
            shapes.extend([vec![leading, lower], vec![leading, lower, constant]]);
        }
        // Nested loops give whole polynomials, such as n(n - 1)(n - 2)/6.
        if let Some(degree) = (3..=4).find(|&degree| leading == Curve::power(f64::from(degree))) {
            shapes.push((0..=degree).rev().map(|power| Curve::power(f64::from(power))).collect());
        }
        shapes
    }

    /// `tuned` counts the parameters inside the curves that were chosen from the data.
    fn fit(&self, shape: &[Curve], tuned: usize) -> Option<Fit> {
        // With a parameter for each point, a curve fits whatever the data.
        if shape.len() + tuned >= self.points.len() {
            return None;
        }
        let values_of =
            |curve: &Curve| self.points.iter().map(|point| curve.at(point.n, self.sizes)).collect();
        let values: Vec<Vec<f64>> = shape.iter().map(values_of).collect();
        let weights = self.weights(&values)?;
        let terms_at = |index: usize| {
            weights.iter().zip(&values).map(move |(weight, values)| weight * values[index])
        };

        let last_but_one = self.points.len() - 2;
        let is_spike = matches!(shape[0], Curve::Exponential { .. })
            && weights[0] * values[0][last_but_one]
                < LEAST_EARLIER_SHARE * self.points[last_but_one].mean;
        if is_spike {
            return None;
        }

        let (mut chi_square, mut squares) = (0.0, 0.0);
        for (index, (point, error)) in self.points.iter().zip(&self.errors).enumerate() {
            let residual = log(terms_at(index).sum::<f64>() / point.mean);
            chi_square += residual * residual / (error * error);
            squares += residual * residual;
        }
        let scatter = (squares / self.points.len() as f64).sqrt();
        let cancelled: f64 = terms_at(0).map(|term| (-term).max(0.0)).sum();
        let is_natural = cancelled <= MOST_CANCELLED * weights[0] * values[0][0];
        // A fit that predicts a value of zero or less has no finite χ².
        (chi_square.is_finite() && (is_natural || scatter < EXACT)).then(|| Fit {
            terms: shape.iter().copied().zip(weights).collect(),
            sizes: self.sizes,
            parameters: shape.len() + tuned,
            chi_square,
            scatter,
        })
    }

    /// The weights that minimise relative error, with the leading one no less than its least share.
    fn weights(&self, values: &[Vec<f64>]) -> Option<Vec<f64>> {
        let largest = self.points[self.points.len() - 1].mean;
        let column = |values: &Vec<f64>| -> Vec<f64> {
            let rows = values.iter().zip(self.points).zip(&self.errors);
            rows.map(|((value, point), error)| value * (largest / point.mean) / error).collect()
        };
        let mut columns: Vec<Vec<f64>> = values.iter().map(column).collect();
        let mut target: Vec<f64> = self.errors.iter().map(|error| 1.0 / error).collect();
        let mut shares = least_squares::solve(columns.clone(), target.clone())?;
        if shares[0] < LEAST_LEADING_SHARE {
            let leading = columns.remove(0);
            target
                .iter_mut()
                .zip(leading)
                .for_each(|(target, value)| *target -= LEAST_LEADING_SHARE * value);
            shares = least_squares::solve(columns, target)?;
            shares.insert(0, LEAST_LEADING_SHARE);
        }
        Some(shares.into_iter().map(|share| share * largest).collect())
    }
}
