//! The checkers expert's network in floating point, and the gradient of its loss by
//! back-propagation.
//!
//! The weights are in the order that `Network::from_bytes` reads.

use ludometer::Stream;
use ludometer::games::checkers::expert::network::{
    HEADS, INPUTS, PRODUCTS, SUMS, UNITS, active_inputs, head_index,
};
use ludometer::games::cpu::with_wide_vectors;

use super::self_play::ValueSample;

/// The number of weights in the first layer: a row of biases, and a row for each input.
const FIRST_LAYER_LENGTH: usize = SUMS * (1 + INPUTS);
/// The offset of the hidden biases within a head. The hidden layer's rows come before them.
const HIDDEN_BIASES_OFFSET: usize = UNITS * PRODUCTS;
/// The offset of the output weights within a head.
const OUTPUT_WEIGHTS_OFFSET: usize = HIDDEN_BIASES_OFFSET + UNITS;
/// The offset of the output bias within a head.
const OUTPUT_BIAS_OFFSET: usize = OUTPUT_WEIGHTS_OFFSET + UNITS;
/// The number of weights in a head.
const HEAD_LENGTH: usize = OUTPUT_BIAS_OFFSET + 1;

/// The random weights that training starts from.
pub fn initial_weights(stream: &mut Stream) -> Vec<f32> {
    // All heads start equal, so that they train the first layer towards the same features.
    let hidden_weights = uniform_weights(HIDDEN_BIASES_OFFSET, 0.15, stream);
    let hidden_biases = vec![0.1; UNITS];
    let output_weights = uniform_weights(UNITS, 0.3, stream);
    let output_bias = vec![0.0];
    let head = [hidden_weights, hidden_biases, output_weights, output_bias].concat();

    // The sums start inside the clipping range of 0 to 1, where they have a gradient.
    let first_layer_biases = vec![0.4; SUMS];
    let first_layer_weights = uniform_weights(SUMS * INPUTS, 0.1, stream);
    [first_layer_biases, first_layer_weights, head.repeat(HEADS)].concat()
}

/// Draws `count` weights uniformly between `-limit` and `limit`.
fn uniform_weights(count: usize, limit: f32, stream: &mut Stream) -> Vec<f32> {
    (0..count)
        .map(|_| limit * (2.0 * stream.unit() as f32 - 1.0))
        .collect()
}

/// Adds the gradient of a sample's cross-entropy to `gradient`, and returns the sample's squared
/// error.
pub fn learn(weights: &[f32], sample: &ValueSample, gradient: &mut [f32]) -> f32 {
    with_wide_vectors(
        true,
        #[inline(always)]
        || {
            let start = FIRST_LAYER_LENGTH + head_index(sample.inputs) * HEAD_LENGTH;
            let activations =
                Activations::forward(weights, &weights[start..][..HEAD_LENGTH], sample);
            let error = libm::tanhf(activations.logit / 2.0) - sample.value;
            let sum_gradient = activations.backward(
                &weights[start..][..HEAD_LENGTH],
                error,
                &mut gradient[start..][..HEAD_LENGTH],
            );
            let rows = gradient.as_chunks_mut::<SUMS>().0;
            add_scaled(&mut rows[0], 1.0, &sum_gradient);
            for input in active_inputs(sample.inputs) {
                add_scaled(&mut rows[1 + input], 1.0, &sum_gradient);
            }
            error * error
        },
    )
}

/// The activations of each layer for one sample.
struct Activations {
    clipped: [f32; SUMS],
    products: [f32; PRODUCTS],
    units: [f32; UNITS],
    logit: f32,
}

impl Activations {
    #[inline(always)]
    fn forward(weights: &[f32], head: &[f32], sample: &ValueSample) -> Activations {
        let rows = weights.as_chunks::<SUMS>().0;
        let mut activations = Activations {
            clipped: rows[0],
            products: [0.0; _],
            units: [0.0; _],
            logit: head[OUTPUT_BIAS_OFFSET],
        };
        for input in active_inputs(sample.inputs) {
            add_scaled(&mut activations.clipped, 1.0, &rows[1 + input]);
        }
        for sum in &mut activations.clipped {
            *sum = sum.clamp(0.0, 1.0);
        }
        for index in 0..PRODUCTS {
            activations.products[index] =
                activations.clipped[index] * activations.clipped[PRODUCTS + index];
        }
        for (unit, row) in head.as_chunks().0[..UNITS].iter().enumerate() {
            activations.units[unit] =
                (dot(row, &activations.products) + head[HIDDEN_BIASES_OFFSET + unit]).max(0.0);
            activations.logit += activations.units[unit] * head[OUTPUT_WEIGHTS_OFFSET + unit];
        }
        activations
    }

    /// Adds the gradient of the head's weights to `gradient`, and returns the gradient with respect
    /// to the first layer's sums.
    #[inline(always)]
    fn backward(&self, head: &[f32], error: f32, gradient: &mut [f32]) -> [f32; SUMS] {
        gradient[OUTPUT_BIAS_OFFSET] += error;
        let mut product_gradient = [0.0; PRODUCTS];
        for unit in 0..UNITS {
            if self.units[unit] > 0.0 {
                let slope = error * head[OUTPUT_WEIGHTS_OFFSET + unit];
                gradient[OUTPUT_WEIGHTS_OFFSET + unit] += error * self.units[unit];
                gradient[HIDDEN_BIASES_OFFSET + unit] += slope;
                add_scaled(&mut gradient.as_chunks_mut().0[unit], slope, &self.products);
                add_scaled(&mut product_gradient, slope, &head.as_chunks().0[unit]);
            }
        }
        let mut sum_gradient = [0.0; SUMS];
        let clip_derivative = |clipped: f32| f32::from((clipped > 0.0) & (clipped < 1.0));
        for index in 0..PRODUCTS {
            let left = self.clipped[index];
            let right = self.clipped[PRODUCTS + index];
            sum_gradient[index] = product_gradient[index] * right * clip_derivative(left);
            sum_gradient[PRODUCTS + index] =
                product_gradient[index] * left * clip_derivative(right);
        }
        sum_gradient
    }
}

/// Adds `scale` times `row` to `total`.
#[inline(always)]
fn add_scaled<const LENGTH: usize>(total: &mut [f32; LENGTH], scale: f32, row: &[f32; LENGTH]) {
    for index in 0..LENGTH {
        total[index] += scale * row[index];
    }
}

/// The dot product, in eight separate sums because the compiler may not reorder one floating-point
/// sum in order to vectorise it.
#[inline(always)]
fn dot(left: &[f32; PRODUCTS], right: &[f32; PRODUCTS]) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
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
        let weights = initial_weights(&mut stream);
        let sample = ValueSample {
            inputs: 0x0300_0000_0000_f000_0000_0001_0000_0a50,
            value: 0.6,
        };
        let entropy = |weights: &[f32]| {
            let head = &weights[FIRST_LAYER_LENGTH + head_index(sample.inputs) * HEAD_LENGTH..];
            let logit = f64::from(Activations::forward(weights, head, &sample).logit);
            // The value and the error run from -1 to 1, which is twice the range of a probability.
            2.0 * logit.exp().ln_1p() - (1.0 + f64::from(sample.value)) * logit
        };
        let mut gradient = vec![0.0; weights.len()];
        learn(&weights, &sample, &mut gradient);
        let direction: Vec<f32> = gradient
            .iter()
            .map(|slope| slope * stream.unit() as f32)
            .collect();
        let moved = |by: f32| -> Vec<f32> {
            weights
                .iter()
                .zip(&direction)
                .map(|(weight, component)| weight + by * component)
                .collect()
        };
        let measured = (entropy(&moved(1e-4)) - entropy(&moved(-1e-4))) / 2e-4;
        let expected: f32 = gradient
            .iter()
            .zip(&direction)
            .map(|(slope, component)| slope * component)
            .sum();
        assert!(
            (measured / f64::from(expected) - 1.0).abs() < 0.01,
            "{measured} {expected}"
        );
    }
}
