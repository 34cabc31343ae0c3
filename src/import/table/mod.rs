//! The one reader of tables, for boards and `fit`: CSV, Markdown, or columns between spaces.
//!
//! Errors name a line, but not the file.

mod layout;
mod number;
mod records;
mod sections;
#[cfg(test)]
mod tests;
pub mod unit;

use std::fmt::Display;

use crate::support::error::{Error, Result};
use crate::support::warnings::warning;
use layout::{Layout, is_same_name};
pub use layout::{as_size, sizes_across};
use number::{Evidence, Mark, Reading};
use records::{Separator, check, markdown_rules, records, total_error};
pub use sections::Section;
use unit::Measure;

/// How many column names, and how many characters of a field, an error quotes.
const MAX_QUOTED: usize = 40;

#[derive(Debug)]
pub struct Table {
    /// Empty ones, where there is no header.
    names: Vec<String>,
    header_line: u64,
    /// Every field, row by row, and where each ends. A string for each would take five times the memory.
    fields: String,
    ends: Vec<u32>,
    /// The line on which each row starts, from 1.
    lines: Vec<u64>,
    /// For each column, how to read a number such as `1,250`, where the file shows that.
    marks: Vec<Option<Mark>>,
    /// The file's own tables, in order, where it has been searched for several.
    pub sections: Vec<Section>,
}

/// The place of a column in its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(usize);

/// A row below the header.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    index: usize,
}

impl Table {
    /// Reads the table that has the `wanted` columns, passing over any title above it. Blank rows
    /// and repeats of the header are skipped.
    pub fn parse(text: &str, wanted: &[&str]) -> Result<Table> {
        let text = with_plain_line_ends(text)?;
        let (mut table, layout) = Table::with_header_of(&text, wanted)?;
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
            check(&record, layout.separator, &layout.names)?;
            totals.extend(record.is_labelled_total().then_some(record.line));
            table.push(record.line, record.fields())?;
        }
        // Many rows with that label are data; one, at the foot, is a spreadsheet's sum.
        if let &[line] = &totals[..]
            && table.lines.last() == Some(&line)
        {
            return Err(total_error(line));
        }
        table.settle_marks(&wanted, layout.separator);
        Ok(table)
    }

    /// As [`parse`](Self::parse), but reads each table of the file that has the `wanted` columns.
    /// Their rows share one set of columns, and [`sections`](Self::sections) tells them apart.
    pub fn parse_all(text: &str, wanted: &[&str]) -> Result<Table> {
        let text = with_plain_line_ends(text)?;
        let (mut table, layout) = Table::with_header_of(&text, wanted)?;
        let columns = table.columns_named(wanted)?;
        table.sections = sections::read(&text, &layout, wanted, &mut |line, fields| {
            table.push(line, fields)
        })?;
        table.settle_marks(&columns, layout.separator);
        Ok(table)
    }

    fn with_header_of(text: &str, wanted: &[&str]) -> Result<(Table, Layout)> {
        let layout = Layout::find(text, wanted).ok_or_else(|| match wanted {
            [] => Error::new("the file is empty"),
            _ => Error::new(format!(
                "the file is empty; it needs the columns {}",
                list(wanted)
            )),
        })?;
        Ok((
            Table {
                header_line: layout.line,
                ..Table::new(layout.names.clone())
            },
            layout,
        ))
    }

    fn columns_named(&self, names: &[&str]) -> Result<Vec<Column>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    /// A table with no rows yet, whose numbers will have decimal points.
    pub fn new(names: Vec<String>) -> Table {
        let marks = vec![Some(Mark::Point); names.len()];
        Table {
            names,
            header_line: 0,
            fields: String::new(),
            ends: Vec::new(),
            lines: Vec::new(),
            marks,
            sections: Vec::new(),
        }
    }

    /// Adds the row that starts on `line`, or on none if that is 0. Missing fields are empty.
    pub fn push<'a>(&mut self, line: u64, fields: impl Iterator<Item = &'a str>) -> Result<()> {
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

    /// The column of this name, whatever its letter case and spacing, or else of this number from 1.
    pub fn column(&self, name: &str) -> Result<Column> {
        let places = |is_same: fn(&str, &str) -> bool| -> Vec<Column> {
            self.columns()
                .filter(|column| is_same(&self.names[column.0], name))
                .collect()
        };
        let (line, count) = (self.header_line, self.names.len());
        // Letter case counts only where it tells two columns apart, such as `n` and `N`.
        let problem = match (
            &places(|a, b| a == b)[..],
            &places(is_same_name)[..],
            name.parse(),
        ) {
            (&[column], ..) | (_, &[column], _) => return Ok(column),
            (_, [], Ok(number @ 1..)) if number <= count => return Ok(Column(number - 1)),
            (_, [], Ok(number)) => {
                format!("there is no column {number}; they go from 1 to {count}")
            }
            (_, [], _) if self.names.iter().all(String::is_empty) => {
                format!("no column is named {name:?}, since the file has no header")
            }
            (_, [], _) if line == 0 => {
                format!(
                    "no column is named {name:?}; there are {}",
                    list(&self.names)
                )
            }
            (_, [], _) => {
                format!(
                    "no column is named {name:?}; the header on line {line} has {}",
                    list(&self.names)
                )
            }
            _ => format!("line {line}: several columns are named {name:?}; rename all but one"),
        };
        Err(Error::new(problem))
    }

    /// As [`column`](Self::column), for each name.
    pub fn named<const COUNT: usize>(&self, names: [&str; COUNT]) -> Result<[Column; COUNT]> {
        let mut columns = [Column(0); COUNT];
        for (column, name) in columns.iter_mut().zip(names) {
            *column = self.column(name)?;
        }
        Ok(columns)
    }

    pub fn has_header(&self) -> bool {
        self.names.iter().any(|name| !name.is_empty())
    }

    pub fn columns(&self) -> impl ExactSizeIterator<Item = Column> + Clone + use<> {
        (0..self.names.len()).map(Column)
    }

    /// As the header has it, or else such as "column 2".
    pub fn name(&self, column: Column) -> String {
        match &self.names[column.0] {
            name if name.is_empty() => format!("column {}", column.0 + 1),
            name => name.clone(),
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.lines.len()).map(|index| Row { table: self, index })
    }

    /// A column follows its own unambiguous numbers, or else those of the other wanted columns.
    fn settle_marks(&mut self, wanted: &[Column], separator: Separator) {
        let wanted = if wanted.is_empty() {
            self.columns().collect()
        } else {
            wanted.to_vec()
        };
        let numbers = |column: Column| self.rows().map(move |row| unit::split(row.text(column)).0);
        let evidence: Vec<Evidence> = wanted
            .iter()
            .map(|&column| Evidence::of(numbers(column)))
            .collect();
        // Programs write decimal points. A comma inside a field is a spreadsheet's doing.
        let is_ambiguous_comma = |field: &str| {
            field.contains(',') && matches!(Reading::of(field), Reading::Ambiguous { .. })
        };
        let is_plain = !matches!(separator, Separator::Byte(b';' | b'\t'))
            && !wanted
                .iter()
                .flat_map(|&column| numbers(column))
                .any(is_ambiguous_comma);
        let of_file = Evidence::joined(&evidence).mark_or(is_plain.then_some(Mark::Point));
        self.marks.fill(of_file);
        for (column, evidence) in wanted.iter().zip(evidence) {
            self.marks[column.0] = evidence.mark_or(of_file);
        }
    }
}

impl<'a> Row<'a> {
    /// The line of the file on which the row starts, from 1.
    pub fn line(self) -> u64 {
        self.table.lines[self.index]
    }

    /// The place of its section among the table's [`sections`](Table::sections).
    pub fn section(self) -> usize {
        let started = self
            .table
            .sections
            .partition_point(|section| section.line <= self.line());
        started.saturating_sub(1)
    }

    /// The field without the spaces around it; empty if the row is too short to have it.
    pub fn text(self, column: Column) -> &'a str {
        let (ends, place) = (
            &self.table.ends,
            self.index * self.table.names.len() + column.0,
        );
        let start = place.checked_sub(1).map_or(0, |before| ends[before]);
        &self.table.fields[start as usize..ends[place] as usize]
    }

    /// The field as a finite number.
    pub fn number(self, column: Column) -> Result<f64> {
        self.read(self.text(column), column)
    }

    /// The field as a number that may have a unit, in seconds or bytes if it does.
    pub fn quantity(self, column: Column) -> Result<(f64, Measure)> {
        let (number, name) = unit::split(self.text(column));
        let number = self.read(number, column)?;
        let (measure, size) = unit::named(name).ok_or_else(|| {
            self.error(column, "has a unit that is not known; use ns, us, ms, s, min, h, B, kB, MB, MiB or the like")
        })?;
        let amount = Some(number * size).filter(|amount| amount.is_finite());
        Ok((
            amount.ok_or_else(|| self.error(column, "is too large"))?,
            measure,
        ))
    }

    /// An error such as `line 7: "-3" in column "time" is negative`, given its last words.
    pub fn error(self, column: Column, problem: impl Display) -> Error {
        let field = match self.text(column) {
            "" => "the empty field".to_owned(),
            text => quoted(text),
        };
        let column = match &self.table.names[column.0] {
            name if name.is_empty() => (column.0 + 1).to_string(),
            name => format!("{name:?}"),
        };
        let place = if self.line() == 0 {
            String::new()
        } else {
            format!("line {}: ", self.line())
        };
        Error::new(format!("{place}{field} in column {column} {problem}"))
    }

    fn read(self, number: &str, column: Column) -> Result<f64> {
        match (Reading::of(number), self.table.marks[column.0]) {
            (Reading::Plain(number) | Reading::Marked(_, number), _)
            | (Reading::Ambiguous { point: number, .. }, Some(Mark::Point))
            | (Reading::Ambiguous { comma: number, .. }, Some(Mark::Comma)) => Ok(number),
            (Reading::Ambiguous { point, comma }, None) => Err(self.error(
                column,
                format!(
                    "could mean {point} or {comma}; save the file with commas between columns, \
                     decimal points and no thousands separators"
                ),
            )),
            (Reading::NotANumber, _) => {
                Err(self.error(column, "is not a number; correct it or delete the row"))
            }
        }
    }
}

fn with_plain_line_ends(text: &str) -> Result<String> {
    if text.contains('\0') {
        return Err(Error::new(
            "this is not plain text; in a spreadsheet, save it as CSV (UTF-8)",
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn list(names: &[impl AsRef<str>]) -> String {
    let mut names = names
        .iter()
        .map(AsRef::as_ref)
        .filter(|name| !name.is_empty());
    let shown: Vec<String> = names.by_ref().take(MAX_QUOTED).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
