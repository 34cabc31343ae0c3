//! Holding a metric, or its ratio between two cells, to the limits of a `[[checks]]` table.

use super::{side_by_side, timings};
use crate::console::grouped;
use crate::error::{Result, unknown};
use crate::results::Results;
use crate::spec::{CellId, CheckSpec, FactorId, Metric, Scale};
use crate::stats::growth::Verdict;
use crate::stats::interval::Estimate;
use crate::stats::ratio;
use crate::wording;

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

pub fn judge(results: &Results) -> Result<Vec<CheckVerdict<'_>>> {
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
            verdicts.push(open(None, "No cell of this run matches the check.".to_owned()));
        }
        for (cell, baselines) in cells {
            if spec.against.is_empty() {
                verdicts.push(examine(results, spec, metric, cell, None)?);
            } else if baselines.is_empty() {
                let note = "No cell matches `against` and has this one's other values.";
                verdicts.push(open(Some(cell), note.to_owned()));
            }
            for baseline in baselines {
                verdicts.push(examine(results, spec, metric, cell, Some(baseline))?);
            }
        }
    }
    Ok(verdicts)
}

/// Each cell to judge, with those that differ from it only in what `against` names.
fn subjects(results: &Results, spec: &CheckSpec) -> Vec<(CellId, Vec<CellId>)> {
    let study = &results.study;
    let cells = study.cells.keys().filter(|&cell| !study.cells[cell].lacks.contains(&spec.metric));
    let (baselines, others): (Vec<CellId>, Vec<CellId>) = cells
        .partition(|&cell| !spec.against.is_empty() && study.cells[cell].passes(&spec.against));
    let named: Vec<FactorId> = spec.against.iter().map(|condition| condition.0).collect();
    let fixed = results.varying_but(&named);
    // Two agents have different settings, so one that either lacks cannot be asked to match.
    let agree = |a: CellId, b: CellId| {
        let levels = |&factor| study.cells[a].level(factor).zip(study.cells[b].level(factor));
        fixed.iter().filter_map(levels).all(|(a, b)| a == b)
    };
    let with_baselines = |cell| {
        (cell, baselines.iter().copied().filter(|&baseline| agree(cell, baseline)).collect())
    };
    others
        .into_iter()
        .filter(|&cell| study.cells[cell].passes(&spec.only))
        .map(with_baselines)
        .collect()
}

fn examine<'a>(
    results: &'a Results,
    spec: &'a CheckSpec,
    metric: &Metric,
    cell: CellId,
    baseline: Option<CellId>,
) -> Result<CheckVerdict<'a>> {
    let mean =
        |cell| results.summary(cell, &metric.name).map(|it| it.estimate()).unwrap_or_default();
    let estimate = match baseline {
        None => mean(cell),
        Some(baseline)
            if results.study.keeps_rows()
                && metric.scale != Scale::YesNo
                && metric.evidence(results.distinct([baseline, cell])).is_none() =>
        {
            let sources = [baseline, cell].map(|cell| results.source(cell));
            side_by_side::sums(sources, &[metric])?[0].ratio().estimate
        }
        Some(baseline) => ratio::of_estimates(mean(baseline), mean(cell)),
    };
    let mut verdict = verdict(spec, estimate);
    let mut note = match baseline {
        _ if estimate.value.or(estimate.low).or(estimate.high).is_none() => {
            "It has no value.".to_owned()
        }
        None => {
            format!("It is {}{}.", wording::estimate(metric, estimate), wording::unit_word(metric))
        }
        Some(_) => format!("The ratio is {}.", wording::ratio(estimate)),
    };
    if verdict == Verdict::Inconclusive && estimate.value.is_some() {
        note += match estimate.low {
            _ if results.cells[cell].distinct.is_some() => {
                " Its trials repeat, so more would not help; vary where they start."
            }
            Some(_) => " That interval spans a limit; more trials would narrow it.",
            None => " It has no interval; add trials.",
        };
    }
    let values = results.summary(cell, &metric.name).map_or(0, |summary| summary.count);
    let trials = results.study.cells[cell].trials;
    if (1..trials).contains(&values) && results.cells[cell].is_complete() {
        note +=
            &format!(" Only {} of the {} trials have a value.", grouped(values), grouped(trials));
    }
    let cells: Vec<CellId> = baseline.into_iter().chain([cell]).collect();
    let lacks_trials = cells.iter().any(|&cell| !results.cells[cell].is_complete());
    let obstacle = match verdict {
        Verdict::Supported if lacks_trials => {
            Some("But that leaves out trials that failed or are missing.")
        }
        _ => baseline.and_then(|_| timings::obstacle(results, metric, &cells)),
    };
    if lacks_trials && verdict != Verdict::Supported {
        note += " That leaves out trials that failed or are missing.";
    }
    if let Some(obstacle) = obstacle {
        (verdict, note) = (Verdict::Inconclusive, format!("{note} {obstacle}"));
    }
    Ok(CheckVerdict { results, spec, cell: Some(cell), baseline, estimate, verdict, note })
}

fn verdict(spec: &CheckSpec, estimate: Estimate) -> Verdict {
    let (low, high) = (estimate.low.unwrap_or(f64::MIN), estimate.high.unwrap_or(f64::MAX));
    let (least, most) = (spec.at_least.unwrap_or(f64::MIN), spec.at_most.unwrap_or(f64::MAX));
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
                format!("{limits} times that with {}", study.describe(baseline, &apart))
            }
            None if self.spec.against.is_empty() => limits,
            None => format!("{limits} times that of `against`"),
        }
    }

    /// Such as "time with version = new is at most 1.05 times that with version = old".
    pub fn statement(&self) -> String {
        let place = self.cell.map(|cell| self.results.place(cell)).unwrap_or_default();
        format!("{}{place} is {}", self.spec.metric, self.limits())
    }
}
