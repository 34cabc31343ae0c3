//! Reads tables whose sizes run across the header, with a labelled row for each thing measured.

use itertools::{Itertools, chain};

use super::InputTable;
use super::layout::{MAX_SCANNED_ROWS, is_same_name};
use super::number::{ParsedNumber, is_number, parse_size};
use super::records::{RawRecord, SEPARATORS, Separator, check_record, markdown_rules, records};
use super::unit::{self, Measure};
use crate::support::error::Result;

/// A header needs this many increasing numbers to be taken for sizes.
const MIN_SIZES: usize = 4;
/// A first heading with one of these words shows that the numbers after it are sizes.
const SIZE_WORDS: [&str; 7] = ["n", "size", "sizes", "length", "elements", "items", "depth"];
/// A first heading with only these words names the labels below it, and so starts a header.
const LABEL_WORDS: [&str; 8] = [
    "algorithm",
    "algorithms",
    "sort",
    "method",
    "name",
    "benchmark",
    "function",
    "implementation",
];

/// A table with its sizes turned to go down the first column. Each label has become a column.
pub struct TransposedTable {
    pub table: InputTable,
    /// The line of the file that has the sizes.
    pub line: u64,
    pub title: Option<String>,
}

/// A row that has a label, and then only increasing numbers.
pub struct SizeRow {
    separator: Separator,
    /// The number of empty columns to the left of the table.
    margin: usize,
    pub line: u64,
    label: String,
    /// Whether the file shows that the numbers are sizes. They might otherwise be the first
    /// measurements of a file without a header, or the numbers of repeats.
    pub is_clearly_sizes: bool,
}

impl SizeRow {
    /// Finds the header of a transposed table. `chosen` are the user's names for columns of sizes.
    pub fn find(text: &str, chosen: &[String]) -> Option<SizeRow> {
        SEPARATORS
            .into_iter()
            .find_map(|separator| SizeRow::find_with(text, separator, chosen))
    }

    fn find_with(text: &str, separator: Separator, chosen: &[String]) -> Option<SizeRow> {
        let mut rows = records(text, separator).take(MAX_SCANNED_ROWS);
        let header = rows.find(|row| row.filled_fields() >= MIN_SIZES)?;
        let first_row = rows.next()?;
        let margin = first_row.fields().position(|field| !field.is_empty())?;
        // Numbers below the label would be the sizes of an ordinary table, as under `n,1,2,4,8`.
        if is_number(first_row.field(margin)) {
            return None;
        }
        let header = header.without_first(margin);
        let sizes = increasing_sizes(&header)?;
        let label = header.field(0);
        let is_header = names_labels(label) || markdown_rules(text).contains(&(header.line + 1));
        let may_count_repeats = sizes.iter().zip(1..).all(|(&size, n)| size == f64::from(n));
        Some(SizeRow {
            separator,
            margin,
            line: header.line,
            label: label.to_owned(),
            is_clearly_sizes: words(label).any(|word| SIZE_WORDS.contains(&word.as_str()))
                || chosen.iter().any(|name| is_same_name(name, label))
                || header.field(1).contains('=')
                || (is_header && !may_count_repeats),
        })
    }

    /// Reads the table that starts at this row, and each later one with the same first heading.
    pub fn read_tables(&self, text: &str) -> Result<Vec<TransposedTable>> {
        let mut blocks: Vec<Block> = Vec::new();
        let mut title = None;
        for record in records(text, self.separator) {
            let record = record.without_first(self.margin);
            let is_header = record.line >= self.line
                && is_same_name(record.field(0), &self.label)
                && increasing_sizes(&record).is_some();
            if is_header {
                blocks.push(Block {
                    header: record,
                    rows: Vec::new(),
                    title: title.take(),
                });
            } else if let Some(block) = blocks.last_mut()
                && self.is_row(&record, &block.header)
            {
                block.rows.push(record);
                title = None;
            } else {
                title = Some(record.fields().join(" ").trim().to_owned());
            }
        }
        blocks
            .into_iter()
            .map(|block| block.transpose(self.separator))
            .collect()
    }

    /// Whether a record below `header` is a row, though maybe a damaged one, and not a title.
    fn is_row(&self, record: &RawRecord, header: &RawRecord) -> bool {
        if self.separator.is_whitespace() {
            record.has_number() || record.width() == header.width()
        } else {
            record.filled_fields() > 1
        }
    }
}

/// The records of one table, as the file has them.
struct Block {
    header: RawRecord,
    rows: Vec<RawRecord>,
    title: Option<String>,
}

impl Block {
    fn transpose(self, separator: Separator) -> Result<TransposedTable> {
        let headings = self.header.fields().map(str::to_owned).collect_vec();
        for row in &self.rows {
            check_record(row, separator, &headings)?;
        }
        let size_name = match self.header.field(0) {
            label if names_labels(label) => "n",
            label => label,
        };
        let labels = self.rows.iter().map(|row| row.field(0)).unique();
        let names = chain!([size_name], labels.clone()).map(str::to_owned);
        let mut table = InputTable::new(names.collect());

        // Rows with the same label are repeats, and each repeat needs a row for every size.
        let by_label = self.rows.iter().into_group_map_by(|row| row.field(0));
        let repeats = by_label.values().map(Vec::len).max().unwrap_or(0);
        for repeat in 0..repeats {
            for (index, heading) in headings.iter().enumerate().skip(1) {
                if heading.is_empty() {
                    continue;
                }
                let values = labels.clone().map(|label| {
                    let row = by_label[label].get(repeat);
                    row.map_or("", |row| row.field(index))
                });
                table.push(0, chain!([size_text(heading)], values))?;
            }
        }
        table.infer_decimal_marks(&[], separator);
        Ok(TransposedTable {
            table,
            line: self.header.line,
            title: self.title,
        })
    }
}

/// The sizes in a row that has a label, and then only increasing sizes.
fn increasing_sizes(row: &RawRecord) -> Option<Vec<f64>> {
    let headings = row.fields().skip(1).filter(|field| !field.is_empty());
    let sizes: Vec<f64> = headings.map(parse_size_heading).collect::<Option<_>>()?;
    let are_sizes = sizes.len() >= MIN_SIZES && sizes.is_sorted_by(|a, b| a < b);
    (are_sizes && !is_number(row.field(0))).then_some(sizes)
}

/// The size in a heading such as `1000`, `10k` or `N = 1000`. A time is no size.
fn parse_size_heading(heading: &str) -> Option<f64> {
    let text = size_text(heading);
    let (number, name) = unit::split(text);
    match (ParsedNumber::parse(number), unit::lookup(name)?) {
        (_, (Measure::Seconds, _)) => None,
        (ParsedNumber::Plain(0.0), _) => Some(0.0),
        _ => parse_size(text),
    }
}

/// A heading without any `N =` before its number.
fn size_text(heading: &str) -> &str {
    heading.rsplit('=').next().unwrap_or(heading).trim()
}

/// Whether a first heading is empty, or only says what the labels below it are.
fn names_labels(heading: &str) -> bool {
    words(heading).all(|word| LABEL_WORDS.contains(&word.as_str()))
}

fn words(heading: &str) -> impl Iterator<Item = String> {
    let words = heading.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
