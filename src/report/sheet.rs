//! Writing one CSV: numbers in full precision, and text that a spreadsheet will not run.

use std::borrow::Cow;
use std::io::{self, Write};

use csv::ByteRecord;

use crate::spec::{Study, Value};

pub struct Sheet<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    row: ByteRecord,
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

    pub fn of_cell(study: &Study, cell: usize) -> Self {
        Self::new(study.cells[cell].values.iter().map(Option::as_ref))
    }

    /// The values that `cells` agree on. That of `over` is left empty.
    pub fn shared(study: &Study, cells: &[usize], over: usize) -> Self {
        Self::new((0..study.factors.len()).map(|factor| {
            let mut values =
                cells.iter().filter_map(|&cell| study.cells[cell].values[factor].as_ref());
            values.next().filter(|&first| factor != over && values.all(|other| other == first))
        }))
    }
}

impl<'a> Sheet<'a> {
    /// Writes the header: the study's factors, then `columns`.
    pub fn new<'c>(
        out: &'a mut dyn Write,
        study: &'c Study,
        columns: impl IntoIterator<Item = &'c str>,
    ) -> io::Result<Self> {
        let mut sheet = Self { csv: csv::Writer::from_writer(out), row: ByteRecord::new() };
        for heading in study.factors.iter().map(|factor| factor.name.as_str()).chain(columns) {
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
        self.row.push_field(itoa::Buffer::new().format(count).as_bytes());
        self
    }

    /// A number that does not exist or is not finite is left empty.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = Option<f64>>) -> &mut Self {
        for number in numbers {
            let mut push = |field: &str| self.row.push_field(field.as_bytes());
            match number.filter(|number| number.is_finite()) {
                None => push(""),
                Some(whole) if whole as i64 as f64 == whole && whole.abs() < 1e18 => {
                    push(itoa::Buffer::new().format(whole as i64))
                }
                Some(plain) if (1e-6..1e18).contains(&plain.abs()) => push(&plain.to_string()),
                Some(extreme) => push(&format!("{extreme:e}")),
            }
        }
        self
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

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn defused(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}").into() } else { text.into() }
}
