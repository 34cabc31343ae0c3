//! A user's program as a child process: lines, deadlines, resource use and clean-up.

mod pool;
#[cfg(unix)]
mod process;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod process;
#[cfg(unix)]
pub mod supervisor;
#[cfg(unix)]
mod sys;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
pub use pool::{Lease, Pool};
use process::Process;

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
    fault: Option<String>,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
}

/// Why waiting for a child gave nothing.
enum Silence {
    Ended,
    TimedOut,
    Interrupted,
}

/// Runs a program to its end. Gives its use of resources, and the end of its standard output.
pub fn run_to_end(command: &Command) -> Result<(Usage, Vec<u8>)> {
    let mut process = Process::start(command)?;
    process.close_input();
    let deadline = Instant::now() + command.timeout;
    let silence = loop {
        if let Err(silence) = process.pump(&mut &[][..], deadline) {
            break silence;
        }
        if process.output.len() > 2 * MAX_LINE_BYTES {
            process.output.drain(..process.output.len() - MAX_LINE_BYTES);
        }
    };
    let mut usage = process.stop();
    let fault = match silence {
        Silence::Ended => usage.fault.take(),
        Silence::Interrupted => Some("was interrupted".to_owned()),
        Silence::TimedOut => {
            Some(format!("timed out after {} s (see `timeout`)", command.timeout.as_secs_f64()))
        }
    };
    match fault {
        Some(fault) => Err(Error::failure(format!("the program {fault}{}", process.last_words()))),
        None => Ok((usage, std::mem::take(&mut process.output))),
    }
}
