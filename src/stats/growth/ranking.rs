//! Scores every class on one range of sizes.

use std::ops::RangeInclusive;

use libm::{exp, log};

use super::class::Class;
use super::model::{Curve, Fit, Fitter};
use super::series::{Noise, Point};
use super::trend::{self, Slope};

/// A class is plausible if its score is within this of the best.
const MARGIN: f64 = 8.0;
const GUARD_COST: f64 = 4.0;
/// A fit is rejected if it misses by more than noise explains, and also by enough to matter.
const MOST_DISPERSION: f64 = 4.0;
const MOST_SCATTER: f64 = 0.1;
/// An exponential may miss by half a step in n, as alpha-beta does at odd and even depths, up to this.
const MOST_EXPONENTIAL_SCATTER: f64 = 0.7;
/// How far above the fitted rate an exponential's ever-rising rate may end.
const MOST_RATE_EXCESS: f64 = 0.1;
/// The scatter allowed to a fit that has been helped, by a free power or by leaving sizes out.
const CLOSE_SCATTER: f64 = 0.03;
/// A smaller base than this passes for a polynomial, unless it outgrows them all.
const LEAST_BASE: f64 = 1.2;
const BEYOND_POLYNOMIALS: f64 = 4.5;
/// Free powers are tried up to here. Over a short range, higher ones only imitate an exponential.
const HIGHEST_POWER: f64 = 7.0;
/// A free power this near to a class's is that class.
const SAME_POWER: f64 = 0.05;
/// A base is never known better than this, so that a claim may round it, as in 1.62^n.
const BASE_PRECISION: f64 = 0.005;

/// Every class's fits to the same points, of which there are at least two, all positive.
pub(super) struct Ranking<'a> {
    points: &'a [Point],
    noise: Noise,
    /// The log-log and the semi-log slope of the upper half.
    exponent: Slope,
    rate: Slope,
    yardstick: Yardstick,
    /// Best first.
    entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub class: Class,
    pub fit: Fit,
    score: f64,
}

pub(super) struct StrayPower {
    pub power: f64,
    pub is_within_noise: bool,
}

/// How large a difference in χ² has to be, given how well the closest fit does.
struct Yardstick {
    /// The variance about the closest fit, as a multiple of what the errors predict; at least 1.
    dispersion: f64,
    margin: f64,
}

impl Yardstick {
    fn new<'a>(points: &[Point], fits: impl Iterator<Item = &'a Fit>) -> Yardstick {
        let (variance, freedom) = fits
            .map(|fit| (fit.chi_square, (points.len() - fit.parameters) as f64))
            .map(|(chi_square, freedom)| (chi_square / freedom, freedom))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::MAX, 1.0));
        // Where the noise is known only from the residuals, a few of them can be small by luck.
        // This is the same likelihood ratio as `MARGIN`, for a variance that is itself estimated.
        let is_estimated =
            variance > MOST_DISPERSION || points.iter().all(|point| point.standard_error == 0.0);
        let widened = variance.min(1.0) * freedom * libm::expm1(MARGIN / freedom);
        Yardstick {
            dispersion: variance.max(1.0),
            margin: if is_estimated { widened.max(MARGIN) } else { MARGIN },
        }
    }

    fn accepts(&self, fit: &Fit, scatter: f64) -> bool {
        self.dispersion <= MOST_DISPERSION || fit.scatter <= scatter
    }
}

impl<'a> Ranking<'a> {
    pub fn of(points: &'a [Point], noise: Noise) -> Ranking<'a> {
        let fitter = Fitter::new(points, noise);
        let exponent = trend::slope(trend::upper_half(points), noise, log);
        let rate = trend::slope(trend::upper_half(points), noise, |n| n);
        let exponential = |rate| Curve::Exponential { rate };

        let mut entries = Vec::new();
        let mut enter = |class, fits: Vec<Fit>, score| {
            entries.extend(fits.into_iter().map(|fit| Entry { class, fit, score }))
        };
        for class in Class::ALL {
            let curve = class.term().map_or(exponential(log(2.0)), Curve::Polynomial);
            enter(class, fitter.fits(curve), if class.is_guard() { GUARD_COST } else { 0.0 });
        }
        enter(Class::Constant, fitter.levelling_fits(), GUARD_COST);
        let slowest = if exponent.value > BEYOND_POLYNOMIALS { 0.0 } else { log(LEAST_BASE) };
        if rate.value > slowest {
            let rates = slowest.max(0.8 * rate.value)..=1.6 * rate.value;
            enter(Class::Exponential, fitter.tuned_fits(exponential, rates), 0.0);
        }

        let yardstick = Yardstick::new(points, entries.iter().map(|entry| &entry.fit));
        entries.iter_mut().for_each(|entry| entry.score += entry.fit.score(yardstick.dispersion));
        entries.sort_by(|a, b| a.score.total_cmp(&b.score));
        Ranking { points, noise, exponent, rate, yardstick, entries }
    }

    /// The best entry, if it fits well enough to be believed.
    pub fn winner(&self) -> Option<&Entry> {
        self.entries.first().filter(|entry| {
            let scatter = match entry.fit.leading() {
                Curve::Exponential { rate } if self.outruns(rate) => 0.0,
                Curve::Exponential { rate } => {
                    (rate / 2.0).clamp(MOST_SCATTER, MOST_EXPONENTIAL_SCATTER)
                }
                Curve::Polynomial(_) => MOST_SCATTER,
            };
            self.yardstick.accepts(&entry.fit, scatter)
        })
    }

    /// Whether each step is steeper than the last and ends well above `rate`, as with a factorial.
    fn outruns(&self, rate: f64) -> bool {
        let steps = trend::upper_half(self.points).windows(2);
        let rates: Vec<f64> =
            steps.map(|pair| log(pair[1].mean / pair[0].mean) / (pair[1].n - pair[0].n)).collect();
        rates.len() >= 3 && rates.is_sorted() && rates[rates.len() - 1] > rate + MOST_RATE_EXCESS
    }

    pub fn is_within_noise(&self) -> bool {
        self.yardstick.dispersion <= MOST_DISPERSION
    }

    pub fn is_close(&self) -> bool {
        self.entries.first().is_some_and(|entry| self.yardstick.accepts(&entry.fit, CLOSE_SCATTER))
    }

    /// The classes that score nearly as well as the best, in no order and with repeats.
    pub fn plausible(&self) -> impl Iterator<Item = Class> {
        let is_near = |entry: &&Entry| {
            let best = &self.entries[0];
            // No doubt about the noise excuses a fit that plainly misses.
            let misses = entry.fit.scatter > 2.0 * best.fit.scatter.max(MOST_SCATTER);
            entry.score <= best.score + if misses { MARGIN } else { self.yardstick.margin }
        };
        self.entries.iter().filter(is_near).map(|entry| entry.class)
    }

    /// The best entry among some classes.
    pub fn best_of(&self, classes: &[Class]) -> Option<&Entry> {
        self.entries.iter().find(|entry| classes.contains(&entry.class))
    }

    /// The best exponential's base, and the bases that the data allows. Those take in the slope of
    /// the upper half, which differs where lower-order terms still matter.
    pub fn base(&self) -> Option<(f64, RangeInclusive<f64>)> {
        let Curve::Exponential { rate } = self.best_of(&[Class::Exponential])?.fit.leading() else {
            return None;
        };
        let reach = BASE_PRECISION.max(MARGIN.sqrt() * self.rate.error);
        let (low, high) = (rate.min(self.rate.value) - reach, rate.max(self.rate.value) + reach);
        Some((exp(rate), exp(low.max(0.0))..=exp(high)))
    }

    /// A power of n that belongs to no class and fits clearly better than them all, as n^1.585 does
    /// for Karatsuba's multiplication.
    pub fn stray_power(&self) -> Option<StrayPower> {
        let powers = (self.exponent.value - 0.5).max(SAME_POWER)
            ..=(self.exponent.value + 0.5).min(HIGHEST_POWER);
        if powers.is_empty() {
            return None;
        }
        let fits = Fitter::new(self.points, self.noise).tuned_fits(Curve::power, powers);
        let yardstick = Yardstick::new(
            self.points,
            fits.iter().chain(self.entries.iter().map(|entry| &entry.fit)),
        );
        let score = |fit: &Fit| fit.score(yardstick.dispersion);
        let stray = fits.iter().min_by(|a, b| score(a).total_cmp(&score(b)))?;
        let Curve::Polynomial(term) = stray.leading() else { return None };
        let is_a_class = Class::ALL
            .iter()
            .filter_map(|class| class.term())
            .any(|known| (known.power - term.power).abs() <= SAME_POWER);
        let wins = self
            .entries
            .iter()
            .all(|entry| score(stray) + GUARD_COST + yardstick.margin < score(&entry.fit));
        let is_within_noise = yardstick.dispersion <= MOST_DISPERSION;
        let is_believed = wins && !is_a_class && yardstick.accepts(stray, CLOSE_SCATTER);
        is_believed.then_some(StrayPower { power: term.power, is_within_noise })
    }
}
