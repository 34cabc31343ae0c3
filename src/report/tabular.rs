//! Writing a table for a paper: LaTeX, Markdown and CSV.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::sheet::Sheet;
use crate::model::table::{Field, Tabular};

impl Tabular {
    pub fn latex(&self) -> String {
        let alignment = String::from_iter(
            self.are_numeric()
                .iter()
                .map(|&it| if it { 'r' } else { 'l' }),
        );
        let lines = Vec::from_iter(
            self.padded(latex)
                .iter()
                .map(|row| row.join(" & ") + " \\\\\n"),
        );
        let columns = self.headings.len();
        let note = |note: &String| {
            format!(
                "\\multicolumn{{{columns}}}{{l}}{{\\footnotesize {}}} \\\\\n",
                latex(note)
            )
        };
        format!(
            "% Needs \\usepackage{{booktabs}}\n\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n{}\\end{{tabular}}\n",
            lines[0],
            lines[1..].concat(),
            String::from_iter(self.notes.iter().map(note))
        )
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.padded(markdown);
        let rule = |(heading, is_numeric): (&String, bool)| {
            "-".repeat(heading.width().max(3) - 1) + if is_numeric { ":" } else { "-" }
        };
        rows.insert(
            1,
            rows[0].iter().zip(self.are_numeric()).map(rule).collect(),
        );
        let lines = rows.iter().map(|row| format!("| {} |\n", row.join(" | ")));
        lines
            .chain(
                self.notes
                    .iter()
                    .map(|note| format!("\n{}\n", markdown(note))),
            )
            .collect()
    }

    /// Numbers in full and in their base units, with each interval in two columns of its own.
    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let has_intervals = |column: usize| self.column(column).any(Field::has_interval);
        let columns = Vec::from_iter(
            (0..self.headings.len())
                .map(has_intervals)
                .zip(self.are_numeric()),
        );
        let headings =
            self.headings
                .iter()
                .zip(&columns)
                .flat_map(|(heading, &(has_intervals, _))| {
                    [heading.as_str(), "ci_low", "ci_high"]
                        .into_iter()
                        .take(if has_intervals { 3 } else { 1 })
                });
        let mut sheet = Sheet::with_headings(out, headings)?;
        for row in &self.rows {
            for (field, &(has_intervals, is_numeric)) in row.iter().zip(&columns) {
                match field.number.is_some() || is_numeric && (has_intervals || field.text == "–")
                {
                    true => sheet.numbers([field.number]),
                    false => sheet.text(&field.text),
                };
                sheet.numbers(field.interval.into_iter().filter(|_| has_intervals));
            }
            sheet.end()?;
        }
        sheet.finish()
    }

    /// Escaped, and lined up so that the source can be read too.
    fn padded(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows = self.texts();
        rows.iter_mut()
            .flatten()
            .for_each(|text| *text = escape(text));
        for (column, is_numeric) in self.are_numeric().into_iter().enumerate() {
            let width = rows
                .iter()
                .map(|row| row[column].width())
                .max()
                .unwrap_or(0);
            for text in rows.iter_mut().map(|row| &mut row[column]) {
                let padding = " ".repeat(width - text.width());
                text.insert_str(if is_numeric { 0 } else { text.len() }, &padding);
            }
        }
        rows
    }
}

/// Text that LaTeX prints as it stands, in its default font encoding too.
fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for sign in text.chars() {
        match sign {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', sign]),
            // After `\\` or a rule, these would start an argument.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', sign, '}']),
            // Two in a row would merge.
            '-' | ',' if escaped.ends_with(sign) => escaped.extend(['{', '}', sign]),
            _ if sign.is_control() => escaped.push(' '),
            _ => match LATEX_NAMES.iter().find(|name| name.0 == sign) {
                Some((_, name)) => escaped += name,
                None => escaped.push(sign),
            },
        }
    }
    escaped.replace("''", "'{}'")
}

const LATEX_NAMES: [(char, &str); 16] = [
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

/// Text that Markdown shows as it stands, within a table.
fn markdown(text: &str) -> String {
    let signs: Vec<char> = text.chars().collect();
    let mut escaped = String::new();
    for (index, &sign) in signs.iter().enumerate() {
        let is_letter = |index: usize| signs.get(index).is_some_and(|it| it.is_alphanumeric());
        match sign {
            // Within a word it means nothing.
            '_' if is_letter(index.wrapping_sub(1)) && is_letter(index + 1) => escaped.push(sign),
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', sign]),
            _ if sign.is_control() => escaped.push(' '),
            _ => escaped.push(sign),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(
            latex(r"[1] 50% a_b \x{y} --"),
            r"{[}1] 50\% a\_b \textbackslash{}x\{y\} -{}-"
        );
        assert_eq!(latex("−1.5 ± 0.2 µs"), r"$-$1.5 $\pm$ 0.2 $\mu$s");
        assert_eq!(
            markdown("a|b <i> _c_ win_1\n*"),
            r"a\|b &lt;i> \_c\_ win_1 \*"
        );
    }
}
