//! Imports measurements from other programs' files: any table, or a benchmarking tool's export.

mod columns;
mod filter;
mod groups;
mod mixed;
mod named_column;
mod samples;
mod split_tables;
pub mod table;
mod tools;

use crate::import::table::unit::Measure;
use crate::import::table::{InputColumn, InputRow, line_with_sizes_across, parse_size_heading};
use crate::stats::growth::{Measurement, Noise, Stat};
use crate::support::error::{Error, Result};
pub use columns::ImportSelection;
use columns::ImportSource;
use filter::{rows_matching, rows_with_value};
use samples::Samples;
use split_tables::TableSplitter;
pub use tools::BenchmarkTool;

/// The measurements read from one file.
pub struct ImportedData {
    /// The names of the columns of sizes.
    pub sizes: Vec<String>,
    pub groups: Vec<Group>,
}

/// One column's measurements, for one group of rows.
pub struct Group {
    /// The group's name, or `None` if the rows were not split.
    pub name: Option<String>,
    /// The name of the column.
    pub metric: String,
    pub measure: Measure,
    /// The kind of noise, as far as the file's units and format show it.
    pub noise: Noise,
    /// Whether any value is not a whole number, which shows that the values are not counts.
    pub has_fractions: bool,
    pub measurements: Vec<Measurement>,
}

/// Reads the selected measurements from the text of a file.
pub fn read(text: &str, selection: &ImportSelection) -> Result<ImportedData> {
    read_columns(text, selection).map_err(|error| match line_with_sizes_across(text) {
        Some(line) => Error::new(format!(
            "the sizes seem to run across line {line}, but they must go down a column, \
             with a row for each measurement ({error})"
        )),
        None => error,
    })
}

/// Does the work of [`read`], which adds a hint to the error if the table seems to be transposed.
fn read_columns(text: &str, selection: &ImportSelection) -> Result<ImportedData> {
    let source = ImportSource::read(text, selection)?;
    let mut rows = rows_matching(&source, &selection.conditions)?;
    let sizes = source.sizes(selection, &rows)?;
    let by = source.columns(&selection.by)?;
    if let Some(size) = sizes
        .iter()
        .find(|size| parse_size_heading(&size.name).is_some())
        && line_with_sizes_across(text).is_some()
    {
        return Err(Error::new(format!(
            "the column {:?} has the measurements at one size",
            size.name
        )));
    }
    if matches!(source, ImportSource::Export(..)) {
        for size in &sizes {
            rows = rows_with_value(rows, size)?;
        }
    }
    let mut groups = Vec::new();
    let mut has_warned = false;
    for metric in source.values(selection)? {
        let y = metric.column;
        let rows = rows_with_value(rows.clone(), &metric)?;
        let measure = column_measure(&rows, y)?;
        let splitter = TableSplitter {
            table: source.table(),
            sizes: &sizes,
            y,
            measure,
            stat: selection.stat,
        };
        for group in splitter.split(groups::split(&source, rows, &by, &sizes))? {
            let samples = Samples::read(&group.rows, &sizes, y, measure)?;
            // With `max`, different inputs at one size are expected: the user wants the worst.
            if !has_warned
                && selection.stat == Stat::Mean
                && let ImportSource::Plain(table) = &source
            {
                has_warned = mixed::warn_if_mixed(table, &samples, y, !by.is_empty());
            }
            groups.push(Group {
                name: group.name,
                metric: metric.name.clone(),
                measure,
                noise: column_noise(&source, y, measure),
                has_fractions: samples.has_fractions(),
                measurements: samples.measurements(selection.stat),
            });
        }
    }
    Ok(ImportedData {
        sizes: sizes.into_iter().map(|size| size.name).collect(),
        groups,
    })
}

/// What a column measures, going by the unit of its first nonzero value. A zero needs no unit.
fn column_measure(rows: &[InputRow], column: InputColumn) -> Result<Measure> {
    let nonzero = rows
        .iter()
        .find(|row| !matches!(row.quantity(column), Ok((0.0, _))));
    let (_, measure) = nonzero.unwrap_or(&rows[0]).quantity(column)?;
    Ok(measure)
}

/// The kind of noise to expect in a column.
fn column_noise(source: &ImportSource, column: InputColumn, measure: Measure) -> Noise {
    match (measure, source) {
        (Measure::Seconds, _) => Noise::Timing,
        (_, ImportSource::Export(_, export)) if export.times.contains(&column) => Noise::Timing,
        (Measure::Bytes, _) => Noise::Peak,
        _ => Noise::Count,
    }
}
