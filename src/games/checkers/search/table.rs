//! The transposition table: what earlier searches learned about a position.

use super::super::position::{Position, Turn};
use super::eval::Value;
use super::tree::Depth;

/// What one search of a position found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finding {
    /// From 1 to 63.
    pub depth: Depth,
    pub bound: Value,
    /// Whether the value is at least `bound`, rather than at most.
    pub is_lower: bool,
    /// The move to try first, by its place in the generator's order.
    pub best: u8,
}

/// The whole position and then the finding, so that two positions can never be confused. Plain
/// words let the allocator hand over zeroed pages without touching them.
type Slot = [u32; 4];

pub(super) struct TranspositionTable {
    slots: Vec<Slot>,
}

impl TranspositionTable {
    /// A table of at most `bytes`, and smaller where a search to `depth` has no use for so much.
    pub fn new(depth: Depth, bytes: usize) -> TranspositionTable {
        let useful = 4_usize << depth.min(29);
        TranspositionTable {
            slots: vec![[0; 4]; (bytes / size_of::<Slot>()).clamp(1, useful)],
        }
    }

    #[inline(always)]
    fn index<T: Turn>(&self, position: Position<T>) -> usize {
        let pieces = u64::from(position.own) << 32 | u64::from(position.enemy);
        let mixed = (pieces ^ pieces >> 29).wrapping_add(position.kings.into());
        let hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn get<T: Turn>(&self, position: Position<T>) -> Option<Finding> {
        let [own, enemy, kings, packed] = self.slots[self.index(position)];
        let [low, high, best, flags] = packed.to_le_bytes();
        let same = [own, enemy, kings] == [position.own, position.enemy, position.kings]
            && flags >> 7 == position.turn.side() as u8;
        same.then_some(Finding {
            depth: (flags & 63).into(),
            bound: i16::from_le_bytes([low, high]).into(),
            is_lower: flags & 64 != 0,
            best,
        })
    }

    #[inline(always)]
    pub fn put<T: Turn>(&mut self, position: Position<T>, finding: Finding) {
        let [low, high] = (finding.bound as i16).to_le_bytes();
        let side = position.turn.side() as u8;
        let flags = side << 7 | u8::from(finding.is_lower) << 6 | finding.depth as u8;
        let packed = u32::from_le_bytes([low, high, finding.best, flags]);
        let index = self.index(position);
        self.slots[index] = [position.own, position.enemy, position.kings, packed];
    }
}
