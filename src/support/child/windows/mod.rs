//! A running program on Windows: a job that cleans up, and a thread for each pipe, since pipes
//! cannot be polled there.

mod job;

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use super::command::{CHUNK_BYTES, Command, Usage};
use job::JobObject;

/// The number of chunks that may wait for a pipe's thread before the sender has to wait.
const MAX_QUEUED_CHUNKS: usize = 16;
/// How soon to retry sending input to a program whose queue is full.
const INPUT_RETRY_INTERVAL: Duration = Duration::from_millis(1);
/// How long to wait for a killed program's pipes to close.
const PIPE_CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

/// A message from one of the threads that watch the program.
enum ProcessEvent {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Exit(Usage),
}

/// A running program and its pipes. Dropping it kills the program and all its descendants.
pub struct OsProcess {
    job: Arc<JobObject>,
    stdin: Option<SyncSender<Vec<u8>>>,
    /// The messages from the watching threads, or `None` once the program has exited and its pipes
    /// are empty.
    events: Option<Receiver<ProcessEvent>>,
    usage: Usage,
}

impl OsProcess {
    pub fn start(command: &Command) -> io::Result<Self> {
        let Command {
            words,
            folder,
            environment,
            unset_variables,
            input,
            ..
        } = command;
        // Windows itself would search from the harness's folder, and would not find scripts.
        let program = which::which_in(&words[0], std::env::var_os("PATH"), folder);
        let mut launch = std::process::Command::new(program.unwrap_or(folder.join(&words[0])));
        launch
            .args(&words[1..])
            .current_dir(folder)
            .envs(environment.iter().cloned());
        for name in unset_variables {
            launch.env_remove(name);
        }
        let input = input.as_ref().map(File::open).transpose()?;
        launch
            .stdin(input.map_or_else(Stdio::piped, Stdio::from))
            .stdout(Stdio::piped());
        let job = Arc::new(JobObject::new()?);
        let (mut child, start) = job
            .spawn(launch.stderr(Stdio::piped()))
            .map_err(|error| io::Error::other(format!("{:?}: {error}", words[0])))?;

        let (sender, events) = mpsc::sync_channel(MAX_QUEUED_CHUNKS);
        forward(child.stdout.take(), ProcessEvent::Output, sender.clone());
        forward(child.stderr.take(), ProcessEvent::Errors, sender.clone());
        let stdin = child.stdin.take().map(|mut pipe| {
            let (sender, chunks) = mpsc::sync_channel::<Vec<u8>>(MAX_QUEUED_CHUNKS);
            thread::spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)));
            sender
        });
        let waiter_job = job.clone();
        thread::spawn(move || {
            let fault = match child.wait().map(|status| status.code().unwrap_or(-1)) {
                Ok(0) => None,
                Ok(code @ 1..) => Some(format!("exited with status {code}")),
                Ok(code) => Some(format!("crashed with status {code:#X}")),
                Err(error) => Some(format!("could not be waited for: {error}")),
            };
            let usage = Usage {
                fault,
                seconds: start.elapsed().as_secs_f64(),
                ..waiter_job.usage()
            };
            waiter_job.kill();
            sender.send(ProcessEvent::Exit(usage)).is_ok()
        });
        Ok(Self {
            job,
            stdin,
            events: Some(events),
            usage: Usage::default(),
        })
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Sends all of `unsent`, or nothing if the program is far behind in reading its input.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        if !unsent.is_empty()
            && let Some(stdin) = &self.stdin
        {
            match stdin.try_send(unsent.to_vec()) {
                Ok(()) => *unsent = &[],
                Err(TrySendError::Disconnected(_)) => self.close_input(),
                Err(TrySendError::Full(_)) => {}
            }
        }
    }

    /// Windows does not say whether the program has read its input.
    pub fn has_unread_input(&self) -> Option<bool> {
        None
    }

    pub fn has_ended(&self) -> bool {
        self.events.is_none()
    }

    /// Waits up to `limit` for standard output or standard error, and appends what arrives to the
    /// two buffers. If `has_unsent` is set, it also returns when the program may accept more input.
    pub fn read(&mut self, has_unsent: bool, limit: Duration, into: [&mut Vec<u8>; 2]) {
        self.take_event(
            if has_unsent {
                INPUT_RETRY_INTERVAL
            } else {
                limit
            },
            into,
        );
    }

    /// Waits up to `limit` for one event and handles it. Returns whether there was one.
    fn take_event(&mut self, limit: Duration, [output, errors]: [&mut Vec<u8>; 2]) -> bool {
        match self
            .events
            .as_ref()
            .map(|events| events.recv_timeout(limit))
        {
            Some(Ok(ProcessEvent::Output(bytes))) => output.extend(bytes),
            Some(Ok(ProcessEvent::Errors(bytes))) => errors.extend(bytes),
            Some(Ok(ProcessEvent::Exit(usage))) => self.usage = usage,
            Some(Err(RecvTimeoutError::Disconnected)) => self.events = None,
            Some(Err(RecvTimeoutError::Timeout)) | None => return false,
        }
        true
    }

    /// Kills the program unless it has ended, waits until it and its descendants are gone, and
    /// appends its remaining standard error to `errors`.
    pub fn stop(&mut self, errors: &mut Vec<u8>) -> Usage {
        self.job.kill();
        while self.take_event(PIPE_CLOSE_TIMEOUT, [&mut Vec::new(), errors]) {}
        std::mem::take(&mut self.usage)
    }
}

impl Drop for OsProcess {
    fn drop(&mut self) {
        self.job.kill();
    }
}

/// Starts a thread that sends each chunk from `pipe` to the channel `to`.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> ProcessEvent,
    to: SyncSender<ProcessEvent>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        while let Ok(read @ 1..) = pipe.read(&mut chunk)
            && to.send(event(chunk[..read].to_vec())).is_ok()
        {}
    });
}
