//! Judging a study's claims, once for each combination of the other parameters.

use crate::console::counted;
use crate::error::{Error, Result, unknown};
use crate::results::Results;
use crate::spec::{CellId, ClaimSpec, Scale};
use crate::stats::growth::{Claim, Growth, Judgement, Noise, Series, Verdict, analyse};

/// One claim, judged for one group of cells: a row of `claims.csv`.
/// [`Analysis`](crate::Analysis) has an example.
pub struct ClaimVerdict<'a> {
    results: &'a Results,
    pub(crate) spec: &'a ClaimSpec,
    pub(crate) claim: Claim,
    pub(crate) cells: Vec<CellId>,
    pub(crate) series: Series,
    pub(crate) growth: Growth,
    pub(crate) judgement: Judgement,
}

pub fn judge<'a>(results: &'a Results) -> Result<Vec<ClaimVerdict<'a>>> {
    let study = &results.study;
    let mut verdicts = Vec::new();
    for spec in &study.claims {
        let claim: Claim = spec.text.parse().map_err(Error::new)?;
        let is_claimed = |&cell: &CellId| {
            let cell = &study.cells[cell];
            cell.values[spec.over].is_some()
                && spec.only.iter().all(|(factor, values)| cell.has_one_of(*factor, values))
        };
        let cells: Vec<CellId> = study.all_cells().into_iter().filter(is_claimed).collect();
        let groups = if cells.is_empty() {
            vec![cells]
        } else {
            study.group(&cells, &study.factors_but(spec.over))
        };
        for cells in groups {
            verdicts.push(judge_group(results, spec, claim.clone(), cells)?);
        }
    }
    Ok(verdicts)
}

fn judge_group<'a>(
    results: &'a Results,
    spec: &'a ClaimSpec,
    claim: Claim,
    cells: Vec<CellId>,
) -> Result<ClaimVerdict<'a>> {
    let (sound, left_out): (Vec<CellId>, Vec<CellId>) = cells
        .iter()
        .partition(|&&cell| results.cells[cell].is_complete() && !results.is_capped(cell));
    let series = series(results, spec, &sound)?;
    let growth = analyse(&series);
    let mut judgement = claim.judge(&series, &growth);
    let obstacle = if cells.is_empty() {
        Some("No cell of this run matches the claim's `where`.".to_owned())
    } else if results.metric(&spec.metric).is_none() {
        let unknown =
            unknown("metric", &spec.metric, results.metrics.iter().map(|metric| &metric.name));
        Some(format!(
            "A program's numbers must be in a JSON object on its last line of output, and nothing was recorded: {unknown}"
        ))
    } else if series.points().iter().any(|point| point.mean < 0.0) {
        Some("The metric is negative at some sizes, so it is no cost.".to_owned())
    } else {
        None
    };
    if let Some(note) = obstacle {
        judgement = Judgement { verdict: Verdict::Inconclusive, note };
    }
    if !left_out.is_empty() {
        let sizes = counted(left_out.len() as u64, "size");
        judgement.note += &format!(" Left out for failed, missing or capped trials: {sizes}.");
        if judgement.verdict == Verdict::Supported {
            judgement.verdict = Verdict::Inconclusive;
            judgement.note +=
                " The dearest trials may be among them, so the rest cannot support the claim.";
        }
    }
    if results.metric(&spec.metric).is_some_and(|metric| metric.scale == Scale::Time)
        && results.hosts(&sound).len() > 1
    {
        judgement.verdict = Verdict::Inconclusive;
        judgement.note += " But these timings come from several hosts; time them on one.";
    }
    Ok(ClaimVerdict { results, spec, claim, cells, series, growth, judgement })
}

/// A timing's outliers are the machine's doing and are dropped. A count's are part of its mean.
fn series(results: &Results, spec: &ClaimSpec, cells: &[CellId]) -> Result<Series> {
    let size = |cell: CellId| results.study.cells[cell].values[spec.over].as_ref()?.number();
    if results.metric(&spec.metric).is_some_and(|metric| metric.scale == Scale::Time) {
        let mut repeats = Vec::new();
        for &cell in cells {
            repeats.extend(size(cell).zip(Some(results.source(cell).values(&spec.metric, 1)?)));
        }
        return Ok(Series::of_repeats(repeats, Noise::Timing));
    }
    let points = cells.iter().filter_map(|&cell| results.point(cell, spec.over, &spec.metric));
    Ok(Series::of_means(points.collect(), Noise::Count))
}

impl ClaimVerdict<'_> {
    /// Such as "steps is O(n^4) in size, for agent = hamilton".
    pub fn statement(&self) -> String {
        let (ClaimSpec { metric, over, text, .. }, study) = (self.spec, &self.results.study);
        let others = self.results.varying_but(*over);
        let label =
            self.cells.first().map(|&cell| study.describe(cell, &others)).unwrap_or_default();
        let group = if label.is_empty() { label } else { format!(", for {label}") };
        format!("{metric} is {text} in {}{group}", study.factors[*over].name)
    }

    /// What the data makes of the claim.
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// The reason in plain sentences and, if the verdict is inconclusive, what to add.
    pub fn note(&self) -> &str {
        &self.judgement.note
    }
}
