//! Finds where a table starts, how its fields are separated, and what its columns are called.

use std::cmp::Reverse;

use super::number::is_number;
use super::records::{RawRecord, SEPARATORS, Separator, markdown_rules, records};

/// The number of rows that are searched for the start of the table.
pub(super) const MAX_SCANNED_ROWS: usize = 100;

/// The position, separator and column names of a table in a file.
pub(super) struct TableLayout {
    pub separator: Separator,
    /// The line of the header or, if there is none, the line before the first row.
    pub line: u64,
    /// The column names, which are empty strings if there is no header.
    pub names: Vec<String>,
}

/// The shape of the row that has the most numbers.
struct NumericRow {
    /// The number of fields that are numbers.
    count: usize,
    /// The number of fields in all.
    width: usize,
}

impl TableLayout {
    /// Finds the table that has the `wanted` columns, or returns `None` if the text is blank. If no
    /// row has those names, it returns the likeliest header, for use in the error message.
    pub fn find(text: &str, wanted: &[&str]) -> Option<TableLayout> {
        let names: Vec<&str> = wanted
            .iter()
            .copied()
            .filter(|name| name.parse::<usize>().is_err())
            .collect();
        if let Some(layout) = TableLayout::find_in_markdown(text, &names) {
            return Some(layout);
        }
        let by_names = || TableLayout::by_names(text, &names);
        let by_numbers = || TableLayout::by_numbers(text);
        if names.is_empty() {
            return by_numbers().or_else(by_names);
        }
        let layout = by_names()?;
        if layout.count_wanted(&names) > 0 {
            Some(layout)
        } else {
            by_numbers().or(Some(layout))
        }
    }

    /// The first table of a Markdown page that has the most wanted columns.
    fn find_in_markdown(text: &str, wanted: &[&str]) -> Option<TableLayout> {
        let rules: Vec<u64> = markdown_rules(text).take(MAX_SCANNED_ROWS).collect();
        let last = *rules.last()?;
        let rows = records(text, Separator::Bars).take_while(|row| row.line < last);
        let headers = rows.filter(|row| rules.contains(&(row.line + 1)));
        headers
            .map(|header| TableLayout::from_header(Separator::Bars, &header))
            .min_by_key(|layout| Reverse(layout.count_wanted(wanted)))
    }

    /// Finds the table by its header, which is the row with the most wanted columns.
    fn by_names(text: &str, wanted: &[&str]) -> Option<TableLayout> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(text, separator)
                .take(MAX_SCANNED_ROWS)
                .map(move |record| TableLayout::from_header(separator, &record))
        });
        let best = candidates.min_by_key(|layout| layout.header_rank(text, wanted))?;
        // If several tables have this header, an earlier one may have ranked lower only because its
        // first row is damaged.
        let mut rows = records(text, best.separator).take(MAX_SCANNED_ROWS);
        let first = rows.find(|row| row.fields().eq(&best.names))?;
        Some(TableLayout::from_header(best.separator, &first))
    }

    /// The sort key of a candidate header in [`Self::by_names`], lowest first. It prefers, in
    /// order: more wanted columns, a shape that fits the data, more names that are words, an
    /// earlier line, and fewer uneven rows.
    fn header_rank(&self, text: &str, wanted: &[&str]) -> impl Ord + use<> {
        let found = self.count_wanted(wanted);
        // Any title splits into words at its spaces, so only a real delimiter makes words count.
        let is_delimited = !self.separator.is_whitespace();
        let words = if found == wanted.len() || !is_delimited {
            0
        } else {
            self.names
                .iter()
                .filter(|name| name.contains(char::is_alphabetic))
                .count()
        };
        let fits = found > 0 && (is_delimited || self.has_data_below(text));
        let uneven_rows = if fits && !is_delimited {
            self.uneven_rows(text)
        } else {
            0
        };
        (
            Reverse(found),
            Reverse(fits),
            Reverse(words),
            self.line,
            uneven_rows,
        )
    }

    /// Finds the table by its numbers, using the separator that gives the most numbers in a row.
    fn by_numbers(text: &str) -> Option<TableLayout> {
        SEPARATORS
            .into_iter()
            .filter_map(|separator| TableLayout::by_numbers_with(text, separator))
            .min_by_key(|(layout, numbers)| {
                let is_even = layout.has_data_below(text) && layout.uneven_rows(text) == 0;
                (Reverse(numbers.count), !is_even, numbers.width)
            })
            .map(|(layout, _)| layout)
    }

    /// Finds the first row of numbers under one separator. A row above it that is at least as wide
    /// is the header.
    fn by_numbers_with(text: &str, separator: Separator) -> Option<(TableLayout, NumericRow)> {
        let rows: Vec<RawRecord> = records(text, separator).take(MAX_SCANNED_ROWS).collect();
        let numbers = |row: &RawRecord| row.fields().filter(|field| is_number(field)).count();
        let typical = rows.iter().rev().max_by_key(|row| numbers(row))?;
        let count = numbers(typical);
        let width = typical.width();
        if count < 2 {
            return None;
        }
        // A damaged first row must not pass for a header, though a header may be `n,1,2,4`.
        let leading = typical.fields().position(is_number)?;
        let is_data =
            |row: &RawRecord| row.width() > 1 && row.fields().nth(leading).is_some_and(is_number);
        let mut first = rows.iter().position(is_data)?;
        while first > 1 && numbers(&rows[first - 1]) > 0 && rows[first - 2].width() >= width {
            first -= 1;
        }
        let layout = match rows[..first].last() {
            Some(above) if above.width() >= width => TableLayout::from_header(separator, above),
            _ => TableLayout {
                separator,
                line: rows[first].line - 1,
                names: vec![String::new(); width],
            },
        };
        Some((layout, NumericRow { count, width }))
    }

    fn from_header(separator: Separator, header: &RawRecord) -> TableLayout {
        TableLayout {
            separator,
            line: header.line,
            names: header.fields().map(str::to_owned).collect(),
        }
    }

    /// Whether the first row has a number, and as many fields as the header.
    fn has_data_below(&self, text: &str) -> bool {
        let first = self.first_rows(text).next();
        first.is_some_and(|row| row.has_number() && row.width() == self.names.len())
    }

    /// How many of the first rows have more or fewer fields than the header.
    fn uneven_rows(&self, text: &str) -> usize {
        self.first_rows(text)
            .filter(|row| row.width() != self.names.len())
            .count()
    }

    fn first_rows(&self, text: &str) -> impl Iterator<Item = RawRecord> {
        records(text, self.separator)
            .skip_while(|row| row.line <= self.line)
            .take(MAX_SCANNED_ROWS)
    }

    /// How many of the `wanted` names are among the columns.
    fn count_wanted(&self, wanted: &[&str]) -> usize {
        wanted
            .iter()
            .filter(|name| self.names.iter().any(|column| is_same_name(column, name)))
            .count()
    }
}

/// Whether two column names are equal, ignoring letter case and whitespace.
pub fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|c| !c.is_whitespace())
            .flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}
