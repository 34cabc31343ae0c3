//! Turns Ctrl-C and termination signals into a flag that long-running work can poll.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::support::console::note;
use crate::support::error::Exit;

/// How long work has to notice the flag before the process ends anyway. One trial can take hours.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Installs the signal handler. A signal sets the flag and, after [`GRACE_PERIOD`], prints
/// `exit_message` and ends the process.
#[cfg(feature = "cli")]
pub fn watch(exit_message: &'static str) {
    #[cfg(unix)]
    let was_ignoring_hangups = ignore_hangups();
    // This fails only where a handler is in place already, which then stays in charge of Ctrl-C.
    let _ = ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE_PERIOD);
        note!("\n{exit_message}");
        die();
    });
    // Under `nohup`, logging out must not stop the run.
    #[cfg(unix)]
    if was_ignoring_hangups {
        ignore_hangups();
    }
}

/// Ends the process by SIGINT, as an unhandled Ctrl-C would. Exiting with status 130 is not enough,
/// because a shell would then continue a loop around the program.
pub fn die() -> ! {
    #[cfg(unix)]
    // SAFETY: the default action runs none of our code.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_DFL);
        libc::raise(libc::SIGINT);
    }
    std::process::exit(Exit::Interrupted as i32)
}

/// Ignores SIGHUP, and returns whether it was already ignored.
#[cfg(unix)]
fn ignore_hangups() -> bool {
    // SAFETY: ignoring a signal runs no code and touches no memory.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

/// Whether a signal has asked the process to stop.
#[inline]
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
