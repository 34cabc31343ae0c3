//! The transposition table of the tuned search, which stores a bound and a best move for each
//! position.

use super::super::position::{Position, SideToMove};
use super::eval::Points;
use super::tree::Depth;

// The layout of an entry's flag byte.
const DEPTH_MASK: u8 = 0b0011_1111;
const LOWER_BOUND_BIT: u8 = 6;
const SIDE_BIT: u8 = 7;

/// The result of one null-window search of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StoredBound {
    /// The depth of the search, from 1 to 63.
    pub depth: Depth,
    pub bound: Points,
    /// Whether the value is at least `bound`, rather than at most.
    pub is_lower_bound: bool,
    /// The move to try first, as its index in the generator's order.
    pub best: u8,
}

/// A position's three bitboards, followed by its packed [`StoredBound`]. Storing the whole position
/// means that two positions are never confused. Slots are plain integers, so that the allocator can
/// provide zeroed pages without touching them.
type Slot = [u32; 4];

/// A hash table in which a new entry always replaces the old one.
pub(super) struct TranspositionTable {
    slots: Vec<Slot>,
}

impl TranspositionTable {
    /// A table of at most `bytes` bytes. It is smaller if a search to `depth` could not use that
    /// much.
    pub fn new(depth: Depth, bytes: usize) -> TranspositionTable {
        // Each ply doubles the slots. Beyond this depth, `bytes` is always the tighter limit.
        const MAX_DOUBLINGS: Depth = 29;
        let useful_slots = 4_usize << depth.min(MAX_DOUBLINGS);
        TranspositionTable {
            slots: vec![[0; 4]; (bytes / size_of::<Slot>()).clamp(1, useful_slots)],
        }
    }

    /// The slot for a position: a Fibonacci hash, scaled to the table's length by a multiplication.
    #[inline(always)]
    fn index<T: SideToMove>(&self, position: Position<T>) -> usize {
        let pieces = u64::from(position.own) << 32 | u64::from(position.enemy);
        let mixed = (pieces ^ pieces >> 29).wrapping_add(position.kings.into());
        let hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The stored result for a position, if there is one.
    #[inline(always)]
    pub fn get<T: SideToMove>(&self, position: Position<T>) -> Option<StoredBound> {
        let [own, enemy, kings, packed] = self.slots[self.index(position)];
        let [low, high, best, flags] = packed.to_le_bytes();
        let is_same_position = [own, enemy, kings]
            == [position.own, position.enemy, position.kings]
            && flags >> SIDE_BIT == position.turn.side() as u8;
        is_same_position.then_some(StoredBound {
            depth: (flags & DEPTH_MASK).into(),
            bound: i16::from_le_bytes([low, high]).into(),
            is_lower_bound: flags & (1 << LOWER_BOUND_BIT) != 0,
            best,
        })
    }

    /// Stores the result for a position.
    #[inline(always)]
    pub fn put<T: SideToMove>(&mut self, position: Position<T>, entry: StoredBound) {
        let [low, high] = (entry.bound as i16).to_le_bytes();
        let side = position.turn.side() as u8;
        let flags = side << SIDE_BIT
            | u8::from(entry.is_lower_bound) << LOWER_BOUND_BIT
            | entry.depth as u8;
        let packed = u32::from_le_bytes([low, high, entry.best, flags]);
        let index = self.index(position);
        self.slots[index] = [position.own, position.enemy, position.kings, packed];
    }
}
