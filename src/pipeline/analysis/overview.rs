//! Adds the verdicts on claims to the table with which an extension sums up a run.

use super::claims::ClaimVerdict;
use crate::model::table::{Field, VERDICT_HEADING};
use crate::pipeline::extension::{Contribution, JudgedSeries};
use crate::stats::growth::typeset;

/// Appends each of the contribution's columns of verdicts to its overview, unless nothing in that
/// column is claimed.
pub fn add_verdicts(contribution: &mut Contribution, verdicts: &[ClaimVerdict]) {
    let Some(table) = &mut contribution.overview else {
        return;
    };
    for column in &contribution.verdict_columns {
        let judged: Vec<_> = column.rows.iter().map(|row| find(verdicts, row)).collect();
        let Some(first) = judged.iter().flatten().next() else {
            continue;
        };
        let claim = typeset(&first.spec.text);
        table
            .headings
            .push(format!("{VERDICT_HEADING} {} {claim}", column.subject));
        for (row, verdict) in table.rows.iter_mut().zip(judged) {
            let text = verdict.map(|judged| judged.verdict().to_string());
            row.push(Field::text(text.unwrap_or_default()));
        }
    }
}

fn find<'a>(
    verdicts: &'a [ClaimVerdict<'a>],
    series: &JudgedSeries,
) -> Option<&'a ClaimVerdict<'a>> {
    verdicts.iter().find(|verdict| {
        let first_cell = verdict.cells.first();
        verdict.spec.metric == series.metric
            && first_cell.is_some_and(|cell| series.cells.contains(cell))
    })
}
