//! The ways in which a worker process is lost, and how soon each makes a run give up.

use std::time::Duration;

use crate::support::child::{NoOutput, WorkerProcess};
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error};

/// The weight of a crash or a stray line, out of the 100 at which a cell with no results is given up on.
const BLAME_FOR_A_RESTART: u64 = 2;
/// The weight of a timeout. It wastes more time than a restart, so fewer are tolerated.
const BLAME_FOR_A_TIMEOUT: u64 = 25;
/// The weight of a fault that every trial would have.
const BLAME_FOR_A_BROKEN_PROGRAM: u64 = 100;

/// Why a worker gave no usable replies. Its process has been stopped.
pub enum Fault {
    /// The worker ended, or printed without end.
    Crash(Error),
    Timeout(Error),
    /// The worker printed more lines than it had requests.
    ExtraLines(Error),
    /// The program cannot answer any request. For example, its file has a syntax error.
    Broken(Error),
}

impl Fault {
    /// Stops a worker that has not replied within `limit`, or has ended.
    pub fn no_reply(worker: &mut WorkerProcess, reason: NoOutput, limit: Duration) -> Self {
        if !matches!(reason, NoOutput::TimedOut) {
            return Self::Crash(worker.no_reply_error(reason, limit));
        }
        let seconds = rounded(limit.as_secs_f64(), 4);
        let fault = format!("timed out: no reply within {seconds} s (see `timeout`)");
        Self::Timeout(worker.fail(Cause::Timeout, &fault))
    }

    /// The same fault, with its error reworded.
    pub fn map(self, reword: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Crash(error) => Self::Crash(reword(error)),
            Self::Timeout(error) => Self::Timeout(reword(error)),
            Self::ExtraLines(error) => Self::ExtraLines(reword(error)),
            Self::Broken(error) => Self::Broken(reword(error)),
        }
    }

    pub fn into_error(self) -> Error {
        let (blame, error) = match self {
            Self::Crash(error) | Self::ExtraLines(error) => (BLAME_FOR_A_RESTART, error),
            Self::Timeout(error) => (BLAME_FOR_A_TIMEOUT, error),
            Self::Broken(error) => (BLAME_FOR_A_BROKEN_PROGRAM, error),
        };
        Error::because(Cause::Worker { blame }, error)
    }
}
