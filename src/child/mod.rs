//! A user's program as a child process: lines, deadlines, resource use and clean-up.

mod command;
mod lease;
mod log;
mod once;
mod pool;
mod process;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
pub use command::{Command, MAX_LINE_BYTES};
pub use lease::Lease;
pub use once::run_to_end;
pub use pool::Pool;

static IS_SUPERVISED: AtomicBool = AtomicBool::new(false);

/// Lets this program run outside agents and commands. Call it first thing in `main`, unless that
/// calls [`main`](crate::main), which does so itself.
///
/// On Unix, each child is watched over by a fresh start of this same binary. In such a process, this
/// function does that work and never returns.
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

/// Ends the supervisors that were kept for more programs.
pub fn dismiss_supervisors() {
    #[cfg(unix)]
    unix::dismiss_idle();
}
