//! Reads a user's file as text, with a limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::support::error::{Error, Result};

/// The limit on an input file, which is read into memory whole.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Reads the text of a file. A missing, unreadable or oversized file counts as bad input.
pub fn read_text(path: &Path) -> Result<String> {
    let refuse = |reason: String| Error::new(format!("cannot read {}: {reason}", path.display()));
    let too_large = || {
        refuse(format!(
            "it is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        ))
    };
    let file = File::open(path).map_err(|error| refuse(error.to_string()))?;
    if file
        .metadata()
        .is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES)
    {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    let read = file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| refuse(error.to_string()))? as u64 > MAX_FILE_BYTES {
        return Err(too_large());
    }
    Ok(decode(&bytes))
}

/// Decodes bytes as UTF-8, or as UTF-16 if they start with its byte-order mark. Invalid bytes are
/// replaced.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
