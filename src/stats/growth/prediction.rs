//! Predicts the value at a size that was not measured, with a range.
//!
//! The range has three parts: the spread of the plausible curves, the scatter of the measurements
//! about the best curve, and a drift that grows with the distance from the measured sizes. The
//! constants were chosen on real series; `docs/methods/claims.md` says how often the range holds on
//! others.

use libm::{exp, hypot, log};
use serde::Serialize;

use super::analysis::Growth;
use super::fit::Fit;
use super::series::SeriesPoint;
use super::trend::{self, MIN_SIZES};

/// The range reaches this many times the relative scatter above and below the curves. Real costs
/// leave their curve upwards more often than downwards, as when data outgrows a cache.
const SCATTERS_ABOVE: f64 = 3.0;
const SCATTERS_BELOW: f64 = 1.5;
/// The least scatter that is assumed. A few timings can follow a curve closely by luck, and an
/// exact count may have a small term that the fit lacks.
const MIN_TIMING_SCATTER: f64 = 0.02;
const MIN_COUNT_SCATTER: f64 = 1e-5;
/// Beyond the measured sizes, the exponent may rise by this many times the scatter, up to a limit.
const DRIFT_PER_SCATTER: f64 = 5.0;
const MAX_DRIFT: f64 = 0.4;
/// The exponent may fall by this share of what it may rise by.
const DOWNWARD_DRIFT_SHARE: f64 = 0.25;

/// The predicted value at one size, and the range that is likely to hold the true one.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Prediction {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// Why there is no prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoPrediction {
    /// No curve could be fitted.
    NoCurve,
    /// The size is below this one, the smallest that was fitted.
    BelowFit(f64),
    /// Some plausible curve is too large for a number there, or is not positive.
    OutOfRange,
}

impl Growth {
    /// The value of the best curve at the size `n`, with a range that allows for every plausible
    /// curve.
    pub fn predict(&self, n: f64) -> Result<Prediction, NoPrediction> {
        let best = self.fit.as_ref().ok_or(NoPrediction::NoCurve)?;
        let value = self
            .fitted(n)
            .ok_or(NoPrediction::BelowFit(best.min_size))?;
        let last = self.points[self.points.len() - 1];
        let mut low = value;
        let mut high = value;
        for fit in self.rival_fits.iter().chain([best]) {
            // Each curve starts from the last measurement, which is the nearest that is known.
            let through_last = fit.at(n) * last.value / fit.at(last.n);
            low = low.min(through_last);
            high = high.max(through_last);
        }

        let min_scatter = match self.scatter {
            Some(_) => MIN_COUNT_SCATTER,
            None => MIN_TIMING_SCATTER,
        };
        let scatter = hypot(scatter_about(best, &self.points), min_scatter);
        // An exponential goes far in a small step of size, so a steep rise counts as distance too.
        let rise = value / best.at(last.n);
        let distance = log((n / last.n).max(rise.sqrt()).max(1.0));
        let drift = (DRIFT_PER_SCATTER * scatter).min(MAX_DRIFT) * distance;
        low *= exp(-SCATTERS_BELOW * scatter - DOWNWARD_DRIFT_SHARE * drift);
        high *= exp(SCATTERS_ABOVE * scatter + drift);
        if !high.is_finite() || low < 0.0 {
            return Err(NoPrediction::OutOfRange);
        }
        Ok(Prediction { value, low, high })
    }
}

/// The root mean square of the logarithms of value ÷ fit, over the larger sizes.
fn scatter_about(fit: &Fit, points: &[SeriesPoint]) -> f64 {
    let points = trend::larger_sizes(trend::positive(points), MIN_SIZES);
    let mut squares = Vec::new();
    for point in points.iter().filter(|point| fit.at(point.n) > 0.0) {
        squares.push(log(point.value / fit.at(point.n)).powi(2));
    }
    let spare_points = squares.len().saturating_sub(fit.parameters()).max(1);
    (squares.iter().sum::<f64>() / spare_points as f64).sqrt()
}
