//! Finds the worst of several cases of one algorithm, such as sorted and random input.

use std::cmp::Ordering;

use super::analysis::Growth;
use super::finding::Finding;
use super::formula::Formula;
use super::lines::Line;

/// A case that costs less than this share of the costliest is ranked by the lowest curve that it
/// may follow. A few steps of noise in a cheap case then cannot make it the worst.
const MIN_RIVAL_SHARE: f64 = 0.5;
/// Two exponentials whose bases are within this factor are ranked by their cost.
const MAX_EQUAL_BASE_RATIO: f64 = 1.05;

/// How high one case ranks.
struct Rank<'a> {
    /// The case refutes the claim by growing faster.
    exceeds_claim: bool,
    /// The case is the costliest, and shows no curve. It might then follow any.
    is_unbounded: bool,
    curve: Option<&'a Formula>,
    cost: f64,
}

/// The index of the case that grows fastest or, of those that grow equally, costs most. The first
/// of several equal cases wins. There must be at least one case.
pub fn worst_case(cases: &[&Finding]) -> usize {
    let lines: Vec<&(Line, Growth)> = cases.iter().map(|case| case.steepest()).collect();
    let largest_sizes = lines
        .iter()
        .filter_map(|(line, _)| line.series.points().last());
    let common_size = largest_sizes.map(|point| point.n).fold(f64::MAX, f64::min);
    let costs: Vec<f64> = lines
        .iter()
        .map(|(line, _)| cost_at(line, common_size))
        .collect();
    let max_cost = costs.iter().copied().fold(0.0, f64::max);

    let rank = |index: usize| {
        let (_, growth) = lines[index];
        let curves = growth.curves.iter().map(|curve| &curve.formula);
        Rank {
            exceeds_claim: cases[index].exceeds_claim(),
            is_unbounded: growth.curves.is_empty() && costs[index] == max_cost,
            curve: if costs[index] >= MIN_RIVAL_SHARE * max_cost {
                curves.into_iter().next()
            } else {
                curves.min_by(|a, b| a.growth_against(b))
            },
            cost: costs[index],
        }
    };
    let mut worst = 0;
    for index in 1..cases.len() {
        if compare(&rank(index), &rank(worst)).is_gt() {
            worst = index;
        }
    }
    worst
}

fn compare(a: &Rank, b: &Rank) -> Ordering {
    let by_curve = match (a.curve, b.curve) {
        (Some(a), Some(b)) if have_equal_bases(a, b) => Ordering::Equal,
        (Some(a), Some(b)) => a.growth_against(b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    };
    (a.exceeds_claim, a.is_unbounded)
        .cmp(&(b.exceeds_claim, b.is_unbounded))
        .then(by_curve)
        .then(a.cost.total_cmp(&b.cost))
}

fn have_equal_bases(a: &Formula, b: &Formula) -> bool {
    const LARGE_SIZE: f64 = 1e6;
    let ln_ratio = (a.ln_at(&[LARGE_SIZE]) - b.ln_at(&[LARGE_SIZE])) / LARGE_SIZE;
    a.is_superpolynomial()
        && b.is_superpolynomial()
        && libm::exp(ln_ratio.abs()) < MAX_EQUAL_BASE_RATIO
}

/// The value at the largest size that is not above `n`.
fn cost_at(line: &Line, n: f64) -> f64 {
    let mut points = line.series.points().iter();
    points
        .rfind(|point| point.n <= n)
        .map_or(0.0, |point| point.value)
}
