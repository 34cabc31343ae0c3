//! When a mean's values are too lopsided for Student's interval.
//!
//! With n values of skewness γ, it misses the truth about γ² / 4n more often than it should. A few
//! values seldom show their skewness in full, so two signs of it are read.

/// Below these, a sign is no more than a few values from a bell or a flat spread often give.
const MIN_SKEW_OF_EXTREMES: f64 = 2.0;
const MIN_VARIATION: f64 = 0.75;
/// With this many values for each unit of γ², the interval holds about 92.5 times in 100.
const VALUES_NEEDED: f64 = 10.0;

/// Whether the interval of a mean is likely to be too short on one side.
pub fn is_too_skewed(count: u64, mean: f64, sd: f64, (min, max): (f64, f64)) -> bool {
    if count < 3 || sd == 0.0 {
        return false;
    }
    let n = count as f64;
    let cubes = [min, max].map(|value| ((value - mean) / sd).powi(3));
    let of_extremes = (cubes[0] + cubes[1]).abs() * n / ((n - 1.0) * (n - 2.0));
    // Values that cannot be negative and vary as much as their mean must have a long tail. For a
    // gamma distribution, the skewness is twice this.
    let variation = if min >= 0.0 { sd / mean } else { 0.0 };
    let needs_more = |skew: f64| n < VALUES_NEEDED * skew * skew;
    of_extremes > MIN_SKEW_OF_EXTREMES && needs_more(of_extremes)
        || variation > MIN_VARIATION && needs_more(2.0 * variation)
}
