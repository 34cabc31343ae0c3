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
use job::Job;

/// Chunks on their way through a pipe's thread. Beyond this, whoever sends them has to wait.
const QUEUED: usize = 16;
const LOOK_FOR_ROOM_EVERY: Duration = Duration::from_millis(1);
/// For its pipes to close, once a job has been killed.
const LAST_WAIT: Duration = Duration::from_secs(5);

enum Event {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Exit(Usage),
}

/// Dropping it kills the program and all that it started.
pub struct Running {
    job: Arc<Job>,
    stdin: Option<SyncSender<Vec<u8>>>,
    /// `None` once the program has exited and its pipes are empty.
    events: Option<Receiver<Event>>,
    usage: Usage,
}

impl Running {
    pub fn start(command: &Command) -> io::Result<Self> {
        let Command {
            words,
            folder,
            environment,
            unset_variables,
            input,
            ..
        } = command;
        // Windows itself would look from our folder, and for no script.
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
        let job = Arc::new(Job::new()?);
        let (mut child, start) = job
            .spawn(launch.stderr(Stdio::piped()))
            .map_err(|error| io::Error::other(format!("{:?}: {error}", words[0])))?;

        let (sender, events) = mpsc::sync_channel(QUEUED);
        forward(child.stdout.take(), Event::Output, sender.clone());
        forward(child.stderr.take(), Event::Errors, sender.clone());
        let stdin = child.stdin.take().map(|mut pipe| {
            let (sender, chunks) = mpsc::sync_channel::<Vec<u8>>(QUEUED);
            thread::spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)));
            sender
        });
        let its_job = job.clone();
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
                ..its_job.usage()
            };
            its_job.kill();
            sender.send(Event::Exit(usage)).is_ok()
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

    /// Sends all or, if the program is far behind in its reading, nothing.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        if let Some(stdin) = self.stdin.as_ref().filter(|_| !unsent.is_empty()) {
            match stdin.try_send(unsent.to_vec()) {
                Ok(()) => *unsent = &[],
                Err(TrySendError::Disconnected(_)) => self.close_input(),
                Err(TrySendError::Full(_)) => {}
            }
        }
    }

    pub fn has_ended(&self) -> bool {
        self.events.is_none()
    }

    /// Waits up to `limit` for output or errors or, if `has_unsent`, for room in the input.
    pub fn read(&mut self, has_unsent: bool, limit: Duration, into: [&mut Vec<u8>; 2]) {
        self.take_event(
            if has_unsent {
                LOOK_FOR_ROOM_EVERY
            } else {
                limit
            },
            into,
        );
    }

    /// Says whether there was one.
    fn take_event(&mut self, limit: Duration, [output, errors]: [&mut Vec<u8>; 2]) -> bool {
        match self
            .events
            .as_ref()
            .map(|events| events.recv_timeout(limit))
        {
            Some(Ok(Event::Output(bytes))) => output.extend(bytes),
            Some(Ok(Event::Errors(bytes))) => errors.extend(bytes),
            Some(Ok(Event::Exit(usage))) => self.usage = usage,
            Some(Err(RecvTimeoutError::Disconnected)) => self.events = None,
            Some(Err(RecvTimeoutError::Timeout)) | None => return false,
        }
        true
    }

    /// Kills the program unless it has ended, waits until nothing of it is left, and reads its last `errors`.
    pub fn stop(&mut self, errors: &mut Vec<u8>) -> Usage {
        self.job.kill();
        while self.take_event(LAST_WAIT, [&mut Vec::new(), errors]) {}
        std::mem::take(&mut self.usage)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.job.kill();
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> Event,
    to: SyncSender<Event>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        while let Ok(read @ 1..) = pipe.read(&mut chunk)
            && to.send(event(chunk[..read].to_vec())).is_ok()
        {}
    });
}
