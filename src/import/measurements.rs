//! Turns the selected columns of one table into groups of measurements.

use super::columns::{ImportSelection, ImportSource};
use super::filter::{rows_matching, rows_with_value};
use super::samples::Samples;
use super::split_tables::TableSplitter;
use super::table::unit::Measure;
use super::table::{InputColumn, InputRow};
use super::{groups, mixed};
use crate::stats::growth::{Measurement, Noise, Stat};
use crate::support::error::Result;
use crate::support::warnings::warning;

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

/// Reads the selected measurements from one table or export.
pub fn read_columns(source: ImportSource, selection: &ImportSelection) -> Result<ImportedData> {
    let mut rows = rows_matching(&source, &selection.conditions)?;
    let sizes = source.sizes(selection, &rows)?;
    let by = source.columns(&selection.by)?;
    if matches!(source, ImportSource::Export(..)) {
        for size in &sizes {
            rows = rows_with_value(rows, size)?;
        }
    }
    let mut groups = Vec::new();
    let mut has_warned = false;
    let mut has_repeats = false;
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
                && selection.stat != Stat::Max
                && let ImportSource::Plain(table) = &source
            {
                has_warned = mixed::warn_if_mixed(table, &samples, y, !by.is_empty());
            }
            has_repeats |= metric.name == selection.stat.name()
                || samples.by_size().any(|(_, repeats)| repeats.len() > 1);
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
    if !has_repeats && matches!(selection.stat, Stat::Median | Stat::Min) {
        let stat = selection.stat.name();
        warning!("each size has only one value, so --stat {stat} changes nothing");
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
