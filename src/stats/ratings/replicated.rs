//! Ratings from pairings that were played once for each of a few replicates.

use std::collections::BTreeSet;

use super::PairingScores;
use crate::stats::interval::Estimate;
use crate::stats::replicates::jackknife_half_width;

/// The results of some players against each other.
pub trait Pairing: Clone {
    /// Makes the results count as one trial, repeated.
    fn count_once(&mut self);
}

impl Pairing for PairingScores {
    fn count_once(&mut self) {
        self.distinct = Some(1);
    }
}

/// Rates the players by `rate`, with intervals that also allow for the differences between
/// replicates. `replicates` has each pairing's replicate, or `None` if it is in none.
///
/// The ratings come from all the games. The jackknife over the replicates gives one error and the
/// trials another, and the two are added as independent ones.
pub fn rate_over_replicates<P: Pairing>(
    pairings: &[P],
    replicates: &[Option<String>],
    rate: impl Fn(&[P]) -> Vec<Estimate>,
) -> Vec<Estimate> {
    let mut ratings = rate(pairings);
    let values: BTreeSet<&String> = replicates.iter().flatten().collect();
    if values.is_empty() {
        return ratings;
    }
    let mut fits_without_one = Vec::new();
    for &value in &values {
        let others = pairings
            .iter()
            .zip(replicates)
            .filter(|(_, own)| own.as_ref() != Some(value));
        let others: Vec<P> = others.map(|(pairing, _)| pairing.clone()).collect();
        fits_without_one.push(rate(&others));
    }
    // A fit that rates other players has another origin, so its ratings are not comparable.
    let is_rated =
        |fit: &[Estimate]| -> Vec<bool> { fit.iter().map(|one| one.value.is_some()).collect() };
    let is_comparable = fits_without_one
        .iter()
        .all(|fit| is_rated(fit) == is_rated(&ratings));
    let cautious = rate(&as_single_pairs(pairings, replicates));
    for (player, rating) in ratings.iter_mut().enumerate() {
        let estimates: Vec<f64> = fits_without_one
            .iter()
            .filter_map(|fit| fit[player].value)
            .collect();
        *rating = match jackknife_half_width(&estimates) {
            Some(half_width) if is_comparable => rating.widened_by(half_width),
            _ => cautious[player],
        };
    }
    ratings
}

/// The pairings as if each replicate's were one pair of games, repeated. That is the least evidence
/// that it can be, and serves where the jackknife cannot, as for a player who won every game.
fn as_single_pairs<P: Pairing>(pairings: &[P], replicates: &[Option<String>]) -> Vec<P> {
    let mut pairings = pairings.to_vec();
    for (pairing, replicate) in pairings.iter_mut().zip(replicates) {
        if replicate.is_some() {
            pairing.count_once();
        }
    }
    pairings
}
