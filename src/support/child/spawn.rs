//! What every module needs in order to start a process.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Hold this lock while making a pipe or a socket, and while starting a process.
///
/// macOS sets close-on-exec on a new pipe in a second step. A process that another thread starts in
/// between would inherit the pipe and keep it open, so that a finished trial seemed to hang.
pub(super) fn spawn_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The path by which to start another copy of this executable.
pub(super) fn this_binary() -> io::Result<PathBuf> {
    // Linux's link still works after a rebuild has replaced the file in the middle of a run.
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}
