//! Saves the standard error of an agent's child processes to a log file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::command::MAX_LINE_BYTES;
use crate::support::warnings::warning;

/// One agent's log file, which is created on the first write.
pub struct StderrLog {
    path: PathBuf,
    file: OnceLock<Option<File>>,
}

/// One child's handle on a log. It writes only whole lines, so that the output of two children is
/// never mixed.
pub struct LogWriter {
    log: Arc<StderrLog>,
    /// The text that is put in brackets before each line.
    pub label: String,
    partial_line: Vec<u8>,
}

impl StderrLog {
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
            partial_line: Vec::new(),
        }
    }

    fn open_or_warn(&self) -> Option<File> {
        let opened = self.open();
        opened
            .inspect_err(|error| warning!("cannot write {}: {error}", self.path.display()))
            .ok()
    }

    fn open(&self) -> io::Result<File> {
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        File::options().append(true).create(true).open(&self.path)
    }

    fn append(&self, bytes: &[u8]) {
        if let Some(mut file) = self.file.get_or_init(|| self.open_or_warn()).as_ref() {
            // A full disk is reported when the journal meets it.
            let _ = file.write_all(bytes);
        }
    }
}

impl LogWriter {
    pub fn add(&mut self, bytes: &[u8]) {
        self.partial_line.extend_from_slice(bytes);
        match self.partial_line.iter().rposition(|&byte| byte == b'\n') {
            Some(end) => self.write(end + 1),
            None if self.partial_line.len() > MAX_LINE_BYTES => self.write(self.partial_line.len()),
            None => {}
        }
    }

    /// Moves the first `length` buffered bytes to the log, with a label on each line.
    fn write(&mut self, length: usize) {
        let mut text = Vec::new();
        for line in self.partial_line[..length].split_inclusive(|&byte| byte == b'\n') {
            text.extend(format!("[{}] ", self.label).bytes());
            text.extend(line.trim_ascii_end());
            text.push(b'\n');
        }
        self.partial_line.drain(..length);
        self.log.append(&text);
    }
}

impl Drop for LogWriter {
    fn drop(&mut self) {
        if !self.partial_line.is_empty() {
            self.write(self.partial_line.len());
        }
    }
}
