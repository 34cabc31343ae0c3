//! Decides which classes a series could belong to.

use std::ops::RangeInclusive;

use libm::log;

use super::class::Class;
use super::model::Fit;
use super::ranking::{Entry, Ranking};
use super::series::{Noise, Point, Series};
use super::trend;

pub(super) const FEWEST_SIZES: usize = 4;
/// The largest size is at least this multiple of the smallest, unless the values themselves grow
/// by `LEAST_RISE`, as an exponential's do over a few steps.
pub(super) const LEAST_SPAN: f64 = 4.0;
const LEAST_RISE: f64 = 20.0;
/// How many times the smallest sizes are left out, to see whether another class then wins.
const DOUBTED_STEPS: usize = 2;

/// What a series says about its own growth.
#[derive(Clone, Debug, Default)]
pub struct Growth {
    /// The class that fits best, if any fits.
    pub best: Option<Class>,
    /// Every class that the data cannot rule out, slowest first. Empty where no class fits.
    pub plausible: Vec<Class>,
    /// The log-log slope over the larger half of the sizes, unless the best class is exponential.
    pub exponent: Option<f64>,
    /// The b of bⁿ, if the best class is exponential.
    pub base: Option<f64>,
    /// The bases that the data allows, should the series be exponential.
    pub(super) bases: Option<RangeInclusive<f64>>,
    pub(super) remark: Option<Remark>,
    fit: Option<Fit>,
}

/// What was unusual about a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Remark {
    AllZero,
    TooFewSizes,
    TooNarrow,
    NoClassFits,
    /// No class fits, and the values never rise.
    Falling,
    /// A power of n that is no class fits clearly better than any class.
    Power(f64),
    /// The larger sizes, taken alone, point to other classes than the whole range does.
    Shifting,
    /// No class fits the sizes below this one, so they were left out.
    FittedFrom(f64),
}

impl Growth {
    /// The best fit's value at `n`. `None` if no class fits, or below the sizes that were fitted.
    pub fn fitted(&self, n: f64) -> Option<f64> {
        self.fit.as_ref()?.at(n)
    }

    /// `plausible` may be in any order, and have repeats.
    fn classified(
        ranking: &Ranking,
        best: &Entry,
        mut plausible: Vec<Class>,
        remark: Option<Remark>,
    ) -> Growth {
        plausible.sort();
        plausible.dedup();
        let (base, bases) = ranking.base().unzip();
        let base = base.filter(|_| best.class == Class::Exponential);
        Growth {
            best: Some(best.class),
            plausible,
            exponent: None,
            base,
            bases,
            remark,
            fit: Some(best.fit.clone()),
        }
    }

    fn unclassified(remark: Remark) -> Growth {
        Growth { remark: Some(remark), ..Growth::default() }
    }
}

/// Finds the classes that `series` could belong to.
pub fn analyse(series: &Series) -> Growth {
    let (all, points) = (series.points(), series.positive_tail());
    if all.iter().all(|point| point.mean == 0.0) && shortfall(all).is_none() {
        let (best, plausible) = (Some(Class::Constant), vec![Class::Constant]);
        return Growth {
            best,
            plausible,
            exponent: Some(0.0),
            ..Growth::unclassified(Remark::AllZero)
        };
    }
    let mut growth = match shortfall(points) {
        Some(remark) => Growth::unclassified(remark),
        None => classify(points, series.noise),
    };
    if growth.best.is_none()
        && shortfall(all).is_none()
        && all.is_sorted_by(|a, b| a.mean >= b.mean)
    {
        growth.remark = Some(Remark::Falling);
    }
    if points.len() >= 2 && growth.best != Some(Class::Exponential) {
        let exponent = trend::slope(trend::upper_half(points), series.noise, log).value;
        growth.exponent = exponent.is_finite().then_some(exponent);
    }
    growth
}

fn shortfall(points: &[Point]) -> Option<Remark> {
    if points.len() < FEWEST_SIZES {
        return Some(Remark::TooFewSizes);
    }
    let is_wide = points[points.len() - 1].n >= LEAST_SPAN * points[0].n
        || (points[0].mean > 0.0 && trend::rise(points) >= LEAST_RISE);
    (!is_wide).then_some(Remark::TooNarrow)
}

fn classify(points: &[Point], noise: Noise) -> Growth {
    let ranking = Ranking::of(points, noise);
    if let Some(power) = stray_power(&ranking, points, noise) {
        return between_classes(&ranking, power);
    }
    let Some(winner) = ranking.winner() else { return classify_larger_sizes(points, noise) };
    let mut plausible: Vec<Class> = ranking.plausible().collect();
    let mut remark = None;
    // Tiny inputs are special cases, so no class is ruled out on their word alone.
    for tail in tails(points).take(DOUBTED_STEPS) {
        plausible.extend(Ranking::of(tail, noise).winner().map(|entry| entry.class));
    }
    // A fit that misses by more than noise may owe its lead to the small sizes, which matter least.
    if !ranking.is_within_noise()
        && let Some(larger) = largest_sizes(points, noise)
        && larger.is_close()
        && larger.plausible().all(|class| !plausible.contains(&class))
    {
        plausible.extend(larger.plausible());
        remark = Some(Remark::Shifting);
    }
    Growth::classified(&ranking, winner, plausible, remark)
}

fn stray_power(ranking: &Ranking, points: &[Point], noise: Noise) -> Option<f64> {
    // Caches bend any timing into some odd power, so only counts are held to one.
    if noise == Noise::Timing {
        return None;
    }
    let stray = ranking.stray_power()?;
    // An odd power can also imitate several lower-order terms, which fade at the larger sizes.
    let fades = || {
        largest_sizes(points, noise)
            .is_some_and(|larger| larger.is_close() && larger.stray_power().is_none())
    };
    (stray.is_within_noise || !fades()).then_some(stray.power)
}

/// Keeps the classes on both sides of `power`, so that only claims true of both are supported.
fn between_classes(ranking: &Ranking, power: f64) -> Growth {
    let remark = Remark::Power(power);
    let surrounds = |pair: &&[Class]| pair[1].term().is_some_and(|above| above.power > power);
    let Some(pair) = Class::ALL.windows(2).find(surrounds) else {
        return Growth::unclassified(remark);
    };
    let plausible: Vec<Class> =
        pair.iter().copied().chain(ranking.winner().map(|entry| entry.class)).collect();
    match ranking.best_of(&plausible) {
        Some(best) => Growth::classified(ranking, best, plausible, Some(remark)),
        None => Growth::unclassified(remark),
    }
}

/// Growth is about large sizes, so the smallest may be left out if the rest then fit closely.
fn classify_larger_sizes(points: &[Point], noise: Noise) -> Growth {
    let attempt = |tail: &[Point]| {
        let ranking = Ranking::of(tail, noise);
        if let Some(power) = stray_power(&ranking, tail, noise) {
            return Some(between_classes(&ranking, power));
        }
        let winner = ranking.winner().filter(|_| ranking.is_close())?;
        Some(Growth::classified(
            &ranking,
            winner,
            ranking.plausible().collect(),
            Some(Remark::FittedFrom(tail[0].n)),
        ))
    };
    tails(points).find_map(attempt).unwrap_or(Growth::unclassified(Remark::NoClassFits))
}

fn largest_sizes(points: &[Point], noise: Noise) -> Option<Ranking<'_>> {
    tails(points).last().map(|tail| Ranking::of(tail, noise))
}

/// What remains as more and more of the smaller half is left out, while enough remains to judge by.
fn tails(points: &[Point]) -> impl Iterator<Item = &[Point]> {
    const MOST_TAILS: usize = 8;
    let half = points.len() / 2;
    let starts = (1..=half).step_by(half.div_ceil(MOST_TAILS));
    starts
        .map(|start| &points[start..])
        .filter(|tail| tail.len() > FEWEST_SIZES && shortfall(tail).is_none())
}
