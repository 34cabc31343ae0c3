//! The likeliest ratings of a group that has finite ones, and their sandwich intervals.

use std::f64::consts::LN_10;

use super::Pairing;
use super::matrix::{self, Matrix};
use crate::stats::elo;
use crate::stats::interval::{Estimate, Interval, t_quantile};

/// Elo for each unit of log-odds.
const ELO: f64 = 400.0 / LN_10;
const MAX_STEPS: usize = 200;
/// Fewer pairs than this say too little of their own spread.
const MIN_FOR_A_SPREAD: u64 = 5;

/// A pairing within the group, with its players' places there.
struct Link<'a> {
    places: [usize; 2],
    pairing: &'a Pairing,
}

/// In the order of `group`, of which `anchor` is a place.
pub fn ratings(group: &[usize], pairings: &[Pairing], anchor: Option<usize>) -> Vec<Estimate> {
    let link = |pairing| {
        let &Pairing {
            players: [a, b], ..
        } = pairing;
        Some(Link {
            places: [group.binary_search(&a).ok()?, group.binary_search(&b).ok()?],
            pairing,
        })
    };
    let links: Vec<Link> = pairings.iter().filter_map(link).collect();
    let (ratings, inverse) = solve(group.len(), &links);
    let (seen, trials) = spread_of_trials(&links, &ratings);
    let (assumed, widest) = (
        most_spread(links.iter().filter(|link| !link.shows_spread()), &ratings),
        most_spread(links.iter(), &ratings),
    );
    let quantile = t_quantile(if trials > 1 { trials - 1 } else { u64::MAX });
    let rating = |player: usize| {
        let less_anchor = |column: usize| anchor.map_or(0.0, |anchor| inverse[anchor][column]);
        let leverage: Vec<f64> = (0..group.len())
            .map(|column| inverse[player][column] - less_anchor(column))
            .collect();
        let variance = |spread| crate::stats::dot(&leverage, &matrix::times(spread, &leverage));
        // Where all pairs ended alike, their spread says too little.
        let variance = match (variance(&seen) + variance(&assumed), variance(&widest)) {
            (found, widest) if found < 1e-9 * widest => widest,
            (found, _) => found,
        };
        let value = ratings[player] - anchor.map_or(0.0, |anchor| ratings[anchor]);
        let reach = quantile * ELO * variance.max(0.0).sqrt();
        Estimate::new(
            Some(value),
            Some(Interval {
                low: value - reach,
                high: value + reach,
            }),
        )
    };
    (0..group.len()).map(rating).collect()
}

impl Link<'_> {
    fn expected(&self, ratings: &[f64]) -> f64 {
        elo::expected(ratings[self.places[0]] - ratings[self.places[1]])
    }

    fn evidence(&self) -> u64 {
        self.pairing.distinct.unwrap_or(self.pairing.count)
    }

    /// How many pairs each distinct one stands for.
    fn copies(&self) -> f64 {
        self.pairing.count as f64 / self.evidence() as f64
    }

    fn shows_spread(&self) -> bool {
        !self.pairing.scores.is_empty() && self.evidence() >= MIN_FOR_A_SPREAD
    }
}

/// By Newton's method. Gives ratings whose mean is 0, and the inverse of their information.
fn solve(players: usize, links: &[Link]) -> (Vec<f64>, Matrix) {
    let (mut ratings, mut inverse) = (vec![0.0; players], Matrix::new());
    for _ in 0..MAX_STEPS {
        let (mut surplus, mut information) = (vec![0.0; players], matrix::zeros(players));
        for link @ &Link {
            places: [a, b],
            pairing,
        } in links
        {
            let (expected, pairs) = (link.expected(&ratings), pairing.count as f64);
            surplus[a] += pairs * (pairing.score - expected);
            surplus[b] -= pairs * (pairing.score - expected);
            matrix::link(
                &mut information,
                [a, b],
                pairs * expected * (1.0 - expected),
            );
        }
        inverse = matrix::pseudo_inverse(information);
        let steps = matrix::times(&inverse, &surplus);
        // A long step can overshoot.
        let longest = steps
            .iter()
            .fold(0.0, |longest, step| step.abs().max(longest));
        let scale = ELO / longest.max(1.0);
        ratings
            .iter_mut()
            .zip(&steps)
            .for_each(|(rating, step)| *rating += scale * step);
        if longest < 1e-11 {
            break;
        }
    }
    (ratings, inverse)
}

/// The covariance of the players' surplus points, and the number of trials that it comes from.
/// Pairings share their openings, so the residuals of a trial are summed before they are squared.
fn spread_of_trials(links: &[Link], ratings: &[f64]) -> (Matrix, u64) {
    let known = links.iter().filter(|link| link.shows_spread()).map(|link| {
        let scores = &link.pairing.scores;
        let length = link
            .pairing
            .distinct
            .map_or(usize::MAX, |distinct| distinct as usize);
        (
            link,
            link.expected(ratings),
            &scores[..length.min(scores.len())],
        )
    });
    let known: Vec<_> = known.collect();
    let trials = known.iter().map(|known| known.2.len()).max().unwrap_or(0);
    let (mut spread, correction) = (
        matrix::zeros(ratings.len()),
        trials as f64 / (trials as f64 - 1.0),
    );
    for trial in 0..trials {
        let mut residuals = vec![0.0; ratings.len()];
        for (link, expected, scores) in &known {
            if let Some(&score) = scores.get(trial).filter(|score| !score.is_nan()) {
                let residual = link.copies() * (f64::from(score) - expected);
                residuals[link.places[0]] += residual;
                residuals[link.places[1]] -= residual;
            }
        }
        for (row, own) in spread.iter_mut().zip(&residuals) {
            row.iter_mut()
                .zip(&residuals)
                .for_each(|(sum, other)| *sum += correction * own * other);
        }
    }
    (spread, trials as u64)
}

/// The same if every pair ended 2–0 or 0–2.
fn most_spread<'a>(links: impl Iterator<Item = &'a Link<'a>>, ratings: &[f64]) -> Matrix {
    let mut spread = matrix::zeros(ratings.len());
    for link in links {
        let (expected, pairs) = (link.expected(ratings), link.pairing.count as f64);
        matrix::link(
            &mut spread,
            link.places,
            link.copies() * pairs * expected * (1.0 - expected),
        );
    }
    spread
}
