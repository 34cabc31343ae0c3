//! Runs a user's programs as child processes, with time limits, resource accounting and clean-up.

mod command;
mod lease;
pub mod limits;
mod log;
mod once;
mod pool;
mod process;
mod scratch;
mod spawn;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
mod worker_process;

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::error::{Error, Result};
pub use command::{Command, MAX_LINE_BYTES, NoOutput};
pub use lease::Lease;
pub use once::{run_streaming, run_to_end};
pub use pool::Pool;
pub use process::Process;
pub use scratch::Scratch;
#[cfg(unix)]
pub use unix::create_named_pipe;
pub use worker_process::{MAX_REPLY_BYTES, WorkerProcess};

static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);

/// Lets this program run external agents and commands. Call it first thing in `main`, unless that
/// calls [`main`](crate::main), which does so itself.
///
/// The harness starts further copies of this same binary: one removes temporary files after a kill,
/// and on Unix others supervise the children. In such a copy, this function does that work and
/// never returns.
///
/// ```
/// ludometer::supervise_children();
/// let sorting = ludometer::Design::new("program").command(["sort", "words.txt"]);
/// ```
pub fn supervise_children() {
    #[cfg(unix)]
    if let Some(status) = unix::run_if_requested() {
        std::process::exit(status);
    }
    if let Some(status) = scratch::run_if_requested() {
        std::process::exit(status);
    }
    IS_SUPERVISED.store(true, Ordering::Relaxed);
}

/// Fails unless [`supervise_children`] has been called. Without that call, each helper copy of this
/// binary would run the user's `main` again.
pub fn check_supervision() -> Result<()> {
    if IS_SUPERVISED.load(Ordering::Relaxed) {
        return Ok(());
    }
    Err(Error::new(
        "to run other programs, call ludometer::supervise_children() first thing in main",
    ))
}

/// Ends the supervisors that were kept for more programs, and removes the temporary folder.
pub fn dismiss_supervisors() {
    #[cfg(unix)]
    unix::stop_idle_supervisors();
    scratch::stop_cleaner();
}

#[cfg(not(unix))]
pub fn create_named_pipe(_path: &std::path::Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
