//! Whether data leaves a curve by more than caches, warm-up or overhead can explain.

use libm::{log, log1p};

use super::formula::Formula;
use super::series::{Point, from_last};
use super::trend::{self, FEWEST_SIZES};

/// Caches can make an operation this many times dearer.
pub const CACHES: f64 = 20.0;

/// The factor by which the points divided by `curve` climb from their least, if that is decisive.
/// `is_smooth` says that some curve fits them well, which the steps that caches make would not.
pub fn above(points: &[Point], curve: &Formula, is_smooth: bool) -> Option<f64> {
    let ratios = trend::per_curve(points, |n| curve.ln_at(&[n]));
    let least = trend::least(&ratios);
    let climb = &ratios[ratios.iter().rposition(|point| point.value == least)?..];
    let last = climb.last()?;
    // A step ends, and a wrong order goes on.
    let last_doubling =
        &ratios[ratios.iter().rposition(|point| 1.9 * point.n <= last.n).unwrap_or(0)..];
    let (slope, late) =
        (median_slope(trend::larger_sizes(climb, 3)), trend::slope(last_doubling, log));
    let factor = sure_factor(&climb[0], last);
    let is_decisive = (factor > 10.0 * CACHES && slope > 0.3)
        || (factor > CACHES && slope > 0.4 && late > 0.5)
        || (factor > 8.0 && is_smooth && slope.min(late) > 0.7);
    is_decisive.then(|| last.value / least)
}

/// The factor, under 1, by which they shrink, if that is decisive. With no curve, the pace to keep
/// is that of an exponential through the first sizes.
pub fn below(points: &[Point], curve: Option<&Formula>) -> Option<f64> {
    // Only sizes that are past warm-up, and well above the overhead, show how little the work grows.
    let overhead = trend::least(points);
    let working =
        from_last(trend::larger_sizes(points, FEWEST_SIZES), |point| point.value < 2.0 * overhead);
    let pace = trend::slope(working.get(..2)?, |n| n);
    let ratios = trend::per_curve(working, |n| curve.map_or(pace * n, |curve| curve.ln_at(&[n])));
    let [first, _, .., last] = &ratios[..] else { return None };
    let is_decisive =
        sure_factor(last, first) > CACHES && median_slope(trend::larger_sizes(&ratios, 3)) < -0.6;
    is_decisive.then_some(last.value)
}

/// The log-log slope by Theil and Sen's method, which one disturbed size cannot sway.
fn median_slope(points: &[Point]) -> f64 {
    let pairs = points
        .iter()
        .enumerate()
        .flat_map(|(index, a)| points[..index].iter().map(move |b| [*a, *b]));
    let mut slopes: Vec<f64> = pairs.map(|pair| trend::slope(&pair, log)).collect();
    slopes.sort_by(f64::total_cmp);
    slopes.get(slopes.len() / 2).copied().unwrap_or_default()
}

/// `high` as a multiple of `low`, less their errors.
fn sure_factor(low: &Point, high: &Point) -> f64 {
    let doubt = |point: &Point| log1p(point.error / point.value);
    high.value / low.value / libm::exp(doubt(low) + doubt(high))
}
