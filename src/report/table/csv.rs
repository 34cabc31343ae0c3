//! Writes a table as CSV, with numbers in full precision and text that a spreadsheet will not run.

use std::borrow::Cow;
use std::io::{self, Write};

use csv::ByteRecord;

use crate::model::spec::{CellId, FactorId, Study, Value};
use crate::model::table::{Field, Getter, TableColumn, Tabular};

/// A number of at least this size is written with an exponent. Smaller whole ones fit an `i64`.
const MAX_PLAIN_NUMBER: f64 = 1e18;
/// A number nearer to zero than this is written with an exponent.
const MIN_PLAIN_NUMBER: f64 = 1e-6;
/// A small buffer for quoting a few fields, since the default takes 8 KiB each time.
const QUOTING_BUFFER_BYTES: usize = 256;

/// Writes a CSV file one row at a time.
pub struct CsvWriter<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    /// The row that is being put together.
    record: ByteRecord,
    /// Scratch space for formatting a number.
    digits: Vec<u8>,
}

/// The first fields of a row, one for each factor of the study.
pub struct FactorFields(Vec<String>);

impl FactorFields {
    fn new<'v>(values: impl Iterator<Item = Option<&'v Value>>) -> Self {
        let field = |value: Option<&Value>| {
            let text = value.map(Value::to_string).unwrap_or_default();
            escape_formula(&text).into_owned()
        };
        Self(values.map(field).collect())
    }

    pub fn for_cell(study: &Study, cell: CellId) -> Self {
        Self::new(study.cells[cell].values.iter())
    }

    /// The values that all the `cells` agree on. The factors in `left_empty` get no value.
    pub fn shared_by(study: &Study, cells: &[CellId], left_empty: &[FactorId]) -> Self {
        Self::new(study.factors.keys().map(|factor| {
            let mut values = cells
                .iter()
                .filter_map(|&cell| study.cells[cell].values[factor].as_ref());
            let first = values.next()?;
            if left_empty.contains(&factor) || values.any(|other| other != first) {
                return None;
            }
            Some(first)
        }))
    }

    /// The fields as they stand in the file, with a comma after each.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        comma_terminated(self.0.iter().map(String::as_str))
    }
}

impl<'a> CsvWriter<'a> {
    /// Starts a file whose header has the study's factors and then the `columns`.
    pub fn new<R>(
        out: &'a mut dyn Write,
        study: &Study,
        columns: &[TableColumn<R>],
    ) -> io::Result<Self> {
        let factors = study.factors.iter().map(|factor| factor.name.as_str());
        let headings = columns.iter().map(|column| -> &str { column.heading });
        Self::with_headings(out, factors.chain(headings))
    }

    /// Starts a file with just these `headings`.
    pub fn with_headings<'h>(
        out: &'a mut dyn Write,
        headings: impl IntoIterator<Item = &'h str>,
    ) -> io::Result<Self> {
        let mut writer = Self {
            csv: csv::Writer::from_writer(out),
            record: ByteRecord::new(),
            digits: Vec::new(),
        };
        for heading in headings {
            writer.text(heading);
        }
        writer.end_row()?;
        Ok(writer)
    }

    pub fn write_row<R>(
        &mut self,
        factors: &FactorFields,
        columns: &[TableColumn<R>],
        row: &R,
    ) -> io::Result<()> {
        self.record.extend(&factors.0);
        for column in columns {
            match column.getter {
                Getter::Text(get) => self.text(&get(row)),
                Getter::Count(get) => self.count(get(row)),
                Getter::Number(get) => self.number(get(row)),
                Getter::Formatted(get) => self.text(&get(row).text),
            }
        }
        self.end_row()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }

    fn text(&mut self, text: &str) {
        self.record.push_field(escape_formula(text).as_bytes());
    }

    fn count(&mut self, count: u64) {
        self.record
            .push_field(itoa::Buffer::new().format(count).as_bytes());
    }

    /// Adds a number, or an empty field if it does not exist or is not finite.
    fn number(&mut self, number: Option<f64>) {
        self.digits.clear();
        push_number(&mut self.digits, number.unwrap_or(f64::NAN));
        self.record.push_field(&self.digits);
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.csv.write_byte_record(&self.record)?;
        self.record.clear();
        Ok(())
    }
}

impl Tabular {
    /// Writes the table with its numbers in full precision and in their base units.
    /// Each interval gets two columns of its own.
    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_numeric = self.numeric_columns();
        let mut has_intervals = Vec::new();
        let mut headings = Vec::new();
        for (column, heading) in self.headings.iter().enumerate() {
            has_intervals.push(self.column(column).any(Field::has_interval));
            headings.push(heading.as_str());
            if has_intervals[column] {
                headings.extend(["ci_low", "ci_high"]);
            }
        }
        let mut writer = CsvWriter::with_headings(out, headings)?;
        for row in &self.rows {
            for (column, field) in row.iter().enumerate() {
                let is_placeholder = is_numeric[column] && field.text == Field::NO_VALUE;
                if field.number.is_some() || has_intervals[column] || is_placeholder {
                    writer.number(field.number);
                } else {
                    writer.text(&field.text);
                }
                if has_intervals[column] {
                    for end in field.interval {
                        writer.number(end);
                    }
                }
            }
            writer.end_row()?;
        }
        writer.finish()
    }
}

/// A text field as it stands in the file, with a comma before it.
pub fn comma_and_field(text: &str) -> io::Result<Vec<u8>> {
    let mut bytes = comma_terminated([&*escape_formula(text)].into_iter())?;
    bytes.rotate_right(1);
    Ok(bytes)
}

/// The `fields`, quoted where they need it, with a comma after each.
fn comma_terminated<'a>(fields: impl Iterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new()
        .buffer_capacity(QUOTING_BUFFER_BYTES)
        .from_writer(Vec::new());
    // The writer ends a field only when the next one starts.
    for field in fields.chain([""]) {
        csv.write_field(field)?;
    }
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Appends `number` to `line`, or nothing if it is not finite. No number needs quotes.
#[inline]
pub fn push_number(line: &mut Vec<u8>, number: f64) {
    let integer = number as i64;
    if integer as f64 != number || number.abs() >= MAX_PLAIN_NUMBER {
        push_float(line, number);
    } else if let 0..1_000 = integer {
        // Most numbers have one to three digits, unpredictably, so this path has no branches:
        // it packs three digits into a word and shifts out the leading zeros.
        let integer = integer as u32;
        let digits = u32::from_le_bytes(
            [integer / 100, integer / 10 % 10, integer % 10, 0].map(|digit| b'0' + digit as u8),
        );
        let zeros = usize::from(integer < 100) + usize::from(integer < 10);
        let end = line.len() + 3 - zeros;
        line.extend_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
        line.truncate(end);
    } else {
        line.extend_from_slice(itoa::Buffer::new().format(integer).as_bytes());
    }
}

fn push_float(line: &mut Vec<u8>, number: f64) {
    if !number.is_finite() {
        return;
    }
    let written = if (MIN_PLAIN_NUMBER..MAX_PLAIN_NUMBER).contains(&number.abs()) {
        write!(line, "{number}")
    } else {
        write!(line, "{number:e}")
    };
    written.expect("a vector takes any bytes");
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn escape_formula(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
