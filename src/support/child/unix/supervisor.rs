//! The small process that stands between the harness and a user's programs, one at a time.
//!
//! It is this same binary, started afresh. Being small, it passes on no peak RSS of its own. Its
//! standard output is a socket, which brings it each program and takes back how that went. Its
//! standard input is a lifeline: when the harness lets go of that, on purpose or by dying in any
//! way, it kills the program and everything that the program started.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::super::command::Usage;
use super::launch::{self, Launch};
use super::sys;

/// The one argument of a supervisor.
pub(super) const VERB: &str = "__supervise";

/// How often the supervisor looks whether the processes in their grace period have ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

static CHARGE: Mutex<Charge> = Mutex::new(Charge {
    program: None,
    is_abandoned: false,
});

struct Charge {
    program: Option<Pid>,
    /// The harness has let go of the lifeline.
    is_abandoned: bool,
}

impl Charge {
    fn get() -> MutexGuard<'static, Self> {
        CHARGE.lock().expect("killing does not panic")
    }

    /// Makes a change, and kills the program if it has been abandoned.
    fn update(change: impl FnOnce(&mut Self)) {
        let mut charge = Self::get();
        change(&mut charge);
        if let Some(pid) = charge.program.filter(|_| charge.is_abandoned) {
            let _ = kill_process_group(pid, Signal::KILL);
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Does a supervisor's work, if this process was started as one, and gives its exit status.
pub fn take_over() -> Option<i32> {
    std::env::args_os().nth(1).filter(|verb| verb == VERB)?;
    Some(serve().is_err().into())
}

fn serve() -> io::Result<()> {
    let mut socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    // This process becomes the parent of any descendant whose own parent dies.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    std::thread::spawn(|| {
        // Nothing is ever sent, so this returns when the harness lets go.
        let _ = io::stdin().read(&mut [0]);
        Charge::update(|charge| charge.is_abandoned = true);
    });
    while let Ok((launch, [input, output, errors])) = launch::receive(&socket) {
        let Launch {
            words,
            folder,
            environment,
            unset_variables,
            grace_period,
        } = launch;
        // It holds the pipes until the answer is sent, so their end tells the harness to read that.
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(folder)
            .envs(environment);
        for name in unset_variables {
            command.env_remove(name);
        }
        command.stdin(input).stdout(output).stderr(errors);
        let usage = supervise(&mut command, grace_period).unwrap_or_else(|error| Usage {
            fault: Some(format!("could not start {:?}: {error}", words[0])),
            ..Usage::default()
        });
        socket.write_all(format!("{}\n", serde_json::to_string(&usage)?).as_bytes())?;
    }
    Ok(())
}

fn supervise(command: &mut Command, grace_period: Duration) -> io::Result<Usage> {
    sys::force_fork(command.process_group(0));
    let start = Instant::now();
    let pid = Pid::from_child(&command.spawn()?);
    Charge::update(|charge| charge.program = Some(pid));
    let ending = sys::reap(pid);
    let seconds = start.elapsed().as_secs_f64();
    Charge::get().program = None;
    terminate_adopted(grace_period);
    let _ = kill_process_group(pid, Signal::KILL);
    let adopted = kill_adopted();
    let (status, mut usage) = ending?;
    // The system adds a process's usage to its parent's only if the parent waits for it.
    for other in adopted {
        usage.cpu_seconds += other.cpu_seconds;
        usage.kernel_seconds += other.kernel_seconds;
        usage.peak_bytes = usage.peak_bytes.max(other.peak_bytes);
    }
    let fault = match (status.code(), status.signal()) {
        (Some(0), _) => None,
        (Some(code), _) => Some(format!("exited with status {code}")),
        (None, signal) => Some(format!("was killed by signal {}", signal.unwrap_or(0))),
    };
    Ok(Usage {
        fault,
        seconds,
        ..usage
    })
}

/// Sends SIGTERM to the descendants that outlive the program, and waits up to `grace_period` for
/// them to end.
fn terminate_adopted(grace_period: Duration) {
    let (start, mut signalled) = (Instant::now(), HashSet::new());
    while start.elapsed() < grace_period && !Charge::get().is_abandoned {
        let children = adopted();
        if children.is_empty() {
            return;
        }
        for pid in children {
            if signalled.insert(pid) {
                let _ = kill_process(pid, Signal::TERM);
            }
            let _ = waitpid(Some(pid), WaitOptions::NOHANG);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Kills the descendants that outlive the program, even outside its process group. Gives their usage.
fn kill_adopted() -> Vec<Usage> {
    let mut usages = Vec::new();
    while let children @ [_, ..] = &adopted()[..] {
        for &pid in children {
            let _ = kill_process(pid, Signal::KILL);
            let Ok((_, usage)) = sys::reap(pid) else {
                return usages;
            };
            usages.push(usage);
        }
    }
    usages
}

/// The descendants of the program whose own parents have ended. Only Linux lists them.
fn adopted() -> Vec<Pid> {
    let list = format!("/proc/self/task/{}/children", std::process::id());
    let children = std::fs::read_to_string(list).unwrap_or_default();
    children
        .split_whitespace()
        .filter_map(|pid| Pid::from_raw(pid.parse().ok()?))
        .collect()
}
