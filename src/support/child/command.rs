//! The description of a program to run, and of how running it went.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The longest line that a child may send.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// The maximum number of bytes read from a pipe at once.
pub const CHUNK_BYTES: usize = 16 << 10;

/// A program and everything needed to start it.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program and its arguments. They are not passed through a shell.
    pub words: Vec<String>,
    /// The working directory.
    pub folder: PathBuf,
    /// The time limit for one run of a program, or for one reply from an agent.
    pub timeout: Duration,
    /// Environment variables to set, in addition to the harness's own.
    pub environment: Vec<(OsString, OsString)>,
    /// Variables of the harness's environment that the program does not get.
    pub unset_variables: Vec<OsString>,
    /// A file to use as standard input, in place of a pipe.
    pub input: Option<PathBuf>,
    /// Whether the harness may ask if the program has read all that it was sent.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub tracks_input: bool,
    /// On Linux, how long processes that outlive the program get between SIGTERM and SIGKILL.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub grace_period: Duration,
}

/// How a program ended, and the resources that it used.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// What went wrong, or `None` if the program exited with status 0.
    pub(super) fault: Option<String>,
    /// Whether a signal suspended the program for a while.
    pub(super) was_stopped: bool,
    /// Whether the program ended by a signal that asks a process to exit, such as SIGTERM.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub(super) was_terminated: bool,
    /// The wall-clock time.
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// The part of `cpu_seconds` that was spent in the kernel. It is 0 on Windows.
    pub kernel_seconds: f64,
    /// The peak memory use of the program or of any one of its descendants.
    pub peak_bytes: u64,
}

/// The reason that waiting for a child's output failed.
pub enum NoOutput {
    Ended,
    TimedOut,
    Interrupted,
}
