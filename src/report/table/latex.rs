//! Writes a table as LaTeX that fits the page of a default `article`, and needs only booktabs.
//!
//! A table that is too wide gets wrapped headings, and then smaller type. If that is not enough, its
//! columns are divided among several tables. So are the rows of one that is too long for a page.
//! All widths are in ems.

use itertools::Itertools;

use super::latex_text::{escape, escape_for_wrapping, width};
use super::padding::pad_columns;
use crate::model::table::{Field, Tabular};

/// The width of an `article`'s text is 345 pt, of which a little is kept in hand.
const MAX_WIDTH_POINTS: f64 = 343.0;
/// An `article`'s page has 45 lines, and a table's rules and caption take some.
const MAX_LINES: usize = 40;
/// However long the notes are, a table has this many lines of rows before it is divided.
const MIN_ROW_LINES: usize = 10;
/// In a table that is too wide, text that is wider than this is wrapped.
const MAX_TEXT_WIDTH: f64 = 15.0;
/// A wrapped heading has about this many lines at most.
const MAX_HEADING_LINES: f64 = 3.0;
/// The title and the notes of a narrow table are set at least this wide.
const MIN_NOTE_WIDTH: f64 = 16.0;
/// The columns that name the rows are repeated in each part of a divided table, if they take no
/// more than this share of its width. Otherwise the rows are numbered.
const MAX_NAME_SHARE: f64 = 0.6;

/// One way to set a table.
#[derive(Clone, Copy)]
struct TableStyle {
    /// The commands that come before the table.
    setup: &'static str,
    points_per_em: f64,
    /// The space on each side of a column, in points.
    padding: f64,
    wraps: bool,
}

const PLAIN: TableStyle = TableStyle {
    setup: "",
    points_per_em: 10.0,
    padding: 6.0,
    wraps: false,
};
const WRAPPED: TableStyle = TableStyle {
    wraps: true,
    ..PLAIN
};
const SMALL: TableStyle = TableStyle {
    setup: r"\small\setlength{\tabcolsep}{4pt}",
    points_per_em: 9.25,
    padding: 4.0,
    wraps: true,
};
const SMALLEST: TableStyle = TableStyle {
    setup: r"\footnotesize\setlength{\tabcolsep}{3pt}",
    points_per_em: 8.5,
    padding: 3.0,
    wraps: true,
};

/// A column's texts, with the width that they are set in.
#[derive(Clone)]
struct LatexColumn {
    heading: String,
    fields: Vec<String>,
    is_numeric: bool,
    width: f64,
}

/// The title and the notes that go with one `tabular`.
#[derive(Clone, Copy)]
struct Captions<'a> {
    title: &'a str,
    notes: &'a [String],
}

impl Tabular {
    /// The table as one or more `tabular` environments, under `title` unless that is empty.
    pub fn latex(&self, title: &str) -> String {
        let fits = |style: &TableStyle| style.fits(&style.columns_of(self));
        let style = [PLAIN, WRAPPED, SMALL, SMALLEST].into_iter().find(fits);
        let style = style.unwrap_or(SMALL);
        let mut parts = Vec::new();
        for columns in style.divide_columns(style.columns_of(self)) {
            let captions = Captions {
                title,
                notes: &self.notes,
            };
            parts.extend(divide_rows(&columns, style.row_lines(&columns, captions)));
        }

        let continued = format!("{title} (continued)");
        let mut tabulars = Vec::new();
        for (index, columns) in parts.iter().enumerate() {
            let is_last = index + 1 == parts.len();
            let captions = Captions {
                title: if index == 0 { title } else { continued.trim() },
                notes: if is_last { &self.notes } else { &[] },
            };
            tabulars.push(style.tabular(columns, captions));
        }
        let mut body = tabulars.join("\\par\\medskip\n");
        if !style.setup.is_empty() {
            body = format!("{{{}%\n{body}}}\n", style.setup);
        }
        format!("% Needs \\usepackage{{booktabs}}\n{body}")
    }
}

impl TableStyle {
    fn columns_of(self, table: &Tabular) -> Vec<LatexColumn> {
        let mut columns = Vec::new();
        for (index, is_numeric) in table.numeric_columns().into_iter().enumerate() {
            let text = |field: &Field| field.text.clone();
            let fields = table.column(index).map(text).collect();
            columns.push(self.column(table.headings[index].clone(), fields, is_numeric));
        }
        columns
    }

    fn column(self, heading: String, fields: Vec<String>, is_numeric: bool) -> LatexColumn {
        let mut fields_width = widest(fields.iter().map(String::as_str));
        let mut heading_width = width(&heading);
        if self.wraps {
            fields_width = fields_width.min(MAX_TEXT_WIDTH);
            heading_width = widest(heading.split(' '))
                .max(heading_width / MAX_HEADING_LINES)
                .min(MAX_TEXT_WIDTH);
        }
        LatexColumn {
            heading,
            fields,
            is_numeric,
            width: fields_width.max(heading_width),
        }
    }

    fn max_width(self) -> f64 {
        MAX_WIDTH_POINTS / self.points_per_em
    }

    /// The space on both sides of a column together.
    fn gap(self) -> f64 {
        2.0 * self.padding / self.points_per_em
    }

    fn total_width(self, columns: &[LatexColumn]) -> f64 {
        columns.iter().map(|column| column.width + self.gap()).sum()
    }

    fn fits(self, columns: &[LatexColumn]) -> bool {
        self.total_width(columns) <= self.max_width()
    }

    /// Divides the columns among tables that fit, each of which starts with the rows' names.
    fn divide_columns(self, mut columns: Vec<LatexColumn>) -> Vec<Vec<LatexColumn>> {
        if self.fits(&columns) || columns.len() < 2 {
            return vec![columns];
        }
        let mut name_count = count_name_columns(&columns);
        // A rank tells the rows apart, but the reader wants the name that follows it too.
        if name_count == 1 && columns[0].is_numeric && !columns[1].is_numeric {
            name_count = 2;
        }
        let max_name_width = (MAX_NAME_SHARE * self.max_width())
            .min(self.max_width() - self.gap() - widest_column(&columns[name_count..]));
        let names: Vec<LatexColumn> = if self.total_width(&columns[..name_count]) <= max_name_width
        {
            columns.drain(..name_count).collect()
        } else {
            let numbers = (1..=columns[0].fields.len()).map(|number| number.to_string());
            vec![self.column("row".to_owned(), numbers.collect(), true)]
        };
        let mut parts = Vec::new();
        let mut part = names.clone();
        for column in columns {
            if self.total_width(&part) + column.width + self.gap() > self.max_width() {
                parts.push(std::mem::replace(&mut part, names.clone()));
            }
            part.push(column);
        }
        parts.push(part);
        parts
    }

    fn caption_width(self, columns: &[LatexColumn]) -> f64 {
        (self.total_width(columns) - self.gap()).max(MIN_NOTE_WIDTH)
    }

    /// The number of lines that are left on a page for rows.
    fn row_lines(self, columns: &[LatexColumn], captions: Captions) -> usize {
        let caption_width = self.caption_width(columns);
        let texts = captions.notes.iter().map(String::as_str);
        let caption_lines: usize = texts
            .chain([captions.title])
            .map(|text| count_lines(text, caption_width))
            .sum();
        let headings = columns
            .iter()
            .map(|column| count_lines(&column.heading, column.width));
        let used = caption_lines + headings.max().unwrap_or(0);
        MAX_LINES.saturating_sub(used).max(MIN_ROW_LINES)
    }

    fn tabular(self, columns: &[LatexColumn], captions: Captions) -> String {
        let mut rows = vec![columns.iter().map(LatexColumn::heading_cell).collect_vec()];
        for row in 0..count_rows(columns) {
            rows.push(columns.iter().map(|column| column.cell(row)).collect());
        }
        let is_numeric = columns.iter().map(|column| column.is_numeric).collect_vec();
        pad_columns(&mut rows, &is_numeric);

        let alignments: String = is_numeric
            .iter()
            .map(|&is_numeric| if is_numeric { 'r' } else { 'l' })
            .collect();
        let mut latex = format!("\\noindent\\begin{{tabular}}{{{alignments}}}\n");
        if !captions.title.is_empty() {
            latex += &self.spanning_row(columns, "", captions.title);
        }
        latex += "\\toprule\n";
        for (index, row) in rows.iter().enumerate() {
            latex += &(row.join(" & ") + " \\\\\n");
            if index == 0 {
                latex += "\\midrule\n";
            }
        }
        latex += "\\bottomrule\n";
        for note in captions.notes {
            latex += &self.spanning_row(columns, "\\footnotesize", note);
        }
        latex + "\\end{tabular}\n"
    }

    /// A row with one paragraph across all the `columns`.
    fn spanning_row(self, columns: &[LatexColumn], font: &str, text: &str) -> String {
        let count = columns.len();
        let width = self.caption_width(columns);
        let text = escape_for_wrapping(text, width);
        format!(
            "\\multicolumn{{{count}}}{{p{{{width:.2}em}}}}{{\\raggedright{font} {text}}} \\\\\n"
        )
    }
}

impl LatexColumn {
    fn heading_cell(&self) -> String {
        self.wrapped(&self.heading, 'b')
    }

    fn cell(&self, row: usize) -> String {
        self.wrapped(&self.fields[row], 't')
    }

    /// The text, as a paragraph if it is wider than the column. `anchor` says whether the paragraph's
    /// top or bottom line is level with the rest of the row.
    fn wrapped(&self, text: &str, anchor: char) -> String {
        if width(text) <= self.width {
            return escape(text);
        }
        let side = if self.is_numeric { "left" } else { "right" };
        let width = self.width;
        let text = escape_for_wrapping(text, width);
        format!("\\parbox[{anchor}]{{{width:.2}em}}{{\\ragged{side}\\strut {text}\\strut}}")
    }
}

/// Divides the rows among tables that have at most `max_lines` of them.
fn divide_rows(columns: &[LatexColumn], max_lines: usize) -> Vec<Vec<LatexColumn>> {
    let mut starts = vec![0];
    let mut lines = 0;
    for row in 0..count_rows(columns) {
        let cells = columns.iter();
        let cell_lines = cells.map(|column| count_lines(&column.fields[row], column.width));
        let row_lines = cell_lines.fold(1, usize::max);
        if lines > 0 && lines + row_lines > max_lines {
            starts.push(row);
            lines = 0;
        }
        lines += row_lines;
    }
    starts.push(count_rows(columns));
    let mut parts = Vec::new();
    for (&start, &end) in starts.iter().tuple_windows() {
        let part = columns.iter().map(|column| LatexColumn {
            heading: column.heading.clone(),
            fields: column.fields[start..end].to_vec(),
            ..*column
        });
        parts.push(part.collect());
    }
    parts
}

/// The least number of first columns that tell all the rows apart.
fn count_name_columns(columns: &[LatexColumn]) -> usize {
    let tell_rows_apart = |&count: &usize| {
        let names = &columns[..count];
        let name = |row: usize| names.iter().map(|column| &column.fields[row]).collect_vec();
        (0..count_rows(columns)).map(name).all_unique()
    };
    (1..columns.len())
        .find(tell_rows_apart)
        .unwrap_or(columns.len())
}

fn count_rows(columns: &[LatexColumn]) -> usize {
    columns.first().map_or(0, |column| column.fields.len())
}

/// About how many lines `text` takes when it is wrapped.
fn count_lines(text: &str, max_width: f64) -> usize {
    /// A ragged paragraph fills about this share of each line.
    const FILL: f64 = 0.8;
    if width(text) <= max_width {
        usize::from(!text.is_empty())
    } else {
        (width(text) / (FILL * max_width)).ceil() as usize
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> f64 {
    texts.map(width).fold(0.0, f64::max)
}

fn widest_column(columns: &[LatexColumn]) -> f64 {
    let widths = columns.iter().map(|column| column.width);
    widths.fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A table whose rows are called `r0`, `r1` and so on, and whose numbers are all different.
    fn table(rows: u64, columns: u64) -> Tabular {
        let headings = (0..columns).map(|column| format!("Heading of column {column}"));
        let mut table = Tabular {
            headings: ["name".to_owned()].into_iter().chain(headings).collect(),
            notes: vec!["A note.".to_owned()],
            ..Tabular::default()
        };
        for row in 0..rows {
            let mut fields = vec![Field::text(format!("r{row}"))];
            fields
                .extend((0..columns).map(|column| Field::count(1_000_000 + 1_000 * row + column)));
            table.rows.push(fields);
        }
        table
    }

    #[test]
    fn a_table_is_wrapped_then_shrunk_then_divided() {
        let features = |columns| {
            let latex = table(3, columns).latex("");
            let tabulars = latex.matches(r"\begin{tabular}").count();
            (
                latex.contains(r"\parbox"),
                latex.contains(r"\tabcolsep"),
                tabulars,
            )
        };
        assert_eq!(features(2), (false, false, 1));
        assert_eq!(features(5), (true, false, 1));
        assert_eq!(features(7), (true, true, 1));
        assert_eq!(features(10), (true, true, 2));
    }

    #[test]
    fn a_divided_table_has_every_number_once_beside_the_name_of_its_row() {
        let table = table(90, 10);
        let latex = table.latex("Steps");
        for row in &table.rows {
            for field in &row[1..] {
                let lines = latex.lines().filter(|line| line.contains(&field.text));
                let line = lines.exactly_one().unwrap();
                assert!(line.starts_with(&format!("{} ", row[0].text)), "{line}");
            }
        }
        for tabular in latex.split(r"\begin{tabular}").skip(1) {
            assert!(tabular.contains("Steps") && tabular.matches(r"\\").count() <= MAX_LINES);
        }
        assert_eq!(latex.matches("A note.").count(), 1);
    }
}
