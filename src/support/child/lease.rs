//! An agent's child on loan for one game: its replies, its time limits, and its faults in words.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::command::{MAX_LINE_BYTES, NoOutput};
use super::pool::{Child, Pool, dismiss};
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result, TimeLimit};
use crate::support::measure::pauses::Countdown;

/// The blame for each way of failing. The slower it is, the fewer times it is put up with.
const BLAME_FOR_A_FAULT: u64 = 10;
const BLAME_FOR_A_TIMEOUT: u64 = 25;
const BLAME_FOR_SILENCE: u64 = 100;
/// When to tell the user what a silent first reply may mean.
const HINT_AFTER: Duration = Duration::from_secs(3);
const SILENCE: &str = "silence";
const FLUSH_HINT: &str = "the usual cause is forgetting to flush standard output after a reply \
                          (in Python, print(..., flush=True))";

/// Unless it is released, its child is killed.
pub struct Lease {
    pub pool: Arc<Pool>,
    pub trial: u64,
    child: Child,
    has_moved_in_this_game: bool,
}

impl Lease {
    /// Of a child that is new, or has had the same `setup`. `trial` labels its log.
    pub fn new(pool: &Arc<Pool>, setup: &str, trial: u64) -> Result<Self> {
        let mut child = pool.take(setup)?;
        child
            .process
            .log
            .iter_mut()
            .for_each(|log| log.label = format!("trial {trial}"));
        Ok(Self {
            pool: pool.clone(),
            trial,
            child,
            has_moved_in_this_game: false,
        })
    }

    /// Until its child has given a move, it may be loading, and has `start_timeout` for each reply.
    pub fn has_moved(&self) -> bool {
        self.child.has_moved
    }

    pub fn note_move(&mut self) {
        (self.child.has_moved, self.has_moved_in_this_game) = (true, true);
    }

    pub fn has_spoken_unasked(&self) -> bool {
        !self.child.process.output.trim_ascii().is_empty()
    }

    /// As [`has_spoken_unasked`](Self::has_spoken_unasked), after listening for up to `wait`.
    pub fn speaks_within(&mut self, wait: Duration) -> bool {
        let mut countdown = Countdown::new(wait);
        while !self.has_spoken_unasked()
            && self
                .child
                .process
                .pump(&mut &[][..], &mut countdown)
                .is_ok()
        {}
        self.has_spoken_unasked()
    }

    /// Sends `message`, and reads until `take` finds a reply in the output. A clock's `allowance` takes
    /// the place of the agent's `timeout`.
    pub fn exchange<T>(
        &mut self,
        mut message: &[u8],
        allowance: Option<Duration>,
        take: impl Fn(&mut Vec<u8>) -> Option<T>,
    ) -> Result<T> {
        let limit = match self.child.has_moved {
            true => allowance.unwrap_or(self.pool.timeout()),
            false => self.pool.start_timeout,
        };
        let (start, mut countdown) = (Instant::now(), Countdown::new(limit));
        loop {
            if let Err(reason) = self.child.process.pump(&mut message, &mut countdown) {
                return Err(self.explain(reason, limit, allowance.is_some()));
            }
            if let Some(reply) = take(&mut self.child.process.output) {
                return Ok(reply);
            }
            if self.child.process.output.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(self.fail(format!("sent a line longer than the limit of {limit} MiB")));
            }
            if !self.child.has_moved && start.elapsed() > HINT_AFTER {
                let wait = format_args!(
                    "has not replied yet, and has {} s for its first move (see `start_timeout`); \
                     unless it is loading or thinking, {FLUSH_HINT}",
                    limit.as_secs_f64()
                );
                self.pool.complain(SILENCE, wait);
            }
        }
    }

    /// Sends a last short `message`, and gives the child back for another game.
    pub fn release(mut self, mut message: &[u8]) {
        self.child.process.send(&mut message);
        if self.child.has_moved {
            self.pool.settle(SILENCE);
        }
        if message.is_empty() {
            self.pool.put_back(self.child);
        }
    }

    /// As [`release`](Self::release), but the child has no more games.
    pub fn dismiss(mut self, mut message: &[u8]) {
        self.child.process.send(&mut message);
        dismiss(std::slice::from_mut(&mut self.child));
    }

    /// Stops the child, and words what it did wrong.
    pub fn fail(&mut self, fault: impl Into<String>) -> Error {
        self.blame(fault.into(), BLAME_FOR_A_FAULT, None)
    }

    fn explain(&mut self, reason: NoOutput, allowed: Duration, is_clocked: bool) -> Error {
        let seconds = rounded(allowed.as_secs_f64(), 4);
        match reason {
            NoOutput::Interrupted => self.fail("was interrupted"),
            NoOutput::Ended => {
                let fault = self.child.process.stop().fault;
                let exit = match self.child.has_moved && !self.has_moved_in_this_game {
                    true => "exited without replying, after an earlier game; one child must serve many",
                    false => "exited without replying",
                };
                self.fail(fault.unwrap_or_else(|| exit.to_owned()))
            }
            NoOutput::TimedOut if !self.child.has_moved => self.blame(
                format!("timed out: no first reply within {seconds} s (see `start_timeout`); {FLUSH_HINT}"),
                BLAME_FOR_SILENCE,
                Some(TimeLimit { is_for_start: true, allowed }),
            ),
            NoOutput::TimedOut if is_clocked => self.blame(
                format!("ran out of time: no reply within {seconds} s, which is `move_time` and what was left of its margin"),
                BLAME_FOR_A_TIMEOUT,
                None,
            ),
            NoOutput::TimedOut => self.blame(
                format!("timed out: no reply within {seconds} s (see `timeout`)"),
                BLAME_FOR_A_TIMEOUT,
                Some(TimeLimit { is_for_start: false, allowed }),
            ),
        }
    }

    fn blame(&mut self, fault: String, blame: u64, limit: Option<TimeLimit>) -> Error {
        self.child.process.stop();
        let name = self.pool.name.clone();
        let message = format!("agent {name:?} {fault}{}", self.child.process.last_words());
        Error::because(Cause::Agent { name, blame, limit }, message)
    }
}
