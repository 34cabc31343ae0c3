//! Detects values that are too skewed for Student's interval of their mean.
//!
//! With n values of skewness γ, the interval misses the true mean about γ² / 4n more often than it
//! should. A small sample seldom shows its full skewness, so two indicators are used: the skewness
//! that the two extremes contribute, and the coefficient of variation.

/// Small normal or uniform samples often have extremes that contribute up to this much skewness.
const MIN_SKEW_OF_EXTREMES: f64 = 2.0;
/// Small normal or uniform samples often have a coefficient of variation up to this.
const MIN_VARIATION: f64 = 0.75;
/// With this many values for each unit of γ², the interval's coverage is about 92.5%.
const MIN_VALUES_PER_SQUARED_SKEW: f64 = 10.0;

/// Whether the interval of a mean is likely to be too short on one side.
pub fn is_too_skewed(count: u64, mean: f64, sd: f64, (min, max): (f64, f64)) -> bool {
    if count < 3 || sd == 0.0 {
        return false;
    }
    let n = count as f64;
    let cubes = [min, max].map(|value| ((value - mean) / sd).powi(3));
    let skew_from_extremes = (cubes[0] + cubes[1]).abs() * n / ((n - 1.0) * (n - 2.0));
    // Values that cannot be negative and vary as much as their mean must have a long tail. For a
    // gamma distribution, the skewness is twice this.
    let variation = if min >= 0.0 { sd / mean } else { 0.0 };
    let needs_more = |skew: f64| n < MIN_VALUES_PER_SQUARED_SKEW * skew * skew;
    skew_from_extremes > MIN_SKEW_OF_EXTREMES && needs_more(skew_from_extremes)
        || variation > MIN_VARIATION && needs_more(2.0 * variation)
}
