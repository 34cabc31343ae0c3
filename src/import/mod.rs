//! Measurements from a file that something else wrote: any table, or a benchmarking tool's export.

mod columns;
mod groups;
mod samples;
mod sections;
pub mod table;
mod tools;

use crate::import::table::unit::Measure;
use crate::import::table::{Column, Row, as_size, sizes_across};
use crate::stats::growth::{Measurement, Noise, Stat};
use crate::support::console::counted;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;
pub use columns::Selection;
use columns::{Named, Source};
use samples::Samples;
pub use tools::Tool;

pub struct Data {
    /// The names of the sizes.
    pub sizes: Vec<String>,
    pub groups: Vec<Group>,
}

/// One column's measurements, for one group of rows.
pub struct Group {
    pub name: Option<String>,
    /// The name of the column.
    pub metric: String,
    pub measure: Measure,
    /// As far as the file shows.
    pub noise: Noise,
    /// Whether any row's value is not whole, as a count's would be.
    pub has_fractions: bool,
    pub measurements: Vec<Measurement>,
}

pub fn read(text: &str, selection: &Selection) -> Result<Data> {
    select(text, selection).map_err(|error| match sizes_across(text) {
        Some(line) => Error::new(format!(
            "the sizes seem to run across line {line}, but they must go down a column, \
             with a row for each measurement ({error})"
        )),
        None => error,
    })
}

fn select(text: &str, selection: &Selection) -> Result<Data> {
    let source = Source::read(text, selection)?;
    let mut rows = meeting(&source, &selection.conditions)?;
    let (sizes, by) = (
        source.sizes(selection, &rows)?,
        source.columns(&selection.by)?,
    );
    if let Some((name, _)) = sizes.iter().find(|(name, _)| as_size(name).is_some())
        && sizes_across(text).is_some()
    {
        return Err(Error::new(format!(
            "the column {name:?} has the measurements at one size"
        )));
    }
    if matches!(source, Source::Export(..)) {
        for size in &sizes {
            rows = having(rows, size)?;
        }
    }
    let (mut groups, mut has_warned) = (Vec::new(), false);
    for value in source.values(selection)? {
        let (metric, y) = &value;
        let rows = having(rows.clone(), &value)?;
        // A zero needs no unit.
        let telling = rows
            .iter()
            .find(|row| !matches!(row.quantity(*y), Ok((0.0, _))));
        let measure = telling.unwrap_or(&rows[0]).quantity(*y)?.1;
        let noise = match (measure, &source) {
            (Measure::Seconds, _) => Noise::Timing,
            (_, Source::Export(_, export)) if export.times.contains(y) => Noise::Timing,
            (Measure::Bytes, _) => Noise::Peak,
            _ => Noise::Count,
        };
        let groups_of_rows = groups::split(&source, rows, &by, &sizes);
        let series = sections::Series {
            table: source.table(),
            sizes: &sizes,
            y: *y,
            measure,
            stat: selection.stat,
        };
        for (name, rows) in series.split(groups_of_rows)? {
            let samples = Samples::read(&rows, &sizes, *y, measure)?;
            let (levels, repeats): (Vec<&[f64]>, Vec<_>) = samples.by_size().unzip();
            // The worst case of several inputs is just what `max` is for.
            if !has_warned
                && selection.stat == Stat::Mean
                && let Source::Plain(table) = &source
            {
                has_warned = groups::warn_if_mixed(table, &repeats, *y, !by.is_empty());
            }
            let measurement = |(sizes, repeats): (&[f64], &[(Row, f64)])| {
                Measurement::of(
                    sizes.to_vec(),
                    repeats.iter().map(|repeat| repeat.1),
                    selection.stat,
                )
            };
            let has_fractions = repeats
                .iter()
                .copied()
                .flatten()
                .any(|repeat| repeat.1.fract() != 0.0);
            let measurements = levels.into_iter().zip(repeats).map(measurement).collect();
            groups.push(Group {
                name,
                metric: metric.clone(),
                measure,
                noise,
                has_fractions,
                measurements,
            });
        }
    }
    Ok(Data {
        sizes: sizes.into_iter().map(|(name, _)| name).collect(),
        groups,
    })
}

fn meeting<'a>(source: &'a Source, conditions: &[(String, String)]) -> Result<Vec<Row<'a>>> {
    let column =
        |(name, value): &'_ (String, String)| Ok((source.column(name)?, value.trim().to_owned()));
    let conditions: Vec<(Named, String)> = conditions.iter().map(column).collect::<Result<_>>()?;
    let has = |row: &Row, column: Column, value: &str| {
        let is_same_number = |number: f64| row.number(column).is_ok_and(|field| field == number);
        row.text(column).eq_ignore_ascii_case(value) || value.parse().is_ok_and(is_same_number)
    };
    let mut rows: Vec<Row> = source.table().rows().collect();
    for ((name, column), value) in &conditions {
        if !rows.iter().any(|row| has(row, *column, value)) {
            let mut levels: Vec<&str> = rows.iter().map(|row| row.text(*column)).collect();
            levels.sort_unstable();
            levels.dedup();
            return Err(Error::new(crate::support::error::unknown(
                name,
                value,
                levels.iter().take(20),
            )));
        }
        let alternatives = || conditions.iter().filter(|((_, other), _)| other == column);
        rows.retain(|row| alternatives().any(|(_, value)| has(row, *column, value)));
    }
    Ok(rows)
}

/// The rows in which the column is neither blank nor `NA`, as R writes a missing value.
fn having<'a>(rows: Vec<Row<'a>>, (name, column): &Named) -> Result<Vec<Row<'a>>> {
    let (rows, blanks): (Vec<Row>, Vec<Row>) = rows
        .into_iter()
        .partition(|row| !["", "NA"].contains(&row.text(*column)));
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
