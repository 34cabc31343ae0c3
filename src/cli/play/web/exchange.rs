//! The state that the game's thread and the server's threads share.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use super::messages::{Action, ActionRequest, Offer};

/// The most actions that can wait for an agent to finish thinking.
const MAX_WAITING_ACTIONS: usize = 16;

/// A game as it was last published.
#[derive(Default)]
pub struct Snapshot {
    /// A [`PageState`](super::messages::PageState) as JSON.
    pub state: String,
    pub board: Option<BoardJson>,
    pub offer: Offer,
    pub record: Option<RecordFile>,
}

/// The picture of a board, as JSON.
#[derive(Clone)]
pub struct BoardJson {
    /// A hash of `json`, by which a page says that it has the board already.
    pub id: String,
    pub json: Arc<str>,
}

pub struct RecordFile {
    pub extension: String,
    pub text: String,
}

#[derive(Default)]
pub struct Exchange {
    shared: Mutex<Shared>,
    /// Wakes the game's thread and the server's threads, whenever `shared` changes.
    changed: Condvar,
}

#[derive(Default)]
struct Shared {
    snapshot: Arc<Snapshot>,
    /// The number of snapshots so far.
    version: u64,
    actions: VecDeque<Action>,
    /// Whether an answer to the present position has been accepted and not yet carried out.
    is_answered: bool,
    has_viewer: bool,
}

impl Exchange {
    pub fn publish(&self, snapshot: Snapshot) {
        let mut shared = self.lock();
        shared.snapshot = Arc::new(snapshot);
        shared.version += 1;
        self.changed.notify_all();
    }

    /// The latest snapshot and its version.
    pub fn latest(&self) -> (Arc<Snapshot>, u64) {
        let mut shared = self.lock();
        shared.has_viewer = true;
        (Arc::clone(&shared.snapshot), shared.version)
    }

    /// Whether a page has asked for the game yet.
    pub fn has_viewer(&self) -> bool {
        self.lock().has_viewer
    }

    /// Waits up to `timeout` for a version other than `known`.
    pub fn wait_for_change(&self, known: u64, timeout: Duration) {
        drop(self.wait_while(timeout, |shared| shared.version == known));
    }

    /// Queues an action for the game's thread. An error says why the action is refused.
    pub fn submit(&self, request: ActionRequest) -> Result<(), &'static str> {
        let mut shared = self.lock();
        let offer = &shared.snapshot.offer;
        let is_answer = request.action.answers_the_position();
        let is_stale = request.step != offer.step || shared.is_answered;
        let is_ending = shared
            .actions
            .iter()
            .any(|action| matches!(action, Action::NewGame(_)));
        if request.game != offer.game || is_ending || (is_answer && is_stale) {
            return Err("The game changed before your action arrived.");
        }
        if !offer.allows(&request.action) {
            return Err("That is not allowed now.");
        }
        if shared.actions.len() >= MAX_WAITING_ACTIONS {
            return Err("The game is busy.");
        }
        shared.is_answered |= is_answer;
        shared.actions.push_back(request.action);
        self.changed.notify_all();
        Ok(())
    }

    /// Waits up to `timeout` for an action. It stays in the queue until [`Self::finish_action`].
    pub fn next_action(&self, timeout: Duration) -> Option<Action> {
        self.wait_while(timeout, |shared| shared.actions.is_empty())
            .actions
            .front()
            .cloned()
    }

    /// Publishes the result of the oldest action, and at the same moment lets the next be accepted.
    pub fn finish_action(&self, result: Snapshot) {
        let mut shared = self.lock();
        if shared
            .actions
            .pop_front()
            .is_some_and(|action| action.answers_the_position())
        {
            shared.is_answered = false;
        }
        shared.snapshot = Arc::new(result);
        shared.version += 1;
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared
            .lock()
            .expect("nothing panics while holding the exchange")
    }

    fn wait_while(
        &self,
        timeout: Duration,
        condition: impl FnMut(&mut Shared) -> bool,
    ) -> MutexGuard<'_, Shared> {
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), timeout, condition);
        waited.expect("nothing panics while holding the exchange").0
    }
}
