//! Slopes and swings read straight off the points, with no curve fitted.

use libm::{exp, log};

use super::series::{Point, from_last};

/// Fewer sizes than this show no curve.
pub const FEWEST_SIZES: usize = 4;
/// The largest size must be this multiple of the smallest, unless the values themselves rise steeply.
pub const LEAST_SPAN: f64 = 4.0;
/// The time for one operation has bent once it is this many times its least so far.
pub const BEND: f64 = 1.3;

/// The upper 60% of the range on a logarithmic axis, where start-up and lower terms matter least.
/// It has at least `fewest` points, if there are so many.
pub(super) fn larger_sizes(points: &[Point], fewest: usize) -> &[Point] {
    let [first, .., last] = points else { return points };
    let from = 0.6 * log(first.n) + 0.4 * log(last.n);
    let start = points.partition_point(|point| log(point.n) < from - 1e-9);
    &points[start.min(points.len().saturating_sub(fewest))..]
}

/// The points that have logarithms.
pub(super) fn positive(points: &[Point]) -> &[Point] {
    from_last(points, |point| point.value <= 0.0)
}

/// The points less a base, without those that are nearly all base and so show only their noise.
pub(super) fn above(points: &[Point], base: f64) -> Vec<Point> {
    let floor = (0.01 * (greatest(points) - base)).min(base / 2.0).max(0.0);
    let kept = from_last(points, |point| point.value - base <= floor);
    kept.iter().map(|point| Point { value: point.value - base, ..*point }).collect()
}

pub(super) fn least(points: &[Point]) -> f64 {
    points.iter().map(|point| point.value).fold(f64::INFINITY, f64::min)
}

pub(super) fn greatest(points: &[Point]) -> f64 {
    points.iter().map(|point| point.value).fold(0.0, f64::max)
}

/// The largest size as a multiple of the smallest.
pub(super) fn span(points: &[Point]) -> f64 {
    points.last().map_or(1.0, |last| last.n / points[0].n)
}

/// The last value as a multiple of the least.
pub(super) fn rise(points: &[Point]) -> f64 {
    points.last().map_or(1.0, |last| last.value / least(points))
}

/// The slope of the line through ln(value) against `axis(n)`: an exponent if `axis` is the
/// logarithm, and the logarithm of a base if it is the identity. Not finite without two points.
pub(super) fn slope(points: &[Point], axis: impl Fn(f64) -> f64) -> f64 {
    let middle = points.iter().map(|point| axis(point.n)).sum::<f64>() / points.len() as f64;
    let (mut along, mut spread) = (0.0, 0.0);
    for point in points {
        let offset = axis(point.n) - middle;
        along += offset * (log(point.value) - log(points[0].value));
        spread += offset * offset;
    }
    along / spread
}

/// The points divided by a curve, on a scale that makes the first 1.
pub(super) fn per_curve(points: &[Point], ln_curve: impl Fn(f64) -> f64) -> Vec<Point> {
    // Far beyond any threshold, yet safe from overflow.
    const LIMIT: f64 = 300.0;
    let points = positive(points);
    let ln_ratio = |point: &Point| log(point.value) - ln_curve(point.n);
    let divide = |point: &Point| {
        let value = exp((ln_ratio(point) - ln_ratio(&points[0])).clamp(-LIMIT, LIMIT));
        Point { n: point.n, value, error: value * (point.error / point.value) }
    };
    points.iter().map(divide).collect()
}

/// The size from which every value is over [`BEND`] times the least before it.
pub fn bend(points: &[Point]) -> Option<f64> {
    let mut least = f64::INFINITY;
    let mut bend = None;
    for point in points {
        least = least.min(point.value);
        bend = (point.value > BEND * least).then(|| bend.unwrap_or(point.n));
    }
    bend
}
