//! Wrappers for the Unix calls that have no safe form in the standard library or rustix.

use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};

use rustix::process::Pid;

use super::super::command::Usage;

/// `getrusage` counts bytes on macOS and kibibytes elsewhere.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Makes `command` really fork. A child that borrows its parent's memory until exec, as by default,
/// is charged with the parent's peak RSS; a forked one only with the few pages that were written.
pub fn force_fork(command: &mut Command) {
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) };
}

pub fn create_named_pipe(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: `path` is a live string that ends in a null byte.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Waits for a child to end, and returns its status and resource usage.
pub fn reap(pid: Pid) -> io::Result<(ExitStatus, Usage)> {
    let mut was_stopped = false;
    let (status, usage) = loop {
        match wait(pid)? {
            (status, _) if status.stopped_signal().is_some() => was_stopped = true,
            ending => break ending,
        }
    };
    let micros = |time: libc::timeval| time.tv_sec as f64 * 1e6 + time.tv_usec as f64;
    let cpu_seconds = (micros(usage.ru_utime) + micros(usage.ru_stime)) / 1e6;
    let kernel_seconds = micros(usage.ru_stime) / 1e6;
    let peak_bytes = usage.ru_maxrss as u64 * RSS_UNIT;
    Ok((
        status,
        Usage {
            was_stopped,
            cpu_seconds,
            kernel_seconds,
            peak_bytes,
            ..Usage::default()
        },
    ))
}

/// Waits until the child ends or is suspended.
fn wait(pid: Pid) -> io::Result<(ExitStatus, libc::rusage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        match libc::wait4(pid.as_raw_pid(), &mut status, libc::WUNTRACED, &mut usage) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok((ExitStatus::from_raw(status), usage)),
        }
    }
}
