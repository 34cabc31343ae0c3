//! The one rule for the names of parameters: none may be named like a column of the run's tables.

use super::design::Design;
use crate::model::spec::Study;
use crate::pipeline::extension::Setup;
use crate::pipeline::nodes::{Checked, Fault, Place};

/// Refuses a parameter that is named like a column which only some studies have. The columns that
/// every study has are refused earlier, by [`Kind::is_reserved_name`](crate::Kind::is_reserved_name).
pub fn check(study: &Study, setup: &Setup, design: &Design) -> Checked<()> {
    let mut columns = study.optional_columns();
    columns.extend(setup.table_columns);
    columns.extend(setup.metrics.iter().map(|metric| metric.name.as_str()));
    let mut names = study.factors.iter().map(|factor| factor.name.as_str());
    let Some(name) = names.find(|name| columns.contains(name)) else {
        return Ok(());
    };
    for grid in &design.grids {
        if let Some(entry) = grid.entries()?.iter().find(|entry| entry.key == name) {
            return Err(refusal(name, &entry.place));
        }
    }
    Err(refusal(name, &Place::START))
}

/// The error for a parameter whose name is taken by a column.
pub fn refusal(name: &str, place: &Place) -> Fault {
    place.fault(format!(
        "a parameter cannot be named {name:?}, since the result tables already have a column with \
         that name; rename it"
    ))
}
