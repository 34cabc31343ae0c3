//! Reduces measurements in several sizes to series in one.
//!
//! A bound must hold as each size grows alone, and as all grow together: V·E is linear along both
//! axes, and only the diagonal shows that it is not O(V + E).

use std::collections::BTreeMap;

use libm::{exp, log};

use super::formula::{Formula, N, Operator};
use super::least_squares::{LeastSquaresFit, solve};
use super::series::{GrowthSeries, Measurement, Noise, SeriesPoint};
use super::trend::{MIN_SIZES, MIN_SPAN};
use crate::support::digits::rounded;

/// A diagonal is looked for from this many of the smallest measurements.
const MAX_STARTS: usize = 32;
/// Sizes are rounded to whole numbers, so powers this close together count as one direction.
const POWER_RESOLUTION: f64 = 0.05;
/// Two diagonals tell two sizes apart if their powers differ by this much.
const MIN_POWER_GAP: f64 = 0.45;

/// Measurements whose sizes all follow from one number, n.
#[derive(Clone)]
pub struct Line {
    /// The sizes in terms of n, such as `v = n, e = 4n`. It is empty where there is only one size.
    pub label: String,
    pub series: GrowthSeries,
    /// The claimed curve in terms of n.
    pub(super) claimed: Option<Formula>,
    /// The index of the size that n is.
    pub axis: usize,
    /// The sizes of each measurement on the line.
    pub members: Vec<Vec<f64>>,
    /// Every size in terms of n, or nothing if the measurements form no grid.
    pub(super) path: Vec<Formula>,
}

impl Line {
    /// `members` as a series in the size at index `axis`. `path` gives every size in terms of n.
    fn new(
        members: &[&Measurement],
        axis: usize,
        path: Path,
        claimed: Option<&Formula>,
        noise: Noise,
    ) -> Line {
        let points = members
            .iter()
            .map(|measurement| measurement.at(measurement.sizes[axis]))
            .collect();
        Line {
            label: path.label,
            series: GrowthSeries::new(points, noise),
            claimed: claimed.map(|claimed| claimed.along(&path.sizes)),
            axis,
            members: members.iter().map(|member| member.sizes.clone()).collect(),
            path: path.sizes,
        }
    }
}

/// The series to judge a claim on.
pub(super) struct Lines {
    /// The lines, with any diagonal first.
    pub lines: Vec<Line>,
    /// Whether each size grows alone somewhere. If not, the lines cannot support a claim.
    pub sizes_vary_apart: bool,
}

/// How every size follows from n along a line.
struct Path {
    sizes: Vec<Formula>,
    label: String,
}

/// Finds the lines through `all`, whose sizes have these `names`.
pub(super) fn through(
    all: &[Measurement],
    names: &[&str],
    claimed: Option<&Formula>,
    noise: Noise,
) -> Lines {
    let mut all: Vec<&Measurement> = all.iter().collect();
    if names.len() == 1 {
        let path = Path {
            sizes: vec![N],
            label: String::new(),
        };
        return Lines {
            lines: vec![Line::new(&all, 0, path, claimed, noise)],
            sizes_vary_apart: true,
        };
    }
    all.retain(|measurement| {
        measurement.value.is_finite() && measurement.sizes.iter().all(|&size| size > 0.0)
    });
    let axes = (0..names.len()).map(|index| (axis(&all, index), index));
    let diagonals = diagonals(&all);
    let has_two_diagonals = diagonals.len() == 2;
    let mut lines = Vec::new();
    for (members, index) in diagonals
        .into_iter()
        .map(|members| (members, 0))
        .chain(axes)
    {
        if members.len() >= MIN_SIZES
            && members[members.len() - 1].sizes[index] >= MIN_SPAN * members[0].sizes[index]
        {
            lines.push(Line::new(
                &members,
                index,
                path(&members, index, names),
                claimed,
                noise,
            ));
        }
    }
    if lines.len() > names.len() || (has_two_diagonals && lines.len() == 2) {
        return Lines {
            lines,
            sizes_vary_apart: true,
        };
    }
    let sizes_vary_apart = (0..names.len()).all(|index| grows_alone(&all, index));
    if let Some(claimed) = claimed
        && (lines.is_empty() || sizes_vary_apart)
    {
        lines.push(against_claimed_curve(&all, claimed, noise));
    } else if lines.is_empty() {
        let path = Path {
            sizes: Vec::new(),
            label: format!("{} = n", names[0]),
        };
        lines.push(Line::new(&all, 0, path, None, noise));
    }
    Lines {
        lines,
        sizes_vary_apart,
    }
}

/// The line for measurements that form no grid. Its size is the value of the claimed curve.
fn against_claimed_curve(all: &[&Measurement], claimed: &Formula, noise: Noise) -> Line {
    let size = weighted(claimed, all).unwrap_or_else(|| claimed.clone());
    let points: Vec<SeriesPoint> = all
        .iter()
        .map(|measurement| measurement.at(exp(size.ln_at(&measurement.sizes))))
        .collect();
    Line {
        label: "n = a weighted sum of the claim's terms".to_owned(),
        series: GrowthSeries::new(points, noise),
        claimed: Some(N),
        axis: 0,
        members: Vec::new(),
        path: Vec::new(),
    }
}

/// The claimed curve with a fitted weight for each term, if the data clearly has every term.
/// Without weights, the ratio of 3V + E to V + E would look like noise.
fn weighted(claimed: &Formula, all: &[&Measurement]) -> Option<Formula> {
    /// A term is in the data if its weight is this many standard errors above 0.
    const MIN_Z_SCORE: f64 = 3.0;
    /// Keeps rounding error in exact data from passing for a term.
    const MIN_SCATTER: f64 = 1e-3;
    let terms: Vec<Formula> = claimed
        .terms()
        .into_iter()
        .filter(|term| !term.is_number())
        .collect();
    let all: Vec<_> = all
        .iter()
        .filter(|measurement| measurement.value > 0.0)
        .collect();
    if all.len() < terms.len() + MIN_SIZES {
        return None;
    }
    let column = |term: &Formula| {
        all.iter()
            .map(|measurement| exp(term.ln_at(&measurement.sizes)) / measurement.value)
            .collect()
    };
    let columns = terms
        .iter()
        .chain([&Formula::Number(1.0)])
        .map(column)
        .collect();
    let LeastSquaresFit {
        weights,
        errors,
        squared_residuals,
        ..
    } = solve(columns, vec![1.0; all.len()])?;
    let scatter = (squared_residuals / (all.len() - weights.len()) as f64)
        .sqrt()
        .max(MIN_SCATTER);
    let heaviest = weights[..terms.len()].iter().copied().fold(0.0, f64::max);
    let mut weighted_terms = Vec::new();
    for (index, term) in terms.into_iter().enumerate() {
        let is_in_data = weights[index] > MIN_Z_SCORE * errors[index] * scatter;
        if !is_in_data {
            return None;
        }
        weighted_terms.push(Formula::Number(weights[index] / heaviest).times(term));
    }
    weighted_terms
        .into_iter()
        .reduce(|sum, term| sum.join(Operator::Plus, term))
}

/// The measurements along one size, with the other sizes at their smallest so that they hide least.
fn axis<'a>(all: &[&'a Measurement], index: usize) -> Vec<&'a Measurement> {
    let mut rows: BTreeMap<Vec<u64>, Vec<&Measurement>> = BTreeMap::new();
    for measurement in all {
        let others = measurement
            .sizes
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        rows.entry(others.map(|(_, size)| size.to_bits()).collect())
            .or_default()
            .push(measurement);
    }
    longest(rows.into_values(), index)
}

/// The longest diagonal and, if two sizes lie wholly on it and one other, that other too. Sparse and
/// dense graphs make such a pair: E is tied to V, so neither can grow far alone.
fn diagonals<'a>(all: &[&'a Measurement]) -> Vec<Vec<&'a Measurement>> {
    let first = diagonal(all);
    let mut rest = all.to_vec();
    rest.retain(|measurement| !first.contains(measurement));
    let second = diagonal(&rest);
    let is_pair =
        second.len() == rest.len() && second.len() >= MIN_SIZES && second[0].sizes.len() == 2;
    let direction = |line: &[&Measurement]| powers(line[0], line[line.len() - 1], 0).sum::<f64>();
    if is_pair && (direction(&first) - direction(&second)).abs() > MIN_POWER_GAP {
        vec![first, second]
    } else {
        vec![first]
    }
}

/// The most measurements on a straight line of a log-log plot along which every size grows.
fn diagonal<'a>(all: &[&'a Measurement]) -> Vec<&'a Measurement> {
    let mut starts = all.to_vec();
    let volume = |measurement: &Measurement| measurement.sizes.iter().product::<f64>();
    starts.sort_by(|a, b| volume(a).total_cmp(&volume(b)));
    let from = |start: &&'a Measurement| {
        let mut rays: BTreeMap<Vec<i64>, Vec<&Measurement>> = BTreeMap::new();
        for measurement in all.iter().filter(|measurement| {
            measurement
                .sizes
                .iter()
                .zip(&start.sizes)
                .all(|(a, b)| a > b)
        }) {
            let direction = powers(start, measurement, 0)
                .map(|power| (power / POWER_RESOLUTION).round() as i64);
            rays.entry(direction.collect())
                .or_insert_with(|| vec![start])
                .push(measurement);
        }
        rays.into_values()
    };
    longest(starts.iter().take(MAX_STARTS).flat_map(from), 0)
}

fn longest<'a>(
    lines: impl Iterator<Item = Vec<&'a Measurement>>,
    index: usize,
) -> Vec<&'a Measurement> {
    let mut line = lines
        .min_by_key(|line| std::cmp::Reverse(line.len()))
        .unwrap_or_default();
    line.sort_by(|a, b| a.sizes[index].total_cmp(&b.sizes[index]));
    line
}

/// The power of the size at `index` that each size grows as, between two measurements.
fn powers(from: &Measurement, to: &Measurement, index: usize) -> impl Iterator<Item = f64> {
    let growth = |size: usize| log(to.sizes[size]) - log(from.sizes[size]);
    (0..from.sizes.len()).map(move |size| growth(size) / growth(index))
}

/// Each size of `line` in terms of the one at `index`.
fn path(line: &[&Measurement], index: usize, names: &[&str]) -> Path {
    let first = line[0];
    let last = line[line.len() - 1];
    let mut sizes = Vec::new();
    let mut labels = Vec::new();
    for (size, power) in powers(first, last, index).enumerate() {
        let nearest_half = (2.0 * power).round() / 2.0;
        let is_half = (power - nearest_half).abs() < POWER_RESOLUTION / 2.0 && nearest_half > 0.0;
        let power = if is_half { nearest_half } else { power };
        let factor = exp(log(last.sizes[size]) - power * log(last.sizes[index]));
        let number = rounded(factor, 3);
        let number = if number == "1" && power != 0.0 {
            ""
        } else {
            &number
        };
        let (formula, words) = match power {
            0.0 => (Formula::Number(factor), String::new()),
            1.0 => (Formula::Number(factor).times(N), "n".to_owned()),
            _ => (
                Formula::Number(factor).times(N.pow(power)),
                format!("n^{}", rounded(power, 3)),
            ),
        };
        sizes.push(formula);
        labels.push(format!("{} = {number}{words}", names[size]));
    }
    Path {
        sizes,
        label: labels.join(", "),
    }
}

/// Whether somewhere this size grows well beyond another measurement's while no other size grows.
fn grows_alone(all: &[&Measurement], index: usize) -> bool {
    /// Pairs are compared, so a larger table is sampled.
    const MAX_COMPARED: usize = 2_000;
    let sample = || all.iter().step_by(all.len().div_ceil(MAX_COMPARED).max(1));
    let is_beyond = |a: &Measurement, b: &Measurement| {
        let mut pairs = a.sizes.iter().zip(&b.sizes).enumerate();
        pairs.all(|(size, (a, b))| {
            if size == index {
                *a >= MIN_SPAN * b
            } else {
                a <= b
            }
        })
    };
    sample().any(|a| sample().any(|b| is_beyond(a, b)))
}
