//! A user's program as a child process: lines, deadlines, resource use and clean-up.

mod command;
mod lease;
pub mod limits;
mod log;
mod once;
mod pool;
mod process;
mod scratch;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::error::{Error, Result};
pub use command::{Command, MAX_LINE_BYTES};
pub use lease::Lease;
pub use once::{run_streaming, run_to_end};
pub use pool::Pool;
pub use scratch::Scratch;
#[cfg(unix)]
pub use unix::create_named_pipe;

static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);

/// Lets this program run outside agents and commands. Call it first thing in `main`, unless that
/// calls [`main`](crate::main), which does so itself.
///
/// A fresh start of this same binary removes temporary files after a kill, and on Unix another
/// watches over each child. In such a process, this function does that work and never returns.
///
/// ```
/// ludometer::supervise_children();
/// let sorting = ludometer::Design::new("program").command(["sort", "words.txt"]);
/// ```
pub fn supervise_children() {
    #[cfg(unix)]
    if let Some(status) = unix::take_over() {
        std::process::exit(status);
    }
    if let Some(status) = scratch::take_over() {
        std::process::exit(status);
    }
    IS_SUPERVISED.store(true, Ordering::Relaxed);
}

/// Without supervision, a fresh start of this binary would run the user's `main` over again.
pub fn check_supervision() -> Result<()> {
    match IS_SUPERVISED.load(Ordering::Relaxed) {
        true => Ok(()),
        false => Err(Error::new(
            "to run other programs, call ludometer::supervise_children() first thing in main",
        )),
    }
}

/// Ends the supervisors that were kept for more programs, and removes the temporary folder.
pub fn dismiss_supervisors() {
    #[cfg(unix)]
    unix::dismiss_idle();
    scratch::dismiss_cleaner();
}

#[cfg(not(unix))]
pub fn create_named_pipe(_path: &std::path::Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Hold this lock while making a pipe or a socket, and while starting a process.
///
/// macOS sets close-on-exec on a new pipe in a second step. A process that another thread starts in
/// between would inherit the pipe and keep it open, so that a finished trial seemed to hang.
fn spawn_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn this_binary() -> io::Result<PathBuf> {
    // Linux's link still works after a rebuild has replaced the file in the middle of a run.
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}
