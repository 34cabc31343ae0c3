//! Names the class of memory whose cost for each item changes in steps.
//!
//! In a managed runtime, an integer above 256 may take five times the memory of a smaller one, and a
//! hash table may quadruple. No smooth curve follows that. But between such steps, the rise from one
//! size to its double still grows by a power of two, and the median of those powers gives the class.

use libm::log;

use super::class::{self, GrowthCurve};
use super::series::SeriesPoint;
use super::trend::{self, MIN_SIZES};

/// A runtime's bookkeeping moves the memory of a call by up to this many bytes.
const MAX_INCIDENTAL_BYTES: f64 = 1_000.0;
/// A rise of this many bytes for each unit of size is no bookkeeping: a list takes eight.
const MAX_INCIDENTAL_BYTES_PER_ITEM: f64 = 4.0;
/// Memory that rises by a pointer's bytes at each of this many last sizes is growing, however little.
const STEADY_RISES: usize = 3;
const POINTER_BYTES: f64 = 8.0;
/// A log factor adds at least this many bytes to each item when the size doubles, and its smallest
/// such rise is at least this share of its largest.
const MIN_LOG_RISE_BYTES: f64 = 0.5;
const MIN_LOG_RISE_SHARE: f64 = 0.5;
/// The classes that are recognised, each with the power by which its rises grow.
const POWERS: [(&str, f64); 4] = [("log n", 0.0), ("n", 1.0), ("n^2", 2.0), ("n^3", 3.0)];
/// The median power may be this far below the class's, where a lower term still counts.
const MAX_POWER_BELOW: f64 = 0.3;
/// The median power may be this far above the class's. A log factor adds at least twice as much.
const MAX_POWER_ABOVE: f64 = 0.05;
/// The log-log slope over all the larger sizes may be this far below the class's.
const MAX_SLOPE_BELOW: f64 = 0.4;
/// A single power that is further than this from the class's is a step.
const MAX_POWER_SCATTER: f64 = 0.35;
/// The median is taken over at most this many of the last powers.
const MAX_POWERS: usize = 5;
/// Between these sizes, indices outgrow the small integers that a runtime shares. A step at the last
/// size is then expected, while elsewhere it may be the start of a higher class.
const BOXING_SIZES: std::ops::RangeInclusive<f64> = 257.0..=512.0;

/// Whether the larger sizes differ only by bookkeeping.
pub fn is_level(points: &[SeriesPoint]) -> bool {
    let last_steps = &points[points.len().saturating_sub(STEADY_RISES + 1)..];
    let is_steady = last_steps
        .array_windows()
        .all(|[a, b]| b.value - a.value >= POINTER_BYTES + a.error + b.error);
    let larger = trend::larger_sizes(points, MIN_SIZES);
    let spread = trend::max_value(larger) - trend::min_value(larger);
    let largest_size = points[points.len() - 1].n;
    !is_steady && spread <= MAX_INCIDENTAL_BYTES.min(MAX_INCIDENTAL_BYTES_PER_ITEM * largest_size)
}

/// The class that the rises show in spite of a few steps, if they show one.
pub fn class(points: &[SeriesPoint]) -> Option<GrowthCurve> {
    if has_log_factor(&chain(points, 2.0)) {
        return None;
    }
    // A table that quadruples is equally full only at every second doubling.
    let name = class_at_ratio(points, 2.0).or_else(|| class_at_ratio(points, 4.0))?;
    class::classes()
        .into_iter()
        .find(|class| class.name == name)
}

fn class_at_ratio(points: &[SeriesPoint], ratio: f64) -> Option<&'static str> {
    let chain = chain(points, ratio);
    let power = |[high, middle, low]: &[SeriesPoint; 3]| {
        let growth = (high.value - middle.value) / (middle.value - low.value);
        if high.value > middle.value && growth > 0.0 && growth.is_finite() {
            log(growth) / log(ratio)
        } else {
            f64::MIN
        }
    };
    let max_powers = if ratio > 2.0 {
        MAX_POWERS - 2
    } else {
        MAX_POWERS
    };
    let powers: Vec<f64> = chain.array_windows().map(power).take(max_powers).collect();
    if powers.len() < 2 && ratio == 2.0 {
        return None;
    }
    let above_the_least = trend::above(points, trend::min_value(points));
    let overall_slope = trend::slope(trend::larger_sizes(&above_the_least, MIN_SIZES), log);
    POWERS.into_iter().find_map(|(name, expected)| {
        let is_near = |power: &f64| (power - expected).abs() <= MAX_POWER_SCATTER;
        let near: Vec<f64> = powers.iter().copied().filter(is_near).collect();
        let is_last_explained =
            powers.first().is_some_and(is_near) || BOXING_SIZES.contains(&chain[0].n);
        // Noise can make a few rises look like any power, but not the whole of the larger sizes.
        let has_slope = expected == 0.0 || overall_slope >= expected - MAX_SLOPE_BELOW;
        let has_majority = 2 * near.len() > powers.len();
        let gap = lower_median(near) - expected;
        (has_majority
            && has_slope
            && is_last_explained
            && (-MAX_POWER_BELOW..=MAX_POWER_ABOVE).contains(&gap))
        .then_some(name)
    })
}

/// Whether the bytes for each further item rise by about the same amount at each of the last few
/// sizes of `chain`. That is how n log n looks beside a much larger linear term.
fn has_log_factor(chain: &[SeriesPoint]) -> bool {
    let bytes_per_item: Vec<f64> = chain
        .array_windows()
        .map(|[high, low]| (high.value - low.value) / (high.n - low.n))
        .collect();
    let rises: Vec<f64> = bytes_per_item
        .array_windows()
        .map(|[later, earlier]| later - earlier)
        .take(STEADY_RISES)
        .collect();
    let least = rises.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = rises.iter().copied().fold(0.0, f64::max);
    rises.len() == STEADY_RISES
        && least >= MIN_LOG_RISE_BYTES
        && least >= MIN_LOG_RISE_SHARE * greatest
}

/// The largest point, and those whose sizes are each about `ratio` times smaller than the one before.
fn chain(points: &[SeriesPoint], ratio: f64) -> Vec<SeriesPoint> {
    const MAX_RATIO_ERROR: f64 = 0.1;
    let mut chain = vec![points[points.len() - 1]];
    for point in points.iter().rev() {
        if (chain[chain.len() - 1].n / point.n / ratio - 1.0).abs() <= MAX_RATIO_ERROR {
            chain.push(*point);
        }
    }
    chain
}

/// The middle number, or the lower of the two in the middle.
fn lower_median(numbers: Vec<f64>) -> f64 {
    -trend::median(numbers.into_iter().map(|number| -number).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn points(largest: u32, bytes: impl Fn(f64) -> f64) -> Vec<SeriesPoint> {
        let sizes = (2..=largest.ilog2()).map(|power| f64::from(1 << power));
        sizes
            .map(|n| SeriesPoint {
                n,
                value: 700.0 + bytes(n),
                error: 0.0,
            })
            .collect()
    }

    fn name(largest: u32, bytes: impl Fn(f64) -> f64) -> Option<String> {
        class(&points(largest, bytes)).map(|class| class.name)
    }

    #[test]
    fn steps_in_the_cost_of_an_item_do_not_change_the_class() {
        let boxed_indices = |n: f64| 8.0 * n + 32.0 * (n - 256.0).max(0.0);
        let quadrupling_set = |n: f64| 32.0 * 4f64.powf((n.log2() / 2.0).ceil());
        for largest in [256, 512, 1_024, 4_096, 65_536] {
            assert_eq!(name(largest, boxed_indices).as_deref(), Some("n"));
            assert_eq!(name(largest, quadrupling_set).as_deref(), Some("n"));
        }
    }

    #[test]
    fn a_log_factor_or_a_late_square_is_not_taken_for_a_step() {
        for largest in [256, 4_096, 65_536] {
            assert_eq!(name(largest, |n| 8.0 * n * n.log2()), None);
        }
        assert_eq!(name(4_096, |n| 8.0 * n + n * n / 500.0), None);
    }

    /// The tree has two nodes for each item, and an `int` for it at each level.
    #[test]
    fn the_measured_bytes_of_a_merge_sort_tree_in_java_are_not_linear() {
        let bytes = [
            2_650, 3_052, 3_888, 5_396, 8_198, 14_058, 26_062, 50_752, 102_180, 208_904,
        ];
        assert_eq!(name(2_048, |n| bytes[n.log2() as usize - 2].into()), None);
    }

    #[test]
    fn the_noisy_depth_of_a_random_tree_is_neither_level_nor_linear() {
        let depths = [
            3.0, 5.0, 8.0, 9.0, 12.0, 15.0, 17.0, 22.0, 29.0, 24.0, 25.0, 34.0,
        ];
        let bytes = |n: f64| 200.0 * depths[n.log2() as usize - 2];
        assert!(!is_level(&points(8_192, bytes)));
        assert_ne!(name(8_192, bytes).as_deref(), Some("n"));
    }

    #[test]
    fn only_bookkeeping_is_level() {
        assert!(is_level(&points(4_096, |n| if n > 256.0 {
            96.0
        } else {
            0.0
        })));
        assert!(!is_level(&points(4_096, |n| 100.0 * n.log2())));
        assert!(!is_level(&points(64, |n| 8.0 * n)));
    }
}
