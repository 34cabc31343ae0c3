//! Borrows an agent's child process for one game: exchanges messages, enforces time limits and
//! describes failures.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::{MAX_LINE_BYTES, NoOutput};
use super::pool::{Pool, PooledChild, dismiss};
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result, TimeLimit};
use crate::support::measure::pauses::Countdown;

/// The weight of a crash or a bad reply, out of the 100 at which an agent is given up on.
const BLAME_FOR_A_FAULT: u64 = 10;
/// The weight of a timeout. It wastes more time than a crash, so fewer are tolerated.
const BLAME_FOR_A_TIMEOUT: u64 = 25;
/// The weight of never giving a first reply, which is the slowest way to fail.
const BLAME_FOR_SILENCE: u64 = 100;
/// How long to wait for a first reply before warning that the agent may not be flushing its output.
const HINT_AFTER: Duration = Duration::from_secs(3);
/// The topic under which the pool remembers that it has given the warning about flushing.
const NO_REPLY_TOPIC: &str = "silence";
const FLUSH_HINT: &str = "the usual cause is forgetting to flush standard output after a reply \
                          (in Python, print(..., flush=True))";

/// Exclusive use of one child from a [`Pool`]. Dropping the lease without releasing it kills the
/// child.
pub struct Lease {
    pub pool: Arc<Pool>,
    pub trial: u64,
    child: PooledChild,
    has_moved_in_this_game: bool,
}

impl Lease {
    /// Takes an idle child that has had the same `setup`, or starts a new one. `trial` labels its
    /// log lines.
    pub fn new(pool: &Arc<Pool>, setup: &str, trial: u64) -> Result<Self> {
        let mut child = pool.take(setup)?;
        if let Some(log) = &mut child.process.log {
            log.label = format!("trial {trial}");
        }
        Ok(Self {
            pool: pool.clone(),
            trial,
            child,
            has_moved_in_this_game: false,
        })
    }

    /// Whether the child has ever made a move. Until then it may be loading, so it gets
    /// `start_timeout` for each reply.
    pub fn has_moved(&self) -> bool {
        self.child.has_replied
    }

    /// Records that the child has made a move.
    pub fn note_move(&mut self) {
        self.child.has_replied = true;
        self.has_moved_in_this_game = true;
    }

    /// Whether the child has printed output that no request asked for.
    pub fn has_spoken_unasked(&self) -> bool {
        !self.child.process.output.trim_ascii().is_empty()
    }

    /// Waits up to `wait` for output that no request asked for, and returns whether any came.
    pub fn speaks_within(&mut self, wait: Duration) -> bool {
        let mut countdown = Countdown::new(wait);
        while !self.has_spoken_unasked() {
            if self.child.process.poll_output(&mut countdown).is_err() {
                break;
            }
        }
        self.has_spoken_unasked()
    }

    /// Sends `message`, and reads until `take` finds a reply in the output. In a game with a clock,
    /// `allowance` replaces the agent's `timeout`.
    pub fn exchange<T>(
        &mut self,
        mut message: &[u8],
        allowance: Option<Duration>,
        take: impl Fn(&mut Vec<u8>) -> Option<T>,
    ) -> Result<T> {
        let limit = if self.child.has_replied {
            allowance.unwrap_or(self.pool.timeout())
        } else {
            self.pool.start_timeout
        };
        let start = Instant::now();
        let mut countdown = Countdown::new(limit);
        loop {
            if let Err(reason) = self.child.process.poll_io(&mut message, &mut countdown) {
                return Err(self.no_reply_error(reason, limit, allowance.is_some()));
            }
            if let Some(reply) = take(&mut self.child.process.output) {
                return Ok(reply);
            }
            if self.child.process.output.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(self.fail(format!("sent a line longer than the limit of {limit} MiB")));
            }
            if !self.child.has_replied && start.elapsed() > HINT_AFTER {
                let wait = format_args!(
                    "has not replied yet, and has {} s for its first move (see `start_timeout`); \
                     unless it is loading or thinking, {FLUSH_HINT}",
                    limit.as_secs_f64()
                );
                self.pool.warn_once(NO_REPLY_TOPIC, wait);
            }
        }
    }

    /// Sends a last short `message`, and returns the child to the pool for another game.
    pub fn release(mut self, mut message: &[u8]) {
        self.child.process.send(&mut message);
        if self.child.has_replied {
            self.pool.mark_warned(NO_REPLY_TOPIC);
        }
        if message.is_empty() {
            self.pool.put_back(self.child);
        }
    }

    /// Sends a last short `message`, and then ends the child instead of returning it to the pool.
    pub fn dismiss(mut self, mut message: &[u8]) {
        self.child.process.send(&mut message);
        dismiss(std::slice::from_mut(&mut self.child));
    }

    /// Stops the child, and returns an error that describes its `fault`.
    pub fn fail(&mut self, fault: impl Into<String>) -> Error {
        self.blame(fault.into(), BLAME_FOR_A_FAULT, None)
    }

    /// Stops the child, and returns the error for a reply that never came.
    fn no_reply_error(&mut self, reason: NoOutput, allowed: Duration, is_clocked: bool) -> Error {
        let seconds = rounded(allowed.as_secs_f64(), 4);
        match reason {
            NoOutput::Interrupted => self.fail("was interrupted"),
            NoOutput::Ended => {
                let fault = self.child.process.stop().fault;
                let exit = if self.child.has_replied && !self.has_moved_in_this_game {
                    "exited without replying, after an earlier game; the program must keep running, because one process plays many games"
                } else {
                    "exited without replying"
                };
                self.fail(fault.unwrap_or_else(|| exit.to_owned()))
            }
            NoOutput::TimedOut if !self.child.has_replied => {
                let fault = format!(
                    "timed out: no first reply within {seconds} s (see `start_timeout`); \
                     {FLUSH_HINT}"
                );
                let limit = TimeLimit {
                    is_for_start: true,
                    allowed,
                };
                self.blame(fault, BLAME_FOR_SILENCE, Some(limit))
            }
            NoOutput::TimedOut if is_clocked => {
                let fault = format!(
                    "ran out of time: no reply within {seconds} s, \
                     which is `move_time` and what was left of its margin"
                );
                self.blame(fault, BLAME_FOR_A_TIMEOUT, None)
            }
            NoOutput::TimedOut => {
                let fault = format!("timed out: no reply within {seconds} s (see `timeout`)");
                let limit = TimeLimit {
                    is_for_start: false,
                    allowed,
                };
                self.blame(fault, BLAME_FOR_A_TIMEOUT, Some(limit))
            }
        }
    }

    /// Stops the child, and builds the error that charges `blame` to its agent.
    fn blame(&mut self, fault: String, blame: u64, limit: Option<TimeLimit>) -> Error {
        self.child.process.stop();
        let name = self.pool.name.clone();
        let message = format!(
            "agent {name:?} {fault}{}",
            self.child.process.stderr_suffix()
        );
        Error::because(Cause::Agent { name, blame, limit }, message)
    }
}
