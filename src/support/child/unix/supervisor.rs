//! The supervisor: a small process that runs a user's programs for the harness, one at a time.
//!
//! The supervisor is another copy of this binary. It is small, so its children inherit no large
//! peak RSS. Its standard output is a socket, on which it receives each program and reports the
//! result. Its standard input is a pipe that the harness only holds open. When that closes, on
//! purpose or because the harness died, the supervisor kills the program and all its descendants.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

use super::super::command::Usage;
use super::launch::{self, LaunchRequest};
use super::sys;

/// The one argument of a supervisor.
pub(super) const SUBCOMMAND: &str = "__supervise";

/// How often the supervisor checks whether the processes in their grace period have ended.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

static STATE: Mutex<SupervisorState> = Mutex::new(SupervisorState {
    program: None,
    is_abandoned: false,
});

/// The state shared between the main thread and the thread that watches standard input.
struct SupervisorState {
    /// The program that is running now.
    program: Option<Pid>,
    /// Whether the harness has closed the supervisor's standard input.
    is_abandoned: bool,
}

impl SupervisorState {
    fn get() -> MutexGuard<'static, Self> {
        STATE.lock().expect("killing does not panic")
    }

    /// Applies `change`, and then kills the program if the harness has abandoned it.
    fn update(change: impl FnOnce(&mut Self)) {
        let mut state = Self::get();
        change(&mut state);
        if state.is_abandoned
            && let Some(pid) = state.program
        {
            let _ = kill_process_group(pid, Signal::KILL);
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Runs as a supervisor if this process was started as one, and returns the exit status.
pub fn run_if_requested() -> Option<i32> {
    if std::env::args_os().nth(1)? != SUBCOMMAND {
        return None;
    }
    Some(serve().is_err().into())
}

/// Runs the programs that the harness sends, until it closes the socket.
fn serve() -> io::Result<()> {
    let mut socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    // This process becomes the parent of any descendant whose own parent dies.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    std::thread::spawn(|| {
        // Nothing is ever sent, so this returns when the harness closes the pipe.
        let _ = io::stdin().read(&mut [0]);
        SupervisorState::update(|state| state.is_abandoned = true);
    });
    while let Ok((launch, [input, output, errors])) = launch::receive(&socket) {
        let LaunchRequest {
            words,
            folder,
            environment,
            unset_variables,
            grace_period,
        } = launch;
        // `command` keeps the pipes open until the result has been sent, so their closing tells the
        // harness that the result is ready.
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

/// Runs one program to its end, kills whatever it left running, and returns their combined usage.
fn supervise(command: &mut Command, grace_period: Duration) -> io::Result<Usage> {
    sys::force_fork(command.process_group(0));
    let start = Instant::now();
    let pid = Pid::from_child(&command.spawn()?);
    SupervisorState::update(|state| state.program = Some(pid));
    let ending = sys::reap(pid);
    let seconds = start.elapsed().as_secs_f64();
    SupervisorState::get().program = None;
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
        was_terminated: was_terminated(status),
        seconds,
        ..usage
    })
}

/// Whether a program ended by SIGHUP, SIGINT or SIGTERM. A shell or a JVM reports such an end by
/// exiting with 128 plus the signal's number.
fn was_terminated(status: ExitStatus) -> bool {
    [libc::SIGHUP, libc::SIGINT, libc::SIGTERM]
        .into_iter()
        .any(|signal| status.signal() == Some(signal) || status.code() == Some(128 + signal))
}

/// Sends SIGTERM to the descendants that outlive the program, and waits up to `grace_period` for
/// them to end.
fn terminate_adopted(grace_period: Duration) {
    let start = Instant::now();
    let mut signalled = HashSet::new();
    while start.elapsed() < grace_period && !SupervisorState::get().is_abandoned {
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

/// Kills the descendants that outlive the program, even outside its process group, and returns
/// their usage.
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
