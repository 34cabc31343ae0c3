//! `index.html`, which links every run in a folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use maud::{PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::document::document;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const OURS: &str = r#"<meta name="generator" content="ludometer">"#;
/// Room for the styles, and for any title that a person would write.
const BYTES_TO_THE_HEADING: u64 = 1 << 17;

/// A page of that name that someone else wrote is left alone.
pub fn write_index(out: &Path) -> Result<()> {
    let path = out.join("index.html");
    if fs::read(&path).is_ok_and(|page| !String::from_utf8_lossy(&page).contains(OURS)) {
        warning!(
            "{} is not ludometer's, so it was left as it is",
            path.display()
        );
        return Ok(());
    }
    let entries = fs::read_dir(out).map_err(Error::io("read", out))?.flatten();
    let mut folders: Vec<_> = entries
        .filter(|entry| entry.path().join("report.html").is_file())
        .collect();
    folders.sort_by_key(fs::DirEntry::file_name);
    let runs = folders.iter().filter_map(|entry| {
        Some((
            entry.file_name(),
            Heading::read(&entry.path().join("report.html"))?,
        ))
    });
    let body = html! {
        header { h1 { "Results" } }
        ul #runs { @for (name, heading) in runs { li {
            a href={ (percent_encode(name.as_encoded_bytes(), ESCAPED)) "/report.html" } { (heading.title) }
            p { (heading.answer) }
            @for caveat in &heading.caveats { p.caveat { (caveat) } }
            p.about { (name.to_string_lossy()) " · " (heading.extent) }
        } } }
    };
    write_atomically(&path, |file| {
        file.write_all(document("Results", &body).as_bytes())
    })
}

/// What a report says of itself. Its manifest says the same, but may be a thousand times longer.
struct Heading {
    title: PreEscaped<String>,
    /// Empty for a report that has none.
    answer: PreEscaped<String>,
    caveats: Vec<PreEscaped<String>>,
    /// Such as "hex.random · 3 combinations × 100 trials".
    extent: PreEscaped<String>,
}

impl Heading {
    /// No part keeps a `<`, so all stay text whatever the page holds.
    fn read(report: &Path) -> Option<Self> {
        let mut start = Vec::new();
        File::open(report)
            .ok()?
            .take(BYTES_TO_THE_HEADING)
            .read_to_end(&mut start)
            .ok()?;
        let start = String::from_utf8_lossy(&start);
        let after_ours = start.split_once(OURS)?.1;
        let (title, rest) = after_ours.split_once("<h1>")?.1.split_once('<')?;
        let (before, about) = rest.split_once(r#"<p class="about">"#)?;
        let extent = about
            .split_once('<')?
            .0
            .rsplit_once(" · seed ")?
            .0
            .to_owned();
        let [title, answer, extent] =
            [title.to_owned(), without_tags(before), extent].map(PreEscaped);
        Some(Self {
            title,
            answer,
            caveats: caveats(about),
            extent,
        })
    }
}

/// The first line of each caveat in `page`.
fn caveats(page: &str) -> Vec<PreEscaped<String>> {
    let Some((_, rest)) = page.split_once(r#"<section id="caveats""#) else {
        return Vec::new();
    };
    let section = rest.split("</section>").next().unwrap_or_default();
    let mut caveats = Vec::new();
    for item in section.split("<li").skip(1) {
        let text = without_tags(item);
        caveats.push(PreEscaped(
            text.lines().next().unwrap_or_default().to_owned(),
        ));
    }
    caveats
}

/// The text of some HTML that begins inside a tag.
fn without_tags(html: &str) -> String {
    html.split('<')
        .filter_map(|part| Some(part.split_once('>')?.1))
        .collect()
}
