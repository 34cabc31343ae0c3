//! Borrows a child process that answers requests, and enforces a time limit on each answer.

use std::sync::Arc;
use std::time::Duration;

use super::command::NoOutput;
use super::pool::{Pool, PooledChild};
use super::process::Process;
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses::Countdown;

/// A child that has printed this much without completing a reply is stopped.
pub const MAX_REPLY_BYTES: usize = 16 << 20;

/// Exclusive use of one child from a [`Pool`]. Dropping it without releasing it kills the child.
pub struct WorkerProcess {
    pool: Arc<Pool>,
    child: PooledChild,
}

impl WorkerProcess {
    /// Takes an idle child, or starts a new one.
    pub fn take(pool: &Arc<Pool>) -> Result<Self> {
        Ok(Self {
            pool: pool.clone(),
            child: pool.take("")?,
        })
    }

    /// Whether the child has ever replied. Until then it may be loading.
    pub fn has_replied(&self) -> bool {
        self.child.has_replied
    }

    /// Records that the child has replied, for a caller that reads its output directly.
    pub fn note_reply(&mut self) {
        self.child.has_replied = true;
    }

    /// The child itself, for a protocol that needs more than [`exchange`](Self::exchange).
    pub fn process(&mut self) -> &mut Process {
        &mut self.child.process
    }

    /// Sets the text that is put before the child's next lines in the log.
    pub fn label_log(&mut self, label: impl FnOnce() -> String) {
        if let Some(log) = &mut self.child.process.log {
            log.label = label();
        }
    }

    /// Sends `request`, and reads for up to `limit` until `take_reply` finds a reply in the output.
    /// After an error, the child has been stopped.
    pub fn exchange<T>(
        &mut self,
        mut request: &[u8],
        limit: Duration,
        mut take_reply: impl FnMut(&mut Vec<u8>) -> Option<T>,
    ) -> Result<T> {
        let mut countdown = Countdown::new(limit);
        loop {
            if let Err(reason) = self.child.process.poll_io(&mut request, &mut countdown) {
                return Err(self.no_reply_error(reason, limit));
            }
            if let Some(reply) = take_reply(&mut self.child.process.output) {
                self.child.has_replied = true;
                return Ok(reply);
            }
            if self.child.process.output.len() > MAX_REPLY_BYTES {
                let limit = MAX_REPLY_BYTES >> 20;
                return Err(self.fail(Cause::Failure, &format!("sent a line of over {limit} MiB")));
            }
        }
    }

    /// Returns the child to the pool, for another request.
    pub fn release(self) {
        self.pool.put_back(self.child);
    }

    /// Stops the child, and returns the error for a reply that never came.
    pub fn no_reply_error(&mut self, reason: NoOutput, limit: Duration) -> Error {
        match reason {
            NoOutput::Interrupted => self.fail(Cause::Failure, "was interrupted"),
            NoOutput::Ended => {
                let fault = self.child.process.stop().fault;
                self.fail(
                    Cause::Failure,
                    fault.as_deref().unwrap_or("exited without replying"),
                )
            }
            NoOutput::TimedOut => {
                let seconds = rounded(limit.as_secs_f64(), 3);
                self.fail(
                    Cause::Timeout,
                    &format!("was still running after {seconds} s"),
                )
            }
        }
    }

    /// Stops the child, and returns an error that describes its `fault`.
    pub fn fail(&mut self, cause: Cause, fault: &str) -> Error {
        self.child.process.stop();
        let stderr = self.child.process.stderr_suffix();
        Error::because(cause, format!("{} {fault}{stderr}", self.pool.name))
    }
}
