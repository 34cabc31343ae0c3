//! What the index says of one run.

use std::fs;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::text::{extent, without_code_marks};
use crate::model::spec::Study;
use crate::pipeline::analysis::Analysis;
use crate::pipeline::store::RunFolder;
use crate::report::render::Format;

/// Each report stores its entry, because the manifest lacks the answer and may be a thousand times
/// longer.
#[derive(Serialize, Deserialize)]
pub struct IndexEntry {
    pub kind: String,
    pub title: String,
    /// It is `None` for a folder that stores no entry.
    pub answer: Option<String>,
    /// The number of trials that failed.
    pub failed: u64,
    /// The first line of each caveat.
    pub caveats: Vec<String>,
    /// The run's kind and size, such as "hex.random · 3 combinations × 100 trials".
    pub extent: String,
    /// A small picture of the chart that shows the answer, as a `data:` URL.
    pub thumbnail: Option<String>,
    /// The size of the journal that the report was made from.
    pub journal_bytes: Option<u64>,
}

impl IndexEntry {
    /// The name of the entry's file in the run folder.
    pub const FILE: &str = ".index.json";

    pub fn new(analysis: &Analysis, answer: &str, thumbnail: Option<(Format, Vec<u8>)>) -> Self {
        let results = analysis.results;
        let first_line = |caveat: &String| {
            let text = without_code_marks(caveat);
            text.lines().next().unwrap_or_default().to_owned()
        };
        let as_url = |(format, bytes): (Format, Vec<u8>)| {
            let encoded = BASE64_STANDARD.encode(bytes);
            format!("data:{};base64,{encoded}", format.media_type())
        };
        let cells = results.per_replicate().cells.iter();
        Self {
            answer: Some(without_code_marks(answer)),
            failed: cells.map(|cell| cell.failed).sum(),
            caveats: analysis.caveats.iter().map(first_line).collect(),
            thumbnail: thumbnail.map(as_url),
            journal_bytes: Some(results.folder.journal_bytes()),
            ..Self::without_results(&results.study)
        }
    }

    fn without_results(study: &Study) -> Self {
        Self {
            kind: study.kind.clone(),
            title: study.title.clone(),
            answer: None,
            failed: 0,
            caveats: Vec::new(),
            extent: extent(study),
            thumbnail: None,
            journal_bytes: None,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, self)?)
    }

    /// The entry for `folder`, or `None` if that is not a run folder. An unfinished run, or one from
    /// an earlier release, stores no entry and gets one from its manifest.
    pub fn read(folder: &RunFolder) -> Option<Self> {
        let stored = fs::read(folder.path.join(Self::FILE)).unwrap_or_default();
        match serde_json::from_slice(&stored) {
            Ok(entry) => Some(entry),
            Err(_) => Some(Self::without_results(&folder.manifest().ok()?.study)),
        }
    }
}
