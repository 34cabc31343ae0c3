//! The small process that stands between the harness and a user's program.
//!
//! It is this same binary, started afresh. Being small, it passes on no peak RSS of its own. And it
//! holds one end of a socket, the lifeline: when the harness lets go of the other, on purpose or
//! by dying in any way, it kills the program and everything that the program started.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::command::Usage;
use super::sys;

/// The first argument of a supervisor. The lifeline's descriptor and the program's words follow.
pub(super) const VERB: &str = "__supervise";

/// Does a supervisor's work, if this process was started as one, and gives its exit status.
pub fn take_over() -> Option<i32> {
    let mut args = std::env::args_os().skip(1);
    args.next().filter(|verb| verb == VERB)?;
    let lifeline = sys::inherit(args.next()?.to_str()?.parse().ok()?)?;
    let program = args.next()?;
    let usage = supervise(&program, args, &lifeline).unwrap_or_else(|error| Usage {
        fault: Some(format!("could not start {program:?}: {error}")),
        ..Usage::default()
    });
    Some(serde_json::to_writer(&lifeline, &usage).is_err().into())
}

fn supervise(
    program: &OsString,
    args: impl Iterator<Item = OsString>,
    lifeline: &UnixStream,
) -> io::Result<Usage> {
    let mut lifeline = lifeline.try_clone()?;
    let mut command = Command::new(program);
    command.args(args).process_group(0);
    sys::force_fork(&mut command);
    // This process becomes the parent of any descendant whose own parent dies.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    let start = Instant::now();
    let pid = Pid::from_child(&command.spawn()?);
    std::thread::spawn(move || {
        // Nothing is ever sent, so this returns when the harness lets go.
        let _ = lifeline.read(&mut [0]);
        let _ = kill_process_group(pid, Signal::KILL);
        let _ = kill_process(pid, Signal::KILL);
    });
    let (status, cpu_seconds, peak_bytes) = sys::reap(pid)?;
    let seconds = start.elapsed().as_secs_f64();
    let _ = kill_process_group(pid, Signal::KILL);
    kill_adopted();
    let fault = match (status.code(), status.signal()) {
        (Some(0), _) => None,
        (Some(code), _) => Some(format!("exited with status {code}")),
        (None, signal) => Some(format!("was killed by signal {}", signal.unwrap_or(0))),
    };
    Ok(Usage { fault, seconds, cpu_seconds, peak_bytes })
}

/// Ends the descendants that left the program's process group. Only Linux lists them.
fn kill_adopted() {
    let list = format!("/proc/self/task/{}/children", std::process::id());
    while let Ok(children) = std::fs::read_to_string(&list)
        && let Some(pid) =
            children.split_whitespace().find_map(|pid| Pid::from_raw(pid.parse().ok()?))
    {
        let _ = kill_process(pid, Signal::KILL);
        if sys::reap(pid).is_err() {
            break;
        }
    }
}
