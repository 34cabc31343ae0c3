//! Running a program once, from start to exit.

use std::time::Instant;

use super::command::{Command, MAX_LINE_BYTES, NoOutput, Usage};
use super::process::Process;
use crate::error::{Error, Result};

/// Runs a program to its end. Gives its use of resources, and the end of its standard output.
pub fn run_to_end(command: &Command) -> Result<(Usage, Vec<u8>)> {
    let mut process = Process::start(command)?;
    process.close_input();
    let deadline = Instant::now() + command.timeout;
    let reason = loop {
        if let Err(reason) = process.pump(&mut &[][..], deadline) {
            break reason;
        }
        if process.output.len() > 2 * MAX_LINE_BYTES {
            process.output.drain(..process.output.len() - MAX_LINE_BYTES);
        }
    };
    let mut usage = process.stop();
    let fault = match reason {
        NoOutput::Ended => usage.fault.take(),
        NoOutput::Interrupted => Some("was interrupted".to_owned()),
        NoOutput::TimedOut => {
            Some(format!("timed out after {} s (see `timeout`)", command.timeout.as_secs_f64()))
        }
    };
    match fault {
        Some(fault) => Err(Error::failure(format!("the program {fault}{}", process.last_words()))),
        None => Ok((usage, std::mem::take(&mut process.output))),
    }
}
