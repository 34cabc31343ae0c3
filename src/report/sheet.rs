//! Writing one CSV: numbers in full precision, and text that a spreadsheet will not run.

use std::borrow::Cow;
use std::io::{self, Write};

use csv::ByteRecord;

use crate::model::spec::{CellId, FactorId, Study, Value};
use crate::stats::interval::Estimate;

pub struct Sheet<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    row: ByteRecord,
    field: Vec<u8>,
}

/// The leading fields of a row, one for each factor, ready to write.
pub struct Lead(Vec<String>);

impl Lead {
    fn new<'v>(values: impl Iterator<Item = Option<&'v Value>>) -> Self {
        Self(
            values
                .map(|value| defused(&value.map(Value::to_string).unwrap_or_default()).into())
                .collect(),
        )
    }

    pub fn of_cell(study: &Study, cell: CellId) -> Self {
        Self::new(study.cells[cell].values.iter().map(Option::as_ref))
    }

    /// The values that `cells` agree on. Those of `over` are left empty.
    pub fn shared(study: &Study, cells: &[CellId], over: &[FactorId]) -> Self {
        Self::new(study.factors.keys().map(|factor| {
            let mut values = cells
                .iter()
                .filter_map(|&cell| study.cells[cell].values[factor].as_ref());
            values
                .next()
                .filter(|&first| !over.contains(&factor) && values.all(|other| other == first))
        }))
    }

    /// As it stands in the file, with a comma after each field.
    pub fn rendered(&self) -> io::Result<Vec<u8>> {
        open_line(self.0.iter().map(String::as_str))
    }
}

impl<'a> Sheet<'a> {
    /// Writes the header: the study's factors, then `columns`.
    pub fn new<'c>(
        out: &'a mut dyn Write,
        study: &'c Study,
        columns: impl IntoIterator<Item = &'c str>,
    ) -> io::Result<Self> {
        let factors = study.factors.iter().map(|factor| factor.name.as_str());
        Self::with_headings(out, factors.chain(columns))
    }

    pub fn with_headings<'c>(
        out: &'a mut dyn Write,
        headings: impl IntoIterator<Item = &'c str>,
    ) -> io::Result<Self> {
        let mut sheet = Self {
            csv: csv::Writer::from_writer(out),
            row: ByteRecord::new(),
            field: Vec::new(),
        };
        for heading in headings {
            sheet.text(heading);
        }
        sheet.end()?;
        Ok(sheet)
    }

    pub fn begin(&mut self, lead: &Lead) -> &mut Self {
        self.row.extend(&lead.0);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.row.push_field(defused(text).as_bytes());
        self
    }

    pub fn count(&mut self, count: u64) -> &mut Self {
        self.row
            .push_field(itoa::Buffer::new().format(count).as_bytes());
        self
    }

    /// A number that does not exist or is not finite is left empty.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = Option<f64>>) -> &mut Self {
        for number in numbers {
            self.field.clear();
            push_number(&mut self.field, number.unwrap_or(f64::NAN));
            self.row.push_field(&self.field);
        }
        self
    }

    /// The value, and the two ends of its interval.
    pub fn estimate(&mut self, Estimate { value, low, high }: Estimate) -> &mut Self {
        self.numbers([value, low, high])
    }

    pub fn end(&mut self) -> io::Result<()> {
        self.csv.write_byte_record(&self.row)?;
        self.row.clear();
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// Text as it stands in the file, with a comma before it.
pub fn rendered(text: &str) -> io::Result<Vec<u8>> {
    let mut line = open_line([&*defused(text)].into_iter())?;
    line.rotate_right(1);
    Ok(line)
}

/// Each field with a comma after it.
fn open_line<'a>(fields: impl Iterator<Item = &'a str>) -> io::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    // A field is closed by the one after it.
    fields
        .chain([""])
        .try_for_each(|field| csv.write_field(field))?;
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// A number that is not finite is left empty. None needs quotes.
#[inline]
pub fn push_number(line: &mut Vec<u8>, number: f64) {
    let whole = number as i64;
    if whole as f64 != number || number.abs() >= 1e18 {
        push_fraction(line, number);
    } else if let 0..1_000 = whole {
        // Most numbers are short, and of no length that a branch could predict.
        let whole = whole as u32;
        let digits = u32::from_le_bytes(
            [whole / 100, whole / 10 % 10, whole % 10, 0].map(|digit| b'0' + digit as u8),
        );
        let zeros = usize::from(whole < 100) + usize::from(whole < 10);
        let end = line.len() + 3 - zeros;
        line.extend_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
        line.truncate(end);
    } else {
        line.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    }
}

fn push_fraction(line: &mut Vec<u8>, number: f64) {
    let written = match number {
        _ if !number.is_finite() => Ok(()),
        plain if (1e-6..1e18).contains(&plain.abs()) => write!(line, "{plain}"),
        extreme => write!(line, "{extreme:e}"),
    };
    written.expect("a vector takes any bytes");
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn defused(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
