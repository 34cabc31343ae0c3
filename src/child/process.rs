//! One running program: moving bytes through its pipes without ever blocking past a deadline.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::command::{Command, NoOutput, Usage};
use super::log::LogWriter;
use super::supervisors::Supervisor;
use crate::error::{Error, Result};
use crate::measure::pauses::Countdown;
use crate::{input, interrupt};

/// How much of the end of its standard error a failure quotes.
const KEPT_ERROR_BYTES: usize = 2000;
/// How long a wait may go without looking for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);
const CHUNK_BYTES: usize = 16 << 10;

/// Dropping it kills the program and all that it started.
pub struct Process {
    /// `None` once it has been stopped.
    supervisor: Option<Supervisor>,
    stdin: Option<PipeWriter>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    /// Standard output that the owner has not yet taken.
    pub output: Vec<u8>,
    errors: Vec<u8>,
    /// Where all of its standard error goes.
    pub log: Option<LogWriter>,
    chunk: Vec<u8>,
}

impl Process {
    pub fn start(command: &Command) -> Result<Self> {
        Self::launch(command)
            .map_err(|error| Error::failure(format!("cannot start a process: {error}")))
    }

    fn launch(command: &Command) -> io::Result<Self> {
        let (input, stdin) = match &command.input {
            Some(path) => (File::open(path)?.into(), None),
            None => io::pipe().map(|(theirs, ours)| (theirs.into(), Some(ours)))?,
        };
        let (stdout, output) = match &command.output {
            Some(path) => (None, File::create(path)?.into()),
            None => io::pipe().map(|(ours, theirs)| (Some(ours), theirs.into()))?,
        };
        let (stderr, errors) = io::pipe()?;
        stdin.iter().try_for_each(|pipe| ioctl_fionbio(pipe, true))?;
        Ok(Self {
            supervisor: Some(Supervisor::launch(command, &[input, output, errors.into()])?),
            stdin,
            stdout,
            stderr: Some(stderr),
            output: Vec::new(),
            errors: Vec::new(),
            log: None,
            chunk: vec![0; CHUNK_BYTES],
        })
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Sends what it can of `unsent`, then waits a little for something to read.
    pub fn pump(&mut self, unsent: &mut &[u8], countdown: &mut Countdown) -> Result<(), NoOutput> {
        self.send(unsent);
        let Self { stdin, stdout, stderr, .. } = self;
        let readers = [stdout.as_ref().map(AsFd::as_fd), stderr.as_ref().map(AsFd::as_fd)];
        if readers.iter().all(Option::is_none) {
            return Err(NoOutput::Ended);
        }
        if interrupt::requested() {
            return Err(NoOutput::Interrupted);
        }
        let left = countdown.left().ok_or(NoOutput::TimedOut)?;
        let writer = stdin.as_ref().filter(|_| !unsent.is_empty()).map(AsFd::as_fd);
        let [has_output, has_errors] = wait_for_pipes(readers, writer, left.min(GLANCE));
        if has_output {
            read_some(stdout, &mut self.chunk, &mut self.output);
        }
        if has_errors {
            let known = self.errors.len();
            read_some(stderr, &mut self.chunk, &mut self.errors);
            self.log.iter_mut().for_each(|log| log.add(&self.errors[known..]));
            self.errors.drain(..self.errors.len().saturating_sub(KEPT_ERROR_BYTES));
        }
        Ok(())
    }

    /// Sends as much as the pipe takes now.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        if let Some(stdin) = self.stdin.as_mut().filter(|_| !unsent.is_empty()) {
            match stdin.write(unsent) {
                Ok(sent) => *unsent = &unsent[sent..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.close_input(),
                Err(_) => {}
            }
        }
    }

    /// Kills the program unless it has ended, and waits until nothing of it is left.
    pub fn stop(&mut self) -> Usage {
        let has_ended = self.stdout.is_none() && self.stderr.is_none();
        let usage = self.supervisor.take().map(|supervisor| supervisor.finish(has_ended));
        if let Some(mut stderr) = self.stderr.take()
            && ioctl_fionbio(&stderr, true).is_ok()
        {
            let known = self.errors.len();
            let _ = stderr.read_to_end(&mut self.errors);
            self.log.iter_mut().for_each(|log| log.add(&self.errors[known..]));
        }
        usage.unwrap_or_default()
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
