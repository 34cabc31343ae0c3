//! Writing one CSV: numbers in full precision, and text that a spreadsheet will not run.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::study::{Study, Value};

pub struct Sheet<'a> {
    csv: csv::Writer<&'a mut dyn Write>,
    field: String,
}

/// The leading fields of a row, one for each factor, ready to write.
pub struct Lead(Vec<String>);

impl Lead {
    pub fn new<'v>(values: impl IntoIterator<Item = Option<&'v Value>>) -> Self {
        Self(
            values
                .into_iter()
                .map(|value| value.map(|value| defused(&value.to_string())).unwrap_or_default())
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
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(
            study.factors.iter().map(|factor| factor.name.as_str()).chain(columns).map(defused),
        )?;
        Ok(Self { csv, field: String::new() })
    }

    pub fn begin(&mut self, lead: &Lead) -> io::Result<&mut Self> {
        lead.0.iter().try_for_each(|field| self.csv.write_field(field))?;
        Ok(self)
    }

    pub fn text(&mut self, text: &str) -> io::Result<&mut Self> {
        self.csv.write_field(defused(text))?;
        Ok(self)
    }

    pub fn count(&mut self, count: u64) -> io::Result<&mut Self> {
        self.numbers([Some(count as f64)])
    }

    /// A number that does not exist or is not finite is left empty.
    pub fn numbers(
        &mut self,
        numbers: impl IntoIterator<Item = Option<f64>>,
    ) -> io::Result<&mut Self> {
        for number in numbers {
            self.field.clear();
            let written = match number.filter(|number| number.is_finite()) {
                None => Ok(()),
                Some(whole) if whole as i64 as f64 == whole && whole.abs() < 1e18 => {
                    write!(self.field, "{}", whole as i64)
                }
                Some(plain) if (1e-6..1e18).contains(&plain.abs()) => write!(self.field, "{plain}"),
                Some(extreme) => write!(self.field, "{extreme:e}"),
            };
            written.expect("a string has room");
            self.csv.write_field(&self.field)?;
        }
        Ok(self)
    }

    pub fn end(&mut self) -> io::Result<()> {
        Ok(self.csv.write_record(None::<&[u8]>)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn defused(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r'])
        && !text.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
