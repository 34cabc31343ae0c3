//! Reading and forging the journal of `results/x`. Forged timings let a test choose what the
//! machine did, instead of depending on how busy it is.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::Lab;

/// One line of a journal file: `checksum TAB head TAB body`.
pub struct JournalRecord {
    pub head: Value,
    pub body: Value,
}

impl JournalRecord {
    fn parse(line: &str) -> Self {
        let fields: Vec<&str> = line.splitn(3, '\t').collect();
        Self {
            head: serde_json::from_str(fields[1]).unwrap(),
            body: serde_json::from_str(fields[2]).unwrap(),
        }
    }

    fn to_line(&self) -> String {
        let content = format!("{}\t{}", self.head, self.body);
        format!("{:016x}\t{content}\n", xxh3_64(content.as_bytes()))
    }

    /// The details of the record's topic, if that topic is `name`, such as "rows" or "load".
    pub fn topic(&mut self, name: &str) -> Option<&mut Value> {
        self.head["topic"].get_mut(name)
    }
}

impl Lab {
    /// The files in the journal folder, which may not exist yet.
    pub fn journal_files(&self) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(self.path("results/x/journal")) else {
            return Vec::new();
        };
        entries.flatten().map(|entry| entry.path()).collect()
    }

    /// Passes each record to `edit`, and writes it back with a valid checksum.
    pub fn edit_journal(&self, mut edit: impl FnMut(&mut JournalRecord)) -> &Self {
        for path in self.journal_files() {
            let mut edited = String::new();
            for line in fs::read_to_string(&path).unwrap().lines() {
                let mut record = JournalRecord::parse(line);
                edit(&mut record);
                edited += &record.to_line();
            }
            fs::write(path, edited).unwrap();
        }
        self
    }
}
