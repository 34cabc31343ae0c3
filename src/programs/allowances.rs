//! What a measure of a whole process holds besides its algorithm, and what it leaves out.

use crate::programs::counter::Counter;
use crate::stats::growth::Measurement;

/// Reading a size and printing a result cost up to this much more for each digit that they gain.
const INSTRUCTIONS_PER_DIGIT: f64 = 150.0;
const BYTES_PER_DIGIT: f64 = 8.0;
/// Any change in its arguments moves an interpreter's start-up by up to this share.
const START_UP_SHARE: f64 = 5e-4;
/// The kernel's tally of resident pages moves in steps of about this size, and lags by a few.
const RESIDENT_STEP: f64 = 131_072.0;
const RESIDENT_LAG: f64 = 8.0 * RESIDENT_STEP;
/// A smaller rise in resident memory than this can come from the steps alone.
const MIN_RESIDENT_RISE: f64 = 3.0 * RESIDENT_STEP;
/// Beside a rise this large, changes within the lag are too small to be worth fitting.
const LARGE_RESIDENT_RISE: f64 = 16.0 * RESIDENT_LAG;

/// Keeps the cost of reading and printing longer numbers from being taken for logarithmic growth.
pub fn allow_for_digits(counter: Counter, measurements: &mut [Measurement]) {
    let digits = |each: &Measurement| each.sizes.iter().map(|size| size.max(1.0).log10()).sum();
    let (min, max) = extremes(measurements.iter().map(|each| each.value));
    let (min_digits, max_digits) = extremes(measurements.iter().map(digits));
    let per_digit = if counter == Counter::Instructions {
        INSTRUCTIONS_PER_DIGIT
    } else {
        BYTES_PER_DIGIT
    };
    let jitter = per_digit * (1.0 + max_digits - min_digits) + START_UP_SHARE * min;
    match counter {
        Counter::Instructions if max - min <= jitter => {
            measurements
                .iter_mut()
                .for_each(|each| each.error = each.error.max(jitter));
        }
        Counter::Instructions => {}
        // Values this close to the smallest are all the peak of start-up.
        Counter::Heap | Counter::Stack => {
            let level = measurements
                .iter_mut()
                .filter(|each| each.value <= min + jitter);
            level.for_each(|each| each.value = min);
        }
    }
}

/// Allows for the steps in which the kernel counts resident memory, since repeats can agree to the
/// byte and still be wrong. A small rise gets an error of one step. If the rise is negligible or
/// large, then values within the lag of the smallest are set equal to it.
pub fn allow_for_pages(measurements: &mut [Measurement]) {
    let (min, max) = extremes(measurements.iter().map(|each| each.value));
    let is_small_rise = (MIN_RESIDENT_RISE..LARGE_RESIDENT_RISE).contains(&(max - min));
    for each in measurements {
        if is_small_rise {
            each.error = each.error.max(RESIDENT_STEP);
        } else if each.value < min + RESIDENT_LAG {
            each.value = min;
        }
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| {
        (least.min(it), most.max(it))
    })
}
