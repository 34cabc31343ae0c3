//! Judges a claim by the classes that remain plausible, and says why.

use std::cmp::Ordering;
use std::fmt;

use super::analysis::{Growth, LEAST_SPAN, Remark};
use super::claim::{Bound, Claim};
use super::class::Class;
use super::series::{Noise, Point, Series};
use super::trend;

/// Data divided by the claimed curve must move by this factor to refute a claim without a fit to
/// lean on. Caches alone can make an operation ten times dearer.
const DECISIVE_DRIFT: f64 = 20.0;
/// A fitted base is taken for the claimed one only if it is known to within this factor.
const SAME_BASE: f64 = 1.05;

/// The answer to a claim.
///
/// ```
/// assert_eq!(ludometer::Verdict::Refuted.to_string(), "refuted");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The data bears it out.
    Supported,
    /// The data contradicts it.
    Refuted,
    /// The data cannot tell.
    Inconclusive,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Supported => "supported",
            Verdict::Refuted => "refuted",
            Verdict::Inconclusive => "inconclusive",
        })
    }
}

/// A verdict with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub note: String,
}

impl Claim {
    /// Judges the claim. `growth` is the analysis of `series`.
    pub fn judge(&self, series: &Series, growth: &Growth) -> Judgement {
        let (verdict, reason) = if growth.plausible.is_empty() {
            self.judge_without_classes(series, growth)
        } else {
            self.judge_by_classes(series, growth)
        };
        Judgement {
            verdict,
            note: format!("{} {reason}", growth.describe(series)).trim_end().to_owned(),
        }
    }

    /// The size from which a timing divided by the claimed curve stays above 1.3 times its running
    /// minimum, as it does once the data outgrows a cache. `None` for counts.
    pub fn bend(&self, series: &Series) -> Option<f64> {
        let ratios =
            self.ratios(series.positive_tail()).filter(|_| series.noise == Noise::Timing)?;
        trend::bend(&ratios)
    }

    fn judge_by_classes(&self, series: &Series, growth: &Growth) -> (Verdict, String) {
        let curve = self.curve();
        let orders: Vec<Ordering> =
            growth.plausible.iter().flat_map(|&class| self.orders(class, growth)).collect();
        let agreeing = orders.iter().filter(|&&order| self.allows(order)).count();
        let are_all = |order| orders.iter().all(|&other| other == order);
        let relation = match () {
            () if are_all(Ordering::Less) => "slower than",
            () if are_all(Ordering::Greater) => "faster than",
            () => "not",
        };
        if agreeing == orders.len() {
            let is_loose = !orders.contains(&Ordering::Equal);
            let reason =
                format!("That is {relation} {curve}, so the bound holds but is not tight.");
            return (Verdict::Supported, if is_loose { reason } else { String::new() });
        }
        if agreeing > 0 {
            return (Verdict::Inconclusive, separating_advice(series, growth));
        }
        if series.noise == Noise::Count {
            return (Verdict::Refuted, format!("That is {relation} {curve}."));
        }
        match self.decisive_drift(series) {
            Some(reason) => (Verdict::Refuted, reason),
            None => (Verdict::Inconclusive, self.timing_doubt(series, are_all(Ordering::Less))),
        }
    }

    fn judge_without_classes(&self, series: &Series, growth: &Growth) -> (Verdict, String) {
        if growth.remark == Some(Remark::Falling) {
            return match self.bound {
                Bound::Upper => (Verdict::Supported, "So any upper bound holds.".to_owned()),
                _ => (
                    Verdict::Inconclusive,
                    "Only upper bounds can be judged on such data.".to_owned(),
                ),
            };
        }
        if matches!(growth.remark, Some(Remark::TooFewSizes | Remark::TooNarrow)) {
            return (Verdict::Inconclusive, String::new());
        }
        if let Some(reason) = self.decisive_drift(series) {
            return (Verdict::Refuted, reason);
        }
        let reason = match (series.noise, growth.remark) {
            (_, Some(Remark::Power(_))) => "Add larger sizes.".to_owned(),
            (Noise::Timing, _) => self.timing_doubt(series, false),
            (Noise::Count, _) => "If the values are noisy, add repeats; if they rise in steps, as a doubling buffer does, \
                                  use sizes that double too."
                .to_owned(),
        };
        (Verdict::Inconclusive, reason)
    }

    /// Whether the claim is true of data that compares so with the claimed curve.
    fn allows(&self, order: Ordering) -> bool {
        match self.bound {
            Bound::Upper => order.is_le(),
            Bound::Tight => order.is_eq(),
            Bound::Lower => order.is_ge(),
        }
    }

    /// The ways in which data of `class` might compare with the claimed curve.
    fn orders(&self, class: Class, growth: &Growth) -> Vec<Ordering> {
        let (Class::Exponential, Some(claimed), Some(bases)) = (class, self.base, &growth.bases)
        else {
            return vec![class.cmp(&self.class)];
        };
        let (low, high) = (*bases.start(), *bases.end());
        let possible = [
            (Ordering::Less, high < claimed || low < claimed / SAME_BASE),
            (Ordering::Equal, bases.contains(&claimed)),
            (Ordering::Greater, low > claimed || high > claimed * SAME_BASE),
        ];
        possible
            .into_iter()
            .filter(|&(_, is_possible)| is_possible)
            .map(|(order, _)| order)
            .collect()
    }

    fn ratios(&self, points: &[Point]) -> Option<Vec<Point>> {
        self.ln_curve(1.0)?;
        Some(trend::per_curve(points, |n| self.ln_curve(n).unwrap_or_default()))
    }

    /// The reason, if the data leaves the claimed curve too far behind for any disturbance to explain.
    fn decisive_drift(&self, series: &Series) -> Option<String> {
        let mut points = series.undisturbed_tail();
        let curve = self.curve();
        let late_slope =
            |ratios: &[Point]| trend::slope(trend::upper_half(ratios), series.noise, libm::log);
        let sentence = |moves: &str, factor: f64| {
            let factor = if factor < 1e6 {
                format!("{factor:.0}×")
            } else {
                "over a millionfold".to_owned()
            };
            format!("Divided by {curve}, the data {moves} {factor} across the range.")
        };
        if let Some(ratios) = self.ratios(points).filter(|_| self.bound != Bound::Lower) {
            let (rise, slope) = (trend::rise(&ratios), late_slope(&ratios));
            if rise > DECISIVE_DRIFT && slope.value > slope.error {
                return Some(sentence("grows", rise));
            }
        }
        if series.noise == Noise::Timing {
            // A fixed overhead, such as starting a process, makes any timing look slower-growing.
            let least = points.iter().map(|point| point.mean).fold(f64::INFINITY, f64::min);
            points = &points[points.iter().position(|point| point.mean >= 2.0 * least)?..];
        }
        if self.bound == Bound::Upper || points.len() < 3 {
            return None;
        }
        // With no base claimed, the one to keep up is the pace of the smaller sizes.
        let pace = trend::slope(&points[..points.len().div_ceil(2)], series.noise, |n| n).value;
        let ratios = trend::per_curve(points, |n| self.ln_curve(n).unwrap_or(pace * n));
        let (fall, slope) = (trend::fall(&ratios), late_slope(&ratios));
        (fall > DECISIVE_DRIFT && slope.value < -slope.error).then(|| match self.ln_curve(1.0) {
            Some(_) => sentence("shrinks", fall),
            None => {
                "It falls far behind the exponential that its smaller sizes suggest.".to_owned()
            }
        })
    }

    fn timing_doubt(&self, series: &Series, looks_slower: bool) -> String {
        let curve = self.curve();
        let cause = match self.bend(series).zip(self.ratios(series.positive_tail())) {
            _ if looks_slower => {
                format!("That is slower than {curve}, but a fixed overhead could explain it")
            }
            Some((n, ratios)) if trend::rise(&ratios) <= DECISIVE_DRIFT => format!(
                "Time divided by {curve} rises {:.1}×, starting at n = {n}, and caches can explain up to {DECISIVE_DRIFT}×",
                trend::rise(&ratios)
            ),
            _ => "Caches and noise can bend a timing this much".to_owned(),
        };
        format!("{cause}; add larger sizes or more repeats, or count operations instead.")
    }
}

fn separating_advice(series: &Series, growth: &Growth) -> String {
    let largest = series.points().last().map_or(0.0, |point| point.n);
    let is_noisy = series
        .points()
        .iter()
        .any(|point| point.standard_error > series.noise.floor() * point.mean);
    let repeats = if is_noisy { ", or more repeats" } else { "" };
    match (growth.remark, growth.best) {
        (Some(Remark::Power(_)), _) => {
            "Add larger sizes, to see whether it settles on one of them.".to_owned()
        }
        (_, Some(Class::Exponential)) => {
            format!("To settle it, add sizes beyond {largest}{repeats}.")
        }
        _ => format!(
            "To separate them, add sizes up to {} or beyond{repeats}.",
            largest * LEAST_SPAN
        ),
    }
}
