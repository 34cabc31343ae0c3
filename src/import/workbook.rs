//! Converts the sheets of a workbook (`.xlsx`, `.xls` or `.ods`) to CSV, for the reader of tables.

use std::io::Cursor;

use calamine::{Data, Range, Reader, SheetType, SheetVisible, open_workbook_auto_from_rs};

use crate::support::error::{Error, Result};

/// The first bytes of a ZIP archive, as `.xlsx` and `.ods` are, and those of an `.xls` file.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
const SECONDS_PER_DAY: f64 = 86_400.0;

pub struct Sheet {
    pub name: String,
    /// The sheet as CSV, in which each line and column has the number that it has in the sheet.
    pub text: String,
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    SIGNATURES.iter().any(|start| bytes.starts_with(start))
}

/// The visible sheets that are not empty.
pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::new("this is not a workbook that can be read; save it as .xlsx, .ods or CSV, with no password")
    })?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let name = sheet.name;
        let cells = workbook
            .worksheet_range(&name)
            .map_err(|error| Error::new(format!("the sheet {name:?} cannot be read: {error}")))?;
        if !cells.is_empty() {
            let text = to_csv(&cells)?;
            sheets.push(Sheet { name, text });
        }
    }
    Ok(sheets)
}

fn to_csv(cells: &Range<Data>) -> Result<String> {
    let (first_row, first_column) = cells.start().unwrap_or_default();
    let mut writer = csv::Writer::from_writer(vec![b'\n'; first_row as usize]);
    for row in cells.rows() {
        let margin = (0..first_column).map(|_| String::new());
        writer.write_record(margin.chain(row.iter().map(cell_text)))?;
    }
    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    Ok(String::from_utf8(bytes)?)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        Data::Float(number) => number_text(*number),
        // A cell that is formatted as a time of day, such as 0:01.5, holds a fraction of a day.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            number_text(time.as_f64() * SECONDS_PER_DAY) + " s"
        }
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        Data::DurationIso(text) => match iso_duration_seconds(text) {
            Some(seconds) => number_text(seconds) + " s",
            None => text.clone(),
        },
        other => other.to_string().replace(['\r', '\n'], " "),
    }
}

/// A number as text that has only one reading. `1.234` could also be a thousand and more.
fn number_text(number: f64) -> String {
    let text = number.to_string();
    match text.split_once('.') {
        Some((_, decimals)) if decimals.len() == 3 => text + "0",
        _ => text,
    }
}

/// The seconds in a duration such as `PT00H01M02.5S`.
fn iso_duration_seconds(text: &str) -> Option<f64> {
    let mut rest = text.strip_prefix("PT")?;
    let mut seconds = 0.0;
    for (letter, size) in [('H', 3_600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((number, after)) = rest.split_once(letter) {
            seconds += size * number.parse::<f64>().ok()?;
            rest = after;
        }
    }
    rest.is_empty().then_some(seconds)
}
