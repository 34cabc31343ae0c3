//! Writes a table as HTML, with links that save it.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::downloads::{CSV, LATEX, download};
use crate::model::table::Tabular;
use crate::model::table::WARNING_HEADING;
use crate::report::files::{file_stem, write_to_string};

/// Text that is wider than this may wrap onto several lines.
const MAX_UNWRAPPED_WIDTH: usize = 24;
/// The padding of a column, in characters.
const COLUMN_PADDING: usize = 2;

/// The table and its notes. `title` labels it for screen readers.
pub fn table_html(table: &Tabular, title: &str) -> Markup {
    let is_numeric = table.numeric_columns();
    let mut headings = table.headings.iter();
    let warning_column = headings.rposition(|heading| heading == WARNING_HEADING);
    html! {
        // The keyboard can scroll only an element that takes the focus.
        div.scroll tabindex="0" role="group" aria-label=(title) {
            table style={ "--letters: " (width_in_characters(table)) } {
                thead { tr {
                    @for (column, heading) in table.headings.iter().enumerate() {
                        th.words[!is_numeric[column]] { (heading) }
                    }
                } }
                tbody { @for row in &table.rows { tr {
                    @for (column, field) in row.iter().enumerate() {
                        @let is_text = !is_numeric[column];
                        @let is_long = is_text && field.text.width() > MAX_UNWRAPPED_WIDTH;
                        td.words[is_text].long[is_long].flagged[warning_column == Some(column)] { (field.text) }
                    }
                } } }
            }
        }
        @for note in &table.notes { p.about { (note) } }
    }
}

/// Links that save the whole table, in files that are named after `name`.
pub fn table_downloads(table: &Tabular, name: &str) -> Markup {
    let stem = file_stem(name);
    let csv = write_to_string(|out| table.csv(out)).expect("a string takes any text");
    html! {
        p.downloads {
            "Save as"
            (download("CSV", &format!("{stem}.csv"), CSV, csv))
            (download("LaTeX", &format!("{stem}.tex"), LATEX, table.latex("")))
        }
    }
}

/// The table's approximate width, from which the styles scale it to fit on paper.
fn width_in_characters(table: &Tabular) -> usize {
    let mut total = 0;
    for (column, is_numeric) in table.numeric_columns().into_iter().enumerate() {
        let words = table.headings[column].split(' ');
        let longest_word = words.map(str::width).max().unwrap_or(0);
        let fields = table.column(column).map(|field| field.text.width());
        let mut widest_field = fields.max().unwrap_or(0);
        if !is_numeric {
            widest_field = widest_field.min(MAX_UNWRAPPED_WIDTH);
        }
        total += COLUMN_PADDING + longest_word.max(widest_field);
    }
    total
}
