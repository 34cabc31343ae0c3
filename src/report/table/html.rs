//! Writes a table as an HTML document that a word processor opens, or takes by copy and paste.

use maud::{DOCTYPE, html};

use crate::model::table::Tabular;

/// The rules of a table in a book: above and below it, and under its headings.
const TOP_RULE: &str = "border-top:1pt solid #000;";
const HEADING_RULE: &str = "border-bottom:0.5pt solid #000;";
const BOTTOM_RULE: &str = "border-bottom:1pt solid #000;";
/// Every cell has this. LibreOffice sizes a column wrongly if only some of its cells have a style.
const PADDING: &str = "padding:2pt 6pt;";

impl Tabular {
    /// The table, under `title` unless that is empty. Styles are on each element, since a word
    /// processor drops a style sheet.
    pub fn html(&self, title: &str) -> String {
        let is_numeric = self.numeric_columns();
        let side = |column: usize| if is_numeric[column] { "right" } else { "left" };
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    title { @if title.is_empty() { "Table" } @else { (title) } }
                }
                body {
                    @if !title.is_empty() { p { b { (title) } } }
                    table cellspacing="0" cellpadding="8" style="border-collapse:collapse" {
                        thead { tr {
                            @for (column, heading) in self.headings.iter().enumerate() {
                                th align=(side(column)) valign="bottom" style={ (PADDING) (TOP_RULE) (HEADING_RULE) } { (heading) }
                            }
                        } }
                        tbody { @for (index, row) in self.rows.iter().enumerate() { tr {
                            @let rule = if index + 1 == self.rows.len() { BOTTOM_RULE } else { "" };
                            @for (column, field) in row.iter().enumerate() {
                                td align=(side(column)) style={ (PADDING) (rule) } {
                                    // No line may break between a mean and its interval.
                                    @if is_numeric[column] { (field.text.replace(' ', "\u{a0}")) } @else { (field.text) }
                                }
                            }
                        } } }
                    }
                    @for note in &self.notes { p style="font-size:9pt;margin:3pt 0" { (note) } }
                }
            }
        };
        document.into_string().replace("</tr>", "</tr>\n") + "\n"
    }
}
