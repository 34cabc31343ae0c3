//! The numbers that are judged: one value and one error for each size.

use libm::log;

/// With more sizes than this, neighbours are pooled, to bound the time of a fit.
const MAX_SIZES: usize = 200;

/// What is known about the measurements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Values of an unknown kind, such as operations. They are trusted as far as a curve follows them.
    Count,
    /// A count that an experiment declares as one, and that caches therefore cannot bend.
    DeclaredCount,
    /// The most memory held, which shows nothing of whatever stays below an earlier peak.
    Peak,
    /// The memory of a managed runtime's objects, where the cost of an item changes in steps.
    Stepped,
    /// Times, which warm-up, caches and other programs disturb.
    Timing,
}

/// Which number stands for the repeats of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Stat {
    /// The average case
    Mean,
    /// The middle value, which a few outliers do not affect
    Median,
    /// The smallest value; for timings, the one least affected by noise
    Min,
    /// The worst case seen
    Max,
}

impl Stat {
    /// The words that go before a metric's name in a sentence.
    pub fn qualifier(self) -> &'static str {
        match self {
            Stat::Mean => "",
            Stat::Median => "the median ",
            Stat::Min => "the least ",
            Stat::Max => "the worst ",
        }
    }

    /// The statistic's name, which is also that of its column in a benchmarking tool's export.
    pub fn name(self) -> &'static str {
        match self {
            Stat::Mean => "mean",
            Stat::Median => "median",
            Stat::Min => "min",
            Stat::Max => "max",
        }
    }
}

/// Something that a cost grows with.
#[derive(Clone, Debug)]
pub struct Size {
    pub name: String,
    /// The largest value that the size can take, so that no advice asks for more.
    pub limit: Option<f64>,
}

impl Size {
    /// A size that has no limit.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            limit: None,
        }
    }
}

/// The value at one combination of sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    pub sizes: Vec<f64>,
    pub value: f64,
    /// The standard error; 0 where it is unknown, as a maximum's is.
    pub error: f64,
}

impl Measurement {
    /// Summarises the repeats of one size. There must be at least one.
    pub fn of(
        sizes: Vec<f64>,
        repeats: impl ExactSizeIterator<Item = f64> + Clone,
        stat: Stat,
    ) -> Self {
        let (value, error) = match stat {
            Stat::Mean => mean_and_error(repeats),
            Stat::Median => median_and_error(repeats.collect()),
            Stat::Min => (repeats.fold(f64::MAX, f64::min), 0.0),
            Stat::Max => (repeats.fold(f64::MIN, f64::max), 0.0),
        };
        Measurement {
            sizes,
            value,
            error,
        }
    }

    pub fn at(&self, n: f64) -> SeriesPoint {
        SeriesPoint {
            n,
            value: self.value,
            error: self.error,
        }
    }
}

/// The mean of `repeats`, and its standard error.
fn mean_and_error(repeats: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = repeats.len() as f64;
    let greatest = repeats.clone().fold(f64::MIN, f64::max);
    // Summing offsets makes the mean of equal numbers exact.
    let offsets = repeats.clone().map(|repeat| (greatest - repeat) / count);
    let mean = greatest - offsets.sum::<f64>();
    let squares: f64 = repeats.map(|repeat| (repeat - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0).max(1.0) / count).sqrt())
}

/// The median of `repeats`, and its standard error. The error comes from the median absolute
/// deviation, so that outliers do not inflate it.
fn median_and_error(repeats: Vec<f64>) -> (f64, f64) {
    /// For normal data, the standard deviation is this multiple of the median absolute deviation.
    const SD_PER_DEVIATION: f64 = 1.4826;
    /// For normal data, the error of a median is √(π/2) times that of a mean.
    const MEDIAN_ERROR_FACTOR: f64 = 1.2533;
    let count = repeats.len() as f64;
    let middle = median(repeats.clone());
    let deviations = repeats.iter().map(|repeat| (repeat - middle).abs());
    let sd = SD_PER_DEVIATION * median(deviations.collect());
    (middle, MEDIAN_ERROR_FACTOR * sd / count.sqrt())
}

/// The middle number, or the mean of the middle two. There must be at least one.
fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[(numbers.len() - 1) / 2].midpoint(numbers[numbers.len() / 2])
}

/// The value at one size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeriesPoint {
    pub n: f64,
    pub value: f64,
    /// The standard error; 0 where it is unknown.
    pub error: f64,
}

/// Values against one size.
#[derive(Clone, Debug, PartialEq)]
pub struct GrowthSeries {
    points: Vec<SeriesPoint>,
    pub noise: Noise,
}

impl GrowthSeries {
    /// The points may be in any order. Those that are not finite are left out.
    pub fn new(mut points: Vec<SeriesPoint>, noise: Noise) -> GrowthSeries {
        points.retain(|point| point.n.is_finite() && point.value.is_finite());
        for point in points.iter_mut().filter(|point| !point.error.is_finite()) {
            point.error = 0.0;
        }
        points.sort_by(|a, b| a.n.total_cmp(&b.n).then(a.value.total_cmp(&b.value)));
        let sized = after_last(&points, |point| point.n <= 0.0);
        let width = match sized {
            [first, .., last] if sized.len() > MAX_SIZES => {
                (log(last.n) - log(first.n)) / MAX_SIZES as f64
            }
            _ => 0.0,
        };
        let bin = |point: &SeriesPoint| (log(point.n) / width).floor();
        let points = points.chunk_by(|a, b| a.n == b.n || (width > 0.0 && bin(a) == bin(b)));
        GrowthSeries {
            points: points.map(pooled).collect(),
            noise,
        }
    }

    /// The points, from the smallest size to the largest.
    pub fn points(&self) -> &[SeriesPoint] {
        &self.points
    }

    /// The points that a curve can be fitted to, since a size of 0 has no logarithm.
    pub(super) fn sized(&self) -> &[SeriesPoint] {
        after_last(&self.points, |point| point.n <= 0.0)
    }
}

/// The points after the last that passes `test`.
pub(super) fn after_last(
    points: &[SeriesPoint],
    test: impl Fn(&SeriesPoint) -> bool,
) -> &[SeriesPoint] {
    &points[points.iter().rposition(test).map_or(0, |last| last + 1)..]
}

fn pooled(points: &[SeriesPoint]) -> SeriesPoint {
    let count = points.len() as f64;
    // Summing offsets makes the mean of equal numbers exact.
    let mean = |part: fn(&SeriesPoint) -> f64| {
        let first = part(&points[0]);
        first
            + points
                .iter()
                .map(|point| (part(point) - first) / count)
                .sum::<f64>()
    };
    let error = points
        .iter()
        .fold(0.0, |sum, point| libm::hypot(sum, point.error))
        / count;
    SeriesPoint {
        n: mean(|point| point.n),
        value: mean(|point| point.value),
        error,
    }
}
