//! Whether data that an exponential fits best has one base, as the steps between sizes show it.

use libm::log;

use super::series::SeriesPoint;
use super::trend;

/// A rate is the logarithm of a base. Over three sizes, a change of up to this share may be noise.
const MAX_RATE_CHANGE: f64 = 0.2;
/// A rate is measured over one part in this many of the larger sizes, so that a short warm-up
/// shows.
const STRETCHES: usize = 4;

/// How the growth factor from one size to the next behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepTrend {
    /// The factor stays near the fitted base.
    Steady,
    /// The factor keeps rising, so the data may outgrow every exponential.
    Rising,
    /// The factor falls, wanders, or is seen at too few sizes.
    Unsteady,
}

/// Compares the rate of each stretch of `work`, the values less any fixed part, with `base`.
pub fn steps(work: &[SeriesPoint], base: f64) -> StepTrend {
    let work = trend::larger_sizes(work, trend::MIN_SIZES + 1);
    if work.len() < 3 {
        return StepTrend::Unsteady;
    }
    // A stretch has an odd number of sizes where it can, so that alternating steps cancel.
    let length = (work.len().div_ceil(STRETCHES) | 1)
        .max(3)
        .min(work.len() - 1);
    let rates: Vec<f64> = work
        .windows(length)
        .map(|part| trend::slope(part, |n| n))
        .collect();
    // Longer stretches average out more noise, so they are held to less.
    let tolerance = MAX_RATE_CHANGE * (3.0 / length as f64).sqrt();
    let middle = rates[(rates.len() - 1) / 2];
    let last = rates[rates.len() - 1];
    if rates.is_sorted() && last > (1.0 + MAX_RATE_CHANGE) * middle {
        StepTrend::Rising
    } else if rates
        .iter()
        .all(|rate| (rate / log(base) - 1.0).abs() <= tolerance)
    {
        StepTrend::Steady
    } else {
        StepTrend::Unsteady
    }
}
