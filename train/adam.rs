//! The Adam optimiser, with decoupled weight decay. Its result is the same on any number of
//! threads.

use ludometer::games::cpu::with_wide_vectors;
use rayon::prelude::*;

/// The number of parts that a batch is split into. It is fixed, so that sums are rounded in the
/// same order whatever the number of threads.
const PARTS: usize = 2;
/// Adam's β₁: the decay of the running mean of the gradient.
const MEAN_DECAY: f32 = 0.9;
/// Adam's β₂: the decay of the running mean of the squared gradient.
const SQUARE_DECAY: f32 = 0.995;
/// Added to the running mean at each step. For an unused weight it would otherwise decay into
/// denormal numbers, which are slow.
const MEAN_FLOOR: f32 = 1e-20;
/// Added to the running square at each step, for the same reason as [`MEAN_FLOOR`].
const SQUARE_FLOOR: f32 = 1e-18;

/// The weights being trained, with the optimiser's state.
pub struct Adam {
    pub weights: Vec<f32>,
    decay: f32,
    /// The running mean of each weight's gradient.
    means: Vec<f32>,
    /// The running mean of each weight's squared gradient.
    squares: Vec<f32>,
    /// The gradient of each part of the current batch. All are zero between steps.
    gradients: [Vec<f32>; PARTS],
}

impl Adam {
    /// An optimiser that starts from `weights`. Each step shrinks every weight by the fraction
    /// `decay` times the learning rate.
    pub fn new(weights: Vec<f32>, decay: f32) -> Self {
        let zeros = vec![0.0; weights.len()];
        let gradients = [(); PARTS].map(|()| zeros.clone());
        Self {
            weights,
            decay,
            means: zeros.clone(),
            squares: zeros,
            gradients,
        }
    }

    /// Takes one step on a batch, and returns the batch's mean loss. `learn` receives the weights,
    /// a sample and a gradient to add to, and returns the sample's loss.
    pub fn step<S: Sync>(
        &mut self,
        batch: &[S],
        learning_rate: f32,
        learn: impl Fn(&[f32], &S, &mut [f32]) -> f32 + Sync,
    ) -> f32 {
        let parts = batch
            .par_chunks(batch.len().div_ceil(PARTS))
            .zip(&mut self.gradients);
        let losses = parts.map(|(part, gradient)| {
            part.iter()
                .map(|sample| learn(&self.weights, sample, gradient))
                .sum::<f32>()
        });
        let loss: f32 = losses.collect::<Vec<_>>().iter().sum();
        let sample_weight = 1.0 / batch.len() as f32;
        let decay = self.decay;
        let [first, second] = &mut self.gradients;
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let per_weight = self
            .weights
            .iter_mut()
            .zip(moments)
            .zip(first.iter_mut().zip(second));
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                for ((weight, (mean, square)), (first, second)) in per_weight {
                    let gradient = (std::mem::take(first) + std::mem::take(second)) * sample_weight;
                    *mean += (1.0 - MEAN_DECAY) * (gradient - *mean) + MEAN_FLOOR;
                    *square +=
                        (1.0 - SQUARE_DECAY) * (gradient * gradient - *square) + SQUARE_FLOOR;
                    *weight -= learning_rate * (*mean / square.sqrt() + decay * *weight);
                }
            },
        );
        loss * sample_weight
    }
}
