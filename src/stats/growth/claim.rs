//! Claims such as `O(n log n)`, read as people write them.

use std::fmt;
use std::str::FromStr;

use super::class::{Class, Term};

/// A statement about growth, such as `O(n^2)`, `Θ(n log n)`, `Omega(2^n)` or `exponential`.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub(super) bound: Bound,
    pub(super) class: Class,
    /// The b of bⁿ, if the claim gives one.
    pub(super) base: Option<f64>,
    written: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// O: grows no faster.
    Upper,
    /// Θ: grows just as fast.
    Tight,
    /// Ω: grows no slower.
    Lower,
}

impl Claim {
    /// The natural logarithm of the claimed curve at `n`, or `None` for an exponential with no base.
    /// `log n` counts as 1 below n = 2, so that data can always be divided by the curve.
    pub fn ln_curve(&self, n: f64) -> Option<f64> {
        let Some(Term { power, log }) = self.class.term() else {
            return self.base.map(|base| n * libm::log(base));
        };
        let ln_power = if power == 0.0 { 0.0 } else { power * libm::log(n) };
        Some(ln_power + if log { libm::log(libm::log2(n.max(2.0))) } else { 0.0 })
    }

    /// The claimed curve without its bound: `n log n` or `2^n`.
    pub fn curve(&self) -> String {
        match self.base {
            Some(std::f64::consts::E) => "e^n".to_owned(),
            Some(base) => format!("{base}^n"),
            None => self.class.to_string(),
        }
    }
}

/// Shows the claim as it was written.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}

impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Claim, String> {
        let written = text.trim();
        if written.starts_with("o(") || written.starts_with("ω(") {
            return Err(refusal(written, "little o and ω are strict bounds, so use a capital; "));
        }
        let (bound, class, base) = read(&plain(written)).ok_or_else(|| refusal(written, ""))?;
        Ok(Claim { bound, class, base, written: written.to_owned() })
    }
}

fn refusal(written: &str, hint: &str) -> String {
    let curves = Class::ALL.iter().filter(|class| class.term().is_some()).map(Class::to_string);
    format!(
        "cannot judge the claim \"{written}\": {hint}write O(f), Theta(f) or Omega(f), where f is one of {}, \
         or an exponential such as 2^n; or write \"exponential\"",
        curves.collect::<Vec<_>>().join(", ")
    )
}

/// Reduces the many ways of typing a formula to one: lower case and ASCII, with round brackets.
fn plain(written: &str) -> String {
    const SPELLINGS: [(&str, &str); 21] = [
        ("\\mathcal{o}", "o"),
        ("\\cdot", "*"),
        ("\\", ""),
        ("$", ""),
        ("**", "^"),
        ("·", "*"),
        ("⋅", "*"),
        ("×", "*"),
        ("{", "("),
        ("}", ")"),
        ("²", "^2"),
        ("³", "^3"),
        ("⁴", "^4"),
        ("ⁿ", "^n"),
        ("₂", "2"),
        ("log_", "log"),
        ("√", "sqrt"),
        ("θ", "theta"),
        ("ω", "omega"),
        ("ο", "o"),
        ("𝒪", "o"),
    ];
    let text: String = written.to_lowercase().split_whitespace().collect();
    SPELLINGS.iter().fold(text, |text, (from, to)| text.replace(from, to))
}

fn read(text: &str) -> Option<(Bound, Class, Option<f64>)> {
    if text == "exponential" {
        return Some((Bound::Tight, Class::Exponential, None));
    }
    let (bound, formula) = text.strip_suffix(')')?.split_once('(')?;
    let bound = match bound {
        "o" => Bound::Upper,
        "theta" => Bound::Tight,
        "omega" => Bound::Lower,
        _ => return None,
    };
    if let Some(base) = exponential(formula) {
        return Some((bound, Class::Exponential, base));
    }
    let term = Formula { rest: formula, variable: None }.product()?;
    Class::ALL
        .into_iter()
        .find(|class| class.term() == Some(term))
        .map(|class| (bound, class, None))
}

/// Reads `2^n`, `e^n` or `b^d` as an exponential, with its base if that is a number.
fn exponential(formula: &str) -> Option<Option<f64>> {
    let (base, variable) = match formula {
        "exponential" => return Some(None),
        "exp(n)" => ("e", "n"),
        _ => formula.split_once('^')?,
    };
    match (base, variable.trim_start_matches('(').trim_end_matches(')').as_bytes()) {
        ("e", b"n") => Some(Some(std::f64::consts::E)),
        // Only the usual letters for a base, since n^k is a polynomial.
        ("a" | "b" | "c" | "k", b"n" | b"d" | b"m") => Some(None),
        (_, [b'a'..=b'z']) => {
            base.parse().ok().filter(|&base: &f64| base > 1.0 && base.is_finite()).map(Some)
        }
        _ => None,
    }
}

/// What is left to read of a product of powers, roots and a logarithm, all of one variable.
struct Formula<'a> {
    rest: &'a str,
    variable: Option<char>,
}

impl Formula<'_> {
    fn product(mut self) -> Option<Term> {
        let mut term = Term::power(0.0);
        if self.rest == "1" {
            return Some(term);
        }
        loop {
            if self.take(&["log10", "log2", "log", "lg", "ln"]) {
                self.operand(Self::variable)?;
                term.log = (!term.log).then_some(true)?;
            } else if self.take(&["sqrt"]) {
                self.operand(Self::variable)?;
                term.power += 0.5;
            } else {
                self.variable()?;
                term.power += if self.take(&["^"]) { self.operand(Self::fraction)? } else { 1.0 };
            }
            if self.rest.is_empty() {
                return Some(term);
            }
            self.take(&["*"]);
        }
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        let rest = spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Reads something that may be in brackets.
    fn operand<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<T> {
        let bracketed = self.take(&["("]);
        let operand = read(self)?;
        (!bracketed || self.take(&[")"])).then_some(operand)
    }

    fn variable(&mut self) -> Option<()> {
        let letter = self.rest.chars().next().filter(char::is_ascii_lowercase)?;
        self.rest = &self.rest[1..];
        (*self.variable.get_or_insert(letter) == letter).then_some(())
    }

    fn fraction(&mut self) -> Option<f64> {
        let numerator = self.number()?;
        Some(if self.take(&["/"]) { numerator / self.number()? } else { numerator })
    }

    fn number(&mut self) -> Option<f64> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = self.rest[..self.rest.len() - rest.len()].parse().ok();
        self.rest = rest;
        number
    }
}
