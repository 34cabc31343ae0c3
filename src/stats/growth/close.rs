//! The close fit, for counts: a base, the curve and one lower term, held to the errors of the data.

use libm::{hypot, log, log1p};

use super::class::{self, Curve, Standing};
use super::contest::{Contest, Entry, Fit, MARGIN, Method, shares};
use super::formula::{Formula, N, Operator};
use super::least_squares::{Solution, solve};
use super::series::{Noise, Point};
use super::trend::{self, FEWEST_SIZES};

/// Not even an exact count follows three terms more closely than this.
const PRECISION: f64 = 2e-4;
/// More sizes than this count as this many, since neighbours miss a curve in the same way.
const INDEPENDENT_SIZES: f64 = 16.0;
/// A curve whose score is this far above the best is ruled out.
const RULED_OUT: f64 = 1.25 * MARGIN;
/// A count that the best curve misses by this much is not for this method.
const MOST_MISS: f64 = 0.1;
/// It takes this many sizes to show that an operation has got dearer.
const FEWEST_TO_SHIFT: usize = 6;

/// The curves that the points could follow, or `None` if they are too few or none follows them closely.
pub fn plausible(points: &[Point], noise: Noise, claimed: Option<&Curve>) -> Option<Contest> {
    if points.len() < FEWEST_SIZES {
        return None;
    }
    // Below 2, a logarithm is a matter of convention.
    let tiny = points.partition_point(|point| point.n < 2.0);
    let points =
        &points[if points.len() - tiny >= FEWEST_SIZES && points[0].n >= 1.0 { tiny } else { 0 }..];
    let contest = Contest::hold(&Close::new(points, noise), claimed);
    let (best, larger) =
        (&contest.entries.first()?.fit, trend::larger_sizes(points, FEWEST_SIZES + 1));
    if miss(best, larger) > MOST_MISS {
        return None;
    }
    let mut entries: Vec<Entry> = contest.within(RULED_OUT).cloned().collect();
    // Tiny inputs are special cases, so they cannot rule out what the larger sizes point to.
    if larger.len() < points.len() {
        let second = Contest::hold(&Close::new(larger, noise), claimed);
        let is_new = |new: &Entry| entries.iter().all(|entry| entry.curve.name != new.curve.name);
        if second.within(MARGIN / 4.0).all(is_new) {
            entries.extend(second.within(MARGIN / 4.0).cloned());
        }
    }
    // A leading term that is still small is a hint of what is to come, and no more.
    if let [(_, leading), (lower, lesser), ..] = &best.terms[..]
        && *lesser > 3.0 * leading
        && entries.iter().all(|entry| entry.curve.formula != *lower)
    {
        entries.extend(contest.entries.iter().find(|entry| entry.curve.formula == *lower).cloned());
    }
    Some(Contest { entries, ..contest })
}

/// The root mean square of what the points' errors leave unexplained, as a share of the work.
fn miss(fit: &Fit, points: &[Point]) -> f64 {
    let points = trend::positive(points);
    let base = fit.base.clamp(0.0, trend::least(points).max(0.0));
    // Where there is next to no work, any miss is a large share of it.
    let least_work = base.min(0.02 * (trend::greatest(points) - base));
    let share = |point: &Point| {
        let fitted = fit.at(point.n);
        let unexplained = ((point.value - fitted).abs() - 2.0 * point.error).max(0.0);
        unexplained / (point.value.max(fitted) - base).max(least_work)
    };
    (points.iter().map(|point| share(point).powi(2)).sum::<f64>() / points.len() as f64).sqrt()
}

struct Close<'a> {
    points: &'a [Point],
    /// What the values are divided by, so that none overflows when squared.
    scale: f64,
    /// The ways in which the error might depend on the size. Each fit takes the likeliest.
    errors: Vec<Errors>,
    lower_terms: Vec<Term>,
    /// The share by which an operation may get dearer at some size.
    most_shift: f64,
}

/// A curve, with its [`shares`].
type Term = (Formula, Vec<f64>);

struct Errors {
    each: Vec<f64>,
    sum_of_logs: f64,
}

impl<'a> Close<'a> {
    fn new(points: &'a [Point], noise: Noise) -> Self {
        let (scale, least) = (trend::greatest(points), trend::least(points));
        let rises = || points.iter().map(|point| (point.value - least) / scale);
        let step = rises().filter(|&rise| rise > 0.0).fold(1.0, f64::min).max(1e-100);
        // A few repeats can agree by luck, so no size is surer than the typical one.
        let mut relative: Vec<f64> = points
            .iter()
            .map(|point| point.error / point.value)
            .filter(|it| it.is_finite())
            .collect();
        relative.sort_by(f64::total_cmp);
        let typical = relative.get(relative.len() / 2).copied().unwrap_or_default();
        // What a curve misses may grow with the work, be partly the same at every size, or be a
        // bias of each size that its repeats cannot show.
        let errors = [(PRECISION, step), (PRECISION, step.sqrt()), (PRECISION, 1.0), (0.02, step)]
            .map(|(precision, fixed)| {
                let error = |(point, rise): (&Point, f64)| {
                    // An error far above the typical comes of outliers, which move the mean by about as much again.
                    let own =
                        (typical * point.value).max(2.0 * point.error - typical * point.value);
                    hypot(own / scale, precision * (rise + fixed))
                };
                let each: Vec<f64> = points.iter().zip(rises()).map(error).collect();
                Errors { sum_of_logs: each.iter().map(|&error| log(error)).sum(), each }
            });
        let common =
            class::classes().into_iter().skip(1).filter(|class| class.standing == Standing::Common);
        let lower_terms = common.map(|class| with_shares(class.formula, points)).collect();
        let most_shift = match noise {
            Noise::Instructions => 0.5,
            // The peak moves to another phase of the work, such as a sort with a buffer of its own.
            Noise::Peak => 2.0,
            _ => 0.0,
        };
        Close { points, scale, errors: errors.into(), lower_terms, most_shift }
    }

    /// The score of the least squares fit of these terms, of which the first leads.
    fn score(&self, terms: &[&[f64]], errors: &Errors, has_base: bool) -> Option<(f64, Solution)> {
        let weigh = |values: &[f64]| {
            values.iter().zip(&errors.each).map(|(value, error)| value / error).collect()
        };
        let target = self
            .points
            .iter()
            .zip(&errors.each)
            .map(|(point, error)| point.value / self.scale / error);
        let solution = solve(terms.iter().map(|term| weigh(term)).collect(), target.collect())?;
        let Solution { weights, misfit, .. } = &solution;
        if weights[0] <= 0.0 {
            return None;
        }
        // The errors are scaled up to what the fit misses by, at a price, and each term has its price.
        let count = self.points.len() as f64;
        let stretch = (misfit / (count - terms.len() as f64)).max(1.0).sqrt();
        let unlikeliness =
            misfit / (stretch * stretch) + 2.0 * (count * log(stretch) + errors.sum_of_logs);
        let price =
            |(weight, error): (&f64, &f64)| 2.0 + 2.0 * log1p(weight.abs() / (error * stretch));
        let score = unlikeliness * (INDEPENDENT_SIZES / count).min(1.0)
            + weights.iter().zip(&solution.errors).map(price).sum::<f64>();

        // Too little of a high curve fits anything, so a curve that is not half of the rise pays.
        let part =
            |index: usize| weights[index] * if has_base { 1.0 - terms[index][0] } else { 1.0 };
        let (lead, whole) = (part(0), (0..terms.len()).map(part).sum::<f64>());
        let error = solution.errors[0] * stretch * lead / weights[0];
        let shortfall =
            if lead > 0.0 { ((whole / 2.0 - lead).max(0.0) / error).powi(2) } else { 0.0 };
        let is_clear = has_base && lead > 5.0 * error;
        let smallness = if is_clear { shortfall.min(2.0 * MARGIN) } else { shortfall };
        // So does one that the other terms nearly cancel.
        let at_first = |index: usize| weights[index] * terms[index][0];
        let cancelled = -(1..terms.len()).map(at_first).filter(|&value| value < 0.0).sum::<f64>();
        let cancelling = if cancelled > 0.6 * at_first(0) { MARGIN } else { 0.0 };
        // And, a little, one that is mostly base.
        let hiding =
            if weights[0] < 0.4 * weights.iter().sum::<f64>() { MARGIN / 2.0 } else { 0.0 };
        Some((score + smallness + cancelling + hiding, solution))
    }

    /// The few that are nearest below the curve.
    fn lower_terms(&self, curve: &Formula) -> Vec<Term> {
        let over_n = || with_shares(curve.clone().join(Operator::Over, N), self.points);
        if curve.is_number() {
            return vec![over_n(), with_shares(N.pow(-0.5), self.points)];
        }
        let below =
            self.lower_terms.iter().filter(|(lower, _)| lower.growth_against(curve).is_lt());
        // As in (n - 1)·2ⁿ. A plain exponential goes without, or its base would drift.
        let has_factor =
            curve.is_beyond_powers() && !matches!(curve, Formula::Pair(Operator::Power, ..));
        below.rev().take(4).cloned().chain(has_factor.then(over_n)).collect()
    }

    /// The part of the curve beyond each size at which an operation might have got dearer.
    fn shifts(&self, curve: &Formula) -> Vec<Term> {
        let is_common = self.lower_terms.iter().any(|(class, _)| class == curve);
        if self.most_shift == 0.0 || !is_common || self.points.len() < FEWEST_TO_SHIFT {
            return Vec::new();
        }
        // The last two steps must agree on the new cost.
        let steps = self.points[..self.points.len() - 1].windows(2);
        let sizes = steps.flat_map(|step| [step[0].n, step[0].n.midpoint(step[1].n)]).skip(1);
        let beyond = |n| curve.clone().join(Operator::Minus, curve.along(&[Formula::Number(n)]));
        sizes.map(|n| with_shares(beyond(n), self.points)).collect()
    }
}

/// Each of `terms`, and none.
fn or_none(terms: &[Term]) -> impl Iterator<Item = Option<&Term>> + Clone {
    [None].into_iter().chain(terms.iter().map(Some))
}

fn with_shares(curve: Formula, points: &[Point]) -> Term {
    let shares = shares(&curve, points);
    (curve, shares)
}

impl Method for Close<'_> {
    const LOWEST_ODD_POWER: f64 = 0.1;

    fn points(&self) -> &[Point] {
        self.points
    }

    fn fit(&self, curve: &Formula, has_base: bool) -> Option<Fit> {
        let (lead, ones) = (shares(curve, self.points), vec![1.0; self.points.len()]);
        let is_constant = curve.is_number();
        let lower_terms =
            if is_constant && !has_base { Vec::new() } else { self.lower_terms(curve) };
        let shifts = self.shifts(curve);
        let further = or_none(&lower_terms)
            .flat_map(|lower| or_none(&shifts).map(move |shift| (lower, shift)));
        let mut best: Option<(f64, Solution, [Option<&Term>; 2])> = None;
        for (lower, shift) in further {
            for base in [None, Some(&ones)].into_iter().take(if is_constant { 1 } else { 2 }) {
                let terms = [Some(&lead), lower.map(|it| &it.1), shift.map(|it| &it.1), base];
                let terms: Vec<&[f64]> = terms.into_iter().flatten().map(Vec::as_slice).collect();
                for errors in &self.errors {
                    let Some((mut score, solution)) = self.score(&terms, errors, has_base) else {
                        continue;
                    };
                    // Nearing a constant is rare, and looks much like a logarithm.
                    score += if is_constant && lower.is_some() { MARGIN / 2.0 } else { 0.0 };
                    if shift.is_some() {
                        let [lead, rise] =
                            [0, 1 + lower.iter().len()].map(|it| solution.weights[it]);
                        let is_slight = (0.0..=self.most_shift * lead).contains(&rise);
                        score += if is_slight { MARGIN / 2.0 } else { f64::INFINITY };
                    }
                    if best.as_ref().is_none_or(|best| score < best.0) {
                        best = Some((score, solution, [lower, shift]));
                    }
                }
            }
        }
        let (score, solution, further) = best?;
        let mut weights = solution.weights.iter().map(|weight| weight * self.scale);
        let further = further.into_iter().flatten().map(|term| &term.0);
        let terms = [curve].into_iter().chain(further).cloned().zip(weights.by_ref()).collect();
        let top = self.points[self.points.len() - 1].n;
        Some(Fit {
            score,
            miss: 0.0,
            terms,
            base: weights.next().unwrap_or_default(),
            top,
            from: self.points[0].n,
        })
    }
}
