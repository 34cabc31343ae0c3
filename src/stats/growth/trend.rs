//! Slopes and swings read straight off the points, with no class in mind.

use libm::{exp, log};

use super::series::{Noise, Point};

/// The slope of a straight line through logarithms of means.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slope {
    pub value: f64,
    pub error: f64,
}

/// The larger half of the sizes, where lower-order terms matter least. It has three if there are three.
pub(super) fn upper_half(points: &[Point]) -> &[Point] {
    &points[(points.len() / 2).min(points.len().saturating_sub(3))..]
}

/// The error of the logarithm of a point's mean.
pub(super) fn relative_error(point: &Point, noise: Noise) -> f64 {
    libm::hypot(point.standard_error / point.mean, noise.floor())
}

/// The slope of ln(mean) against `axis(n)`: an exponent if `axis` is the logarithm, and the
/// logarithm of a base if it is the identity. Needs two sizes.
pub(super) fn slope(points: &[Point], noise: Noise, axis: impl Fn(f64) -> f64) -> Slope {
    let count = points.len() as f64;
    let centred = |values: Vec<f64>| {
        let mean = values.iter().sum::<f64>() / count;
        values.into_iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let x = centred(points.iter().map(|point| axis(point.n)).collect());
    let y = centred(points.iter().map(|point| log(point.mean)).collect());
    let square = |value: f64| value * value;
    let spread: f64 = x.iter().copied().map(square).sum();
    let value = x.iter().zip(&y).map(|(x, y)| x * y).sum::<f64>() / spread;
    // Whichever is larger: the scatter about the line, or the scatter that the repeats predict.
    let seen =
        x.iter().zip(&y).map(|(x, y)| square(y - value * x)).sum::<f64>() / (count - 2.0).max(1.0);
    let expected =
        points.iter().map(|point| square(relative_error(point, noise))).sum::<f64>() / count;
    Slope { value, error: (seen.max(expected) / spread).sqrt() }
}

/// The points with each mean divided by a curve, on a scale that makes the first 1.
pub(super) fn per_curve(points: &[Point], ln_curve: impl Fn(f64) -> f64) -> Vec<Point> {
    // Far beyond any threshold, yet safe from overflow.
    const LIMIT: f64 = 300.0;
    let ln_ratio = |point: &Point| log(point.mean) - ln_curve(point.n);
    let divide = |point: &Point| {
        let mean = exp((ln_ratio(point) - ln_ratio(&points[0])).clamp(-LIMIT, LIMIT));
        Point { n: point.n, mean, standard_error: mean * (point.standard_error / point.mean) }
    };
    points.iter().map(divide).collect()
}

/// The last mean as a multiple of the least.
pub(super) fn rise(points: &[Point]) -> f64 {
    let least = points.iter().map(|point| point.mean).fold(f64::INFINITY, f64::min);
    points.last().map_or(1.0, |last| last.mean / least)
}

/// The greatest mean as a multiple of the last.
pub(super) fn fall(points: &[Point]) -> f64 {
    let greatest = points.iter().map(|point| point.mean).fold(0.0, f64::max);
    points.last().map_or(1.0, |last| greatest / last.mean)
}

/// The time for one operation has bent once it is this many times its least so far.
pub const BEND: f64 = 1.3;

/// The size from which every mean is over [`BEND`] times the least before it.
pub fn bend(points: &[Point]) -> Option<f64> {
    let mut least = f64::INFINITY;
    let mut bend = None;
    for point in points {
        least = least.min(point.mean);
        bend = (point.mean > BEND * least).then(|| bend.unwrap_or(point.n));
    }
    bend
}
