//! Fits maximum-likelihood (Bradley-Terry) ratings to a group of players, with sandwich intervals.

use std::f64::consts::LN_10;

use super::PairingScores;
use super::matrix::{self, Matrix};
use crate::stats::elo;
use crate::stats::interval::{Estimate, Interval, t_quantile};

/// The Elo points in one unit of log-odds.
const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The limit on the steps of Newton's method, in case it does not converge.
const MAX_NEWTON_STEPS: usize = 200;
/// Fewer trials than this estimate their own variance too poorly.
pub const MIN_TRIALS_FOR_VARIANCE: u64 = 5;

/// Newton's method stops once no rating moves by this much, in log-odds.
const NEWTON_TOLERANCE: f64 = 1e-11;
/// A variance below this share of the largest possible one is 0 apart from rounding.
const MIN_VARIANCE_SHARE: f64 = 1e-9;

/// A pairing within the group, with the indices of its players in the group.
struct GroupPairing<'a> {
    indices: [usize; 2],
    pairing: &'a PairingScores,
}

/// The ratings of the players in `group`, in that order. `group` must be sorted and have finite
/// ratings, and `anchor` is an index into it.
pub fn ratings(
    group: &[usize],
    pairings: &[PairingScores],
    anchor: Option<usize>,
) -> Vec<Estimate> {
    let links = within_group(group, pairings);
    let fit = Fit::of_links(group.len(), &links);
    let (observed, trials) = empirical_covariance(&links, &fit.ratings);
    let assumed = max_covariance(
        links.iter().filter(|link| !link.has_usable_variance()),
        &fit.ratings,
    );
    let quantile = t_quantile(if trials > 1 { trials - 1 } else { u64::MAX });
    let mut estimates = Vec::new();
    for player in 0..group.len() {
        let variance_under = |covariance| fit.variance(player, anchor, covariance);
        let variance = nonzero_variance(
            variance_under(&observed) + variance_under(&assumed),
            variance_under(&fit.information),
        );
        estimates.push(fit.estimate(player, anchor, variance, quantile));
    }
    estimates
}

/// The `observed` variance, or `max` if that is 0. If all trials had the same result, their
/// variance of 0 would claim false certainty.
pub fn nonzero_variance(observed: f64, max: f64) -> f64 {
    if observed < MIN_VARIANCE_SHARE * max {
        max
    } else {
        observed
    }
}

fn within_group<'a>(group: &[usize], pairings: &'a [PairingScores]) -> Vec<GroupPairing<'a>> {
    let mut links = Vec::new();
    for pairing in pairings {
        if let [Ok(a), Ok(b)] = pairing.players.map(|player| group.binary_search(&player)) {
            links.push(GroupPairing {
                indices: [a, b],
                pairing,
            });
        }
    }
    links
}

/// The likeliest ratings of a group. Players are given by their indices in the group.
pub struct Fit {
    /// The ratings, whose mean is 0.
    pub ratings: Vec<f64>,
    /// The covariance of the players' surplus points if every distinct result were an independent
    /// win or loss.
    pub information: Matrix,
    /// How far each rating moves, in log-odds, for a surplus point of each player.
    inverse: Matrix,
}

impl Fit {
    /// Fits the players in `group`, which must be sorted and have finite ratings.
    pub fn new(group: &[usize], pairings: &[PairingScores]) -> Self {
        Self::of_links(group.len(), &within_group(group, pairings))
    }

    fn of_links(players: usize, links: &[GroupPairing]) -> Self {
        let (ratings, inverse) = solve(players, links);
        Self {
            information: max_covariance(links.iter(), &ratings),
            ratings,
            inverse,
        }
    }

    /// The variance of a player's rating in log-odds, given the `covariance` of the surplus points.
    pub fn variance(&self, player: usize, anchor: Option<usize>, covariance: &Matrix) -> f64 {
        let anchor_entry =
            |column: usize| anchor.map_or(0.0, |anchor| self.inverse[anchor][column]);
        let leverage: Vec<f64> = (0..self.ratings.len())
            .map(|column| self.inverse[player][column] - anchor_entry(column))
            .collect();
        crate::stats::dot(&leverage, &matrix::multiply(covariance, &leverage))
    }

    /// A player's rating, with an interval of `quantile` standard errors on each side.
    pub fn estimate(
        &self,
        player: usize,
        anchor: Option<usize>,
        variance: f64,
        quantile: f64,
    ) -> Estimate {
        let value = self.ratings[player] - anchor.map_or(0.0, |anchor| self.ratings[anchor]);
        let half_width = quantile * ELO_PER_LOG_ODDS * variance.max(0.0).sqrt();
        let interval = Interval {
            low: value - half_width,
            high: value + half_width,
        };
        Estimate::new(Some(value), Some(interval))
    }
}

impl GroupPairing<'_> {
    /// The first player's expected score.
    fn expected(&self, ratings: &[f64]) -> f64 {
        elo::expected(ratings[self.indices[0]] - ratings[self.indices[1]])
    }

    fn distinct_pairs(&self) -> u64 {
        self.pairing.distinct.unwrap_or(self.pairing.count)
    }

    /// How many pairs each distinct one stands for.
    fn copies(&self) -> f64 {
        self.pairing.count as f64 / self.distinct_pairs() as f64
    }

    /// The scores by trial, without the later trials that only repeat earlier ones.
    fn distinct_scores(&self) -> &[f32] {
        let scores = &self.pairing.scores;
        match self.pairing.distinct {
            Some(distinct) => &scores[..scores.len().min(distinct as usize)],
            None => scores,
        }
    }

    /// Whether there are enough known scores to estimate their variance.
    fn has_usable_variance(&self) -> bool {
        !self.pairing.scores.is_empty() && self.distinct_pairs() >= MIN_TRIALS_FOR_VARIANCE
    }
}

/// Maximises the likelihood by Newton's method. Returns ratings whose mean is 0, and the
/// pseudo-inverse of their information matrix.
fn solve(players: usize, links: &[GroupPairing]) -> (Vec<f64>, Matrix) {
    let mut ratings = vec![0.0; players];
    let mut inverse = Matrix::new();
    for _ in 0..MAX_NEWTON_STEPS {
        let mut surplus = vec![0.0; players];
        let mut information = matrix::zeros(players);
        for link in links {
            let [a, b] = link.indices;
            let pairing = link.pairing;
            let expected = link.expected(&ratings);
            let pairs = pairing.count as f64;
            surplus[a] += pairs * (pairing.score - expected);
            surplus[b] -= pairs * (pairing.score - expected);
            matrix::add_edge(
                &mut information,
                [a, b],
                pairs * expected * (1.0 - expected),
            );
        }
        inverse = matrix::pseudo_inverse(information);
        let steps = matrix::multiply(&inverse, &surplus);
        // A long step can overshoot, so it is limited to one unit of log-odds.
        let longest = steps
            .iter()
            .fold(0.0, |longest, step| step.abs().max(longest));
        let scale = ELO_PER_LOG_ODDS / longest.max(1.0);
        for (rating, step) in ratings.iter_mut().zip(&steps) {
            *rating += scale * step;
        }
        if longest < NEWTON_TOLERANCE {
            break;
        }
    }
    (ratings, inverse)
}

/// The covariance of the players' surplus points, and the number of trials that it comes from.
/// Pairings share their openings, so the residuals of a trial are summed before they are squared.
fn empirical_covariance(links: &[GroupPairing], ratings: &[f64]) -> (Matrix, u64) {
    let known: Vec<_> = links
        .iter()
        .filter(|link| link.has_usable_variance())
        .map(|link| (link, link.expected(ratings), link.distinct_scores()))
        .collect();
    let trials = known
        .iter()
        .map(|(_, _, scores)| scores.len())
        .max()
        .unwrap_or(0);
    let mut covariance = matrix::zeros(ratings.len());
    let correction = trials as f64 / (trials as f64 - 1.0);
    for trial in 0..trials {
        let mut residuals = vec![0.0; ratings.len()];
        for (link, expected, scores) in &known {
            if let Some(&score) = scores.get(trial).filter(|score| !score.is_nan()) {
                let residual = link.copies() * (f64::from(score) - expected);
                residuals[link.indices[0]] += residual;
                residuals[link.indices[1]] -= residual;
            }
        }
        for (row, own) in covariance.iter_mut().zip(&residuals) {
            for (sum, other) in row.iter_mut().zip(&residuals) {
                *sum += correction * own * other;
            }
        }
    }
    (covariance, trials as u64)
}

/// The largest covariance that the players' surplus points could have, which arises if every pair
/// of games ends 2–0 or 0–2.
fn max_covariance<'a>(
    links: impl Iterator<Item = &'a GroupPairing<'a>>,
    ratings: &[f64],
) -> Matrix {
    let mut covariance = matrix::zeros(ratings.len());
    for link in links {
        let expected = link.expected(ratings);
        let pairs = link.pairing.count as f64;
        matrix::add_edge(
            &mut covariance,
            link.indices,
            link.copies() * pairs * expected * (1.0 - expected),
        );
    }
    covariance
}
