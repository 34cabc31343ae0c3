//! Writes a table as HTML.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::model::table::Tabular;
use crate::model::table::WARNING_HEADING;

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
