//! How many games had each length, counted at the speed of a kernel.

use std::collections::BTreeMap;

/// A game this long took far longer to play than a map takes to count it.
const LONG: usize = 4096;

#[derive(Clone)]
pub struct Lengths {
    short: Box<[u64; LONG]>,
    long: BTreeMap<u64, u64>,
}

impl Lengths {
    pub fn new() -> Self {
        Self {
            short: Box::new([0; LONG]),
            long: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn add(&mut self, length: u64) {
        match self.short.get_mut(length as usize) {
            Some(games) => *games += 1,
            None => self.add_long(length),
        }
    }

    #[cold]
    #[inline(never)]
    fn add_long(&mut self, length: u64) {
        *self.long.entry(length).or_default() += 1;
    }

    /// Each length that occurred, from the shortest, with its number of games.
    pub fn counts(&self) -> impl Iterator<Item = (u64, u64)> {
        let short = (0..)
            .zip(self.short.iter().copied())
            .filter(|&(_, games)| games > 0);
        short.chain(self.long.iter().map(|(&length, &games)| (length, games)))
    }
}
