//! A board that is one line of numbered squares.

use crate::games::ladders::rules::Finish;

/// The number of a square on a track.
pub type Square = u32;

/// The maximum last square. It allows a board of 1,000 by 1,000.
pub const MAX_GOAL: Square = 1_000_000;

/// Squares from 0 to the goal, of which some jump to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub start: Square,
    /// Where a piece that stops on each square ends up.
    leads_to: Vec<Square>,
}

impl Track {
    /// A track with no jumps.
    pub fn plain(start: Square, goal: Square) -> Self {
        Self {
            start,
            leads_to: (0..=goal).collect(),
        }
    }

    pub fn goal(&self) -> Square {
        self.leads_to.len() as Square - 1
    }

    /// The far end of the jump on `square`, or `square` itself if it has no jump.
    pub fn leads_to(&self, square: Square) -> Square {
        self.leads_to[square as usize]
    }

    /// Sets the jump on `from`. A jump from a square to itself removes the jump.
    pub fn set_jump(&mut self, from: Square, to: Square) {
        self.leads_to[from as usize] = to;
    }

    /// The square where a roll towards `target` stops, before any jump, or `None` if the roll is
    /// forfeited.
    #[inline]
    pub fn stop(&self, target: Square, finish: Finish) -> Option<Square> {
        let goal = self.goal();
        match finish {
            _ if target <= goal => Some(target),
            Finish::Exact => None,
            Finish::Overshoot => Some(goal),
            // A die may be larger than the board, so a bounce stops at the first square.
            Finish::Bounce => Some((2 * goal).saturating_sub(target).max(self.start.min(1))),
        }
    }

    /// Where a piece on `from` stands after a roll and the jump, if any, that it meets.
    #[inline]
    pub fn after(&self, from: Square, die: u8, finish: Finish) -> Square {
        self.stop(from + Square::from(die), finish)
            .map_or(from, |stop| self.leads_to(stop))
    }
}
