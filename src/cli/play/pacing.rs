//! The speed of a game's automatic moves, and whether it is paused.

use std::time::{Duration, Instant};

use crate::model::session::{Session, Turn};
use crate::support::console::grouped;
use crate::support::error::Result;

/// The speeds of a game in real time, in steps per second.
const STEP_RATES: [f64; 13] = [
    1.0, 2.0, 4.0, 6.0, 8.0, 12.0, 20.0, 30.0, 60.0, 150.0, 450.0, 1_500.0, 6_000.0,
];
/// The starting speeds for a person and for an agent, as indices into [`STEP_RATES`].
const PERSON_RATE_INDEX: usize = 3;
const AGENT_RATE_INDEX: usize = 6;
/// At higher speeds than this, each frame covers several steps.
const MAX_FRAMES_PER_SECOND: f64 = 30.0;

/// The speeds of a game of turns, as multiples of its normal one.
const MULTIPLES: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 16.0];
const NORMAL_MULTIPLE_INDEX: usize = 1;

pub struct Pacing {
    is_real_time: bool,
    /// An index into [`Self::speeds`].
    speed_index: usize,
    pub is_paused: bool,
}

impl Pacing {
    pub fn new(session: &dyn Session, has_person: bool) -> Self {
        let is_real_time = session.real_time().is_some();
        let speed_index = match (is_real_time, has_person) {
            (true, true) => PERSON_RATE_INDEX,
            (true, false) => AGENT_RATE_INDEX,
            (false, _) => NORMAL_MULTIPLE_INDEX,
        };
        Self {
            is_real_time,
            speed_index,
            is_paused: false,
        }
    }

    fn speeds(&self) -> &'static [f64] {
        if self.is_real_time {
            &STEP_RATES
        } else {
            &MULTIPLES
        }
    }

    /// Steps per second in real time, and otherwise a multiple of the normal speed.
    pub fn speed(&self) -> f64 {
        self.speeds()[self.speed_index]
    }

    pub fn speed_index(&self) -> usize {
        self.speed_index
    }

    /// Chooses a speed. An index that is too high gives the highest.
    pub fn set_speed_index(&mut self, index: usize) {
        self.speed_index = index.min(self.speeds().len() - 1);
    }

    /// The name of each speed, such as "6 a second" or "2×".
    pub fn speed_names(&self) -> Vec<String> {
        let name = |&speed: &f64| {
            if self.is_real_time {
                format!("{} a second", grouped(speed as u64))
            } else {
                format!("{speed}×")
            }
        };
        self.speeds().iter().map(name).collect()
    }

    /// The time from one frame of a game in real time to the next.
    pub fn frame_duration(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.speed().min(MAX_FRAMES_PER_SECOND))
    }

    /// Makes the automatic moves of one frame. It makes fewer if the agent is too slow for the
    /// speed, so that the controls are heeded in time.
    pub fn advance_frame(&self, session: &mut dyn Session) -> Result<()> {
        let steps = (self.speed() / MAX_FRAMES_PER_SECOND).ceil() as usize;
        let frame_end = Instant::now() + self.frame_duration();
        for _ in 0..steps {
            session.advance()?;
            if session.turn() != Turn::Automatic || Instant::now() >= frame_end {
                break;
            }
        }
        Ok(())
    }
}
