//! Runs the trials of one cell on the workers, in batches that are sent ahead.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::faults::Fault;
use super::pool::{Program, Workers};
use super::python;
use super::request::{Answer, Arguments, Batch, Request};
use crate::model::experiment::{Cell, Trial};
use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::random::Stream;

/// A batch is sized to take about this long: enough to hide a round trip, and little to run again.
const BATCH_TIME: Duration = Duration::from_millis(40);
/// A batch that takes this long is abandoned, so that a hang does not cost two whole timeouts.
const MAX_BATCH_TIME: Duration = Duration::from_secs(5);
/// About this many short requests fill a pipe.
const MAX_BATCH_REQUESTS: u64 = 1_000;
/// A batch is at most this many times the last, since a few trials say little about the speed of all.
const MAX_BATCH_GROWTH: u64 = 4;

/// One cell's use of the [`Workers`].
pub struct CellWorker {
    workers: Arc<Workers>,
    /// The number of requests for the next batch.
    batch_size: AtomicU64,
    /// The mean time of a request in the last batch.
    request_nanos: AtomicU64,
    /// What sets the cell's seeds apart from those of other cells, if anything does.
    seed_key: Option<u64>,
}

/// What one thread knows about the trials that it will run next.
#[derive(Default)]
struct Lookahead {
    /// The trials whose replies are in `lines`.
    answered: Range<u64>,
    lines: Vec<u8>,
    /// How many bytes of `lines` belong to earlier trials.
    used: usize,
    /// The trials of a batch that went wrong, which are to be run one request at a time.
    suspects: Range<u64>,
    /// What went wrong in that batch, until one of its trials fails too.
    unexplained: Option<Error>,
}

impl CellWorker {
    /// Call this in `prepare`. It makes the cell's stored results depend on the function's code.
    pub fn new(workers: Arc<Workers>, cell: &Cell) -> Self {
        if let Program::Function(target) = &workers.program {
            cell.depend_on_code(&target.file);
        }
        Self {
            workers,
            batch_size: 1.into(),
            request_nanos: 0.into(),
            seed_key: None,
        }
    }

    /// Gives the cell seeds that it shares only with cells of the same `key`.
    pub fn with_own_seeds(self, key: u64) -> Self {
        Self {
            seed_key: Some(key),
            ..self
        }
    }

    /// A request of the trial `number`, in the cell of `trial`.
    fn request(&self, trial: &Trial, number: u64, arguments: &Arguments) -> Request {
        let mut stream = trial.world_of(number);
        if let Some(key) = self.seed_key {
            stream = Stream::keyed(key, stream.next_u64());
        }
        Request {
            trial: number,
            seed: stream.child_seed(),
            arguments: arguments.clone(),
        }
    }

    /// Runs `trial`: sends a request for each of its arguments, all with the trial's seed, and calls
    /// `on_reply` with each reply's line in the same order.
    ///
    /// `arguments_of` takes a trial's number. It is asked about later trials too, so its answer must
    /// depend on that number alone. If the worker raises, crashes or hangs, that is the error.
    pub fn run<A: AsRef<[Arguments]>>(
        &self,
        trial: &mut Trial,
        arguments_of: impl Fn(u64) -> A,
        mut on_reply: impl FnMut(&mut Trial, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let number = trial.number();
        let mut ahead = take_lookahead(trial);
        if ahead.answered.start != number {
            ahead.answered = 0..0;
        }
        if ahead.answered.is_empty() && !ahead.suspects.contains(&number) {
            self.send_batch(trial, &arguments_of, &mut ahead);
        }
        let arguments = arguments_of(number);
        let outcome = if ahead.answered.is_empty() {
            self.run_alone(trial, arguments.as_ref(), &mut ahead, &mut on_reply)
        } else {
            let mut lines = ahead.next_lines(arguments.as_ref().len());
            lines.try_for_each(|line| on_reply(trial, self.unless_raised(line)?))
        };
        trial.row.lookahead = Some(ahead);
        outcome
    }

    /// Runs one request by itself, and returns its reply and how long that took to come.
    pub fn run_timed(&self, trial: &Trial, arguments: &Arguments) -> Result<(Vec<u8>, Duration)> {
        let batch = Batch {
            requests: &[self.request(trial, trial.number(), arguments)],
            limit: self.workers.timeout,
            expected_each: Duration::ZERO,
            is_timed: true,
        };
        let answer = self.workers.ask(batch).map_err(Fault::into_error)?;
        self.unless_raised(&answer.lines)?;
        Ok((answer.lines, answer.elapsed))
    }

    /// Gets the replies of `trial` and of some trials after it, unless it is better run alone.
    fn send_batch<A: AsRef<[Arguments]>>(
        &self,
        trial: &Trial,
        arguments_of: impl Fn(u64) -> A,
        ahead: &mut Lookahead,
    ) {
        let size = self.batch_size.load(Relaxed) as usize;
        let request_time = Duration::from_nanos(self.request_nanos.load(Relaxed));
        if size == 1 || !self.workers.takes_batches(request_time) {
            return;
        }
        let first = trial.number();
        let mut trials = first..first;
        let mut requests = Vec::new();
        while requests.len() < size && trials.end <= trial.row.last_trial {
            for arguments in arguments_of(trials.end).as_ref() {
                requests.push(self.request(trial, trials.end, arguments));
            }
            trials.end += 1;
        }
        if requests.len() < 2 {
            return;
        }
        match self.ask(&requests, self.workers.timeout.min(MAX_BATCH_TIME)) {
            Ok(answer) => {
                ahead.answered = trials;
                ahead.lines = answer.lines;
                ahead.used = 0;
            }
            Err(fault) => {
                ahead.suspects = trials;
                // Trials that are each in time may well be too slow together.
                let is_timeout = matches!(fault, Fault::Timeout(_));
                ahead.unexplained = (!is_timeout).then(|| fault.into_error());
            }
        }
    }

    /// Sends a trial's requests one at a time, so that any fault is its own.
    fn run_alone(
        &self,
        trial: &mut Trial,
        arguments: &[Arguments],
        ahead: &mut Lookahead,
        on_reply: &mut impl FnMut(&mut Trial, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let number = trial.number();
        for arguments in arguments {
            let answer = self.ask_one(self.request(trial, number, arguments));
            answer
                .and_then(|answer| on_reply(trial, self.unless_raised(&answer.lines)?))
                .inspect_err(|_| ahead.unexplained = None)?;
        }
        if number + 1 == ahead.suspects.end
            && let Some(error) = ahead.unexplained.take()
        {
            self.workers.warn_of_batch_fault(&error);
        }
        Ok(())
    }

    fn ask_one(&self, request: Request) -> Result<Answer> {
        if interrupt::requested() {
            return Err(Error::failure("the run was interrupted"));
        }
        self.ask(&[request], self.workers.timeout)
            .map_err(Fault::into_error)
    }

    /// Sends `requests` to one process, and sizes the next batch by how long they took.
    fn ask(&self, requests: &[Request], limit: Duration) -> Result<Answer, Fault> {
        let answer = self.workers.ask(Batch {
            requests,
            limit,
            expected_each: Duration::from_nanos(self.request_nanos.load(Relaxed)),
            is_timed: false,
        })?;
        let count = requests.len() as u64;
        let nanos = (answer.elapsed.as_nanos() as u64 / count).max(1);
        // A batch must stay well within the time limit of one request.
        let batch_time = BATCH_TIME.min(self.workers.timeout / 4);
        let max_size = (count * MAX_BATCH_GROWTH).max(self.batch_size.load(Relaxed));
        let size =
            (batch_time.as_nanos() as u64 / nanos).clamp(1, max_size.min(MAX_BATCH_REQUESTS));
        self.request_nanos.store(nanos, Relaxed);
        self.batch_size.store(size, Relaxed);
        Ok(answer)
    }

    /// Returns `line`, unless it says that the Python function raised an exception.
    fn unless_raised<'a>(&self, line: &'a [u8]) -> Result<&'a [u8]> {
        match (&self.workers.program, python::raised(line)) {
            (Program::Function(_), Some(error)) => Err(error),
            _ => Ok(line),
        }
    }
}

impl Lookahead {
    /// Takes the `count` replies of the first of the answered trials.
    fn next_lines(&mut self, count: usize) -> impl Iterator<Item = &[u8]> {
        let rest = &self.lines[self.used..];
        let lines = rest.split_inclusive(|&byte| byte == b'\n').take(count);
        self.used += lines.clone().map(<[u8]>::len).sum::<usize>();
        self.answered.start += 1;
        lines
    }
}

fn take_lookahead(trial: &mut Trial) -> Box<Lookahead> {
    let Some(kept) = trial.row.lookahead.take() else {
        return Box::default();
    };
    let kept: Box<dyn Any> = kept;
    kept.downcast().expect("only workers keep a lookahead")
}
