//! Writes a table as aligned text for the terminal.

use crate::model::table::Tabular;
use crate::model::wording;
use crate::support::console::columns;

/// A longer field is shortened, so that a few columns fit across a terminal.
const MAX_FIELD_WIDTH: usize = 32;

impl Tabular {
    /// The table's lines, with its notes last. A header of empty headings is left out.
    pub fn text_lines(&self) -> Vec<String> {
        let mut rows = self.texts();
        if self.headings.iter().all(String::is_empty) && !self.headings.is_empty() {
            rows.remove(0);
        }
        let mut lines = columns(&rows);
        lines.extend(self.notes.iter().map(|note| format!("  {note}")));
        lines
    }

    /// The table with its long headings and fields shortened for a terminal.
    pub fn shortened(mut self) -> Self {
        let fields = self.rows.iter_mut().flatten().map(|field| &mut field.text);
        for text in self.headings.iter_mut().chain(fields) {
            *text = wording::shortened(text, MAX_FIELD_WIDTH);
        }
        self
    }
}
