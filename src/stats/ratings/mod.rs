//! Joint Elo ratings from the pairings of a round robin, or from tables of more than two players.

mod fit;
mod matrix;
pub mod replicated;
#[cfg(test)]
mod table_tests;
pub mod tables;
#[cfg(test)]
mod tests;

use super::elo;
use super::interval::{Estimate, Interval};

/// The search for a bound covers ratings up to this size, which no real result approaches.
const MAX_RATING: f64 = 1e6;
/// Enough halvings of the range of ratings to leave an error below 10⁻¹¹.
const BISECTION_STEPS: usize = 60;

/// The results of the pairs of games between two players.
#[derive(Clone)]
pub struct PairingScores {
    /// The indices of the two players.
    pub players: [usize; 2],
    /// The number of pairs of games.
    pub count: u64,
    /// The first player's mean score, from 0 to 1.
    pub score: f64,
    /// The first player's score in each trial, NaN for a missing trial, or empty if the scores are
    /// not known. All pairings have the same opening in the same trial.
    pub scores: Vec<f32>,
    /// The number of different pairs, if the others only repeat them.
    pub distinct: Option<u64>,
}

/// Rates each player. The ratings are relative to `anchor` if that player has a rating, and
/// otherwise to their mean.
///
/// Finite ratings exist only within a group in which every player has scored against the rest, and
/// only the largest such group is rated. A player who won or lost every game against that group
/// gets a one-sided bound.
pub fn rate(players: usize, pairings: &[PairingScores], anchor: Option<usize>) -> Vec<Estimate> {
    rate_by(players, pairings, anchor, 2, |group, anchor_index| {
        fit::ratings(group, pairings, anchor_index)
    })
}

/// Rates each player as [`rate`] describes, from the pairings at tables of so many `seats`.
/// `fit_group` rates a group that has finite ratings, given the anchor's index in that group.
fn rate_by(
    players: usize,
    pairings: &[PairingScores],
    anchor: Option<usize>,
    seats: usize,
    fit_group: impl FnOnce(&[usize], Option<usize>) -> Vec<Estimate>,
) -> Vec<Estimate> {
    let group = rated_group(players, pairings, anchor);
    let mut ratings = vec![Estimate::default(); players];
    let anchor_index = group.iter().position(|&player| Some(player) == anchor);
    for (&player, rating) in group.iter().zip(fit_group(&group, anchor_index)) {
        ratings[player] = rating;
    }
    let rated = ratings.clone();
    for player in (0..players).filter(|player| !group.contains(player)) {
        ratings[player] = sweep_bound(player, pairings, &rated, seats);
    }
    // With only two players and no anchor, neither is the reference, so each gets half the bound.
    if let ([one], 2, None) = (&group[..], players, anchor_index) {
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

/// The players who get finite ratings: the largest strongly connected group. Ties go to the group
/// with the anchor, and then to one that is neither at the very top nor at the very bottom.
fn rated_group(players: usize, pairings: &[PairingScores], anchor: Option<usize>) -> Vec<usize> {
    let reaches = has_scored_against(players, pairings);
    let group = |one: usize| -> Vec<usize> {
        (0..players)
            .filter(|&other| reaches[one][other] && reaches[other][one])
            .collect()
    };
    let preference = |group: &Vec<usize>| {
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
        .max_by_key(preference)
        .unwrap_or_default()
}

/// For each two players, whether the first has scored against the second, directly or through a
/// chain of other players. This is the transitive closure, by Warshall's algorithm.
fn has_scored_against(players: usize, pairings: &[PairingScores]) -> Vec<Vec<bool>> {
    let mut reaches: Vec<Vec<bool>> = (0..players)
        .map(|one| (0..players).map(|other| one == other).collect())
        .collect();
    for pairing in pairings {
        let [a, b] = pairing.players;
        reaches[a][b] |= pairing.score > 0.0;
        reaches[b][a] |= pairing.score < 1.0;
    }
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            for (reached, onward) in row.iter_mut().zip(&onward) {
                *reached |= onward;
            }
        }
    }
    reaches
}

/// One player's games against a rated opponent.
struct RatedOpponent {
    rating: f64,
    pairs: u64,
    /// Whether the player, not the opponent, won the games.
    has_won: bool,
}

impl RatedOpponent {
    /// The opponent of `player` in `pairing`, if `player` is in it and the opponent has a rating.
    fn in_pairing(player: usize, pairing: &PairingScores, rated: &[Estimate]) -> Option<Self> {
        let seat = pairing.players.iter().position(|&other| other == player)?;
        Some(Self {
            rating: rated[pairing.players[1 - seat]].value?,
            pairs: pairing.distinct.unwrap_or(pairing.count),
            has_won: (pairing.score > 0.5) == (seat == 0),
        })
    }
}

/// The one-sided bound for a player who won or lost every game against the `rated` players: the
/// rating whose expected score is the end of Wilson's interval.
fn sweep_bound(
    player: usize,
    pairings: &[PairingScores],
    rated: &[Estimate],
    seats: usize,
) -> Estimate {
    let opponents: Vec<RatedOpponent> = pairings
        .iter()
        .filter_map(|pairing| RatedOpponent::in_pairing(player, pairing, rated))
        .collect();
    let Some(&RatedOpponent { has_won, .. }) = opponents.first() else {
        return Estimate::default();
    };
    let pairs: u64 = opponents.iter().map(|opponent| opponent.pairs).sum();
    // One trial meets all the others at its table, and is only one piece of evidence.
    let trials = pairs.div_ceil(seats as u64 - 1);
    let interval = Interval::of_share(f64::from(has_won), trials);
    let share = if has_won { interval.low } else { interval.high };
    let points = share * pairs as f64;
    let mut low = -MAX_RATING;
    let mut high = MAX_RATING;
    for _ in 0..BISECTION_STEPS {
        let middle = low.midpoint(high);
        let expected: f64 = opponents
            .iter()
            .map(|opponent| opponent.pairs as f64 * elo::expected(middle - opponent.rating))
            .sum();
        if expected > points {
            high = middle;
        } else {
            low = middle;
        }
    }
    Estimate {
        value: None,
        low: has_won.then_some(low),
        high: (!has_won).then_some(low),
    }
}
