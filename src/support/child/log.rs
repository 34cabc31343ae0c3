//! Keeping what an agent's children print on standard error.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::command::MAX_LINE_BYTES;
use crate::support::warnings::warning;

/// One agent's file, which is made when there is first something to add to it.
pub struct Log {
    path: PathBuf,
    file: OnceLock<Option<File>>,
}

/// One child's part of a log. It writes whole lines, so that no two children's are mixed.
pub struct LogWriter {
    log: Arc<Log>,
    /// Goes before each line, in brackets.
    pub label: String,
    unended: Vec<u8>,
}

impl Log {
    pub fn new(path: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            path,
            file: OnceLock::new(),
        })
    }

    pub fn writer(self: &Arc<Self>) -> LogWriter {
        LogWriter {
            log: self.clone(),
            label: String::new(),
            unended: Vec::new(),
        }
    }

    fn append(&self, bytes: &[u8]) {
        let complain =
            |error: &io::Error| warning!("cannot write {}: {error}", self.path.display());
        let open = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::options().append(true).create(true).open(&self.path)
        };
        if let Some(mut file) = self
            .file
            .get_or_init(|| open().inspect_err(complain).ok())
            .as_ref()
        {
            // A full disk is reported when the journal meets it.
            let _ = file.write_all(bytes);
        }
    }
}

impl LogWriter {
    pub fn add(&mut self, bytes: &[u8]) {
        self.unended.extend_from_slice(bytes);
        match self.unended.iter().rposition(|&byte| byte == b'\n') {
            Some(end) => self.write(end + 1),
            None if self.unended.len() > MAX_LINE_BYTES => self.write(self.unended.len()),
            None => {}
        }
    }

    fn write(&mut self, length: usize) {
        let mut text = Vec::new();
        for line in self.unended[..length].split_inclusive(|&byte| byte == b'\n') {
            text.extend(
                [
                    b"[",
                    self.label.as_bytes(),
                    b"] ",
                    line.trim_ascii_end(),
                    b"\n",
                ]
                .concat(),
            );
        }
        self.unended.drain(..length);
        self.log.append(&text);
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        if !self.unended.is_empty() {
            self.write(self.unended.len());
        }
    }
}
