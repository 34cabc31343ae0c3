//! The Unix calls that neither the standard library nor rustix makes safe.

use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::process::Pid;

/// `getrusage` counts bytes on macOS and kibibytes elsewhere.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Lets the process that `command` starts, and no other, inherit `fd`.
pub fn hand_down(command: &mut Command, fd: RawFd) {
    // SAFETY: `fcntl` is safe to call between fork and exec.
    unsafe {
        command.pre_exec(move || match libc::fcntl(fd, libc::F_SETFD, 0) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        })
    };
}

/// Takes over a socket that was handed down, and keeps it from this process's own children.
pub fn inherit(fd: RawFd) -> Option<UnixStream> {
    // SAFETY: `fcntl` succeeds only on an open descriptor, and nothing else here has opened one.
    unsafe {
        (fd > 2 && libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) == 0)
            .then(|| UnixStream::from_raw_fd(fd))
    }
}

/// Makes `command` really fork. A child that borrows its parent's memory until exec, as by default,
/// is charged with the parent's peak RSS; a forked one only with the few pages that were written.
pub fn force_fork(command: &mut Command) {
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) };
}

/// Waits for a child. Gives its status, its CPU seconds and its peak RSS in bytes.
pub fn reap(pid: Pid) -> io::Result<(ExitStatus, f64, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) == -1 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let micros = |time: libc::timeval| time.tv_sec as f64 * 1e6 + time.tv_usec as f64;
    let cpu = (micros(usage.ru_utime) + micros(usage.ru_stime)) / 1e6;
    Ok((ExitStatus::from_raw(status), cpu, usage.ru_maxrss as u64 * RSS_UNIT))
}
