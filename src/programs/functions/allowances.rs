//! Allows for a runtime's own overhead in a count of instructions, before a curve is fitted.

use super::metrics;
use crate::model::spec::Metric;
use crate::stats::growth::Measurement;

/// A runtime's bookkeeping moves a count of instructions by about this share.
const INSTRUCTION_JITTER: f64 = 0.01;

pub fn adjust(metric: &Metric, measurements: &mut [Measurement]) {
    if *metric == metrics::instructions() {
        for measurement in measurements {
            measurement.error = measurement
                .error
                .max(INSTRUCTION_JITTER * measurement.value);
        }
    }
}
