//! Whether data divided by a curve keeps moving, by more than anything but a wrong order explains.

use libm::{exp, log};

use super::formula::Formula;
use super::series::{SeriesPoint, after_last};
use super::trend::{self, MIN_SIZES};

/// Caches, or a compiler that is warming up, can change the cost of an operation by this factor.
pub const MAX_CACHE_SLOWDOWN: f64 = 20.0;
/// The factor that refutes a curve if the data is smooth, which rules out steps between caches.
const MAX_SMOOTH_SLOWDOWN: f64 = 8.0;
/// The factor that refutes a curve if the data is known to be a count. Only lower terms can
/// then make the ratio rise, and they level off.
const MAX_COUNT_RISE: f64 = 4.0;
/// A ratio is still moving if its log-log slope is this steep: nearly that of sqrt n.
const MIN_SLOPE: f64 = 0.4;
/// The slope at which a ratio of smooth data is still moving. The smaller factor for such data
/// calls for nearly a whole power of n.
const MIN_SMOOTH_SLOPE: f64 = 0.7;
/// Data that a curve follows closely must drift by this many times its scatter about that curve,
/// starting at the smaller sizes. So a scatter of 1% calls for 13% there.
const DRIFT_PER_SCATTER: f64 = 12.0;
/// The required multiple of the scatter if the best fit is flexible enough to follow a timing, as a
/// mixture or a free power is.
const DRIFT_PER_SCATTER_IF_FLEXIBLE: f64 = 60.0;
/// A value is mostly work, and not overhead, once it is this many times the smallest value.
const MIN_WORK_FACTOR: f64 = 2.0;

/// How far data ÷ curve must move to refute the curve.
#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    /// By this factor in all, while still moving at this log-log slope.
    Overall { factor: f64, slope: f64 },
    /// By this factor over the smaller sizes, and by its square root over the larger ones, where a
    /// log factor slows down. A cache or a shift in cost acts on only one part.
    InBothParts { factor: f64 },
}

impl Threshold {
    /// The threshold that holds for any data.
    pub const ANY_DATA: Threshold = Threshold::Overall {
        factor: MAX_CACHE_SLOWDOWN,
        slope: MIN_SLOPE,
    };
    /// The threshold for a rise in data that a curve fits smoothly.
    pub const SMOOTH: Threshold = Threshold::Overall {
        factor: MAX_SMOOTH_SLOWDOWN,
        slope: MIN_SMOOTH_SLOPE,
    };
    /// The threshold for a rise in a declared count.
    pub const DECLARED_COUNT: Threshold = Threshold::Overall {
        factor: MAX_COUNT_RISE,
        slope: MIN_SLOPE,
    };

    /// The threshold for data with this relative scatter about its best curve.
    pub fn for_scatter(scatter: f64, is_flexible: bool) -> Threshold {
        let multiple = if is_flexible {
            DRIFT_PER_SCATTER_IF_FLEXIBLE
        } else {
            DRIFT_PER_SCATTER
        };
        Threshold::InBothParts {
            factor: exp(multiple * scatter),
        }
    }
}

/// The factor by which the points ÷ `curve` rise from their lowest, if it passes `threshold`.
pub fn rise(points: &[SeriesPoint], curve: &Formula, threshold: Threshold) -> Option<f64> {
    climb(&trend::divided_by(points, |n| curve.ln_at(&[n])), threshold)
}

/// The factor by which the points ÷ `curve` fall from their highest, if it passes `threshold`.
/// If there is no curve, the points are divided by the exponential through their first two points.
pub fn fall(points: &[SeriesPoint], curve: Option<&Formula>, threshold: Threshold) -> Option<f64> {
    let rate = trend::slope(points.get(..2)?, |n| n);
    let mut ratios = trend::divided_by(points, |n| {
        curve.map_or(rate * n, |curve| curve.ln_at(&[n]))
    });
    for point in &mut ratios {
        point.error /= point.value.powi(2);
        point.value = point.value.recip();
    }
    climb(&ratios, threshold)
}

/// The larger sizes at which work outweighs overhead. Elsewhere, a ratio falls whatever the order.
pub fn mostly_work(points: &[SeriesPoint]) -> &[SeriesPoint] {
    let min_value = MIN_WORK_FACTOR * trend::min_value(points);
    after_last(trend::larger_sizes(points, MIN_SIZES), |point| {
        point.value < min_value
    })
}

fn climb(ratios: &[SeriesPoint], threshold: Threshold) -> Option<f64> {
    let lowest = trend::min_value(ratios);
    let climb = &ratios[ratios.iter().rposition(|point| point.value == lowest)?..];
    // One step is a shift in cost. A wrong order goes on.
    let [first, _, .., last] = climb else {
        return None;
    };
    let late_slope =
        median_slope(trend::larger_sizes(climb, 3)).min(trend::slope(tail(climb), log));
    let is_passed = match threshold {
        Threshold::Overall { factor, slope } => {
            sure_rise(first, last) > factor && late_slope > slope
        }
        Threshold::InBothParts { factor } => {
            let middle = &trend::larger_sizes(&climb[1..], 2)[0];
            sure_rise(first, middle) > factor
                && sure_rise(middle, last) > factor.sqrt()
                && late_slope > 0.0
        }
    };
    is_passed.then_some(last.value / first.value)
}

/// The factor from `low` to `high`, less the standard errors of both.
fn sure_rise(low: &SeriesPoint, high: &SeriesPoint) -> f64 {
    high.value / low.value / (1.0 + low.error / low.value) / (1.0 + high.error / high.value)
}

/// The last doubling of the size, or the last quarter of the points if that is shorter.
fn tail(points: &[SeriesPoint]) -> &[SeriesPoint] {
    let half_size = points[points.len() - 1].n / 2.0;
    let last_doubling = points.partition_point(|point| point.n < half_size);
    &points[last_doubling
        .max(points.len() * 3 / 4)
        .min(points.len() - 2)..]
}

/// The log-log slope by Theil and Sen's method, which one disturbed size cannot sway.
fn median_slope(points: &[SeriesPoint]) -> f64 {
    let mut slopes = Vec::new();
    for (index, later) in points.iter().enumerate() {
        slopes.extend(
            points[..index]
                .iter()
                .map(|earlier| trend::slope(&[*earlier, *later], log)),
        );
    }
    trend::median(slopes)
}
