//! Finds the letters and the numbers that a function's source looks for in its input.
//!
//! A function that checks brackets stops at once on a to z, so its worst case needs its own letters.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::support::pattern::pattern;

/// The shape `equal` repeats an alphabet's first letter, so each of this many letters leads once.
const MAX_LEADING_LETTERS: usize = 3;
/// Source that has any of these may read its text as a number.
const DIGIT_READERS: [&str; 5] = ["int(", "isdigit", "isDigit", "parseInt", "Number("];

/// One letter in quotes, or a few signs such as "()".
static QUOTED_LETTERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"'([!-&(-~]|[#-&(-/:-@\[\]{}]{2,8})'|"([!#-~]|[#-&(-/:-@\[\]{}]{2,8})""#)
});
static COMPARED_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[=!]= *(-?\d{1,9})\b"));

/// Alphabets for source that looks for letters other than a to z, such as brackets or digits.
pub fn alphabets_in(source: &str) -> Vec<String> {
    let quoted = QUOTED_LETTERS
        .find_iter(source)
        .flat_map(|found| found.as_str().trim_matches(['"', '\'']).chars());
    let mut letters: Vec<char> = quoted
        .filter(|letter| !letter.is_ascii_lowercase())
        .unique()
        .collect();
    let mut alphabets = Vec::new();
    for _ in 0..letters.len().min(MAX_LEADING_LETTERS) {
        alphabets.push(letters.iter().collect());
        letters.rotate_left(1);
    }
    if DIGIT_READERS.iter().any(|word| source.contains(word))
        || letters.iter().any(char::is_ascii_digit)
    {
        alphabets.push("1234567890".to_owned());
    }
    alphabets
}

/// The numbers that the source tests for equality, as a JSON list, unless the shape `few` has them all.
pub fn compared_numbers(source: &str) -> Option<String> {
    let compared = COMPARED_NUMBER
        .captures_iter(source)
        .filter_map(|found| found[1].parse().ok());
    let numbers: Vec<i64> = compared.unique().collect();
    let has_unusual = numbers.iter().any(|&number| number > 2);
    has_unusual.then(|| format!("[{}]", numbers.iter().join(",")))
}
