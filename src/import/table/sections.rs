//! Reading a file of several tables, one below another.
//!
//! Lines that are no rows of the current table are held back until the next row shows what they
//! were: the title and header of a new table, or damaged rows.

use super::layout::{Layout, is_same_name};
use super::number::{Reading, is_number};
use super::records::{Record, Separator, check, markdown_rules, records, total_error};
use super::unit;
use crate::support::error::Result;
use crate::support::warnings::warning;

/// More lines than this without a row are damaged rows, and no title.
const MAX_HELD_LINES: usize = 1_000;

/// A stretch of a file that may be a table of its own.
#[derive(Debug, Default)]
pub struct Section {
    /// The line on which it starts, from 1.
    pub line: u64,
    pub title: Option<String>,
    /// Whether the file sets it apart, as a title does. After only a blank line or a repeat of the
    /// header, its rows may just go on from those above.
    pub is_set_apart: bool,
}

/// Takes a row's line and its fields, in the order of the first table's columns.
type AddRow<'a> = dyn FnMut(u64, &mut dyn Iterator<Item = &str>) -> Result<()> + 'a;

/// Hands over each row of `text`, whose first header is that of `layout`, and gives its sections.
pub(super) fn read<'a>(
    text: &'a str,
    layout: &'a Layout,
    wanted: &'a [&'a str],
    add_row: &'a mut AddRow<'a>,
) -> Result<Vec<Section>> {
    let lines: Vec<&str> = text.lines().collect();
    let is_markdown = layout.separator == Separator::Bars;
    let mut reader = Reader {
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
        header: Header::first(&layout.names),
        held: Vec::new(),
        last_line: layout.line,
        keys: None,
        totals: Vec::new(),
    };
    let has_header = layout.names.iter().any(|name| !name.is_empty());
    let title = reader.title_above(
        if has_header {
            layout.line
        } else {
            layout.line + 1
        },
        0,
    );
    reader.sections.push(Section {
        line: layout.line,
        title,
        is_set_apart: false,
    });
    for record in records(text, layout.separator).skip_while(|record| record.line <= layout.line) {
        reader.take(record)?;
    }
    reader.release_held()?;
    reader.check_for_total()?;
    Ok(reader.sections)
}

/// The header of the table that is being read.
struct Header {
    names: Vec<String>,
    /// For each column of the first table, its place in this one. `None` if this one is left out.
    places: Option<Vec<Option<usize>>>,
    /// The first column with a number in the first row. A record with none there is no row.
    key_column: Option<usize>,
}

impl Header {
    fn first(names: &[String]) -> Self {
        let places = Some((0..names.len()).map(Some).collect());
        Self {
            names: names.to_vec(),
            places,
            key_column: None,
        }
    }
}

/// The numbers in the key column of a section's first and latest rows.
#[derive(Clone, Copy)]
struct Keys {
    first: f64,
    last: f64,
}

struct Reader<'a> {
    lines: Vec<&'a str>,
    markdown_rules: Vec<u64>,
    separator: Separator,
    wanted: &'a [&'a str],
    first_names: &'a [String],
    add_row: &'a mut AddRow<'a>,
    sections: Vec<Section>,
    /// The line of the latest row that was handed over.
    last_row: Option<u64>,
    header: Header,
    held: Vec<Record>,
    /// The line of the latest row or header.
    last_line: u64,
    /// `None` until the section has a row.
    keys: Option<Keys>,
    /// The lines of the current table's rows that are labelled as totals.
    totals: Vec<u64>,
}

impl Reader<'_> {
    fn take(&mut self, record: Record) -> Result<()> {
        if self.is_known_header(&record) {
            return self.start_table(&record, true);
        }
        if self.last_held_is_header_of(&record) {
            let header = self.held.pop().expect("a header was found among them");
            self.start_table(&header, record.has_number())?;
        }
        match self.key(&record) {
            Some(key) => {
                self.divide_before(&record, key)?;
                self.keys = Some(Keys {
                    first: self.keys.map_or(key, |keys| keys.first),
                    last: key,
                });
                self.push(&record)
            }
            None => {
                self.held.push(record);
                if self.held.len() > MAX_HELD_LINES {
                    self.release_held()
                } else {
                    Ok(())
                }
            }
        }
    }

    /// The number in the key column, if the record is a row of the current table.
    fn key(&mut self, record: &Record) -> Option<f64> {
        if self.is_markdown_header(record)
            || (self.separator.is_space() && record.width() != self.header.names.len())
        {
            return None;
        }
        let column = self
            .header
            .key_column
            .or_else(|| record.fields().position(is_number))?;
        let (number, name) = unit::split(record.fields().nth(column)?);
        let (_, size) = unit::named(name)?;
        let number = match Reading::of(number) {
            Reading::NotANumber => return None,
            Reading::Plain(number) | Reading::Marked(_, number) => number,
            Reading::Ambiguous { point, comma } => point.max(comma),
        };
        self.header.key_column = Some(column);
        Some(number * size)
    }

    fn is_known_header(&self, record: &Record) -> bool {
        record.fields().eq(self.first_names) || record.fields().eq(&self.header.names)
    }

    fn is_markdown_header(&self, record: &Record) -> bool {
        self.markdown_rules
            .binary_search(&(record.line + 1))
            .is_ok()
    }

    /// Whether the last held record is a header with new names, and `row` the first row below it.
    fn last_held_is_header_of(&self, row: &Record) -> bool {
        let Some((header, above)) = self.held.split_last() else {
            return false;
        };
        if self.is_markdown_header(header) {
            return true;
        }
        let is_space = self.separator.is_space();
        let fits = if is_space {
            header.width() == row.width()
        } else {
            filled_fields(header) + 1 >= filled_fields(row)
        };
        if !fits || filled_fields(header) < 2 || header.has_number() || !row.has_number() {
            return false;
        }
        let is_known = |name: &str| self.first_names.iter().any(|it| is_same_name(it, name));
        let shares_a_name = header
            .fields()
            .any(|name| !name.is_empty() && is_known(name));
        let has_title = above
            .last()
            .is_some_and(|title| is_space || filled_fields(title) == 1);
        // Between spaces, a title of as many words as there are columns looks like a header.
        let may_be_title = is_space && header.width() == self.header.names.len();
        shares_a_name || has_title || (self.follows_gap(header.line) && !may_be_title)
    }

    /// Starts the table below `header`. It is left out unless it `has_numbers` and the right columns.
    fn start_table(&mut self, header: &Record, has_numbers: bool) -> Result<()> {
        // A row that lacks only some fields is kept, to be refused or warned of.
        for record in std::mem::take(&mut self.held) {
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
        if self.last_row.is_none() && self.header.places.is_some() && names == self.header.names {
            return Ok(());
        }
        let places = if has_numbers {
            self.places_in(&names)
        } else {
            None
        };
        let has_new_names = !self
            .first_names
            .iter()
            .all(|name| position(&names, name).is_some());
        if places.is_none() {
            warning!(
                "left out the table at line {}, which has other columns",
                header.line
            );
        } else if has_new_names {
            // Its values are shown under the first table's names, so its own must be seen too.
            let names = names.join(", ");
            title = Some(title.map_or(names.clone(), |title| format!("{title} ({names})")));
        }
        let is_set_apart = title.is_some() || self.follows_gap(header.line);
        self.start_section(Section {
            line: header.line,
            title,
            is_set_apart,
        })?;
        self.header = Header {
            names,
            places,
            key_column: None,
        };
        self.last_line = header.line;
        Ok(())
    }

    /// Where each column of the first table is among `names`. Those that the user has not named go
    /// by their order if they have other names here.
    fn places_in(&self, names: &[String]) -> Option<Vec<Option<usize>>> {
        let first = self.first_names;
        if first == names {
            return Header::first(names).places;
        }
        let mut places: Vec<Option<usize>> =
            first.iter().map(|name| position(names, name)).collect();
        let is_lost = |name: &&str| position(first, name).is_some_and(|at| places[at].is_none());
        if self.wanted.iter().any(is_lost) {
            return None;
        }
        let are_named = |wanted: &[&str]| wanted.iter().all(|name| position(first, name).is_some());
        if self.wanted.len() > 1 && are_named(self.wanted) {
            return Some(places);
        }
        if names.len() != first.len() {
            return None;
        }
        let free: Vec<usize> = (0..names.len())
            .filter(|at| !places.contains(&Some(*at)))
            .collect();
        for (place, free) in places.iter_mut().filter(|place| place.is_none()).zip(free) {
            *place = Some(free);
        }
        Some(places)
    }

    /// Starts a section if a title or a blank line stands between `row` and the row before.
    fn divide_before(&mut self, row: &Record, key: f64) -> Result<()> {
        let Some(first_held) = self.held.first() else {
            if self.starts_again(key) && self.follows_gap(row.line) {
                return self.start_section(Section {
                    line: row.line,
                    ..Section::default()
                });
            }
            return Ok(());
        };
        let is_at_a_break =
            self.keys.is_none() || self.starts_again(key) || self.follows_gap(first_held.line);
        if !is_at_a_break || !self.held.iter().all(|record| self.may_be_title(record)) {
            return self.release_held();
        }
        let title = self.title_above(row.line, self.last_line);
        self.held.clear();
        self.start_section(Section {
            line: row.line,
            title,
            is_set_apart: true,
        })
    }

    /// Whether the key column turns back, as sizes do at the top of a new table.
    fn starts_again(&self, key: f64) -> bool {
        self.keys
            .is_some_and(|Keys { first, last }| (key - last) * (last - first) < 0.0)
    }

    fn may_be_title(&self, record: &Record) -> bool {
        let first = record.fields().next().unwrap_or_default();
        if !first.contains(char::is_alphabetic) || is_number(first) {
            return false;
        }
        if self.separator.is_space() {
            return !record.has_number() || self.follows_gap(record.line);
        }
        // A spreadsheet pads a title with empty fields, but so does a row that has only its label.
        record.width() == 1 || (filled_fields(record) == 1 && self.header.key_column == Some(0))
    }

    fn start_section(&mut self, section: Section) -> Result<()> {
        self.check_for_total()?;
        self.sections.push(section);
        self.keys = None;
        Ok(())
    }

    /// Many rows with that label are data; one, at the foot, is a spreadsheet's sum.
    fn check_for_total(&mut self) -> Result<()> {
        match std::mem::take(&mut self.totals)[..] {
            [line] if self.last_row == Some(line) => Err(total_error(line)),
            _ => Ok(()),
        }
    }

    /// Takes the held records for rows after all.
    fn release_held(&mut self) -> Result<()> {
        std::mem::take(&mut self.held)
            .iter()
            .try_for_each(|record| self.push(record))
    }

    fn push(&mut self, record: &Record) -> Result<()> {
        self.last_line = record.line;
        let Some(places) = &self.header.places else {
            return Ok(());
        };
        check(record, self.separator, &self.header.names)?;
        self.totals
            .extend(record.is_labelled_total().then_some(record.line));
        let field = |place: &Option<usize>| place.map_or("", |place| record.field(place));
        self.last_row = Some(record.line);
        (self.add_row)(record.line, &mut places.iter().map(field))
    }

    /// Whether the line above this one, counted from 1, is blank or a mere rule.
    fn follows_gap(&self, line: u64) -> bool {
        let above = (line as usize)
            .checked_sub(2)
            .and_then(|index| self.lines.get(index));
        above.is_some_and(|above| !above.contains(char::is_alphanumeric))
    }

    /// The last line with words between the lines `after` and `line`, without its decoration. A
    /// Markdown heading comes before the prose below it.
    fn title_above(&self, line: u64, after: u64) -> Option<String> {
        let between = self
            .lines
            .get(after as usize..(line as usize).checked_sub(1)?)?;
        let with_words = || {
            between
                .iter()
                .rev()
                .filter(|it| it.contains(char::is_alphanumeric))
        };
        let is_markdown = self.separator == Separator::Bars;
        let heading = with_words().find(|line| is_markdown && line.starts_with('#'));
        let title = heading.or(with_words().next())?;
        Some(
            title
                .trim_matches(|sign: char| "#=-*:,;\"".contains(sign) || sign.is_whitespace())
                .to_owned(),
        )
    }
}

fn filled_fields(record: &Record) -> usize {
    record.fields().filter(|field| !field.is_empty()).count()
}

/// Letter case counts only where it tells two columns apart.
fn position(names: &[String], name: &str) -> Option<usize> {
    let exact = names.iter().position(|other| other == name);
    exact.or_else(|| names.iter().position(|other| is_same_name(other, name)))
}
