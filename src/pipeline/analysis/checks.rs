//! Judging each `[[checks]]` table: whether a mean, or a ratio of two means, is within its limits.

use itertools::Itertools;

use super::gate::Gate;
use super::pairs::agree_where_both_are_set;
use super::two_cells::TwoCells;
use crate::model::spec::{CellId, CheckSpec, FactorId, Metric};
use crate::model::wording;
use crate::pipeline::caveat::Conclusion;
use crate::pipeline::results::{CellResults, Results};
use crate::stats::growth::Verdict;
use crate::stats::interval::Estimate;
use crate::support::console::grouped;
use crate::support::error::{Result, unknown};

/// The verdict on one check in one cell: a row of `checks.csv`.
pub struct CheckVerdict<'a> {
    results: &'a Results,
    pub spec: &'a CheckSpec,
    /// The cell that was judged, or `None` if no cell matches the check.
    pub cell: Option<CellId>,
    /// The cell whose mean is the denominator, for a check with `against`.
    baseline: Option<CellId>,
    /// The mean or the ratio that was held against the limits.
    pub estimate: Estimate,
    pub verdict: Verdict,
    /// The reason for the verdict, in sentences.
    pub note: String,
}

/// A cell that a check applies to.
struct CheckedCell {
    cell: CellId,
    /// The cells that differ from `cell` only in the factors that `against` names.
    baselines: Vec<CellId>,
}

/// Judges every check of the study in every cell that it applies to.
pub fn judge(gate: Gate<'_>) -> Result<Vec<CheckVerdict<'_>>> {
    let results = gate.results;
    let mut verdicts = Vec::new();
    for spec in &results.study.checks {
        let Some(metric) = results.metric(&spec.metric) else {
            let known = results.metrics.iter().map(|metric| &metric.name);
            let note = format!(
                "Nothing was recorded: {}",
                unknown("metric", &spec.metric, known)
            );
            verdicts.push(CheckVerdict::inconclusive(results, spec, None, &note));
            continue;
        };
        let cells = checked_cells(results, spec);
        if cells.is_empty() {
            let note = "No cell of this run matches the check.";
            verdicts.push(CheckVerdict::inconclusive(results, spec, None, note));
        }
        for CheckedCell { cell, baselines } in cells {
            if spec.against.is_empty() {
                verdicts.push(judge_cell(gate, spec, metric, cell, None)?);
            } else if baselines.is_empty() {
                let note = "No cell matches `against` and has the same values as this cell for \
                    the other parameters.";
                verdicts.push(CheckVerdict::inconclusive(results, spec, Some(cell), note));
            }
            for baseline in baselines {
                verdicts.push(judge_cell(gate, spec, metric, cell, Some(baseline))?);
            }
        }
    }
    Ok(verdicts)
}

/// The cells that the check applies to, each with its baselines.
fn checked_cells(results: &Results, spec: &CheckSpec) -> Vec<CheckedCell> {
    let study = &results.study;
    let mut cells = study.all_cells();
    cells.retain(|&cell| !study.cells[cell].lacks.contains(&spec.metric));
    let (all_baselines, candidates): (Vec<CellId>, Vec<CellId>) = cells
        .into_iter()
        .partition(|&cell| !spec.against.is_empty() && study.cells[cell].passes(&spec.against));
    let named: Vec<FactorId> = spec.against.iter().map(|condition| condition.0).collect();
    let fixed = results.varying_but(&named);
    // Baselines are looked up by the factors that every cell has. The rest are agents' settings.
    let is_always_set = |&factor: &FactorId| {
        let mut cells = all_baselines.iter().chain(&candidates);
        cells.all(|&cell| study.cells[cell].level(factor).is_some())
    };
    let always_set: Vec<FactorId> = fixed.iter().copied().filter(is_always_set).collect();
    let key = |cell: CellId| study.cells[cell].key(&always_set);
    let by_key = all_baselines
        .iter()
        .copied()
        .into_group_map_by(|&cell| key(cell));
    let mut checked = Vec::new();
    for cell in candidates {
        if study.cells[cell].passes(&spec.only) {
            let mut baselines = by_key.get(&key(cell)).cloned().unwrap_or_default();
            baselines.retain(|&baseline| agree_where_both_are_set(study, [cell, baseline], &fixed));
            checked.push(CheckedCell { cell, baselines });
        }
    }
    checked
}

/// Judges the mean of `cell`, or its ratio to the mean of `baseline`.
fn judge_cell<'a>(
    gate: Gate<'a>,
    spec: &'a CheckSpec,
    metric: &Metric,
    cell: CellId,
    baseline: Option<CellId>,
) -> Result<CheckVerdict<'a>> {
    let results = gate.results;
    let estimate = match baseline {
        None => CellResults { results, id: cell }.mean_for_verdicts(metric),
        Some(baseline) => TwoCells::within(results, baseline, cell).ratio_for_verdicts(metric)?,
    };
    let cells: Vec<CellId> = baseline.into_iter().chain([cell]).collect();
    let mut verdict = compare_with_limits(spec, estimate);
    let mut sentences = vec![describe(metric, estimate, baseline.is_some())];
    if verdict == Verdict::Inconclusive && estimate.value.is_some() {
        sentences.push(remedy(results, metric, &cells, estimate));
    }
    let values = results
        .summary(cell, &metric.name)
        .map_or(0, |summary| summary.count);
    let trials = results.source(cell).trials();
    if (1..trials).contains(&values) && results.cells[cell].is_complete() {
        sentences.push(format!(
            "Only {} of the {} {} have a value.",
            grouped(values),
            grouped(trials),
            results.units(&[cell])
        ));
    }

    let conclusion = Conclusion {
        is_lower_bound: baseline.is_none() && is_lower_bound(spec, estimate, verdict),
        is_close_call: compare_with_limits(spec, widened(estimate)) != verdict,
        ..Conclusion::new(metric, &cells, verdict == Verdict::Supported)
    };
    if verdict != Verdict::Inconclusive
        && let Some(caveat) = gate.objection(conclusion)
    {
        verdict = Verdict::Inconclusive;
        sentences.push(caveat.as_objection());
    } else if cells.iter().any(|&cell| !results.cells[cell].is_complete()) {
        sentences.push("That leaves out trials that failed or are missing.".to_owned());
    }
    Ok(CheckVerdict {
        results,
        spec,
        cell: Some(cell),
        baseline,
        estimate,
        verdict,
        note: sentences.join(" "),
    })
}

/// Whether the verdict says only that the mean is above some value.
fn is_lower_bound(spec: &CheckSpec, estimate: Estimate, verdict: Verdict) -> bool {
    match (spec.at_most, estimate.low) {
        _ if verdict == Verdict::Supported => spec.at_most.is_none(),
        (Some(limit), Some(low)) => low > limit,
        _ => false,
    }
}

/// A sentence that quotes the estimate.
fn describe(metric: &Metric, estimate: Estimate, is_ratio: bool) -> String {
    if estimate.value.or(estimate.low).or(estimate.high).is_none() {
        "It has no value.".to_owned()
    } else if is_ratio {
        format!("The ratio is {}.", wording::ratio(estimate))
    } else {
        format!(
            "It is {}{}.",
            wording::estimate(metric, estimate),
            wording::unit_word(metric)
        )
    }
}

/// Why an estimate settles nothing, and what would help.
fn remedy(results: &Results, metric: &Metric, cells: &[CellId], estimate: Estimate) -> String {
    let units = results.units(cells);
    let is_equal_by_chance = |&cell: &CellId| {
        let summary = results.summary(cell, &metric.name);
        summary.is_some_and(|summary| summary.is_equal_by_chance && summary.count > 1)
    };
    if cells
        .iter()
        .any(|&cell| results.cells[cell].distinct.is_some())
    {
        "The trials repeat each other, so more would not help; vary their starting positions."
            .to_owned()
    } else if estimate.low.is_some() && estimate.high.is_some() {
        format!("That interval includes the check's limit; more {units} would narrow it.")
    } else if cells.iter().any(is_equal_by_chance) {
        "Every trial so far gave the same value, but trials are random, so a rare one could be far off. \
         Add trials, or check a yes/no metric, such as whether the limit was passed.".to_owned()
    } else {
        format!("It has no interval; add {units}.")
    }
}

/// The estimate with an interval that is twice as wide.
fn widened(estimate: Estimate) -> Estimate {
    match estimate.value {
        Some(value) => estimate.map(|end| value + 2.0 * (end - value)),
        None => estimate,
    }
}

/// The verdict from the interval alone, before any caveat is considered.
fn compare_with_limits(spec: &CheckSpec, estimate: Estimate) -> Verdict {
    let low = estimate.low.unwrap_or(f64::MIN);
    let high = estimate.high.unwrap_or(f64::MAX);
    let min = spec.at_least.unwrap_or(f64::MIN);
    let max = spec.at_most.unwrap_or(f64::MAX);
    if min <= low && high <= max {
        Verdict::Supported
    } else if high < min || max < low {
        Verdict::Refuted
    } else {
        Verdict::Inconclusive
    }
}

impl<'a> CheckVerdict<'a> {
    /// The verdict on a check that has nothing to judge.
    fn inconclusive(
        results: &'a Results,
        spec: &'a CheckSpec,
        cell: Option<CellId>,
        note: &str,
    ) -> Self {
        Self {
            results,
            spec,
            cell,
            baseline: None,
            estimate: Estimate::default(),
            verdict: Verdict::Inconclusive,
            note: note.to_owned(),
        }
    }

    /// The check's limits in words, such as "at most 1.05 times that with version = old".
    pub fn limits(&self) -> String {
        let limits = match (self.spec.at_least, self.spec.at_most) {
            (Some(min), Some(max)) => format!("from {min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, max) => format!("at most {}", max.unwrap_or(f64::INFINITY)),
        };
        let study = &self.results.study;
        match self.cell.zip(self.baseline) {
            Some((cell, baseline)) => {
                let differs = |&factor: &FactorId| {
                    study.cells[cell].level(factor) != study.cells[baseline].level(factor)
                };
                let differing: Vec<FactorId> = study.factors.keys().filter(differs).collect();
                format!(
                    "{limits} times that with {}",
                    study.describe(baseline, &differing)
                )
            }
            None if self.spec.against.is_empty() => limits,
            None => format!("{limits} times that of `against`"),
        }
    }

    /// The whole check in words, such as "time with version = new is at most 1.05 times that with version = old".
    pub fn statement(&self) -> String {
        let place = self
            .cell
            .map(|cell| self.results.place(cell))
            .unwrap_or_default();
        format!("{}{place} is {}", self.spec.metric, self.limits())
    }
}
