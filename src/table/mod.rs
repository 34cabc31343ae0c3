//! The one CSV reader, for boards and `fit`.
//!
//! The header is the first row that has all the wanted columns. Finding it also tells the
//! separator, and passes over any title above the table. Errors name a line, but not the file.

mod number;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::fmt::Display;

use csv::StringRecord;

use crate::error::{Error, Result};
use number::{Evidence, Mark, Reading};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// The header is among this many first rows.
const HEADER_ROWS: usize = 100;
/// How many column names, and how many characters of a field, an error quotes.
const MOST_QUOTED: usize = 40;

/// The wanted columns of a CSV file.
#[derive(Debug)]
pub struct CsvTable {
    header: Vec<String>,
    columns: Vec<Column>,
    /// The line on which each row starts, from 1.
    lines: Vec<u64>,
}

#[derive(Debug)]
struct Column {
    name: String,
    fields: Vec<String>,
    /// How to read a number such as `1,250`, where the file shows that.
    mark: Option<Mark>,
}

/// A row below the header. Its methods panic if given a column that was not wanted.
#[derive(Clone, Copy)]
pub struct CsvRow<'a> {
    table: &'a CsvTable,
    index: usize,
}

impl CsvTable {
    /// Reads the `wanted` columns, whatever their order, letter case and spacing. Blank rows and
    /// repeats of the header are skipped.
    pub fn parse(text: &str, wanted: &[&str]) -> Result<CsvTable> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let header = Header::find(&text, wanted)?;
        let places: Vec<usize> =
            wanted.iter().map(|name| header.place(name)).collect::<Result<_>>()?;
        let column =
            |name: &&str| Column { name: (*name).to_owned(), fields: Vec::new(), mark: None };
        let mut columns: Vec<Column> = wanted.iter().map(column).collect();
        let mut lines = Vec::new();
        let mut totals = Vec::new();
        for record in
            records(&text, header.separator).skip_while(|record| record.line <= header.line)
        {
            header.check(&record)?;
            if !record.fields().eq(header.names.iter().map(String::as_str)) {
                lines.push(record.line);
                totals.extend(record.is_labelled_total().then_some(record.line));
                for (column, &place) in columns.iter_mut().zip(&places) {
                    column.fields.push(record.fields().nth(place).unwrap_or_default().to_owned());
                }
            }
        }
        // Many rows with that label are data; one, at the foot, is a spreadsheet's sum.
        if let &[line] = &totals[..]
            && lines.last() == Some(&line)
        {
            return Err(Error::new(format!("line {line}: this row is a total; delete it")));
        }
        settle_marks(&mut columns, header.separator);
        Ok(CsvTable { header: header.names, columns, lines })
    }

    /// Whether the header has this column, wanted or not.
    pub fn has_column(&self, name: &str) -> bool {
        self.header.iter().any(|column| is_same_name(column, name))
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = CsvRow<'_>> {
        (0..self.lines.len()).map(|index| CsvRow { table: self, index })
    }
}

impl<'a> CsvRow<'a> {
    /// The line of the file on which the row starts, from 1.
    pub fn line(self) -> u64 {
        self.table.lines[self.index]
    }

    /// The field without the spaces around it; empty if the row is too short to have it.
    pub fn text(self, column: &str) -> &'a str {
        &self.column(column).fields[self.index]
    }

    /// The field as a finite number.
    pub fn number(self, column: &str) -> Result<f64> {
        match (Reading::of(self.text(column)), self.column(column).mark) {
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

    /// An error such as `line 7: "-3" in column "time" is negative`, given its last words.
    pub fn error(self, column: &str, problem: impl Display) -> Error {
        let field = match self.text(column) {
            "" => "the empty field".to_owned(),
            text => quoted(text),
        };
        Error::new(format!("line {}: {field} in column {column:?} {problem}", self.line()))
    }

    fn column(self, name: &str) -> &'a Column {
        let column = self.table.columns.iter().find(|column| column.name == name);
        column.expect("only wanted columns are asked for")
    }
}

/// A column follows its own unambiguous numbers, or else those of the other columns.
fn settle_marks(columns: &mut [Column], separator: u8) {
    fn evidence<'a>(fields: impl IntoIterator<Item = &'a String>) -> Evidence {
        let mut evidence = Evidence::default();
        fields.into_iter().for_each(|field| evidence.add(field));
        evidence
    }
    // Programs write commas and decimal points. A comma inside a field is a spreadsheet's doing.
    let fields = || columns.iter().flat_map(|column| &column.fields);
    let is_ambiguous_comma = |field: &String| {
        field.contains(',') && matches!(Reading::of(field), Reading::Ambiguous { .. })
    };
    let usual = (separator == b',' && !fields().any(is_ambiguous_comma)).then_some(Mark::Point);
    let of_file = evidence(fields()).mark_or(usual);
    for column in columns {
        column.mark = evidence(&column.fields).mark_or(of_file);
    }
}

struct Header {
    separator: u8,
    line: u64,
    names: Vec<String>,
}

impl Header {
    /// The row with the most wanted columns. With none, it is the likeliest header, for the error.
    fn find(text: &str, wanted: &[&str]) -> Result<Header> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(text, separator).take(HEADER_ROWS).map(move |record| Header {
                separator,
                line: record.line,
                names: record.fields().map(str::to_owned).collect(),
            })
        });
        let merit = |header: &Header| {
            let has = |name: &&&str| header.names.iter().any(|column| is_same_name(column, name));
            let found = wanted.iter().filter(has).count();
            let words =
                header.names.iter().filter(|name| name.contains(char::is_alphabetic)).count();
            (Reverse(found), Reverse(if found == wanted.len() { 0 } else { words }), header.line)
        };
        candidates.min_by_key(merit).ok_or_else(|| {
            Error::new(format!(
                "the file is empty; it needs a header with the columns {}",
                list(wanted)
            ))
        })
    }

    fn place(&self, name: &str) -> Result<usize> {
        let places = |is_same: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..self.names.len()).filter(|&place| is_same(&self.names[place], name)).collect()
        };
        let line = self.line;
        // Letter case counts only where it tells two columns apart, such as `n` and `N`.
        match (&places(|a, b| a == b)[..], &places(is_same_name)[..]) {
            (&[place], _) | (_, &[place]) => Ok(place),
            (_, []) => Err(Error::new(format!(
                "no column is named {name:?}; the header on line {line} has {}",
                list(&self.names)
            ))),
            _ => Err(Error::new(format!(
                "line {line}: several columns are named {name:?}; rename all but one"
            ))),
        }
    }

    /// Refuses a row whose fields may not be in the columns that they seem to be in.
    fn check(&self, record: &Record) -> Result<()> {
        let (line, width) = (record.line, self.names.len());
        if record.has_open_quote {
            return Err(Error::new(format!("line {line}: a quotation mark is never closed")));
        }
        if self.separator == b',' && record.fields().skip(width).any(|field| !field.is_empty()) {
            return Err(Error::new(format!(
                "line {line}: the row has more fields than the header's {width}; \
                 name every column, and put quotes round any value that has a comma in it"
            )));
        }
        Ok(())
    }
}

struct Record {
    line: u64,
    fields: StringRecord,
    /// Whether a stray quotation mark has drawn the following lines into this record.
    has_open_quote: bool,
}

impl Record {
    fn is_labelled_total(&self) -> bool {
        let label = self.fields().next().unwrap_or_default().trim_end_matches(':');
        ["total", "totals", "sum"].iter().any(|word| label.eq_ignore_ascii_case(word))
    }

    fn fields(&self) -> impl Iterator<Item = &str> {
        // The csv crate keeps the quotes of a field that has a space before them.
        self.fields.iter().map(|field| {
            let field = field.trim();
            field
                .strip_prefix('"')
                .and_then(|inner| inner.strip_suffix('"'))
                .map_or(field, str::trim)
        })
    }
}

/// The records that are not blank, from text whose lines end in `\n`.
fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let next = move || {
        let (start, mut fields) = (reader.position().clone(), StringRecord::new());
        // Reading cannot fail: the text is in memory and is UTF-8, and any row length is allowed.
        reader.read_record(&mut fields).ok()?.then_some(())?;
        let raw = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let empty_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
        let quotes = raw.iter().filter(|&&byte| byte == b'"').count();
        let has_open_quote = quotes % 2 == 1 && fields.as_slice().contains('\n');
        Some(Record { line: start.line() + empty_lines as u64, fields, has_open_quote })
    };
    std::iter::from_fn(next).filter(|record| record.fields().any(|field| !field.is_empty()))
}

fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

fn list(names: &[impl AsRef<str>]) -> String {
    let mut names = names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty());
    let shown: Vec<String> = names.by_ref().take(MOST_QUOTED).map(quoted).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
