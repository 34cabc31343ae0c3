//! Writes a table as LaTeX or Markdown.

use unicode_width::UnicodeWidthStr;

use crate::model::table::Tabular;

/// Some Markdown parsers need this many characters in each part of the rule below the header.
const MIN_RULE_WIDTH: usize = 3;

impl Tabular {
    /// The table as a `tabular` environment for the booktabs package.
    pub fn latex(&self) -> String {
        let mut latex = "% Needs \\usepackage{booktabs}\n\\begin{tabular}{".to_owned();
        for is_numeric in self.numeric_columns() {
            latex.push(if is_numeric { 'r' } else { 'l' });
        }
        latex += "}\n\\toprule\n";
        for (index, row) in self.padded(escape_latex).iter().enumerate() {
            latex += &(row.join(" & ") + " \\\\\n");
            if index == 0 {
                latex += "\\midrule\n";
            }
        }
        latex += "\\bottomrule\n";
        let columns = self.headings.len();
        for note in &self.notes {
            let note = escape_latex(note);
            latex += &format!("\\multicolumn{{{columns}}}{{l}}{{\\footnotesize {note}}} \\\\\n");
        }
        latex + "\\end{tabular}\n"
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.padded(escape_markdown);
        let mut rule = Vec::new();
        for (heading, is_numeric) in rows[0].iter().zip(self.numeric_columns()) {
            let dashes = "-".repeat(heading.width().max(MIN_RULE_WIDTH) - 1);
            rule.push(dashes + if is_numeric { ":" } else { "-" });
        }
        rows.insert(1, rule);
        let mut markdown = String::new();
        for row in &rows {
            markdown += &format!("| {} |\n", row.join(" | "));
        }
        for note in &self.notes {
            markdown += &format!("\n{}\n", escape_markdown(note));
        }
        markdown
    }

    /// The headings and rows, escaped, and padded so that the source lines up too.
    fn padded(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows = self.texts();
        for text in rows.iter_mut().flatten() {
            *text = escape(text);
        }
        for (column, is_numeric) in self.numeric_columns().into_iter().enumerate() {
            let widths = rows.iter().map(|row| row[column].width());
            let width = widths.max().unwrap_or(0);
            for text in rows.iter_mut().map(|row| &mut row[column]) {
                let padding = " ".repeat(width - text.width());
                text.insert_str(if is_numeric { 0 } else { text.len() }, &padding);
            }
        }
        rows
    }
}

/// Escapes `text` so that LaTeX prints it literally, even in the default font encoding.
fn escape_latex(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // After `\\` or a rule, these would start an argument.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', character, '}']),
            // Two of these in a row would form a ligature.
            '-' | ',' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            _ if character.is_control() => escaped.push(' '),
            _ => match LATEX_COMMANDS
                .iter()
                .find(|(special, _)| *special == character)
            {
                Some((_, command)) => escaped += command,
                None => escaped.push(character),
            },
        }
    }
    escaped.replace("''", "'{}'")
}

/// The characters that LaTeX can print only through a command.
const LATEX_COMMANDS: [(char, &str); 16] = [
    ('\\', r"\textbackslash{}"),
    ('~', r"\textasciitilde{}"),
    ('^', r"\textasciicircum{}"),
    ('<', r"\textless{}"),
    ('>', r"\textgreater{}"),
    ('|', r"\textbar{}"),
    ('`', r"\textasciigrave{}"),
    ('"', r"\texttt{\char34}"),
    ('±', r"$\pm$"),
    ('−', r"$-$"),
    ('×', r"$\times$"),
    ('µ', r"$\mu$"),
    ('†', r"$^\dagger$"),
    ('‡', r"$^\ddagger$"),
    ('–', "--"),
    ('…', r"\dots{}"),
];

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
            escape_latex(r"[1] 50% a_b \x{y} --"),
            r"{[}1] 50\% a\_b \textbackslash{}x\{y\} -{}-"
        );
        assert_eq!(escape_latex("−1.5 ± 0.2 µs"), r"$-$1.5 $\pm$ 0.2 $\mu$s");
        assert_eq!(
            escape_markdown("a|b <i> _c_ win_1\n*"),
            r"a\|b &lt;i> \_c\_ win_1 \*"
        );
    }
}
