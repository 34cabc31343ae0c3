//! Settles which columns of a file are its sizes, its values and its groups.

use std::collections::BTreeSet;

use super::tools::{Export, Tool};
use crate::import::table::unit::Measure;
use crate::import::table::{Column, Row, Table};
use crate::model::wording::listed;
use crate::stats::growth::{MIN_SIZES, Stat};
use crate::support::error::{Error, Result};

/// What to take from a file. Columns go by name or by number.
pub struct Selection {
    pub x: Vec<String>,
    pub y: Vec<String>,
    pub by: Vec<String>,
    /// Columns, each with a value that a row must have. Several values of one column are alternatives.
    pub conditions: Vec<(String, String)>,
    pub tool: Option<Tool>,
    pub stat: Stat,
}

/// A table, and the tool that wrote it if one did.
pub enum Source {
    Plain(Table),
    Export(Tool, Export),
}

/// A column under the name that the user knows it by.
pub type Named = (String, Column);

impl Source {
    pub fn read(text: &str, selection: &Selection) -> Result<Source> {
        if let Some(tool) = selection.tool.or_else(|| Tool::of(text)) {
            return Ok(Source::Export(tool, tool.read(text)?));
        }
        if text.trim_start().starts_with('{') {
            return Err(Error::new(
                "this JSON is not the export of a tool that --from knows; save the numbers as CSV",
            ));
        }
        let conditions = selection.conditions.iter().map(|(name, _)| name);
        let wanted = selection
            .x
            .iter()
            .chain(&selection.y)
            .chain(&selection.by)
            .chain(conditions);
        Ok(Source::Plain(Table::parse_all(
            text,
            &wanted.map(String::as_str).collect::<Vec<_>>(),
        )?))
    }

    pub fn table(&self) -> &Table {
        match self {
            Source::Plain(table) | Source::Export(_, Export { table, .. }) => table,
        }
    }

    /// A tool puts a prefix on the names of parameters, which users need not know.
    pub fn column(&self, name: &str) -> Result<Named> {
        let parameters = match self {
            Source::Plain(_) => &[][..],
            Source::Export(_, export) => &export.parameters,
        };
        let parameter = parameters.iter().find(|(own, _)| own == name);
        let parameter = parameter.or_else(|| {
            parameters
                .iter()
                .find(|(own, _)| own.eq_ignore_ascii_case(name))
        });
        let column =
            parameter.map_or_else(|| self.table().column(name), |(_, column)| Ok(*column))?;
        let parameter = parameters.iter().find(|(_, own)| *own == column);
        Ok(parameter
            .cloned()
            .unwrap_or_else(|| (self.table().name(column), column)))
    }

    pub fn columns(&self, names: &[String]) -> Result<Vec<Named>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    pub fn sizes(&self, selection: &Selection, rows: &[Row]) -> Result<Vec<Named>> {
        let export = match self {
            _ if !selection.x.is_empty() => return self.columns(&selection.x),
            Source::Plain(_) => return Ok(vec![self.one_of_two(0, "--x", "sizes")?]),
            Source::Export(_, export) => export,
        };
        let numeric_levels = |(_, column): &Named| {
            let numeric = rows.iter().filter(|row| row.quantity(*column).is_ok());
            numeric
                .map(|row| row.text(*column))
                .collect::<BTreeSet<_>>()
                .len()
        };
        let levels: Vec<usize> = export.parameters.iter().map(numeric_levels).collect();
        // A parameter with too few levels for a curve is the size only where no other has more.
        let enough = levels
            .iter()
            .copied()
            .max()
            .unwrap_or(0)
            .clamp(2, MIN_SIZES);
        let counted = export.parameters.iter().zip(levels);
        let sizes: Vec<&Named> = counted
            .filter(|&(_, levels)| levels >= enough)
            .map(|(named, _)| named)
            .collect();
        match sizes[..] {
            [size] => Ok(vec![size.clone()]),
            [] => Err(Error::new(
                "no parameter of its benchmarks takes several numbers, so there are no sizes; \
                 if each size has a file of its own, join them",
            )),
            _ => Err(Error::new(format!(
                "{} could each be a size; choose with --x, or repeat it for a claim about several",
                listed(
                    &sizes
                        .iter()
                        .map(|(name, _)| format!("{name:?}"))
                        .collect::<Vec<_>>()
                )
            ))),
        }
    }

    pub fn values(&self, selection: &Selection) -> Result<Vec<Named>> {
        match self {
            _ if !selection.y.is_empty() => self.columns(&selection.y),
            Source::Plain(_) => Ok(vec![self.one_of_two(1, "--y", "measurements")?]),
            Source::Export(Tool::Hyperfine, _) if selection.stat == Stat::Max => {
                Ok(vec![self.column("max")?])
            }
            Source::Export(_, Export { table, times, .. }) => match times.first() {
                Some(&time) => Ok(vec![(table.name(time), time)]),
                None => Err(self.ask_for("--y", "measurements")),
            },
        }
    }

    /// Of two columns, the sizes are the one that is called so, or else the first if it has no times.
    fn one_of_two(&self, place: usize, flag: &str, role: &str) -> Result<Named> {
        let table = self.table();
        let is_filled = |&column: &Column| table.rows().any(|row| !row.text(column).is_empty());
        let mut columns: Vec<Named> = table
            .columns()
            .filter(is_filled)
            .map(|column| (table.name(column), column))
            .collect();
        columns.sort_by_key(|(name, _)| !["n", "size"].contains(&name.to_lowercase().as_str()));
        let has_times = |column| {
            table
                .rows()
                .any(|row| matches!(row.quantity(column), Ok((_, Measure::Seconds))))
        };
        match &columns[..] {
            [(_, sizes), _] if !has_times(*sizes) => Ok(columns.swap_remove(place)),
            _ => Err(self.ask_for(flag, role)),
        }
    }

    fn ask_for(&self, flag: &str, role: &str) -> Error {
        let names = self
            .table()
            .columns()
            .take(20)
            .map(|column| format!("{:?}", self.table().name(column)));
        Error::new(format!(
            "say which column has the {role} with {flag}, by its name or its number from 1; there are {}",
            listed(&names.collect::<Vec<_>>())
        ))
    }
}
