//! Splits text into rows of fields.

use csv::StringRecord;

use super::number::{ParsedNumber, is_number};
use super::unit;
use crate::support::console::counted;
use crate::support::error::{Error, Result};

/// What separates the fields of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// A delimiter as in CSV, with quoting.
    Byte(u8),
    /// The vertical bars of a Markdown table.
    Bars,
    /// Two or more spaces, so that a field may contain a single space.
    Gaps,
    /// Any run of whitespace.
    Spaces,
}

impl Separator {
    /// Whether the separator is made of spaces, and so splits ordinary sentences into fields too.
    pub fn is_whitespace(self) -> bool {
        matches!(self, Self::Gaps | Self::Spaces)
    }
}

/// The separators to try, in order of preference.
pub(super) const SEPARATORS: [Separator; 6] = [
    Separator::Byte(b','),
    Separator::Byte(b';'),
    Separator::Byte(b'\t'),
    Separator::Bars,
    Separator::Gaps,
    Separator::Spaces,
];

/// One row of text split into fields, which may be a title, a header or data.
pub(super) struct RawRecord {
    /// The line on which the record starts, from 1.
    pub line: u64,
    fields: StringRecord,
    /// Whether a stray quotation mark has drawn the following lines into this record.
    pub has_open_quote: bool,
}

impl RawRecord {
    pub fn is_labelled_total(&self) -> bool {
        let label = self
            .fields()
            .next()
            .unwrap_or_default()
            .trim_end_matches(':');
        ["total", "totals", "sum"]
            .iter()
            .any(|word| label.eq_ignore_ascii_case(word))
    }

    pub fn has_number(&self) -> bool {
        self.fields().any(is_number)
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// The number of fields that are not empty.
    pub fn filled_fields(&self) -> usize {
        self.fields().filter(|field| !field.is_empty()).count()
    }

    /// The record without its first `count` fields.
    pub fn without_first(self, count: usize) -> RawRecord {
        RawRecord {
            fields: self.fields.iter().skip(count).collect(),
            ..self
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(unquoted)
    }

    /// The field at `index`, or an empty string if the record is too short.
    pub fn field(&self, index: usize) -> &str {
        self.fields.get(index).map_or("", unquoted)
    }
}

/// Whether a table with these column `names` has a header. Without one, the names are all empty.
pub(super) fn has_header(names: &[String]) -> bool {
    names.iter().any(|name| !name.is_empty())
}

pub(super) fn total_error(line: u64) -> Error {
    Error::new(format!("line {line}: this row is a total; delete it"))
}

/// Rejects a row whose fields may have shifted into the wrong columns.
pub(super) fn check_record(
    record: &RawRecord,
    separator: Separator,
    names: &[String],
) -> Result<()> {
    let line = record.line;
    let width = names.len();
    let reference = if has_header(names) {
        "the header's"
    } else {
        "the other rows'"
    };
    let problem = match separator {
        _ if record.has_open_quote => "a quotation mark is never closed".to_owned(),
        Separator::Byte(b',') if record.fields().skip(width).any(|field| !field.is_empty()) => {
            format!(
                "the row has more fields than {reference} {width}; \
             name every column, and put quotes round any value that has a comma in it"
            )
        }
        Separator::Gaps | Separator::Spaces if record.width() != width => format!(
            "the row has {} separated by spaces, instead of {reference} {width}; correct it, \
             delete it, or put commas between the columns",
            counted(record.width() as u64, "field")
        ),
        _ => return Ok(()),
    };
    Err(Error::new(format!("line {line}: {problem}")))
}

/// Trims a field and removes its quotes, which the csv crate keeps if a space precedes them.
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    field
        .strip_prefix('"')
        .and_then(|inner| inner.strip_suffix('"'))
        .map_or(field, str::trim)
}

/// The records that are not blank, from text whose lines end in `\n`.
pub(super) fn records(
    text: &str,
    separator: Separator,
) -> Box<dyn Iterator<Item = RawRecord> + '_> {
    let is_filled = |record: &RawRecord| record.fields().any(|field| !field.is_empty());
    let split = match separator {
        Separator::Byte(byte) => return Box::new(delimited(text, byte).filter(is_filled)),
        Separator::Bars => split_at_bars,
        Separator::Gaps => split_at_gaps,
        Separator::Spaces => split_at_spaces,
    };
    let is_rule = |row: &str| row.chars().all(|c| "-=+:| \t".contains(c));
    let rows = (1..)
        .zip(text.lines())
        .filter(move |(_, row)| !is_rule(row));
    let record = move |(line, row)| RawRecord {
        line,
        fields: split(row),
        has_open_quote: false,
    };
    Box::new(rows.map(record).filter(is_filled))
}

/// Splits CSV-style text into records, with their line numbers.
fn delimited(text: &str, separator: u8) -> impl Iterator<Item = RawRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut fields = StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        // Reading cannot fail: the text is in memory and is UTF-8, and any row length is allowed.
        if !reader.read_record(&mut fields).ok()? {
            return None;
        }
        let raw = &text.as_bytes()[start.byte() as usize..reader.position().byte() as usize];
        let empty_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
        let quotes = raw.iter().filter(|&&byte| byte == b'"').count();
        let has_open_quote = quotes % 2 == 1 && fields.as_slice().contains('\n');
        Some(RawRecord {
            line: start.line() + empty_lines as u64,
            fields: fields.clone(),
            has_open_quote,
        })
    })
}

/// The lines, from 1, that have the rule under the header of a Markdown table.
pub(super) fn markdown_rules(text: &str) -> impl Iterator<Item = u64> {
    let is_rule = |row: &str| {
        row.contains('|') && row.contains('-') && row.chars().all(|c| "-:| \t".contains(c))
    };
    (1..)
        .zip(text.lines())
        .filter(move |(_, row)| is_rule(row))
        .map(|(line, _)| line)
}

/// Splits a row of a Markdown table. A line without a bar is prose, and has no fields.
fn split_at_bars(row: &str) -> StringRecord {
    if !row.contains('|') {
        return StringRecord::new();
    }
    let row = row.trim();
    let row = row.strip_prefix('|').unwrap_or(row);
    let fields = row.strip_suffix('|').unwrap_or(row).split('|');
    fields
        .map(|field| field.trim().trim_matches(['*', '`']))
        .collect()
}

fn split_at_gaps(row: &str) -> StringRecord {
    strip_comment_mark(row)
        .split("  ")
        .filter(|field| !field.trim().is_empty())
        .collect()
}

/// Splits a row at whitespace, but keeps a unit with the preceding word, as in `12 ms` and `time
/// (ms)`.
fn split_at_spaces(row: &str) -> StringRecord {
    let mut fields: Vec<String> = Vec::new();
    for word in strip_comment_mark(row).split_ascii_whitespace() {
        let is_unit_of = |last: &str| {
            unit::is_unit(word) && ParsedNumber::parse(last) != ParsedNumber::NotANumber
        };
        match fields.last_mut() {
            Some(last) if word.starts_with(['(', '[']) || is_unit_of(last) => {
                last.extend([" ", word])
            }
            _ => fields.push(word.to_owned()),
        }
    }
    fields.into()
}

/// Removes the `#` from a comment, because gnuplot files have their header in one. A comment that
/// starts with a number is a disabled row, and becomes empty.
fn strip_comment_mark(row: &str) -> &str {
    let Some(comment) = row.trim_start().strip_prefix('#') else {
        return row;
    };
    let comment = comment.trim_start_matches('#');
    let first = comment.split_ascii_whitespace().next().unwrap_or_default();
    if ParsedNumber::parse(first) == ParsedNumber::NotANumber {
        comment
    } else {
        ""
    }
}
