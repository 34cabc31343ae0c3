//! Writes a table as HTML.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::model::table::{Field, Tabular, VERDICT_HEADING, WARNING_HEADING};
use crate::stats::growth::Verdict;

/// Text that is wider than this may wrap onto several lines.
const MAX_UNWRAPPED_WIDTH: usize = 24;
/// The padding of a column, in characters.
const COLUMN_PADDING: usize = 2;

/// The table and its notes. `title` labels it for screen readers. The first `name_columns` say
/// what a row is about, and stay in view when the table scrolls.
pub fn table_html(table: &Tabular, title: &str, name_columns: usize) -> Markup {
    let is_numeric = table.numeric_columns();
    let mut headings = table.headings.iter();
    let warning_column = headings.rposition(|heading| heading == WARNING_HEADING);
    html! {
        // The keyboard can scroll only an element that takes the focus.
        div.scroll tabindex="0" role="group" aria-label=(title) {
            table style={ "--letters: " (width_in_characters(table)) } {
                thead { tr {
                    @for (column, heading) in table.headings.iter().enumerate() {
                        th.words[!is_numeric[column]].name[column < name_columns] { (heading) }
                    }
                } }
                tbody { @for row in &table.rows { tr {
                    @for (column, field) in row.iter().enumerate() {
                        @let is_text = !is_numeric[column];
                        @let is_long = is_text && field.text.width() > MAX_UNWRAPPED_WIDTH;
                        td.words[is_text].long[is_long].name[column < name_columns].flagged[warning_column == Some(column)] {
                            @if is_verdict(table, column, field) { span.verdict.(field.text) { (field.text) } } @else { (field.text) }
                        }
                    }
                } } }
            }
        }
        @for note in &table.notes { p.about { (note) } }
    }
}

fn is_verdict(table: &Tabular, column: usize, field: &Field) -> bool {
    let verdicts = [Verdict::Supported, Verdict::Refuted, Verdict::Inconclusive];
    table.headings[column].starts_with(VERDICT_HEADING)
        && verdicts
            .iter()
            .any(|verdict| verdict.to_string() == field.text)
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
