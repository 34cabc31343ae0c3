//! Lines up the source of a table, so that it can be read before it is typeset.

use unicode_width::UnicodeWidthStr;

/// Pads the texts of each column to one width. Numbers line up on the right.
pub fn pad_columns(rows: &mut [Vec<String>], is_numeric: &[bool]) {
    for (column, &is_numeric) in is_numeric.iter().enumerate() {
        let widths = rows.iter().map(|row| row[column].width());
        let width = widths.max().unwrap_or(0);
        for text in rows.iter_mut().map(|row| &mut row[column]) {
            let padding = " ".repeat(width - text.width());
            text.insert_str(if is_numeric { 0 } else { text.len() }, &padding);
        }
    }
}
