//! The Unix calls that the standard library lacks. All of this module's callers are safe code.

use std::io;
use std::os::fd::{FromRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// `getrusage` counts bytes on macOS and kibibytes elsewhere.
const RSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// Waits until one of `readers` can be read or `writer` can be written, and says which readers can.
pub fn poll(readers: [Option<RawFd>; 2], writer: Option<RawFd>, patience: Duration) -> [bool; 2] {
    let watch =
        |fd: Option<RawFd>, events| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 };
    let mut watched = [
        watch(readers[0], libc::POLLIN),
        watch(readers[1], libc::POLLIN),
        watch(writer, libc::POLLOUT),
    ];
    // SAFETY: the pointer and the length describe `watched`. A failed call leaves nothing ready.
    unsafe { libc::poll(watched.as_mut_ptr(), 3, patience.as_millis() as i32 + 1) };
    [watched[0].revents != 0, watched[1].revents != 0]
}

pub fn never_block(fd: RawFd) {
    // SAFETY: sets a flag, and touches no memory.
    unsafe { libc::fcntl(fd, libc::F_SETFL, libc::O_NONBLOCK) };
}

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

/// Kills a process, or for a negative `target` a process group.
pub fn kill(target: i32) {
    // SAFETY: touches no memory.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Waits for a child. Gives its status, its CPU seconds and its peak RSS in bytes.
pub fn reap(pid: i32) -> io::Result<(ExitStatus, f64, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(pid, &mut status, 0, &mut usage) == -1 {
            return Err(io::Error::last_os_error());
        }
        usage
    };
    let micros = |time: libc::timeval| time.tv_sec as f64 * 1e6 + time.tv_usec as f64;
    let cpu = (micros(usage.ru_utime) + micros(usage.ru_stime)) / 1e6;
    Ok((ExitStatus::from_raw(status), cpu, usage.ru_maxrss as u64 * RSS_UNIT))
}

/// On Linux, makes this process the parent of any descendant whose own parent dies.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: sets a flag, and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1)
    };
}
