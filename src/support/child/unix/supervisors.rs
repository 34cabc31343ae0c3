//! The harness's handles on its supervisors. Starting a supervisor costs more than running many
//! programs does, so an idle one is kept for the next program.

use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::super::command::{Command, Usage};
use super::super::spawn::{spawn_lock, this_binary};
use super::launch::{self, Streams};
use super::supervisor::SUBCOMMAND;
use crate::support::interrupt;

/// The longest expected delay between the signals that stop the processes of one job.
const MAX_SIGNAL_DELAY: Duration = Duration::from_secs(1);
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(5);

static IDLE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

/// A handle on a supervisor process. Dropping it kills the program and all its descendants.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
}

/// Ends the supervisors that are not running a program.
pub fn stop_idle_supervisors() {
    idle().clear();
}

fn idle() -> MutexGuard<'static, Vec<Supervisor>> {
    IDLE.lock().expect("nothing panics while holding the list")
}

impl Supervisor {
    /// Starts `command` under an idle supervisor, or under a new one.
    pub fn launch(command: &Command, streams: &Streams) -> io::Result<Self> {
        let kept = idle().pop();
        let supervisor = kept.map_or_else(Self::start, Ok)?;
        launch::send(command, streams, &supervisor.socket).inspect_err(|_| await_own_signal())?;
        Ok(supervisor)
    }

    fn start() -> io::Result<Self> {
        let _lock = spawn_lock();
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = std::process::Command::new(this_binary()?);
        command
            .arg(SUBCOMMAND)
            .stdin(Stdio::piped())
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::null());
        // In its own process group, the supervisor survives a Ctrl-C for long enough to clean up.
        Ok(Self {
            process: command.process_group(0).spawn()?,
            socket,
        })
    }

    /// Kills the program unless it `has_ended`, and returns its usage once it and its descendants
    /// are gone.
    pub fn finish(mut self, has_ended: bool) -> Usage {
        if !has_ended {
            self.process.stdin = None;
        }
        let mut answer = String::new();
        let _ = BufReader::new(&self.socket).read_line(&mut answer);
        let Ok(usage) = serde_json::from_str::<Usage>(&answer) else {
            await_own_signal();
            return Usage {
                fault: Some(
                    "lost its supervisor, the ludometer process that started it".to_owned(),
                ),
                ..Usage::default()
            };
        };
        if usage.was_terminated {
            await_own_signal();
        }
        if has_ended {
            idle().push(self);
        }
        usage
    }
}

/// Waits briefly to see whether the harness is told to stop too, after one of its processes was.
///
/// A scheduler such as Slurm cancels a job by signalling its processes one at a time, and the harness
/// may be the last. Without this wait, the program's death would be stored as a crash or a lost game.
fn await_own_signal() {
    let start = Instant::now();
    while !interrupt::requested() && start.elapsed() < MAX_SIGNAL_DELAY {
        std::thread::sleep(SIGNAL_POLL_INTERVAL);
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.process.wait();
    }
}
