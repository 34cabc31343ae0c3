//! Keeps child processes alive between games or calls, for any thread to reuse.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::command::Command;
use super::log::StderrLog;
use super::process::Process;
use crate::support::error::Result;
use crate::support::measure::pauses::Countdown;
use crate::support::warnings::warning;

/// How long a child has to exit by itself once its input is closed.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(1);
/// With more idle children than this, the oldest is killed when a different setup needs a new one.
const MAX_SPARE_CHILDREN: usize = 4;

/// The child processes of one external agent, or of one worker program.
pub struct Pool {
    pub(super) name: String,
    command: Command,
    /// The time limit for each reply until a child has made its first move.
    pub start_timeout: Duration,
    log: Option<Arc<StderrLog>>,
    state: Mutex<PoolState>,
}

#[derive(Default)]
struct PoolState {
    idle: Vec<PooledChild>,
    /// The topics on which no further warning is needed.
    warned_topics: BTreeSet<&'static str>,
}

/// One child process of a pool.
pub(super) struct PooledChild {
    pub process: Process,
    /// The configuration that the child has been sent, which lasts from game to game.
    setup: String,
    /// Whether the child has answered any request for work, and so has finished loading.
    pub has_replied: bool,
}

impl Pool {
    /// Creates an empty pool. The children's standard error is appended to the file `log`.
    pub fn new(
        name: &str,
        command: Command,
        start_timeout: Duration,
        log: Option<PathBuf>,
    ) -> Arc<Self> {
        let name = name.into();
        let log = log.map(StderrLog::new);
        Arc::new(Self {
            name,
            command,
            start_timeout,
            log,
            state: Mutex::default(),
        })
    }

    /// The program and its arguments.
    pub fn words(&self) -> &[String] {
        &self.command.words
    }

    pub fn timeout(&self) -> Duration {
        self.command.timeout
    }

    /// Takes an idle child that has had this `setup`, or else starts a new one.
    pub(super) fn take(&self, setup: &str) -> Result<PooledChild> {
        let mut state = self.state();
        if let Some(index) = state.idle.iter().rposition(|child| child.setup == setup) {
            return Ok(state.idle.remove(index));
        }
        let evicted = if state.idle.len() > MAX_SPARE_CHILDREN {
            Some(state.idle.remove(0))
        } else {
            None
        };
        // Killing a child takes time, so the lock is released first.
        drop(state);
        drop(evicted);
        let mut process = Process::start(&self.command)?;
        process.log = self.log.as_ref().map(StderrLog::writer);
        Ok(PooledChild {
            process,
            setup: setup.to_owned(),
            has_replied: false,
        })
    }

    pub(super) fn put_back(&self, child: PooledChild) {
        self.state().idle.push(child);
    }

    /// Kills the idle children, without waiting for them to exit by themselves.
    pub fn kill_idle(&self) {
        let idle = std::mem::take(&mut self.state().idle);
        drop(idle);
    }

    /// Warns of something about the agent, once for each `topic`.
    pub fn warn_once(&self, topic: &'static str, message: impl Display) {
        if self.mark_warned(topic) {
            warning!("agent {:?} {message}", self.name);
        }
    }

    /// Suppresses further warnings on `topic`. Returns true only the first time.
    pub(super) fn mark_warned(&self, topic: &'static str) -> bool {
        self.state().warned_topics.insert(topic)
    }

    fn state(&self) -> MutexGuard<'_, PoolState> {
        self.state
            .lock()
            .expect("nothing panics while holding the pool")
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        dismiss(&mut self.state().idle);
    }
}

/// Closes the children's standard input, and gives them a moment to exit by themselves.
pub(super) fn dismiss(children: &mut [PooledChild]) {
    let mut countdown = Countdown::new(EXIT_GRACE_PERIOD);
    for child in children.iter_mut() {
        child.process.close_input();
    }
    for child in children {
        while child.process.poll_output(&mut countdown).is_ok() {
            child.process.output.clear();
        }
    }
}
