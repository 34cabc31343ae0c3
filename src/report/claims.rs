//! Judging a study's claims, once for each combination of the other parameters.

use super::results::Results;
use crate::console::counted;
use crate::error::{Error, Result, unknown};
use crate::spec::{ClaimSpec, Scale};
use crate::stats::growth::{Claim, Growth, Judgement, Noise, Series, Verdict, analyse};

/// One claim, judged for one group of cells.
pub struct Ruling<'a> {
    pub spec: &'a ClaimSpec,
    pub claim: Claim,
    pub cells: Vec<usize>,
    /// What sets the group apart, such as "sets = naive".
    pub label: String,
    pub series: Series,
    pub growth: Growth,
    pub judgement: Judgement,
}

pub fn judge<'a>(results: &Results<'a>) -> Result<Vec<Ruling<'a>>> {
    let study = results.study;
    let mut rulings = Vec::new();
    for spec in &study.claims {
        let claim: Claim = spec.text.parse().map_err(Error::new)?;
        let is_claimed = |&cell: &usize| {
            let cell = &study.cells[cell];
            cell.values[spec.over].is_some()
                && spec.only.iter().all(|(factor, values)| cell.has_one_of(*factor, values))
        };
        let cells: Vec<usize> = study.all_cells().into_iter().filter(is_claimed).collect();
        let groups = if cells.is_empty() {
            vec![cells]
        } else {
            study.group(&cells, &study.factors_but(spec.over))
        };
        rulings.extend(groups.into_iter().map(|cells| rule(results, spec, claim.clone(), cells)));
    }
    Ok(rulings)
}

fn rule<'a>(results: &Results, spec: &'a ClaimSpec, claim: Claim, cells: Vec<usize>) -> Ruling<'a> {
    let (sound, left_out): (Vec<usize>, Vec<usize>) = cells
        .iter()
        .partition(|&&cell| results.cells[cell].is_complete() && !results.is_capped(cell));
    let series = series(results, spec, &sound);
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
    let others = results.varying_but(spec.over);
    let label =
        cells.first().map(|&cell| results.study.describe(cell, &others)).unwrap_or_default();
    Ruling { spec, claim, cells, label, series, growth, judgement }
}

/// A timing's outliers are the machine's doing and are dropped. A count's are part of its mean.
fn series(results: &Results, spec: &ClaimSpec, cells: &[usize]) -> Series {
    let size = |cell: usize| results.study.cells[cell].values[spec.over].as_ref()?.number();
    if results.metric(&spec.metric).is_some_and(|metric| metric.scale == Scale::Time) {
        let repeats = |&cell: &usize| {
            Some((size(cell)?, results.cells[cell].rows.as_ref()?.values(&spec.metric).collect()))
        };
        return Series::of_repeats(cells.iter().filter_map(repeats).collect(), Noise::Timing);
    }
    let points = cells.iter().filter_map(|&cell| results.point(cell, spec.over, &spec.metric));
    Series::of_means(points.collect(), Noise::Count)
}

impl Ruling<'_> {
    /// Such as "steps is O(n^4) in size, for agent = hamilton".
    pub fn statement(&self, results: &Results) -> String {
        let ClaimSpec { metric, over, text, .. } = self.spec;
        let group =
            if self.label.is_empty() { String::new() } else { format!(", for {}", self.label) };
        format!("{metric} is {text} in {}{group}", results.study.factors[*over].name)
    }
}
