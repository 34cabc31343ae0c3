//! Trains the Hex expert, whose move model learns to predict which moves its own searches visit
//! most.

mod self_play;
mod terms;

use std::ops::Range;

use ludometer::Stream;
use ludometer::games::hex::expert::patterns::{
    LOCATION_FEATURES, MoveFeatures, PatternModel, STEPS_PER_LOGIT,
};
use rayon::prelude::*;

use crate::generations::{Learner, TrainingSchedule};
use self_play::{MoveTarget, PolicySample};
use terms::WEIGHTS;

/// The playouts for each move, which rise linearly from the first generation to the last.
const PLAYOUTS: Range<f32> = 300.0..1_500.0;

/// The training of the Hex expert.
pub struct HexLearner {
    /// For each pattern and then each reply pattern, the indices of the weights whose sum is its
    /// logit.
    terms: Vec<Vec<u32>>,
}

impl HexLearner {
    pub fn new() -> Self {
        Self {
            terms: terms::terms_of_all_patterns(),
        }
    }

    /// The indices of the weights whose sum is a move's logit.
    fn terms_of(&self, features: &MoveFeatures) -> impl Iterator<Item = usize> {
        let terms = self.terms[features.pattern as usize]
            .iter()
            .map(|&term| term as usize);
        terms.chain(features.locations.map(usize::from))
    }
}

impl Learner for HexLearner {
    type Sample = PolicySample;

    const SCHEDULE: TrainingSchedule = TrainingSchedule {
        generations: 20,
        games: 250,
        batch: 512,
        initial_rate: 0.01,
        decay: 0.05,
    };

    fn initial_weights(&self, _: &mut Stream) -> Vec<f32> {
        vec![0.0; WEIGHTS]
    }

    fn export(&self, weights: &[f32]) -> Vec<u8> {
        let sum = |terms: &Vec<u32>| {
            terms
                .iter()
                .map(|&term| weights[term as usize])
                .sum::<f32>()
        };
        let logits = self
            .terms
            .iter()
            .map(sum)
            .chain(weights[..LOCATION_FEATURES].iter().copied());
        // -128 is reserved for an impossible move.
        logits
            .map(|logit| (logit * STEPS_PER_LOGIT).round().max(-127.0) as i8 as u8)
            .collect()
    }

    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<PolicySample> {
        let patterns = PatternModel::from_bytes(exported);
        let playouts = (PLAYOUTS.start + progress * (PLAYOUTS.end - PLAYOUTS.start)) as u32;
        let games = seeds.into_par_iter();
        games
            .flat_map_iter(|seed| self_play::game(&patterns, playouts, seed))
            .collect()
    }

    /// The loss is the cross-entropy between the search's visits and a softmax over the empty
    /// cells.
    fn learn(&self, weights: &[f32], sample: &PolicySample, gradient: &mut [f32]) -> f32 {
        let odds_of = |target: &MoveTarget| {
            libm::expf(
                self.terms_of(&target.features)
                    .map(|term| weights[term])
                    .sum(),
            )
        };
        let odds: Vec<f32> = sample.iter().map(odds_of).collect();
        let total: f32 = odds.iter().sum();
        let mut loss = 0.0;
        for (target, odds) in sample.iter().zip(odds) {
            let probability = odds / total;
            for term in self.terms_of(&target.features) {
                gradient[term] += probability - target.visit_fraction;
            }
            if target.visit_fraction > 0.0 {
                loss -= target.visit_fraction * libm::logf(probability);
            }
        }
        loss
    }
}
