//! Writes a table as Markdown.

use unicode_width::UnicodeWidthStr;

use super::padding::pad_columns;
use crate::model::table::Tabular;

/// Some Markdown parsers need this many characters in each part of the rule below the header.
const MIN_RULE_WIDTH: usize = 3;

impl Tabular {
    /// The table, under `title` unless that is empty.
    pub fn markdown(&self, title: &str) -> String {
        let mut rows = self.texts();
        for text in rows.iter_mut().flatten() {
            *text = escape_markdown(text);
        }
        pad_columns(&mut rows, &self.numeric_columns());
        let mut rule = Vec::new();
        for (heading, is_numeric) in rows[0].iter().zip(self.numeric_columns()) {
            let dashes = "-".repeat(heading.width().max(MIN_RULE_WIDTH) - 1);
            rule.push(dashes + if is_numeric { ":" } else { "-" });
        }
        rows.insert(1, rule);
        let mut markdown = String::new();
        if !title.is_empty() {
            markdown += &format!("**{}**\n\n", escape_markdown(title));
        }
        for row in &rows {
            markdown += &format!("| {} |\n", row.join(" | "));
        }
        for note in &self.notes {
            markdown += &format!("\n{}\n", escape_markdown(note));
        }
        markdown
    }
}

/// Escapes `text` so that Markdown shows it literally within a table.
fn escape_markdown(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let is_letter = |index: usize| {
            characters
                .get(index)
                .is_some_and(|other| other.is_alphanumeric())
        };
        match character {
            // An underscore within a word has no special meaning.
            '_' if is_letter(index.wrapping_sub(1)) && is_letter(index + 1) => {
                escaped.push(character)
            }
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_characters_are_escaped() {
        assert_eq!(
            escape_markdown("a|b <i> _c_ win_1\n*"),
            r"a\|b &lt;i> \_c\_ win_1 \*"
        );
    }
}
