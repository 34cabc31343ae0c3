//! Regular expressions that are written in the source.

use regex_lite::Regex;

/// Compiles a regular expression. It panics on an invalid one, so `text` must not come from a user.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
