//! Turns raw measurements into one mean and one error for each size.

use libm::{exp, log};

/// Scales the median gap between two normal samples to their standard deviation.
const GAP_TO_DEVIATION: f64 = 1.048;
/// A repeat this many deviations from the median of its size is an outlier.
const OUTLIER_DEVIATIONS: f64 = 4.0;
/// Gaps are taken between at most this many repeats of a size, since their number is quadratic.
const MOST_REPEATS_COMPARED: usize = 32;
/// A size with this many repeats can estimate its own spread. Those with fewer share one.
const MANY_REPEATS: usize = 20;
/// With more sizes than this, those within `POOL_WIDTH` of each other count as repeats of one.
const MOST_SIZES: usize = 1_000;
const POOL_WIDTH: f64 = 1.01;

/// What was measured, which decides how closely a curve can be expected to follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Operations or bytes.
    Count,
    /// Seconds, which caches and other programs disturb.
    Timing,
}

impl Noise {
    /// The relative error that no number of repeats removes.
    pub(super) fn floor(self) -> f64 {
        match self {
            Noise::Count => 0.001,
            Noise::Timing => 0.03,
        }
    }
}

/// The measurements at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub n: f64,
    pub mean: f64,
    /// In the units of `mean`; 0 where it is unknown.
    pub standard_error: f64,
}

/// Measurements against size, with one point for each size.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    points: Vec<Point>,
    /// For repeated timings, the lower quartile at each size. Otherwise the same as `points`.
    undisturbed: Vec<Point>,
    pub(super) noise: Noise,
}

type Repeats = (f64, Vec<f64>);

impl Series {
    /// A series of repeated measurements `(n, values)`, in any order; a size may come more than once.
    ///
    /// Outliers are dropped and each mean is geometric. A zero has no logarithm, so a series in
    /// which zeros mix with other values gets arithmetic means, with nothing dropped.
    pub fn of_repeats(repeats: Vec<(f64, Vec<f64>)>, noise: Noise) -> Series {
        let mut sizes = pool(repeats, 1.0);
        if sizes.len() > MOST_SIZES {
            sizes = pool(sizes, POOL_WIDTH);
        }
        let (positive, rest): (Vec<_>, Vec<_>) =
            sizes.iter().partition(|(_, values)| values[0] > 0.0);
        let points = if rest.iter().all(|(_, values)| values.iter().all(|&value| value == 0.0)) {
            let (many, few): (Vec<_>, Vec<_>) =
                positive.into_iter().partition(|(_, values)| values.len() >= MANY_REPEATS);
            let sharing_a_spread = many.chunks(1).chain([&few[..]]);
            let points = sharing_a_spread.flat_map(|sizes| geometric_means(sizes, noise));
            points.chain(rest.into_iter().map(arithmetic_mean)).collect()
        } else {
            sizes.iter().map(arithmetic_mean).collect()
        };
        let mut series = Series::of_means(points, noise);
        if noise == Noise::Timing && series.points.len() == sizes.len() {
            for (point, (_, values)) in series.undisturbed.iter_mut().zip(&sizes) {
                let quartile = values[(values.len() - 1) / 4];
                // A clock too coarse to see some repeats says nothing by its zeros.
                point.mean = if quartile > 0.0 { quartile } else { point.mean };
            }
        }
        series
    }

    /// A series of means of random counts, in any order, with one point for each size.
    /// Points that are not finite are left out.
    pub fn of_means(mut points: Vec<Point>, noise: Noise) -> Series {
        points.retain(|point| point.n.is_finite() && point.mean.is_finite());
        for point in points.iter_mut().filter(|point| !point.standard_error.is_finite()) {
            point.standard_error = 0.0;
        }
        points.sort_by(|a, b| a.n.total_cmp(&b.n));
        points.dedup_by_key(|point| point.n);
        Series { undisturbed: points.clone(), points, noise }
    }

    /// The points, from the smallest size to the largest.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The points that have logarithms: those after the last whose size or mean is not positive.
    pub(super) fn positive_tail(&self) -> &[Point] {
        positive_tail(&self.points)
    }

    /// The same sizes, as little disturbed as can be: other programs only ever add to a timing.
    pub(super) fn undisturbed_tail(&self) -> &[Point] {
        positive_tail(&self.undisturbed)
    }
}

fn positive_tail(points: &[Point]) -> &[Point] {
    let last = points.iter().rposition(|point| point.n <= 0.0 || point.mean <= 0.0);
    &points[last.map_or(0, |last| last + 1)..]
}

/// Joins sizes within a factor `width` of each other. Sizes and values come out sorted, so the
/// order of the input cannot matter.
fn pool(mut repeats: Vec<Repeats>, width: f64) -> Vec<Repeats> {
    repeats.iter_mut().for_each(|(_, values)| values.retain(|value| value.is_finite()));
    repeats.retain(|(n, values)| n.is_finite() && !values.is_empty());
    repeats.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pooled = Vec::new();
    let mut rest = &repeats[..];
    while let Some(&(first, _)) = rest.first() {
        let (near, later) =
            rest.split_at(rest.partition_point(|(n, _)| *n <= first.max(first * width)));
        let mut values: Vec<f64> = near.iter().flat_map(|(_, values)| values).copied().collect();
        values.sort_by(f64::total_cmp);
        let offsets: f64 = near.iter().map(|(n, values)| (n - first) * values.len() as f64).sum();
        pooled.push((first + offsets / values.len() as f64, values));
        rest = later;
    }
    pooled
}

fn arithmetic_mean((n, values): &Repeats) -> Point {
    let count = values.len() as f64;
    let variance = squared_deviations(values) / (count - 1.0).max(1.0);
    Point { n: *n, mean: mean(values), standard_error: (variance / count).sqrt() }
}

/// The means of sizes that share one relative spread.
fn geometric_means(sizes: &[&Repeats], noise: Noise) -> Vec<Point> {
    let mut logs: Vec<Vec<f64>> =
        sizes.iter().map(|(_, values)| values.iter().map(|&value| log(value)).collect()).collect();
    let reach = OUTLIER_DEVIATIONS * robust_deviation(&logs).max(noise.floor());
    for logs in &mut logs {
        let middle = median(logs);
        let is_near = |value: &f64| (value - middle).abs() <= reach;
        // Repeats that split evenly into two camps have no outlier to name.
        if logs.iter().any(is_near) {
            logs.retain(is_near);
        }
    }
    let freedom: usize = logs.iter().map(|logs| logs.len() - 1).sum();
    let variance =
        logs.iter().map(|logs| squared_deviations(logs)).sum::<f64>() / freedom.max(1) as f64;
    let point = |((n, _), logs): (&&Repeats, &Vec<f64>)| {
        let mean = exp(mean(logs));
        Point { n: *n, mean, standard_error: mean * (variance / logs.len() as f64).sqrt() }
    };
    sizes.iter().zip(&logs).map(point).collect()
}

/// The standard deviation among repeats of one size, from a median so that outliers cannot inflate it.
fn robust_deviation(sorted_repeats: &[Vec<f64>]) -> f64 {
    let mut gaps = Vec::new();
    for repeats in sorted_repeats {
        let stride = repeats.len().div_ceil(MOST_REPEATS_COMPARED);
        let sample: Vec<f64> = repeats.iter().skip(stride / 2).step_by(stride).copied().collect();
        for (index, low) in sample.iter().enumerate() {
            gaps.extend(sample[index + 1..].iter().map(|high| high - low));
        }
    }
    gaps.sort_by(f64::total_cmp);
    if gaps.is_empty() { 0.0 } else { GAP_TO_DEVIATION * median(&gaps) }
}

fn median(sorted: &[f64]) -> f64 {
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn squared_deviations(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean) * (value - mean)).sum()
}
