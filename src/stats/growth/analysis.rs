//! What one series shows about its own growth, whatever is claimed.

use libm::{log, pow};

use super::class::{self, EXPONENTIAL, GrowthCurve, Prior};
use super::drift::{self, Threshold};
use super::exponential::{self, StepTrend};
use super::fit::{Fit, Term, slope_of};
use super::formula::Formula;
use super::ranking::ModelRanking;
use super::series::{GrowthSeries, Noise, SeriesPoint};
use super::shape::{self, SeriesShape};
use super::trend::{self, MIN_SIZES};
use super::{count_fit, rising_rate, stepped, timing_fit};

/// A class is not called the best if its log-log slope is this far from the data's: about half a
/// power, which is the distance to the next class.
const MAX_SLOPE_GAP: f64 = 0.45;
/// The reported slope is measured over at least this many sizes.
const MIN_SLOPE_SIZES: usize = 3;
/// Of many models, one can fit this many times better than the noise by luck, if only one point is
/// left to test it. With k points left, the factor is the k-th root of this.
const MAX_LUCK: f64 = 50.0;
/// Data with less scatter than this is the fitted formula itself, so its lower terms explain any rise
/// in its growth rate.
const MAX_EXACT_SCATTER: f64 = 1e-5;
/// The scatter that is assumed for memory which grows in steps. It takes more than a log factor to
/// refute a claim about that.
const STEPPED_SCATTER: f64 = 0.05;
/// If one class alone follows the data this closely, it is the best even where lower terms flatten the slope.
const MAX_DECISIVE_SCATTER: f64 = 0.01;

/// The curves that a series could follow.
#[derive(Clone, Debug, Default)]
pub struct Growth {
    /// The class that fits best, unless none stands out.
    pub best: Option<String>,
    /// Every class that the data cannot rule out, from the lowest up.
    pub plausible: Vec<String>,
    /// The log-log slope over the larger sizes, less any fixed part, unless `best` is exponential.
    pub exponent: Option<f64>,
    /// The b of bⁿ, if `best` is exponential and the steps between sizes agree on a base.
    pub base: Option<f64>,
    /// The fit of the best curve, with the coefficients of its formula.
    pub fit: Option<Fit>,
    /// The fits of the other curves that the data cannot rule out.
    pub(super) rival_fits: Vec<Fit>,
    pub(super) shape: SeriesShape,
    /// Every curve that the data cannot rule out, the best first.
    pub(super) curves: Vec<GrowthCurve>,
    /// The points that were fitted, which leave out warm-up and any first plateau.
    pub(super) points: Vec<SeriesPoint>,
    /// An upper bound on the relative scatter about the best curve, if the count fit was used.
    pub(super) scatter: Option<f64>,
    /// How the steps between sizes behave, if the best class is exponential.
    pub(super) steps: Option<StepTrend>,
}

impl Growth {
    /// `claimed` joins the classes as one more curve that the data might follow.
    pub fn of(series: &GrowthSeries, claimed: Option<&GrowthCurve>) -> Growth {
        let all = series.sized();
        // A timing can follow a wrong curve closely, so a known timing never gets the count fit.
        let may_be_count = series.noise != Noise::Timing;
        let points = match shape::points_to_fit(all) {
            Err(shape @ (SeriesShape::TooFewSizes | SeriesShape::TooNarrow)) => {
                return Growth::unknown(shape, all);
            }
            _ if series.noise == Noise::Stepped && stepped::is_level(all) => {
                return Growth::constant(all);
            }
            _ if series.noise == Noise::Stepped
                && let Some(class) = stepped::class(all) =>
            {
                return Growth::stepped(class, all);
            }
            _ if may_be_count && shape::is_falling(all) => return Growth::falling(all),
            Err(SeriesShape::Constant) => return Growth::constant(all),
            Err(shape) => return Growth::unknown(shape, all),
            Ok(points) => points,
        };
        if may_be_count && let Some(ranking) = count_fit::plausible(points, claimed) {
            Growth::from_count_fit(ranking, points)
        } else if let Some(ranking) = timing_fit::plausible(points, claimed, series.noise) {
            Growth::from_ranking(ranking, points)
        } else {
            Growth::unknown(SeriesShape::TooFewRises, all)
        }
    }

    /// Whether the data follows a curve closely, and rules out every curve of another order.
    pub fn has_one_curve(&self) -> bool {
        self.scatter.is_some()
            && (self.curves.len() == 1 || self.curves.iter().all(GrowthCurve::is_exponential))
    }

    /// The name of the curve that fits best, which need not be a class.
    pub fn best_curve(&self) -> Option<&str> {
        self.curves.first().map(|curve| curve.name.as_str())
    }

    /// The best fit's value at `n`. `None` if there is no fit, or below the sizes that were fitted.
    pub fn fitted(&self, n: f64) -> Option<f64> {
        self.fit
            .as_ref()
            .filter(|fit| n >= fit.min_size)
            .map(|fit| fit.at(n))
    }

    /// The factor by which `timings` ÷ the highest plausible curve rises, if that is too much for
    /// caches and noise to explain and it is still rising.
    pub fn outgrown_by(&self, timings: &[SeriesPoint]) -> Option<f64> {
        let curves = self.curves.iter().map(|curve| &curve.formula);
        let highest = curves.max_by(|a, b| a.growth_against(b))?;
        drift::rise(timings, highest, Threshold::DECLARED_COUNT)
    }

    /// The fitted points less the fixed part of the best fit.
    pub(super) fn work(&self) -> Vec<SeriesPoint> {
        let fixed_part = self.fit.as_ref().map_or(0.0, |fit| fit.fixed_part);
        trend::above(&self.points, fixed_part.max(0.0))
    }

    fn from_count_fit(ranking: ModelRanking, points: &[SeriesPoint]) -> Growth {
        let fit = &ranking.best().fit;
        let sizes = trend::larger_sizes(points, count_fit::MIN_RESIDUAL_SIZES).len();
        let spare_points = sizes.saturating_sub(fit.parameters()).max(1);
        let scatter = fit.residual * pow(MAX_LUCK, 1.0 / spare_points as f64);
        let residual = fit.residual;
        let mut growth = Growth {
            scatter: Some(scatter),
            ..Growth::from_ranking(ranking, points)
        };
        if let [only] = &growth.curves[..]
            && growth.best.is_none()
            && only.is_class()
            && scatter <= MAX_DECISIVE_SCATTER
        {
            growth.best = Some(only.name.clone());
        }
        if growth.shape == SeriesShape::Rising
            && let Some(precise) = count_fit::precise_fit(points, &growth.curves[0].formula)
        {
            growth.fit = Some(Fit {
                residual,
                ..precise
            });
        }
        growth
    }

    fn from_ranking(ranking: ModelRanking, points: &[SeriesPoint]) -> Growth {
        let fit = ranking.best().fit.clone();
        let mut curves = vec![ranking.best().curve.clone()];
        let mut rival_fits = Vec::new();
        for model in &ranking.models[1..] {
            // However ragged the data, it does not follow a curve that it has left far behind.
            if drift::rise(points, &model.curve.formula, Threshold::ANY_DATA).is_none() {
                curves.push(model.curve.clone());
                rival_fits.push(model.fit.clone());
            }
        }
        let larger = trend::larger_sizes(points, MIN_SLOPE_SIZES);
        let mut growth = Growth {
            plausible: class_names(&curves),
            exponent: log_log_slope(larger, fit.fixed_part),
            shape: if ranking.is_flat {
                SeriesShape::Flat
            } else {
                SeriesShape::Rising
            },
            curves,
            rival_fits,
            fit: Some(fit),
            points: points.to_vec(),
            ..Growth::default()
        };
        match growth
            .curves
            .iter()
            .find(|curve| curve.class().is_some())
            .cloned()
        {
            Some(best) if best.is_exponential() => growth.describe_exponential(&best),
            Some(best) if has_slope(&best, larger, growth.exponent) => {
                growth.best = Some(best.name)
            }
            _ => {}
        }
        growth
    }

    fn describe_exponential(&mut self, best: &GrowthCurve) {
        // The base that was fitted comes before one that was claimed.
        let fitted = self
            .curves
            .iter()
            .find(|curve| curve.is_class() && curve.is_exponential());
        let base = fitted.unwrap_or(best).base();
        let is_exact = self
            .scatter
            .is_some_and(|scatter| scatter < MAX_EXACT_SCATTER);
        let steps = if !is_exact && rising_rate::keeps_rising(&self.points) {
            StepTrend::Rising
        } else {
            exponential::steps(&self.work(), base)
        };
        self.best = Some(EXPONENTIAL.to_owned());
        self.exponent = None;
        self.base = (steps == StepTrend::Steady).then_some(base);
        self.steps = Some(steps);
    }

    /// Growth as `class`, with a curve through the largest size.
    fn stepped(class: GrowthCurve, all: &[SeriesPoint]) -> Growth {
        let larger = trend::larger_sizes(all, MIN_SIZES);
        let (first, last) = (larger[0], larger[larger.len() - 1]);
        let unit = Term {
            curve: class.formula.clone(),
            size: last.n,
            value: 1.0,
        };
        let slope = (last.value - first.value) / (1.0 - unit.at(first.n));
        let fixed_part = (last.value - slope).clamp(0.0, trend::min_value(all));
        let fit = Fit {
            terms: vec![Term {
                value: last.value - fixed_part,
                ..unit
            }],
            fixed_part,
            min_size: first.n,
            ..Fit::default()
        };
        Growth {
            best: Some(class.name.clone()),
            plausible: vec![class.name.clone()],
            exponent: log_log_slope(larger, fixed_part),
            fit: Some(fit),
            shape: SeriesShape::Rising,
            curves: vec![class],
            points: all.to_vec(),
            scatter: Some(STEPPED_SCATTER),
            ..Growth::default()
        }
    }

    fn constant(all: &[SeriesPoint]) -> Growth {
        let larger = trend::larger_sizes(all, MIN_SIZES);
        let fit = Fit {
            fixed_part: larger[0].value,
            min_size: larger[0].n,
            ..Fit::default()
        };
        Growth {
            best: Some("1".to_owned()),
            exponent: Some(0.0),
            shape: SeriesShape::Constant,
            fit: Some(fit),
            ..Growth::falling(all)
        }
    }

    fn falling(all: &[SeriesPoint]) -> Growth {
        Growth {
            plausible: vec!["1".to_owned()],
            curves: vec![GrowthCurve::new("1", Formula::Number(1.0), Prior::Common)],
            scatter: Some(0.0),
            ..Growth::unknown(SeriesShape::Falling, all)
        }
    }

    fn unknown(shape: SeriesShape, all: &[SeriesPoint]) -> Growth {
        let exponent = log_log_slope(trend::larger_sizes(all, MIN_SLOPE_SIZES), 0.0);
        Growth {
            shape,
            exponent,
            points: all.to_vec(),
            ..Growth::default()
        }
    }
}

/// The names of the classes that `curves` belong to, from the lowest up.
fn class_names(curves: &[GrowthCurve]) -> Vec<String> {
    let mut names = class::classes().map(|class| class.name).to_vec();
    names.push(EXPONENTIAL.to_owned());
    names.retain(|name| curves.iter().any(|curve| curve.class() == Some(name)));
    names
}

/// Whether the log-log slope of `curve` over the sizes of `points` is near `slope`.
fn has_slope(curve: &GrowthCurve, points: &[SeriesPoint], slope: Option<f64>) -> bool {
    slope.is_none_or(|slope| (slope - slope_of(&curve.formula, points)).abs() <= MAX_SLOPE_GAP)
}

fn log_log_slope(points: &[SeriesPoint], fixed_part: f64) -> Option<f64> {
    let slope = trend::slope(&trend::above(points, fixed_part.max(0.0)), log);
    slope.is_finite().then_some(slope)
}
