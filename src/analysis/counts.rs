//! What a measure of a whole process holds besides its algorithm, and what it leaves out.

use crate::spec::Counter;
use crate::stats::growth::Measurement;

/// Reading a size and printing a result cost up to this much more for each digit that they gain.
const INSTRUCTIONS_A_DIGIT: f64 = 150.0;
const BYTES_A_DIGIT: f64 = 8.0;
/// Any change in its arguments moves an interpreter's start-up by up to this share.
const START_UP_SHARE: f64 = 5e-4;
/// The kernel's tally of resident pages moves in steps of about this size, and lags by a few.
const RESIDENT_STEP: f64 = 131_072.0;
const RESIDENT_LAG: f64 = 8.0 * RESIDENT_STEP;

/// Keeps the handling of a longer number from passing for a logarithm.
pub fn allow_for_digits(counter: Counter, measurements: &mut [Measurement]) {
    let digits = |each: &Measurement| each.sizes.iter().map(|size| size.max(1.0).log10()).sum();
    let (least, most) = extremes(measurements.iter().map(|each| each.value));
    let (fewest_digits, most_digits) = extremes(measurements.iter().map(digits));
    let a_digit =
        if counter == Counter::Instructions { INSTRUCTIONS_A_DIGIT } else { BYTES_A_DIGIT };
    let jitter = a_digit * (1.0 + most_digits - fewest_digits) + START_UP_SHARE * least;
    match counter {
        Counter::Instructions if most - least <= jitter => {
            measurements.iter_mut().for_each(|each| each.error = each.error.max(jitter));
        }
        Counter::Instructions => {}
        // These are all the peak of start-up.
        Counter::Heap | Counter::Stack => {
            let level = measurements.iter_mut().filter(|each| each.value <= least + jitter);
            level.for_each(|each| each.value = least);
        }
    }
}

/// Repeats of resident memory can agree to the byte, and still be some steps from the truth. So a
/// rise of a step or two is none, and beside a great rise, neither is one within the lag.
pub fn allow_for_pages(measurements: &mut [Measurement]) {
    let (least, most) = extremes(measurements.iter().map(|each| each.value));
    let is_slight = (3.0 * RESIDENT_STEP..16.0 * RESIDENT_LAG).contains(&(most - least));
    for each in measurements {
        if is_slight {
            each.error = each.error.max(RESIDENT_STEP);
        } else if each.value < least + RESIDENT_LAG {
            each.value = least;
        }
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| (least.min(it), most.max(it)))
}
