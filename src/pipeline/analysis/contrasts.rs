//! Comparisons that a report asks for once it has ranked the cells: of any two cells, and of two
//! values of a parameter over many cells.

use super::comparisons::Comparison;
use super::two_cells::{Effect, TwoCells};
use crate::model::spec::{CellId, Metric, Role};
use crate::pipeline::results::{CellResults, Results};
use crate::stats::interval::{Estimate, Interval};
use crate::stats::tally::Tally;
use crate::support::error::Result;

/// A p-value below this is called more than chance. It goes with the 95% intervals.
pub const SIGNIFICANCE_LEVEL: f64 = 0.05;
/// A difference below this share of the means is the rounding error of floating-point arithmetic.
const ROUNDING_ERROR: f64 = 1e-12;

/// How a metric in some cells differs from the same metric in their baselines.
#[derive(Clone, Copy)]
pub struct Contrast {
    /// The ratio to the baseline for a measured metric, and otherwise the difference from it.
    pub estimate: Estimate,
    /// The p-value, corrected for `comparisons` tests. It is `None` if there is nothing to test.
    pub p_value: Option<f64>,
    pub comparisons: usize,
    pub is_paired: bool,
    /// The number of trials, or pairs of trials, behind the estimate.
    pub count: u64,
    /// Whether the interval leaves out "no difference".
    pub interval_excludes_equality: bool,
}

impl Contrast {
    /// Whether the difference is more than chance would explain.
    pub fn is_clear(&self) -> bool {
        match self.p_value {
            Some(p_value) => p_value < SIGNIFICANCE_LEVEL,
            None => self.interval_excludes_equality,
        }
    }

    /// The contrast for an `effect` whose p-value is already corrected for `comparisons` tests.
    fn new(metric: &Metric, effect: Effect, comparisons: usize, is_paired: bool) -> Self {
        let equality = if metric.is_measured() { 1.0 } else { 0.0 };
        Self {
            estimate: effect.estimate,
            p_value: effect.p_value,
            comparisons,
            is_paired,
            count: effect.count,
            interval_excludes_equality: effect.estimate.excludes(equality),
        }
    }

    /// Compares `cell` with `baseline`. If that is one of the `tabulated` comparisons, the p-value is
    /// the table's. Otherwise it has Bonferroni's correction for the `candidates` that it was picked from.
    pub(super) fn between(
        results: &Results,
        tabulated: &[Comparison],
        metric: &Metric,
        [cell, baseline]: [CellId; 2],
        candidates: usize,
    ) -> Result<Option<Self>> {
        let cells = TwoCells::within(results, baseline, cell);
        let Some(mut effect) = effect(cells, metric)? else {
            return Ok(None);
        };
        let is_paired = pairs_up(cells);
        if let Some(exact) = without_rounding_error(results, metric, &[cell, baseline], effect) {
            return Ok(Some(Self::new(metric, exact, candidates, is_paired)));
        }
        let mut family = Vec::new();
        for comparison in tabulated {
            if comparison.metric.name == metric.recorded_name() && comparison.p_value().is_some() {
                family.push(comparison);
            }
        }
        let mut comparisons = candidates;
        effect.p_value = corrected(effect.p_value, candidates);
        if let Some(listed) = family.iter().find(|one| one.is_between([cell, baseline])) {
            comparisons = family.len();
            effect.p_value = listed.p_value();
        }
        Ok(Some(Self::new(metric, effect, comparisons, is_paired)))
    }

    /// The mean contrast over several `pairs` of a cell and its baseline. A mean of ratios is
    /// geometric. The p-value has Bonferroni's correction for the `candidates`.
    pub fn mean(
        results: &Results,
        metric: &Metric,
        pairs: &[[CellId; 2]],
        candidates: usize,
    ) -> Result<Option<Self>> {
        let mean = match mean_trial_by_trial(results, metric, pairs)? {
            Some(effect) => Some(effect),
            None => mean_of_effects(results, metric, pairs)?,
        };
        let Some(mut effect) = mean else {
            return Ok(None);
        };
        effect.p_value = corrected(effect.p_value, candidates);
        let exact = without_rounding_error(results, metric, pairs.as_flattened(), effect);
        Ok(Some(Self::new(
            metric,
            exact.unwrap_or(effect),
            candidates,
            false,
        )))
    }
}

/// The exact difference between `cells`, if the `effect` has any size or spread only by rounding.
/// That happens where the cells share their random draws, and a parameter adds a constant.
fn without_rounding_error(
    results: &Results,
    metric: &Metric,
    cells: &[CellId],
    effect: Effect,
) -> Option<Effect> {
    let means = cells
        .iter()
        .filter_map(|&cell| results.mean(cell, &metric.name));
    let tolerance = ROUNDING_ERROR * means.map(f64::abs).fold(0.0, f64::max);
    let is_rounding_error = |number: f64| number != 0.0 && number.abs() < tolerance;
    let width = effect.estimate.high? - effect.estimate.low?;
    let value = match effect.estimate.value? {
        _ if metric.is_measured() || width >= tolerance => return None,
        value if is_rounding_error(value) => Some(0.0),
        value if is_rounding_error(width) => Some(value),
        _ => return None,
    };
    Some(Effect {
        estimate: Estimate {
            value,
            low: value,
            high: value,
        },
        p_value: None,
        ..effect
    })
}

fn corrected(p_value: Option<f64>, tests: usize) -> Option<f64> {
    Some((p_value? * tests.max(1) as f64).min(1.0))
}

/// Whether the two cells met the same worlds, or have the same replicates.
fn pairs_up(cells: TwoCells) -> bool {
    let study = &cells.a.results.study;
    let ids = [cells.a.id, cells.b.id];
    let mut differing = study.varying(&ids).into_iter();
    let share_worlds = differing.all(|factor| study.factors[factor].role != Role::World)
        && ids.iter().all(|&cell| !study.cells[cell].is_batch);
    cells.is_paired() && (share_worlds || cells.a.replicate_values().is_some())
}

/// The effect on any metric. For a rating, the test is of the score that it is derived from.
fn effect(cells: TwoCells, metric: &Metric) -> Result<Option<Effect>> {
    let Some(recorded) = cells.a.results.metric(metric.recorded_name()) else {
        return Ok(None);
    };
    let is_paired = pairs_up(cells);
    let effect = if is_paired {
        cells.effects(&[recorded])?[0]
    } else {
        cells.unpaired(recorded).map(|compared| compared.effect)
    };
    let Some(effect) = effect.filter(|effect| effect.estimate.value.is_some()) else {
        return Ok(None);
    };
    if !metric.is_rating() {
        return Ok(Some(effect));
    }
    let correlation = if is_paired {
        cells.correlation(recorded)?
    } else {
        0.0
    };
    let rating = |cell: CellResults| cell.mean_for_verdicts(metric);
    let difference = rating(cells.b).minus(rating(cells.a), correlation);
    Ok(difference.map(|estimate| Effect { estimate, ..effect }))
}

/// The mean difference over the `pairs`, taken within each trial first. That allows for whatever luck
/// the cells share. It is `None` unless every cell has kept a plain number for each of the same trials.
fn mean_trial_by_trial(
    results: &Results,
    metric: &Metric,
    pairs: &[[CellId; 2]],
) -> Result<Option<Effect>> {
    let study = &results.study;
    let trials = study.cells[pairs[0][0]].trials;
    let has_all_trials = |&cell: &CellId| {
        let count = results.summary(cell, &metric.name).map(|one| one.count);
        let spec = &study.cells[cell];
        count == Some(trials) && spec.trials == trials && results.cells[cell].distinct.is_none()
    };
    let is_plain = !metric.is_measured() && !metric.is_rating() && study.replicates.is_empty();
    if !is_plain || !study.keeps_rows() || !pairs.iter().flatten().all(has_all_trials) {
        return Ok(None);
    }
    let mut means = vec![0.0; trials as usize];
    for &[cell, baseline] in pairs {
        for (id, sign) in [(cell, 1.0), (baseline, -1.0)] {
            for (trial, value) in (CellResults { results, id }).values(&metric.name)? {
                means[trial as usize - 1] += sign * value / pairs.len() as f64;
            }
        }
    }
    let moments = means.into_iter().collect::<Tally>().moments();
    let estimate = Estimate::new(Some(moments.mean), Interval::of_mean(&moments));
    Ok(Some(Effect {
        count: trials,
        estimate,
        p_value: estimate.p_value(trials),
    }))
}

/// The mean of the pairs' own estimates, and of the ends of their intervals. That interval is right
/// if the pairs all share their luck, and too wide otherwise.
fn mean_of_effects(
    results: &Results,
    metric: &Metric,
    pairs: &[[CellId; 2]],
) -> Result<Option<Effect>> {
    let mut estimates = Vec::new();
    let mut count = u64::MAX;
    for &[cell, baseline] in pairs {
        let cells = TwoCells::within(results, baseline, cell);
        let Some(effect) = effect(cells, metric)? else {
            return Ok(None);
        };
        count = count.min(cells.distinct().unwrap_or(effect.count));
        estimates.push(if metric.is_measured() {
            effect.estimate.map(libm::log)
        } else {
            effect.estimate
        });
    }
    let mean = |part: fn(&Estimate) -> Option<f64>| {
        let sum: f64 = estimates.iter().map(part).sum::<Option<f64>>()?;
        sum.is_finite().then_some(sum / estimates.len() as f64)
    };
    let mut estimate = Estimate {
        value: mean(|one| one.value),
        low: mean(|one| one.low),
        high: mean(|one| one.high),
    };
    let p_value = estimate.p_value(count);
    if metric.is_measured() {
        estimate = estimate.map(libm::exp);
    }
    Ok(estimate.value.map(|_| Effect {
        count,
        estimate,
        p_value,
    }))
}
