//! Reduces measurements in several sizes to series in one.
//!
//! A bound must hold as each size grows alone, and as all grow together: V·E is linear along both
//! axes, and only the diagonal shows that it is not O(V + E).

use std::collections::BTreeMap;

use libm::{exp, log};

use super::formula::{Formula, N, Operator};
use super::least_squares::{Solution, solve};
use super::series::{Measurement, Noise, Point, Series};
use super::trend::{FEWEST_SIZES, LEAST_SPAN};
use crate::digits::rounded;

/// A diagonal is looked for from this many of the smallest measurements.
const MOST_STARTS: usize = 32;

/// Measurements whose sizes all follow from one number, n.
pub struct Line {
    /// Such as `v = n, e = 4n`. It is empty where there is only one size.
    pub label: String,
    pub series: Series,
    /// The claimed curve in terms of n.
    pub(super) claimed: Option<Formula>,
}

/// The lines to judge, the most telling first, and whether together they can support a claim.
pub(super) fn through(
    all: &[Measurement],
    names: &[&str],
    claimed: Option<&Formula>,
    noise: Noise,
) -> (Vec<Line>, bool) {
    let line = |members: &[&Measurement], axis: usize, path: &[Formula], label: String| Line {
        label,
        series: Series::new(members.iter().map(|each| each.at(each.sizes[axis])).collect(), noise),
        claimed: claimed.map(|claimed| claimed.along(path)),
    };
    if names.len() == 1 {
        return (vec![line(&all.iter().collect::<Vec<_>>(), 0, &[N], String::new())], true);
    }
    let all: Vec<&Measurement> = all
        .iter()
        .filter(|each| each.value.is_finite() && each.sizes.iter().all(|&size| size > 0.0))
        .collect();
    let axes = (0..names.len()).map(|index| (axis(&all, index), index));
    let found = [(diagonal(&all), 0)].into_iter().chain(axes);
    let mut lines: Vec<Line> = found
        .filter(|(members, index)| {
            members.len() >= FEWEST_SIZES
                && members[members.len() - 1].sizes[*index] >= LEAST_SPAN * members[0].sizes[*index]
        })
        .map(|(members, index)| {
            let (path, label) = path(&members, index, names);
            line(&members, index, &path, label)
        })
        .collect();
    if lines.len() > names.len() {
        return (lines, true);
    }
    let are_apart = (0..names.len()).all(|index| grows_alone(&all, index));
    if lines.is_empty() || (are_apart && claimed.is_some()) {
        // With no grid, the claimed curve itself is the size.
        let claimed =
            claimed.map(|claimed| weighted(claimed, &all).unwrap_or_else(|| claimed.clone()));
        let size = |each: &Measurement| {
            claimed.as_ref().map_or(each.sizes[0], |claimed| exp(claimed.ln_at(&each.sizes)))
        };
        let points: Vec<Point> = all.iter().map(|each| each.at(size(each))).collect();
        let label = if claimed.is_some() {
            "n = a weighted sum of the claim's terms".to_owned()
        } else {
            format!("{} = n", names[0])
        };
        let series =
            Series::new(points, if noise == Noise::Timing { noise } else { Noise::Scatter });
        lines.push(Line { label, series, claimed: claimed.map(|_| N) });
    }
    (lines, are_apart)
}

/// The curve with a weight of its own for each term, if the data clearly has them all. Otherwise
/// the ratio of 3V + E to V + E would pass for noise.
fn weighted(claimed: &Formula, all: &[&Measurement]) -> Option<Formula> {
    let terms: Vec<Formula> =
        claimed.terms().into_iter().filter(|term| !term.is_number()).collect();
    let all: Vec<_> = all.iter().filter(|each| each.value > 0.0).collect();
    let freedom = all.len().checked_sub(terms.len() + FEWEST_SIZES)? + FEWEST_SIZES - 1;
    let column =
        |term: &Formula| all.iter().map(|each| exp(term.ln_at(&each.sizes)) / each.value).collect();
    let base = Formula::Number(1.0);
    let Solution { weights, errors, misfit } =
        solve(terms.iter().chain([&base]).map(column).collect(), vec![1.0; all.len()])?;
    let scatter = (misfit / freedom as f64).sqrt().max(1e-3);
    let heaviest = weights[..terms.len()].iter().copied().fold(0.0, f64::max);
    let term = |(term, (weight, error)): (Formula, (f64, f64))| {
        (weight > 3.0 * error * scatter).then(|| Formula::Number(weight / heaviest).times(term))
    };
    let terms: Vec<Formula> =
        terms.into_iter().zip(weights.into_iter().zip(errors)).map(term).collect::<Option<_>>()?;
    terms.into_iter().reduce(|sum, term| sum.join(Operator::Plus, term))
}

/// Along one size, with the others as small as they get, since that shows its part most plainly.
fn axis<'a>(all: &[&'a Measurement], index: usize) -> Vec<&'a Measurement> {
    let mut rows: BTreeMap<Vec<u64>, Vec<&Measurement>> = BTreeMap::new();
    for each in all {
        let others = each.sizes.iter().enumerate().filter(|(other, _)| *other != index);
        rows.entry(others.map(|(_, size)| size.to_bits()).collect()).or_default().push(each);
    }
    longest(rows.into_values(), index)
}

/// The most measurements on a straight line of a log-log plot along which every size grows.
fn diagonal<'a>(all: &[&'a Measurement]) -> Vec<&'a Measurement> {
    let mut starts = all.to_vec();
    let volume = |each: &Measurement| each.sizes.iter().product::<f64>();
    starts.sort_by(|a, b| volume(a).total_cmp(&volume(b)));
    let from = |start: &&'a Measurement| {
        let mut rays: BTreeMap<Vec<i64>, Vec<&Measurement>> = BTreeMap::new();
        for each in
            all.iter().filter(|each| each.sizes.iter().zip(&start.sizes).all(|(a, b)| a > b))
        {
            // Sizes are rounded to whole numbers, so a line is only nearly straight.
            let direction = powers(start, each, 0).map(|power| (power * 20.0).round() as i64);
            rays.entry(direction.collect()).or_insert_with(|| vec![start]).push(each);
        }
        rays.into_values()
    };
    longest(starts.iter().take(MOST_STARTS).flat_map(from), 0)
}

fn longest<'a>(
    lines: impl Iterator<Item = Vec<&'a Measurement>>,
    index: usize,
) -> Vec<&'a Measurement> {
    let mut line = lines.min_by_key(|line| std::cmp::Reverse(line.len())).unwrap_or_default();
    line.sort_by(|a, b| a.sizes[index].total_cmp(&b.sizes[index]));
    line
}

/// The power of the size at `index` that each size grows as, between two measurements.
fn powers(from: &Measurement, to: &Measurement, index: usize) -> impl Iterator<Item = f64> {
    let growth = |size: usize| log(to.sizes[size]) - log(from.sizes[size]);
    (0..from.sizes.len()).map(move |size| growth(size) / growth(index))
}

/// Each size in terms of the one at `index`, as formulas and in words.
fn path(line: &[&Measurement], index: usize, names: &[&str]) -> (Vec<Formula>, String) {
    let (first, last) = (line[0], line[line.len() - 1]);
    let size = |((power, name), at_last): ((f64, &&str), &f64)| {
        let half = (2.0 * power).round() / 2.0;
        let power = if (power - half).abs() < 0.025 && half > 0.0 { half } else { power };
        let factor = exp(log(*at_last) - power * log(last.sizes[index]));
        let number = rounded(factor, 3);
        let number = if number == "1" && power != 0.0 { "" } else { &number };
        let (formula, words) = match power {
            0.0 => (Formula::Number(factor), String::new()),
            1.0 => (Formula::Number(factor).times(N), "n".to_owned()),
            _ => (Formula::Number(factor).times(N.pow(power)), format!("n^{}", rounded(power, 3))),
        };
        (formula, format!("{name} = {number}{words}"))
    };
    let (path, words): (Vec<_>, Vec<_>) =
        powers(first, last, index).zip(names).zip(&last.sizes).map(size).unzip();
    (path, words.join(", "))
}

/// Whether somewhere this size grows well beyond another measurement's while no other size grows.
fn grows_alone(all: &[&Measurement], index: usize) -> bool {
    const MOST_COMPARED: usize = 2_000;
    let sample = || all.iter().step_by(all.len().div_ceil(MOST_COMPARED).max(1));
    let is_beyond = |a: &Measurement, b: &Measurement| {
        let mut pairs = a.sizes.iter().zip(&b.sizes).enumerate();
        pairs.all(|(size, (a, b))| if size == index { *a >= LEAST_SPAN * b } else { a <= b })
    };
    sample().any(|a| sample().any(|b| is_beyond(a, b)))
}
