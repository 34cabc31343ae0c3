//! Ctrl-C and termination, turned into a flag that long work can look at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::support::console::note;
use crate::support::error::Exit;

/// How long work has to notice the flag. One trial can take hours, and nothing waits for that.
const GRACE: Duration = Duration::from_secs(1);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal sets the flag, and only a moment later ends the process with a `farewell`.
pub fn watch(farewell: &'static str) {
    #[cfg(unix)]
    let was_ignoring_hangups = ignore_hangups();
    // This fails only where a handler is in place already, which then stays in charge of Ctrl-C.
    let _ = ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        note!("\n{farewell}");
        die();
    });
    // Under `nohup`, logging out must not stop the run.
    #[cfg(unix)]
    if was_ignoring_hangups {
        ignore_hangups();
    }
}

/// Ends the process as Ctrl-C would have. A shell reports 130 either way, but goes on with a loop
/// around a program that only exits with that.
pub fn die() -> ! {
    #[cfg(unix)]
    // SAFETY: the default action runs none of our code.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_DFL);
        libc::raise(libc::SIGINT);
    }
    std::process::exit(Exit::Interrupted as i32)
}

/// Says whether they were ignored before.
#[cfg(unix)]
fn ignore_hangups() -> bool {
    // SAFETY: ignoring a signal runs no code and touches no memory.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[inline]
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
