//! Holding a metric, or its ratio between two cells, to the limits of a `[[checks]]` table.

use super::gate::Gate;
use super::side_by_side;
use crate::model::spec::{CellId, CheckSpec, FactorId, Metric, Scale};
use crate::model::wording;
use crate::pipeline::caveat::Conclusion;
use crate::pipeline::results::Results;
use crate::stats::growth::Verdict;
use crate::stats::interval::Estimate;
use crate::stats::ratio;
use crate::support::console::grouped;
use crate::support::error::{Result, unknown};

/// A row of `checks.csv`.
pub struct CheckVerdict<'a> {
    results: &'a Results,
    pub spec: &'a CheckSpec,
    /// `None` if no cell matches.
    pub cell: Option<CellId>,
    /// The cell that it is divided by.
    baseline: Option<CellId>,
    pub estimate: Estimate,
    pub verdict: Verdict,
    pub note: String,
}

pub fn judge(gate: Gate<'_>) -> Result<Vec<CheckVerdict<'_>>> {
    let results = gate.results;
    let mut verdicts = Vec::new();
    for spec in &results.study.checks {
        let open = |cell, note: String| CheckVerdict {
            results,
            spec,
            cell,
            baseline: None,
            estimate: Estimate::default(),
            verdict: Verdict::Inconclusive,
            note,
        };
        let Some(metric) = results.metric(&spec.metric) else {
            let known = results.metrics.iter().map(|metric| &metric.name);
            let unknown = unknown("metric", &spec.metric, known);
            verdicts.push(open(None, format!("Nothing was recorded: {unknown}")));
            continue;
        };
        let cells = subjects(results, spec);
        if cells.is_empty() {
            verdicts.push(open(
                None,
                "No cell of this run matches the check.".to_owned(),
            ));
        }
        for (cell, baselines) in cells {
            if spec.against.is_empty() {
                verdicts.push(examine(gate, spec, metric, cell, None)?);
            } else if baselines.is_empty() {
                let note = "No cell matches `against` and has this one's other values.";
                verdicts.push(open(Some(cell), note.to_owned()));
            }
            for baseline in baselines {
                verdicts.push(examine(gate, spec, metric, cell, Some(baseline))?);
            }
        }
    }
    Ok(verdicts)
}

/// Each cell to judge, with those that differ from it only in what `against` names.
fn subjects(results: &Results, spec: &CheckSpec) -> Vec<(CellId, Vec<CellId>)> {
    let study = &results.study;
    let cells = study
        .cells
        .keys()
        .filter(|&cell| !study.cells[cell].lacks.contains(&spec.metric));
    let (baselines, others): (Vec<CellId>, Vec<CellId>) = cells
        .partition(|&cell| !spec.against.is_empty() && study.cells[cell].passes(&spec.against));
    let named: Vec<FactorId> = spec.against.iter().map(|condition| condition.0).collect();
    let fixed = results.varying_but(&named);
    // Two agents have different settings, so one that either lacks cannot be asked to match.
    let agree = |a: CellId, b: CellId| {
        let levels = |&factor| {
            study.cells[a]
                .level(factor)
                .zip(study.cells[b].level(factor))
        };
        fixed.iter().filter_map(levels).all(|(a, b)| a == b)
    };
    let with_baselines = |cell| {
        (
            cell,
            baselines
                .iter()
                .copied()
                .filter(|&baseline| agree(cell, baseline))
                .collect(),
        )
    };
    others
        .into_iter()
        .filter(|&cell| study.cells[cell].passes(&spec.only))
        .map(with_baselines)
        .collect()
}

fn examine<'a>(
    gate: Gate<'a>,
    spec: &'a CheckSpec,
    metric: &Metric,
    cell: CellId,
    baseline: Option<CellId>,
) -> Result<CheckVerdict<'a>> {
    let results = gate.results;
    let estimate = match baseline {
        None => mean(results, metric, cell),
        Some(baseline) => ratio_of_means(results, metric, cell, baseline)?,
    };
    let cells: Vec<CellId> = baseline.into_iter().chain([cell]).collect();
    let mut verdict = verdict(spec, estimate);
    let mut note = vec![describe(metric, estimate, baseline.is_some())];
    if verdict == Verdict::Inconclusive && estimate.value.is_some() {
        note.push(remedy(results, metric, &cells, estimate).to_owned());
    }
    let values = results
        .summary(cell, &metric.name)
        .map_or(0, |summary| summary.count);
    let trials = results.study.cells[cell].trials;
    if (1..trials).contains(&values) && results.cells[cell].is_complete() {
        note.push(format!(
            "Only {} of the {} trials have a value.",
            grouped(values),
            grouped(trials)
        ));
    }

    let is_lower_bound = match verdict {
        Verdict::Supported => spec.at_most.is_none(),
        _ => spec
            .at_most
            .zip(estimate.low)
            .is_some_and(|(limit, low)| low > limit),
    };
    let conclusion = Conclusion {
        is_lower_bound: is_lower_bound && baseline.is_none(),
        is_close_call: self::verdict(spec, widened(estimate)) != verdict,
        ..Conclusion::new(metric, &cells, verdict == Verdict::Supported)
    };
    if verdict != Verdict::Inconclusive
        && let Some(caveat) = gate.objection(conclusion)
    {
        verdict = Verdict::Inconclusive;
        note.push(caveat.as_objection());
    } else if cells.iter().any(|&cell| !results.cells[cell].is_complete()) {
        note.push("That leaves out trials that failed or are missing.".to_owned());
    }
    let note = note.join(" ");
    Ok(CheckVerdict {
        results,
        spec,
        cell: Some(cell),
        baseline,
        estimate,
        verdict,
        note,
    })
}

fn mean(results: &Results, metric: &Metric, cell: CellId) -> Estimate {
    match results.summary(cell, &metric.name) {
        Some(summary) => summary.estimate_for_verdicts(metric, results.cells[cell].distinct),
        None => Estimate::default(),
    }
}

/// The mean of `cell` divided by that of `baseline`, paired trial by trial where that can be done.
fn ratio_of_means(
    results: &Results,
    metric: &Metric,
    cell: CellId,
    baseline: CellId,
) -> Result<Estimate> {
    let can_pair = results.study.keeps_rows()
        && metric.scale != Scale::YesNo
        && metric
            .evidence(results.distinct([baseline, cell]))
            .is_none();
    if can_pair {
        let sources = [baseline, cell].map(|cell| results.source(cell));
        let paired = side_by_side::sums(sources, &[metric])?[0].ratio().estimate;
        // A ratio that was the same in every trial so far need not be so in the next.
        let has_no_width = paired.low.is_some() && paired.low == paired.high;
        if !has_no_width || matches!(metric.scale, Scale::Memory | Scale::Work) {
            return Ok(paired);
        }
    }
    Ok(ratio::of_estimates(
        mean(results, metric, baseline),
        mean(results, metric, cell),
    ))
}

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
fn remedy(
    results: &Results,
    metric: &Metric,
    cells: &[CellId],
    estimate: Estimate,
) -> &'static str {
    let is_equal_by_chance = |&cell: &CellId| {
        let summary = results.summary(cell, &metric.name);
        summary.is_some_and(|summary| summary.is_equal_by_chance && summary.count > 1)
    };
    if cells
        .iter()
        .any(|&cell| results.cells[cell].distinct.is_some())
    {
        "Its trials repeat, so more would not help; vary where they start."
    } else if estimate.low.is_some() && estimate.high.is_some() {
        "That interval spans a limit; more trials would narrow it."
    } else if cells.iter().any(is_equal_by_chance) {
        "Every trial so far gave the same value, but a rare one with another seed could be far off. \
         Add trials, or check a yes/no metric, such as whether the limit was passed."
    } else {
        "It has no interval; add trials."
    }
}

/// The same estimate with an interval that is twice as wide.
fn widened(estimate: Estimate) -> Estimate {
    match estimate.value {
        Some(value) => estimate.map(|end| value + 2.0 * (end - value)),
        None => estimate,
    }
}

fn verdict(spec: &CheckSpec, estimate: Estimate) -> Verdict {
    let (low, high) = (
        estimate.low.unwrap_or(f64::MIN),
        estimate.high.unwrap_or(f64::MAX),
    );
    let (least, most) = (
        spec.at_least.unwrap_or(f64::MIN),
        spec.at_most.unwrap_or(f64::MAX),
    );
    if least <= low && high <= most {
        Verdict::Supported
    } else if high < least || most < low {
        Verdict::Refuted
    } else {
        Verdict::Inconclusive
    }
}

impl CheckVerdict<'_> {
    /// Such as "at most 1.05 times that with version = old".
    pub fn limits(&self) -> String {
        let limits = match (self.spec.at_least, self.spec.at_most) {
            (Some(least), Some(most)) => format!("from {least} to {most}"),
            (Some(least), None) => format!("at least {least}"),
            (None, most) => format!("at most {}", most.unwrap_or(f64::INFINITY)),
        };
        let study = &self.results.study;
        match self.cell.zip(self.baseline) {
            Some((cell, baseline)) => {
                let differs = |&factor: &FactorId| {
                    study.cells[cell].level(factor) != study.cells[baseline].level(factor)
                };
                let apart: Vec<FactorId> = study.factors.keys().filter(differs).collect();
                format!(
                    "{limits} times that with {}",
                    study.describe(baseline, &apart)
                )
            }
            None if self.spec.against.is_empty() => limits,
            None => format!("{limits} times that of `against`"),
        }
    }

    /// Such as "time with version = new is at most 1.05 times that with version = old".
    pub fn statement(&self) -> String {
        let place = self
            .cell
            .map(|cell| self.results.place(cell))
            .unwrap_or_default();
        format!("{}{place} is {}", self.spec.metric, self.limits())
    }
}
