//! Judging a study's claims, once for each combination of the other parameters.

use super::counts;
use super::gate::{self, Conclusion};
use crate::model::spec::{CellId, ClaimSpec, Counter, Metric, Scale};
use crate::model::wording::listed;
use crate::pipeline::results::Results;
use crate::stats::growth::{Claim, Finding, Measurement, Noise, Size, Verdict};
use crate::support::console::counted;
use crate::support::error::{Error, Result, unknown};

/// One claim, judged for one group of cells: a row of `claims.csv`.
/// [`Analysis`](crate::Analysis) has an example.
pub struct ClaimVerdict<'a> {
    results: &'a Results,
    pub(crate) spec: &'a ClaimSpec,
    pub(crate) claim: Claim,
    pub(crate) cells: Vec<CellId>,
    pub(crate) finding: Finding,
}

pub fn judge<'a>(results: &'a Results) -> Result<Vec<ClaimVerdict<'a>>> {
    let study = &results.study;
    let mut verdicts = Vec::new();
    for spec in &study.claims {
        let claim = Claim::parse(&spec.text, &study.names(&spec.over)).map_err(Error::new)?;
        let is_claimed = |&cell: &CellId| {
            let cell = &study.cells[cell];
            spec.over.iter().all(|&size| cell.values[size].is_some()) && cell.passes(&spec.only)
        };
        let cells: Vec<CellId> = study.all_cells().into_iter().filter(is_claimed).collect();
        let groups = if cells.is_empty() {
            vec![cells]
        } else {
            study.group(&cells, &study.factors_but(&spec.over))
        };
        for cells in groups {
            let finding = examine(results, spec, &claim, &cells);
            verdicts.push(ClaimVerdict {
                results,
                spec,
                claim: claim.clone(),
                cells,
                finding,
            });
        }
    }
    Ok(verdicts)
}

fn examine(results: &Results, spec: &ClaimSpec, claim: &Claim, cells: &[CellId]) -> Finding {
    let (sound, left_out): (Vec<CellId>, Vec<CellId>) = cells
        .iter()
        .partition(|&&cell| results.cells[cell].is_complete() && !results.is_capped(cell));
    let measure = |metric: &str| -> Vec<Measurement> {
        let measurement = |&cell: &CellId| results.measurement(cell, &spec.over, metric, spec.stat);
        sound.iter().filter_map(measurement).collect()
    };
    let (measurements, metric) = (measure(&spec.metric), results.metric(&spec.metric));
    let scale = metric.map_or(&Scale::Number, |metric| &metric.scale);
    let counter = results.study.counter(&spec.metric);
    let sizes = results
        .study
        .names(&spec.over)
        .into_iter()
        .zip(&spec.limits);
    let sizes: Vec<Size> = sizes.map(|(name, &limit)| Size { name, limit }).collect();
    let mut finding = find_growth(measurements.clone(), metric, counter, &sizes, Some(claim));
    let obstacle = if cells.is_empty() {
        Some("No cell of this run matches the claim's `where`.".to_owned())
    } else if metric.is_none() {
        let unknown = unknown(
            "metric",
            &spec.metric,
            results.metrics.iter().map(|metric| &metric.name),
        );
        Some(format!(
            "A program's numbers must be in a JSON object on its last line of output, and nothing was recorded: {unknown}"
        ))
    } else if measurements.iter().any(|each| each.value < 0.0) {
        Some("The metric is negative at some sizes, so it is no cost.".to_owned())
    } else {
        None
    };
    if let Some(note) = obstacle {
        return Finding {
            verdict: Some(Verdict::Inconclusive),
            note,
            ..finding
        };
    }
    if measurements.len() < sound.len() {
        let sizes = counted((sound.len() - measurements.len()) as u64, "size");
        finding.note += &format!(" Left out for having no value of {}: {sizes}.", spec.metric);
        if *scale == Scale::Memory && counter.is_none() {
            finding.note += " Trials stored before it was measured need --fresh.";
        }
    }
    if !left_out.is_empty() {
        let sizes = counted(left_out.len() as u64, "size");
        finding.note += &format!(" Left out for failed, missing or capped trials: {sizes}.");
    }
    let Some(metric) = metric else { return finding };
    let verdict = finding.verdict;
    let cpu_disagrees = spec.metric == "time" && results.metric("cpu").is_some() && {
        let by_cpu = find_growth(
            measure("cpu"),
            results.metric("cpu"),
            None,
            &sizes,
            Some(claim),
        );
        by_cpu.growth().best_curve() != finding.growth().best_curve() && by_cpu.verdict != verdict
    };
    let conclusion = Conclusion {
        is_about_growth: true,
        is_close_call: cpu_disagrees && verdict != Some(Verdict::Inconclusive),
        ..Conclusion::new(metric, cells, verdict != Some(Verdict::Refuted))
    };
    if let Some(caveat) = gate::objection(results, conclusion) {
        finding.verdict = Some(Verdict::Inconclusive);
        finding.note += &format!(" {}", caveat.as_objection());
    } else if *scale == Scale::Memory {
        finding.note += blind_spot(results, &spec.metric).unwrap_or_default();
    }
    finding
}

/// `counter` says that the metric is counted by Valgrind.
pub fn find_growth(
    mut measurements: Vec<Measurement>,
    metric: Option<&Metric>,
    counter: Option<Counter>,
    sizes: &[Size],
    claim: Option<&Claim>,
) -> Finding {
    if let Some(counter) = counter {
        counts::allow_for_digits(counter, &mut measurements);
    } else if metric.is_some_and(|metric| metric.name == "rss") {
        counts::allow_for_pages(&mut measurements);
    }
    let noise = match metric.map(|metric| &metric.scale) {
        Some(Scale::Time) => Noise::Timing,
        Some(Scale::Memory) => Noise::Peak,
        _ => Noise::Count,
    };
    Finding::of(&measurements, noise, sizes, claim)
}

/// The memory that a metric cannot see.
fn blind_spot(results: &Results, metric: &str) -> Option<&'static str> {
    match metric {
        "heap" if results.metric("stack").is_some() => {
            Some(" The heap leaves out recursion, which the metric `stack` measures.")
        }
        "heap" => Some(" The heap leaves out the stack, and so any recursion."),
        "stack" => Some(" The stack leaves out whatever is on the heap."),
        "rss" => Some(" Resident memory cannot show growth that stays below the peak of start-up."),
        _ => None,
    }
}

impl ClaimVerdict<'_> {
    /// Such as "steps is O(n^4) in size, for agent = hamilton".
    pub fn statement(&self) -> String {
        let (
            ClaimSpec {
                metric,
                over,
                text,
                stat,
                ..
            },
            study,
        ) = (self.spec, &self.results.study);
        let others = self.results.varying_but(over);
        let label = self
            .cells
            .first()
            .map(|&cell| study.describe(cell, &others))
            .unwrap_or_default();
        let group = if label.is_empty() {
            label
        } else {
            format!(", for {label}")
        };
        let worst = stat.qualifier();
        format!(
            "{worst}{metric} is {text} in {}{group}",
            listed(&study.names(over))
        )
    }

    /// What the data makes of the claim.
    pub fn verdict(&self) -> Verdict {
        self.finding.verdict.expect("it was given a claim")
    }

    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub fn note(&self) -> &str {
        &self.finding.note
    }
}
