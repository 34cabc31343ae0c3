//! Adds the verdicts on claims to the table with which an extension sums up a run.

use super::claims::ClaimVerdict;
use crate::model::table::{Field, VERDICT_HEADING};
use crate::pipeline::extension::{Contribution, JudgedSeries};
use crate::stats::growth::typeset;

/// Appends the claims and their verdicts to the contribution's table of subjects, which then also
/// serves as its overview unless it has another.
pub fn add_verdicts(contribution: &mut Contribution, verdicts: &[ClaimVerdict]) {
    let Some(table) = &mut contribution.subjects else {
        return;
    };
    for column in &contribution.verdict_columns {
        let judged: Vec<_> = column.rows.iter().map(|row| find(verdicts, row)).collect();
        if judged.iter().all(Option::is_none) {
            continue;
        }
        let subject = column.subject;
        table.headings.push(format!("{subject} claim"));
        table.headings.push(format!("{VERDICT_HEADING} {subject}"));
        for (index, row) in table.rows.iter_mut().enumerate() {
            let verdict = judged.get(index).copied().flatten();
            let claim = verdict.map(|judged| typeset(&judged.spec.text));
            let outcome = verdict.map(|judged| judged.verdict().to_string());
            row.push(Field::text(claim.unwrap_or_default()));
            row.push(Field::text(outcome.unwrap_or_default()));
        }
    }
    contribution.overview.get_or_insert_with(|| table.clone());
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
