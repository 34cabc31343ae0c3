//! Deciding which of a cell's games are worth building a replay for.

use std::sync::Mutex;

use crate::model::scene::Replay;

/// A replay that a trial offered.
pub struct OfferedReplay {
    pub trial: u64,
    /// Set where it is a candidate for the cell's worst game.
    pub badness: Option<f64>,
    pub replay: Replay,
}

/// One cell's replays on their way to the journal.
pub struct ReplayQueue {
    is_open: bool,
    /// Any trial is a sample.
    pub(super) wants_any: bool,
    /// Badness and trial.
    worst: Mutex<Option<(f64, u64)>>,
    waiting: Mutex<Vec<OfferedReplay>>,
}

impl ReplayQueue {
    /// One that is not open takes nothing.
    pub fn new(is_open: bool) -> Self {
        Self {
            is_open,
            wants_any: false,
            worst: Mutex::default(),
            waiting: Mutex::default(),
        }
    }

    /// For a trial that is run again to be seen.
    pub fn for_any_trial() -> Self {
        Self {
            wants_any: true,
            ..Self::new(true)
        }
    }

    pub(super) fn offer(
        &self,
        trial: u64,
        badness: Option<f64>,
        replay: impl FnOnce() -> Option<Replay>,
    ) {
        if self.is_open
            && trial > 0
            && badness.is_none_or(|bad| self.is_new_worst(bad, trial))
            && let Some(replay) = replay()
        {
            let offered = OfferedReplay {
                trial,
                badness,
                replay,
            };
            self.waiting
                .lock()
                .expect("pushing cannot panic")
                .push(offered);
        }
    }

    /// The earliest trial wins ties, so the order of finishing cannot matter.
    fn is_new_worst(&self, badness: f64, trial: u64) -> bool {
        let mut worst = self.worst.lock().expect("comparing cannot panic");
        let beaten = worst.is_none_or(|(most, at)| badness > most || badness == most && trial < at);
        if beaten {
            *worst = Some((badness, trial));
        }
        beaten
    }

    pub fn take(&self) -> Vec<OfferedReplay> {
        std::mem::take(&mut self.waiting.lock().expect("pushing cannot panic"))
    }
}
