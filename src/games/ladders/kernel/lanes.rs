//! What every set of lanes does: a game in each, advanced a stretch at a time.

use crate::games::ladders::state::Ending;

pub const LANES: usize = 128;
pub const LONGEST_STRETCH: usize = 16;

/// The rolls of a stretch, which is whole rounds. A game that ends leaves its lane idle for the
/// rest of the stretch, but looking for ended games has its own cost.
pub const fn stretch(players: usize) -> usize {
    players * if 4 * players <= LONGEST_STRETCH { 4 } else { 2 }
}

/// A die for each lane, with its faces counted from 0, or the code of a throw.
pub type DiceRow = [u8; LANES];

/// A bit for each lane, the lowest first.
pub type LaneSet = [u8; LANES / 8];

/// A game in each lane.
pub trait Lanes {
    /// Otherwise [`Stops::extra_rolls`] is left alone.
    const HAS_EXTRA_ROLLS: bool;

    /// Plays a stretch, which takes a row of dice for each roll. It says where a game ended, and in
    /// `stops` how. Those lanes begin again.
    fn advance(&mut self, dice: &[DiceRow], stops: &mut Stops) -> LaneSet;
}

/// How the game in each lane ended. For one that goes on, it means nothing.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Stops {
    /// Rolls of the stretch that came after the winning one. As an `i8`, it is negative if every piece
    /// is trapped.
    pub spare_rolls: [u8; LANES],
    /// Rolls of the game that did not begin a turn.
    pub extra_rolls: [u32; LANES],
}

impl Stops {
    /// Of a game whose stretches had so many `rolls`. One that cannot end is `None`.
    #[inline(always)]
    pub fn ending<L: Lanes>(&self, lane: usize, rolls: u64) -> Option<Ending> {
        let rolls = rolls - u64::try_from(self.spare_rolls[lane] as i8).ok()?;
        let extra_rolls = if L::HAS_EXTRA_ROLLS {
            self.extra_rolls[lane]
        } else {
            0
        };
        Some(Ending {
            rolls,
            all_turns: rolls - u64::from(extra_rolls),
        })
    }
}

/// The lanes whose flag is 1, where the others' is 0.
#[inline(always)]
pub fn flagged(flags: &[u8; LANES]) -> LaneSet {
    // The product gathers the lowest bit of each of eight bytes into its top byte.
    let bits = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    std::array::from_fn(|byte| bits(flags.as_chunks().0[byte]))
}

/// Each lane of a set, the lowest first.
#[inline(always)]
pub fn each_lane(set: LaneSet, mut visit: impl FnMut(usize)) {
    for (word, &bytes) in set.as_chunks().0.iter().enumerate() {
        let mut left = u64::from_le_bytes(bytes);
        while left != 0 {
            visit(64 * word + left.trailing_zeros() as usize);
            left &= left - 1;
        }
    }
}
