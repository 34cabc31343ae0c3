//! A running program, whose pipes are read and written without ever blocking past a deadline.

use std::time::Duration;

use super::command::{Command, NoOutput, Usage};
use super::log::LogWriter;
#[cfg(unix)]
use super::unix::OsProcess;
#[cfg(windows)]
use super::windows::OsProcess;
use crate::support::error::{Error, Result};
use crate::support::input;
use crate::support::interrupt;
use crate::support::measure::pauses::Countdown;

/// How many of the last bytes of standard error an error message quotes.
const KEPT_ERROR_BYTES: usize = 2000;
/// The longest wait between checks for Ctrl-C.
const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A running program. Dropping it kills the program and all its descendants.
pub struct Process {
    process: OsProcess,
    /// Standard output that the owner has not yet taken.
    pub output: Vec<u8>,
    /// The last part of the program's standard error.
    stderr: Vec<u8>,
    /// The log that receives all of the program's standard error.
    pub log: Option<LogWriter>,
}

impl Process {
    pub fn start(command: &Command) -> Result<Self> {
        let process = OsProcess::start(command)
            .map_err(|error| Error::failure(format!("cannot start a process: {error}")))?;
        Ok(Self {
            process,
            output: Vec::new(),
            stderr: Vec::new(),
            log: None,
        })
    }

    pub fn close_input(&mut self) {
        self.process.close_input();
    }

    /// Whether the program has yet to read some of its input, or `None` if that is not known.
    pub fn has_unread_input(&self) -> Option<bool> {
        self.process.has_unread_input()
    }

    /// Sends as much of `unsent` as the pipe accepts, and then waits briefly for output.
    pub fn poll_io(
        &mut self,
        unsent: &mut &[u8],
        countdown: &mut Countdown,
    ) -> Result<(), NoOutput> {
        self.poll_io_within(INTERRUPT_POLL_INTERVAL, unsent, countdown)
    }

    /// Does what [`poll_io`](Self::poll_io) does, but waits no longer than `wait`.
    pub fn poll_io_within(
        &mut self,
        wait: Duration,
        unsent: &mut &[u8],
        countdown: &mut Countdown,
    ) -> Result<(), NoOutput> {
        self.send(unsent);
        if self.process.has_ended() {
            return Err(NoOutput::Ended);
        }
        if interrupt::requested() {
            return Err(NoOutput::Interrupted);
        }
        let limit = countdown.left().ok_or(NoOutput::TimedOut)?;
        let logged = self.stderr.len();
        let buffers = [&mut self.output, &mut self.stderr];
        self.process.read(
            !unsent.is_empty(),
            limit.min(wait).min(INTERRUPT_POLL_INTERVAL),
            buffers,
        );
        self.log_errors_from(logged);
        Ok(())
    }

    /// Waits briefly for output, as [`poll_io`](Self::poll_io) does when there is nothing to send.
    pub fn poll_output(&mut self, countdown: &mut Countdown) -> Result<(), NoOutput> {
        self.poll_io(&mut &[][..], countdown)
    }

    /// Sends as much of `unsent` as the pipe accepts without blocking, and leaves the rest in it.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        self.process.send(unsent);
    }

    /// Kills the program unless it has ended, and waits until it and its descendants are gone.
    pub fn stop(&mut self) -> Usage {
        let logged = self.stderr.len();
        let usage = self.process.stop(&mut self.stderr);
        self.log_errors_from(logged);
        usage
    }

    /// Logs the standard error from byte `start` on, and then keeps only its last part.
    fn log_errors_from(&mut self, start: usize) {
        if start < self.stderr.len() {
            if let Some(log) = &mut self.log {
                log.add(&self.stderr[start..]);
            }
            self.stderr
                .drain(..self.stderr.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }

    /// Drops the standard error so far from later error messages.
    pub fn forget_stderr(&mut self) {
        self.stderr.clear();
    }

    /// The last part of the program's standard error, worded to be appended to an error message.
    pub fn stderr_suffix(&self) -> String {
        match input::decode(&self.stderr).trim() {
            "" => String::new(),
            words => format!("; its standard error ends:\n{words}"),
        }
    }
}
