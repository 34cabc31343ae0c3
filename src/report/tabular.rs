//! A table for people to read, and its forms for a paper: LaTeX, Markdown and CSV.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::sheet::Sheet;
use crate::model::spec::{CellId, FactorId, Metric, Study};
use crate::model::wording;
use crate::stats::interval::Estimate;
use crate::support::console::grouped;

#[derive(Default)]
pub struct Tabular {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Field>>,
    /// Sentences that go below it.
    pub notes: Vec<String>,
}

/// As it is shown, with the numbers behind it.
#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    pub number: Option<f64>,
    pub interval: [Option<f64>; 2],
}

impl Field {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// It is empty if there is no number.
    pub fn number(number: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        Self {
            text: number.map(show).unwrap_or_default(),
            number,
            ..Self::default()
        }
    }

    pub fn count(count: u64) -> Self {
        Self::number(Some(count as f64), |_| grouped(count))
    }

    pub fn estimate(metric: &Metric, estimate: Estimate) -> Self {
        Self::interval(wording::estimate(metric, estimate), estimate)
    }

    pub fn interval(text: String, Estimate { value, low, high }: Estimate) -> Self {
        Self {
            text,
            number: value,
            interval: [low, high],
        }
    }

    /// A cell's value of each of `factors`.
    pub fn levels(study: &Study, cell: CellId, factors: &[FactorId]) -> Vec<Self> {
        let level = |&factor: &FactorId| match study.cells[cell].level(factor) {
            Some(level) => Self {
                number: level.number(),
                ..Self::text(level.to_string())
            },
            None => Self::default(),
        };
        factors.iter().map(level).collect()
    }

    fn has_interval(&self) -> bool {
        self.interval != [None; 2]
    }
}

impl Tabular {
    pub fn without_empty_columns(mut self) -> Self {
        for column in (0..self.headings.len()).rev() {
            if self.column(column).all(|field| field.text.is_empty()) {
                self.headings.remove(column);
                self.rows.iter_mut().for_each(|row| _ = row.remove(column));
            }
        }
        self
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &Field> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// For each column. Numbers line up on the right.
    pub fn are_numeric(&self) -> Vec<bool> {
        let is_numeric = |field: &Field| field.number.is_some() || field.has_interval();
        (0..self.headings.len())
            .map(|column| self.column(column).any(is_numeric))
            .collect()
    }

    /// The headings, and then each row.
    pub fn texts(&self) -> Vec<Vec<String>> {
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(|field| field.text.clone()).collect());
        [self.headings.clone()].into_iter().chain(rows).collect()
    }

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
        let mut sheet = Sheet::led_by(out, Vec::new(), headings)?;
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
