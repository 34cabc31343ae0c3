//! Trains the checkers expert, whose network learns the value of the positions in its own games.

mod gradient;
mod self_play;

use std::ops::Range;

use ludometer::Stream;
use ludometer::games::checkers::expert::network::{Network, ONE};
use rayon::prelude::*;

use crate::generations::{Learner, TrainingSchedule};
use self_play::ValueSample;

/// The nodes searched for each move, which rise linearly from the first generation to the last.
const NODES: Range<f32> = 100.0..900.0;

/// The training of the checkers expert.
pub struct CheckersLearner;

impl Learner for CheckersLearner {
    type Sample = ValueSample;

    const SCHEDULE: TrainingSchedule = TrainingSchedule {
        generations: 70,
        games: 4_000,
        batch: 2_048,
        initial_rate: 0.002,
        decay: 0.0,
    };

    fn initial_weights(&self, stream: &mut Stream) -> Vec<f32> {
        gradient::initial_weights(stream)
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let rounded = weights
            .iter()
            .map(|weight| (weight * ONE as f32).round() as i16);
        rounded.flat_map(i16::to_le_bytes).collect()
    }

    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<ValueSample> {
        let network = Network::from_bytes(exported);
        let nodes = (NODES.start + progress * (NODES.end - NODES.start)) as u64;
        seeds
            .into_par_iter()
            .flat_map_iter(|seed| self_play::game(&network, nodes, seed))
            .collect()
    }

    fn learn(&self, weights: &[f32], sample: &ValueSample, gradient: &mut [f32]) -> f32 {
        gradient::learn(weights, sample, gradient)
    }
}
