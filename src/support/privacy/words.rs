//! Telling words, type names and file names from the random text that secrets are made of.

/// Shorter text is too short to tell from a word.
const MIN_RANDOM_LENGTH: usize = 8;
/// Text of this length is taken for a generated key even if it has a `/`, or has only letters.
const GENERATED_KEY_LENGTH: usize = 20;
/// Hardly any English word is longer.
const MAX_WORD_LENGTH: usize = 14;
/// A word of this length may be an abbreviation with no vowel, such as `std`.
const MAX_ABBREVIATION_LENGTH: usize = 3;
/// The most letters to a vowel in a common word, as in "lengths".
const MAX_LETTERS_PER_VOWEL: usize = 7;
/// The most words in a camel-case name. Random text of mixed case splits into more.
const MAX_CAMEL_CASE_WORDS: usize = 4;
/// The longest name that may end in a version digit, as `md5` and `gpt2` do.
const MAX_VERSIONED_NAME_LENGTH: usize = 4;
/// The longest name that may be all capitals. Licence keys are longer.
const MAX_CAPITALS_LENGTH: usize = 9;
/// The longest ending of a file's name, as in `.jsonl`.
const MAX_EXTENSION_LENGTH: usize = 5;
/// The numbers that occur in the names of types and algorithms.
const BIT_WIDTHS: [&str; 16] = [
    "8", "16", "24", "32", "64", "96", "128", "160", "192", "224", "256", "384", "512", "1024",
    "2048", "4096",
];
/// The characters that join the parts of a name, as in `std::vector<int>`.
const SEPARATORS: &str = "_-:<>,&*[]() ";

/// Whether `text` is plainly words or a type's name, such as `character`, `uint64_t` or `Int64Key`.
pub(super) fn is_plain_name(text: &str) -> bool {
    let lowercase = text.to_lowercase();
    if lowercase.contains("secret") || lowercase.contains("passw") {
        return false;
    }
    if text.len() > MAX_CAPITALS_LENGTH && !text.contains(char::is_lowercase) {
        return false;
    }
    text.split(|sign| SEPARATORS.contains(sign))
        .all(is_plain_identifier)
}

/// Whether `text` could be a generated secret: it is long enough, and is no name, path or phrase.
pub(super) fn looks_random(text: &str) -> bool {
    if text.len() < MIN_RANDOM_LENGTH || text.contains([' ', '.']) || is_plain_name(text) {
        return false;
    }
    let is_long = text.len() >= GENERATED_KEY_LENGTH;
    let has_digit = text.contains(|sign: char| sign.is_ascii_digit());
    let has_capital = text.contains(|sign: char| sign.is_ascii_uppercase());
    if text.contains('/') {
        return is_long && has_digit && has_capital && !text.starts_with(['/', '~']);
    }
    has_digit || has_capital || is_long && text.chars().all(char::is_alphabetic)
}

/// Whether `text` is a file's name or path with an extension, such as `input.txt`.
pub(super) fn is_file_name(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, extension)| {
        (1..=MAX_EXTENSION_LENGTH).contains(&extension.len())
            && extension.bytes().all(|sign| sign.is_ascii_lowercase())
    })
}

/// Whether `identifier` is words with at most one number, which is a bit width or a version.
fn is_plain_identifier(identifier: &str) -> bool {
    let Some(start) = identifier.find(|sign: char| sign.is_ascii_digit()) else {
        return is_camel_case(identifier);
    };
    let (before, rest) = identifier.split_at(start);
    let after = rest.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let number = &rest[..rest.len() - after.len()];
    let is_version = number.len() == 1
        && after.is_empty()
        && (before.len() <= MAX_VERSIONED_NAME_LENGTH || before.to_lowercase().ends_with("hash"));
    (is_version || BIT_WIDTHS.contains(&number)) && is_camel_case(before) && is_camel_case(after)
}

/// Whether `letters` is one word, or a few that each begin with a capital.
fn is_camel_case(letters: &str) -> bool {
    if !letters.chars().all(char::is_alphabetic) {
        return false;
    }
    if !letters.contains(char::is_lowercase) {
        return is_pronounceable(letters);
    }
    let mut words: Vec<String> = Vec::new();
    for letter in letters.chars() {
        match words.last_mut() {
            Some(word) if !letter.is_uppercase() => word.push(letter),
            _ => words.push(letter.into()),
        }
    }
    // Only the first word may be a single letter, as in `BTreeMap`.
    words.len() <= MAX_CAMEL_CASE_WORDS
        && words.iter().skip(1).all(|word| word.len() > 1)
        && words.iter().all(|word| is_pronounceable(word))
}

fn is_pronounceable(word: &str) -> bool {
    let length = word.chars().count();
    let vowels = word
        .to_lowercase()
        .matches(|letter: char| "aeiouy".contains(letter) || !letter.is_ascii())
        .count();
    length <= MAX_ABBREVIATION_LENGTH
        || length <= MAX_WORD_LENGTH && length <= vowels * MAX_LETTERS_PER_VOWEL
}
