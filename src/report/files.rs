//! Helpers for the small files of a report: their names, and their content as a string.

use std::io::{self, Write};

use crate::support::error::Result;

/// The name of a run's page.
pub const PAGE: &str = "report.html";
/// Keeps a path well within the limits of file systems.
const MAX_STEM_CHARS: usize = 60;

/// Collects the text that `write` produces.
pub fn write_to_string(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

/// A file stem for `name` that every system accepts. A metric's name may be anything that a user's
/// program printed.
pub fn file_stem(name: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || character == '-';
    let sanitise = |character: char| {
        if is_plain(character) {
            character.to_ascii_lowercase()
        } else {
            '_'
        }
    };
    let stem: String = name.chars().take(MAX_STEM_CHARS).map(sanitise).collect();
    // Windows keeps these names for devices, whatever their extension.
    let is_port = |port| {
        stem.strip_prefix(port)
            .is_some_and(|number| number.parse::<u8>().is_ok())
    };
    match stem.as_str() {
        "" => "chart".to_owned(),
        "aux" | "con" | "nul" | "prn" => format!("{stem}_"),
        _ if is_port("com") || is_port("lpt") => format!("{stem}_"),
        _ => stem,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stem_is_a_name_that_every_system_takes() {
        let stems = ["Aux", "com1", "comparisons", "../a b", ""].map(super::file_stem);
        assert_eq!(stems, ["aux_", "com1_", "comparisons", "___a_b", "chart"]);
    }
}
