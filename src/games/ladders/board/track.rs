//! A board that is one line of numbered squares.

use crate::games::ladders::rules::Finish;

pub type Square = u32;

/// Room for a square board of side 1,000.
pub const MAX_GOAL: Square = 1_000_000;

/// Squares from 0 to the goal, of which some jump to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub start: Square,
    /// Where a piece that stops on each square ends up.
    leads_to: Vec<Square>,
}

impl Track {
    pub fn plain(start: Square, goal: Square) -> Self {
        Self {
            start,
            leads_to: (0..=goal).collect(),
        }
    }

    pub fn goal(&self) -> Square {
        self.leads_to.len() as Square - 1
    }

    pub fn leads_to(&self, square: Square) -> Square {
        self.leads_to[square as usize]
    }

    /// A jump from a square to itself is none.
    pub fn set_jump(&mut self, from: Square, to: Square) {
        self.leads_to[from as usize] = to;
    }

    /// Where a piece stops whose roll points at `target`, or `None` if the roll is forfeited.
    #[inline]
    pub fn stop(&self, target: Square, finish: Finish) -> Option<Square> {
        let goal = self.goal();
        match finish {
            _ if target <= goal => Some(target),
            Finish::Exact => None,
            Finish::Overshoot => Some(goal),
            // A die may be larger than the board, so a bounce ends at the first square at the latest.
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
