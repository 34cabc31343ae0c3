//! The harness's end of each supervisor. Starting one costs more than many a program does, so one
//! whose program has ended is kept for the next.

use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard};

use super::super::command::{Command, Usage};
use super::super::{spawn_lock, this_binary};
use super::launch::{self, Streams};
use super::supervisor::VERB;

static IDLE: Mutex<Vec<Supervisor>> = Mutex::new(Vec::new());

/// Dropping it kills its program and all that that started.
pub struct Supervisor {
    process: Child,
    socket: UnixStream,
}

/// Ends those that have no program.
pub fn dismiss_idle() {
    idle().clear();
}

fn idle() -> MutexGuard<'static, Vec<Supervisor>> {
    IDLE.lock().expect("nothing panics while holding the list")
}

impl Supervisor {
    pub fn launch(command: &Command, streams: &Streams) -> io::Result<Self> {
        let kept = idle().pop();
        let supervisor = kept.map_or_else(Self::start, Ok)?;
        launch::send(command, streams, &supervisor.socket)?;
        Ok(supervisor)
    }

    fn start() -> io::Result<Self> {
        let _lock = spawn_lock();
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = std::process::Command::new(this_binary()?);
        command
            .arg(VERB)
            .stdin(Stdio::piped())
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::null());
        // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
        Ok(Self {
            process: command.process_group(0).spawn()?,
            socket,
        })
    }

    /// Kills the program unless it `has_ended`, and waits until nothing of it is left.
    pub fn finish(mut self, has_ended: bool) -> Usage {
        if !has_ended {
            self.process.stdin = None;
        }
        let mut answer = String::new();
        let _ = BufReader::new(&self.socket).read_line(&mut answer);
        let Ok(usage) = serde_json::from_str(&answer) else {
            return Usage {
                fault: Some("lost its supervisor".to_owned()),
                ..Usage::default()
            };
        };
        if has_ended {
            idle().push(self);
        }
        usage
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.process.wait();
    }
}
