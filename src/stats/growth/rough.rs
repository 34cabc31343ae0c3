//! The rough fit, for timings and ragged counts: a base and the curve, held only to how well the
//! best curve does.

use libm::{exp, hypot, log};

use super::class::Curve;
use super::contest::{Contest, Entry, Fit, MARGIN, Method, shares};
use super::formula::{Formula, N};
use super::series::{Noise, Point};
use super::trend::{self, FEWEST_SIZES};

/// No timing follows a curve more closely than this, except by luck.
const PRECISION: f64 = 0.02;
/// Missing by this many times as much costs a curve a whole margin.
const MISS_RATIO: f64 = 2.5;
/// The margins of curves above and below the best. They differ since caches only bend a timing upwards.
const MARGIN_ABOVE: f64 = 5.0;
const MARGIN_BELOW: f64 = 12.0;
/// A best fit that misses by more than this may be a lower curve, bent.
const LOOSE_MISS: f64 = 0.1;
/// A point with this relative error counts for half.
const DISTURBED: f64 = 0.2;
/// The logarithm of how much more the largest size counts than the smallest that is fitted.
const TILT: f64 = 1.5;
const BASES: u8 = 16;

/// The curves that the points could follow, or `None` if too few of them are positive.
pub fn plausible(points: &[Point], noise: Noise, claimed: Option<&Curve>) -> Option<Contest> {
    let points = trend::positive(points);
    if points.len() < FEWEST_SIZES {
        return None;
    }
    let mut contest = Contest::hold(&Rough::new(points), claimed);
    if noise != Noise::Timing {
        contest.entries = contest.within(MARGIN).cloned().collect();
        return (!contest.entries.is_empty()).then_some(contest);
    }
    // A compiler that warms up and a cache that fills both pass for a square root, so it takes far
    // more than a good fit for that to rule anything out.
    let bar = |entry: &Entry| {
        entry.fit.score + if entry.curve.formula == N.pow(0.5) { 10.0 } else { 0.0 }
    };
    let best = contest.entries.iter().min_by(|a, b| bar(a).total_cmp(&bar(b)))?.clone();
    contest.entries.retain(|Entry { curve, fit }| {
        let gap = fit.score - bar(&best);
        if curve.formula.growth_against(&best.curve.formula).is_ge() {
            return gap <= MARGIN_ABOVE;
        }
        gap <= MARGIN_BELOW || best.fit.miss > LOOSE_MISS
    });
    Some(contest)
}

struct Rough<'a> {
    points: &'a [Point],
    /// They add up to 1.
    weights: Vec<f64>,
    /// The least miss that means anything.
    precision: f64,
    /// A base is paid at every size, so it is no more than the least value.
    most_base: f64,
}

impl<'a> Rough<'a> {
    fn new(all: &'a [Point]) -> Self {
        let points = trend::larger_sizes(all, FEWEST_SIZES);
        let variance = |point: &Point| (point.error / point.value).powi(2).min(1e6);
        let weight = |point: &Point| {
            let place = log(point.n / points[0].n) / log(trend::span(points));
            exp(TILT * place) / (1.0 + variance(point) / DISTURBED.powi(2))
        };
        let total: f64 = points.iter().map(weight).sum();
        let weights: Vec<f64> = points.iter().map(|point| weight(point) / total).collect();
        let noise: f64 =
            points.iter().zip(&weights).map(|(point, weight)| weight * variance(point)).sum();
        Rough {
            points,
            weights,
            precision: hypot(PRECISION, noise.sqrt()),
            most_base: trend::least(all),
        }
    }

    /// The miss and the curve's value at the largest size, by Gauss-Newton steps on the logarithms.
    fn with_base(&self, shares: &[f64], base: f64) -> (f64, f64) {
        let each = || self.points.iter().zip(shares).zip(&self.weights);
        let gap = |point: &Point, work: f64| log(point.value / (base + work));
        let mut at_top = (self.points[self.points.len() - 1].value - base).max(0.01 * base);
        // With no base the problem is linear, and one step solves it.
        let (steps, longest) = if base == 0.0 { (1, f64::MAX) } else { (5, 2.0) };
        for _ in 0..steps {
            let (mut along, mut spread) = (0.0, 0.0);
            for ((point, share), weight) in each() {
                let slope = at_top * share / (base + at_top * share);
                along += weight * slope * gap(point, at_top * share);
                spread += weight * slope * slope;
            }
            at_top *= exp((along / spread).clamp(-longest, longest));
        }
        let variance: f64 = each()
            .map(|((point, share), weight)| weight * gap(point, at_top * share).powi(2))
            .sum();
        let count = self.points.len() as f64;
        ((variance * count / (count - 1.0)).sqrt(), at_top)
    }
}

impl Method for Rough<'_> {
    const LOWEST_ODD_POWER: f64 = 4.5;

    fn points(&self) -> &[Point] {
        self.points
    }

    fn fit(&self, curve: &Formula, has_base: bool) -> Option<Fit> {
        let shares = shares(curve, self.points);
        let steps = if has_base && !curve.is_number() { BASES } else { 0 };
        // Closer together near the most, where a small change matters.
        let bases = (0..=steps).map(|step| {
            self.most_base * (1.0 - (1.0 - f64::from(step) / f64::from(BASES)).powi(2))
        });
        let fits = bases.map(|base| (self.with_base(&shares, base), base));
        let ((miss, at_top), base) =
            fits.filter(|fit| fit.0.0.is_finite()).min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        // It is far more often n², bent.
        let rarity = if *curve == N.pow(2.0).times(N.log()) { MARGIN / 4.0 } else { 0.0 };
        let score = rarity + MARGIN * log(hypot(miss, self.precision)) / log(MISS_RATIO);
        let top = self.points[self.points.len() - 1].n;
        Some(Fit {
            score,
            miss,
            base,
            terms: vec![(curve.clone(), at_top)],
            top,
            from: self.points[0].n,
        })
    }
}
