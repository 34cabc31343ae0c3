//! Talks to a command that answers each line of JSON with one line.
//!
//! A reply does not say which request it answers, so an extra line would move every later result to
//! the wrong trial. Counting lines is not enough, since the extra one may still be on its way. So after
//! the last reply of a batch, the command is sent the `{` that opens its next request. A command that
//! reads this byte has finished with the batch, and only then are its lines counted and used.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::faults::Fault;
use super::reply::{count_lines, is_json_lines, quoted};
use super::request::{Answer, Batch, Request, log_label, push_number};
use crate::programs::shims;
use crate::support::child::{Command, MAX_REPLY_BYTES, NoOutput, Pool, Process, WorkerProcess};
use crate::support::error::{Cause, Error, Result};
use crate::support::measure::pauses::Countdown;
use crate::support::warnings::warning;

/// The first byte of every request, which is sent ahead of the rest.
const OPENING: &[u8] = b"{";
/// A command that has never replied is checked for a forgotten flush after this long.
const FLUSH_CHECK_AFTER: Duration = Duration::from_secs(2);
/// How long the check for a forgotten flush waits for its reply.
const FLUSH_CHECK_LIMIT: Duration = Duration::from_secs(1);
const FLUSH_ADVICE: &str = "flush standard output after each reply (fflush(stdout) in C, print(..., flush=True) in Python)";
/// Where the system does not say what a command has read, this much silence shows that it has finished.
const QUIET_PERIOD: Duration = Duration::from_millis(2);
/// A command usually reads its input at once, so for this long we only yield to it.
const MAX_YIELDING: Duration = Duration::from_micros(200);
/// A shorter sleep would overshoot by about its own length.
const MIN_SLEEP: Duration = Duration::from_micros(50);
/// A longer sleep could let a command fill its pipe, and stall.
const MAX_SLEEP: Duration = Duration::from_millis(2);
/// An error about extra lines quotes this many lines.
const MAX_QUOTED_LINES: usize = 3;

/// The processes of one command. Each idle one has been sent the [`OPENING`] of its next request.
pub struct CommandWorkers {
    command: Command,
    pool: Arc<Pool>,
    /// Whether the command has replied, or has been checked for a forgotten flush.
    is_flush_checked: AtomicBool,
    /// The error for a forgotten flush, at which every thread stops waiting.
    forgotten_flush: OnceLock<Error>,
}

/// One batch's use of a process.
struct Exchange {
    worker: WorkerProcess,
    /// Whether the [`OPENING`] of the request after this batch has been sent.
    has_sent_opening: bool,
}

impl CommandWorkers {
    pub fn new(command: &Command, start_timeout: Duration, log: Option<PathBuf>) -> Self {
        let mut command = shims::bypass(command);
        command.tracks_input = true;
        Self {
            pool: Pool::new("the command", command.clone(), start_timeout, log),
            command,
            is_flush_checked: false.into(),
            forgotten_flush: OnceLock::new(),
        }
    }

    pub fn ask(&self, mut batch: Batch) -> Result<Answer, Fault> {
        let mut worker = WorkerProcess::take(&self.pool).map_err(Fault::Broken)?;
        worker.label_log(|| log_label(batch.requests));
        if !worker.has_replied() {
            self.wait_until_started(&mut worker)?;
            if worker.process().has_unread_input().is_none() {
                batch.limit = batch.limit.max(self.pool.start_timeout);
            }
        }
        let start = Instant::now();
        let mut countdown = Countdown::new(batch.limit);
        let mut exchange = Exchange {
            worker,
            has_sent_opening: false,
        };
        self.wait_for_lines(&mut exchange, batch, &mut countdown)?;
        self.is_flush_checked.store(true, Relaxed);
        let elapsed = start.elapsed();

        let finished = exchange.wait_until_finished(&mut countdown);
        let mut worker = exchange.worker;
        let lines = std::mem::take(&mut worker.process().output);
        if count_lines(&lines) > batch.requests.len() || !lines.ends_with(b"\n") {
            return Err(extra_lines(&mut worker, &lines));
        }
        // A stray line may stand in for a missing reply, and shift the replies between the two.
        if batch.requests.len() > 1 && !is_json_lines(&lines) {
            let fault = "printed a line that is not JSON";
            return Err(Fault::ExtraLines(worker.fail(Cause::Failure, fault)));
        }
        match finished {
            Ok(()) => {
                worker.note_reply();
                worker.process().forget_stderr();
                worker.release();
            }
            // All that the command will ever print has been counted, and another can take its place.
            Err(NoOutput::Ended) => {}
            Err(NoOutput::TimedOut) => {
                let fault = format!(
                    "timed out: it printed {}, but did not go on to read another request (see `timeout`)",
                    quoted(&lines)
                );
                return Err(Fault::Timeout(worker.fail(Cause::Timeout, &fault)));
            }
            Err(reason) => return Err(Fault::no_reply(&mut worker, reason, batch.limit)),
        }
        Ok(Answer { lines, elapsed })
    }

    /// Waits until a new process reads its input, so that loading is not charged to its first trial.
    fn wait_until_started(&self, worker: &mut WorkerProcess) -> Result<(), Fault> {
        let limit = self.pool.start_timeout;
        let process = worker.process();
        process.send(&mut &OPENING[..]);
        let fault = match wait_until_read(process, &mut Countdown::new(limit)) {
            Ok(()) if process.output.is_empty() => return Ok(()),
            Err(NoOutput::TimedOut) => format!(
                "did not read its standard input within {} s (see `timeout`)",
                limit.as_secs_f64()
            ),
            Err(reason) if process.output.is_empty() => {
                return Err(Fault::Broken(worker.no_reply_error(reason, limit)));
            }
            _ => format!(
                "printed {} before it had read a request; it must answer each line of its standard \
                 input with one line, and print anything else to standard error",
                quoted(&process.output)
            ),
        };
        Err(Fault::Broken(worker.fail(Cause::Failure, &fault)))
    }

    /// Sends the batch, and waits until the command has printed a line for each request.
    fn wait_for_lines(
        &self,
        exchange: &mut Exchange,
        batch: Batch,
        countdown: &mut Countdown,
    ) -> Result<(), Fault> {
        let message = encode(batch.requests);
        let mut unsent = &message[OPENING.len()..];
        let start = Instant::now();
        let mut lines = 0;
        let mut counted = 0;
        while lines < batch.requests.len() {
            if let Some(error) = self.forgotten_flush.get() {
                return Err(Fault::Broken(error.clone()));
            }
            let worker = &mut exchange.worker;
            let process = worker.process();
            process.send(&mut unsent);
            // Waking for every line would cost both processes more than a short trial does.
            let later_lines = (batch.requests.len() - lines - 1) as u32;
            let pause = batch.expected_each * later_lines / 2;
            if unsent.is_empty() && pause >= MIN_SLEEP {
                thread::sleep(pause.min(MAX_SLEEP));
            }
            let polled = process.poll_io(&mut unsent, countdown);
            lines += count_lines(&process.output[counted..]);
            counted = process.output.len();
            if counted > MAX_REPLY_BYTES * (lines + 1) {
                let fault = format!("printed a line of over {} MiB", MAX_REPLY_BYTES >> 20);
                return Err(Fault::Crash(worker.fail(Cause::Failure, &fault)));
            }
            let has_timed_out = matches!(polled, Err(NoOutput::TimedOut));
            let is_overdue = has_timed_out || start.elapsed() > FLUSH_CHECK_AFTER;
            if lines == 0
                && unsent.is_empty()
                && is_overdue
                && !self.is_flush_checked.swap(true, Relaxed)
            {
                self.check_flush(exchange, &batch.requests[0])?;
            }
            if let Err(reason) = polled {
                return Err(Fault::no_reply(&mut exchange.worker, reason, batch.limit));
            }
        }
        Ok(())
    }

    /// Fails if a process is silent because its reply to `request` is stuck in its buffer.
    fn check_flush(&self, exchange: &mut Exchange, request: &Request) -> Result<(), Fault> {
        let is_stuck = self.replies_at_end_of_input(request)
            && exchange
                .wait_until_finished(&mut Countdown::new(FLUSH_CHECK_LIMIT))
                .is_ok();
        let process = exchange.worker.process();
        let _ = process.poll_output(&mut Countdown::new(QUIET_PERIOD));
        if process.output.contains(&b'\n') {
            return Ok(());
        }
        if !is_stuck {
            warning!(
                "the command has not replied yet; if it is not still computing, make it {FLUSH_ADVICE}"
            );
            return Ok(());
        }
        let fault = format!("replies only when its input ends; make it {FLUSH_ADVICE}");
        let error = exchange.worker.fail(Cause::Failure, &fault);
        Err(Fault::Broken(
            self.forgotten_flush.get_or_init(|| error).clone(),
        ))
    }

    /// Whether a new process soon replies to `request` if its input ends there, which flushes its buffer.
    fn replies_at_end_of_input(&self, request: &Request) -> bool {
        let Ok(mut process) = Process::start(&self.command) else {
            return false;
        };
        process.send(&mut &encode(std::slice::from_ref(request))[..]);
        process.close_input();
        let mut countdown = Countdown::new(FLUSH_CHECK_LIMIT);
        while process.output.is_empty() && process.poll_output(&mut countdown).is_ok() {}
        !process.output.is_empty()
    }
}

impl Drop for CommandWorkers {
    /// Kills the processes. If their input were closed, they would read half a request.
    fn drop(&mut self) {
        self.pool.kill_idle();
    }
}

impl Exchange {
    /// Waits until the command asks for more input, and collects what it has printed by then.
    fn wait_until_finished(&mut self, countdown: &mut Countdown) -> Result<(), NoOutput> {
        let process = self.worker.process();
        if !self.has_sent_opening {
            // The opening must not be read along with the last request.
            wait_until_read(process, countdown)?;
            process.send(&mut &OPENING[..]);
            self.has_sent_opening = true;
        }
        wait_until_read(process, countdown)
    }
}

/// One line for each request.
fn encode(requests: &[Request]) -> Vec<u8> {
    let mut lines = Vec::new();
    for request in requests {
        lines.extend_from_slice(b"{\"trial\":");
        push_number(&mut lines, request.trial);
        lines.extend_from_slice(b",\"seed\":");
        push_number(&mut lines, request.seed);
        lines.push(b',');
        lines.extend_from_slice(request.arguments.fields());
        lines.extend_from_slice(b"}\n");
    }
    lines
}

/// Waits until the command has read all its input, and collects what it has printed by then.
fn wait_until_read(process: &mut Process, countdown: &mut Countdown) -> Result<(), NoOutput> {
    let start = Instant::now();
    let printed = process.output.len();
    loop {
        let waited = start.elapsed();
        match process.has_unread_input() {
            None => return process.poll_io_within(QUIET_PERIOD, &mut &[][..], countdown),
            Some(false) => return process.poll_io_within(Duration::ZERO, &mut &[][..], countdown),
            // The caller finds the extra output of a command that prints without end.
            Some(true) if process.output.len() > printed + MAX_REPLY_BYTES => return Ok(()),
            Some(true) if waited < MAX_YIELDING => thread::yield_now(),
            Some(true) => process.poll_io_within(waited / 8, &mut &[][..], countdown)?,
        }
    }
}

/// Stops a command that has printed more `lines` than it had requests.
fn extra_lines(worker: &mut WorkerProcess, lines: &[u8]) -> Fault {
    let first_lines = lines
        .split_inclusive(|&byte| byte == b'\n')
        .take(MAX_QUOTED_LINES);
    let quotes: Vec<String> = first_lines.map(quoted).collect();
    let fault = format!(
        "printed more than one line for a request: {}; print anything but the reply to standard error",
        quotes.join(", then ")
    );
    Fault::ExtraLines(worker.fail(Cause::Failure, &fault))
}
