//! A running program on Unix: pipes that are polled, and a supervisor that cleans up.

mod launch;
mod supervisor;
mod supervisors;
mod sys;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, ioctl_fionread};

use super::command::{CHUNK_BYTES, Command, Usage};
use super::spawn::spawn_lock;
pub use supervisor::run_if_requested;
use supervisors::Supervisor;
pub use supervisors::stop_idle_supervisors;
pub use sys::create_named_pipe;

/// A running program and its pipes. Dropping it kills the program and all its descendants.
pub struct OsProcess {
    /// The program's supervisor, or `None` once the program has been stopped.
    supervisor: Option<Supervisor>,
    stdin: Option<PipeWriter>,
    /// A copy of the program's end of `stdin`. Only that end tells on every Unix how much is unread.
    tracked_input: Option<OwnedFd>,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    chunk: Vec<u8>,
}

impl OsProcess {
    pub fn start(command: &Command) -> io::Result<Self> {
        let (input, stdin): (OwnedFd, _) = match &command.input {
            Some(path) => (File::open(path)?.into(), None),
            None => pipe().map(|(theirs, ours)| (theirs.into(), Some(ours)))?,
        };
        let (stdout, output) = pipe()?;
        let (stderr, errors) = pipe()?;
        if let Some(pipe) = &stdin {
            ioctl_fionbio(pipe, true)?;
        }
        let tracked_input = command
            .tracks_input
            .then(|| input.try_clone())
            .transpose()?;
        Ok(Self {
            supervisor: Some(Supervisor::launch(
                command,
                &[input, output.into(), errors.into()],
            )?),
            stdin,
            tracked_input,
            stdout: Some(stdout),
            stderr: Some(stderr),
            chunk: vec![0; CHUNK_BYTES],
        })
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Sends as much of `unsent` as the pipe accepts without blocking, and leaves the rest in it.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        if !unsent.is_empty()
            && let Some(stdin) = &mut self.stdin
        {
            match stdin.write(unsent) {
                Ok(sent) => *unsent = &unsent[sent..],
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.close_input(),
                Err(_) => {}
            }
        }
    }

    /// Whether the program has yet to read some of its input, or `None` if that is not tracked.
    pub fn has_unread_input(&self) -> Option<bool> {
        Some(ioctl_fionread(self.tracked_input.as_ref()?).ok()? > 0)
    }

    pub fn has_ended(&self) -> bool {
        self.stdout.is_none() && self.stderr.is_none()
    }

    /// Waits up to `limit` for standard output or standard error, and appends what arrives to the
    /// two buffers. If `has_unsent` is set, it also returns when the program may accept more input.
    pub fn read(&mut self, has_unsent: bool, limit: Duration, [output, errors]: [&mut Vec<u8>; 2]) {
        let Self {
            stdin,
            stdout,
            stderr,
            chunk,
            ..
        } = self;
        let readers = [
            stdout.as_ref().map(AsFd::as_fd),
            stderr.as_ref().map(AsFd::as_fd),
        ];
        let writer = if has_unsent {
            stdin.as_ref().map(AsFd::as_fd)
        } else {
            None
        };
        let [has_output, has_errors] = wait_for_pipes(readers, writer, limit);
        if has_output {
            read_some(stdout, chunk, output);
        }
        if has_errors {
            read_some(stderr, chunk, errors);
        }
    }

    /// Kills the program unless it has ended, waits until it and its descendants are gone, and
    /// appends its remaining standard error to `errors`.
    pub fn stop(&mut self, errors: &mut Vec<u8>) -> Usage {
        let has_ended = self.has_ended();
        let usage = self
            .supervisor
            .take()
            .map(|supervisor| supervisor.finish(has_ended));
        if let Some(mut stderr) = self.stderr.take()
            && ioctl_fionbio(&stderr, true).is_ok()
        {
            let _ = stderr.read_to_end(errors);
        }
        usage.unwrap_or_default()
    }
}

fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let _lock = spawn_lock();
    io::pipe()
}

/// Waits until one of `readers` can be read or `writer` can be written, and says which readers can.
fn wait_for_pipes(
    readers: [Option<BorrowedFd>; 2],
    writer: Option<BorrowedFd>,
    limit: Duration,
) -> [bool; 2] {
    let reading = readers
        .iter()
        .flatten()
        .map(|pipe| PollFd::new(pipe, PollFlags::IN));
    let writing = writer.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT));
    let mut watched: Vec<PollFd> = reading.chain(writing).collect();
    // A call that a signal cuts short leaves nothing ready.
    let _ = poll(&mut watched, Timespec::try_from(limit).ok().as_ref());
    let mut ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
    readers.map(|pipe| pipe.is_some() && ready.next() == Some(true))
}

/// Appends one chunk from `pipe` to `into`. Closes the pipe at end of file or on an error.
fn read_some(pipe: &mut Option<impl Read>, chunk: &mut [u8], into: &mut Vec<u8>) {
    match pipe.as_mut().map(|pipe| pipe.read(chunk)) {
        Some(Ok(read @ 1..)) => into.extend_from_slice(&chunk[..read]),
        Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}
