//! The harness's side of `ludometer_driver/worker.py`, which describes the protocol.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::faults::Fault;
use super::reply::count_lines;
use super::request::{Answer, Arguments, Batch, Request, log_label, push_number};
use crate::programs::driver::{python_command, take_line};
use crate::programs::functions::Target;
use crate::support::child::{MAX_REPLY_BYTES, Pool, Scratch, WorkerProcess};
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses::Countdown;

/// The line with which the driver says that it has loaded the function.
const READY: &[u8] = b"#ready\n";
/// The start of a line that has an error's message, as a JSON string.
const ERROR_MARK: &[u8] = b"#error ";
/// A batch refers back to equal arguments among this many of the latest, in place of repeating them.
const MAX_ARGUMENTS_COMPARED: usize = 8;

/// The processes that call one Python function.
pub struct PythonWorkers {
    name: String,
    pool: Arc<Pool>,
    /// The folder of the driver's files. It is dropped after the processes.
    _driver: Scratch,
}

impl PythonWorkers {
    pub fn new(
        target: &Target,
        folder: &Path,
        start_timeout: Duration,
        log: Option<PathBuf>,
    ) -> Result<Self> {
        let driver = Scratch::new()?;
        let mut command = python_command("worker", &driver, folder)?;
        command.words.push(target.file.display().to_string());
        command.words.push(target.name.clone());
        let name = target.to_string();
        Ok(Self {
            pool: Pool::new(&name, command, start_timeout, log),
            name,
            _driver: driver,
        })
    }

    pub fn ask(&self, batch: Batch) -> Result<Answer, Fault> {
        let mut worker = WorkerProcess::take(&self.pool).map_err(Fault::Broken)?;
        if !worker.has_replied() {
            self.wait_until_loaded(&mut worker).map_err(Fault::Broken)?;
        }
        worker.label_log(|| log_label(batch.requests));
        let message = encode(batch);
        let mut unsent = &message[..];
        let start = Instant::now();
        let mut countdown = Countdown::new(batch.limit);
        let mut replies = 0;
        while replies < batch.requests.len() + usize::from(batch.is_timed) {
            let process = worker.process();
            let counted = process.output.len();
            if let Err(reason) = process.poll_io(&mut unsent, &mut countdown) {
                let fault = Fault::no_reply(&mut worker, reason, batch.limit);
                return Err(fault.map(without_driver_frames));
            }
            replies += count_lines(&process.output[counted..]);
            if process.output.len() > MAX_REPLY_BYTES * (replies + 1) {
                let fault = format!("returned over {} MiB", MAX_REPLY_BYTES >> 20);
                return Err(Fault::Crash(worker.fail(Cause::Failure, &fault)));
            }
        }
        let mut lines = std::mem::take(&mut worker.process().output);
        let mut elapsed = start.elapsed();
        if batch.is_timed {
            elapsed = take_time(&mut lines).unwrap_or(elapsed);
        }
        worker.process().forget_stderr();
        worker.release();
        Ok(Answer { lines, elapsed })
    }

    fn wait_until_loaded(&self, worker: &mut WorkerProcess) -> Result<()> {
        worker.label_log(|| "loading".to_owned());
        let greeting = worker.exchange(&[], self.pool.start_timeout, take_greeting);
        let greeting = greeting.map_err(|error| match error.cause {
            Cause::Timeout => error.at("loading took too long (see `timeout`)"),
            _ => error,
        })?;
        match raised(&greeting) {
            Some(error) => Err(error.at(format_args!("cannot load {}", self.name))),
            None => Ok(()),
        }
    }
}

/// Takes the driver's first line out of `output`. Python may have printed others as it started.
fn take_greeting(output: &mut Vec<u8>) -> Option<Vec<u8>> {
    take_line(output, |line| {
        line.ends_with(READY) || line.starts_with(ERROR_MARK)
    })
}

/// `error` without the driver's own frames in the stack that Python prints on a crash or a hang.
fn without_driver_frames(error: Error) -> Error {
    let message = error.to_string();
    let is_ours = |line: &str| {
        line.starts_with("  File ")
            && (line.contains("ludometer_driver") || line.contains("\"<string>\""))
    };
    let lines: Vec<&str> = message.lines().filter(|line| !is_ours(line)).collect();
    Error::because(error.cause, lines.join("\n"))
}

/// Takes the last line of a timed batch, which has the nanoseconds that its calls took.
fn take_time(lines: &mut Vec<u8>) -> Option<Duration> {
    let end = lines
        .trim_ascii_end()
        .iter()
        .rposition(|&byte| byte == b'\n')?;
    serde_json::from_slice(&lines.split_off(end + 1))
        .ok()
        .map(Duration::from_nanos)
}

/// The error that a line from the driver reports, if it reports one.
pub fn raised(line: &[u8]) -> Option<Error> {
    let message: String = serde_json::from_slice(line.strip_prefix(ERROR_MARK)?).ok()?;
    Some(Error::failure(message))
}

/// The line that asks the driver for a batch of calls.
fn encode(batch: Batch) -> Vec<u8> {
    let mut distinct: Vec<&Arguments> = Vec::new();
    let mut line = format!(
        "{{\"timeout\":{},\"timed\":{},\"calls\":[",
        batch.limit.as_secs_f64(),
        batch.is_timed
    )
    .into_bytes();
    for Request {
        trial,
        seed,
        arguments,
    } in batch.requests
    {
        let mut latest = (0..distinct.len()).rev().take(MAX_ARGUMENTS_COMPARED);
        let index = latest
            .find(|&index| distinct[index] == arguments)
            .unwrap_or(distinct.len());
        if index == distinct.len() {
            distinct.push(arguments);
        }
        for number in [*trial, u64::from(*seed), index as u64] {
            push_number(&mut line, number);
            line.push(b',');
        }
    }
    line.pop();
    line.extend_from_slice(b"],\"arguments\":[");
    for arguments in distinct {
        line.push(b'{');
        line.extend_from_slice(arguments.fields());
        line.extend_from_slice(b"},");
    }
    line.pop();
    line.extend_from_slice(b"]}\n");
    line
}
