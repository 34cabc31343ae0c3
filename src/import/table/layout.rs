//! Finds where a table starts, how its fields are separated, and what its columns are called.

use std::cmp::Reverse;

use super::number::is_number;
use super::records::{Record, SEPARATORS, Separator, markdown_rules, records};

/// The table starts among this many first rows.
const FIRST_ROWS: usize = 100;
/// This many rising numbers along a row look like sizes.
const MIN_SIZES_ACROSS: usize = 4;

pub(super) struct Layout {
    pub separator: Separator,
    /// Of the header, or else the one before the first row.
    pub line: u64,
    /// Without a header, one empty name for each column.
    pub names: Vec<String>,
}

impl Layout {
    /// `None` if the text is blank. Where no row has the wanted names, it is the likeliest, for the error.
    pub fn find(text: &str, wanted: &[&str]) -> Option<Layout> {
        let names: Vec<&str> = wanted
            .iter()
            .copied()
            .filter(|name| name.parse::<usize>().is_err())
            .collect();
        if let Some(layout) = Layout::of_markdown(text, &names) {
            return Some(layout);
        }
        let by_names = || Layout::by_names(text, &names);
        let by_numbers = || Layout::by_numbers(text);
        if names.is_empty() {
            return by_numbers().or_else(by_names);
        }
        let layout = by_names()?;
        if layout.count(&names) > 0 {
            Some(layout)
        } else {
            by_numbers().or(Some(layout))
        }
    }

    /// The first table of a Markdown page that has the most wanted columns.
    fn of_markdown(text: &str, wanted: &[&str]) -> Option<Layout> {
        let rules: Vec<u64> = markdown_rules(text).take(FIRST_ROWS).collect();
        let last = *rules.last()?;
        let rows = records(text, Separator::Bars).take_while(|row| row.line < last);
        let headers = rows.filter(|row| rules.contains(&(row.line + 1)));
        headers
            .map(|header| Layout::of(Separator::Bars, &header))
            .min_by_key(|layout| Reverse(layout.count(wanted)))
    }

    /// The header is the row with the most wanted columns.
    fn by_names(text: &str, wanted: &[&str]) -> Option<Layout> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            records(text, separator)
                .take(FIRST_ROWS)
                .map(move |record| Layout::of(separator, &record))
        });
        let best = candidates.min_by_key(|layout| {
            let found = layout.count(wanted);
            let words = layout
                .names
                .iter()
                .filter(|name| name.contains(char::is_alphabetic))
                .count();
            // Any title splits into words at its spaces.
            let is_marked = !layout.separator.is_space();
            let words = if found == wanted.len() || !is_marked {
                0
            } else {
                words
            };
            let fits = found > 0 && (is_marked || layout.has_data_below(text));
            let uneven_rows = if fits && !is_marked {
                layout.uneven_rows(text)
            } else {
                0
            };
            (
                Reverse(found),
                Reverse(fits),
                Reverse(words),
                layout.line,
                uneven_rows,
            )
        })?;
        // The first table of several may have lost only by a damaged first row.
        let mut rows = records(text, best.separator).take(FIRST_ROWS);
        let first = rows.find(|row| row.fields().eq(&best.names))?;
        Some(Layout::of(best.separator, &first))
    }

    /// The rows are where the numbers are, and a row of as many words above them is the header.
    fn by_numbers(text: &str) -> Option<Layout> {
        let candidates = SEPARATORS.into_iter().filter_map(|separator| {
            let rows: Vec<Record> = records(text, separator).take(FIRST_ROWS).collect();
            let numbers = |row: &Record| row.fields().filter(|field| is_number(field)).count();
            let typical = rows
                .iter()
                .rev()
                .max_by_key(|row| numbers(row))
                .filter(|row| numbers(row) > 1)?;
            // A damaged first row must not pass for a header, though a header may be `n,1,2,4`.
            let leading = typical.fields().position(is_number)?;
            let is_data =
                |row: &Record| row.width() > 1 && row.fields().nth(leading).is_some_and(is_number);
            let mut first = rows.iter().position(is_data)?;
            while first > 1
                && numbers(&rows[first - 1]) > 0
                && rows[first - 2].width() >= typical.width()
            {
                first -= 1;
            }
            let layout = match rows[..first].last() {
                Some(above) if above.width() >= typical.width() => Layout::of(separator, above),
                _ => Layout {
                    separator,
                    line: rows[first].line - 1,
                    names: vec![String::new(); typical.width()],
                },
            };
            let is_even = layout.has_data_below(text) && layout.uneven_rows(text) == 0;
            Some((
                (Reverse(numbers(typical)), !is_even, typical.width()),
                layout,
            ))
        });
        candidates
            .min_by_key(|(merit, _)| *merit)
            .map(|(_, layout)| layout)
    }

    fn of(separator: Separator, header: &Record) -> Layout {
        Layout {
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

    fn first_rows(&self, text: &str) -> impl Iterator<Item = Record> {
        records(text, self.separator)
            .skip_while(|row| row.line <= self.line)
            .take(FIRST_ROWS)
    }

    fn count(&self, wanted: &[&str]) -> usize {
        wanted
            .iter()
            .filter(|name| self.names.iter().any(|column| is_same_name(column, name)))
            .count()
    }
}

/// The line of a table's first row, if that has a label and then nothing but rising numbers.
pub fn sizes_across(text: &str) -> Option<u64> {
    SEPARATORS.into_iter().find_map(|separator| {
        let row = records(text, separator)
            .take(FIRST_ROWS)
            .find(|row| row.width() > MIN_SIZES_ACROSS)?;
        let sizes = row
            .fields()
            .skip(1)
            .filter(|field| !field.is_empty())
            .map(as_size);
        let sizes: Vec<f64> = sizes.collect::<Option<_>>()?;
        let is_labelled = !row.fields().take(1).any(is_number);
        (is_labelled && sizes.len() >= MIN_SIZES_ACROSS && sizes.is_sorted_by(|a, b| a < b))
            .then_some(row.line)
    })
}

/// The number in a heading such as `1000` or `N = 1000`.
pub fn as_size(heading: &str) -> Option<f64> {
    heading.rsplit('=').next()?.trim().parse().ok()
}

pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|c| !c.is_whitespace())
            .flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}
