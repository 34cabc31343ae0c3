//! A program to run, and how running it went.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The longest line that a child may send.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The most that is read from a pipe at once.
pub const CHUNK_BYTES: usize = 16 << 10;

/// A program, with all that it is started with.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program and its arguments. No shell comes between.
    pub words: Vec<String>,
    /// Where it starts.
    pub folder: PathBuf,
    pub timeout: Duration,
    /// Over the harness's own.
    pub environment: Vec<(OsString, OsString)>,
    /// Variables of the harness's environment that the program does not get.
    pub unset_variables: Vec<OsString>,
    /// A file in place of the pipe to its standard input.
    pub input: Option<PathBuf>,
    /// On Linux, how long processes that outlive the program get between SIGTERM and SIGKILL.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub grace_period: Duration,
}

/// How a program ended, and what it used.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// What went wrong, unless it exited with status 0.
    pub(super) fault: Option<String>,
    /// A signal stopped it for a while.
    pub(super) was_stopped: bool,
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The part of `cpu_seconds` that was spent in the kernel. It is 0 on Windows.
    pub kernel_seconds: f64,
    pub peak_bytes: u64,
}

/// Why waiting for a child gave nothing.
pub enum NoOutput {
    Ended,
    TimedOut,
    Interrupted,
}
