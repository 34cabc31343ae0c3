//! The loop that both games share: play a generation of games, and learn from the recent ones.

use std::collections::VecDeque;
use std::ops::Range;

use ludometer::Stream;

use crate::adam::Adam;

/// How often a sample is learnt from, on average.
const USES: usize = 12;
/// The step size falls towards this share of its first.
const LAST_RATE: f32 = 0.02;

pub struct Schedule {
    pub generations: u64,
    pub games: u64,
    pub batch: usize,
    pub first_rate: f32,
    /// Each step shrinks every weight by this share of the step size.
    pub decay: f32,
}

/// What a game has to say of its own training.
pub trait Learner: Sync {
    type Sample: Sync;

    const SCHEDULE: Schedule;

    fn first_weights(&self, stream: &mut Stream) -> Vec<f32>;

    /// The weights as the expert reads them.
    fn export(&self, weights: &[f32]) -> Vec<u8>;

    /// Plays a game for each seed. `progress` goes from 0 towards 1, and searches grow with it.
    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<Self::Sample>;

    /// Adds a sample's gradient, and returns its loss.
    fn learn(&self, weights: &[f32], sample: &Self::Sample, gradient: &mut [f32]) -> f32;
}

/// The weights as the expert reads them. `report` is told each generation's loss.
pub fn train<L: Learner>(learner: &L, schedule: &Schedule, report: impl Fn(u64, f32)) -> Vec<u8> {
    let &Schedule {
        generations,
        games,
        batch,
        first_rate,
        decay,
    } = schedule;
    let mut stream = Stream::new(0);
    let mut adam = Adam::new(learner.first_weights(&mut stream), decay);
    let mut recent = VecDeque::new();
    for generation in 0..generations {
        let progress = generation as f32 / generations as f32;
        let seeds = generation * games..(generation + 1) * games;
        let samples = learner.play(&learner.export(&adam.weights), seeds, progress);
        let steps = (samples.len() * USES).div_ceil(batch);
        recent.push_back(samples);
        // Early games are poor, so only the later half of all so far is kept.
        if recent.len() as u64 > 1 + generation / 2 {
            recent.pop_front();
        }
        let rate = first_rate * (1.0 - progress + LAST_RATE);
        let step = |_| {
            let draw = |_| {
                let samples = &recent[stream.below(recent.len())];
                &samples[stream.below(samples.len())]
            };
            let batch: Vec<_> = (0..batch).map(draw).collect();
            adam.step(&batch, rate, |weights, sample, gradient| {
                learner.learn(weights, sample, gradient)
            })
        };
        report(
            generation + 1,
            (0..steps).map(step).sum::<f32>() / steps as f32,
        );
    }
    learner.export(&adam.weights)
}
