//! The training loop for both games: play a generation of games, then learn from the recent
//! generations.

use std::collections::VecDeque;
use std::ops::Range;

use ludometer::Stream;

use crate::adam::Adam;

/// How many times each sample is used for training, on average.
const USES_PER_SAMPLE: usize = 12;
/// The learning rate falls linearly towards this fraction of its initial value.
const FINAL_RATE_FRACTION: f32 = 0.02;

/// The length and hyperparameters of a training run.
pub struct TrainingSchedule {
    pub generations: u64,
    /// The number of self-play games in each generation.
    pub games: u64,
    /// The number of samples in each optimiser step.
    pub batch: usize,
    /// The initial learning rate.
    pub initial_rate: f32,
    /// The weight decay: each step shrinks every weight by this fraction times the learning rate.
    pub decay: f32,
}

/// The game-specific parts of training.
pub trait Learner: Sync {
    /// One training example.
    type Sample: Sync;

    const SCHEDULE: TrainingSchedule;

    /// The weights that training starts from.
    fn initial_weights(&self, stream: &mut Stream) -> Vec<f32>;

    /// Converts the weights to the bytes that the expert reads.
    fn export(&self, weights: &[f32]) -> Vec<u8>;

    /// Plays one self-play game for each seed. `progress` rises from 0 towards 1 during training,
    /// and the search budget grows with it.
    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<Self::Sample>;

    /// Adds a sample's gradient to `gradient`, and returns the sample's loss.
    fn learn(&self, weights: &[f32], sample: &Self::Sample, gradient: &mut [f32]) -> f32;
}

/// Trains from scratch and returns the exported weights. `report` is called with the number and
/// mean loss of each generation.
pub fn train<L: Learner>(
    learner: &L,
    schedule: &TrainingSchedule,
    report: impl Fn(u64, f32),
) -> Vec<u8> {
    let &TrainingSchedule {
        generations,
        games,
        batch,
        initial_rate,
        decay,
    } = schedule;
    let mut stream = Stream::new(0);
    let mut adam = Adam::new(learner.initial_weights(&mut stream), decay);
    let mut recent = VecDeque::new();
    for generation in 0..generations {
        let progress = generation as f32 / generations as f32;
        let seeds = generation * games..(generation + 1) * games;
        let samples = learner.play(&learner.export(&adam.weights), seeds, progress);
        let steps = (samples.len() * USES_PER_SAMPLE).div_ceil(batch);
        recent.push_back(samples);
        // Early games are poor, so only the later half of all so far is kept.
        if recent.len() as u64 > 1 + generation / 2 {
            recent.pop_front();
        }
        let rate = initial_rate * (1.0 - progress + FINAL_RATE_FRACTION);
        let mut total_loss = 0.0;
        for _ in 0..steps {
            let batch = draw_batch(&recent, batch, &mut stream);
            total_loss += adam.step(&batch, rate, |weights, sample, gradient| {
                learner.learn(weights, sample, gradient)
            });
        }
        report(generation + 1, total_loss / steps as f32);
    }
    learner.export(&adam.weights)
}

/// Draws `size` samples with replacement, each from a randomly chosen generation.
fn draw_batch<'a, S>(
    generations: &'a VecDeque<Vec<S>>,
    size: usize,
    stream: &mut Stream,
) -> Vec<&'a S> {
    let mut batch = Vec::with_capacity(size);
    for _ in 0..size {
        let samples = &generations[stream.below(generations.len())];
        batch.push(&samples[stream.below(samples.len())]);
    }
    batch
}
