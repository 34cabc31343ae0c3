//! Works out what kind of file some bytes are, and reads each part of it that has measurements.

use super::columns::{ImportSelection, ImportSource};
use super::measurements::{ImportedData, read_columns};
use super::table::transposed::{SizeRow, TransposedTable};
use super::table::{checked_text, is_number, is_same_name};
use super::tools::BenchmarkTool;
use super::workbook::{self, Sheet};
use crate::support::error::{Error, Result};
use crate::support::input::decode;
use crate::support::warnings::warning;

/// A sheet with fewer numbers than this holds notes, and no table of measurements.
const MIN_NUMBERS_IN_A_SHEET: usize = 4;

/// The measurements of one sheet, or of one transposed table.
struct FilePart {
    name: String,
    data: ImportedData,
}

/// Reads the selected measurements from the content of a file.
pub fn read(bytes: &[u8], selection: &ImportSelection) -> Result<ImportedData> {
    if workbook::is_workbook(bytes) {
        read_sheets(workbook::sheets(bytes)?, selection)
    } else {
        read_text(&decode(bytes), selection)
    }
}

fn read_sheets(mut sheets: Vec<Sheet>, selection: &ImportSelection) -> Result<ImportedData> {
    if sheets.is_empty() {
        return Err(Error::new("the workbook is empty"));
    }
    // If no sheet has the wanted columns, one with any table gives the error that lists its own.
    for wanted in [selection.wanted_columns(), Vec::new()] {
        if sheets.iter().any(|sheet| has_table(sheet, &wanted)) {
            for Sheet { name, .. } in sheets.extract_if(.., |sheet| !has_table(sheet, &wanted)) {
                warning!("left out the sheet {name:?}, which has no table with the wanted columns");
            }
            break;
        }
    }
    let mut parts = Vec::new();
    for Sheet { name, text } in sheets {
        let data =
            read_text(&text, selection).map_err(|error| error.at(format!("sheet {name:?}")))?;
        parts.push(FilePart { name, data });
    }
    Ok(join(parts))
}

/// Whether a sheet has numbers, and a heading for each of the `wanted` columns.
fn has_table(sheet: &Sheet, wanted: &[&str]) -> bool {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(sheet.text.as_bytes());
    let mut missing = wanted.to_vec();
    missing.retain(|name| name.parse::<usize>().is_err());
    let mut numbers = 0;
    for row in reader.records().flatten() {
        missing.retain(|name| !row.iter().any(|cell| is_same_name(cell, name)));
        numbers += row.iter().filter(|cell| is_number(cell)).count();
        if missing.is_empty() && numbers >= MIN_NUMBERS_IN_A_SHEET {
            return true;
        }
    }
    false
}

fn read_text(text: &str, selection: &ImportSelection) -> Result<ImportedData> {
    let text = &checked_text(text)?;
    let as_columns = || read_columns(ImportSource::read(text, selection)?, selection);
    if selection.tool.is_some() || BenchmarkTool::detect(text).is_some() {
        return as_columns();
    }
    match SizeRow::find(text, &selection.x) {
        None => as_columns(),
        Some(row) if row.is_clearly_sizes => read_transposed(row.read_tables(text)?, selection),
        Some(SizeRow { line, .. }) => as_columns().map_err(|error| {
            Error::new(format!(
                "{error}; if line {line} has the sizes, put \"n\" in its first field"
            ))
        }),
    }
}

/// Reads tables whose sizes run across. Every row is analysed, unless the user has chosen some.
fn read_transposed(
    tables: Vec<TransposedTable>,
    selection: &ImportSelection,
) -> Result<ImportedData> {
    let mut parts = Vec::new();
    for (number, TransposedTable { table, line, title }) in (1..).zip(tables) {
        let mut names = table.columns().map(|column| table.name(column));
        let mut selection = ImportSelection {
            x: names.next().into_iter().collect(),
            ..selection.clone()
        };
        if selection.y.is_empty() {
            selection.y = names.collect();
        }
        let data = read_columns(ImportSource::Plain(table), &selection).map_err(|error| {
            Error::new(format!(
                "the sizes run across line {line}, so each row below it is read as a column: {error}"
            ))
        })?;
        let name = title.unwrap_or_else(|| format!("table {number}"));
        parts.push(FilePart { name, data });
    }
    Ok(join(parts))
}

/// Puts the groups of all `parts` together. If there are several, each group's name starts with
/// its part's. There must be at least one.
fn join(parts: Vec<FilePart>) -> ImportedData {
    let sizes = parts[0].data.sizes.clone();
    let has_several_parts = parts.len() > 1;
    let mut groups = Vec::new();
    for FilePart { name, data } in parts {
        for mut group in data.groups {
            if has_several_parts {
                group.name = Some(match &group.name {
                    Some(own_name) => format!("{name}, {own_name}"),
                    None => name.clone(),
                });
            }
            groups.push(group);
        }
    }
    ImportedData { sizes, groups }
}
