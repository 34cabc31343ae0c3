//! Curves such as `(V + E) log V`: their values, and which of two outgrows the other.

use std::cmp::Ordering;

use libm::{exp, lgamma, log, log1p};

/// A curve in one or more sizes. It is never negative, and is evaluated in logarithms so that `n!`
/// cannot overflow.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(f64),
    /// The size with this index.
    Size(usize),
    Pair(Operator, Box<Formula>, Box<Formula>),
    Log {
        base: f64,
        of: Box<Formula>,
    },
    Factorial(Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Min,
    Max,
}

/// The size of a curve that has only one.
pub const N: Formula = Formula::Size(0);

impl Formula {
    pub fn join(self, operator: Operator, right: Formula) -> Formula {
        Formula::Pair(operator, Box::new(self), Box::new(right))
    }

    pub fn times(self, factor: Formula) -> Formula {
        self.join(Operator::Times, factor)
    }

    pub fn pow(self, power: f64) -> Formula {
        self.join(Operator::Power, Formula::Number(power))
    }

    pub fn log(self) -> Formula {
        Formula::Log {
            base: 2.0,
            of: Box::new(self),
        }
    }

    pub fn exponential(base: f64) -> Formula {
        Formula::Number(base).join(Operator::Power, N)
    }

    /// The natural logarithm of the value. A difference, and the logarithm of a size, count as 1
    /// where they would be less, so that data at a size of 1 can be divided by the curve.
    pub fn ln_at(&self, sizes: &[f64]) -> f64 {
        match self {
            Formula::Number(number) => log(*number),
            Formula::Size(index) => log(sizes[*index]),
            Formula::Factorial(of) => lgamma(exp(of.ln_at(sizes)) + 1.0),
            Formula::Log { base, of } => self.at_least_one(log(of.ln_at(sizes) / log(*base))),
            Formula::Pair(operator, left, right) => {
                let a = left.ln_at(sizes);
                let b = right.ln_at(sizes);
                match operator {
                    Operator::Plus => a.max(b) + log1p(exp(-(a - b).abs())),
                    Operator::Minus => self.at_least_one(a + log1p(-exp(b - a))),
                    Operator::Times => a + b,
                    Operator::Over => a - b,
                    Operator::Power => a * exp(b),
                    Operator::Min => a.min(b),
                    Operator::Max => a.max(b),
                }
            }
        }
    }

    fn at_least_one(&self, ln: f64) -> f64 {
        if ln > 0.0 || self.is_number() {
            ln
        } else {
            0.0
        }
    }

    /// Whether the formula is a constant.
    pub fn is_number(&self) -> bool {
        match self {
            Formula::Number(_) => true,
            Formula::Size(_) => false,
            Formula::Pair(_, left, right) => left.is_number() && right.is_number(),
            Formula::Log { of, .. } | Formula::Factorial(of) => of.is_number(),
        }
    }

    /// The curve with each size replaced by the formula at its index.
    pub fn along(&self, path: &[Formula]) -> Formula {
        match self {
            Formula::Number(_) => self.clone(),
            Formula::Size(index) => path[*index].clone(),
            Formula::Pair(operator, left, right) => {
                left.along(path).join(*operator, right.along(path))
            }
            Formula::Log { base, of } => Formula::Log {
                base: *base,
                of: Box::new(of.along(path)),
            },
            Formula::Factorial(of) => Formula::Factorial(Box::new(of.along(path))),
        }
    }

    /// The terms that the formula is the sum of. Products are multiplied out if that makes few
    /// terms.
    pub fn terms(&self) -> Vec<Formula> {
        const MAX_TERMS: usize = 8;
        let Formula::Pair(operator, left, right) = self else {
            return vec![self.clone()];
        };
        let left = left.terms();
        let right = right.terms();
        match operator {
            Operator::Plus => [left, right].concat(),
            Operator::Times if left.len() * right.len() <= MAX_TERMS => left
                .iter()
                .flat_map(|a| right.iter().map(|b| a.clone().times(b.clone())))
                .collect(),
            _ => vec![self.clone()],
        }
    }

    /// Whether a curve of one size outgrows every power of it.
    pub fn is_superpolynomial(&self) -> bool {
        /// No polynomial in a claim has such a degree, and n^(√n) is far beyond it.
        const MAX_DEGREE: f64 = 1e4;
        self.degree().is_nan() || self.degree() > MAX_DEGREE
    }

    /// The power of n that a curve of one size equals at an enormous size.
    pub fn degree(&self) -> f64 {
        const ENORMOUS: f64 = 1e300;
        self.ln_at(&[ENORMOUS]) / log(ENORMOUS)
    }

    /// How a curve of one size grows beside `other`, going by their ratio at two enormous sizes.
    pub fn growth_against(&self, other: &Formula) -> Ordering {
        // Far less than the drift of log log n, and far more than rounding error.
        const MAX_EQUAL_DRIFT: f64 = 0.01;
        // Beside 2ⁿ, a factor of n would be lost to rounding at the larger pair.
        let is_steep = self.is_superpolynomial() || other.is_superpolynomial();
        let sizes = if is_steep { [1e6, 1e9] } else { [1e100, 1e300] };
        let [near, far] = sizes.map(|n| self.ln_at(&[n]) - other.ln_at(&[n]));
        if (far - near).abs() < MAX_EQUAL_DRIFT {
            Ordering::Equal
        } else {
            far.total_cmp(&near)
        }
    }
}
