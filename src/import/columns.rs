//! Decides which columns of a file hold its sizes, its values and its groups.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::named_column::NamedColumn;
use super::tools::{BenchmarkTool, Export};
use crate::import::table::unit::Measure;
use crate::import::table::{InputColumn, InputRow, InputTable};
use crate::model::wording::listed;
use crate::stats::growth::{MIN_SIZES, Stat};
use crate::support::error::{Error, Result};

/// The maximum number of columns or values that an error lists.
pub const MAX_LISTED: usize = 20;

/// The user's choice of what to read from a file. Columns are given by name or by number.
#[derive(Clone)]
pub struct ImportSelection {
    /// The columns of sizes.
    pub x: Vec<String>,
    /// The columns of measured values.
    pub y: Vec<String>,
    /// The columns whose values split the rows into groups.
    pub by: Vec<String>,
    /// Pairs of a column and a value that a row must have in it. Several values for one column are
    /// alternatives.
    pub conditions: Vec<(String, String)>,
    /// The tool that wrote the file, or `None` to detect it.
    pub tool: Option<BenchmarkTool>,
    /// How to combine repeated measurements of one size.
    pub stat: Stat,
}

impl ImportSelection {
    /// Every column that the user has named.
    pub fn wanted_columns(&self) -> Vec<&str> {
        let conditions = self.conditions.iter().map(|(name, _)| name);
        chain!(&self.x, &self.y, &self.by, conditions)
            .map(String::as_str)
            .collect()
    }
}

/// A parsed file: either a plain table or the export of a known tool.
pub enum ImportSource {
    Plain(InputTable),
    Export(BenchmarkTool, Export),
}

impl ImportSource {
    pub fn read(text: &str, selection: &ImportSelection) -> Result<ImportSource> {
        if let Some(tool) = selection.tool.or_else(|| BenchmarkTool::detect(text)) {
            return Ok(ImportSource::Export(tool, tool.read(text)?));
        }
        if text.trim_start().starts_with('{') {
            return Err(Error::new(
                "this JSON is not the export of a tool that --from knows; save the numbers as CSV",
            ));
        }
        let table = InputTable::parse_all(text, &selection.wanted_columns())?;
        Ok(ImportSource::Plain(table))
    }

    pub fn table(&self) -> &InputTable {
        match self {
            ImportSource::Plain(table) | ImportSource::Export(_, Export { table, .. }) => table,
        }
    }

    /// Finds a column by name or number. A tool's parameters are found without the prefix that the
    /// tool puts on their names.
    pub fn column(&self, name: &str) -> Result<NamedColumn> {
        let parameters = match self {
            ImportSource::Plain(_) => &[][..],
            ImportSource::Export(_, export) => &export.parameters,
        };
        let exact = parameters.iter().find(|parameter| parameter.name == name);
        let ignoring_case = parameters
            .iter()
            .find(|parameter| parameter.name.eq_ignore_ascii_case(name));
        let column = match exact.or(ignoring_case) {
            Some(parameter) => parameter.column,
            None => self.table().column(name)?,
        };
        match parameters
            .iter()
            .find(|parameter| parameter.column == column)
        {
            Some(parameter) => Ok(parameter.clone()),
            None => Ok(NamedColumn::from_header(self.table(), column)),
        }
    }

    pub fn columns(&self, names: &[String]) -> Result<Vec<NamedColumn>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    /// The columns of sizes: those that the user chose, or else the only plausible one.
    pub fn sizes(
        &self,
        selection: &ImportSelection,
        rows: &[InputRow],
    ) -> Result<Vec<NamedColumn>> {
        if !selection.x.is_empty() {
            return self.columns(&selection.x);
        }
        let ImportSource::Export(_, export) = self else {
            return Ok(vec![self.default_column(0, "--x", "sizes")?]);
        };
        let levels: Vec<usize> = export
            .parameters
            .iter()
            .map(|parameter| count_numeric_levels(rows, parameter.column))
            .collect();
        // A parameter with too few levels for a fit is the size only if no other has more.
        let max_levels = levels.iter().copied().max().unwrap_or(0);
        let min_levels = max_levels.clamp(2, MIN_SIZES);
        let sizes: Vec<&NamedColumn> = export
            .parameters
            .iter()
            .zip(levels)
            .filter(|&(_, levels)| levels >= min_levels)
            .map(|(parameter, _)| parameter)
            .collect();
        match sizes[..] {
            [size] => Ok(vec![size.clone()]),
            [] => Err(Error::new(
                "no benchmark parameter has several numeric values, so there are no sizes; if each \
                 size is in a separate file, join the files",
            )),
            _ => Err(Error::new(format!(
                "{} could each be a size; choose with --x, or repeat it for a claim about several",
                listed(
                    &sizes
                        .iter()
                        .map(|size| format!("{:?}", size.name))
                        .collect_vec()
                )
            ))),
        }
    }

    /// The columns of measured values: those that the user chose, or else the default for the
    /// format.
    pub fn values(&self, selection: &ImportSelection) -> Result<Vec<NamedColumn>> {
        if !selection.y.is_empty() {
            return self.columns(&selection.y);
        }
        match self {
            ImportSource::Plain(_) => Ok(vec![self.default_column(1, "--y", "measurements")?]),
            ImportSource::Export(tool, _) if tool.has_a_column_for_each_stat() => {
                let column = self.table().column(selection.stat.name())?;
                Ok(vec![NamedColumn::from_header(self.table(), column)])
            }
            ImportSource::Export(_, Export { table, times, .. }) => match times.first() {
                Some(&time) => Ok(vec![NamedColumn::from_header(table, time)]),
                None => Err(self.missing_flag_error("--y", "measurements")),
            },
        }
    }

    /// The column of sizes (`index` 0) or of values (`index` 1) in a table of two columns. The
    /// sizes are in the column named `n` or `size`, or else in the first, unless that holds times.
    fn default_column(&self, index: usize, flag: &str, role: &str) -> Result<NamedColumn> {
        let table = self.table();
        let is_filled =
            |&column: &InputColumn| table.rows().any(|row| !row.text(column).is_empty());
        let mut columns: Vec<NamedColumn> = table
            .columns()
            .filter(is_filled)
            .map(|column| NamedColumn::from_header(table, column))
            .collect();
        columns.sort_by_key(|column| !["n", "size"].contains(&column.name.to_lowercase().as_str()));
        let has_times = |column| {
            table
                .rows()
                .any(|row| matches!(row.quantity(column), Ok((_, Measure::Seconds))))
        };
        match &columns[..] {
            [sizes, _] if !has_times(sizes.column) => Ok(columns.swap_remove(index)),
            _ => Err(self.missing_flag_error(flag, role)),
        }
    }

    /// An error that asks the user to choose a column with `flag`.
    fn missing_flag_error(&self, flag: &str, role: &str) -> Error {
        let names = self
            .table()
            .columns()
            .take(MAX_LISTED)
            .map(|column| format!("{:?}", self.table().name(column)));
        Error::new(format!(
            "say which column has the {role} with {flag}, by its name or its number from 1; there are {}",
            listed(&names.collect::<Vec<_>>())
        ))
    }
}

/// The number of different numeric values in a column.
fn count_numeric_levels(rows: &[InputRow], column: InputColumn) -> usize {
    let numeric = rows.iter().filter(|row| row.quantity(column).is_ok());
    numeric
        .map(|row| row.text(column))
        .collect::<BTreeSet<_>>()
        .len()
}
