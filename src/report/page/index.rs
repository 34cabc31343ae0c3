//! `index.html`, which links every run in a folder.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use maud::html;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::{Deserialize, Serialize};

use super::document::document;
use super::text::{extent, without_code_marks};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::store::RunFolder;
use crate::report::files::PAGE;
use crate::report::output_file::stamp;
use crate::report::sentences;
use crate::support::atomic_write::write_atomically;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// The characters of a folder's name that are escaped in a link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// Identifies an index from an earlier release, which has no stamp.
const GENERATOR_TAG: &str = r#"<meta name="generator" content="ludometer">"#;

/// What the index says of one run. Each report stores its entry, because the manifest lacks the
/// answer and may be a thousand times longer.
#[derive(Serialize, Deserialize)]
pub struct IndexEntry {
    title: String,
    answer: String,
    /// The first line of each caveat.
    caveats: Vec<String>,
    /// The run's kind and size, such as "hex.random · 3 combinations × 100 trials".
    extent: String,
}

impl IndexEntry {
    /// The name of the entry's file in the run folder.
    pub const FILE: &str = ".index.json";

    pub fn new(analysis: &Analysis) -> Self {
        let study = &analysis.results.study;
        let first_line = |caveat: &String| {
            let text = without_code_marks(caveat);
            text.lines().next().unwrap_or_default().to_owned()
        };
        Self {
            title: study.title.clone(),
            answer: without_code_marks(&sentences::answer(analysis)),
            caveats: analysis.caveats.iter().map(first_line).collect(),
            extent: extent(study),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, self)?)
    }

    /// The entry for `folder`, or `None` if that is not a run folder with a report.
    fn read(folder: &Path) -> Option<Self> {
        if !folder.join(PAGE).is_file() {
            return None;
        }
        let stored = fs::read(folder.join(Self::FILE)).unwrap_or_default();
        serde_json::from_slice(&stored)
            .ok()
            .or_else(|| Self::from_manifest(folder))
    }

    /// The entry for a folder that stores none, such as one from an earlier release.
    fn from_manifest(folder: &Path) -> Option<Self> {
        let study = RunFolder::new(folder).manifest().ok()?.study;
        Some(Self {
            extent: extent(&study),
            title: study.title,
            answer: "The answer is in the report. Run ludometer report on its folder to show it \
                     here too."
                .to_owned(),
            caveats: Vec::new(),
        })
    }
}

/// Writes the index of the run folders in `out`. An index that the user wrote or edited is left alone.
pub fn write_index(out: &Path) -> Result<()> {
    let path = out.join("index.html");
    if fs::read(&path).is_ok_and(|page| !is_replaceable(&page)) {
        warning!(
            "{} is not ludometer's or has been edited, so it was left as it is; \
             move it to get a new one",
            path.display()
        );
        return Ok(());
    }
    let mut runs = Vec::new();
    for folder in fs::read_dir(out).map_err(Error::io("read", out))?.flatten() {
        if let Some(entry) = IndexEntry::read(&folder.path()) {
            runs.push((folder.file_name(), entry));
        }
    }
    runs.sort_by(|(a, _), (b, _)| a.cmp(b));
    let body = html! {
        header { h1 { "Results" } }
        ul #runs {
            @for (name, entry) in &runs {
                li {
                    a href={ (percent_encode(name.as_encoded_bytes(), ESCAPED)) "/" (PAGE) } { (entry.title) }
                    p { (entry.answer) }
                    @for caveat in &entry.caveats { p.caveat { (caveat) } }
                    p.about { (name.to_string_lossy()) " · " (entry.extent) }
                }
            }
        }
    };
    let page = stamp::add(document("Results", &body).as_bytes(), "html");
    write_atomically(&path, |file| file.write_all(&page))
}

/// Whether ludometer wrote `page` and, as far as can be told, nobody has edited it.
fn is_replaceable(page: &[u8]) -> bool {
    if stamp::is_present(page) {
        stamp::is_intact(page, "html")
    } else {
        String::from_utf8_lossy(page).contains(GENERATOR_TAG)
    }
}
