//! Keyed random streams that give the same numbers on every platform and in every release.

use std::convert::Infallible;

use rand::{Rng, SeedableRng, TryRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A stream of random numbers (xoshiro256++).
///
/// Ranges and shuffles are implemented here, because rand's algorithms change between its versions.
/// A stream is also a [`rand::Rng`], so rand's other distributions work with it.
///
/// ```
/// let mut stream = ludometer::Stream::new(1);
/// let die = 1 + stream.below(6);
/// let mut cards = [1, 2, 3, 4];
/// stream.shuffle(&mut cards);
/// assert!(die <= 6 && stream.unit() < 1.0);
/// let heads = rand::RngExt::random_bool(&mut stream, 0.5);
/// ```
#[derive(Clone, Debug)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// The stream for a seed.
    #[inline]
    pub fn new(seed: u64) -> Self {
        // This does what `seed_from_u64` does. That cannot be inlined, and would be the most
        // expensive part of a short trial.
        let mut mixer = SplitMix64::from_seed(seed.to_le_bytes());
        let mut state = [0; 32];
        for word in state.as_chunks_mut().0 {
            *word = mixer.next_u64().to_le_bytes();
        }
        Self(Xoshiro256PlusPlus::from_seed(state))
    }

    /// Stream number `index` in the family of independent streams that `key` identifies.
    #[inline]
    pub(crate) fn keyed(key: u64, index: u64) -> Self {
        Self::new(xxh3_64_with_seed(&index.to_le_bytes(), key))
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number from 0 to `bound - 1`, without bias (Lemire's method).
    ///
    /// # Panics
    /// If `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "no number is below 0");
        let bound = bound as u64;
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            let fraction = product as u64;
            // The first test nearly always avoids the division in the second.
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A seed for another program, which may hold it in a signed 32-bit integer.
    pub(crate) fn child_seed(&mut self) -> u32 {
        (self.next_u64() >> 33) as u32
    }
}

impl TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_gives_the_stream_of_the_reference_generator() {
        let mut ours = Stream::new(42);
        let mut theirs = Xoshiro256PlusPlus::seed_from_u64(42);
        assert_eq!(
            [(); 4].map(|()| ours.next_u64()),
            [(); 4].map(|()| theirs.next_u64())
        );
    }

    #[test]
    fn every_order_of_three_is_equally_likely() {
        let mut stream = Stream::keyed(7, 1);
        let mut seen = std::collections::BTreeMap::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            stream.shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(
            seen.values().all(|count| (9_600..10_400).contains(count)),
            "{seen:?}"
        );
    }
}
