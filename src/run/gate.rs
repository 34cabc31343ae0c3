//! What stands between a run and its journal: a look at the files that the results are filed under.
//!
//! A program reads its files for itself, at any time, so the hashes of the plan are true only for as
//! long as nobody writes to them.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use crate::error::{Error, Result};
use crate::experiment::{Files, Watched};
use crate::stamp::Stamp;
use crate::store::{Record, Writer};
use crate::warnings::warning;

/// A look at the data is followed by a rest this many times as long, since a folder can be large.
const REST: u32 = 20;

pub struct Gate<'a> {
    writer: Writer,
    files: &'a Files,
    code: Vec<(PathBuf, Watched)>,
    /// It is emptied once one has changed. With it is when to look next.
    data: Mutex<(Vec<(PathBuf, Watched)>, Instant)>,
}

impl<'a> Gate<'a> {
    pub fn new(writer: Writer, files: &'a Files) -> Self {
        let (code, data) = files.watched().into_iter().partition(|(_, file)| file.is_code);
        Self { writer, files, code, data: Mutex::new((data, Instant::now())) }
    }

    /// Stores a record, unless the code has been written to, even if that has been undone.
    pub fn append(&self, record: &Record) -> Result<()> {
        check(&self.code, self.files)?;
        self.look_at_data(false)?;
        self.writer.append(record)
    }

    pub fn close(&self) -> Result<()> {
        self.look_at_data(true)?;
        self.writer.check_is_there()
    }

    /// A program may write to a file among its own arguments, so the run goes on, and is reported.
    fn look_at_data(&self, is_last: bool) -> Result<()> {
        let (data, due) = &mut *self.data.lock().expect("looking does not panic");
        let start = Instant::now();
        if start < *due && !is_last {
            return Ok(());
        }
        let changed = data.iter_mut().find_map(|(path, file)| {
            let before = std::mem::replace(&mut file.stamp, Stamp::of(path));
            (before != file.stamp && !file.has_same_contents(path)).then(|| self.files.name(path))
        });
        *due = Instant::now() + start.elapsed() * REST;
        let Some(name) = changed else { return Ok(()) };
        data.clear();
        warn_of_change(&name);
        self.writer.forbid_reuse()
    }
}

/// Fails if any code among `files` has been written to since it was hashed.
pub fn check_code(files: &Files) -> Result<()> {
    check(&Vec::from_iter(files.watched().into_iter().filter(|(_, file)| file.is_code)), files)
}

fn check(code: &[(PathBuf, Watched)], files: &Files) -> Result<()> {
    match code.iter().find(|(path, file)| Stamp::of(path) != file.stamp) {
        None => Ok(()),
        Some((path, _)) => Err(Error::failure(format!(
            "{} changed during the run, so no trial since then is kept; run the same command again",
            files.name(path)
        ))),
    }
}

pub fn warn_of_change(name: &str) {
    warning!(
        "{name} changed during the run, so these results will not be reused or merged with other shards; \
         keep files that the program writes out of its arguments, its settings and `inputs`"
    );
}
