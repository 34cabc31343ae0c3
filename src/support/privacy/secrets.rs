//! Finding secrets in text by the names that they are given.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// The text that is shown in place of a secret.
pub const MASK: &str = "***";

/// A name that ends in one of these holds a secret, even if the value is a number.
const PASSWORD_ENDINGS: [&str; 4] = ["password", "passwd", "passphrase", "secret"];
/// A name that ends in one of these holds a secret, unless the value is a number or a switch.
const TOKEN_ENDINGS: [&str; 11] = [
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "licensekey",
    "authkey",
    "credential",
    "credentials",
    "auth",
    "authorization",
];
/// These words also have harmless uses, as in `sort --key=2` and `token_type = "word"`. A name that
/// contains one holds a secret only if the value looks random.
const AMBIGUOUS_WORDS: [&str; 9] = [
    "key",
    "token",
    "secret",
    "password",
    "pass",
    "pwd",
    "auth",
    "cookie",
    "credential",
];
const MIN_RANDOM_LENGTH: usize = 8;

/// What stands before a value: `name=`, `"name": `, `--name ` or `"--name", `.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let assignment = r#"([A-Za-z][\w.-]*)\\?["']?[ \t]*[=:][ \t]*"#;
    let flag = r#"-([A-Za-z][\w-]*)(?:["']\s*,\s*|[ \t]+)"#;
    Regex::new(&format!("{assignment}|{flag}")).expect("the pattern is valid")
});
/// A value in quotes, a list of values, or one bare word.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"\\"([^"\n]*)\\"|"{3}\s*([^"]*)"{3}|"([^"\n]*)"|'([^'\n]*)'"#;
    let bare = r#"(?:(?:Bearer|Basic) )?([^\s"',;&\\\[\]]+)"#;
    Regex::new(&format!(r"^(?:{quoted}|\[([^\]]*)\]|{bare})")).expect("the pattern is valid")
});
/// Secrets that are known by their own form: a password in a URL, a bearer token, and the keys of
/// well-known services.
static SELF_EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    let in_url = r"://[^\s/:@]+:([^\s/@]+)@";
    let bearer = r"Bearer ([\w.~+/=-]{8,})";
    let service = r"\b((?:sk-|ghp_|gho_|github_pat_|glpat-|hf_|xox[abp]-|AKIA)[\w-]{12,})";
    Regex::new(&format!("{in_url}|{bearer}|{service}")).expect("the pattern is valid")
});

/// Whether `value` is a secret, judging by the name of its flag, setting or environment variable.
pub fn is_secret(name: &str, value: &str) -> bool {
    let is_placeholder = value.starts_with('{') && value.ends_with('}');
    if value.is_empty() || value == MASK || is_placeholder || ["true", "false"].contains(&value) {
        return false;
    }
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    let letters = letters.to_ascii_lowercase();
    if PASSWORD_ENDINGS
        .iter()
        .any(|ending| letters.ends_with(ending))
    {
        return true;
    }
    if value.parse::<f64>().is_ok() {
        return false;
    }
    TOKEN_ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || name.ends_with("_KEY")
        || has_ambiguous_word(name) && looks_random(value)
}

fn has_ambiguous_word(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut words = name.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| AMBIGUOUS_WORDS.contains(&word))
}

fn looks_random(value: &str) -> bool {
    value.len() >= MIN_RANDOM_LENGTH
        && !value.contains([' ', '/', '.'])
        && value.contains(|letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase())
}

/// The positions of the secrets in `text`, in order of their starts. They may overlap.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for captures in SELF_EVIDENT.captures_iter(text) {
        found.extend(
            captures
                .iter()
                .skip(1)
                .flatten()
                .map(|secret| secret.range()),
        );
    }
    for captures in NAME.captures_iter(text) {
        let name = captures
            .iter()
            .skip(1)
            .flatten()
            .next()
            .expect("each form has a name");
        let value_start = captures.get(0).expect("group 0 is the whole match").end();
        for value in values_at(text, value_start) {
            let is_next_flag = text[value.clone()].starts_with("--");
            if !is_next_flag && is_secret(name.as_str(), &text[value.clone()]) {
                found.push(value);
            }
        }
    }
    found.sort_by_key(|secret| secret.start);
    found
}

/// The position of the value that begins at `start`, without its quotes. A list gives each item.
fn values_at(text: &str, start: usize) -> Vec<Range<usize>> {
    let Some(captures) = VALUE.captures(&text[start..]) else {
        return Vec::new();
    };
    let value = captures
        .iter()
        .skip(1)
        .flatten()
        .next()
        .expect("each form has a value");
    let mut item_start = start + value.start();
    if !text[start..].starts_with('[') {
        let whole = item_start..item_start + value.len();
        return vec![whole];
    }
    let is_padding = |letter: char| letter.is_whitespace() || "\"'".contains(letter);
    let mut items = Vec::new();
    for padded in value.as_str().split(',') {
        let first = item_start + padded.len() - padded.trim_start_matches(is_padding).len();
        items.push(first..first + padded.trim_matches(is_padding).len());
        item_start += padded.len() + 1;
    }
    items
}
