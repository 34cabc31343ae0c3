//! Judges a claim by the curves that one series could follow.

use std::cmp::Ordering;
use std::fmt;

use super::analysis::{Growth, Shape};
use super::claim::{Bound, Claim};
use super::class::{Curve, Standing};
use super::series::{Noise, Series};
use super::{drift, trend};

/// A fitted power or base this near the claimed one is that one, rounded.
const SAME_NUMBER: f64 = 0.01;
/// A timing is smooth if its best curve misses by less than this.
const SMOOTH_MISS: f64 = 0.08;

/// The answer to a claim.
///
/// ```
/// assert_eq!(ludometer::Verdict::Refuted.to_string(), "refuted");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The data bears it out.
    Supported,
    /// The data contradicts it.
    Refuted,
    /// The data cannot tell.
    Inconclusive,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Supported => "supported",
            Verdict::Refuted => "refuted",
            Verdict::Inconclusive => "inconclusive",
        })
    }
}

/// Why a series gives the verdict that it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    TooLittleData,
    /// It is true of every plausible curve. The order is theirs, if none is the claimed one.
    Holds(Ordering),
    /// It is true of some.
    Split,
    /// It is true of none, and the fit is close. The order is theirs, if they share one.
    Fails(Ordering),
    /// The data divided by the claimed curve moves by this factor.
    Drifts(f64),
    /// The data seems above the claimed curve, by no more than caches explain.
    MayBeCaches,
    /// The data seems below it, by no more than a base or warm-up explains.
    MayBeHidden,
}

impl Reason {
    pub fn verdict(self) -> Verdict {
        match self {
            Reason::Holds(_) => Verdict::Supported,
            Reason::Fails(_) | Reason::Drifts(_) => Verdict::Refuted,
            _ => Verdict::Inconclusive,
        }
    }
}

impl Claim {
    /// `claimed` is the claim's curve in the size of `series`, and `growth` was found with it.
    pub(super) fn judge(
        &self,
        claimed: Option<&Curve>,
        series: &Series,
        growth: &Growth,
    ) -> Reason {
        if growth.curves.is_empty() {
            return Reason::TooLittleData;
        }
        let orders: Vec<Ordering> =
            growth.curves.iter().map(|curve| order(curve, claimed, growth)).collect();
        let shared = if orders.iter().all(|&order| order == orders[0]) {
            orders[0]
        } else {
            Ordering::Equal
        };
        let agreeing = orders.iter().filter(|&&order| self.allows(order)).count();
        if agreeing == orders.len() {
            return Reason::Holds(shared);
        }
        // Growth can hide in the noise of a base, or under an earlier peak.
        let may_hide = match growth.shape {
            Shape::Rising => false,
            Shape::Same => series.noise == Noise::Peak,
            _ => true,
        };
        match () {
            () if agreeing == 0 && growth.is_close && !may_hide => Reason::Fails(shared),
            () if let Some(factor) = self.drift(claimed, series, growth) => Reason::Drifts(factor),
            () if agreeing > 0 => Reason::Split,
            () if orders[0].is_gt() => Reason::MayBeCaches,
            () => Reason::MayBeHidden,
        }
    }

    /// The factor by which the data leaves the claimed curve, if no cache or overhead explains it.
    fn drift(&self, claimed: Option<&Curve>, series: &Series, growth: &Growth) -> Option<f64> {
        let (points, curve) =
            (trend::positive(series.sized()), claimed.map(|claimed| &claimed.formula));
        let is_smooth =
            !growth.is_close && growth.fit.as_ref().is_some_and(|fit| fit.miss < SMOOTH_MISS);
        let above =
            || drift::above(points, curve.filter(|_| self.bound != Bound::Lower)?, is_smooth);
        above().or_else(|| drift::below(points, curve).filter(|_| self.bound != Bound::Upper))
    }
}

/// How data that follows `curve` grows beside the claimed curve, or beside any exponential.
fn order(curve: &Curve, claimed: Option<&Curve>, growth: &Growth) -> Ordering {
    let Some(claimed) = claimed else {
        return match () {
            () if curve.is_exponential() => Ordering::Equal,
            () if curve.formula.is_beyond_powers() => Ordering::Greater,
            () => Ordering::Less,
        };
    };
    let is_same = if curve.is_exponential() && claimed.is_exponential() {
        // Where the claimed curve is plausible, its neighbours speak for the other bases.
        let is_near = (curve.base() / claimed.base() - 1.0).abs() < SAME_NUMBER;
        curve.is_class() && (growth.curves.contains(claimed) || is_near)
    } else {
        let ln = |curve: &Curve| curve.formula.ln_at(&[1e300]);
        curve.standing == Standing::Odd
            && curve.name.starts_with("n^")
            && (ln(curve) / ln(claimed) - 1.0).abs() < SAME_NUMBER
    };
    if is_same { Ordering::Equal } else { curve.formula.growth_against(&claimed.formula) }
}
