//! Sets curves against each other, and keeps those that the data cannot rule out.

use libm::{exp, log};

use super::class::{self, Curve, EXPONENTIAL, Standing};
use super::formula::{Formula, N};
use super::series::Point;
use super::trend;

/// A gap between scores that stands for odds of e⁴, or 55, to 1.
pub const MARGIN: f64 = 8.0;
/// The data is flat unless some curve beats a constant by this much.
const RISE_MARGIN: f64 = 3.0;
/// A claimed exponential must beat those whose base differs by this factor.
const NEAR_BASE: f64 = 1.05;

/// A way to fit `base + a·curve` to some points.
pub trait Method {
    /// A curve that is no class can be told from the classes around it only from this power up.
    const LOWEST_ODD_POWER: f64;

    /// The points that it goes by.
    fn points(&self) -> &[Point];

    /// `None` if the curve cannot be what leads the data. Without `has_base`, it must be most of the
    /// value, and not just most of the rise.
    fn fit(&self, curve: &Formula, has_base: bool) -> Option<Fit>;
}

#[derive(Clone, Debug, Default)]
pub struct Fit {
    /// Minus twice the logarithm of how likely the curve is, or a stand-in on that scale.
    pub score: f64,
    /// The typical relative miss of a rough fit.
    pub miss: f64,
    pub base: f64,
    /// The curve and any lower term, each with its value at the size `top`.
    pub terms: Vec<(Formula, f64)>,
    pub top: f64,
    /// The smallest size that was fitted.
    pub from: f64,
}

impl Fit {
    pub fn at(&self, n: f64) -> f64 {
        let term = |(curve, at_top): &(Formula, f64)| {
            at_top * exp(curve.ln_at(&[n]) - curve.ln_at(&[self.top]))
        };
        self.base + self.terms.iter().map(term).sum::<f64>()
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub curve: Curve,
    pub fit: Fit,
}

/// Curves with their fits, the best first.
#[derive(Clone, Debug, Default)]
pub struct Contest {
    pub entries: Vec<Entry>,
    /// Whether no curve does clearly better than a constant.
    pub is_flat: bool,
}

impl Contest {
    pub fn hold(method: &impl Method, claimed: Option<&Curve>) -> Contest {
        let entries = enter(method, claimed, true);
        let constant = method.fit(&Formula::Number(1.0), false);
        let is_flat = constant.is_some_and(|constant| {
            entries.iter().all(|entry| {
                entry.curve.formula.is_number() || entry.fit.score > constant.score - RISE_MARGIN
            })
        });
        // Flat data is a base plus too little of any curve at all.
        Contest { entries: if is_flat { enter(method, claimed, false) } else { entries }, is_flat }
    }

    /// Those within `margin` of the best.
    pub fn within(&self, margin: f64) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .take_while(move |entry| entry.fit.score <= self.entries[0].fit.score + margin)
    }
}

/// The curve at each point, as a share of its value at the last.
pub fn shares(curve: &Formula, points: &[Point]) -> Vec<f64> {
    let top = curve.ln_at(&[points[points.len() - 1].n]);
    points.iter().map(|point| exp(curve.ln_at(&[point.n]) - top)).collect()
}

fn enter<M: Method>(method: &M, claimed: Option<&Curve>, has_base: bool) -> Vec<Entry> {
    let score =
        |curve: Formula| method.fit(&curve, has_base).map_or(f64::INFINITY, |fit| fit.score);
    let points = method.points();
    let last = &points[points.len() - 2..];
    let (top, lowest) = (last[1].n, M::LOWEST_ODD_POWER);

    // The last step may be the short one of a wobble.
    let steepest = |axis: fn(f64) -> f64| trend::slope(last, axis).max(trend::slope(points, axis));
    let mut curves = class::classes().to_vec();
    // A base near 1 would pass for any polynomial.
    let least_pace = log(1.2).min(8.0 / top);
    let pace = tune(least_pace, 2.0 * steepest(|n| n).max(2.0 * least_pace), |pace| {
        score(Formula::exponential(exp(pace)))
    });
    curves.push(Curve::new(EXPONENTIAL, Formula::exponential(exp(pace)), Standing::Rare));
    let power = tune(lowest, (1.5 * steepest(log)).max(lowest + 2.0).min(12.0), |power| {
        score(N.pow(power))
    });
    curves.push(Curve::new(format!("n^{power:.2}"), N.pow(power), Standing::Odd));
    curves.extend(
        class::odd_curves()
            .into_iter()
            .filter(|odd| lowest < 1.0 || odd.formula.growth_against(&N.pow(lowest)).is_gt()),
    );
    if let Some(claimed) = claimed {
        curves.retain(|curve| {
            curve.is_class() || curve.formula.growth_against(&claimed.formula).is_ne()
        });
        curves.extend(with_neighbours(claimed));
    }

    let mut entries: Vec<Entry> = curves
        .into_iter()
        .filter_map(|curve| {
            let mut fit =
                method.fit(&curve.formula, has_base).filter(|fit| fit.score.is_finite())?;
            fit.score += match curve.standing {
                Standing::Rare => MARGIN / 2.0,
                Standing::Odd => 2.0 * MARGIN,
                Standing::Claimed => MARGIN / 4.0,
                Standing::Common => 0.0,
            };
            Some(Entry { curve, fit })
        })
        .collect();
    entries.sort_by(|a, b| a.fit.score.total_cmp(&b.fit.score));
    let mut place = 0..;
    entries.retain(|entry| place.next() == Some(0) || entry.curve.standing != Standing::Odd);
    entries
}

/// The claimed curve unless it is a class, and for an exponential, one on each side of it.
fn with_neighbours(claimed: &Curve) -> Vec<Curve> {
    let is_same = |class: &Curve| class.formula.growth_against(&claimed.formula).is_eq();
    if class::classes().iter().any(is_same) {
        return Vec::new();
    }
    let neighbour = |factor: f64| {
        let formula = claimed.formula.clone().times(Formula::exponential(factor));
        Curve::new(EXPONENTIAL, formula, Standing::Claimed)
    };
    let neighbours = [1.0 / NEAR_BASE, NEAR_BASE].map(neighbour);
    let neighbours = neighbours.into_iter().filter(|_| claimed.formula.is_beyond_powers());
    [claimed.clone()].into_iter().chain(neighbours).collect()
}

/// The number from `low` to `high` with the least score: a scan, then a golden-section search.
fn tune(low: f64, high: f64, score: impl Fn(f64) -> f64) -> f64 {
    const STEPS: u8 = 12;
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let step = (high - low) / f64::from(STEPS);
    let scan = (0..=STEPS).map(|index| low + step * f64::from(index)).map(|x| (score(x), x));
    let mut best = scan.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let (mut left, mut right) = (low.max(best.1 - step), high.min(best.1 + step));
    for _ in 0..20 {
        let far = if right - best.1 > best.1 - left { right } else { left };
        let x = far + GOLDEN * (best.1 - far);
        let mut other = (score(x), x);
        if other.0 < best.0 {
            std::mem::swap(&mut best, &mut other);
        }
        *(if other.1 < best.1 { &mut left } else { &mut right }) = other.1;
    }
    best.1
}
