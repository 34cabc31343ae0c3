//! The expert's transposition table, which is kept for a whole game.
//!
//! The table of `tuned` stores whole positions, because that search must be exact. This table
//! stores half of a hash instead, so that twice as many entries fit in the cache.

use super::super::position::{Position, SideToMove};
use super::evaluation::{ExpertScore, MAX_ESTIMATED};

/// The smallest table, of 8 KiB.
const MIN_SLOTS: u64 = 1 << 10;
/// The largest table, of 128 MiB.
const MAX_SLOTS: u64 = 1 << 24;

// The layout of an entry's flag byte.
const DEPTH_MASK: u8 = 0b0011_1111;
const LOWER_BOUND_BIT: u8 = 6;
const UPPER_BOUND_BIT: u8 = 7;

/// A hash of a position. The low bits choose a slot, and the high half is stored in it as a check.
pub(super) type PositionHash = u64;

/// Hashes the pieces and the side to move.
#[inline(always)]
pub(super) fn hash_position<T: SideToMove>(position: Position<T>) -> PositionHash {
    // Both multipliers come from SplitMix64.
    const FIRST_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    const SECOND_MULTIPLIER: u64 = 0xbf58_476d_1ce4_e5b9;
    let pieces = u64::from(position.own) << 32 | u64::from(position.enemy);
    let kings_and_turn = u64::from(position.kings) << 1 | position.turn.side() as u64;
    folded_multiply(
        folded_multiply(pieces, FIRST_MULTIPLIER) ^ kings_and_turn,
        SECOND_MULTIPLIER,
    )
}

/// Mixes two words by XORing the halves of their 128-bit product.
#[inline(always)]
fn folded_multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// The result of one search of a position. A score that is both kinds of bound is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HashEntry {
    /// The depth of the search, from 0 to 63.
    pub depth: i32,
    pub score: ExpertScore,
    /// Whether the true score is at least `score`.
    pub is_at_least: bool,
    /// Whether the true score is at most `score`.
    pub is_at_most: bool,
    /// The move to try first, as its index in the generator's order.
    pub best: u8,
}

impl HashEntry {
    /// Whether this entry shows on which side of `beta` the true score lies.
    #[inline(always)]
    pub fn decides_null_window(self, beta: ExpertScore) -> bool {
        if self.score >= beta {
            self.is_at_least
        } else {
            self.is_at_most
        }
    }
}

/// A hash table in which a new entry always replaces the old one. Slots are plain integers, so that
/// the allocator can provide zeroed pages without touching them.
#[derive(Default)]
pub(super) struct HashTable {
    slots: Vec<u64>,
}

impl HashTable {
    /// Sizes the table for searches of `nodes` nodes. A table that has to grow loses its entries.
    pub fn reserve(&mut self, nodes: u64) {
        let slots = nodes.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two() as usize;
        if slots > self.slots.len() {
            self.slots = vec![0; slots];
        }
    }

    #[inline(always)]
    fn index(&self, key: PositionHash) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    /// The entry for a position that is `ply` plies from the root, if one is stored.
    #[inline(always)]
    pub fn get(&self, key: PositionHash, ply: usize) -> Option<HashEntry> {
        let slot = self.slots[self.index(key)];
        let [low, high, best, flags, ..] = slot.to_le_bytes();
        if slot >> 32 != key >> 32 {
            return None;
        }
        Some(HashEntry {
            depth: (flags & DEPTH_MASK).into(),
            score: shift_win_distance(
                i16::from_le_bytes([low, high]).into(),
                -(ply as ExpertScore),
            ),
            is_at_least: flags & (1 << LOWER_BOUND_BIT) != 0,
            is_at_most: flags & (1 << UPPER_BOUND_BIT) != 0,
            best,
        })
    }

    /// Stores the entry for a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn put(&mut self, key: PositionHash, ply: usize, entry: HashEntry) {
        let [low, high] =
            (shift_win_distance(entry.score, ply as ExpertScore) as i16).to_le_bytes();
        let flags = u8::from(entry.is_at_most) << UPPER_BOUND_BIT
            | u8::from(entry.is_at_least) << LOWER_BOUND_BIT
            | entry.depth as u8;
        let index = self.index(key);
        self.slots[index] =
            key >> 32 << 32 | u64::from(u32::from_le_bytes([low, high, entry.best, flags]));
    }
}

/// Moves a forced win or loss `plies` plies closer, and leaves an estimate unchanged. The search
/// counts the plies to a win from its root, but the table counts them from the stored position.
#[inline(always)]
fn shift_win_distance(score: ExpertScore, plies: ExpertScore) -> ExpertScore {
    if score.abs() > MAX_ESTIMATED {
        score + score.signum() * plies
    } else {
        score
    }
}
