//! One running program: moving bytes through its pipes without ever blocking past a deadline.

use std::time::Duration;

use super::command::{Command, NoOutput, Usage};
use super::log::LogWriter;
#[cfg(unix)]
use super::unix::Running;
#[cfg(windows)]
use super::windows::Running;
use crate::support::error::{Error, Result};
use crate::support::input;
use crate::support::interrupt;
use crate::support::measure::pauses::Countdown;

/// How much of the end of its standard error a failure quotes.
const KEPT_ERROR_BYTES: usize = 2000;
/// How long a wait may go without looking for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

/// Dropping it kills the program and all that it started.
pub struct Process {
    running: Running,
    /// Standard output that the owner has not yet taken.
    pub output: Vec<u8>,
    errors: Vec<u8>,
    /// Where all of its standard error goes.
    pub log: Option<LogWriter>,
}

impl Process {
    pub fn start(command: &Command) -> Result<Self> {
        let running = Running::start(command)
            .map_err(|error| Error::failure(format!("cannot start a process: {error}")))?;
        Ok(Self {
            running,
            output: Vec::new(),
            errors: Vec::new(),
            log: None,
        })
    }

    pub fn close_input(&mut self) {
        self.running.close_input();
    }

    /// Sends what it can of `unsent`, then waits a little for something to read.
    pub fn pump(&mut self, unsent: &mut &[u8], countdown: &mut Countdown) -> Result<(), NoOutput> {
        self.send(unsent);
        if self.running.has_ended() {
            return Err(NoOutput::Ended);
        }
        if interrupt::requested() {
            return Err(NoOutput::Interrupted);
        }
        let (limit, known) = (
            countdown.left().ok_or(NoOutput::TimedOut)?,
            self.errors.len(),
        );
        let into = [&mut self.output, &mut self.errors];
        self.running
            .read(!unsent.is_empty(), limit.min(GLANCE), into);
        self.log_errors_from(known);
        Ok(())
    }

    /// Sends as much as the pipe takes now.
    pub fn send(&mut self, unsent: &mut &[u8]) {
        self.running.send(unsent);
    }

    /// Kills the program unless it has ended, and waits until nothing of it is left.
    pub fn stop(&mut self) -> Usage {
        let known = self.errors.len();
        let usage = self.running.stop(&mut self.errors);
        self.log_errors_from(known);
        usage
    }

    fn log_errors_from(&mut self, start: usize) {
        if start < self.errors.len() {
            self.log
                .iter_mut()
                .for_each(|log| log.add(&self.errors[start..]));
            self.errors
                .drain(..self.errors.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }

    /// The end of its standard error, worded to follow a sentence.
    pub fn last_words(&self) -> String {
        match input::decode(&self.errors).trim() {
            "" => String::new(),
            words => format!("; its standard error ends:\n{words}"),
        }
    }
}
