//! Splits a file of openings into lines, and its lines into words.

/// A line that is neither blank nor a comment.
pub struct BookLine<'a> {
    /// The line's number in the file, from 1.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> BookLine<'a> {
    /// The line's words, without quotes or move numbers.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text
            .split(is_separator)
            .map(without_move_number)
            .filter(|word| !word.is_empty())
    }

    pub fn drop_first_word(&mut self) {
        let (_, rest) = self.text.split_once(is_separator).unwrap_or_default();
        self.text = trimmed(rest);
    }
}

/// The lines of `text` that have content, without their `#` comments.
pub fn content_lines(text: &str) -> Vec<BookLine<'_>> {
    let mut lines = Vec::new();
    for (line, number) in text.split(['\n', '\r']).zip(1..) {
        let text = trimmed(line.split('#').next().unwrap_or_default());
        if !text.is_empty() {
            lines.push(BookLine { number, text });
        }
    }
    lines
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// `text` without separators or quotes at either end.
fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| is_separator(c) || c == '"')
}

/// A word without the move number that may come before it, as in `1.11-15`.
fn without_move_number(word: &str) -> &str {
    match word.split_once('.') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
        _ => word.trim_matches('"'),
    }
}
