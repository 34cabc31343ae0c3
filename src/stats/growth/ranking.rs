//! Fits every candidate curve to a series, and ranks the curves by their scores.

use libm::{exp, log};

use super::class::{self, EXPONENTIAL, GrowthCurve, Prior};
use super::fit::Fit;
use super::formula::{Formula, N};
use super::series::SeriesPoint;
use super::trend;

/// The data is flat unless some curve's score beats a constant's by this much.
const MIN_GAIN_OVER_CONSTANT: f64 = 3.0;
/// A claimed exponential competes with two others, whose bases differ from its own by this factor.
const NEIGHBOUR_BASE_FACTOR: f64 = 1.05;
/// An exponential with a base near 1 passes for any polynomial. So a fitted one has at least this
/// base, or else grows by e to the power `MIN_EXPONENTIAL_LN_RISE` (3,000-fold) over the sizes.
const MIN_BASE: f64 = 1.2;
const MIN_EXPONENTIAL_LN_RISE: f64 = 8.0;
/// A power higher than this passes for any exponential.
const MAX_POWER: f64 = 12.0;
/// A power or a rate is searched for up to this multiple of the data's steepest slope, which a
/// fixed part makes too low.
const SEARCH_HEADROOM: f64 = 2.0;

/// A way to fit a curve to some points.
pub trait FitMethod {
    /// The lowest power of n at which this method can tell the classes from curves between them.
    const MIN_UNUSUAL_POWER: f64;

    /// The points that are fitted.
    fn points(&self) -> &[SeriesPoint];

    /// The best fit that has `curve` as its leading term, or `None` if `curve` cannot lead.
    fn fit(&self, curve: &Formula, must_explain: Explains) -> Option<Fit>;
}

/// What a leading term has to account for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explains {
    /// The rise above a fixed part of any size.
    Rise,
    /// The values themselves. Flat data would otherwise be a fixed part plus a trace of any curve.
    Values,
}

/// A curve with its fit, whose score includes the curve's prior.
#[derive(Clone, Debug)]
pub struct FittedCurve {
    pub curve: GrowthCurve,
    pub fit: Fit,
}

/// Fitted curves, the best first. There is at least one.
#[derive(Clone, Debug)]
pub struct ModelRanking {
    pub models: Vec<FittedCurve>,
    /// Whether no curve does clearly better than a constant.
    pub is_flat: bool,
}

impl ModelRanking {
    /// Ranks the classes, the unusual curves and the `claimed` curve. `None` if none can be fitted.
    pub fn new(method: &impl FitMethod, claimed: Option<&GrowthCurve>) -> Option<ModelRanking> {
        let mut models = rank(method, claimed, Explains::Rise);
        let constant = method.fit(&Formula::Number(1.0), Explains::Values);
        let best_rising = models.iter().find(|model| !model.curve.formula.is_number());
        let is_flat = constant.is_some_and(|constant| {
            best_rising.is_none_or(|best| constant.score - best.fit.score < MIN_GAIN_OVER_CONSTANT)
        });
        if is_flat {
            models = rank(method, claimed, Explains::Values);
        }
        (!models.is_empty()).then_some(ModelRanking { models, is_flat })
    }

    pub fn best(&self) -> &FittedCurve {
        &self.models[0]
    }
}

fn rank<M: FitMethod>(
    method: &M,
    claimed: Option<&GrowthCurve>,
    must_explain: Explains,
) -> Vec<FittedCurve> {
    let mut models = Vec::new();
    for curve in candidates(method, claimed, must_explain) {
        if let Some(mut fit) = method.fit(&curve.formula, must_explain)
            && fit.score.is_finite()
        {
            fit.score += curve.prior.penalty();
            models.push(FittedCurve { curve, fit });
        }
    }
    models.sort_by(|a, b| a.fit.score.total_cmp(&b.fit.score));
    let mut rivals = models.split_off(models.len().min(1));
    rivals.retain(|model| !model.curve.prior.must_win());
    models.append(&mut rivals);
    models
}

fn candidates<M: FitMethod>(
    method: &M,
    claimed: Option<&GrowthCurve>,
    must_explain: Explains,
) -> Vec<GrowthCurve> {
    let score = |curve: Formula| {
        method
            .fit(&curve, must_explain)
            .map_or(f64::INFINITY, |fit| fit.score)
    };
    let mut curves = class::classes().to_vec();
    curves.push(best_exponential(method.points(), score));
    curves.push(best_power(method.points(), M::MIN_UNUSUAL_POWER, score));
    let lowest_unusual = N.pow(M::MIN_UNUSUAL_POWER);
    for curve in class::unusual_curves() {
        if curve.formula.growth_against(&lowest_unusual).is_gt() {
            curves.push(curve);
        }
    }
    if let Some(claimed) = claimed {
        let has_claimed_order =
            |curve: &GrowthCurve| curve.formula.growth_against(&claimed.formula).is_eq();
        if !class::classes().iter().any(has_claimed_order) {
            curves.retain(|curve| curve.is_class() || !has_claimed_order(curve));
            curves.push(claimed.clone());
        }
        if claimed.formula.is_superpolynomial() {
            for factor in [1.0 / NEIGHBOUR_BASE_FACTOR, NEIGHBOUR_BASE_FACTOR] {
                let neighbour = claimed.formula.clone().times(Formula::exponential(factor));
                curves.push(GrowthCurve::new(EXPONENTIAL, neighbour, Prior::Claimed));
            }
        }
    }
    curves
}

fn best_exponential(points: &[SeriesPoint], score: impl Fn(Formula) -> f64) -> GrowthCurve {
    let min_rate = log(MIN_BASE).min(MIN_EXPONENTIAL_LN_RISE / points[points.len() - 1].n);
    let max_rate = SEARCH_HEADROOM * steepest_slope(points, |n| n).max(SEARCH_HEADROOM * min_rate);
    let rate = minimise(min_rate, max_rate, |rate| {
        score(Formula::exponential(exp(rate)))
    });
    GrowthCurve::new(EXPONENTIAL, Formula::exponential(exp(rate)), Prior::Rare)
}

fn best_power(
    points: &[SeriesPoint],
    min_power: f64,
    score: impl Fn(Formula) -> f64,
) -> GrowthCurve {
    let max_power = SEARCH_HEADROOM * steepest_slope(points, log).max(min_power + 1.0);
    let power = minimise(min_power, max_power.min(MAX_POWER), |power| {
        score(N.pow(power))
    });
    GrowthCurve::new(format!("n^{power:.2}"), N.pow(power), Prior::FreePower)
}

/// The slope of the last step or of the whole series, since steps can alternate in height.
fn steepest_slope(points: &[SeriesPoint], axis: fn(f64) -> f64) -> f64 {
    trend::slope(&points[points.len() - 2..], axis).max(trend::slope(points, axis))
}

/// The number from `low` to `high` with the lowest score: a scan, then a golden-section search.
fn minimise(low: f64, high: f64, score: impl Fn(f64) -> f64) -> f64 {
    const SCAN_STEPS: u8 = 16;
    const REFINEMENTS: u8 = 20;
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    let step = (high - low) / f64::from(SCAN_STEPS);
    let mut best = low;
    let mut best_score = f64::INFINITY;
    for index in 0..=SCAN_STEPS {
        let x = low + step * f64::from(index);
        let x_score = score(x);
        if x_score < best_score {
            (best, best_score) = (x, x_score);
        }
    }
    let mut left = low.max(best - step);
    let mut right = high.min(best + step);
    for _ in 0..REFINEMENTS {
        let far_end = if right - best > best - left {
            right
        } else {
            left
        };
        let mut x = far_end + GOLDEN_RATIO * (best - far_end);
        let x_score = score(x);
        if x_score < best_score {
            best_score = x_score;
            std::mem::swap(&mut best, &mut x);
        }
        if x < best {
            left = x;
        } else {
            right = x;
        }
    }
    best
}
