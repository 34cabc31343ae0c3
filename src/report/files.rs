//! Naming the small files of a report, and holding their text.

use std::io::{self, Write};

use crate::support::error::Result;

pub fn as_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

/// A metric's name may be anything that a user's program printed, so a file gets only its plain part.
pub fn file_stem(name: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
    let plain = |letter: char| {
        if is_plain(letter) {
            letter.to_ascii_lowercase()
        } else {
            '_'
        }
    };
    let stem: String = name.chars().take(60).map(plain).collect();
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
