//! Replacing a word in a text, depending on what stands around it.

/// The text that is shown in place of a secret.
pub const MASK: &str = "***";

/// Replaces each occurrence of `word` for which `is_wanted(text before, text after)` holds.
pub(super) fn replace_where(
    text: &str,
    word: &str,
    replacement: &str,
    is_wanted: impl Fn(&str, &str) -> bool,
) -> String {
    let mut replaced = String::new();
    let mut copied_to = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if is_wanted(&text[..start], &text[end..]) {
            replaced += &text[copied_to..start];
            replaced += replacement;
            copied_to = end;
        }
    }
    replaced + &text[copied_to..]
}

/// Whether the text between `before` and `after` is a whole word, and not part of a longer one.
pub(super) fn is_whole_word(before: &str, after: &str) -> bool {
    !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
}
