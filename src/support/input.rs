//! Reads a user's file as text, with a limit on its size.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::support::error::{Error, Result};
use crate::support::pattern::pattern;

/// The limit on an input file, which is read into memory whole.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads the text of a file. A missing, unreadable or oversized file counts as bad input.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

/// Reads a file as [`read_text`] does, but does not decode it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let name = path.display();
    let file = File::open(path).map_err(|error| unreadable(&name, error))?;
    if file
        .metadata()
        .is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES)
    {
        return Err(too_large(name));
    }
    read_stream(file, name)
}

/// Reads a stream to its end. A pipe has no length to check beforehand. Errors call it `name`.
pub fn read_stream(stream: impl Read, name: impl Display) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(&name, error))? as u64 > MAX_FILE_BYTES {
        return Err(too_large(name));
    }
    Ok(bytes)
}

fn unreadable(name: impl Display, reason: impl Display) -> Error {
    Error::new(format!("cannot read {name}: {reason}"))
}

fn too_large(name: impl Display) -> Error {
    let limit = MAX_FILE_BYTES >> 20;
    unreadable(name, format!("it is over the limit of {limit} MiB"))
}

/// Decodes bytes as UTF-8, or as UTF-16 if they start with its byte-order mark. Invalid bytes are
/// replaced.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The text with `\n` for every line end, and without the colour codes of a terminal's log.
pub fn plain_text(text: &str) -> String {
    static TERMINAL_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1B\[[0-9;]*[A-Za-z]"));
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // The search for one character is much quicker than the pattern.
    if text.contains('\x1b') {
        TERMINAL_CODE.replace_all(&text, "").into_owned()
    } else {
        text
    }
}

/// Puts the home folder in place of `~` at the start of a path, as a shell does.
pub fn with_home_expanded(word: String) -> String {
    match (word.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => word,
    }
}
