//! `index.html`, which links every run in a folder.

use std::fs;
use std::path::Path;

use maud::html;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use crate::console::warning;
use crate::error::{Error, Result};
use crate::store::{RunFolder, write_whole};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const OURS: &str = r#"<meta name="generator" content="ludometer">"#;

/// A page of that name that someone else wrote is left alone.
pub fn write_index(out: &Path) -> Result<()> {
    let path = out.join("index.html");
    if fs::read(&path).is_ok_and(|page| !String::from_utf8_lossy(&page).contains(OURS)) {
        warning!("{} is not ludometer's, so it was left as it is", path.display());
        return Ok(());
    }
    let entries = fs::read_dir(out).map_err(Error::io("read", out))?.flatten();
    let mut folders: Vec<_> =
        entries.filter(|entry| entry.path().join("report.html").is_file()).collect();
    folders.sort_by_key(fs::DirEntry::file_name);
    let runs = folders.iter().filter_map(|entry| {
        Some((entry.file_name(), RunFolder::new(entry.path()).manifest().ok()??.study))
    });
    let body = html! {
        header { h1 { "Results" } }
        ul #runs { @for (name, study) in runs { li {
            a href={ (percent_encode(name.as_encoded_bytes(), ESCAPED)) "/report.html" } { (study.title) }
            p.about {
                (name.to_string_lossy()) " · " (study.kind) " · "
                (study.extent())
            }
        } } }
    };
    write_whole(&path, |file| file.write_all(super::document("Results", &body).as_bytes()))
}
