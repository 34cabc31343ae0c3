//! Writes to the journal while watching the files that the results are filed under.
//!
//! A program reads its files for itself, at any time, so the hashes in a plan are true only for as
//! long as nobody writes to those files.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use serde_json::Value;

use crate::model::experiment::{Files, WatchedFile};
use crate::model::spec::CellId;
use crate::pipeline::plan::Plan;
use crate::pipeline::store::{Record, Writer};
use crate::support::error::{Error, Result};
use crate::support::file_stamp::FileStamp;
use crate::support::privacy::Redactor;
use crate::support::warnings::warning;

/// Each check of the data files is followed by a pause this many times as long, since a folder can be large.
const PAUSE_FACTOR: u32 = 20;

pub struct GuardedWriter<'a> {
    writer: Writer,
    plan: &'a Plan,
    redactor: Redactor,
    code: Vec<(PathBuf, WatchedFile)>,
    data: Mutex<WatchedData>,
}

struct WatchedData {
    /// The files that have not changed so far.
    files: Vec<(PathBuf, WatchedFile)>,
    next_check: Instant,
}

impl<'a> GuardedWriter<'a> {
    pub fn new(writer: Writer, plan: &'a Plan, redactor: Redactor) -> Self {
        let (code, files) = plan
            .files()
            .watched()
            .into_iter()
            .partition(|(_, file)| file.is_code);
        let data = Mutex::new(WatchedData {
            files,
            next_check: Instant::now(),
        });
        Self {
            writer,
            plan,
            redactor,
            code,
            data,
        }
    }

    pub fn open(&self) -> Result<()> {
        self.writer.open()
    }

    pub fn heartbeat(&self) {
        self.writer.heartbeat();
    }

    /// Stores a record, unless the code has been written to, even if that has been undone.
    pub fn append(&self, record: &Record) -> Result<()> {
        check_unchanged(&self.code, self.plan.files())?;
        self.check_data(false)?;
        self.writer.append(record)
    }

    /// Stores a failed trial, with nothing private in its error.
    pub fn append_failure(&self, cell: CellId, trial: u64, error: &Error) -> Result<()> {
        self.append(&Record::failure(
            &self.plan.study.cells[cell].id,
            trial,
            &self.message(error),
        ))
    }

    /// The text of `error` as it may be stored.
    pub fn message(&self, error: &Error) -> String {
        self.redactor.redact_error(&error.to_string())
    }

    /// A copy of `json` with nothing private in any of its strings.
    pub fn redacted(&self, json: &Value) -> Value {
        match json {
            Value::String(text) => self.redactor.redact(text).into(),
            Value::Array(items) => items.iter().map(|item| self.redacted(item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(name, value)| (name.clone(), self.redacted(value)))
                .collect(),
            other => other.clone(),
        }
    }

    pub fn close(&self) -> Result<()> {
        self.check_data(true)?;
        self.writer.close()
    }

    /// Marks this run's results of the cells that depend on a data file which has changed. A program may
    /// write to a file among its own arguments, so a change does not stop the run.
    fn check_data(&self, is_last_check: bool) -> Result<()> {
        let mut data = self.data.lock().expect("checking does not panic");
        let start = Instant::now();
        if start < data.next_check && !is_last_check {
            return Ok(());
        }
        let changed: Vec<_> = data
            .files
            .extract_if(.., |(path, file)| has_changed(path, file))
            .collect();
        data.next_check = Instant::now() + start.elapsed() * PAUSE_FACTOR;
        for (path, _) in changed {
            let name = self.redactor.redact(&self.plan.files().name(&path));
            for cell in self.plan.cells_reading(&path) {
                self.writer.append(&Record::input_changed(
                    &self.plan.study.cells[cell].id,
                    &name,
                ))?;
            }
        }
        Ok(())
    }
}

/// Whether a data file has new contents. Also updates the file's stamp.
fn has_changed(path: &Path, file: &mut WatchedFile) -> bool {
    let before = std::mem::replace(&mut file.stamp, FileStamp::of(path));
    before != file.stamp && !file.has_same_contents(path)
}

/// Fails if any code among `files` has been written to since it was hashed.
pub fn check_code(files: &Files) -> Result<()> {
    let code: Vec<_> = files
        .watched()
        .into_iter()
        .filter(|(_, file)| file.is_code)
        .collect();
    check_unchanged(&code, files)
}

fn check_unchanged(code: &[(PathBuf, WatchedFile)], files: &Files) -> Result<()> {
    match code
        .iter()
        .find(|(path, file)| FileStamp::of(path) != file.stamp)
    {
        None => Ok(()),
        Some((path, _)) => Err(Error::failure(format!(
            "{} changed during the run, so no trial since then is kept; run the same command again",
            files.name(path)
        ))),
    }
}

/// Warns that the program has made a file which its own command names.
pub fn warn_of_change(name: &str) {
    warning!(
        "{name} changed during the run, so these results will not be reused or merged with other shards; \
         keep files that the program writes out of its arguments, its settings and `inputs`"
    );
}
