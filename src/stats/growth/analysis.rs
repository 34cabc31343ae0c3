//! What one series says about its own growth.

use libm::log;

use super::class::{self, Curve, EXPONENTIAL, Standing};
use super::contest::{Contest, Entry, Fit, shares};
use super::drift::{self, CACHES};
use super::formula::Formula;
use super::series::{Point, Series};
use super::trend::{self, FEWEST_SIZES, LEAST_SPAN};
use super::{close, rough};

/// A class whose slope is this far from the data's is not called the best.
const SLOPE_GAP: f64 = 0.45;

#[derive(Clone, Debug, Default)]
pub struct Growth {
    /// The class that fits best, unless none stands out.
    pub best: Option<String>,
    /// Every class that the data cannot rule out, from the lowest up.
    pub plausible: Vec<String>,
    /// The log-log slope over the larger sizes, less any base, unless the best class is exponential.
    pub exponent: Option<f64>,
    /// The b of bⁿ, if the best class is exponential.
    pub base: Option<f64>,
    pub(super) shape: Shape,
    /// Every curve that the data cannot rule out, the best first.
    pub(super) curves: Vec<Curve>,
    /// Whether they were held to the errors of the data.
    pub(super) is_close: bool,
    /// Of the best curve.
    pub(super) fit: Option<Fit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    TooFewSizes,
    TooNarrow,
    /// Too few sizes rise above what the smallest share.
    RisesTooLate,
    /// The larger sizes all have the same value.
    Same,
    Falling,
    /// Constant, but for noise.
    Flat,
    Rising,
}

impl Growth {
    /// `claimed` joins the classes as one more curve that the data might follow.
    pub fn of(series: &Series, claimed: Option<&Curve>) -> Growth {
        let (all, is_count) = (series.sized(), series.noise.is_count());
        if let Some(shape) = shortfall(all) {
            return Growth::without_curves(shape, all);
        }
        let larger = trend::larger_sizes(all, FEWEST_SIZES);
        let fall = larger[0].value - larger[larger.len() - 1].value;
        let is_noise = 0.0 < fall && fall <= larger[0].error;
        if is_count && !is_noise && larger.is_sorted_by(|a, b| a.value >= b.value) {
            return Growth::never_rising(larger);
        }
        let points = if is_count { after_plateau(all) } else { all };
        if is_count && let Some(contest) = close::plausible(points, series.noise, claimed) {
            Growth { is_close: true, ..Growth::among(contest, points) }
        } else if let Some(contest) = rough::plausible(points, series.noise, claimed) {
            Growth::among(contest, points)
        } else {
            Growth::without_curves(Shape::RisesTooLate, points)
        }
    }

    /// Whether the data follows a curve closely, and rules out every other of another order.
    pub fn has_one_curve(&self) -> bool {
        self.is_close && (self.curves.len() == 1 || self.curves.iter().all(Curve::is_exponential))
    }

    /// The name of the curve that fits best, which need not be a class.
    pub fn best_curve(&self) -> Option<&str> {
        self.curves.first().map(|curve| curve.name.as_str())
    }

    /// The best fit's value at `n`. `None` if there is none, or below the sizes that were fitted.
    pub fn fitted(&self, n: f64) -> Option<f64> {
        self.fit.as_ref().filter(|fit| n >= fit.from).map(|fit| fit.at(n))
    }

    fn among(contest: Contest, points: &[Point]) -> Growth {
        let Entry { curve: winner, fit } = contest.entries[0].clone();
        let mut curves: Vec<Curve> = contest.entries.into_iter().map(|entry| entry.curve).collect();
        // However ragged the data, it does not follow a curve that it has left far behind.
        curves.retain(|curve| {
            *curve == winner || drift::above(points, &curve.formula, false).is_none()
        });
        let larger = trend::larger_sizes(points, 3);
        let exponent = exponent(larger, if winner.formula.is_number() { 0.0 } else { fit.base });
        let is_near = |curve: &&Curve| {
            let on_curve = larger.iter().zip(shares(&curve.formula, larger));
            let on_curve: Vec<_> =
                on_curve.map(|(point, value)| Point { value, ..*point }).collect();
            let slope = trend::slope(&on_curve, log);
            curve.is_exponential()
                || exponent.is_none_or(|exponent| (exponent - slope).abs() <= SLOPE_GAP)
        };
        let best = curves.iter().find(|curve| curve.class().is_some()).filter(is_near);
        let exponential = best.filter(|best| best.is_exponential());
        // The base that was fitted, in preference to one that was claimed.
        let fitted = |best| {
            curves.iter().find(|curve| curve.is_class() && curve.is_exponential()).unwrap_or(best)
        };
        let classes =
            class::classes().map(|class| class.name).into_iter().chain([EXPONENTIAL.to_owned()]);
        Growth {
            best: best.and_then(Curve::class).map(str::to_owned),
            plausible: classes
                .filter(|name| curves.iter().any(|curve| curve.class() == Some(name)))
                .collect(),
            exponent: exponent.filter(|_| exponential.is_none()),
            base: exponential.map(|best| fitted(best).base()),
            shape: if contest.is_flat { Shape::Flat } else { Shape::Rising },
            curves,
            is_close: false,
            fit: Some(fit),
        }
    }

    fn never_rising(larger: &[Point]) -> Growth {
        let constant = Curve::new("1", Formula::Number(1.0), Standing::Common);
        let is_same = larger[0].value == larger[larger.len() - 1].value;
        Growth {
            best: is_same.then(|| constant.name.clone()),
            plausible: vec![constant.name.clone()],
            exponent: if is_same { Some(0.0) } else { exponent(larger, 0.0) },
            base: None,
            shape: if is_same { Shape::Same } else { Shape::Falling },
            curves: vec![constant],
            is_close: true,
            fit: is_same.then(|| Fit {
                base: larger[0].value,
                from: larger[0].n,
                ..Fit::default()
            }),
        }
    }

    fn without_curves(shape: Shape, points: &[Point]) -> Growth {
        Growth {
            shape,
            exponent: exponent(trend::larger_sizes(points, 3), 0.0),
            ..Growth::default()
        }
    }
}

fn shortfall(points: &[Point]) -> Option<Shape> {
    if points.len() < FEWEST_SIZES {
        return Some(Shape::TooFewSizes);
    }
    let is_wide =
        trend::span(points) >= LEAST_SPAN || trend::rise(trend::positive(points)) >= CACHES;
    (!is_wide).then_some(Shape::TooNarrow)
}

/// A peak of memory stays at that of start-up until the work needs more.
fn after_plateau(points: &[Point]) -> &[Point] {
    let length = points.iter().take_while(|point| point.value == points[0].value).count();
    &points[if length > 1 { length } else { 0 }..]
}

fn exponent(points: &[Point], base: f64) -> Option<f64> {
    Some(trend::slope(&trend::above(points, base.max(0.0)), log)).filter(|slope| slope.is_finite())
}
