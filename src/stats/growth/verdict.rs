//! Judges a claim by the curves that one series could follow.

use std::cmp::Ordering;
use std::fmt;

use super::analysis::Growth;
use super::claim::{Bound, Claim};
use super::class::{GrowthCurve, Prior};
use super::drift::{self, Threshold};
use super::exponential::StepTrend;
use super::series::Noise;
use super::shape::{self, SeriesShape};
use super::trend;

/// A fitted power or base within this fraction of the claimed one counts as equal to it.
const ROUNDING_TOLERANCE: f64 = 0.01;
/// Data is smooth if the residual of its best curve is under this.
const MAX_SMOOTH_RESIDUAL: f64 = 0.08;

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

/// Why a series gets its verdict. An `Ordering` compares the plausible curves with the claimed
/// curve, and is `Equal` unless they all lie on one side of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reason {
    TooLittleData,
    /// The claim is true of every plausible curve.
    Holds(Ordering),
    /// The claim is true of some plausible curves.
    Undecided,
    /// The claim is true of no plausible curve, and the data is precise enough to be sure.
    Fails(Ordering),
    /// The data divided by the claimed curve rises by this factor, and is still rising.
    RatioRises(f64),
    /// The data divided by the claimed curve falls by this factor, and is still falling.
    RatioFalls(f64),
    /// The data seems to outgrow the claimed curve, by no more than caches or noise can explain.
    SeemsHigher,
    /// The data seems to lag the claimed curve, by no more than overhead or noise can explain.
    SeemsLower,
}

impl Reason {
    pub fn verdict(self) -> Verdict {
        match self {
            Reason::Holds(_) => Verdict::Supported,
            Reason::Fails(_) | Reason::RatioRises(_) | Reason::RatioFalls(_) => Verdict::Refuted,
            _ => Verdict::Inconclusive,
        }
    }

    /// Whether the claim is refuted because the data grows faster.
    pub fn exceeds_claim(self) -> bool {
        matches!(
            self,
            Reason::Fails(Ordering::Greater) | Reason::RatioRises(_)
        )
    }
}

impl Claim {
    /// Judges the claim. `claimed` is its curve in the size of the series, or `None` for a claim of
    /// any exponential. `growth` was fitted with that curve among the candidates.
    pub(super) fn judge(
        &self,
        claimed: Option<&GrowthCurve>,
        growth: &Growth,
        noise: Noise,
    ) -> Reason {
        let mut orders: Vec<Ordering> = growth
            .curves
            .iter()
            .map(|curve| order(curve, claimed, growth))
            .collect();
        if growth.steps == Some(StepTrend::Rising)
            && !self.is_bare_exponential()
            && !claimed.is_some_and(|claimed| has_steeper_steps(claimed, growth))
        {
            // Steps that keep rising may outgrow any curve.
            orders.push(Ordering::Greater);
        }
        let Some(&best_order) = orders.first() else {
            return Reason::TooLittleData;
        };
        let is_unanimous = orders.iter().all(|&order| order == best_order);
        let shared_order = if is_unanimous {
            best_order
        } else {
            Ordering::Equal
        };
        let agreeing = orders.iter().filter(|&&order| self.allows(order)).count();
        if agreeing == orders.len() {
            Reason::Holds(shared_order)
        } else if agreeing == 0 && is_precise_enough(claimed, growth, noise, best_order) {
            Reason::Fails(shared_order)
        } else if !self.allows(best_order)
            && let Some(reason) = self.large_drift(claimed, growth, noise)
        {
            reason
        } else if agreeing > 0 {
            Reason::Undecided
        } else if best_order.is_gt() {
            Reason::SeemsHigher
        } else {
            Reason::SeemsLower
        }
    }

    /// A drift against the claim that is too large for caches or warm-up to explain.
    fn large_drift(
        &self,
        claimed: Option<&GrowthCurve>,
        growth: &Growth,
        noise: Noise,
    ) -> Option<Reason> {
        let points = trend::positive(&growth.points);
        let curve = claimed.map(|claimed| &claimed.formula);
        let is_smooth = growth
            .fit
            .as_ref()
            .is_some_and(|fit| fit.residual < MAX_SMOOTH_RESIDUAL);
        if self.bound != Bound::Lower
            && let Some(curve) = curve
        {
            let mut factor = drift::rise(points, curve, Threshold::ANY_DATA);
            if noise == Noise::DeclaredCount {
                factor = factor.or(drift::rise(points, curve, Threshold::DECLARED_COUNT));
            } else if is_smooth {
                factor = factor.or(drift::rise(points, curve, Threshold::SMOOTH));
            }
            if let Some(factor) = factor {
                return Some(Reason::RatioRises(factor));
            }
        }
        if self.bound == Bound::Upper {
            return None;
        }
        drift::fall(drift::mostly_work(points), curve, Threshold::ANY_DATA).map(Reason::RatioFalls)
    }
}

/// Whether a curve such as n!, whose own steps keep rising, pulls further away from the data at each
/// of the last sizes.
fn has_steeper_steps(claimed: &GrowthCurve, growth: &Growth) -> bool {
    let last_points = &growth.points[growth.points.len().saturating_sub(trend::MIN_SIZES)..];
    let ratios = trend::divided_by(last_points, |n| claimed.formula.ln_at(&[n]));
    let falls: Vec<f64> = ratios
        .array_windows()
        .map(|[a, b]| a.value / b.value)
        .collect();
    claimed.formula.is_superpolynomial()
        && !claimed.is_exponential()
        && falls.is_sorted()
        && falls.last() > Some(&1.0)
}

/// Whether the data is precise enough to refute a claim that no plausible curve meets.
fn is_precise_enough(
    claimed: Option<&GrowthCurve>,
    growth: &Growth,
    noise: Noise,
    order: Ordering,
) -> bool {
    match growth.shape {
        // Growth can hide below an earlier peak of memory, or within one tick of a clock.
        SeriesShape::Constant => {
            matches!(noise, Noise::Count | Noise::DeclaredCount)
                && shape::ends_in_long_plateau(&growth.points)
        }
        SeriesShape::Rising => drifts_beyond_scatter(claimed, growth, order),
        // Growth can hide in the noise of a fixed part.
        _ => false,
    }
}

/// Whether the data leaves the claimed curve, towards `order`, by far more than its own scatter.
fn drifts_beyond_scatter(claimed: Option<&GrowthCurve>, growth: &Growth, order: Ordering) -> bool {
    let (Some(scatter), Some(fit)) = (growth.scatter, &growth.fit) else {
        return false;
    };
    let best = &growth.curves[0];
    let is_rare = matches!(best.prior, Prior::Rare | Prior::FreePower) && !best.is_exponential();
    // Caches bend a timing upwards, and a mixture of two terms can follow that bend.
    let is_flexible = is_rare || (fit.is_mixture() && order.is_gt());
    let threshold = Threshold::for_scatter(scatter, is_flexible);
    let curve = claimed.map(|claimed| &claimed.formula);
    if order.is_lt() {
        // A shift may be one stair of a staircase, such as n·⌈log n⌉, that climbs with the claim.
        fit.shift.is_none() && drift::fall(&growth.work(), curve, threshold).is_some()
    } else if let Some(curve) = curve {
        drift::rise(&growth.work(), curve, threshold).is_some()
    } else {
        // The best curve is one such as n!, which outgrows every exponential.
        scatter < MAX_SMOOTH_RESIDUAL
    }
}

/// How `curve` grows beside the claimed curve, or beside any exponential if none is given.
fn order(curve: &GrowthCurve, claimed: Option<&GrowthCurve>, growth: &Growth) -> Ordering {
    match claimed {
        Some(claimed) if is_claimed_curve(curve, claimed, growth) => Ordering::Equal,
        Some(claimed) => curve.formula.growth_against(&claimed.formula),
        None if curve.is_exponential() => Ordering::Equal,
        None if curve.formula.is_superpolynomial() => Ordering::Greater,
        None => Ordering::Less,
    }
}

/// Whether `curve` has a fitted base or power that stands for the claimed one.
fn is_claimed_curve(curve: &GrowthCurve, claimed: &GrowthCurve, growth: &Growth) -> bool {
    let is_near = |fitted: f64, claimed: f64| (fitted / claimed - 1.0).abs() < ROUNDING_TOLERANCE;
    if curve.is_class() && curve.is_exponential() && claimed.is_exponential() {
        // If the claimed base is plausible, the fitted base counts as that one. The ranking tests
        // other bases by two further curves, one just above the claim and one just below.
        // Over the sizes measured, a factor such as the n of n·2ⁿ looks like a slightly larger base.
        let largest = growth.points.last().map_or(f64::MAX, |point| point.n);
        let last_step = claimed.formula.ln_at(&[largest]) - claimed.formula.ln_at(&[largest - 1.0]);
        return growth.curves.contains(claimed)
            || is_near(curve.base(), claimed.base())
            || (claimed.base()..libm::exp(last_step)).contains(&curve.base());
    }
    curve.prior == Prior::FreePower && is_near(curve.formula.degree(), claimed.formula.degree())
}
