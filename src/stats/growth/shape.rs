//! What can be seen in a series before any curve is fitted: warm-up, plateaus and too little data.

use super::drift::MAX_CACHE_SLOWDOWN;
use super::series::SeriesPoint;
use super::trend::{self, ERROR_BAR, MIN_SIZES, MIN_SPAN};

/// A cost that falls by this factor as the size grows was still warming up. Noise seldom does that.
const MIN_WARM_UP_FALL: f64 = 1.5;

/// The overall form of a series.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SeriesShape {
    #[default]
    TooFewSizes,
    /// The sizes cover too narrow a range.
    TooNarrow,
    /// The value rises at too few of the sizes.
    TooFewRises,
    /// The larger sizes all have the same value.
    Constant,
    Falling,
    /// Constant, but for noise.
    Flat,
    Rising,
}

/// The points to fit curves to, or the shape that makes fitting pointless.
pub fn points_to_fit(all: &[SeriesPoint]) -> Result<&[SeriesPoint], SeriesShape> {
    if all.len() < MIN_SIZES {
        return Err(SeriesShape::TooFewSizes);
    }
    if !is_wide(all) {
        return Err(SeriesShape::TooNarrow);
    }
    let larger = trend::larger_sizes(all, MIN_SIZES);
    if larger.iter().all(|point| point.value == larger[0].value) {
        return Err(SeriesShape::Constant);
    }
    // A peak of memory stays at that of start-up until the work needs more.
    let plateau = all
        .iter()
        .take_while(|point| point.value == all[0].value)
        .count();
    let rises_after = all[plateau..]
        .iter()
        .all(|point| point.value > all[0].value);
    let points = if plateau > 1 && rises_after {
        &all[plateau..]
    } else {
        all
    };
    if points.len() < MIN_SIZES || is_short_staircase(all) {
        return Err(SeriesShape::TooFewRises);
    }
    Ok(after_warm_up(points))
}

/// Whether the larger sizes never rise, and fall by more than their error.
pub fn is_falling(all: &[SeriesPoint]) -> bool {
    let larger = trend::larger_sizes(all, MIN_SIZES);
    let [first, .., last] = larger else {
        return false;
    };
    larger.is_sorted_by(|a, b| a.value >= b.value) && first.value - last.value > first.error
}

/// Whether the last plateau is too long to be one stair of a slow staircase, such as ⌊log log n⌋.
/// On a logarithmic axis, it must be over twice as long as everything before it.
pub fn ends_in_long_plateau(all: &[SeriesPoint]) -> bool {
    let plateau = all
        .chunk_by(|a, b| a.value == b.value)
        .next_back()
        .unwrap_or_default();
    trend::span(plateau) > (plateau[0].n / all[0].n).powi(2)
}

fn is_wide(points: &[SeriesPoint]) -> bool {
    trend::span(points) >= MIN_SPAN || trend::rise(trend::positive(points)) >= MAX_CACHE_SLOWDOWN
}

/// Whether the values climb through too few levels to show a curve, with several sizes on a level.
fn is_short_staircase(points: &[SeriesPoint]) -> bool {
    let levels = points.chunk_by(|a, b| a.value == b.value).count();
    points.is_sorted_by(|a, b| a.value <= b.value)
        && levels < MIN_SIZES
        && points.len() >= 2 * levels
}

/// The points from the end of the last large fall, provided that they show a curve by themselves
/// and climb above everything before them.
fn after_warm_up(points: &[SeriesPoint]) -> &[SeriesPoint] {
    for start in (1..=points.len() - MIN_SIZES).rev() {
        let (before, rest) = points.split_at(start);
        let peak = before
            .iter()
            .map(|point| point.value - ERROR_BAR * point.error);
        let peak = peak.fold(0.0, f64::max);
        let is_trough = rest[0].value < before[start - 1].value;
        let has_fallen = peak > MIN_WARM_UP_FALL * (rest[0].value + ERROR_BAR * rest[0].error);
        if is_trough && has_fallen && is_wide(rest) && rest[rest.len() - 1].value > peak {
            return rest;
        }
    }
    points
}
