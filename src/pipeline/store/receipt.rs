//! Recording what the last report was made from, so that the same report need not be made again.

use std::fs;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::journal::Journal;
use super::publisher::Publisher;
use crate::support::error::Result;
use crate::support::file_stamp::FileStamp;

/// The receipt's file. It is not part of the stored format: if it cannot be read, the report is made again.
const RECEIPT: &str = ".receipt";

/// All that a report depends on: the manifest, the journal, and the program that makes it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Sources {
    manifest: Option<u128>,
    files: Vec<Option<FileStamp>>,
}

/// The sources of the last report, the files that it wrote, and its outcome.
#[derive(Serialize, Deserialize)]
struct Receipt<T> {
    sources: Sources,
    report: Vec<(String, Option<FileStamp>)>,
    outcome: T,
}

impl Publisher<'_> {
    /// The present sources of a report. Call this before reading the journal, which another process
    /// may add to at any time.
    pub fn sources(&self) -> Result<Sources> {
        let files = Journal::files(&self.folder.journal_path())?;
        let files = files.into_iter().chain(std::env::current_exe());
        Ok(Sources {
            manifest: self.folder.manifest_bytes()?.as_deref().map(xxh3_128),
            files: files.map(|path| FileStamp::of(&path)).collect(),
        })
    }

    /// Notes that the files written so far came from `sources`, with this `outcome`.
    pub fn write_receipt(&self, sources: Sources, outcome: &impl Serialize) -> Result<()> {
        let stamped = |name: String| (name.clone(), FileStamp::of(&self.folder.path.join(name)));
        let report = self.written().into_iter().map(stamped).collect();
        let receipt = Receipt {
            sources,
            report,
            outcome,
        };
        self.write(RECEIPT, |out| Ok(serde_json::to_writer(out, &receipt)?))
    }

    /// The outcome of the last report, if that came from `sources` and nobody has touched it.
    pub fn receipt<T: DeserializeOwned>(&self, sources: &Sources) -> Option<T> {
        let bytes = fs::read(self.folder.path.join(RECEIPT)).ok()?;
        let receipt: Receipt<T> = serde_json::from_slice(&bytes).ok()?;
        let is_untouched = |(name, stamp): &(String, Option<FileStamp>)| {
            stamp.is_some() && FileStamp::of(&self.folder.path.join(name)) == *stamp
        };
        if receipt.sources == *sources && receipt.report.iter().all(is_untouched) {
            Some(receipt.outcome)
        } else {
            None
        }
    }
}
