//! Finding the secrets in a config, a command or an error message.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Match, Regex};

use super::names::{Sensitivity, is_readable_sweep};
use super::replace::MASK;
use super::words::{is_file_name, is_plain_name};
use crate::support::pattern::pattern;

const QUOTES: [char; 2] = ['"', '\''];
/// A flag that begins with one of these, such as `--no-auth`, probably takes no value.
const SWITCH_PREFIXES: [&str; 9] = [
    "no-", "skip-", "disable-", "without-", "with-", "use-", "enable-", "ask-", "require-",
];

/// A name with the sign that assigns to it: `name=` or `"name": `.
static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([A-Za-z][\w.-]*)\\?["']?[ \t]*[=:][ \t]*"#));
/// A flag or a word whose value would be the next word: `--name `, `"--name", ` or `name `.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(-*[A-Za-z][\w.-]*)(?:["']\s*,\s*|[ \t]+)"#));
/// A value in quotes, a list of values, or one bare word.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"\\"([^"\n]*)\\"|"{3}\s*([^"]*)"{3}|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'"#;
    let bare = r#"(?:(?:Bearer|Basic|Token) )?([^\s"',;&\\\[\]]+)"#;
    pattern(&format!(r"^(?:{quoted}|\[([^\]]*)\]|{bare})"))
});
/// Secrets that are known by their own form or by the option of a well-known tool.
static SELF_EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    let user_flag = r#"(?:-[uU]|--(?:proxy-)?user|--login)"#;
    let user = r#"[A-Za-z][\w.@+-]*"#;
    let forms = [
        r"://[^\s/:@]*:([^\s/@]+)@",
        r"Bearer ([\w.~+/=-]{8,})",
        r"\b((?:sk-|ghp_|gho_|github_pat_|glpat-|hf_|xox[abp]-|AKIA)[\w-]{12,})",
        &format!(r#"["']{user_flag}(?:["']\s*,\s*["']|=)?{user}:([^\s"'/\\][^"'\n]*)"#),
        &format!(r#"(?:^|\s){user_flag}[ =]?["']?{user}:([^\s"'/\\][^\s"']*)"#),
        r#"\bsshpass[\s"',]+-p[\s"',]*([^\s"']+)"#,
        r#"\b(?:mysql|mariadb)[^\n\]]*?[\s"']-p([^\s"']+)"#,
    ];
    pattern(&forms.join("|"))
});

/// The values that a config sweeps and that are [plainly no secrets](is_readable_sweep). They stay
/// readable wherever their parameter names them, as in a `where`.
#[derive(Clone, Debug, Default)]
pub(super) struct ReadableValues(HashSet<String>);

impl ReadableValues {
    /// Adds the values of the readable sweeps in `text`.
    pub(super) fn learn(&mut self, text: &str) {
        for captures in ASSIGNMENT.captures_iter(text) {
            let name = first_group(&captures).as_str();
            if Sensitivity::of_name(name) == Sensitivity::Harmless {
                continue;
            }
            let values = values_at(text, captures.get(0).map_or(0, |whole| whole.end()));
            let values: Vec<&str> = values.into_iter().map(|value| &text[value]).collect();
            if is_readable_sweep(name, &values) {
                self.0
                    .extend(values.iter().map(|value| Self::key(name, value)));
            }
        }
    }

    pub(super) fn contains(&self, name: &str, value: &str) -> bool {
        self.0.contains(&Self::key(name, value))
    }

    /// Leaves out any table's or agent's name, so that `params.token` and `token` are one name.
    fn key(name: &str, value: &str) -> String {
        format!("{}={value}", name.rsplit('.').next().unwrap_or(name))
    }
}

/// The positions of the secrets in `text`, in no order. They may overlap.
pub(super) fn find(text: &str, readable: &ReadableValues) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for captures in SELF_EVIDENT.captures_iter(text) {
        let secret = first_group(&captures);
        if Sensitivity::Password.hides(secret.as_str()) {
            found.push(secret.range());
        }
    }
    for named in named_values(text, &ASSIGNMENT) {
        if !readable.contains(named.name, named.value) {
            found.extend(named.assigned_secrets());
        }
    }
    for named in named_values(text, &WORD) {
        if named.name.starts_with('-') {
            found.extend(named.secret_after_flag());
        } else {
            found.extend(named.secrets_after_word());
        }
    }
    found
}

/// Whether `text` has the mask in a place where a secret belongs, as `--token=***` has.
pub fn has_masked_secret(text: &str) -> bool {
    const SAMPLE_SECRET: &str = "Zq7Xk2Vb9Lm4";
    let restored = text.replace(MASK, SAMPLE_SECRET);
    let secrets = find(&restored, &ReadableValues::default());
    secrets
        .into_iter()
        .any(|secret| restored[secret].starts_with(SAMPLE_SECRET))
}

/// A value in a text that follows a name which is not harmless.
struct NamedValue<'a> {
    text: &'a str,
    name: &'a str,
    name_start: usize,
    sensitivity: Sensitivity,
    /// The text between the name and the value, with any quotes.
    separator: &'a str,
    value: &'a str,
    position: Range<usize>,
}

/// The values in `text` that follow a sensitive name, where `pattern` matches such a name.
fn named_values<'a>(text: &'a str, pattern: &Regex) -> Vec<NamedValue<'a>> {
    let mut named = Vec::new();
    for captures in pattern.captures_iter(text) {
        let name = first_group(&captures);
        let sensitivity = Sensitivity::of_name(name.as_str());
        if sensitivity == Sensitivity::Harmless {
            continue;
        }
        for position in values_at(text, captures.get(0).map_or(0, |whole| whole.end())) {
            named.push(NamedValue {
                text,
                name: name.as_str(),
                name_start: name.start(),
                sensitivity,
                separator: &text[name.end()..position.start],
                value: &text[position.clone()],
                position,
            });
        }
    }
    named
}

impl NamedValue<'_> {
    /// The secret in `name=value` or `name: value`. If the assignment is one whole argument, the
    /// secret may have spaces in it, so both its first word and all of it are returned.
    fn assigned_secrets(&self) -> Vec<Range<usize>> {
        // A colon before an ordinary word is prose, as in "Token: word or character?"
        let is_prose = self.sensitivity == Sensitivity::Token
            && self.separator.trim() == ":"
            && is_plain_name(self.value.trim_end_matches(['.', '?', '!']));
        if is_prose || !self.sensitivity.hides(self.value) {
            return Vec::new();
        }
        let mut secrets = vec![self.position.clone()];
        if !self.separator.contains(QUOTES) && !self.separator.contains('[') {
            secrets.extend(self.argument_end().map(|end| self.position.start..end));
        }
        secrets
    }

    /// The secret in `--name value`.
    fn secret_after_flag(&self) -> Option<Range<usize>> {
        let flag = self.name.trim_start_matches('-');
        let is_switch = SWITCH_PREFIXES
            .iter()
            .any(|prefix| flag.starts_with(prefix));
        let is_next_argument = self.value.starts_with("--")
            || is_switch
                && (is_file_name(self.value)
                    || is_plain_name(self.value)
                    || self.value.contains('/'));
        if is_next_argument || !self.sensitivity.hides(self.value) {
            return None;
        }
        Some(self.position.clone())
    }

    /// The secret in `name value`. In a quoted command, such as `"set password x"`, it is the rest
    /// of the command. Elsewhere the words may be prose, so the value has to look random.
    fn secrets_after_word(&self) -> Vec<Range<usize>> {
        if self.value.starts_with(['=', ':', '-']) {
            return Vec::new();
        }
        let is_credential = self.sensitivity >= Sensitivity::Credential
            || self.sensitivity == Sensitivity::Token && !is_plain_name(self.value);
        if is_credential
            && self.sensitivity.hides(self.value)
            && !self.separator.contains(',')
            && let Some(end) = self.command_end()
        {
            return vec![self.position.clone(), self.position.start..end];
        }
        if Sensitivity::Ambiguous.hides(self.value) {
            return vec![self.position.clone()];
        }
        Vec::new()
    }

    /// The end of the argument that begins with the name, if one does. An argument is a quoted
    /// string that is no shell's script, or else a whole text of one line.
    fn argument_end(&self) -> Option<usize> {
        let before = self.text[..self.name_start].trim_end_matches('-');
        if before.is_empty() {
            let is_argument = self.separator == "=" && !self.text.contains('\n');
            return is_argument.then_some(self.text.len());
        }
        let outside = before.strip_suffix(QUOTES)?;
        let previous_word = outside.trim_end_matches([' ', ',', '"', '\'']);
        if previous_word.ends_with("-c") {
            return None;
        }
        self.closing_quote(outside.len())
    }

    /// The end of the quoted string that holds the name, if that string is an item of a list.
    fn command_end(&self) -> Option<usize> {
        let opening = self.text[..self.name_start].rfind(['"', '\'', '\n'])?;
        let is_item = self.text[opening..].starts_with(QUOTES)
            && self.text[..opening].trim_end().ends_with(['[', ',']);
        if !is_item {
            return None;
        }
        self.closing_quote(opening)
    }

    /// The position of the first quote after the value that matches the one at `opening`.
    fn closing_quote(&self, opening: usize) -> Option<usize> {
        let quote = &self.text[opening..=opening];
        let is_escaped = |position: usize| self.text[..position].ends_with('\\');
        let rest_of_line = self.text[self.position.end..].lines().next()?;
        let closing = rest_of_line
            .match_indices(quote)
            .map(|(offset, _)| self.position.end + offset)
            .find(|&closing| is_escaped(closing) == is_escaped(opening))?;
        Some(closing - usize::from(is_escaped(closing)))
    }
}

/// The group of whichever alternative of a pattern has matched.
fn first_group<'a>(captures: &Captures<'a>) -> Match<'a> {
    let mut groups = captures.iter().skip(1).flatten();
    groups.next().expect("each alternative has a group")
}

/// The position of the value that begins at `start`, without its quotes. A list gives each item.
fn values_at(text: &str, start: usize) -> Vec<Range<usize>> {
    let Some(captures) = VALUE.captures(&text[start..]) else {
        return Vec::new();
    };
    let value = first_group(&captures);
    let mut item_start = start + value.start();
    if !text[start..].starts_with('[') {
        let whole = item_start..item_start + value.len();
        return vec![whole];
    }
    let is_padding = |letter: char| letter.is_whitespace() || QUOTES.contains(&letter);
    let mut items = Vec::new();
    for padded in value.as_str().split(',') {
        let first = item_start + padded.len() - padded.trim_start_matches(is_padding).len();
        items.push(first..first + padded.trim_matches(is_padding).len());
        item_start += padded.len() + 1;
    }
    items.retain(|item| !item.is_empty());
    items
}
