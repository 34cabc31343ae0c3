//! Slopes and ratios read straight from the points, with no curve fitted.

use libm::{exp, log};

use super::series::{SeriesPoint, after_last};

/// Fewer sizes than this show no curve.
pub const MIN_SIZES: usize = 4;
/// The largest size must be this multiple of the smallest, unless the values themselves rise
/// steeply.
pub const MIN_SPAN: f64 = 4.0;
/// The time for one operation has bent once it is this many times its least so far.
pub const BEND: f64 = 1.3;
/// A difference within this many standard errors may be noise.
pub(super) const ERROR_BAR: f64 = 2.0;
/// The larger sizes are this share of the range, on a logarithmic axis.
const LARGER_SHARE: f64 = 0.6;
/// Work under this share of the largest is lost in the noise of a large fixed part.
const MIN_VISIBLE_WORK: f64 = 0.01;

/// The upper part of the range, where start-up and lower terms matter least.
/// The result has at least `min_count` points, if there are that many.
pub(super) fn larger_sizes(points: &[SeriesPoint], min_count: usize) -> &[SeriesPoint] {
    let [first, .., last] = points else {
        return points;
    };
    let from = log(last.n) - LARGER_SHARE * (log(last.n) - log(first.n));
    let start = points.partition_point(|point| log(point.n) < from - 1e-9);
    &points[start.min(points.len().saturating_sub(min_count))..]
}

/// The points after the last value that is 0 or negative.
pub(super) fn positive(points: &[SeriesPoint]) -> &[SeriesPoint] {
    after_last(points, |point| point.value <= 0.0)
}

/// The points less a fixed part, without those that are nearly all fixed part.
pub(super) fn above(points: &[SeriesPoint], fixed_part: f64) -> Vec<SeriesPoint> {
    let floor = (MIN_VISIBLE_WORK * (max_value(points) - fixed_part))
        .min(fixed_part / 2.0)
        .max(0.0);
    let kept = after_last(points, |point| point.value - fixed_part <= floor);
    kept.iter()
        .map(|point| SeriesPoint {
            value: point.value - fixed_part,
            ..*point
        })
        .collect()
}

pub(super) fn min_value(points: &[SeriesPoint]) -> f64 {
    points
        .iter()
        .map(|point| point.value)
        .fold(f64::INFINITY, f64::min)
}

pub(super) fn max_value(points: &[SeriesPoint]) -> f64 {
    points.iter().map(|point| point.value).fold(0.0, f64::max)
}

/// The middle number, or 0 if there are none.
pub(super) fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or_default()
}

/// The largest size as a multiple of the smallest.
pub(super) fn span(points: &[SeriesPoint]) -> f64 {
    points.last().map_or(1.0, |last| last.n / points[0].n)
}

/// The last value as a multiple of the least.
pub(super) fn rise(points: &[SeriesPoint]) -> f64 {
    points
        .last()
        .map_or(1.0, |last| last.value / min_value(points))
}

/// The slope of the line through ln(value) against `axis(n)`: an exponent if `axis` is the
/// logarithm, and the logarithm of a base if it is the identity. Not finite without two points.
pub(super) fn slope(points: &[SeriesPoint], axis: impl Fn(f64) -> f64) -> f64 {
    let middle = points.iter().map(|point| axis(point.n)).sum::<f64>() / points.len() as f64;
    let mut covariance = 0.0;
    let mut variance = 0.0;
    for point in points {
        let offset = axis(point.n) - middle;
        covariance += offset * (log(point.value) - log(points[0].value));
        variance += offset * offset;
    }
    covariance / variance
}

/// The standard error of the log-log [`slope`], if each value has this relative error.
pub(super) fn slope_error(points: &[SeriesPoint], relative_error: f64) -> f64 {
    let middle = points.iter().map(|point| log(point.n)).sum::<f64>() / points.len() as f64;
    let spread: f64 = points
        .iter()
        .map(|point| (log(point.n) - middle).powi(2))
        .sum();
    relative_error / spread.sqrt()
}

/// The points divided by a curve, on a scale that makes the first 1.
pub(super) fn divided_by(
    points: &[SeriesPoint],
    ln_curve: impl Fn(f64) -> f64,
) -> Vec<SeriesPoint> {
    // Far beyond any threshold, yet safe from overflow.
    const MAX_LN_RATIO: f64 = 300.0;
    let points = positive(points);
    let ln_ratio = |point: &SeriesPoint| log(point.value) - ln_curve(point.n);
    let divide = |point: &SeriesPoint| {
        let value =
            exp((ln_ratio(point) - ln_ratio(&points[0])).clamp(-MAX_LN_RATIO, MAX_LN_RATIO));
        SeriesPoint {
            n: point.n,
            value,
            error: value * (point.error / point.value),
        }
    };
    points.iter().map(divide).collect()
}

/// The size from which every value is over [`BEND`] times the least before it.
pub fn bend(points: &[SeriesPoint]) -> Option<f64> {
    let mut least = f64::INFINITY;
    let mut bend = None;
    for point in points {
        least = least.min(point.value);
        bend = if point.value > BEND * least {
            bend.or(Some(point.n))
        } else {
            None
        };
    }
    bend
}
