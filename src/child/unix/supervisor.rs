//! The small process that stands between the harness and a user's programs, one at a time.
//!
//! It is this same binary, started afresh. Being small, it passes on no peak RSS of its own. Its
//! standard output is a socket, which brings it each program and takes back how that went. Its
//! standard input is a lifeline: when the harness lets go of that, on purpose or by dying in any
//! way, it kills the program and everything that the program started.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::super::command::Usage;
use super::launch::{self, Launch};
use super::sys;

/// The one argument of a supervisor.
pub(super) const VERB: &str = "__supervise";

static CHARGE: Mutex<Charge> = Mutex::new(Charge { program: None, is_abandoned: false });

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
    while let Ok((Launch { words, folder, environment }, [input, output, errors])) =
        launch::receive(&socket)
    {
        // It holds the pipes until the answer is sent, so their end tells the harness to read that.
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(folder).envs(environment);
        command.stdin(input).stdout(output).stderr(errors);
        let usage = supervise(&mut command).unwrap_or_else(|error| Usage {
            fault: Some(format!("could not start {:?}: {error}", words[0])),
            ..Usage::default()
        });
        socket.write_all(format!("{}\n", serde_json::to_string(&usage)?).as_bytes())?;
    }
    Ok(())
}

fn supervise(command: &mut Command) -> io::Result<Usage> {
    sys::force_fork(command.process_group(0));
    let start = Instant::now();
    let pid = Pid::from_child(&command.spawn()?);
    Charge::update(|charge| charge.program = Some(pid));
    let ending = sys::reap(pid);
    let seconds = start.elapsed().as_secs_f64();
    Charge::get().program = None;
    let _ = kill_process_group(pid, Signal::KILL);
    kill_adopted();
    let (status, usage) = ending?;
    let fault = match (status.code(), status.signal()) {
        (Some(0), _) => None,
        (Some(code), _) => Some(format!("exited with status {code}")),
        (None, signal) => Some(format!("was killed by signal {}", signal.unwrap_or(0))),
    };
    Ok(Usage { fault, seconds, ..usage })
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
