//! Rewriting a config, a command or an error message so that it is safe to share.

use std::path::{MAIN_SEPARATOR_STR, Path};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::host::{this_host_label, this_host_name};
use super::secrets::{self, MASK, is_secret};

/// A shorter secret or host name could be an ordinary word, so it is not searched for by itself.
const MIN_SEARCHED_LENGTH: usize = 6;

static HOME_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^|[\s"'=:(])(?:/home/|/Users/|[A-Z]:\\{1,2}Users\\{1,2})[^\s"'/\\:]+"#)
        .expect("the pattern is valid")
});

/// Masks secrets, makes paths relative to the config's folder, and replaces the host's name.
#[derive(Clone, Debug, Default)]
pub struct Redactor {
    /// The replacements, which are applied in order and only to whole words.
    replacements: Vec<Replacement>,
}

#[derive(Clone, Debug)]
struct Replacement {
    private: String,
    public: String,
}

impl Redactor {
    /// A redactor for a config in `folder`. It learns the secrets in `texts` and in the
    /// environment, so that it also masks them where they stand with no name beside them.
    pub fn new<'a>(folder: Option<&Path>, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known = secrets_in_environment();
        for text in texts {
            known.extend(
                secrets::find(text)
                    .into_iter()
                    .map(|secret| text[secret].to_owned()),
            );
        }
        known.retain(|secret| secret.len() >= MIN_SEARCHED_LENGTH);
        // One secret may contain another.
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

        let mut redactor = Self::default();
        for secret in known {
            redactor.add(secret, MASK);
        }
        redactor.add_folders(folder);
        let host = this_host_name();
        if host.len() >= MIN_SEARCHED_LENGTH && host != "localhost" {
            redactor.add(host, &this_host_label());
        }
        redactor
    }

    /// Paths in the config's folder, or elsewhere in the same home folder, become relative to it.
    fn add_folders(&mut self, config_folder: Option<&Path>) {
        let home = std::env::home_dir().filter(|home| home.parent().is_some());
        let Some(as_given) = config_folder else {
            return;
        };
        let resolved = as_given
            .canonicalize()
            .unwrap_or_else(|_| as_given.to_owned());
        if as_given != resolved && as_given.is_absolute() {
            self.add(as_given.display().to_string(), ".");
        }
        let mut steps_up = String::from(".");
        for (depth, folder) in resolved.ancestors().enumerate() {
            let is_in_home = home.as_ref().is_some_and(|home| folder.starts_with(home));
            if folder.parent().is_none() || depth > 0 && !is_in_home {
                break;
            }
            self.add(folder.display().to_string(), &steps_up);
            steps_up = vec![".."; depth + 1].join(MAIN_SEPARATOR_STR);
        }
        if let Some(home) = home {
            self.add(home.display().to_string(), "~");
        }
    }

    fn add(&mut self, private: String, public: &str) {
        self.replacements.push(Replacement {
            private,
            public: public.to_owned(),
        });
    }

    /// Returns `text` with everything private removed.
    pub fn redact(&self, text: &str) -> String {
        HOME_FOLDER
            .replace_all(&self.redact_runnable(text), "$1~")
            .into_owned()
    }

    /// Like [`redact`](Self::redact), but every path still leads to the same file, so a path in
    /// another user's home folder is kept.
    pub fn redact_runnable(&self, text: &str) -> String {
        self.redact_known(&mask_named_secrets(text))
    }

    /// Replaces only the secrets and paths that the redactor has learned. It is quick on long text.
    pub fn redact_known(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for Replacement { private, public } in &self.replacements {
            if text.contains(private.as_str()) {
                text = replace_whole_words(&text, private, public);
            }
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

fn mask_named_secrets(text: &str) -> String {
    let mut masked = String::new();
    let mut copied_to = 0;
    for secret in secrets::find(text) {
        if secret.start >= copied_to {
            masked += &text[copied_to..secret.start];
            masked += MASK;
        }
        copied_to = copied_to.max(secret.end);
    }
    masked + &text[copied_to..]
}

/// Replaces `word` except where it is part of a longer word, as `/data` is of `/database`.
fn replace_whole_words(text: &str, word: &str, replacement: &str) -> String {
    let mut replaced = String::new();
    let mut copied_to = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        let is_inside_a_word = text[..start].ends_with(char::is_alphanumeric)
            || text[end..].starts_with(char::is_alphanumeric);
        if !is_inside_a_word {
            replaced += &text[copied_to..start];
            replaced += replacement;
            copied_to = end;
        }
    }
    replaced + &text[copied_to..]
}

/// The way from the folder `base` to the folder `target`, with `/` between its parts on any system.
/// There is none if either is missing, or if they are on different drives.
pub fn relative_path(target: &Path, base: &Path) -> Option<String> {
    let path = pathdiff::diff_paths(target.canonicalize().ok()?, base.canonicalize().ok()?)?;
    if path.has_root() || path.is_absolute() {
        return None;
    }
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    Some(if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_masked_however_it_is_named() {
        for (text, masked) in [
            (
                r#"["bot", "--token=abc", "-v"]"#,
                r#"["bot", "--token=***", "-v"]"#,
            ),
            (
                r#"["bot", "--api-key", "abc", "5"]"#,
                r#"["bot", "--api-key", "***", "5"]"#,
            ),
            (
                "sh -c 'OPENAI_KEY=abc bot --password 1234'",
                "sh -c 'OPENAI_KEY=*** bot --password ***'",
            ),
            ("apiKey = 'a b'\nn = 3", "apiKey = '***'\nn = 3"),
            (
                r#"auth_token = ["abc", "def"]"#,
                r#"auth_token = ["***", "***"]"#,
            ),
            (
                r#"{"client_secret": "abc", "n": 1}"#,
                r#"{"client_secret": "***", "n": 1}"#,
            ),
            ("Authorization: Bearer abc", "Authorization: Bearer ***"),
            (
                "postgres://me:abc@db/x?token=abc&n=1",
                "postgres://me:***@db/x?token=***&n=1",
            ),
            ("bad key sk-abcdefghijklmnop.", "bad key ***."),
            ("--key=9f8e7d6c5b4a", "--key=***"),
            ("java -Ddb.password=abc Main", "java -Ddb.password=*** Main"),
        ] {
            assert_eq!(Redactor::default().redact(text), masked);
        }
    }

    #[test]
    fn harmless_names_and_values_stay() {
        for text in [
            "sort --key=2,3 --key name",
            "max_tokens = 100\ntoken = 5\nsort_key = 'length'\nauthor = 'Ann'\nauth = true",
            "bot --token={token} --auth --verbose",
            "KeyError: 'monkey'",
            "SyntaxError: Unexpected token '}'",
        ] {
            assert_eq!(Redactor::default().redact(text), text);
        }
    }

    #[test]
    fn a_learned_secret_is_masked_with_no_name_beside_it() {
        let redactor = Redactor::new(None, ["--token=hunter22"]);
        assert_eq!(
            redactor.redact("refused hunter22, hunter223"),
            "refused ***, hunter223"
        );
    }

    #[test]
    fn paths_become_relative_and_name_no_user() {
        let redactor = Redactor::new(Some(Path::new("/srv/lab")), []);
        assert_eq!(
            redactor.redact(r#"File "/srv/lab/a.py", /srv/labs/b.py, /home/ann/c.py"#),
            r#"File "./a.py", /srv/labs/b.py, ~/c.py"#
        );
    }
}
