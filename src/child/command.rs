//! A program to run, and how running it went.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The longest line that a child may send.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A program as a config names it.
#[derive(Clone, Debug)]
pub struct Command {
    /// The program and its arguments. No shell comes between.
    pub words: Vec<String>,
    /// Where it starts.
    pub folder: PathBuf,
    pub timeout: Duration,
}

/// How a program ended, and what it used.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// What went wrong, unless it exited with status 0.
    pub(super) fault: Option<String>,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// Why waiting for a child gave nothing.
pub enum NoOutput {
    Ended,
    TimedOut,
    Interrupted,
}
