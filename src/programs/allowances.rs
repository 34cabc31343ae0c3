//! Adjusts whole-process measurements for overhead and coarseness, before a growth curve is fitted.

use crate::programs::counter::Counter;
use crate::stats::growth::Measurement;

/// Parsing a size and printing a result cost up to this many more instructions per extra digit.
const INSTRUCTIONS_PER_DIGIT: f64 = 150.0;
/// Parsing a size and printing a result take up to this much more memory per extra digit.
const BYTES_PER_DIGIT: f64 = 8.0;
/// Any change in an interpreter's arguments moves its start-up cost by up to this fraction.
const START_UP_JITTER: f64 = 5e-4;
/// The kernel's count of resident memory (RSS) moves in steps of about this many bytes.
const RSS_STEP: f64 = 131_072.0;
/// The kernel's count can lag behind the true RSS by a few steps.
const RSS_LAG: f64 = 8.0 * RSS_STEP;
/// A smaller rise in RSS than this can come from the steps alone.
const MIN_RSS_RISE: f64 = 3.0 * RSS_STEP;
/// If RSS rises by this much overall, changes within [`RSS_LAG`] are too small to be worth fitting.
const LARGE_RSS_RISE: f64 = 16.0 * RSS_LAG;

/// Keeps the cost of parsing and printing longer numbers from being taken for logarithmic growth.
pub fn allow_for_digits(counter: Counter, measurements: &mut [Measurement]) {
    let (min, max) = min_and_max(measurements.iter().map(|measurement| measurement.value));
    let (min_digits, max_digits) = min_and_max(measurements.iter().map(size_digits));
    let per_digit = if counter == Counter::Instructions {
        INSTRUCTIONS_PER_DIGIT
    } else {
        BYTES_PER_DIGIT
    };
    let jitter = per_digit * (1.0 + max_digits - min_digits) + START_UP_JITTER * min;
    for measurement in measurements {
        match counter {
            // If the jitter could explain the whole rise, it becomes the error of every count.
            Counter::Instructions => {
                if max - min <= jitter {
                    measurement.error = measurement.error.max(jitter);
                }
            }
            // Peaks within the jitter of the smallest were all reached during start-up.
            Counter::Heap | Counter::Stack => {
                if measurement.value <= min + jitter {
                    measurement.value = min;
                }
            }
        }
    }
}

/// Allows for the steps in which the kernel counts RSS, since repeats can agree to the byte and
/// still be wrong. A small rise gets an error of one step. If the rise is negligible or large,
/// values within [`RSS_LAG`] of the smallest are set equal to it.
pub fn allow_for_pages(measurements: &mut [Measurement]) {
    let (min, max) = min_and_max(measurements.iter().map(|measurement| measurement.value));
    let is_small_rise = (MIN_RSS_RISE..LARGE_RSS_RISE).contains(&(max - min));
    for measurement in measurements {
        if is_small_rise {
            measurement.error = measurement.error.max(RSS_STEP);
        } else if measurement.value < min + RSS_LAG {
            measurement.value = min;
        }
    }
}

/// Returns roughly how many decimal digits the measurement's sizes have in total.
fn size_digits(measurement: &Measurement) -> f64 {
    measurement
        .sizes
        .iter()
        .map(|size| size.max(1.0).log10())
        .sum()
}

fn min_and_max(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), value| {
        (min.min(value), max.max(value))
    })
}
