//! Decides which of a cell's games get a replay, so that no others are built.

use std::sync::Mutex;

use crate::model::scene::Replay;

/// A replay that a trial offered.
pub struct OfferedReplay {
    pub trial: u64,
    /// How bad the game was, if it is a candidate for the cell's worst game.
    pub badness: Option<f64>,
    pub replay: Replay,
}

/// One cell's replays that have not yet been written to the journal.
pub struct ReplayQueue {
    /// Whether the queue accepts replays at all.
    is_open: bool,
    /// Whether every trial counts as a sample, and not only the first ones.
    pub(super) wants_any: bool,
    worst: Mutex<Option<WorstGame>>,
    waiting: Mutex<Vec<OfferedReplay>>,
}

/// The worst game that has been offered so far.
#[derive(Clone, Copy)]
struct WorstGame {
    badness: f64,
    trial: u64,
}

impl ReplayQueue {
    /// An empty queue. Unless `is_open`, it ignores every offer.
    pub fn new(is_open: bool) -> Self {
        Self {
            is_open,
            wants_any: false,
            worst: Mutex::default(),
            waiting: Mutex::default(),
        }
    }

    /// A queue that takes any trial's replay, for a trial that is run again in order to show it.
    pub fn for_any_trial() -> Self {
        Self {
            wants_any: true,
            ..Self::new(true)
        }
    }

    /// Builds and queues a replay, if it is wanted. A game with a `badness` is wanted only if it is
    /// the worst so far. Trial 0 is a warm-up, and is never shown.
    pub(super) fn offer(
        &self,
        trial: u64,
        badness: Option<f64>,
        build_replay: impl FnOnce() -> Option<Replay>,
    ) {
        if !self.is_open || trial == 0 {
            return;
        }
        if let Some(badness) = badness
            && !self.update_worst(badness, trial)
        {
            return;
        }
        if let Some(replay) = build_replay() {
            let mut waiting = self.waiting.lock().expect("pushing cannot panic");
            waiting.push(OfferedReplay {
                trial,
                badness,
                replay,
            });
        }
    }

    /// Records a game if it is the worst so far, and returns whether it is. The earliest trial wins
    /// ties, so the order in which trials finish cannot matter.
    fn update_worst(&self, badness: f64, trial: u64) -> bool {
        let mut worst = self.worst.lock().expect("comparing cannot panic");
        let is_worst = worst.is_none_or(|worst| {
            badness > worst.badness || (badness == worst.badness && trial < worst.trial)
        });
        if is_worst {
            *worst = Some(WorstGame { badness, trial });
        }
        is_worst
    }

    /// Removes and returns the waiting replays.
    pub fn take(&self) -> Vec<OfferedReplay> {
        std::mem::take(&mut self.waiting.lock().expect("pushing cannot panic"))
    }
}
