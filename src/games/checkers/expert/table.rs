//! The expert's transposition table, which lasts for a game.
//!
//! That of `tuned` holds whole positions, since it must be exact. This one holds half of a hash, so
//! that twice as many fit in the cache.

use super::super::position::{Position, Turn};
use super::evaluation::{MAX_ESTIMATED, Score};

const MIN_SLOTS: u64 = 1 << 10;
const MAX_SLOTS: u64 = 1 << 24;

pub(super) type Key = u64;

#[inline(always)]
pub(super) fn key<T: Turn>(position: Position<T>) -> Key {
    let fold = |one: u64, other: u64| {
        let product = u128::from(one) * u128::from(other);
        product as u64 ^ (product >> 64) as u64
    };
    let pieces = u64::from(position.own) << 32 | u64::from(position.enemy);
    let rest = u64::from(position.kings) << 1 | position.turn.side() as u64;
    fold(
        fold(pieces, 0x9e37_79b9_7f4a_7c15) ^ rest,
        0xbf58_476d_1ce4_e5b9,
    )
}

/// What one search of a position found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    /// From 0 to 63.
    pub depth: i32,
    pub score: Score,
    pub is_at_least: bool,
    pub is_at_most: bool,
    /// The move to try first, by its place in the generator's order.
    pub best: u8,
}

/// Plain words let the allocator hand over zeroed pages without touching them.
#[derive(Default)]
pub(super) struct Table {
    slots: Vec<u64>,
}

impl Table {
    /// Makes room for searches of so many nodes. If it must grow, it starts empty.
    pub fn reserve(&mut self, nodes: u64) {
        let slots = nodes.clamp(MIN_SLOTS, MAX_SLOTS).next_power_of_two() as usize;
        if slots > self.slots.len() {
            self.slots = vec![0; slots];
        }
    }

    #[inline(always)]
    fn index(&self, key: Key) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, key: Key, ply: usize) -> Option<Entry> {
        let slot = self.slots[self.index(key)];
        let [low, high, best, flags, ..] = slot.to_le_bytes();
        (slot >> 32 == key >> 32).then(|| Entry {
            depth: (flags & 63).into(),
            score: nearer(i16::from_le_bytes([low, high]).into(), -(ply as Score)),
            is_at_least: flags & 64 != 0,
            is_at_most: flags & 128 != 0,
            best,
        })
    }

    #[inline(always)]
    pub fn put(&mut self, key: Key, ply: usize, entry: Entry) {
        let [low, high] = (nearer(entry.score, ply as Score) as i16).to_le_bytes();
        let flags =
            u8::from(entry.is_at_most) << 7 | u8::from(entry.is_at_least) << 6 | entry.depth as u8;
        let index = self.index(key);
        self.slots[index] =
            key >> 32 << 32 | u64::from(u32::from_le_bytes([low, high, entry.best, flags]));
    }
}

/// A search counts the plies to a win from its root, and the table from the position itself.
#[inline(always)]
fn nearer(score: Score, plies: Score) -> Score {
    if score.abs() > MAX_ESTIMATED {
        score + score.signum() * plies
    } else {
        score
    }
}
