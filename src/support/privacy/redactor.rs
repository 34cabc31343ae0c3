//! Rewriting a config, a command or an error message so that it is safe to share.

use std::ops::Range;
use std::path::Path;

use super::host::{host_label, this_host_name};
use super::names::is_secret;
use super::paths::{PathRewriter, without_user_names};
use super::replace::MASK;
use super::replace::{is_whole_word, replace_where};
use super::secrets::{self, ReadableValues};

/// A shorter secret or host name could be an ordinary word, so it is not searched for by itself.
const MIN_SEARCHED_LENGTH: usize = 6;

/// Masks secrets, makes paths relative to the config's folder, and replaces the host's name.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    /// The secrets of the config and of the environment.
    secrets: Vec<String>,
    readable: ReadableValues,
    paths: PathRewriter,
    /// The host's full name and then, if it has a domain, its name without that.
    host_names: Vec<String>,
    host_label: String,
}

impl Redactor {
    /// A redactor for a config in `folder`. It learns the secrets in `texts` and in the environment,
    /// so that it also masks them where they stand with no name beside them.
    pub fn new<'a>(folder: Option<&Path>, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let texts: Vec<&str> = texts.into_iter().collect();
        let mut readable = ReadableValues::default();
        for text in &texts {
            readable.learn(text);
        }
        let mut secrets = secrets_in_environment();
        secrets.retain(|secret| secret.len() >= MIN_SEARCHED_LENGTH);
        for text in texts {
            for secret in secrets::find(text, &readable) {
                secrets.push(text[secret].to_owned());
            }
        }
        let redactor = Self {
            secrets,
            readable,
            paths: folder.map(PathRewriter::new).unwrap_or_default(),
            ..Self::default()
        };
        redactor.on_host(&this_host_name())
    }

    /// Makes the redactor hide the host that is called `name`.
    pub(super) fn on_host(mut self, name: &str) -> Self {
        self.host_label = host_label(name);
        self.host_names = vec![name.to_owned()];
        if let Some((short_name, _domain)) = name.split_once('.') {
            self.host_names.push(short_name.to_owned());
        }
        self.host_names
            .retain(|name| !name.is_empty() && name != "localhost");
        self
    }

    /// Whether `value` is a secret as the value of the parameter or setting `name`.
    pub fn is_secret(&self, name: &str, value: &str) -> bool {
        is_secret(name, value) && !self.readable.contains(name, value)
    }

    /// Whether one argument of a command holds a learned secret, however short.
    pub fn holds_secret(&self, argument: &str) -> bool {
        let mut secrets = self.secrets.iter();
        secrets.any(|secret| whole_words(argument, secret).next().is_some())
    }

    /// Returns `text` with everything private removed.
    pub fn redact(&self, text: &str) -> String {
        without_user_names(&self.redact_runnable(text))
    }

    /// Like [`redact`](Self::redact), for a message that quotes a program's output. Any word there
    /// could name the host, so the name is replaced however short it is.
    pub fn redact_error(&self, message: &str) -> String {
        let mut message = self.redact(message);
        for name in &self.host_names {
            message = replace_where(&message, name, &self.host_label, is_whole_word);
        }
        message
    }

    /// Like [`redact`](Self::redact), but every path still leads to the same file, so a path in
    /// another user's home folder is kept.
    pub fn redact_runnable(&self, text: &str) -> String {
        self.redact_with(text, secrets::find(text, &self.readable))
    }

    /// Replaces only the secrets and paths that the redactor has learned. It is quick on long text.
    pub fn redact_known(&self, text: &str) -> String {
        self.redact_with(text, Vec::new())
    }

    /// Masks the learned secrets and the text at `positions`, then rewrites paths and host names.
    fn redact_with(&self, text: &str, mut positions: Vec<Range<usize>>) -> String {
        for secret in &self.secrets {
            if secret.len() >= MIN_SEARCHED_LENGTH {
                positions.extend(whole_words(text, secret));
            }
        }
        let mut text = self.paths.rewrite(masked(text, positions));
        for name in &self.host_names {
            text = replace_where(&text, name, &self.host_label, |before, after| {
                is_whole_word(before, after)
                    && (name.len() >= MIN_SEARCHED_LENGTH || introduces_a_host(before))
            });
        }
        text
    }
}

fn secrets_in_environment() -> Vec<String> {
    let mut secrets = Vec::new();
    for (name, value) in std::env::vars_os() {
        let value = value.to_string_lossy();
        if is_secret(&name.to_string_lossy(), &value) {
            secrets.push(value.into_owned());
        }
    }
    secrets
}

/// The positions at which `word` is a whole word of `text`.
fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    text.match_indices(word)
        .map(|(start, _)| start..start + word.len())
        .filter(|found| is_whole_word(&text[..found.start], &text[found.end..]))
}

/// Returns `text` with the mask at each of `positions`. Those that overlap share one mask.
fn masked(text: &str, mut positions: Vec<Range<usize>>) -> String {
    positions.sort_by_key(|secret| secret.start);
    let mut masked = String::new();
    let mut copied_to = 0;
    for secret in positions {
        if secret.start >= copied_to {
            masked += &text[copied_to..secret.start];
            masked += MASK;
        }
        copied_to = copied_to.max(secret.end);
    }
    masked + &text[copied_to..]
}

/// Whether the word after `before` must be a host's name, as after `ann@` or `--host=`.
fn introduces_a_host(before: &str) -> bool {
    let name = before.trim_end_matches([' ', '=', ':', ',', '[', '"', '\'']);
    before.ends_with('@')
        || before.ends_with("://")
        || ["host", "hostname", "HOST"]
            .iter()
            .any(|ending| name.ends_with(ending))
}
