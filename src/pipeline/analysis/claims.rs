//! Judging a study's claims, once for each combination of the other parameters.

use rayon::prelude::*;

use super::gate::Gate;
use crate::model::spec::{CellId, ClaimSpec, Metric, MetricRole, Scale};
use crate::model::wording::listed;
use crate::pipeline::caveat::{Conclusion, GrowthEvidence};
use crate::pipeline::extension::Extension;
use crate::pipeline::results::Results;
use crate::stats::growth::{Claim, Finding, Measurement, Noise, Size, Verdict, worst_case};
use crate::support::console::counted;
use crate::support::error::{Error, Result, unknown};
use crate::support::threads;

/// One claim, judged for one group of cells: a row of `claims.csv`.
/// [`Analysis`](crate::Analysis) has an example.
pub struct ClaimVerdict<'a> {
    results: &'a Results,
    pub(crate) spec: &'a ClaimSpec,
    pub(crate) claim: Claim,
    /// The group of cells that was judged, which differ only in the sizes. Of several cases, it is the worst.
    pub(crate) cells: Vec<CellId>,
    pub(crate) finding: Finding,
    /// The last sentences of the note, which say what the fit leaves out or why it is held back.
    pub(crate) remarks: Vec<String>,
}

/// Judges every claim of the study, on each group of cells that differ only in the claim's sizes.
pub fn judge(gate: Gate<'_>) -> Result<Vec<ClaimVerdict<'_>>> {
    let results = gate.results;
    let study = &results.study;
    let mut verdicts = Vec::new();
    for spec in &study.claims {
        let claim = Claim::parse(&spec.text, &study.names(&spec.over)).map_err(Error::new)?;
        let is_claimed = |&cell: &CellId| {
            let cell = &study.cells[cell];
            spec.over.iter().all(|&size| cell.values[size].is_some()) && cell.passes(&spec.only)
        };
        let cells: Vec<CellId> = study.all_cells().into_iter().filter(is_claimed).collect();
        let mut within_a_group = spec.over.clone();
        within_a_group.extend(spec.worst_of);
        // A claim that matches no cell still gets a verdict, which says so.
        let groups = if cells.is_empty() {
            vec![cells]
        } else {
            study.group(&cells, &study.factors_but(&within_a_group))
        };
        let judge_group = |cells: &Vec<CellId>| judge_group(gate, spec, &claim, cells);
        let judged = || Ok(groups.par_iter().map(judge_group).collect::<Vec<_>>());
        verdicts.extend(threads::install(None, judged)?);
    }
    Ok(verdicts)
}

/// Judges a claim on one group of cells, which differ only in its sizes and its cases.
fn judge_group<'a>(
    gate: Gate<'a>,
    spec: &'a ClaimSpec,
    claim: &Claim,
    cells: &[CellId],
) -> ClaimVerdict<'a> {
    let results = gate.results;
    let names = results.study.names(&spec.over).into_iter();
    let sizes: Vec<Size> = names
        .zip(&spec.limits)
        .map(|(name, &limit)| Size { name, limit })
        .collect();
    let unrecorded = Metric::reported(&spec.metric);
    let metric = results.metric(&spec.metric).unwrap_or(&unrecorded);

    let mut cases = match spec.worst_of {
        Some(case) if !cells.is_empty() => results.study.group(cells, &[case]),
        _ => vec![cells.to_vec()],
    };
    let fit_case = |cells: &Vec<CellId>| fit(gate, spec, claim, metric, &sizes, cells);
    let mut fits: Vec<CaseFit> = cases.par_iter().map(fit_case).collect();
    let worst = worst_case(&fits.iter().map(|fit| &fit.finding).collect::<Vec<_>>());
    let CaseFit {
        mut finding,
        mut remarks,
        is_judged,
    } = fits.swap_remove(worst);

    if let Some(advice) = &spec.advice {
        finding.advise(advice);
    }

    let conclusion = Conclusion {
        growth: Some(GrowthEvidence {
            spec,
            claim,
            sizes: &sizes,
            finding: &finding,
        }),
        ..Conclusion::new(metric, cells, finding.verdict != Some(Verdict::Refuted))
    };
    if is_judged {
        if let Some(caveat) = gate.objection(conclusion) {
            finding.verdict = Some(Verdict::Inconclusive);
            remarks.push(caveat.as_objection());
        } else {
            remarks.extend(blind_spot(results, metric));
        }
    }
    for remark in &remarks {
        finding.note += &format!(" {remark}");
    }
    ClaimVerdict {
        results,
        spec,
        claim: claim.clone(),
        cells: cases.swap_remove(worst),
        finding,
        remarks,
    }
}

/// What the cells of one case show about a claim, before any caveat is considered.
struct CaseFit {
    finding: Finding,
    /// Sentences on the sizes that were left out.
    remarks: Vec<String>,
    /// False if the cells could not be fitted at all.
    is_judged: bool,
}

fn fit(
    gate: Gate,
    spec: &ClaimSpec,
    claim: &Claim,
    metric: &Metric,
    sizes: &[Size],
    cells: &[CellId],
) -> CaseFit {
    let results = gate.results;
    let mut usable = cells.to_vec();
    usable.retain(|&cell| results.cells[cell].is_complete() && !results.is_capped(cell));
    let measure = |&cell: &CellId| results.measurement(cell, &spec.over, &spec.metric, spec.stat);
    let measurements: Vec<Measurement> = usable.iter().filter_map(measure).collect();
    let finding = find_growth(
        measurements.clone(),
        metric,
        gate.extension,
        sizes,
        Some(claim),
    );
    if let Some(note) = why_nothing_can_be_judged(results, spec, cells, &measurements) {
        return CaseFit {
            finding: finding.without_verdict(note),
            remarks: Vec::new(),
            is_judged: false,
        };
    }
    let mut remarks = Vec::new();
    if measurements.len() < usable.len() {
        let sizes = counted((usable.len() - measurements.len()) as u64, "size");
        remarks.push(format!(
            "The fit leaves out {sizes} with no value of {}.",
            spec.metric
        ));
        if metric.scale == Scale::Memory && metric.extra_pass.is_none() {
            remarks.push(
                "If the stored trials are from before this metric was measured, run \
                again with --fresh."
                    .to_owned(),
            );
        }
    }
    if usable.len() < cells.len() {
        let sizes = counted((cells.len() - usable.len()) as u64, "size");
        remarks.push(format!(
            "The fit leaves out {sizes} with failed, missing or capped trials."
        ));
    }
    CaseFit {
        finding,
        remarks,
        is_judged: true,
    }
}

/// The note for a claim whose cells or measurements cannot be fitted at all, if that is so.
fn why_nothing_can_be_judged(
    results: &Results,
    spec: &ClaimSpec,
    cells: &[CellId],
    measurements: &[Measurement],
) -> Option<String> {
    if cells.is_empty() {
        Some("No cell of this run matches the claim's `where`.".to_owned())
    } else if results.metric(&spec.metric).is_none() {
        let unknown = unknown(
            "metric",
            &spec.metric,
            results.metrics.iter().map(|metric| &metric.name),
        );
        Some(format!(
            "A program's numbers must be in a JSON object on its last line of output, and nothing was recorded: {unknown}"
        ))
    } else if measurements
        .iter()
        .any(|measurement| measurement.value < 0.0)
    {
        Some("The metric is negative at some sizes, so it cannot be judged as a cost.".to_owned())
    } else {
        None
    }
}

/// Fits growth curves to the `measurements` of a metric, and judges `claim` if there is one.
pub fn find_growth(
    mut measurements: Vec<Measurement>,
    metric: &Metric,
    extension: &dyn Extension,
    sizes: &[Size],
    claim: Option<&Claim>,
) -> Finding {
    extension.adjust_measurements(metric, &mut measurements);
    let noise = match metric.scale {
        Scale::Time => Noise::Timing,
        Scale::Memory if metric.role == MetricRole::ObjectMemory => Noise::Stepped,
        Scale::Memory => Noise::Peak,
        // A number that a program reports has no declared bounds, and may be a time.
        Scale::Number if metric.min.is_some() => Noise::DeclaredCount,
        _ => Noise::Count,
    };
    Finding::of(&measurements, noise, sizes, claim)
}

/// A sentence about the memory that a metric cannot see.
fn blind_spot(results: &Results, metric: &Metric) -> Option<String> {
    if metric.role == MetricRole::PeakHeap
        && let Some(stack) = results.study.metric_with(MetricRole::PeakStack)
    {
        return Some(format!(
            "Heap memory does not show recursion, which the metric `{}` measures.",
            stack.name
        ));
    }
    let sentence = match metric.role {
        MetricRole::PeakHeap => {
            "Heap memory does not include the stack, so it does not show recursion."
        }
        MetricRole::PeakStack => "Stack memory does not include the heap.",
        MetricRole::PeakResidentMemory => {
            "Resident memory cannot show growth that stays below the peak reached at start-up."
        }
        _ => return None,
    };
    Some(sentence.to_owned())
}

impl ClaimVerdict<'_> {
    /// The claim in words, such as "steps is O(n^4) in size, for agent = hamilton".
    pub fn statement(&self) -> String {
        let ClaimSpec {
            metric,
            over,
            text,
            stat,
            ..
        } = self.spec;
        let study = &self.results.study;
        let mut others = self.results.varying_but(over);
        others.retain(|&factor| Some(factor) != self.spec.worst_of);
        let label = self
            .cells
            .first()
            .map(|&cell| study.describe(cell, &others))
            .unwrap_or_default();
        let mut group = if label.is_empty() {
            label
        } else {
            format!(", for {label}")
        };
        if let Some((&cell, case)) = self.cells.first().zip(self.spec.worst_of)
            && self.results.varying.contains(&case)
        {
            group += &format!(", at worst ({})", study.describe(cell, &[case]));
        }
        let worst = stat.qualifier();
        format!(
            "{worst}{metric} is {text} in {}{group}",
            listed(&study.names(over))
        )
    }

    /// Whether the data supports the claim, refutes it or cannot tell.
    pub fn verdict(&self) -> Verdict {
        self.finding
            .verdict
            .expect("a finding for a claim has a verdict")
    }

    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub fn note(&self) -> &str {
        &self.finding.note
    }
}
