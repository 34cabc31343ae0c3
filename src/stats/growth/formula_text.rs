//! Writes a fitted curve as a formula, with its coefficients.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::analysis::Growth;
use super::class::{self, EXPONENTIAL};
use super::finding::Finding;
use super::fit::Term;
use super::formula::{Formula, Operator};
use crate::support::digits::to_places;
use crate::support::pattern::pattern;

/// A term that is under this share of the value at the largest size is left out. In a fit that is not
/// exact, a small term is more likely to be noise.
const MIN_EXACT_SHARE: f64 = 0.005;
const MIN_NOISY_SHARE: f64 = 0.05;
const MAX_EXACT_RESIDUAL: f64 = 0.001;
/// More figures than this would show the noise of the fit.
const FIGURES: i32 = 3;

impl Growth {
    /// The fitted formula, such as `0.5*n^2 + 1.5*n`. `None` unless some class fits best, with a steady
    /// base if it is an exponential.
    pub fn formula(&self) -> Option<String> {
        let fit = self.fit.as_ref()?;
        if self.best.as_ref()? == EXPONENTIAL && self.base.is_none() {
            return None;
        }
        let largest = self.points.last()?.n;
        let min_share = if fit.residual <= MAX_EXACT_RESIDUAL {
            MIN_EXACT_SHARE
        } else {
            MIN_NOISY_SHARE
        };
        let min_value = min_share * fit.at(largest).abs();
        let mut terms = fit.terms.clone();
        if let Some(shift) = fit.shift {
            // The formula describes the sizes above the shift.
            terms[0].value *= 1.0 + shift.change;
        }
        let of_terms: f64 = terms.iter().map(|term| term.at(largest)).sum();
        let mut constant = fit.at(largest) - of_terms;

        let mut parts = Vec::new();
        for (index, term) in terms.iter().enumerate() {
            if term.curve.is_number() {
                constant += term.value;
            } else if index == 0 || term.at(largest).abs() >= min_value {
                parts.push(term_text(term));
            }
        }
        if parts.is_empty() || constant.abs() >= min_value {
            parts.push(number_text(constant));
        }
        Some(parts.join(" + ").replace("+ -", "- "))
    }
}

impl Finding {
    /// The fitted formula: in `n` if there is one size, and otherwise in the names of the `sizes`.
    pub fn formula(&self, sizes: &[String]) -> Option<String> {
        match sizes {
            [_] => self.growth().formula(),
            _ => Some(self.joint_class(sizes)?.formula),
        }
    }
}

/// A class or a formula as it would be printed in a book: `n^2*log2(n)` becomes `n²·log₂ n`.
pub fn typeset(text: &str) -> String {
    const SPELLINGS: [(&str, &str); 3] = [("log2(n)", "log₂ n"), ("*", "·"), (" - ", " − ")];
    let mut text = typeset_in_prose(text);
    for (plain, typeset) in SPELLINGS {
        text = text.replace(plain, typeset);
    }
    text
}

/// Typesets the powers, roots and bounds in a sentence, and leaves its other signs as they are.
pub fn typeset_in_prose(text: &str) -> String {
    const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\bsqrt n\b|\bn\^0\.5\b|\^n\b|\^[0-9]+(\.[0-9]+)?|\b(?i:theta|omega)\(")
    });
    let typeset = |found: &Captures| match found[0].to_lowercase().as_str() {
        "sqrt n" | "n^0.5" => "√n".to_owned(),
        "^n" => "ⁿ".to_owned(),
        "theta(" => "Θ(".to_owned(),
        "omega(" => "Ω(".to_owned(),
        // Unicode has no raised decimal point.
        power if power.contains('.') => power.to_owned(),
        power => power[1..]
            .bytes()
            .map(|digit| SUPERSCRIPTS[usize::from(digit - b'0')])
            .collect(),
    };
    NOTATION.replace_all(text, typeset).into_owned()
}

fn term_text(term: &Term) -> String {
    // A lower term may be stored as a quotient, such as n^3/n, which a class says more simply.
    let classes = class::classes().map(|class| class.formula);
    let same_class = classes
        .iter()
        .find(|class| class.growth_against(&term.curve).is_eq());
    let curve = same_class.unwrap_or(&term.curve);
    let coefficient = term.value / libm::exp(curve.ln_at(&[term.size]));
    match number_text(coefficient).as_str() {
        "1" => curve_text(curve),
        "-1" => format!("-{}", curve_text(curve)),
        number => format!("{number}*{}", curve_text(curve)),
    }
}

fn curve_text(curve: &Formula) -> String {
    match curve {
        Formula::Number(number) => to_places(*number, FIGURES).to_string(),
        Formula::Size(_) => "n".to_owned(),
        Formula::Log { base, of } => format!("log{}({})", to_places(*base, 2), curve_text(of)),
        Formula::Factorial(of) => format!("{}!", operand_text(of)),
        Formula::Pair(operator, left, right) => match operator {
            Operator::Plus => format!("({} + {})", curve_text(left), curve_text(right)),
            Operator::Minus => format!("({} - {})", curve_text(left), curve_text(right)),
            Operator::Times => format!("{}*{}", curve_text(left), curve_text(right)),
            Operator::Over => format!("{}/{}", curve_text(left), operand_text(right)),
            Operator::Power => format!("{}^{}", operand_text(left), operand_text(right)),
            Operator::Min => format!("min({}, {})", curve_text(left), curve_text(right)),
            Operator::Max => format!("max({}, {})", curve_text(left), curve_text(right)),
        },
    }
}

/// A curve as the operand of a power or a quotient, in brackets if it needs them.
fn operand_text(curve: &Formula) -> String {
    match curve {
        Formula::Pair(Operator::Times | Operator::Over | Operator::Power, ..) => {
            format!("({})", curve_text(curve))
        }
        _ => curve_text(curve),
    }
}

/// A coefficient as a program could read it.
pub(super) fn number_text(number: f64) -> String {
    let scientific = format!("{number:.*e}", FIGURES as usize - 1);
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) => {
            (rounded + 0.0).to_string()
        }
        _ => scientific,
    }
}

#[cfg(test)]
mod tests {
    use super::super::series::{GrowthSeries, Noise, SeriesPoint};
    use super::*;

    fn formula(sizes: &[f64], cost: fn(f64) -> f64) -> String {
        let point = |&n: &f64| SeriesPoint {
            n,
            value: cost(n),
            error: 0.0,
        };
        let series = GrowthSeries::new(sizes.iter().map(point).collect(), Noise::Count);
        Growth::of(&series, None).formula().unwrap()
    }

    #[test]
    fn an_exact_count_gets_its_own_formula_back() {
        let doubling = [4.0, 8.0, 16.0, 32.0, 64.0, 128.0];
        assert_eq!(
            formula(&doubling, |n| n * (n - 1.0) / 2.0),
            "0.5*n^2 - 0.5*n"
        );
        assert_eq!(formula(&doubling, |n| 3.0 * n * n.log2()), "3*n*log2(n)");
        assert_eq!(formula(&doubling, |n| 2.0 * n + 40.0), "2*n + 40");
        assert_eq!(formula(&doubling, |_| 7.0), "7");
        let steps = [4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0];
        assert_eq!(formula(&steps, |n| 5.0 * n.exp2()), "5*2^n");
    }

    #[test]
    fn only_whole_powers_become_superscripts() {
        assert_eq!(typeset("2*n^2*log2(n) - n^2.5"), "2·n²·log₂ n − n^2.5");
    }
}
