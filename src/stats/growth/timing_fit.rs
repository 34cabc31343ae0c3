//! The fit for timings, and for any other data that no curve follows closely.
//!
//! The model is `fixed part + a·curve` over the larger sizes. Caches and warm-up bend such data by
//! more than its errors show, so a curve is scored only by how its residual compares with the best.

use libm::{exp, hypot, log};

use super::class::GrowthCurve;
use super::fit::{Fit, Term, scaled_values};
use super::formula::{Formula, N};
use super::ranking::{Explains, FitMethod, FittedCurve, ModelRanking};
use super::series::{Noise, SeriesPoint};
use super::trend::{self, MIN_SIZES};

/// No timing follows a curve more closely than this, except by luck.
const PRECISION: f64 = 0.02;
/// The score that doubling the residual adds. It sets the weight of the data against the priors.
const SCORE_PER_DOUBLING: f64 = 6.0;
/// A curve above the best is ruled out at this gap in score: 1.8 times the best residual.
const MARGIN_ABOVE: f64 = 5.0;
/// A curve below the best is ruled out at 2.5 times the residual.
const MARGIN_BELOW: f64 = 8.0;
/// For a known timing that takes 4 times the residual, because caches bend timings upwards.
const MARGIN_BELOW_TIMING: f64 = 12.0;
/// A known timing with a larger residual than this may be any lower curve, bent by caches.
const MAX_DECISIVE_RESIDUAL: f64 = 0.1;
/// A warming compiler and a filling cache both pass for sqrt n, so that curve needs this much of a
/// lead to rule others out.
const SQUARE_ROOT_HANDICAP: f64 = 10.0;
/// A timing that looks like n² log n is more often n², bent by caches.
const N_SQUARED_LOG_PENALTY: f64 = 2.0;
/// A point with this relative error gets half the weight.
const HALF_WEIGHT_ERROR: f64 = 0.2;
/// The largest size gets this many times the weight of the smallest that is fitted.
const LARGEST_SIZE_WEIGHT: f64 = 4.5;
/// The number of fixed parts that are tried, besides 0.
const FIXED_PART_STEPS: u8 = 16;

/// The curves that the points could follow, or `None` if too few of the points are positive.
pub fn plausible(
    points: &[SeriesPoint],
    claimed: Option<&GrowthCurve>,
    noise: Noise,
) -> Option<ModelRanking> {
    let points = trend::positive(points);
    if points.len() < MIN_SIZES {
        return None;
    }
    let mut ranking = ModelRanking::new(&TimingFit::new(points), claimed)?;
    let models = ranking.models.iter();
    let best = models
        .min_by(|a, b| score_to_beat(a).total_cmp(&score_to_beat(b)))?
        .clone();
    ranking
        .models
        .retain(|model| is_plausible(model, &best, noise));
    Some(ranking)
}

fn score_to_beat(model: &FittedCurve) -> f64 {
    model.fit.score
        + if model.curve.formula == N.pow(0.5) {
            SQUARE_ROOT_HANDICAP
        } else {
            0.0
        }
}

fn is_plausible(model: &FittedCurve, best: &FittedCurve, noise: Noise) -> bool {
    let gap = model.fit.score - score_to_beat(best);
    if model
        .curve
        .formula
        .growth_against(&best.curve.formula)
        .is_ge()
    {
        gap <= MARGIN_ABOVE
    } else if noise == Noise::Timing {
        gap <= MARGIN_BELOW_TIMING || best.fit.residual > MAX_DECISIVE_RESIDUAL
    } else {
        gap <= MARGIN_BELOW
    }
}

struct TimingFit<'a> {
    points: &'a [SeriesPoint],
    /// The weight of each point. The weights add up to 1.
    weights: Vec<f64>,
    /// The smallest residual that means anything, given the errors of the points.
    precision: f64,
    /// A fixed part is paid at every size, so it is at most the smallest value.
    max_fixed_part: f64,
}

impl<'a> TimingFit<'a> {
    fn new(all: &'a [SeriesPoint]) -> Self {
        let points = trend::larger_sizes(all, MIN_SIZES);
        let mut weights = Vec::new();
        for point in points {
            let position = log(point.n / points[0].n) / log(trend::span(points));
            let noisiness = relative_variance(point) / HALF_WEIGHT_ERROR.powi(2);
            weights.push(libm::pow(LARGEST_SIZE_WEIGHT, position) / (1.0 + noisiness));
        }
        let total: f64 = weights.iter().sum();
        let mut variance = 0.0;
        for (point, weight) in points.iter().zip(&mut weights) {
            *weight /= total;
            variance += *weight * relative_variance(point);
        }
        let precision = hypot(PRECISION, variance.sqrt());
        TimingFit {
            points,
            weights,
            precision,
            max_fixed_part: trend::min_value(all),
        }
    }

    /// The factor for `curve_values` that fits best, by Gauss-Newton steps on the logarithms.
    fn best_factor(&self, curve_values: &[f64], fixed_part: f64) -> f64 {
        const STEPS: u8 = 5;
        /// Limits a step, in logarithms, so that it cannot overshoot where the work is tiny.
        const MAX_STEP: f64 = 2.0;
        /// The first guess is at least this share of the fixed part.
        const MIN_GUESS: f64 = 0.01;
        let last_value = self.points[self.points.len() - 1].value;
        let mut factor = (last_value - fixed_part).max(MIN_GUESS * fixed_part);
        for _ in 0..STEPS {
            let mut gradient = 0.0;
            let mut curvature = 0.0;
            for (index, point) in self.points.iter().enumerate() {
                let work = factor * curve_values[index];
                let slope = work / (fixed_part + work);
                gradient += self.weights[index] * slope * log(point.value / (fixed_part + work));
                curvature += self.weights[index] * slope * slope;
            }
            factor *= exp((gradient / curvature).clamp(-MAX_STEP, MAX_STEP));
        }
        factor
    }

    fn fit_above(&self, fixed_part: f64, curve: &Formula, curve_values: &[f64]) -> Fit {
        let factor = self.best_factor(curve_values, fixed_part);
        let mut variance = 0.0;
        for (index, point) in self.points.iter().enumerate() {
            let fitted = fixed_part + factor * curve_values[index];
            variance += self.weights[index] * log(point.value / fitted).powi(2);
        }
        let count = self.points.len() as f64;
        let residual = (variance * count / (count - 1.0)).sqrt();
        let size = self.points[self.points.len() - 1].n;
        Fit {
            score: SCORE_PER_DOUBLING * libm::log2(hypot(residual, self.precision)),
            residual,
            fixed_part,
            terms: vec![Term {
                curve: curve.clone(),
                size,
                value: factor,
            }],
            shift: None,
            min_size: self.points[0].n,
        }
    }
}

impl FitMethod for TimingFit<'_> {
    const MIN_UNUSUAL_POWER: f64 = 4.5;

    fn points(&self) -> &[SeriesPoint] {
        self.points
    }

    fn fit(&self, curve: &Formula, must_explain: Explains) -> Option<Fit> {
        let curve_values = scaled_values(curve, self.points);
        let has_fixed_part = must_explain == Explains::Rise && !curve.is_number();
        let mut fits = Vec::new();
        for step in 0..=if has_fixed_part { FIXED_PART_STEPS } else { 0 } {
            // The steps are finer near the maximum, where a small change matters.
            let remaining = 1.0 - f64::from(step) / f64::from(FIXED_PART_STEPS);
            let fixed_part = self.max_fixed_part * (1.0 - remaining.powi(2));
            fits.push(self.fit_above(fixed_part, curve, &curve_values));
        }
        fits.retain(|fit| fit.residual.is_finite());
        let mut best = fits
            .into_iter()
            .min_by(|a, b| a.residual.total_cmp(&b.residual))?;
        if *curve == N.pow(2.0).times(N.log()) {
            best.score += N_SQUARED_LOG_PENALTY;
        }
        Some(best)
    }
}

fn relative_variance(point: &SeriesPoint) -> f64 {
    /// Keeps the weight of an absurdly noisy point above 0.
    const MAX_VARIANCE: f64 = 1e6;
    (point.error / point.value).powi(2).min(MAX_VARIANCE)
}
