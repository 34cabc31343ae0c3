//! Counts the instructions between two marks in a process that stays alive.
//!
//! A mark is a call of some harmless native function. Callgrind writes out the calling thread's count
//! before each, so every second count is the work between a pair of marks and nothing else.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::session::{Session, Tool};
use crate::support::child::Command;
use crate::support::error::Result;

pub struct MarkCounter(Session);

impl MarkCounter {
    pub fn new() -> Result<Self> {
        Session::new().map(Self)
    }

    /// Returns `command` under Callgrind, with a mark at each call of the native function `mark`.
    pub fn wrap(&self, command: &Command, mark: &str) -> Command {
        let options = ["--quiet", "--separate-threads=yes", "--separate-recs=1"];
        let mut tool = Tool::new("callgrind", &options);
        tool.options.push(format!("--dump-before={mark}"));
        tool.options
            .push(self.0.file_option("--callgrind-out-file", "out.%p"));
        Command {
            grace_period: command.grace_period,
            ..self.0.wrap(&tool, command)
        }
    }

    /// The least count of the last `pairs` pairs of marks in the process `pid`. All its counts so far
    /// are then deleted.
    pub fn take_least(&self, pid: u64, pairs: usize) -> Result<f64> {
        let prefix = format!("out.{pid}.");
        let mut dumps: Vec<PathBuf> = self.0.files(&prefix).collect();
        dumps.sort_by_key(|dump| std::cmp::Reverse(dump_number(dump)));
        let calls = dumps.iter().step_by(2).take(pairs);
        let least = calls.filter_map(|dump| instructions(dump)).min();
        for dump in &dumps {
            fs::remove_file(dump)?;
        }
        least
            .map(|count| count as f64)
            .ok_or_else(|| self.0.no_count_error())
    }
}

/// The number of a dump, whose file is named `out.PID.NUMBER-THREAD`.
fn dump_number(dump: &Path) -> Option<u64> {
    let (number, _thread) = dump.extension()?.to_str()?.split_once('-')?;
    number.parse().ok()
}

fn instructions(dump: &Path) -> Option<u64> {
    let mut lines = BufReader::new(File::open(dump).ok()?)
        .lines()
        .map_while(Result::ok);
    lines.find_map(|line| line.strip_prefix("summary:")?.trim().parse().ok())
}
