//! Adjusts a function's measurements for the runtime's own overhead, before a curve is fitted.

use itertools::Itertools;

use super::metrics;
use crate::model::spec::{Metric, Scale};
use crate::stats::growth::Measurement;

/// An interpreter's bookkeeping moves the memory of a call by up to this many bytes.
const MAX_INCIDENTAL_BYTES: f64 = 2_500.0;
/// A rise of this many bytes for each unit of size is no bookkeeping: a list takes eight.
const MAX_INCIDENTAL_BYTES_PER_ITEM: f64 = 4.0;
/// Memory that rises at each of this many last sizes is growing, however little.
const STEADY_RISES: usize = 3;
/// A hash table that quadruples makes the factors of two steps in a row differ by at least this.
const MIN_ZIGZAG: f64 = 1.15;
/// A runtime's bookkeeping moves a count of instructions by about this share.
const INSTRUCTION_JITTER: f64 = 0.01;

pub fn adjust(metric: &Metric, measurements: &mut [Measurement]) {
    if metric.scale == Scale::Memory {
        for axis in 0..measurements.first().map_or(0, |first| first.sizes.len()) {
            adjust_rows(measurements, axis);
        }
    } else if *metric == metrics::instructions() {
        for measurement in measurements {
            measurement.error = measurement
                .error
                .max(INSTRUCTION_JITTER * measurement.value);
        }
    }
}

/// Adjusts each series of memory in which only the size at `axis` grows. If that is the first size,
/// the series in which all the sizes are equal is adjusted too.
fn adjust_rows(measurements: &mut [Measurement], axis: usize) {
    let mut all: Vec<&mut Measurement> = measurements.iter_mut().collect();
    all.sort_by(|a, b| a.sizes[axis].total_cmp(&b.sizes[axis]));
    let rows = all.into_iter().into_group_map_by(|measurement| {
        let mut others = measurement.sizes.clone();
        others.remove(axis);
        let is_on_diagonal = axis == 0 && measurement.sizes.iter().all_equal();
        (!is_on_diagonal).then(|| others.into_iter().map(f64::to_bits).collect::<Vec<_>>())
    });
    for mut row in rows.into_values() {
        if row.len() > STEADY_RISES {
            flatten_incidental_rise(&mut row, axis);
            smooth_zigzag(&mut row, axis);
        }
    }
}

/// Sets all the values equal if the larger sizes differ only by bookkeeping, such as an integer that
/// needs an object of its own above 256.
fn flatten_incidental_rise(row: &mut [&mut Measurement], axis: usize) {
    const POINTER_BYTES: f64 = 8.0;
    let last_steps = &row[row.len() - 1 - STEADY_RISES..];
    let is_steady = last_steps
        .iter()
        .tuple_windows()
        .all(|(a, b)| b.value - a.value >= POINTER_BYTES + a.error + b.error);
    let larger = &row[row.len() / 2..];
    let values = || larger.iter().map(|measurement| measurement.value);
    let highest = values().fold(0.0, f64::max);
    let spread = highest - values().fold(highest, f64::min);
    let largest_size = row[row.len() - 1].sizes[axis];
    if !is_steady
        && spread <= MAX_INCIDENTAL_BYTES.min(MAX_INCIDENTAL_BYTES_PER_ITEM * largest_size)
    {
        for measurement in row {
            measurement.value = highest;
            measurement.error = 0.0;
        }
    }
}

/// Evens out memory that grows much and little by turns as the size doubles, as a Python set's does.
///
/// Each value becomes a weighted geometric mean of itself and its neighbours, which leaves a power of
/// the size as it is.
fn smooth_zigzag(row: &mut [&mut Measurement], axis: usize) {
    let doubles = row
        .iter()
        .tuple_windows()
        .all(|(a, b)| (b.sizes[axis] / a.sizes[axis] - 2.0).abs() < 0.3);
    let logs: Vec<f64> = row
        .iter()
        .map(|measurement| libm::log(measurement.value.max(1.0)))
        .collect();
    let bends: Vec<f64> = logs
        .iter()
        .tuple_windows()
        .map(|(a, b, c)| a - 2.0 * b + c)
        .collect();
    let late_bends = &bends[bends.len().saturating_sub(STEADY_RISES)..];
    let zigzags = late_bends
        .iter()
        .all(|bend| bend.abs() > libm::log(MIN_ZIGZAG))
        && late_bends.iter().tuple_windows().all(|(a, b)| a * b < 0.0);
    if !doubles || !zigzags {
        return;
    }
    for (index, measurement) in row.iter_mut().enumerate() {
        // The two ends have no bend of their own, so they take the opposite of their neighbour's.
        let bend = match index.checked_sub(1).and_then(|inner| bends.get(inner)) {
            Some(bend) => *bend,
            None if index == 0 => -bends[0],
            None => -bends[bends.len() - 1],
        };
        measurement.value = libm::exp(logs[index] + bend / 4.0);
    }
}
