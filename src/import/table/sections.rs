//! Reads a file that holds several tables, one below another.
//!
//! A line that is not a row of the current table stays pending until the next row shows what it
//! was: the title or header of a new table, or a damaged row.

use super::layout::{TableLayout, is_same_name};
use super::number::{ParsedNumber, is_number};
use super::records::{
    RawRecord, Separator, check_record, has_header, markdown_rules, records, total_error,
};
use super::unit;
use crate::support::error::Result;
use crate::support::warnings::warning;

/// More consecutive pending lines than this are treated as damaged rows, not as a title.
const MAX_PENDING_LINES: usize = 1_000;

/// A part of a file that may be a separate table.
#[derive(Debug, Default)]
pub struct Section {
    /// The line on which the section starts, from 1.
    pub line: u64,
    pub title: Option<String>,
    /// Whether the file clearly separates the section, as a title does. After only a blank line or
    /// a repeated header, the rows may simply continue those above.
    pub is_set_apart: bool,
}

/// A callback that takes a row's line and its fields, in the order of the first table's columns.
type AddRow<'a> = dyn FnMut(u64, &mut dyn Iterator<Item = &str>) -> Result<()> + 'a;

/// Passes each row of `text` to `add_row`, and returns the sections. `layout` describes the first
/// table.
pub(super) fn read<'a>(
    text: &'a str,
    layout: &'a TableLayout,
    wanted: &'a [&'a str],
    add_row: &'a mut AddRow<'a>,
) -> Result<Vec<Section>> {
    let lines: Vec<&str> = text.lines().collect();
    let is_markdown = layout.separator == Separator::Bars;
    let mut reader = SectionReader {
        markdown_rules: if is_markdown {
            markdown_rules(text).collect()
        } else {
            Vec::new()
        },
        lines,
        separator: layout.separator,
        wanted,
        first_names: &layout.names,
        add_row,
        sections: Vec::new(),
        last_row: None,
        header: SectionHeader::first(&layout.names),
        pending: Vec::new(),
        last_line: layout.line,
        keys: None,
        totals: Vec::new(),
    };
    let first_line = if has_header(&layout.names) {
        layout.line
    } else {
        layout.line + 1
    };
    let title = reader.title_above(first_line, 0);
    reader.sections.push(Section {
        line: layout.line,
        title,
        is_set_apart: false,
    });
    for record in records(text, layout.separator).skip_while(|record| record.line <= layout.line) {
        reader.read_record(record)?;
    }
    reader.flush_pending_as_rows()?;
    reader.check_for_total()?;
    Ok(reader.sections)
}

/// The header of the table that is being read.
struct SectionHeader {
    names: Vec<String>,
    /// For each column of the first table, its index in this table. `None` if this table is
    /// skipped.
    column_map: Option<Vec<Option<usize>>>,
    /// The first column that has a number in the first row. A record without a number there is not
    /// a row.
    key_column: Option<usize>,
}

impl SectionHeader {
    fn first(names: &[String]) -> Self {
        let column_map = Some((0..names.len()).map(Some).collect());
        Self {
            names: names.to_vec(),
            column_map,
            key_column: None,
        }
    }
}

/// The numbers in the key column of a section's first and latest rows.
#[derive(Clone, Copy)]
struct KeyRange {
    first: f64,
    last: f64,
}

/// The state of [`read`] as it goes through the records.
struct SectionReader<'a> {
    lines: Vec<&'a str>,
    markdown_rules: Vec<u64>,
    separator: Separator,
    wanted: &'a [&'a str],
    first_names: &'a [String],
    add_row: &'a mut AddRow<'a>,
    sections: Vec<Section>,
    /// The line of the latest row that was passed to `add_row`.
    last_row: Option<u64>,
    header: SectionHeader,
    /// The records since the latest row, whose role is not yet known.
    pending: Vec<RawRecord>,
    /// The line of the latest row or header.
    last_line: u64,
    /// The range of keys in the current section, or `None` until it has a row.
    keys: Option<KeyRange>,
    /// The lines of the current table's rows that are labelled as totals.
    totals: Vec<u64>,
}

impl SectionReader<'_> {
    fn read_record(&mut self, record: RawRecord) -> Result<()> {
        if self.is_known_header(&record) {
            return self.start_table(&record, true);
        }
        if self.last_pending_is_header_of(&record) {
            let header = self.pending.pop().expect("the header is pending");
            self.start_table(&header, record.has_number())?;
        }
        match self.key(&record) {
            Some(key) => {
                self.start_section_if_break(&record, key)?;
                self.keys = Some(KeyRange {
                    first: self.keys.map_or(key, |keys| keys.first),
                    last: key,
                });
                self.push(&record)
            }
            None => {
                self.pending.push(record);
                if self.pending.len() > MAX_PENDING_LINES {
                    self.flush_pending_as_rows()
                } else {
                    Ok(())
                }
            }
        }
    }

    /// The number in the key column, if the record is a row of the current table.
    fn key(&mut self, record: &RawRecord) -> Option<f64> {
        if self.is_markdown_header(record)
            || (self.separator.is_whitespace() && record.width() != self.header.names.len())
        {
            return None;
        }
        let column = self
            .header
            .key_column
            .or_else(|| record.fields().position(is_number))?;
        let (number, name) = unit::split(record.fields().nth(column)?);
        let (_, size) = unit::lookup(name)?;
        let number = match ParsedNumber::parse(number) {
            ParsedNumber::NotANumber => return None,
            ParsedNumber::Plain(number) | ParsedNumber::Marked(_, number) => number,
            ParsedNumber::Ambiguous { point, comma } => point.max(comma),
        };
        self.header.key_column = Some(column);
        Some(number * size)
    }

    fn is_known_header(&self, record: &RawRecord) -> bool {
        record.fields().eq(self.first_names) || record.fields().eq(&self.header.names)
    }

    fn is_markdown_header(&self, record: &RawRecord) -> bool {
        self.markdown_rules
            .binary_search(&(record.line + 1))
            .is_ok()
    }

    /// Whether the last pending record is a header with new names, and `row` is the first row below
    /// it.
    fn last_pending_is_header_of(&self, row: &RawRecord) -> bool {
        let Some((header, above)) = self.pending.split_last() else {
            return false;
        };
        if self.is_markdown_header(header) {
            return true;
        }
        let is_whitespace = self.separator.is_whitespace();
        let fits = if is_whitespace {
            header.width() == row.width()
        } else {
            header.filled_fields() + 1 >= row.filled_fields()
        };
        if !fits || header.filled_fields() < 2 || header.has_number() || !row.has_number() {
            return false;
        }
        let is_known = |name: &str| {
            self.first_names
                .iter()
                .any(|other| is_same_name(other, name))
        };
        let shares_a_name = header
            .fields()
            .any(|name| !name.is_empty() && is_known(name));
        let has_title = above
            .last()
            .is_some_and(|title| is_whitespace || title.filled_fields() == 1);
        // In a space-separated file, a title with as many words as there are columns looks like a
        // header.
        let may_be_title = is_whitespace && header.width() == self.header.names.len();
        shares_a_name || has_title || (self.follows_gap(header.line) && !may_be_title)
    }

    /// Starts the table below `header`. The table is skipped unless it has numbers and the right
    /// columns.
    fn start_table(&mut self, header: &RawRecord, has_numbers: bool) -> Result<()> {
        // A row that only lacks some fields is kept, so that it causes an error or a warning later.
        for record in std::mem::take(&mut self.pending) {
            let key = self
                .header
                .key_column
                .and_then(|column| record.fields().nth(column));
            if key.is_some_and(is_number) && !self.follows_gap(record.line) {
                self.push(&record)?;
            }
        }
        let names: Vec<String> = header.fields().map(str::to_owned).collect();
        let mut title = self.title_above(header.line, self.last_line);
        if self.last_row.is_none() && self.header.column_map.is_some() && names == self.header.names
        {
            return Ok(());
        }
        let column_map = if has_numbers {
            self.map_columns(&names)
        } else {
            None
        };
        let has_new_names = !self
            .first_names
            .iter()
            .all(|name| position(&names, name).is_some());
        if column_map.is_none() {
            warning!(
                "left out the table at line {}, which has other columns",
                header.line
            );
        } else if has_new_names {
            // The values appear under the first table's names, so the title shows this table's own.
            let names = names.join(", ");
            title = Some(title.map_or(names.clone(), |title| format!("{title} ({names})")));
        }
        let is_set_apart = title.is_some() || self.follows_gap(header.line);
        self.start_section(Section {
            line: header.line,
            title,
            is_set_apart,
        })?;
        self.header = SectionHeader {
            names,
            column_map,
            key_column: None,
        };
        self.last_line = header.line;
        Ok(())
    }

    /// Finds each column of the first table among `names`. Columns that the user did not name are
    /// matched by order if their names differ. Returns `None` if the table does not fit.
    fn map_columns(&self, names: &[String]) -> Option<Vec<Option<usize>>> {
        let first = self.first_names;
        if first == names {
            return SectionHeader::first(names).column_map;
        }
        let mut column_map: Vec<Option<usize>> =
            first.iter().map(|name| position(names, name)).collect();
        let is_missing =
            |name: &&str| position(first, name).is_some_and(|index| column_map[index].is_none());
        if self.wanted.iter().any(is_missing) {
            return None;
        }
        let are_named = |wanted: &[&str]| wanted.iter().all(|name| position(first, name).is_some());
        if self.wanted.len() > 1 && are_named(self.wanted) {
            return Some(column_map);
        }
        if names.len() != first.len() {
            return None;
        }
        let free: Vec<usize> = (0..names.len())
            .filter(|index| !column_map.contains(&Some(*index)))
            .collect();
        for (index, free) in column_map
            .iter_mut()
            .filter(|index| index.is_none())
            .zip(free)
        {
            *index = Some(free);
        }
        Some(column_map)
    }

    /// Starts a section if a title or a blank line stands between `row` and the row before.
    fn start_section_if_break(&mut self, row: &RawRecord, key: f64) -> Result<()> {
        let Some(first_pending) = self.pending.first() else {
            if self.key_restarts(key) && self.follows_gap(row.line) {
                return self.start_section(Section {
                    line: row.line,
                    ..Section::default()
                });
            }
            return Ok(());
        };
        let is_at_a_break =
            self.keys.is_none() || self.key_restarts(key) || self.follows_gap(first_pending.line);
        if !is_at_a_break || !self.pending.iter().all(|record| self.may_be_title(record)) {
            return self.flush_pending_as_rows();
        }
        let title = self.title_above(row.line, self.last_line);
        self.pending.clear();
        self.start_section(Section {
            line: row.line,
            title,
            is_set_apart: true,
        })
    }

    /// Whether the key column changes direction, as sizes do at the top of a new table.
    fn key_restarts(&self, key: f64) -> bool {
        self.keys
            .is_some_and(|KeyRange { first, last }| (key - last) * (last - first) < 0.0)
    }

    fn may_be_title(&self, record: &RawRecord) -> bool {
        let first = record.fields().next().unwrap_or_default();
        if !first.contains(char::is_alphabetic) || is_number(first) {
            return false;
        }
        if self.separator.is_whitespace() {
            return !record.has_number() || self.follows_gap(record.line);
        }
        // A spreadsheet pads a title with empty fields, but so does a row that has only its label.
        record.width() == 1 || (record.filled_fields() == 1 && self.header.key_column == Some(0))
    }

    fn start_section(&mut self, section: Section) -> Result<()> {
        self.check_for_total()?;
        self.sections.push(section);
        self.keys = None;
        Ok(())
    }

    /// Rejects a single "total" row at the bottom of a table, which is a spreadsheet's sum. Several
    /// such rows are data.
    fn check_for_total(&mut self) -> Result<()> {
        match std::mem::take(&mut self.totals)[..] {
            [line] if self.last_row == Some(line) => Err(total_error(line)),
            _ => Ok(()),
        }
    }

    /// Treats the pending records as rows, since they turned out not to be a title or header.
    fn flush_pending_as_rows(&mut self) -> Result<()> {
        for record in std::mem::take(&mut self.pending) {
            self.push(&record)?;
        }
        Ok(())
    }

    fn push(&mut self, record: &RawRecord) -> Result<()> {
        self.last_line = record.line;
        let Some(column_map) = &self.header.column_map else {
            return Ok(());
        };
        check_record(record, self.separator, &self.header.names)?;
        if record.is_labelled_total() {
            self.totals.push(record.line);
        }
        let field = |index: &Option<usize>| index.map_or("", |index| record.field(index));
        self.last_row = Some(record.line);
        (self.add_row)(record.line, &mut column_map.iter().map(field))
    }

    /// Whether the line above `line`, counted from 1, is blank or only a horizontal rule.
    fn follows_gap(&self, line: u64) -> bool {
        let above = (line as usize)
            .checked_sub(2)
            .and_then(|index| self.lines.get(index));
        above.is_some_and(|above| !above.contains(char::is_alphanumeric))
    }

    /// The last line with words between the lines `after` and `line`, stripped of decoration. A
    /// Markdown heading is preferred to the prose below it.
    fn title_above(&self, line: u64, after: u64) -> Option<String> {
        let between = self
            .lines
            .get(after as usize..(line as usize).checked_sub(1)?)?;
        let with_words = || {
            between
                .iter()
                .rev()
                .filter(|line| line.contains(char::is_alphanumeric))
        };
        let is_markdown = self.separator == Separator::Bars;
        let heading = with_words().find(|line| is_markdown && line.starts_with('#'));
        let title = heading.or(with_words().next())?;
        Some(
            title
                .trim_matches(|c: char| "#=-*:,;\"".contains(c) || c.is_whitespace())
                .to_owned(),
        )
    }
}

/// The index of `name` in `names`. An exact match wins over one that ignores case and spaces.
fn position(names: &[String], name: &str) -> Option<usize> {
    let exact = names.iter().position(|other| other == name);
    exact.or_else(|| names.iter().position(|other| is_same_name(other, name)))
}
