//! Checkers: the network learns what each position of its own games turned out to be worth.

mod gradient;
mod self_play;

use std::ops::Range;

use ludometer::Stream;
use ludometer::games::checkers::expert::network::{Network, ONE};
use rayon::prelude::*;

use crate::generations::{Learner, Schedule};
use self_play::Sample;

/// For each move, rising through the generations.
const NODES: Range<f32> = 100.0..900.0;

pub struct Checkers;

impl Learner for Checkers {
    type Sample = Sample;

    const SCHEDULE: Schedule = Schedule {
        generations: 70,
        games: 4_000,
        batch: 2_048,
        first_rate: 0.002,
        decay: 0.0,
    };

    fn first_weights(&self, stream: &mut Stream) -> Vec<f32> {
        gradient::first_weights(stream)
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let rounded = weights
            .iter()
            .map(|weight| (weight * ONE as f32).round() as i16);
        rounded.flat_map(i16::to_le_bytes).collect()
    }

    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<Sample> {
        let network = Network::from_bytes(exported);
        let nodes = (NODES.start + progress * (NODES.end - NODES.start)) as u64;
        seeds
            .into_par_iter()
            .flat_map_iter(|seed| self_play::game(&network, nodes, seed))
            .collect()
    }

    fn learn(&self, weights: &[f32], sample: &Sample, gradient: &mut [f32]) -> f32 {
        gradient::learn(weights, sample, gradient)
    }
}
