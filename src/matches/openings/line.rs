//! The lines of a file of openings, and the words on them.

/// A line that is neither blank nor a comment.
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text
            .split(is_separator)
            .map(without_move_number)
            .filter(|word| !word.is_empty())
    }

    pub fn drop_first_word(&mut self) {
        self.text = trimmed(self.text.split_once(is_separator).unwrap_or_default().1);
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let text = trimmed(line.split('#').next().unwrap_or_default());
        if !text.is_empty() {
            lines.push(Line { number, text });
        }
    }
    lines
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || sign == ',' || sign == ';'
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|sign: char| is_separator(sign) || sign == '"')
}

/// A word without the move number that may come before it, as in `1.11-15`.
fn without_move_number(word: &str) -> &str {
    match word.split_once('.') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
        _ => word.trim_matches('"'),
    }
}
