//! Claims such as `O(n log n)`: a bound and a curve.

use std::cmp::Ordering;
use std::fmt;

use super::formula::{Formula, N};
use super::parse;

/// The longest claim. The limit also bounds the depth of the parser's recursion.
const MAX_CHARACTERS: usize = 200;

/// A statement about growth, such as `O(n^2)`, `Θ(V + E)` or `exponential`.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub(super) bound: Bound,
    /// `None` for an exponential of any base.
    pub(super) formula: Option<Formula>,
    written: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// O
    Upper,
    /// Θ
    Tight,
    /// Ω
    Lower,
}

impl Claim {
    /// Reads a claim about the sizes with these names.
    pub fn parse(text: &str, sizes: &[impl AsRef<str>]) -> Result<Claim, String> {
        let written = text.trim();
        if written.chars().count() > MAX_CHARACTERS {
            return Err(format!(
                "a claim may have {MAX_CHARACTERS} characters at most"
            ));
        }
        let sizes: Vec<String> = sizes
            .iter()
            .map(|name| name.as_ref().to_lowercase())
            .collect();
        let (bound, formula) = read(written, &sizes)
            .map_err(|reason| format!("cannot judge the claim \"{written}\": {reason}"))?;
        Ok(Claim {
            bound,
            formula,
            written: written.to_owned(),
        })
    }

    /// The claimed curve as it was written, without its bound.
    pub fn curve(&self) -> &str {
        let inside = || self.written.split_once('(')?.1.rsplit_once(')');
        match self.formula {
            Some(_) => inside().map_or(&self.written, |(curve, _)| {
                curve.trim_end_matches("\\right").trim()
            }),
            None => "an exponential",
        }
    }

    /// Whether the claim sets an upper limit, as O and Θ do.
    pub fn has_upper_bound(&self) -> bool {
        self.bound != Bound::Lower
    }

    /// Whether the claim sets a lower limit that not every cost meets, as Θ(n) does and Θ(1) does not.
    pub fn has_lower_bound(&self) -> bool {
        self.bound != Bound::Upper && !self.formula.as_ref().is_some_and(Formula::is_number)
    }

    /// Whether a claim about two sizes means the same with the two exchanged.
    pub fn is_symmetric(&self) -> bool {
        let is_symmetric = |formula: &Formula| {
            (formula.ln_at(&[7.0, 90.0]) - formula.ln_at(&[90.0, 7.0])).abs() < 1e-9
        };
        self.formula.as_ref().is_none_or(is_symmetric)
    }

    /// The sizes that the claim `text` mentions, in lower case and in order of appearance. Each is one
    /// of the `known` names, or else a single letter.
    pub fn size_names(text: &str, known: &[String]) -> Vec<String> {
        let plain = parse::plain(text);
        match plain.split_once('(') {
            Some((_, curve)) if !is_any_exponential(curve) => parse::size_names(curve, known),
            _ => Vec::new(),
        }
    }

    /// Whether the claim is the word `exponential` alone, which in common use sets no upper limit.
    pub(super) fn is_bare_exponential(&self) -> bool {
        self.written.eq_ignore_ascii_case("exponential")
    }

    /// Whether the claim is true of data whose growth compares with the claimed curve as `order`.
    pub(super) fn allows(&self, order: Ordering) -> bool {
        match self.bound {
            Bound::Upper => order.is_le(),
            Bound::Tight => order.is_eq(),
            Bound::Lower => order.is_ge(),
        }
    }
}

/// Shows the claim as it was written.
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}

fn read(written: &str, sizes: &[String]) -> Result<(Bound, Option<Formula>), String> {
    const FORM: &str = "write O(f), Theta(f) or Omega(f), where f is a formula such as n log n, \
                        n^1.585, 2^n or V + E; or write \"exponential\"";
    if written.starts_with("o(") || written.starts_with("ω(") {
        return Err(
            "little o and ω are strict bounds, which cannot be tested; use a capital O or Ω"
                .to_owned(),
        );
    }
    if let Some(twice) = sizes
        .iter()
        .find(|a| sizes.iter().filter(|b| a == b).count() > 1)
    {
        return Err(format!(
            "two sizes are called {twice}, since letter case is ignored"
        ));
    }
    let text = parse::plain(written);
    let (bound, curve) = match text.trim() {
        word @ "exponential" => ("theta", word),
        text => text
            .strip_suffix(')')
            .and_then(|text| text.split_once('('))
            .ok_or(FORM)?,
    };
    let bound = match bound.trim() {
        "o" => Bound::Upper,
        "theta" => Bound::Tight,
        "omega" => Bound::Lower,
        _ => return Err(FORM.to_owned()),
    };
    if sizes.len() == 1 && is_any_exponential(curve) {
        return Ok((bound, None));
    }
    if curve.trim() == "exponential" {
        return Err(
            "\"exponential\" is ambiguous with several sizes; write the formula, such as b^d"
                .to_owned(),
        );
    }
    let formula = parse::formula(curve, sizes)?;
    (0..sizes.len()).try_for_each(|index| check_growth(&formula, sizes, index))?;
    Ok((bound, Some(formula)))
}

/// Whether `curve` is an exponential with an open base. Only the usual letters count as a base,
/// because n^k is a polynomial.
fn is_any_exponential(curve: &str) -> bool {
    let bare: String = curve
        .chars()
        .filter(|&c| !c.is_whitespace() && !"()".contains(c))
        .collect();
    bare == "exponential"
        || matches!(
            bare.as_bytes(),
            [b'a'..=b'c' | b'k', b'^', b'n' | b'd' | b'm']
        )
}

fn check_growth(formula: &Formula, sizes: &[String], index: usize) -> Result<(), String> {
    let mut path = vec![Formula::Number(2.0); sizes.len()];
    path[index] = N;
    let curve = formula.along(&path);
    if [1.0, 3.0, 1e9]
        .iter()
        .any(|&n| !curve.ln_at(&[n]).is_finite())
    {
        return Err("its curve is zero or negative, or too steep to evaluate".to_owned());
    }
    if curve.growth_against(&Formula::Number(1.0)).is_lt() {
        return Err(format!(
            "its curve falls to 0 as {} grows, so it cannot describe a cost",
            sizes[index]
        ));
    }
    Ok(())
}
