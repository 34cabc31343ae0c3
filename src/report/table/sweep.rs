//! The two tables of a sweep: its cells in rank order, and how much each parameter matters.

use super::summary::SummaryRow;
use crate::model::spec::MetricDirection;
use crate::model::table::{Field, Tabular};
use crate::model::wording;
use crate::pipeline::results::Results;
use crate::report::findings::Sweep;

/// An abridged ranking shows this many of the best cells, and this many of the worst.
const BEST_SHOWN: usize = 8;
const WORST_SHOWN: usize = 3;

/// The cells in rank order. Of many, only the best and the worst are shown.
pub fn ranking(results: &Results, sweep: &Sweep) -> Tabular {
    let study = &results.study;
    let mut table = Tabular::with_factors(study, &sweep.compared, [&sweep.metric.name]);
    table.headings.insert(0, "rank".to_owned());
    let count = sweep.ranked.len();
    let is_abridged = count > BEST_SHOWN + WORST_SHOWN + 1;
    for (index, &cell) in sweep.ranked.iter().enumerate() {
        if is_abridged && (BEST_SHOWN..count - WORST_SHOWN).contains(&index) {
            if index == BEST_SHOWN {
                let mut gap = vec![Field::default(); table.headings.len()];
                gap[0] = Field::text("…");
                table.rows.push(gap);
            }
            continue;
        }
        let mut row = vec![Field::count(index as u64 + 1)];
        row.extend(Field::levels(study, cell, &sweep.compared));
        let summary = SummaryRow::new(results, cell, sweep.metric);
        row.push(summary.expect("a ranked cell has a value").marked_mean());
        table.rows.push(row);
    }
    let conditions = study.describe(sweep.ranked[0], &sweep.conditions);
    if !conditions.is_empty() {
        table
            .notes
            .push(format!("These results are for {conditions}."));
    }
    table
}

/// A row for each parameter, the one that matters most first.
pub fn effects(results: &Results, sweep: &Sweep) -> Tabular {
    let study = &results.study;
    let metric = sweep.metric;
    let [best, worst] = match metric.direction {
        MetricDirection::Neither if !metric.is_rating() => ["highest at", "lowest at"],
        _ => ["best", "worst"],
    };
    let size = if metric.is_measured() {
        "ratio"
    } else {
        "difference"
    };
    let mut table = Tabular {
        headings: ["parameter", best, worst, size, "chance"]
            .map(str::to_owned)
            .to_vec(),
        ..Tabular::default()
    };
    for effect in &sweep.effects {
        let estimate = effect.contrast.estimate;
        let mut row = vec![Field::text(&study.factors[effect.factor].name)];
        for cell in [effect.best, effect.worst] {
            row.extend(Field::levels(study, cell, &[effect.factor]));
        }
        row.push(if metric.is_measured() {
            Field::interval(wording::ratio(estimate), estimate)
        } else {
            Field::estimate(metric, estimate)
        });
        row.push(Field::number(effect.contrast.p_value, wording::p_value));
        table.rows.push(row);
    }
    table.without_empty_columns()
}
