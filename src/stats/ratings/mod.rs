//! Joint Elo ratings from the pairings of a round robin.

mod fit;
mod matrix;
#[cfg(test)]
mod tests;

use super::elo;
use super::interval::{Estimate, Interval};

/// Two players, by their numbers, and their pairs of games.
pub struct Pairing {
    pub players: [usize; 2],
    pub count: u64,
    /// The first player's, from 0 to 1.
    pub score: f64,
    /// That of each trial from the first, or NaN. Every pairing has the same opening in one trial.
    /// It is empty if they are not known.
    pub scores: Vec<f32>,
    /// How many differ, if the rest are repeats.
    pub distinct: Option<u64>,
}

/// A rating for each player, with the `anchor` at 0 if it has one, and otherwise their mean.
///
/// Only the largest group in which each has scored against the rest has finite ratings. A player who
/// won or lost every game against that group has a bound.
pub fn rate(players: usize, pairings: &[Pairing], anchor: Option<usize>) -> Vec<Estimate> {
    let group = rated_group(players, pairings, anchor);
    let mut ratings = vec![Estimate::default(); players];
    let anchor_place = group.iter().position(|&player| Some(player) == anchor);
    for (&player, rating) in group
        .iter()
        .zip(fit::ratings(&group, pairings, anchor_place))
    {
        ratings[player] = rating;
    }
    let rated = ratings.clone();
    for player in (0..players).filter(|player| !group.contains(player)) {
        ratings[player] = bound(player, pairings, &rated);
    }
    // Of two players, neither is the measure of the other.
    if let ([one], 2, None) = (&group[..], players, anchor_place) {
        let Estimate { low, high, .. } = ratings[1 - one].map(|lead| lead / 2.0);
        ratings[1 - one] = Estimate {
            value: None,
            low,
            high,
        };
        ratings[*one] = Estimate {
            value: None,
            low: high,
            high: low,
        }
        .map(|lead| -lead);
    }
    ratings
}

fn rated_group(players: usize, pairings: &[Pairing], anchor: Option<usize>) -> Vec<usize> {
    // Whether one has scored against another, or against somebody who has, and so on.
    let mut reaches: Vec<Vec<bool>> = (0..players)
        .map(|one| (0..players).map(|other| one == other).collect())
        .collect();
    for &Pairing {
        players: [a, b],
        score,
        ..
    } in pairings
    {
        reaches[a][b] |= score > 0.0;
        reaches[b][a] |= score < 1.0;
    }
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(reached, onward)| *reached |= onward);
        }
    }
    let group = |one: usize| -> Vec<usize> {
        (0..players)
            .filter(|&other| reaches[one][other] && reaches[other][one])
            .collect()
    };
    let merit = |group: &Vec<usize>| {
        let one = group[0];
        let is_between = (0..players).any(|other| reaches[one][other] && other != one)
            && (0..players).any(|other| reaches[other][one] && other != one);
        (
            group.len(),
            anchor.is_some_and(|anchor| group.contains(&anchor)),
            is_between,
        )
    };
    (0..players)
        .rev()
        .map(group)
        .max_by_key(merit)
        .unwrap_or_default()
}

/// The rating at which Wilson's interval of its clean sweep against those who are `rated` ends.
fn bound(player: usize, pairings: &[Pairing], rated: &[Estimate]) -> Estimate {
    let meeting = |pairing: &Pairing| {
        let seat = pairing.players.iter().position(|&each| each == player)?;
        let has_won = (pairing.score > 0.5) == (seat == 0);
        let pairs = pairing.distinct.unwrap_or(pairing.count);
        Some((rated[pairing.players[1 - seat]].value?, pairs, has_won))
    };
    let met: Vec<(f64, u64, bool)> = pairings.iter().filter_map(meeting).collect();
    let Some(&(.., has_won)) = met.first() else {
        return Estimate::default();
    };
    let pairs: u64 = met.iter().map(|met| met.1).sum();
    let Interval { low, high } = Interval::of_share(f64::from(has_won), pairs);
    let points = if has_won { low } else { high } * pairs as f64;
    let expected = |rating: f64| -> f64 {
        met.iter()
            .map(|&(other, pairs, _)| pairs as f64 * elo::expected(rating - other))
            .sum()
    };
    let mut range = [-1e6, 1e6f64];
    for _ in 0..60 {
        let middle = range[0].midpoint(range[1]);
        range[usize::from(expected(middle) > points)] = middle;
    }
    Estimate {
        value: None,
        low: has_won.then_some(range[0]),
        high: (!has_won).then_some(range[0]),
    }
}
