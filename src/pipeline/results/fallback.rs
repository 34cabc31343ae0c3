//! Reading a metric from its [`Fallback`] column, once any trial has discredited its own values.
//!
//! A program that prints its time in milliseconds passes for seconds at small sizes and not at large
//! ones. So one trial that shows the values to be wrong discredits them in all the others.

use crate::model::spec::{Fallback, Metric, Study};
use crate::pipeline::store::{Journal, Rows};
use crate::support::error::Result;

/// The metrics of `study` whose fallback is triggered by any of its trials.
pub(super) fn triggered(study: &Study, journal: &Journal) -> Result<Vec<Metric>> {
    let mut metrics = Vec::new();
    for metric in &study.metrics {
        if let Some(fallback) = &metric.fallback
            && is_triggered(fallback, study, journal)?
        {
            metrics.push(metric.clone());
        }
    }
    Ok(metrics)
}

/// Whether any trial of the study has marked the first source as wrong.
fn is_triggered(fallback: &Fallback, study: &Study, journal: &Journal) -> Result<bool> {
    for cell in &study.cells {
        for rows in journal.rows(&cell.id, cell.all_trials(), Some(&fallback.trigger)) {
            if rows?
                .column(&fallback.trigger)
                .is_some_and(|marks| marks.contains(&1.0))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Puts the fallback's value in place of the metric's own, in each trial that has one.
pub(super) fn apply(metric: &Metric, rows: &mut Rows) {
    let Some(fallback) = &metric.fallback else {
        return;
    };
    let Some(replacements) = rows.column(&fallback.column).map(<[f64]>::to_vec) else {
        return;
    };
    let Some((_, values)) = rows
        .columns
        .iter_mut()
        .find(|(name, _)| *name == metric.name)
    else {
        return;
    };
    for (value, replacement) in values.iter_mut().zip(replacements) {
        if !replacement.is_nan() {
            *value = replacement;
        }
    }
}
