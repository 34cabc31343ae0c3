//! The cells and the claim that the flags of `table` and `plot` select.

use std::collections::HashSet;

use itertools::Itertools;

use crate::matches::RoundRobin;
use crate::model::spec::{CellId, Study};
use crate::model::wording::listed;
use crate::pipeline::analysis::{Analysis, ClaimVerdict};
use crate::pipeline::plan::{filter, pairings};
use crate::pipeline::results::{Joined, Selection};
use crate::support::error::{Error, Result, position};

/// The cells of the runs that meet the `conditions`, each of which is `KEY=VALUE`.
pub fn select<'a>(joined: &'a Joined, conditions: &[String]) -> Result<Selection<'a>> {
    let study = &joined.study;
    let whole = joined.whole();
    if RoundRobin::of(study).is_some() {
        Ok(whole.with_cells(pairings::of_flags(conditions, study)?))
    } else {
        Ok(whole.passing(&filter::of_flags(conditions, study)?))
    }
}

/// The verdicts, on the `selected` cells, of the one claim that has this `number` and is about one
/// of the `metrics`. Either may be left out. There is at least one verdict.
pub fn chosen_claim<'a>(
    analysis: &'a Analysis,
    selected: &Selection,
    metrics: &[String],
    number: Option<usize>,
) -> Result<Vec<&'a ClaimVerdict<'a>>> {
    let study = &analysis.results.study;
    let cells: HashSet<&CellId> = selected.cells.iter().collect();
    let is_selected = |cell: &CellId| cells.contains(cell);
    let mut candidates = Vec::new();
    for (index, spec) in study.claims.iter().enumerate() {
        let is_named = position(&spec.metric, metrics.iter().map(String::as_str)).is_some();
        let mut verdicts = analysis.verdicts_on(spec);
        verdicts.retain(|verdict| verdict.cells.iter().any(is_selected));
        if number.is_none_or(|number| number == index + 1)
            && (metrics.is_empty() || is_named)
            && !verdicts.is_empty()
        {
            candidates.push(verdicts);
        }
    }
    if candidates.len() != 1 {
        return Err(Error::new(ask_for_one_claim(study, candidates.len())).at("--claim"));
    }
    let verdicts = candidates.remove(0);
    if !verdicts
        .iter()
        .flat_map(|verdict| &verdict.cells)
        .all(is_selected)
    {
        let reason =
            "a claim is judged on all its sizes, so --where cannot remove sizes from its chart";
        return Err(Error::new(reason).at("--where"));
    }
    Ok(verdicts)
}

/// The message for flags that match `matching` claims, and not one.
fn ask_for_one_claim(study: &Study, matching: usize) -> String {
    if study.claims.is_empty() {
        return "this run has no claim; add [[claims]] to its config and run it again".to_owned();
    }
    let mut message = String::from(if matching == 0 {
        "no claim matches these flags; the run has:"
    } else {
        "the run has several claims; give the number of one:"
    });
    for (index, spec) in study.claims.iter().enumerate() {
        message += &format!(
            "\n  --claim {}  {}{} is {} in {}",
            index + 1,
            spec.stat.qualifier(),
            spec.metric,
            spec.text,
            listed(&study.names(&spec.over))
        );
        for (factor, values) in &spec.only {
            let values = values.iter().join(" or ");
            message += &format!(", with {} = {values}", study.factors[*factor].name);
        }
    }
    message
}
