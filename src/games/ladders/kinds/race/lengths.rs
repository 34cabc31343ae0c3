//! A histogram of game lengths that is fast enough to keep up with a kernel.

use std::collections::BTreeMap;

/// Games of at least this length are counted in a map. They take far longer to play than to count.
const MIN_LONG_GAME: usize = 4096;

/// The number of games of each length.
#[derive(Clone)]
pub struct LengthHistogram {
    short: Box<[u64; MIN_LONG_GAME]>,
    long: BTreeMap<u64, u64>,
}

impl LengthHistogram {
    pub fn new() -> Self {
        Self {
            short: Box::new([0; MIN_LONG_GAME]),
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
