//! Joint Elo ratings from games of more than two players.
//!
//! A game is read as a result between each two of its players: ahead, level or behind. The ratings
//! are the Bradley-Terry fit to those results, so a lead means what it does between two players.
//! The results within a trial are far from independent, since they come from the same games on the
//! same seed. The sandwich intervals therefore take a whole trial as one observation.

use itertools::Itertools;

use super::fit::{Fit, MIN_TRIALS_FOR_VARIANCE, nonzero_variance};
use super::matrix::{self, Matrix};
use super::replicated::Pairing;
use super::{PairingScores, rate_by};
use crate::stats::elo;
use crate::stats::interval::{Estimate, t_quantile};

/// Each two of the positions at a table, in the order in which their scores are listed.
pub fn pairs(seats: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..seats).flat_map(move |first| (first + 1..seats).map(move |second| [first, second]))
}

/// The trials of one set of players. Trials must be independent, within a table and between tables.
#[derive(Clone)]
pub struct TableScores {
    /// The index of the player in each position.
    players: Vec<usize>,
    trials: u64,
    /// For each of the [`pairs`], the share of games in which the first finished ahead of the
    /// second, with a half for a tie.
    means: Vec<f64>,
    /// The sums of the products of the positions' points, about their means. It is `None` if the
    /// single trials are not known.
    scatter: Option<Matrix>,
}

impl TableScores {
    /// A table with no trials yet.
    pub fn new(players: Vec<usize>) -> Self {
        Self {
            trials: 0,
            means: vec![0.0; pairs(players.len()).count()],
            scatter: Some(matrix::zeros(players.len())),
            players,
        }
    }

    /// A table of which only the mean score of each of the [`pairs`] is known.
    pub fn from_means(players: Vec<usize>, trials: u64, means: Vec<f64>) -> Self {
        Self {
            players,
            trials,
            means,
            scatter: None,
        }
    }

    /// Adds a trial, given its score for each of the [`pairs`]. This is Welford's update.
    pub fn add_trial(&mut self, scores: &[f64]) {
        self.trials += 1;
        let trials = self.trials as f64;
        let mut surplus = vec![0.0; self.players.len()];
        for (pair, [first, second]) in pairs(self.players.len()).enumerate() {
            let deviation = scores[pair] - self.means[pair];
            self.means[pair] += deviation / trials;
            surplus[first] += deviation;
            surplus[second] -= deviation;
        }
        if let Some(scatter) = &mut self.scatter {
            for (row, own) in scatter.iter_mut().zip(&surplus) {
                for (sum, other) in row.iter_mut().zip(&surplus) {
                    *sum += own * other * (trials - 1.0) / trials;
                }
            }
        }
    }

    /// The results between each two of the table's players. There are none without a trial.
    pub fn pairings(&self) -> Vec<PairingScores> {
        if self.trials == 0 {
            return Vec::new();
        }
        pairs(self.players.len())
            .zip(&self.means)
            .map(|(positions, &score)| PairingScores {
                players: positions.map(|position| self.players[position]),
                count: self.trials,
                score,
                scores: Vec::new(),
                distinct: None,
            })
            .collect()
    }

    /// Adds the products of the trials' residuals to `covariance`. Results against a player outside
    /// the `group` are the same in every trial, and so leave no residual.
    fn add_residuals(&self, group: &[usize], ratings: &[f64], covariance: &mut Matrix) {
        let indices: Vec<Option<usize>> = self
            .players
            .iter()
            .map(|player| group.binary_search(player).ok())
            .collect();
        let mut mean_residuals = vec![0.0; indices.len()];
        for ([first, second], mean) in pairs(indices.len()).zip(&self.means) {
            if let (Some(a), Some(b)) = (indices[first], indices[second]) {
                let residual = mean - elo::expected(ratings[a] - ratings[b]);
                mean_residuals[first] += residual;
                mean_residuals[second] -= residual;
            }
        }
        for (first, second) in (0..indices.len()).cartesian_product(0..indices.len()) {
            if let (Some(a), Some(b), Some(scatter)) =
                (indices[first], indices[second], &self.scatter)
            {
                let of_means = self.trials as f64 * mean_residuals[first] * mean_residuals[second];
                covariance[a][b] += scatter[first][second] + of_means;
            }
        }
    }
}

impl Pairing for TableScores {
    fn count_once(&mut self) {
        self.trials = self.trials.min(1);
        self.scatter = None;
    }
}

/// Rates each player, as [`rate`](super::rate) does for two seats. All `tables` are of one size.
pub fn rate(players: usize, tables: &[TableScores], anchor: Option<usize>) -> Vec<Estimate> {
    let pairings: Vec<PairingScores> = tables.iter().flat_map(TableScores::pairings).collect();
    if pairings.is_empty() {
        return vec![Estimate::default(); players];
    }
    let seats = tables[0].players.len();
    rate_by(players, &pairings, anchor, seats, |group, anchor_index| {
        with_intervals(&Fit::new(group, &pairings), group, tables, anchor_index)
    })
}

/// The fitted ratings of `group`, with their intervals. `anchor` is an index into the group.
fn with_intervals(
    fit: &Fit,
    group: &[usize],
    tables: &[TableScores],
    anchor: Option<usize>,
) -> Vec<Estimate> {
    let seats = tables[0].players.len() as f64;
    let mut observed = matrix::zeros(group.len());
    for table in tables {
        table.add_residuals(group, &fit.ratings, &mut observed);
    }
    let has_single_trials = tables.iter().all(|table| table.scatter.is_some());
    // A trial gives `seats - 1` free numbers, and the fit uses up one for each player but one.
    let all_trials: u64 = tables.iter().map(|table| table.trials).sum();
    let free_share = 1.0 - (group.len() - 1) as f64 / ((seats - 1.0) * all_trials as f64);
    // The ranks of one game among equal players vary this many times as much as they would if each
    // two had a game of their own.
    let dependence = (seats + 1.0) / 3.0;

    let trials_of = |index: usize| -> u64 {
        let own = tables
            .iter()
            .filter(|table| table.players.contains(&group[index]));
        own.map(|table| table.trials).sum()
    };
    let mut estimates = Vec::new();
    for player in 0..group.len() {
        let trials = trials_of(player).min(anchor.map_or(u64::MAX, trials_of));
        // This is the variance if all the games of a trial always ended in the same order.
        let max_variance = dependence * fit.variance(player, anchor, &fit.information);
        let degrees_of_freedom = (free_share * trials as f64).round() as u64;
        if !has_single_trials || degrees_of_freedom + 1 < MIN_TRIALS_FOR_VARIANCE {
            estimates.push(fit.estimate(player, anchor, max_variance, t_quantile(u64::MAX)));
            continue;
        }
        let variance = fit.variance(player, anchor, &observed) / free_share;
        let variance = nonzero_variance(variance, max_variance);
        estimates.push(fit.estimate(player, anchor, variance, t_quantile(degrees_of_freedom)));
    }
    estimates
}
