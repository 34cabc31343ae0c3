//! The expert's network in real numbers, and the gradient of its error by back-propagation.
//!
//! The weights are in the order that `Network::from_bytes` reads.

use ludometer::Stream;
use ludometer::games::checkers::expert::network::{
    HEADS, INPUTS, PRODUCTS, SUMS, UNITS, active_inputs, head_index,
};
use ludometer::games::cpu::with_wide_vectors;

use super::self_play::Sample;

/// The biases, and a row for each input.
const FIRST_LAYER: usize = SUMS * (1 + INPUTS);
/// Where each part of a head begins, after its rows.
const BIASES: usize = UNITS * PRODUCTS;
const OUTPUTS: usize = BIASES + UNITS;
const BIAS: usize = OUTPUTS + UNITS;
const HEAD: usize = BIAS + 1;

pub fn first_weights(stream: &mut Stream) -> Vec<f32> {
    let mut random = |count: usize, reach: f32| -> Vec<f32> {
        (0..count)
            .map(|_| reach * (2.0 * stream.unit() as f32 - 1.0))
            .collect()
    };
    // Heads that start alike ask the first layer for like patterns.
    let head = [
        random(BIASES, 0.15),
        vec![0.1; UNITS],
        random(UNITS, 0.3),
        vec![0.0],
    ]
    .concat();
    [
        vec![0.4; SUMS],
        random(SUMS * INPUTS, 0.1),
        head.repeat(HEADS),
    ]
    .concat()
}

/// Adds the gradient of a sample's cross-entropy, and returns its squared error.
pub fn learn(weights: &[f32], sample: &Sample, gradient: &mut [f32]) -> f32 {
    with_wide_vectors(
        true,
        #[inline(always)]
        || {
            let start = FIRST_LAYER + head_index(sample.inputs) * HEAD;
            let pass = Pass::forward(weights, &weights[start..][..HEAD], sample);
            let error = libm::tanhf(pass.logit / 2.0) - sample.value;
            let slopes = pass.backward(
                &weights[start..][..HEAD],
                error,
                &mut gradient[start..][..HEAD],
            );
            let rows = gradient.as_chunks_mut::<SUMS>().0;
            add(&mut rows[0], 1.0, &slopes);
            for input in active_inputs(sample.inputs) {
                add(&mut rows[1 + input], 1.0, &slopes);
            }
            error * error
        },
    )
}

/// The value of each layer.
struct Pass {
    clipped: [f32; SUMS],
    products: [f32; PRODUCTS],
    units: [f32; UNITS],
    logit: f32,
}

impl Pass {
    #[inline(always)]
    fn forward(weights: &[f32], head: &[f32], sample: &Sample) -> Pass {
        let rows = weights.as_chunks::<SUMS>().0;
        let mut pass = Pass {
            clipped: rows[0],
            products: [0.0; _],
            units: [0.0; _],
            logit: head[BIAS],
        };
        for input in active_inputs(sample.inputs) {
            add(&mut pass.clipped, 1.0, &rows[1 + input]);
        }
        for sum in &mut pass.clipped {
            *sum = sum.clamp(0.0, 1.0);
        }
        for index in 0..PRODUCTS {
            pass.products[index] = pass.clipped[index] * pass.clipped[PRODUCTS + index];
        }
        for (unit, row) in head.as_chunks().0[..UNITS].iter().enumerate() {
            pass.units[unit] = (dot(row, &pass.products) + head[BIASES + unit]).max(0.0);
            pass.logit += pass.units[unit] * head[OUTPUTS + unit];
        }
        pass
    }

    /// Adds the head's gradient, and returns that of the sums.
    #[inline(always)]
    fn backward(&self, head: &[f32], error: f32, gradient: &mut [f32]) -> [f32; SUMS] {
        gradient[BIAS] += error;
        let mut by_product = [0.0; PRODUCTS];
        for unit in 0..UNITS {
            if self.units[unit] > 0.0 {
                let slope = error * head[OUTPUTS + unit];
                gradient[OUTPUTS + unit] += error * self.units[unit];
                gradient[BIASES + unit] += slope;
                add(&mut gradient.as_chunks_mut().0[unit], slope, &self.products);
                add(&mut by_product, slope, &head.as_chunks().0[unit]);
            }
        }
        let mut by_sum = [0.0; SUMS];
        let passes = |clipped: f32| f32::from((clipped > 0.0) & (clipped < 1.0));
        for index in 0..PRODUCTS {
            let (one, other) = (self.clipped[index], self.clipped[PRODUCTS + index]);
            by_sum[index] = by_product[index] * other * passes(one);
            by_sum[PRODUCTS + index] = by_product[index] * one * passes(other);
        }
        by_sum
    }
}

#[inline(always)]
fn add<const LENGTH: usize>(total: &mut [f32; LENGTH], times: f32, row: &[f32; LENGTH]) {
    for index in 0..LENGTH {
        total[index] += times * row[index];
    }
}

/// In eight running sums, since the compiler may not reorder one to use vectors.
#[inline(always)]
fn dot(one: &[f32; PRODUCTS], other: &[f32; PRODUCTS]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += one[lane] * other[lane];
        }
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_cross_entropy() {
        let mut stream = Stream::new(1);
        let weights = first_weights(&mut stream);
        let sample = Sample {
            inputs: 0x0300_0000_0000_f000_0000_0001_0000_0a50,
            value: 0.6,
        };
        let entropy = |weights: &[f32]| {
            let head = &weights[FIRST_LAYER + head_index(sample.inputs) * HEAD..];
            let logit = f64::from(Pass::forward(weights, head, &sample).logit);
            // The value and the error run from -1 to 1, which is twice the range of a chance.
            2.0 * logit.exp().ln_1p() - (1.0 + f64::from(sample.value)) * logit
        };
        let mut gradient = vec![0.0; weights.len()];
        learn(&weights, &sample, &mut gradient);
        let direction: Vec<f32> = gradient
            .iter()
            .map(|slope| slope * stream.unit() as f32)
            .collect();
        let moved = |by: f32| {
            Vec::from_iter(
                weights
                    .iter()
                    .zip(&direction)
                    .map(|(it, way)| it + by * way),
            )
        };
        let measured = (entropy(&moved(1e-4)) - entropy(&moved(-1e-4))) / 2e-4;
        let expected: f32 = gradient
            .iter()
            .zip(&direction)
            .map(|(slope, way)| slope * way)
            .sum();
        assert!(
            (measured / f64::from(expected) - 1.0).abs() < 0.01,
            "{measured} {expected}"
        );
    }
}
