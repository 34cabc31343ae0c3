//! Selects the rows that meet the user's conditions and have the values that are needed.

use itertools::Itertools;

use super::columns::{ImportSource, MAX_LISTED};
use super::named_column::NamedColumn;
use crate::import::table::InputRow;
use crate::support::console::counted;
use crate::support::error::{Error, Result, unknown};
use crate::support::warnings::warning;

/// How R, spreadsheets and people write that a value is missing.
const MISSING_VALUES: [&str; 8] = ["", "NA", "N/A", "n/a", "#N/A", "-", "–", "—"];

/// A value that a row must have in one column.
struct RowCondition<'a> {
    field: NamedColumn,
    value: &'a str,
}

impl RowCondition<'_> {
    /// Whether the row's field equals the value, either as text in any letter case or as a number.
    fn matches(&self, row: &InputRow) -> bool {
        let column = self.field.column;
        let is_same_number = |number: f64| row.number(column).is_ok_and(|field| field == number);
        row.text(column).eq_ignore_ascii_case(self.value)
            || self.value.parse().is_ok_and(is_same_number)
    }
}

/// The rows that meet all the conditions, given as pairs of a column and a value. Conditions on
/// the same column are alternatives. A value that no remaining row has is an error.
pub fn rows_matching<'a>(
    source: &'a ImportSource,
    pairs: &[(String, String)],
) -> Result<Vec<InputRow<'a>>> {
    let mut conditions = Vec::new();
    for (name, value) in pairs {
        conditions.push(RowCondition {
            field: source.column(name)?,
            value: value.trim(),
        });
    }
    let mut rows: Vec<InputRow> = source.table().rows().collect();
    for condition in &conditions {
        let column = condition.field.column;
        if !rows.iter().any(|row| condition.matches(row)) {
            let levels = rows
                .iter()
                .map(|row| row.text(column))
                .sorted_unstable()
                .dedup();
            return Err(Error::new(unknown(
                &condition.field.name,
                condition.value,
                levels.take(MAX_LISTED),
            )));
        }
        let alternatives = conditions
            .iter()
            .filter(|other| other.field.column == column)
            .collect_vec();
        rows.retain(|row| alternatives.iter().any(|other| other.matches(row)));
    }
    Ok(rows)
}

/// The rows that have a value in the column. Warns about the others.
pub fn rows_with_value<'a>(
    rows: Vec<InputRow<'a>>,
    NamedColumn { name, column }: &NamedColumn,
) -> Result<Vec<InputRow<'a>>> {
    let (rows, blanks): (Vec<InputRow>, Vec<InputRow>) = rows
        .into_iter()
        .partition(|row| !MISSING_VALUES.contains(&row.text(*column)));
    if rows.is_empty() {
        return Err(Error::new(format!(
            "there are no values in column {name:?}"
        )));
    }
    if let Some(first) = blanks.first() {
        let place = if first.line() == 0 {
            String::new()
        } else {
            format!(", starting at line {}", first.line())
        };
        warning!(
            "left out {} with no {name:?}{place}",
            counted(blanks.len() as u64, "row")
        );
    }
    Ok(rows)
}
