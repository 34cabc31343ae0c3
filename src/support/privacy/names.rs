//! Judging whether a value is a secret by the name of its flag, setting or environment variable.

use super::replace::MASK;
use super::words::{is_plain_name, looks_random};

const PASSWORD_ENDINGS: [&str; 4] = ["password", "passwd", "passphrase", "secret"];
const CREDENTIAL_ENDINGS: [&str; 13] = [
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "licensekey",
    "authkey",
    "apitoken",
    "accesstoken",
    "authtoken",
    "refreshtoken",
    "credential",
    "credentials",
    "authorization",
];
const TOKEN_ENDINGS: [&str; 2] = ["token", "auth"];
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
/// Values that choose a mode, as in `--auth=none`, and that nobody uses as a token.
const MODE_WORDS: &str = "none null no yes off on auto default basic bearer digest oauth oauth2 \
    jwt word subword char character byte";
/// A number with this many digits is an identifier, and no count or size.
const MIN_NUMERIC_TOKEN_DIGITS: usize = 12;

/// How strongly a name suggests that its value is a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sensitivity {
    Harmless,
    /// The name has harmless uses, as in `sort --key=2`. Only a value that looks random is secret.
    Ambiguous,
    /// Like `Credential`, but the name may also be a parameter's, as in `token = ["word", "line"]`.
    Token,
    /// Any value is secret but a small number or a mode.
    Credential,
    /// Any value is secret, even a number.
    Password,
}

impl Sensitivity {
    pub(super) fn of_name(name: &str) -> Self {
        let lowercase = name.to_ascii_lowercase();
        let letters = lowercase.replace(|sign: char| !sign.is_ascii_alphabetic(), "");
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| letters.ends_with(ending));
        let mut words = lowercase.split(|sign: char| !sign.is_ascii_alphabetic());
        if ends_in(&PASSWORD_ENDINGS) {
            Self::Password
        } else if ends_in(&CREDENTIAL_ENDINGS) {
            Self::Credential
        } else if ends_in(&TOKEN_ENDINGS) || name.ends_with("_KEY") {
            Self::Token
        } else if words.any(|word| AMBIGUOUS_WORDS.contains(&word)) {
            Self::Ambiguous
        } else {
            Self::Harmless
        }
    }

    /// Whether `value` is a secret under a name of this sensitivity.
    pub(super) fn hides(self, value: &str) -> bool {
        if value.is_empty() || value == MASK || is_placeholder(value) {
            return false;
        }
        match self {
            Self::Harmless => false,
            Self::Ambiguous => !is_number(value) && looks_random(value),
            Self::Token | Self::Credential => !is_small_number(value) && !is_mode(value),
            Self::Password => !["true", "false"].contains(&value),
        }
    }
}

/// Whether `value` is a secret, judging by the name of its flag, setting or environment variable.
pub fn is_secret(name: &str, value: &str) -> bool {
    Sensitivity::of_name(name).hides(value)
}

/// Whether the values that a parameter is swept over are plainly no secrets, in spite of its name:
/// there are several, and all are words, type names or small numbers. A name that can only mean a
/// credential, such as `password` or `api_key`, has no readable sweeps.
pub fn is_readable_sweep(name: &str, values: &[impl AsRef<str>]) -> bool {
    // An agent's setting has the agent's name and a dot before its own.
    let own_name = name.rsplit('.').next().unwrap_or(name);
    let has_harmless_uses =
        Sensitivity::of_name(name) <= Sensitivity::Token || own_name == "secret";
    let is_readable =
        |value: &str| is_plain_name(value) || is_small_number(value) || is_mode(value);
    has_harmless_uses && values.len() > 1 && values.iter().all(|value| is_readable(value.as_ref()))
}

/// Whether `value` is a placeholder such as `{token}`, or a special token such as `</s>`.
fn is_placeholder(value: &str) -> bool {
    let is_special_token = value.starts_with('<') && value.ends_with('>') && !looks_random(value);
    is_special_token || value.starts_with('{') && value.ends_with('}')
}

fn is_number(value: &str) -> bool {
    value.parse::<f64>().is_ok()
}

fn is_small_number(value: &str) -> bool {
    let whole_digits = value.bytes().take_while(u8::is_ascii_digit).count();
    is_number(value) && whole_digits < MIN_NUMERIC_TOKEN_DIGITS
}

fn is_mode(value: &str) -> bool {
    let mut modes = MODE_WORDS.split_whitespace().chain(["true", "false"]);
    modes.any(|mode| mode.eq_ignore_ascii_case(value))
}
