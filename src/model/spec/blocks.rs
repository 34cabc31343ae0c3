//! The fixed grid on which a cell's trials are cut into blocks.
//!
//! A block's bounds depend on its position alone, never on threads, clocks or the number of
//! trials. Blocks grow with their position, so that the journal stays short while a lost block is
//! a small share of the work done. They end on round numbers, so a run extended from one round
//! number of trials to another reuses every block. Stored results depend on this grid.

use std::ops::Range;

/// The length of the first blocks. Shorter ones would only lengthen the journal.
const MIN_BLOCK_LENGTH: u64 = 1_000;
/// A batch kernel runs best on long blocks, so its blocks grow faster until they have this length.
const BATCH_BLOCK_LENGTH: u64 = 1_000_000;

/// The blocks of a cell's trials, which count from 1. A block is a hundredth of the last power of
/// ten before it, and a batch's longest blocks are a thousandth. The last may be cut short.
pub fn blocks(trials: u64, is_batch: bool) -> impl Iterator<Item = Range<u64>> {
    let mut done: u64 = 0;
    std::iter::from_fn(move || {
        let magnitude = 10u64.pow(done.checked_ilog10().unwrap_or(0));
        let length = if is_batch {
            magnitude.min(BATCH_BLOCK_LENGTH).max(magnitude / 1_000)
        } else {
            magnitude / 100
        };
        let first = done + 1;
        done = trials.min(done + length.max(MIN_BLOCK_LENGTH));
        (first <= trials).then_some(first..done + 1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_tile_the_trials_and_a_round_number_ends_one() {
        for is_batch in [false, true] {
            let long: Vec<_> = blocks(1_000_000_000_000, is_batch).collect();
            assert!(long.len() < 40_000);
            assert!(long.windows(2).all(|pair| pair[0].end == pair[1].start));
            assert_eq!(
                (long[0].start, long[long.len() - 1].end),
                (1, 1_000_000_000_001)
            );
            for trials in [1_000, 20_000, 500_000, 3_000_000, 1_000_000_000] {
                assert!(long.starts_with(&blocks(trials, is_batch).collect::<Vec<_>>()));
            }
        }
        assert_eq!(
            blocks(1_500, true).collect::<Vec<_>>(),
            [1..1_001, 1_001..1_501]
        );
    }
}
