//! Locating and opening the parts of a run folder.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use super::journal::Journal;
use super::manifest::Manifest;
use super::record::RunContext;
use super::writer::Writer;
use crate::model::spec::{Source, Study};
use crate::support::atomic_write::stamped_time;
use crate::support::error::{Error, Result};
use crate::support::file_stamp::FileStamp;
use crate::support::privacy::relative_path;

/// The folder that holds the results of one config. It need not exist yet.
#[derive(Clone, Debug)]
pub struct RunFolder {
    pub path: PathBuf,
}

impl RunFolder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into() }
    }

    /// Reads the manifest, and migrates it if it is of an earlier format.
    pub fn manifest(&self) -> Result<Manifest> {
        let bytes = self.manifest_bytes()?.ok_or_else(|| {
            let remedy = match Journal::files(&self.journal_path()) {
                Ok(files) if !files.is_empty() => "Run its config again, which reuses the journal",
                _ => "Name a folder that `run` has made, such as results/NAME for NAME.toml",
            };
            Error::new(format!(
                "{} has no manifest.json. {remedy}",
                self.path.display()
            ))
        })?;
        Manifest::parse(&bytes, &self.manifest_path())
    }

    /// Refuses a folder of a newer format, and one of another kind unless it is to start `fresh`.
    pub fn check_takes(&self, kind: &str, fresh: bool) -> Result<()> {
        let Some(bytes) = self.manifest_bytes()? else {
            return Ok(());
        };
        match Manifest::parse_kind(&bytes, &self.manifest_path())? {
            stored_kind if stored_kind == kind || fresh => Ok(()),
            stored_kind => Err(Error::new(format!(
                "{} holds results of {stored_kind}, not {kind}; rename the config, choose another --out, or discard them with --fresh",
                self.path.display(),
            ))),
        }
    }

    /// Reads the journal, without the games that were lost under lower time limits than `study` has.
    pub fn journal(&self, study: &Study) -> Result<Journal> {
        let mut journal = Journal::read(&self.journal_path())?;
        journal.forget_time_outs_below(&study.agent_limits);
        Ok(journal)
    }

    /// A writer for the results of `study`, in a new journal file.
    pub fn writer(&self, study: &Study) -> Writer {
        let config = self.path_to_config(study);
        Writer::new(&self.journal_path(), RunContext { config })
    }

    /// The path from this folder, which must exist, to the config of `study`.
    fn path_to_config(&self, study: &Study) -> Option<String> {
        let source = study.source.as_ref()?;
        let folder = relative_path(source.folder.as_ref()?, &self.path)?;
        Some(format!("{folder}/{}", source.file_name))
    }

    /// The path of a config that has results here, still exists, and is not the config of `study`.
    pub fn other_config(&self, study: &Study) -> Result<Option<PathBuf>> {
        let own = study.source.as_ref().and_then(Source::path);
        let Some(own) = own.and_then(|path| path.canonicalize().ok()) else {
            return Ok(None);
        };
        let mut configs = Vec::new();
        for context in Journal::contexts(&self.journal_path())? {
            configs.extend(context.config.map(|config| self.path.join(config)));
        }
        // The journals of formats 1 and 2 do not name their configs.
        if let Ok(manifest) = self.manifest() {
            configs.extend(manifest.study.source.and_then(|source| source.path()));
        }
        let mut existing = configs
            .iter()
            .filter_map(|config| config.canonicalize().ok());
        Ok(existing.find(|config| *config != own))
    }

    /// The total size of the journal's files, which grows with every stored result.
    pub fn journal_bytes(&self) -> u64 {
        let files = Journal::files(&self.journal_path()).unwrap_or_default();
        let stamps = files.iter().filter_map(|path| FileStamp::of(path));
        stamps.map(|FileStamp(bytes, _)| bytes).sum()
    }

    /// When the latest run that stored anything began or, failing that, when the manifest was written.
    pub fn last_run(&self) -> Option<SystemTime> {
        let files = Journal::files(&self.journal_path()).unwrap_or_default();
        let names = files.iter().filter_map(|path| path.file_name()?.to_str());
        let latest = names.filter_map(stamped_time).max();
        latest.or_else(|| Some(FileStamp::of(&self.manifest_path())?.1))
    }

    /// Whether any run has used this folder.
    pub(super) fn has_been_used(&self) -> bool {
        self.manifest_path().exists()
            || Journal::files(&self.journal_path()).is_ok_and(|files| !files.is_empty())
    }

    pub(super) fn manifest_path(&self) -> PathBuf {
        self.path.join("manifest.json")
    }

    pub(super) fn journal_path(&self) -> PathBuf {
        self.path.join("journal")
    }

    /// The contents of the manifest file, or `None` if there is none.
    pub(super) fn manifest_bytes(&self) -> Result<Option<Vec<u8>>> {
        let path = self.manifest_path();
        match fs::read(&path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound || !self.path.is_dir() => {
                Ok(None)
            }
            Err(error) => Err(Error::io("read", &path)(error)),
        }
    }
}
