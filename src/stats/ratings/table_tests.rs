//! Seeded simulations of games among several players, whose true ratings are known.

use std::f64::consts::LN_10;

use super::tables::{TableScores, pairs, rate};
use crate::stats::interval::{Estimate, Interval};
use crate::stats::{elo, table_sample};
use crate::support::random::Stream;

/// A game in which each player's performance is its rating plus Gumbel noise. The chance that one
/// player finishes ahead of another is then exactly what their Elo difference says.
struct Simulation {
    ratings: Vec<f64>,
    seats: usize,
    trials: u64,
    /// The chance that a player's luck in a game is the same as in the trial's previous game.
    shared_luck: f64,
    /// The chance that a game is a tie among all its players.
    ties: f64,
}

impl Simulation {
    /// Players whose ratings are `gap` apart, with a mean of 0.
    fn new(players: usize, gap: f64, seats: usize, trials: u64) -> Self {
        let middle = (players - 1) as f64 / 2.0;
        Self {
            ratings: (0..players)
                .map(|player| gap * (player as f64 - middle))
                .collect(),
            seats,
            trials,
            shared_luck: 0.5,
            ties: 0.0,
        }
    }

    fn trial(&self, table: &[usize], stream: &mut Stream) -> Vec<f64> {
        let mut scores = vec![0.0; pairs(self.seats).count()];
        let mut performances = vec![0.0; self.seats];
        for game in 0..self.seats {
            for (performance, &player) in performances.iter_mut().zip(table) {
                if game == 0 || stream.unit() >= self.shared_luck {
                    let gumbel = -libm::log(-libm::log(stream.unit()));
                    *performance = self.ratings[player] * LN_10 / 400.0 + gumbel;
                }
            }
            let is_tie = stream.unit() < self.ties;
            for (score, [first, second]) in scores.iter_mut().zip(pairs(self.seats)) {
                let is_ahead = performances[first] > performances[second];
                *score += if is_tie { 0.5 } else { f64::from(is_ahead) };
            }
        }
        scores
            .iter()
            .map(|score| score / self.seats as f64)
            .collect()
    }

    /// The share of intervals that hold the true rating, over `runs` runs.
    fn coverage(&self, runs: u64, anchor: Option<usize>) -> f64 {
        let players = self.ratings.len();
        let design = table_sample::choose(players, self.seats);
        let origin = anchor.map_or(0.0, |anchor| self.ratings[anchor]);
        let mut stream = Stream::new(1);
        let mut covered = 0;
        let mut intervals = 0;
        for _ in 0..runs {
            let mut tables = Vec::new();
            for table in &design {
                let mut scores = TableScores::new(table.clone());
                for _ in 0..self.trials {
                    scores.add_trial(&self.trial(table, &mut stream));
                }
                tables.push(scores);
            }
            for (player, rating) in rate(players, &tables, anchor).into_iter().enumerate() {
                if Some(player) != anchor {
                    intervals += 1;
                    covered += u32::from(holds(rating, self.ratings[player] - origin));
                }
            }
        }
        f64::from(covered) / f64::from(intervals)
    }
}

fn holds(estimate: Estimate, truth: f64) -> bool {
    estimate.low.is_none_or(|low| low <= truth) && estimate.high.is_none_or(|high| truth <= high)
}

#[test]
#[expect(clippy::print_stdout, reason = "the docs quote these figures")]
fn intervals_cover_the_true_ratings_95_times_in_100() {
    let same_luck = Simulation {
        shared_luck: 1.0,
        ..Simulation::new(4, 80.0, 4, 40)
    };
    let mostly_ties = Simulation {
        ties: 0.7,
        ..Simulation::new(4, 0.0, 3, 20)
    };
    let cases = [
        ("one table", Simulation::new(3, 100.0, 3, 50), 1_000, None),
        ("few trials", Simulation::new(3, 100.0, 3, 8), 1_000, None),
        ("an anchor", Simulation::new(5, 60.0, 3, 10), 600, Some(0)),
        ("wide gaps", Simulation::new(4, 300.0, 3, 30), 600, None),
        ("eight seats", Simulation::new(8, 40.0, 8, 20), 400, None),
        ("sampled tables", Simulation::new(16, 25.0, 5, 1), 150, None),
        ("the same luck in every rotation", same_luck, 600, None),
        ("mostly ties", mostly_ties, 600, None),
    ];
    for (name, simulation, runs, anchor) in cases {
        let coverage = simulation.coverage(runs, anchor);
        println!("{name}: {coverage:.3}");
        assert!((0.93..0.97).contains(&coverage), "{name}: {coverage}");
    }
}

#[test]
fn too_few_trials_to_show_their_spread_still_cover() {
    let simulation = Simulation {
        shared_luck: 1.0,
        ..Simulation::new(6, 30.0, 6, 3)
    };
    let coverage = simulation.coverage(500, None);
    assert!(coverage > 0.93, "{coverage}");
}

fn table_of(trials: &[[f64; 3]], copies: usize) -> [TableScores; 1] {
    let mut table = TableScores::new(vec![0, 1, 2]);
    for scores in trials.repeat(copies) {
        table.add_trial(&scores);
    }
    [table]
}

#[test]
fn a_player_who_wins_everything_has_a_bound_that_counts_each_trial_once() {
    let ratings = rate(3, &table_of(&[[1.0, 1.0, 1.0], [1.0, 1.0, 0.0]], 10), None);
    let bound = elo::lead(Interval::of_share(1.0, 20).low).unwrap();
    assert_eq!((ratings[0].value, ratings[0].high), (None, None));
    assert!((ratings[0].low.unwrap() - bound).abs() < 1e-6);
    assert!(ratings[1].value.unwrap().abs() < 1e-6 && ratings[1].high > Some(50.0));
}

#[test]
fn a_player_who_loses_everything_leaves_the_others_their_lead() {
    let trials = [[1.0, 1.0, 1.0], [0.5, 1.0, 1.0]];
    let ratings = rate(3, &table_of(&trials, 10), Some(1));
    assert!((ratings[0].value.unwrap() - 400.0 * 3f64.log10()).abs() < 1e-6);
    assert!(ratings[2].value.is_none() && ratings[2].high < Some(-100.0));
}

#[test]
fn games_that_are_all_ties_claim_no_certainty() {
    for rating in rate(3, &table_of(&[[0.5; 3]], 20), None) {
        assert!(rating.value == Some(0.0) && rating.high > Some(50.0));
    }
}
