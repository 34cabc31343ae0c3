//! Gradient descent by Adam, with the same result on any number of threads.

use ludometer::games::cpu::with_wide_vectors;
use rayon::prelude::*;

/// A batch is always cut into so many parts, so that its sums are always rounded alike.
const PARTS: usize = 2;
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.995;

pub struct Adam {
    pub weights: Vec<f32>,
    decay: f32,
    /// Running means of each weight's gradient, and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
    gradients: [Vec<f32>; PARTS],
}

impl Adam {
    /// Each step shrinks every weight by `decay` times the step size.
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

    /// Takes a step, and returns the batch's mean loss. `learn` is given the weights, a sample
    /// and a gradient to add to, and returns the sample's loss.
    pub fn step<S: Sync>(
        &mut self,
        batch: &[S],
        rate: f32,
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
        let (share, decay) = (1.0 / batch.len() as f32, self.decay);
        let [first, second] = &mut self.gradients;
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let each = self
            .weights
            .iter_mut()
            .zip(moments)
            .zip(first.iter_mut().zip(second));
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                for ((weight, (mean, square)), (first, second)) in each {
                    // The tiny terms keep an unused weight's moments from denormals, which are slow.
                    let slope = (std::mem::take(first) + std::mem::take(second)) * share;
                    *mean += (1.0 - MEAN_DECAY) * (slope - *mean) + 1e-20;
                    *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square) + 1e-18;
                    *weight -= rate * (*mean / square.sqrt() + decay * *weight);
                }
            },
        );
        loss * share
    }
}
