//! The worker processes that all the cells of one design share.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::Duration;

use super::command::CommandWorkers;
use super::faults::Fault;
use super::python::PythonWorkers;
use super::request::{Answer, Batch};
use crate::programs::functions::Target;
use crate::support::child::Command;
use crate::support::error::{Error, Result};
use crate::support::warnings::warning;

/// A new process may take this long to load, even if a trial's `timeout` is shorter.
const MIN_START_TIMEOUT: Duration = Duration::from_secs(30);
/// Beside a request that takes this long, a round trip of its own costs little.
const MAX_BATCHED_COMMAND_TIME: Duration = Duration::from_millis(1);

/// The code that answers requests.
pub(super) enum Program {
    Function(Target),
    Command(Command),
}

/// A user's function or command, with its idle processes. A thread starts one when it needs one.
pub struct Workers {
    pub(super) program: Program,
    /// The time limit for one request.
    pub(super) timeout: Duration,
    folder: PathBuf,
    log: Option<PathBuf>,
    processes: OnceLock<Result<Processes>>,
    /// Why the program can answer no request, once that is known.
    broken: OnceLock<Error>,
    has_replied: AtomicBool,
    has_printed_extra_lines: AtomicBool,
    batch_fault_warning: Once,
}

enum Processes {
    Python(PythonWorkers),
    Command(Box<CommandWorkers>),
}

impl Workers {
    pub(super) fn new(
        program: Program,
        folder: PathBuf,
        timeout: Duration,
        log: Option<PathBuf>,
    ) -> Self {
        Self {
            program,
            timeout,
            folder,
            log,
            processes: OnceLock::new(),
            broken: OnceLock::new(),
            has_replied: false.into(),
            has_printed_extra_lines: false.into(),
            batch_fault_warning: Once::new(),
        }
    }

    /// Sends a batch to an idle process, or to a new one, and waits for all its replies.
    pub(super) fn ask(&self, batch: Batch) -> Result<Answer, Fault> {
        if let Some(error) = self.broken.get() {
            return Err(Fault::Broken(error.clone()));
        }
        let answer = match self.processes.get_or_init(|| self.processes()) {
            Ok(Processes::Python(workers)) => workers.ask(batch),
            Ok(Processes::Command(workers)) => workers.ask(batch),
            Err(error) => Err(Fault::Broken(error.clone())),
        };
        match answer {
            Ok(_) => self.has_replied.store(true, Relaxed),
            Err(Fault::ExtraLines(_)) => self.has_printed_extra_lines.store(true, Relaxed),
            // One process that fails to start does not condemn a program that has worked.
            Err(Fault::Broken(error)) if self.has_replied.load(Relaxed) => {
                return Err(Fault::Crash(error));
            }
            Err(Fault::Broken(ref error)) => _ = self.broken.set(error.clone()),
            Err(_) => {}
        }
        answer
    }

    /// Whether requests that each take `request_time` are to be sent in batches.
    ///
    /// In a command's batch, an extra reply and a missing one could cancel out. So a command gets
    /// batches only where they save much time, and none once it has printed an extra line.
    pub(super) fn takes_batches(&self, request_time: Duration) -> bool {
        match self.program {
            Program::Function(_) => true,
            Program::Command(_) => {
                request_time < MAX_BATCHED_COMMAND_TIME
                    && !self.has_printed_extra_lines.load(Relaxed)
            }
        }
    }

    /// Warns, once, of a fault in a batch that none of its requests had when it was sent alone.
    pub(super) fn warn_of_batch_fault(&self, error: &Error) {
        self.batch_fault_warning.call_once(|| {
            warning!("some trials failed together, and succeeded when they were run again one at a time: {error}");
        });
    }

    fn processes(&self) -> Result<Processes> {
        let start_timeout = self.timeout.max(MIN_START_TIMEOUT);
        let log = self.log.clone();
        Ok(match &self.program {
            Program::Function(target) => Processes::Python(PythonWorkers::new(
                target,
                &self.folder,
                start_timeout,
                log,
            )?),
            Program::Command(command) => {
                Processes::Command(Box::new(CommandWorkers::new(command, start_timeout, log)))
            }
        })
    }
}
