//! A board that is one line of numbered squares.

use crate::games::ladders::rules::Finish;

/// The number of a square on a track.
pub type TrackSquare = u32;

/// The maximum last square. It allows a board of 1,000 by 1,000.
pub const MAX_GOAL: TrackSquare = 1_000_000;

/// Squares from 0 to the goal, of which some jump to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub start: TrackSquare,
    /// For each square, the square where a piece that stops on it ends up.
    leads_to: Vec<TrackSquare>,
}

impl Track {
    /// A track with no jumps.
    pub fn plain(start: TrackSquare, goal: TrackSquare) -> Self {
        Self {
            start,
            leads_to: (0..=goal).collect(),
        }
    }

    pub fn goal(&self) -> TrackSquare {
        self.leads_to.len() as TrackSquare - 1
    }

    /// The far end of the jump on `square`, or `square` itself if it has no jump.
    pub fn leads_to(&self, square: TrackSquare) -> TrackSquare {
        self.leads_to[square as usize]
    }

    /// Sets the jump on `from`. A jump from a square to itself removes the jump.
    pub fn set_jump(&mut self, from: TrackSquare, to: TrackSquare) {
        self.leads_to[from as usize] = to;
    }

    /// The square where a roll towards `target` stops, before any jump, or `None` if the roll is
    /// forfeited.
    #[inline]
    pub fn stop(&self, target: TrackSquare, finish: Finish) -> Option<TrackSquare> {
        let goal = self.goal();
        match finish {
            _ if target <= goal => Some(target),
            Finish::Exact => None,
            Finish::Overshoot => Some(goal),
            // A die may be larger than the board, so a bounce stops at the first square.
            Finish::Bounce => Some((2 * goal).saturating_sub(target).max(self.start.min(1))),
        }
    }

    /// The square that a piece on `from` ends on after a roll, including any jump.
    #[inline]
    pub fn after(&self, from: TrackSquare, die: u8, finish: Finish) -> TrackSquare {
        self.stop(from + TrackSquare::from(die), finish)
            .map_or(from, |stop| self.leads_to(stop))
    }
}
