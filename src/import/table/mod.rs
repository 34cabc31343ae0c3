//! Reads tables in CSV, Markdown or space-aligned columns. Board files and `fit` both use it.
//!
//! Errors name a line, but not the file.

mod layout;
mod number;
mod records;
mod sections;
#[cfg(test)]
mod tests;
pub mod transposed;
pub mod unit;

use std::fmt::Display;

use itertools::Itertools;

use crate::support::error::{Error, Result};
use crate::support::input::plain_text;
use crate::support::warnings::warning;
use layout::TableLayout;
pub use layout::is_same_name;
use number::{DecimalMark, MarksSeen, ParsedNumber, mark_implied_by_thousands};
pub use number::{is_number, parse_size};
use records::{Separator, check_record, has_header, markdown_rules, records, total_error};
pub use sections::Section;
use unit::Measure;

/// How many column names, and how many characters of a field, an error quotes.
const MAX_QUOTED: usize = 40;

/// A table of text fields, which can be read as numbers on demand.
#[derive(Debug)]
pub struct InputTable {
    /// The column names, which are empty strings if the file has no header.
    names: Vec<String>,
    header_line: u64,
    /// The text of all fields, row by row. A separate string for each would take five times the
    /// memory.
    fields: String,
    /// The offset in `fields` at which each field ends.
    ends: Vec<u32>,
    /// The line on which each row starts, from 1.
    lines: Vec<u64>,
    /// Each column's decimal mark, for reading a number such as `1,250`. `None` if the file leaves
    /// it ambiguous.
    decimal_marks: Vec<Option<DecimalMark>>,
    /// The separate tables that the file holds, in order. Empty unless the reader looked for
    /// several.
    pub sections: Vec<Section>,
}

/// The index of a column in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputColumn(usize);

/// A row below the header.
#[derive(Clone, Copy)]
pub struct InputRow<'a> {
    table: &'a InputTable,
    index: usize,
}

impl InputTable {
    /// Reads the table that has the `wanted` columns, passing over any title above it. Blank rows
    /// and repeats of the header are skipped.
    pub fn parse(text: &str, wanted: &[&str]) -> Result<InputTable> {
        let text = checked_text(text)?;
        let (mut table, layout) = InputTable::with_header_of(&text, wanted)?;
        let wanted = table.columns_named(wanted)?;
        let mut totals = Vec::new();
        let rows = records(&text, layout.separator).skip_while(|record| record.line <= layout.line);
        let rules: Vec<u64> = if layout.separator == Separator::Bars {
            markdown_rules(&text).collect()
        } else {
            Vec::new()
        };
        if rules.len() > 1 {
            warning!(
                "of the file's {} tables, only the one at line {} was read",
                rules.len(),
                layout.line
            );
        }
        let next_header = rules
            .iter()
            .map(|rule| rule - 1)
            .find(|&header| header > layout.line);
        let rows = rows.take_while(|record| next_header.is_none_or(|header| record.line < header));
        for record in rows.filter(|record| !record.fields().eq(&layout.names)) {
            check_record(&record, layout.separator, &layout.names)?;
            if record.is_labelled_total() {
                totals.push(record.line);
            }
            table.push(record.line, record.fields())?;
        }
        // A single "total" row at the bottom is a spreadsheet's sum. Several such rows are data.
        if let &[line] = &totals[..]
            && table.lines.last() == Some(&line)
        {
            return Err(total_error(line));
        }
        table.infer_decimal_marks(&wanted, layout.separator);
        Ok(table)
    }

    /// Like [`parse`](Self::parse), but reads every table in the file that has the `wanted`
    /// columns. Their rows share one set of columns, and [`sections`](Self::sections) tells them
    /// apart.
    pub fn parse_all(text: &str, wanted: &[&str]) -> Result<InputTable> {
        let text = checked_text(text)?;
        let (mut table, layout) = InputTable::with_header_of(&text, wanted)?;
        let columns = table.columns_named(wanted)?;
        table.sections = sections::read(&text, &layout, wanted, &mut |line, fields| {
            table.push(line, fields)
        })?;
        table.infer_decimal_marks(&columns, layout.separator);
        Ok(table)
    }

    /// Finds the header in `text`, and returns an empty table with those columns.
    fn with_header_of(text: &str, wanted: &[&str]) -> Result<(InputTable, TableLayout)> {
        let layout = TableLayout::find(text, wanted).ok_or_else(|| match wanted {
            [] => Error::new("the file is empty"),
            _ => Error::new(format!(
                "the file is empty; it needs the columns {}",
                quoted_list(wanted)
            )),
        })?;
        let mut table = InputTable::new(layout.names.clone());
        table.header_line = layout.line;
        Ok((table, layout))
    }

    fn columns_named(&self, names: &[&str]) -> Result<Vec<InputColumn>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    /// A table with no rows yet, whose numbers will have decimal points.
    pub fn new(names: Vec<String>) -> InputTable {
        let decimal_marks = vec![Some(DecimalMark::Point); names.len()];
        InputTable {
            names,
            header_line: 0,
            fields: String::new(),
            ends: Vec::new(),
            lines: Vec::new(),
            decimal_marks,
            sections: Vec::new(),
        }
    }

    /// Adds a row that starts on `line`, which is 0 if the format has no lines. Missing fields are
    /// empty.
    pub fn push<'a>(&mut self, line: u64, fields: impl Iterator<Item = &'a str>) -> Result<()> {
        /// A limit that keeps a huge, sparse table from exhausting memory.
        const MAX_FIELDS: usize = 1 << 28;
        if self.ends.len() > MAX_FIELDS {
            return Err(Error::new(format!(
                "the table has over {MAX_FIELDS} fields"
            )));
        }
        for field in fields.chain(std::iter::repeat("")).take(self.names.len()) {
            self.fields.push_str(field);
            self.ends.push(self.fields.len() as u32);
        }
        self.lines.push(line);
        Ok(())
    }

    /// Finds a column by name, ignoring letter case and spaces, or else by its number from 1.
    pub fn column(&self, name: &str) -> Result<InputColumn> {
        let matching = |is_same: fn(&str, &str) -> bool| -> Vec<InputColumn> {
            self.columns()
                .filter(|column| is_same(&self.names[column.0], name))
                .collect()
        };
        // Letter case counts only where it tells two columns apart, such as `n` and `N`.
        if let [column] = matching(|a, b| a == b)[..] {
            return Ok(column);
        }
        let line = self.header_line;
        match matching(is_same_name)[..] {
            [] => {}
            [column] => return Ok(column),
            _ => {
                return Err(Error::new(format!(
                    "line {line}: several columns are named {name:?}; rename all but one"
                )));
            }
        }
        let count = self.names.len();
        let problem = match name.parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => return Ok(InputColumn(number - 1)),
            Ok(number) => format!("there is no column {number}; they go from 1 to {count}"),
            Err(_) if !self.has_header() => {
                format!("no column is named {name:?}, since the file has no header")
            }
            Err(_) if line == 0 => format!(
                "no column is named {name:?}; there are {}",
                quoted_list(&self.names)
            ),
            Err(_) => format!(
                "no column is named {name:?}; the header on line {line} has {}",
                quoted_list(&self.names)
            ),
        };
        Err(Error::new(problem))
    }

    /// Finds the [`column`](Self::column) for each of `names`.
    pub fn named<const COUNT: usize>(&self, names: [&str; COUNT]) -> Result<[InputColumn; COUNT]> {
        let mut columns = [InputColumn(0); COUNT];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.column(name)?;
        }
        Ok(columns)
    }

    pub fn has_header(&self) -> bool {
        has_header(&self.names)
    }

    pub fn columns(&self) -> impl ExactSizeIterator<Item = InputColumn> + Clone + use<> {
        (0..self.names.len()).map(InputColumn)
    }

    /// The column's heading, or a name such as "column 2" if it has none.
    pub fn name(&self, column: InputColumn) -> String {
        match &self.names[column.0] {
            name if name.is_empty() => format!("column {}", column.0 + 1),
            name => name.clone(),
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = InputRow<'_>> {
        (0..self.lines.len()).map(|index| InputRow { table: self, index })
    }

    /// Decides each column's decimal mark from its own unambiguous numbers, or failing that from
    /// those of the other wanted columns.
    fn infer_decimal_marks(&mut self, wanted: &[InputColumn], separator: Separator) {
        let wanted = if wanted.is_empty() {
            self.columns().collect()
        } else {
            wanted.to_vec()
        };
        let numbers =
            |column: InputColumn| self.rows().map(move |row| unit::split(row.text(column)).0);
        let marks_seen: Vec<MarksSeen> = wanted
            .iter()
            .map(|&column| MarksSeen::in_fields(numbers(column)))
            .collect();
        // Programs write decimal points, so that is the default. Semicolons, tabs or a comma inside
        // a number suggest a spreadsheet, which may use either mark.
        let is_ambiguous_comma = |field: &str| {
            field.contains(',')
                && matches!(ParsedNumber::parse(field), ParsedNumber::Ambiguous { .. })
        };
        let is_plain = !matches!(separator, Separator::Byte(b';' | b'\t'))
            && !wanted
                .iter()
                .flat_map(|&column| numbers(column))
                .any(is_ambiguous_comma);
        let default_mark = if is_plain {
            Some(DecimalMark::Point)
        } else {
            let fields = |column| self.rows().map(move |row| row.text(column));
            let implied = wanted
                .iter()
                .filter_map(|&column| mark_implied_by_thousands(fields(column)));
            implied.dedup().exactly_one().ok()
        };
        let file_mark = MarksSeen::union(&marks_seen).mark_or(default_mark);
        self.decimal_marks.fill(file_mark);
        for (column, marks_seen) in wanted.iter().zip(marks_seen) {
            self.decimal_marks[column.0] = marks_seen.mark_or(file_mark);
        }
    }
}

impl<'a> InputRow<'a> {
    /// The line of the file on which the row starts, from 1.
    pub fn line(self) -> u64 {
        self.table.lines[self.index]
    }

    /// The index of the row's section in [`InputTable::sections`].
    pub fn section(self) -> usize {
        let started = self
            .table
            .sections
            .partition_point(|section| section.line <= self.line());
        started.saturating_sub(1)
    }

    /// The field without the spaces around it; empty if the row is too short to have it.
    pub fn text(self, column: InputColumn) -> &'a str {
        let ends = &self.table.ends;
        let position = self.index * self.table.names.len() + column.0;
        let start = position.checked_sub(1).map_or(0, |before| ends[before]);
        &self.table.fields[start as usize..ends[position] as usize]
    }

    /// The field as a finite number.
    pub fn number(self, column: InputColumn) -> Result<f64> {
        self.parse_number(self.text(column), column)
    }

    /// The field as a number that may have a unit, in seconds or bytes if it does.
    pub fn quantity(self, column: InputColumn) -> Result<(f64, Measure)> {
        let (number, name) = unit::split(self.text(column));
        let number = self.parse_number(number, column)?;
        let (measure, size) = unit::lookup(name).ok_or_else(|| {
            self.error(column, "has a unit that is not known; use ns, us, ms, s, min, h, B, kB, MB, MiB or the like")
        })?;
        let amount = number * size;
        if !amount.is_finite() {
            return Err(self.error(column, "is too large"));
        }
        Ok((amount, measure))
    }

    /// An error such as `line 7: "-3" in column "time" is negative`, where `problem` is "is
    /// negative".
    pub fn error(self, column: InputColumn, problem: impl Display) -> Error {
        let field = match self.text(column) {
            "" => "the empty field".to_owned(),
            text => quoted(text),
        };
        let column = match &self.table.names[column.0] {
            name if name.is_empty() => (column.0 + 1).to_string(),
            name => format!("{name:?}"),
        };
        let position = if self.line() == 0 {
            String::new()
        } else {
            format!("line {}: ", self.line())
        };
        Error::new(format!("{position}{field} in column {column} {problem}"))
    }

    fn parse_number(self, number: &str, column: InputColumn) -> Result<f64> {
        match (
            ParsedNumber::parse(number),
            self.table.decimal_marks[column.0],
        ) {
            (ParsedNumber::Plain(number) | ParsedNumber::Marked(_, number), _)
            | (ParsedNumber::Ambiguous { point: number, .. }, Some(DecimalMark::Point))
            | (ParsedNumber::Ambiguous { comma: number, .. }, Some(DecimalMark::Comma)) => {
                Ok(number)
            }
            (ParsedNumber::Ambiguous { point, comma }, None) => Err(self.error(
                column,
                format!(
                    "could mean {point} or {comma}; save the file with commas between columns, \
                     decimal points and no thousands separators"
                ),
            )),
            (ParsedNumber::NotANumber, _) => {
                Err(self.error(column, "is not a number; correct it or delete the row"))
            }
        }
    }
}

/// The [`plain_text`] of a file. A binary file is rejected.
pub fn checked_text(text: &str) -> Result<String> {
    if text.contains('\0') {
        return Err(Error::new(
            "this is not plain text; in a spreadsheet, save it as CSV (UTF-8)",
        ));
    }
    Ok(plain_text(text))
}

/// Quotes and joins the nonempty names, up to [`MAX_QUOTED`] of them.
fn quoted_list(names: &[impl AsRef<str>]) -> String {
    let mut names = names
        .iter()
        .map(AsRef::as_ref)
        .filter(|name| !name.is_empty());
    let shown: Vec<String> = names.by_ref().take(MAX_QUOTED).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

/// Quotes `text`, cutting it off after [`MAX_QUOTED`] characters.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
