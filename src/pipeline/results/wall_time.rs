//! Falling back on wall time for a whole run, if the program's reported `time` is not a timing.
//!
//! A `time` in milliseconds is below the wall time at small sizes and above it at large ones. One
//! trial that shows it to be no timing therefore discredits it in all the others.

use crate::model::spec::{REJECTED_TIME_COLUMN, Study, WALL_TIME_COLUMN};
use crate::pipeline::store::{Journal, Rows};
use crate::support::error::Result;

/// Whether any trial of a measured program reported a `time` that cannot be a timing.
pub(super) fn has_rejected_time(study: &Study, journal: &Journal) -> Result<bool> {
    if study.kind != "program" {
        return Ok(false);
    }
    for cell in &study.cells {
        for rows in journal.rows(&cell.id, cell.all_trials(), Some(REJECTED_TIME_COLUMN)) {
            if rows?
                .column(REJECTED_TIME_COLUMN)
                .is_some_and(|marks| marks.contains(&1.0))
            {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Puts the wall time in place of each reported time.
pub(super) fn restore(rows: &mut Rows) {
    let Some(wall_times) = rows.column(WALL_TIME_COLUMN).map(<[f64]>::to_vec) else {
        return;
    };
    let Some((_, times)) = rows.columns.iter_mut().find(|(name, _)| name == "time") else {
        return;
    };
    for (time, wall_time) in times.iter_mut().zip(wall_times) {
        if !wall_time.is_nan() {
            *time = wall_time;
        }
    }
}
