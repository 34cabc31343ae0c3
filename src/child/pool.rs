//! The long-lived children of one agent, lent to whichever worker has a game for them.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::command::{Command, MAX_LINE_BYTES, NoOutput};
use super::process::Process;
use crate::error::{Cause, Error, Result};
use crate::measure::pauses::Countdown;
use crate::warnings::warning;

/// The blame for each way of failing. The slower it is, the fewer times it is put up with.
const BLAME_FOR_A_FAULT: u64 = 10;
const BLAME_FOR_A_TIMEOUT: u64 = 25;
const BLAME_FOR_SILENCE: u64 = 100;
/// When to tell the user what a silent first reply may mean.
const HINT_AFTER: Duration = Duration::from_secs(10);
/// How long a child has to exit by itself once its input is closed.
const FAREWELL: Duration = Duration::from_secs(1);
const FLUSH_HINT: &str = "the usual cause is forgetting to flush standard output after a reply \
                          (in Python, print(..., flush=True))";

pub struct Pool {
    name: String,
    command: Command,
    start_timeout: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    idle: Vec<Child>,
    /// The user has been told what silence may mean, or a finished game has made that needless.
    has_hinted: bool,
    has_complained: bool,
}

struct Child {
    process: Process,
    has_replied: bool,
}

/// A child on loan for one game. Unless it is released, it is killed.
pub struct Lease {
    pool: Arc<Pool>,
    child: Child,
}

impl Pool {
    pub fn new(name: &str, command: Command, start_timeout: Duration) -> Arc<Self> {
        Arc::new(Self { name: name.into(), command, start_timeout, state: Mutex::default() })
    }

    pub fn lease(self: &Arc<Self>) -> Result<Lease> {
        let idle = self.state().idle.pop();
        let child = match idle {
            Some(child) => child,
            None => Child { process: Process::start(&self.command)?, has_replied: false },
        };
        Ok(Lease { pool: self.clone(), child })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while holding the pool")
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut countdown = Countdown::new(FAREWELL);
        let idle = &mut self.state().idle;
        idle.iter_mut().for_each(|child| child.process.close_input());
        for child in idle {
            while child.process.pump(&mut &[][..], &mut countdown).is_ok() {
                child.process.output.clear();
            }
        }
    }
}

impl Lease {
    /// Sends `message`, and gives the next line that is not blank.
    pub fn exchange(&mut self, mut message: &[u8]) -> Result<Vec<u8>> {
        if !self.child.process.output.trim_ascii().is_empty() {
            return Err(self.fail("wrote more than the one line that a move is answered with"));
        }
        let start = Instant::now();
        let is_first = !self.child.has_replied;
        let limit = if is_first { self.pool.start_timeout } else { self.pool.command.timeout };
        let mut countdown = Countdown::new(limit);
        loop {
            if let Err(reason) = self.child.process.pump(&mut message, &mut countdown) {
                return Err(self.explain(reason, limit));
            }
            if let Some(line) = take_line(&mut self.child.process.output) {
                self.child.has_replied = true;
                return Ok(line);
            }
            if self.child.process.output.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(self.fail(format!("sent a line longer than the limit of {limit} MiB")));
            }
            if is_first && start.elapsed() > HINT_AFTER {
                self.hint();
            }
        }
    }

    /// Sends a last short `message`, and gives the child back for another game.
    pub fn release(mut self, mut message: &[u8]) {
        self.child.process.send(&mut message);
        let mut state = self.pool.state();
        state.has_hinted = true;
        if message.is_empty() {
            state.idle.push(self.child);
        }
    }

    /// Warns of something that the agent did, the first time only.
    pub fn complain(&self, complaint: impl Display) {
        if !std::mem::replace(&mut self.pool.state().has_complained, true) {
            warning!("agent {:?} {complaint}", self.pool.name);
        }
    }

    /// Stops the child, and words what it did wrong as a failed trial.
    pub fn fail(&mut self, fault: impl Into<String>) -> Error {
        self.blame(fault.into(), BLAME_FOR_A_FAULT)
    }

    fn explain(&mut self, reason: NoOutput, limit: Duration) -> Error {
        let seconds = limit.as_secs_f64();
        match reason {
            NoOutput::Interrupted => self.fail("was interrupted"),
            NoOutput::Ended => {
                let fault = self.child.process.stop().fault;
                self.fail(fault.unwrap_or_else(|| "exited without replying".to_owned()))
            }
            NoOutput::TimedOut if self.child.has_replied => self.blame(
                format!("timed out: no reply within {seconds} s (see `timeout`)"),
                BLAME_FOR_A_TIMEOUT,
            ),
            NoOutput::TimedOut => self.blame(
                format!("timed out: no first reply within {seconds} s (see `start_timeout`); {FLUSH_HINT}"),
                BLAME_FOR_SILENCE,
            ),
        }
    }

    fn blame(&mut self, fault: String, blame: u64) -> Error {
        self.child.process.stop();
        let name = self.pool.name.clone();
        let message = format!("agent {name:?} {fault}{}", self.child.process.last_words());
        Error::because(Cause::Agent { name, blame }, message)
    }

    fn hint(&self) {
        if !std::mem::replace(&mut self.pool.state().has_hinted, true) {
            warning!(
                "agent {:?} has not replied yet; unless it is loading, {FLUSH_HINT}",
                self.pool.name
            );
        }
    }
}

fn take_line(output: &mut Vec<u8>) -> Option<Vec<u8>> {
    output.drain(..output.len() - output.trim_ascii_start().len());
    let end = output.iter().position(|&byte| byte == b'\n')?;
    Some(output.drain(..=end).collect())
}
