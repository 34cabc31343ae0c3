//! The carrier of a virtual connection: the set of empty cells that the connection needs.

use std::ops::{BitAnd, BitOr};

/// A bit set of empty cells. A cell's bit is its index in the grid's list of empty cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Carrier<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Carrier<WORDS> {
    /// The number of cells that the set can represent.
    pub const CAPACITY: usize = 64 * WORDS;
    pub const EMPTY: Self = Self([0; WORDS]);

    /// The set that contains only `point`.
    #[inline(always)]
    pub fn single(point: usize) -> Self {
        Self(std::array::from_fn(|word| {
            u64::from(word == point / 64) << (point % 64)
        }))
    }

    #[inline(always)]
    pub fn without(self, point: usize) -> Self {
        self & Self(Self::single(point).0.map(|word| !word))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_subset_of(self, other: Self) -> bool {
        !self.intersects(Self(other.0.map(|word| !word)))
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    /// The indices of the cells in the set, in increasing order.
    pub fn points(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY).filter(move |point| self.0[point / 64] >> (point % 64) & 1 == 1)
    }
}

impl<const WORDS: usize> BitAnd for Carrier<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Carrier<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
