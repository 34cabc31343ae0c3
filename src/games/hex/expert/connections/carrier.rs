//! The empty cells that a connection needs.

use std::ops::{BitAnd, BitOr};

/// A bit for each, by its place among the empty cells.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Carrier<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Carrier<WORDS> {
    pub const ROOM: usize = 64 * WORDS;
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn of(point: usize) -> Self {
        Self(std::array::from_fn(|word| {
            u64::from(word == point / 64) << (point % 64)
        }))
    }

    #[inline(always)]
    pub fn without(self, point: usize) -> Self {
        self & Self(Self::of(point).0.map(|word| !word))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        !self.meets(Self(other.0.map(|word| !word)))
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    pub fn points(self) -> impl Iterator<Item = usize> {
        (0..Self::ROOM).filter(move |point| self.0[point / 64] >> (point % 64) & 1 == 1)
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
