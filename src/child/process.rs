//! One running program: moving bytes through its pipes without ever blocking past a deadline.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::command::{Command, NoOutput, Usage};
use super::{supervisor, sys};
use crate::error::{Error, Result};
use crate::{input, interrupt};

/// How much of the end of its standard error a failure quotes.
const KEPT_ERROR_BYTES: usize = 2000;
/// How long a wait may go without looking for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);
const CHUNK_BYTES: usize = 16 << 10;

/// Dropping it kills the program and all that it started.
pub struct Process {
    supervisor: Child,
    lifeline: UnixStream,
    /// Standard output that the owner has not yet taken.
    pub output: Vec<u8>,
    errors: Vec<u8>,
    chunk: Vec<u8>,
}

impl Process {
    pub fn start(command: &Command) -> Result<Self> {
        let start = || {
            let (lifeline, theirs) = UnixStream::pair()?;
            let mut supervisor = std::process::Command::new(this_binary()?);
            supervisor.arg(supervisor::VERB).arg(theirs.as_raw_fd().to_string());
            supervisor.args(&command.words).current_dir(&command.folder);
            supervisor.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
            sys::hand_down(supervisor.process_group(0), theirs.as_raw_fd());
            let supervisor = supervisor.spawn()?;
            supervisor.stdin.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
            io::Result::Ok((supervisor, lifeline))
        };
        let (supervisor, lifeline) =
            start().map_err(|error| Error::failure(format!("cannot start a process: {error}")))?;
        let chunk = vec![0; CHUNK_BYTES];
        Ok(Self { supervisor, lifeline, output: Vec::new(), errors: Vec::new(), chunk })
    }

    pub fn close_input(&mut self) {
        self.supervisor.stdin = None;
    }

    /// Sends what it can of `unsent`, then waits a little for something to read.
    pub fn pump(&mut self, unsent: &mut &[u8], deadline: Instant) -> Result<(), NoOutput> {
        self.send(unsent);
        let Child { stdin, stdout, stderr, .. } = &mut self.supervisor;
        let readers = [stdout.as_ref().map(AsFd::as_fd), stderr.as_ref().map(AsFd::as_fd)];
        if readers.iter().all(Option::is_none) {
            return Err(NoOutput::Ended);
        }
        if interrupt::requested() {
            return Err(NoOutput::Interrupted);
        }
        let left = deadline.checked_duration_since(Instant::now()).ok_or(NoOutput::TimedOut)?;
        let writer = stdin.as_ref().filter(|_| !unsent.is_empty()).map(AsFd::as_fd);
        let [has_output, has_errors] = wait_for_pipes(readers, writer, left.min(GLANCE));
        if has_output {
            read_some(stdout, &mut self.chunk, &mut self.output);
        }
        if has_errors {
            read_some(stderr, &mut self.chunk, &mut self.errors);
            self.errors.drain(..self.errors.len().saturating_sub(KEPT_ERROR_BYTES));
        }
        Ok(())
    }

    /// Sends as much as the pipe takes now.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        if let Some(stdin) = self.supervisor.stdin.as_mut().filter(|_| !unsent.is_empty()) {
            match stdin.write(unsent) {
                Ok(sent) => *unsent = &unsent[sent..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.close_input(),
                Err(_) => {}
            }
        }
    }

    /// Kills the program unless it has ended, and waits until nothing of it is left.
    pub fn stop(&mut self) -> Usage {
        let _ = self.lifeline.shutdown(Shutdown::Write);
        let _ = self.supervisor.wait();
        if let Some(mut stderr) = self.supervisor.stderr.take()
            && ioctl_fionbio(&stderr, true).is_ok()
        {
            let _ = stderr.read_to_end(&mut self.errors);
        }
        serde_json::from_reader(io::BufReader::new(&self.lifeline)).unwrap_or_else(|_| Usage {
            fault: Some("lost its supervisor".to_owned()),
            ..Usage::default()
        })
    }

    /// The end of its standard error, worded to follow a sentence.
    pub fn last_words(&self) -> String {
        let start = self.errors.len().saturating_sub(KEPT_ERROR_BYTES);
        match input::decode(&self.errors[start..]).trim() {
            "" => String::new(),
            words => format!("; its standard error ends:\n{words}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Waits until one of `readers` can be read or `writer` can be written, and says which readers can.
fn wait_for_pipes(
    readers: [Option<BorrowedFd>; 2],
    writer: Option<BorrowedFd>,
    limit: Duration,
) -> [bool; 2] {
    let reading = readers.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN));
    let writing = writer.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT));
    let mut watched: Vec<PollFd> = reading.chain(writing).collect();
    // A call that a signal cuts short leaves nothing ready.
    let _ = poll(&mut watched, Timespec::try_from(limit).ok().as_ref());
    let mut ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
    readers.map(|pipe| pipe.is_some() && ready.next() == Some(true))
}

/// Forgets the pipe at its end.
fn read_some(pipe: &mut Option<impl Read>, chunk: &mut [u8], into: &mut Vec<u8>) {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(read @ 1..)) => into.extend_from_slice(&chunk[..read]),
        Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}

fn this_binary() -> io::Result<PathBuf> {
    // Linux's link still works after a rebuild has replaced the file in the middle of a run.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
