//! Runs a program once, from start to exit.

use super::command::{Command, MAX_LINE_BYTES, NoOutput, Usage};
use super::process::Process;
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses::{self, Countdown};

/// Runs a program to its end, and returns its resource use and the last part of its standard
/// output. An error message begins with `subject`, such as "the program".
pub fn run_to_end(subject: &str, command: &Command) -> Result<(Usage, Vec<u8>)> {
    let mut tail = Vec::new();
    let usage = run_streaming(subject, command, |output| {
        tail.extend_from_slice(output);
        if tail.len() > 2 * MAX_LINE_BYTES {
            tail.drain(..tail.len() - MAX_LINE_BYTES);
        }
        Ok(())
    })?;
    Ok((usage, tail))
}

/// Runs a program to its end, and passes its standard output to `consume` as it comes. An error
/// from `consume` kills the program.
pub fn run_streaming(
    subject: &str,
    command: &Command,
    mut consume: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Usage> {
    let mut process = Process::start(command)?;
    process.close_input();
    let mut countdown = Countdown::new(command.timeout);
    let reason = loop {
        if let Err(reason) = process.poll_output(&mut countdown) {
            break reason;
        }
        consume(&process.output)?;
        process.output.clear();
    };
    let mut usage = process.stop();
    if usage.was_stopped {
        pauses::note();
    }
    let (cause, fault) = match (reason, usage.fault.take()) {
        (NoOutput::Ended, None) => return Ok(usage),
        (NoOutput::Ended, Some(fault)) => (Cause::Failure, fault),
        (NoOutput::Interrupted, _) => (Cause::Failure, "was interrupted".to_owned()),
        (NoOutput::TimedOut, _) => {
            let seconds = rounded(command.timeout.as_secs_f64(), 6);
            (
                Cause::Timeout,
                format!("timed out after {seconds} s (see `timeout`)"),
            )
        }
    };
    Err(Error::because(
        cause,
        format!("{subject} {fault}{}", process.stderr_suffix()),
    ))
}
