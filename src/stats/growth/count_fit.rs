//! The fit for data that some curve follows closely, as counts of operations do.
//!
//! The model is `fixed part + a·curve + lower terms`, with at most one shift in the cost of an
//! operation. It is fitted by weighted least squares, and scored by its likelihood.

use libm::{hypot, log, log1p};

use super::class::{self, GrowthCurve, Prior};
use super::fit::{Fit, Shift, Term, scaled_values};
use super::formula::{Formula, N, Operator};
use super::least_squares::{LeastSquaresFit, solve};
use super::ranking::{Explains, FitMethod, FittedCurve, ModelRanking};
use super::series::SeriesPoint;
use super::trend::{self, MIN_SIZES};

/// Residuals under this share of the work are not evidence. Even an exact count has small terms
/// that the model lacks, and a wrong curve can match those better by chance.
const PRECISION: f64 = 1e-3;
/// The precision at which the winning curve is fitted again, to find the small terms of its
/// formula.
const FORMULA_PRECISION: f64 = 1e-7;
/// If the best curve misses by more than this, beyond the errors, the data is not for this method.
const MAX_UNEXPLAINED_RESIDUAL: f64 = 0.1;
/// Timings seldom follow any curve more closely than this, and exact counts nearly always do.
const MAX_EXACT_RESIDUAL: f64 = 0.003;
/// More sizes than this count as this many, because neighbours miss a curve in the same way.
const MAX_INDEPENDENT_SIZES: f64 = 16.0;
/// A curve is ruled out if its score is this far above the best: odds of about 150 to 1.
const MARGIN: f64 = 10.0;
/// The margin for a rival that fits only by extra terms: odds of about 4 to 1. With enough lower
/// terms, any curve can imitate noisy data.
const IMITATION_MARGIN: f64 = 3.0;
/// A lower curve imitates a plain higher one if a negative term cancels part of it, so that its
/// leading term is over this share of the work.
const MAX_CANCELLED_SHARE: f64 = 1.1;
/// Over a narrower range of sizes than this, a lower term can really hide a higher curve in noise.
const MIN_WIDE_SPAN: f64 = 10.0;
/// Akaike's penalty for each coefficient.
const COEFFICIENT_PENALTY: f64 = 2.0;
/// A curve leads if it makes this share of the rise, or else if its coefficient is this many
/// standard errors from 0.
const MIN_LEADING_SHARE: f64 = 0.5;
const MIN_LEADING_Z_SCORE: f64 = 4.0;
/// A leading term under this share of the work cannot rule out the term below it.
const MIN_DECISIVE_SHARE: f64 = 0.25;
/// The penalty for such a small leading term, which can also soak up one odd value at the end.
const SMALL_LEAD_PENALTY: f64 = 10.0;
/// A smaller shift than this is not worth a term of its own.
const MIN_SHIFT: f64 = 0.05;
/// A shift makes an operation at most this many times more expensive, or cheaper.
const MAX_SHIFT_FACTOR: f64 = 3.0;
/// The penalty for a shift, whose position is chosen to fit: odds of about 55 to 1.
const SHIFT_PENALTY: f64 = 8.0;
/// The number of positions at which a gradual shift is tried, at most.
const MAX_SHIFT_POSITIONS: usize = 24;
/// A residual is measured against at least this share of the largest work, because any residual is
/// a large share of next to no work.
const MIN_WORK_SHARE: f64 = 0.02;
/// Residuals are measured over at least this many sizes, to leave some that no coefficient is spent
/// on.
pub const MIN_RESIDUAL_SIZES: usize = 6;

/// The curves that the points could follow, or `None` if no curve follows them closely.
pub fn plausible(points: &[SeriesPoint], claimed: Option<&GrowthCurve>) -> Option<ModelRanking> {
    let points = without_size_one(points);
    let mut ranking = ModelRanking::new(&CountFit::new(points, PRECISION), claimed)?;
    for model in &mut ranking.models {
        model.fit.residual = residual(&model.fit, points, 0.0);
    }
    let best = ranking.best().clone();
    if residual(&best.fit, points, trend::ERROR_BAR) > MAX_UNEXPLAINED_RESIDUAL {
        return None;
    }
    let is_noisy_and_narrow = typical_error(points) > 0.0 && trend::span(points) < MIN_WIDE_SPAN;
    let imitation_margin = if is_noisy_and_narrow {
        MARGIN
    } else {
        IMITATION_MARGIN
    };
    ranking
        .models
        .retain(|model| is_plausible(model, &best, imitation_margin));
    let plausible = ranking.models.clone();
    ranking.models.retain(|model| {
        !plausible
            .iter()
            .any(|lower| is_unseen_log(model, lower, points))
    });
    Some(ranking)
}

/// The fit of `curve` with every term that the points show, however small.
pub fn precise_fit(points: &[SeriesPoint], curve: &Formula) -> Option<Fit> {
    CountFit::new(without_size_one(points), FORMULA_PRECISION).fit(curve, Explains::Rise)
}

/// The logarithm of a size under 2 is a matter of convention, so such sizes are used only if
/// needed.
fn without_size_one(points: &[SeriesPoint]) -> &[SeriesPoint] {
    let rest = &points[points.partition_point(|point| point.n < 2.0)..];
    if rest.len() >= MIN_SIZES && points[0].n >= 1.0 {
        rest
    } else {
        points
    }
}

fn is_plausible(model: &FittedCurve, best: &FittedCurve, imitation_margin: f64) -> bool {
    let order = model.curve.formula.growth_against(&best.curve.formula);
    // A timing that caches bend looks like its own curve plus some of a much higher one.
    let may_be_bent = best.fit.is_mixture() && best.fit.residual > MAX_EXACT_RESIDUAL;
    if let Some(lower) = best.fit.terms.get(1)
        && lower.value > 0.0
        && lower.curve.growth_against(&model.curve.formula).is_eq()
        && (has_small_lead(&best.fit)
            || (may_be_bent && !best.curve.is_log_factor_above(&model.curve)))
    {
        return true;
    }
    let may_imitate = if order.is_gt() {
        model.fit.has_extra_terms()
    } else {
        model.fit.leading_share() > MAX_CANCELLED_SHARE && !best.fit.has_extra_terms()
    };
    model.fit.score - best.fit.score
        <= if may_imitate {
            imitation_margin
        } else {
            MARGIN
        }
}

/// Whether `model` is `lower` times a log factor that the data does not show: data ÷ `lower` is
/// flat over the larger sizes, and `model` fits only because extra terms hide its rise.
fn is_unseen_log(model: &FittedCurve, lower: &FittedCurve, points: &[SeriesPoint]) -> bool {
    if !model.fit.has_extra_terms() || !model.curve.is_log_factor_above(&lower.curve) {
        return false;
    }
    let work = trend::above(points, lower.fit.fixed_part.max(0.0));
    let work = trend::larger_sizes(&work, MIN_SIZES + 1);
    let ratios = trend::divided_by(work, |n| lower.curve.formula.ln_at(&[n]));
    let [first, .., last] = &ratios[..] else {
        return false;
    };
    let slope = trend::slope(&ratios, log);
    let error = trend::ERROR_BAR
        * trend::slope_error(&ratios, typical_error(&ratios).max(lower.fit.residual));
    let log_slope = log(log(last.n) / log(first.n)) / log(last.n / first.n);
    trend::span(work) >= MIN_WIDE_SPAN && slope <= error && slope.max(0.0) + error < log_slope
}

/// Whether lower terms still do most of the work at the largest size.
fn has_small_lead(fit: &Fit) -> bool {
    (0.0..MIN_DECISIVE_SHARE).contains(&fit.leading_share())
}

/// The root mean square of the residuals over the larger sizes, as shares of the work. The first
/// `forgiven_errors` standard errors of each residual do not count.
fn residual(fit: &Fit, points: &[SeriesPoint], forgiven_errors: f64) -> f64 {
    let points = trend::positive(trend::larger_sizes(points, MIN_RESIDUAL_SIZES));
    let fixed_part = fit.fixed_part.clamp(0.0, trend::min_value(points).max(0.0));
    let min_work = fixed_part.min(MIN_WORK_SHARE * (trend::max_value(points) - fixed_part));
    let mut squares = 0.0;
    for point in points {
        let fitted = fit.at(point.n);
        let unexplained = ((point.value - fitted).abs() - forgiven_errors * point.error).max(0.0);
        let work = (point.value.max(fitted) - fixed_part).max(min_work);
        squares += (unexplained / work).powi(2);
    }
    (squares / points.len().max(1) as f64).sqrt()
}

struct CountFit<'a> {
    points: &'a [SeriesPoint],
    /// The values are divided by this, so that none overflows when squared.
    scale: f64,
    /// The ways in which the error might depend on the size. Each fit takes the likeliest.
    error_models: [ErrorModel; 3],
}

/// A standard error for each point.
struct ErrorModel {
    errors: Vec<f64>,
    sum_of_logs: f64,
}

/// A curve, with its [`scaled_values`].
#[derive(Clone)]
struct CurveColumn {
    curve: Formula,
    values: Vec<f64>,
}

/// Lower terms that may go with a leading curve.
#[derive(Default)]
struct LowerTerms {
    columns: Vec<CurveColumn>,
    penalty: f64,
}

/// The terms of a model, before their coefficients are known.
#[derive(Clone, Copy)]
struct ModelTerms<'a> {
    leading: &'a CurveColumn,
    lower: &'a LowerTerms,
    shift: Option<Shift>,
    must_explain: Explains,
}

impl<'a> CountFit<'a> {
    fn new(points: &'a [SeriesPoint], precision: f64) -> Self {
        let scale = trend::max_value(points);
        let lowest = trend::min_value(points);
        let work: Vec<f64> = points
            .iter()
            .map(|point| (point.value - lowest) / scale)
            .collect();
        let smallest = work
            .iter()
            .copied()
            .filter(|&work| work > 0.0)
            .fold(1.0, f64::min);
        let smallest = smallest.max(f64::MIN_POSITIVE.cbrt());
        let measured = pooled_errors(points);
        // What the model misses may be in proportion to the work, the same at every size, or
        // between.
        let error_models = [smallest, smallest.sqrt(), 1.0].map(|floor| {
            let errors: Vec<f64> = (0..points.len())
                .map(|index| hypot(measured[index] / scale, precision * (work[index] + floor)))
                .collect();
            ErrorModel {
                sum_of_logs: errors.iter().map(|&error| log(error)).sum(),
                errors,
            }
        });
        CountFit {
            points,
            scale,
            error_models,
        }
    }

    fn column(&self, curve: Formula) -> CurveColumn {
        CurveColumn {
            values: scaled_values(&curve, self.points),
            curve,
        }
    }

    /// The sets of lower terms to try with `curve`, starting with the empty set.
    fn lower_terms(&self, curve: &Formula) -> Vec<LowerTerms> {
        let mut choices = vec![LowerTerms::default()];
        let mut add = |curves: &[&Formula], prior: Prior| {
            let columns = curves
                .iter()
                .map(|&curve| self.column(curve.clone()))
                .collect();
            choices.push(LowerTerms {
                columns,
                penalty: prior.penalty(),
            });
        };
        // A term such as n beside 2ⁿ would only let a wrong base fit.
        if !curve.is_superpolynomial() {
            for class in &class::classes()[1..] {
                if class.formula.growth_against(curve).is_lt() {
                    add(&[&class.formula], class.prior);
                }
            }
        }
        let over_n = curve.clone().join(Operator::Over, N);
        let is_plain_exponential =
            matches!(curve, Formula::Pair(Operator::Power, base, _) if base.is_number());
        if curve.is_number() || (curve.is_superpolynomial() && !is_plain_exponential) {
            // As in 3 − 4/n and (n − 1)·2ⁿ.
            add(&[&over_n], Prior::Rare);
        } else if [N.pow(3.0), N.pow(4.0)].contains(curve) {
            // Nested loops make full polynomials.
            add(
                &[&over_n, &over_n.clone().join(Operator::Over, N)],
                Prior::Common,
            );
        }
        choices
    }

    /// The shifts to try: a sudden one where data ÷ curve jumps most, and gradual ones anywhere.
    fn shifts(&self, leading: &CurveColumn) -> Vec<Shift> {
        let points = self.points;
        let step_cost = |index: usize| {
            (points[index + 1].value - points[index].value)
                / (leading.values[index + 1] - leading.values[index])
        };
        let ratio = |index: usize| points[index].value / leading.values[index];
        let jump = |index: usize| log(ratio(index + 1) / ratio(index)).abs();
        let steps = 1..points.len() - 1;
        let mut shifts = Vec::new();
        let sudden = [
            steps.clone().max_by(|&a, &b| jump(a).total_cmp(&jump(b))),
            // A large fixed part hides the jump in the ratio, but not in the cost of a step.
            steps
                .clone()
                .max_by(|&a, &b| step_cost(a).total_cmp(&step_cost(b))),
            steps
                .clone()
                .min_by(|&a, &b| step_cost(a).total_cmp(&step_cost(b))),
        ];
        for index in sudden.into_iter().flatten() {
            shifts.push(Shift {
                after: points[index].n,
                change: 0.0,
                is_gradual: false,
            });
        }
        for index in steps.step_by((2 * points.len()).div_ceil(MAX_SHIFT_POSITIONS)) {
            for after in [
                points[index].n,
                points[index].n.midpoint(points[index + 1].n),
            ] {
                shifts.push(Shift {
                    after,
                    change: 0.0,
                    is_gradual: true,
                });
            }
        }
        shifts
    }

    /// The best fit of `design`, with or without a fixed part, under any error model.
    fn fit_design(&self, design: ModelTerms) -> Option<Fit> {
        let mut columns = vec![design.leading.values.clone()];
        columns.extend(
            design
                .lower
                .columns
                .iter()
                .map(|column| column.values.clone()),
        );
        columns.extend(
            design
                .shift
                .map(|shift| self.shifted_values(design.leading, shift)),
        );
        let mut fits = Vec::new();
        for has_fixed_part in [false, true] {
            if has_fixed_part {
                columns.push(vec![1.0; self.points.len()]);
            }
            // A shift's position is fitted too, and one point must be left to test the model.
            if columns.len() + usize::from(design.shift.is_some()) < self.points.len() {
                for error_model in &self.error_models {
                    fits.extend(self.fit_columns(design, &columns, error_model));
                }
            }
        }
        lowest_score(fits)
    }

    fn shifted_values(&self, leading: &CurveColumn, shift: Shift) -> Vec<f64> {
        let before = self.term(leading, 1.0).at(shift.after);
        let points = self.points.iter().zip(&leading.values);
        points
            .map(|(point, &work)| shift.affected_work(point.n, work, before))
            .collect()
    }

    fn term(&self, column: &CurveColumn, value: f64) -> Term {
        Term {
            curve: column.curve.clone(),
            size: self.points[self.points.len() - 1].n,
            value,
        }
    }

    /// `columns` holds the leading term, the lower terms, any shift and any fixed part, in that
    /// order.
    fn fit_columns(
        &self,
        design: ModelTerms,
        columns: &[Vec<f64>],
        model: &ErrorModel,
    ) -> Option<Fit> {
        let weigh = |values: &Vec<f64>| -> Vec<f64> {
            values
                .iter()
                .zip(&model.errors)
                .map(|(value, error)| value / error)
                .collect()
        };
        let target = self
            .points
            .iter()
            .map(|point| point.value / self.scale)
            .collect();
        let mut solution = solve(columns.iter().map(weigh).collect(), weigh(&target))?;
        let score = score(&mut solution, model) + design.lower.penalty;
        if !can_lead(&solution, columns, design.must_explain) {
            return None;
        }
        let mut weights = solution.weights.iter().map(|weight| weight * self.scale);
        let mut fit = Fit {
            score,
            min_size: self.points[0].n,
            ..Fit::default()
        };
        for column in [design.leading].into_iter().chain(&design.lower.columns) {
            fit.terms.push(self.term(column, weights.next()?));
        }
        if let Some(shift) = design.shift {
            let change = weights.next()? / fit.terms[0].value;
            if change.abs() < MIN_SHIFT
                || !(1.0 / MAX_SHIFT_FACTOR..=MAX_SHIFT_FACTOR).contains(&(1.0 + change))
            {
                return None;
            }
            fit.shift = Some(Shift { change, ..shift });
            fit.score += SHIFT_PENALTY;
        }
        if has_small_lead(&fit) {
            fit.score += SMALL_LEAD_PENALTY;
        }
        fit.fixed_part = weights.next().unwrap_or_default();
        Some(fit)
    }
}

impl FitMethod for CountFit<'_> {
    const MIN_UNUSUAL_POWER: f64 = 0.0;

    fn points(&self) -> &[SeriesPoint] {
        self.points
    }

    fn fit(&self, curve: &Formula, must_explain: Explains) -> Option<Fit> {
        let leading = &self.column(curve.clone());
        let lower_terms = self.lower_terms(curve);
        if curve.is_number() && must_explain == Explains::Values {
            let lower = &LowerTerms::default();
            return self.fit_design(ModelTerms {
                leading,
                lower,
                shift: None,
                must_explain,
            });
        }
        let mut fits = Vec::new();
        for lower in &lower_terms {
            fits.extend(self.fit_design(ModelTerms {
                leading,
                lower,
                shift: None,
                must_explain,
            }));
        }
        // With a shift as well as a fitted power or base, a curve could match anything.
        if class::classes().iter().any(|class| class.formula == *curve) {
            let linear = lower_terms
                .iter()
                .filter(|lower| lower.columns.iter().all(|column| column.curve == N));
            for lower in linear {
                for shift in self.shifts(leading).into_iter().map(Some) {
                    fits.extend(self.fit_design(ModelTerms {
                        leading,
                        lower,
                        shift,
                        must_explain,
                    }));
                }
            }
        }
        lowest_score(fits)
    }
}

fn lowest_score(fits: Vec<Fit>) -> Option<Fit> {
    fits.into_iter().min_by(|a, b| a.score.total_cmp(&b.score))
}

/// The median of the relative standard errors.
fn typical_error(points: &[SeriesPoint]) -> f64 {
    let relative = points.iter().map(|point| point.error / point.value);
    trend::median(relative.filter(|error| error.is_finite()).collect())
}

/// The standard error of each point, corrected for the luck of a few repeats.
fn pooled_errors(points: &[SeriesPoint]) -> Vec<f64> {
    let typical = typical_error(points);
    let corrected = |point: &SeriesPoint| {
        // Repeats can agree by chance, so no size is surer than the typical one. Any excess comes
        // from outliers, which move the mean by about as much again.
        let expected = typical * point.value;
        expected + 2.0 * (point.error - expected).max(0.0)
    };
    points.iter().map(corrected).collect()
}

/// Minus twice the log-likelihood, plus a penalty for each coefficient that grows with how finely
/// it is tuned. If the residuals exceed the errors, then the errors in `solution` are scaled up to
/// match.
fn score(solution: &mut LeastSquaresFit, model: &ErrorModel) -> f64 {
    let count = model.errors.len() as f64;
    let freedom = count - solution.weights.len() as f64;
    let inflation = (solution.squared_residuals / freedom).max(1.0).sqrt();
    let deviance = solution.squared_residuals / inflation.powi(2)
        + 2.0 * (count * log(inflation) + model.sum_of_logs);
    let mut score = deviance * (MAX_INDEPENDENT_SIZES / count).min(1.0);
    for (weight, length) in solution.weights.iter().zip(&solution.independent_lengths) {
        score += COEFFICIENT_PENALTY + 2.0 * log1p(weight.abs() * length / inflation);
    }
    solution
        .errors
        .iter_mut()
        .for_each(|error| *error *= inflation);
    score
}

/// Whether the data shows the first column. Without this test, a trace of any high curve would fit.
fn can_lead(solution: &LeastSquaresFit, columns: &[Vec<f64>], must_explain: Explains) -> bool {
    let LeastSquaresFit {
        weights, errors, ..
    } = solution;
    let contribution = |index: usize| match must_explain {
        Explains::Rise => weights[index] * (1.0 - columns[index][0]),
        Explains::Values => weights[index],
    };
    let total: f64 = (0..weights.len()).map(contribution).sum();
    let is_significant = weights[0] > MIN_LEADING_Z_SCORE * errors[0];
    weights[0] > 0.0
        && (contribution(0) >= MIN_LEADING_SHARE * total
            || (must_explain == Explains::Rise && is_significant))
}
