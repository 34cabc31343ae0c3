//! Matching messages by their key words, so that rewording a message breaks few tests.
//!
//! A pattern lists key words or short phrases with " … " between them, as in
//! `"x.toml:3:20 … astr … astar"`. Each must occur as whole words, in any order and in any case.
//! Commas that group digits are ignored.

const SEPARATOR: &str = " … ";

/// Whether `text` has all the key words of `pattern`.
pub fn mentions(text: &str, pattern: &str) -> bool {
    let text = normalize(text);
    normalize(pattern)
        .split(SEPARATOR)
        .all(|phrase| has_whole_phrase(&text, phrase))
}

/// Whether one line of `text` has all the key words of `pattern`.
pub fn has_line_with(text: &str, pattern: &str) -> bool {
    text.lines().any(|line| mentions(line, pattern))
}

#[track_caller]
pub fn assert_mentions(text: &str, pattern: &str) {
    assert!(mentions(text, pattern), "no {pattern:?} in:\n{text}");
}

#[track_caller]
pub fn assert_line_with(text: &str, pattern: &str) {
    assert!(
        has_line_with(text, pattern),
        "no line with {pattern:?} in:\n{text}"
    );
}

/// Converts `text` to lower case, and removes the commas from numbers such as 1,000.
fn normalize(text: &str) -> String {
    let mut normalized = String::new();
    for (index, character) in text.char_indices() {
        let is_digit_separator = character == ','
            && normalized.ends_with(is_digit)
            && text[index + 1..]
                .chars()
                .take_while(char::is_ascii_digit)
                .count()
                == 3;
        if !is_digit_separator {
            normalized.extend(character.to_lowercase());
        }
    }
    normalized
}

fn has_whole_phrase(text: &str, phrase: &str) -> bool {
    assert!(!phrase.is_empty(), "an empty pattern would match anything");
    text.match_indices(phrase).any(|(start, _)| {
        is_word_boundary(text, start) && is_word_boundary(text, start + phrase.len())
    })
}

/// Whether `text` can be split at byte `index` without cutting a word or a decimal number.
fn is_word_boundary(text: &str, index: usize) -> bool {
    let (before, after) = text.split_at(index);
    let cuts_word = before.ends_with(is_word_character) && after.starts_with(is_word_character);
    let cuts_before_point = before.ends_with(is_digit)
        && after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(is_digit));
    let cuts_after_point = after.starts_with(is_digit)
        && before
            .strip_suffix('.')
            .is_some_and(|rest| rest.ends_with(is_digit));
    !(cuts_word || cuts_before_point || cuts_after_point)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}
