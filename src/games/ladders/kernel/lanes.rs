//! The interface that all lane implementations share: one game per lane, advanced a stretch at a
//! time.

use crate::games::ladders::state::RaceLength;

/// The number of games that are played side by side.
pub const LANES: usize = 128;
/// The maximum number of rolls in a stretch.
pub const MAX_STRETCH: usize = 16;

/// The number of rolls in a stretch, which is a whole number of rounds. The length is a compromise:
/// a lane whose game ends is idle for the rest of the stretch, but checking for ended games also
/// takes time.
pub const fn stretch(players: usize) -> usize {
    players * if 4 * players <= MAX_STRETCH { 4 } else { 2 }
}

/// One roll for each lane: either a die with faces numbered from 0, or the code of a throw.
pub type DiceRow = [u8; LANES];

/// A bit set of lanes, with lane 0 in the lowest bit.
pub type LaneSet = [u8; LANES / 8];

/// A set of `LANES` games that advance together.
pub trait RaceLanes {
    /// Whether [`Self::advance`] writes [`LaneResults::extra_rolls`].
    const HAS_EXTRA_ROLLS: bool;

    /// Plays one stretch, using one row of `dice` for each roll. Returns the lanes whose game
    /// ended, describes those games in `results`, and starts new games in those lanes.
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet;
}

/// How the game in each lane ended. The entries of lanes whose game continues are meaningless.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct LaneResults {
    /// The number of rolls in the stretch after the winning one. Read as an `i8`, it is negative if
    /// every piece is trapped.
    pub spare_rolls: [u8; LANES],
    /// The number of rolls in the game that did not begin a turn.
    pub extra_rolls: [u32; LANES],
}

impl LaneResults {
    /// The length of the game in `lane`, whose stretches had a total of `rolls` rolls. Returns
    /// `None` if every piece was trapped.
    #[inline(always)]
    pub fn ending<L: RaceLanes>(&self, lane: usize, rolls: u64) -> Option<RaceLength> {
        let rolls = rolls - u64::try_from(self.spare_rolls[lane] as i8).ok()?;
        let extra_rolls = if L::HAS_EXTRA_ROLLS {
            self.extra_rolls[lane]
        } else {
            0
        };
        Some(RaceLength {
            rolls,
            all_turns: rolls - u64::from(extra_rolls),
        })
    }
}

/// The set of lanes whose flag is 1. Every flag must be 0 or 1.
#[inline(always)]
pub fn flagged(flags: &[u8; LANES]) -> LaneSet {
    // The product gathers the lowest bit of each of eight bytes into its top byte.
    let bits = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    std::array::from_fn(|byte| bits(flags.as_chunks().0[byte]))
}

/// Calls `visit` with each lane in `set`, in ascending order.
#[inline(always)]
pub fn for_each_lane(set: LaneSet, mut visit: impl FnMut(usize)) {
    for (word, &bytes) in set.as_chunks().0.iter().enumerate() {
        let mut remaining = u64::from_le_bytes(bytes);
        while remaining != 0 {
            visit(64 * word + remaining.trailing_zeros() as usize);
            remaining &= remaining - 1;
        }
    }
}
