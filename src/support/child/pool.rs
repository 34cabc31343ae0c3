//! The long-lived children of one agent, kept between games for whichever worker has the next.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::command::Command;
use super::log::Log;
use super::process::Process;
use crate::support::error::Result;
use crate::support::measure::pauses::Countdown;
use crate::support::warnings::warning;

/// How long a child has to exit by itself once its input is closed.
const FAREWELL: Duration = Duration::from_secs(1);
/// Of children that were set up for something other than what is now wanted.
const MAX_SPARE: usize = 4;

pub struct Pool {
    pub(super) name: String,
    command: Command,
    pub start_timeout: Duration,
    log: Option<Arc<Log>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    idle: Vec<Child>,
    /// The topics that the user needs no more warnings of.
    settled: BTreeSet<&'static str>,
}

pub(super) struct Child {
    pub process: Process,
    /// What it has been told that lasts from game to game.
    setup: String,
    pub has_moved: bool,
}

impl Pool {
    /// Its children's standard error is added to the file `log`.
    pub fn new(
        name: &str,
        command: Command,
        start_timeout: Duration,
        log: Option<PathBuf>,
    ) -> Arc<Self> {
        let (name, log) = (name.into(), log.map(Log::new));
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

    /// An idle child that has had this `setup`, or else a new one.
    pub(super) fn take(&self, setup: &str) -> Result<Child> {
        let mut state = self.state();
        if let Some(place) = state.idle.iter().rposition(|child| child.setup == setup) {
            return Ok(state.idle.remove(place));
        }
        let spare = (state.idle.len() > MAX_SPARE).then(|| state.idle.remove(0));
        drop((state, spare));
        let mut process = Process::start(&self.command)?;
        process.log = self.log.as_ref().map(Log::writer);
        Ok(Child {
            process,
            setup: setup.to_owned(),
            has_moved: false,
        })
    }

    pub(super) fn put_back(&self, child: Child) {
        self.state().idle.push(child);
    }

    /// Warns of something about the agent, once for each `topic`.
    pub fn complain(&self, topic: &'static str, complaint: impl Display) {
        if self.settle(topic) {
            warning!("agent {:?} {complaint}", self.name);
        }
    }

    /// Makes warnings on a `topic` needless. Says whether they were needed.
    pub(super) fn settle(&self, topic: &'static str) -> bool {
        self.state().settled.insert(topic)
    }

    fn state(&self) -> MutexGuard<'_, State> {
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

/// Closes their input, and gives them a moment to end by themselves.
pub(super) fn dismiss(children: &mut [Child]) {
    let mut countdown = Countdown::new(FAREWELL);
    children
        .iter_mut()
        .for_each(|child| child.process.close_input());
    for child in children {
        while child.process.pump(&mut &[][..], &mut countdown).is_ok() {
            child.process.output.clear();
        }
    }
}
