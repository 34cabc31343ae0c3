//! Hex: the patterns learn which moves the searches of their own games favoured.

mod self_play;
mod terms;

use std::ops::Range;

use ludometer::Stream;
use ludometer::games::hex::expert::patterns::{Clues, HINTS, Patterns, STEPS_PER_LOGIT};
use rayon::prelude::*;

use crate::generations::{Learner, Schedule};
use self_play::Sample;
use terms::WEIGHTS;

/// For each move, rising through the generations.
const PLAYOUTS: Range<f32> = 300.0..1_500.0;

pub struct Hex {
    /// The weights to sum for each pattern, and then for each reply.
    terms: Vec<Vec<u32>>,
}

impl Hex {
    pub fn new() -> Self {
        Self {
            terms: terms::of_every_pattern(),
        }
    }

    fn terms_of(&self, clues: &Clues) -> impl Iterator<Item = usize> {
        let terms = self.terms[clues.pattern as usize]
            .iter()
            .map(|&term| term as usize);
        terms.chain(clues.hints.map(usize::from))
    }
}

impl Learner for Hex {
    type Sample = Sample;

    const SCHEDULE: Schedule = Schedule {
        generations: 20,
        games: 250,
        batch: 512,
        first_rate: 0.01,
        decay: 0.05,
    };

    fn first_weights(&self, _: &mut Stream) -> Vec<f32> {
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
            .chain(weights[..HINTS].iter().copied());
        logits
            .map(|logit| (logit * STEPS_PER_LOGIT).round().max(-127.0) as i8 as u8)
            .collect()
    }

    fn play(&self, exported: &[u8], seeds: Range<u64>, progress: f32) -> Vec<Sample> {
        let patterns = Patterns::from_bytes(exported);
        let playouts = (PLAYOUTS.start + progress * (PLAYOUTS.end - PLAYOUTS.start)) as u32;
        let games = seeds.into_par_iter();
        games
            .flat_map_iter(|seed| self_play::game(&patterns, playouts, seed))
            .collect()
    }

    /// By the cross-entropy of a softmax over the empty cells.
    fn learn(&self, weights: &[f32], sample: &Sample, gradient: &mut [f32]) -> f32 {
        let odds = |clues| libm::expf(self.terms_of(clues).map(|term| weights[term]).sum());
        let odds: Vec<f32> = sample.iter().map(|(clues, _)| odds(clues)).collect();
        let (total, mut loss) = (odds.iter().sum::<f32>(), 0.0);
        for ((clues, share), odds) in sample.iter().zip(odds) {
            self.terms_of(clues)
                .for_each(|term| gradient[term] += odds / total - share);
            if *share > 0.0 {
                loss -= share * libm::logf(odds / total);
            }
        }
        loss
    }
}
