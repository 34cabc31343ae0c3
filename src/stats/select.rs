//! Finds exact order statistics of more values than fit in memory, by radix selection.
//!
//! Each pass over the values counts them by their next digit, and so learns one more digit of each
//! value sought.

use std::collections::BTreeMap;

/// The bits in one digit: four passes cover an `f64`, and a table of counts takes 512 KiB.
const DIGIT_BITS: u32 = 16;
const SIGN_BIT: u64 = 1 << 63;

/// What is known so far about one of the values that are sought.
struct RankTarget {
    /// The value's leading digits.
    digits: u64,
    /// The value's rank among those that start with `digits`.
    rank: u64,
}

/// The values at `ranks`, counted from 0. `scan` must pass every value to its argument, and the
/// same values each time it is called.
pub fn select<E>(
    ranks: &[u64],
    scan: impl Fn(&mut dyn FnMut(f64)) -> Result<(), E>,
) -> Result<Vec<f64>, E> {
    let mut targets: Vec<RankTarget> = ranks
        .iter()
        .map(|&rank| RankTarget { digits: 0, rank })
        .collect();
    for shift in (0..u64::BITS).step_by(DIGIT_BITS as usize).rev() {
        let mut counts: BTreeMap<u64, Vec<u64>> = targets
            .iter()
            .map(|target| (target.digits, vec![0; 1 << DIGIT_BITS]))
            .collect();
        scan(&mut |value| {
            let digits = sortable_bits(value) >> shift;
            if let Some(counts) = counts.get_mut(&(digits >> DIGIT_BITS)) {
                counts[digits as usize % (1 << DIGIT_BITS)] += 1;
            }
        })?;
        for RankTarget { digits, rank } in &mut targets {
            let mut next = 0;
            for count in &counts[digits] {
                if *rank < *count {
                    break;
                }
                *rank -= count;
                next += 1;
            }
            *digits = *digits << DIGIT_BITS | next;
        }
    }
    Ok(targets
        .into_iter()
        .map(|target| from_sortable_bits(target.digits))
        .collect())
}

/// Maps a float to an integer that sorts in the same order.
fn sortable_bits(value: f64) -> u64 {
    if value.is_sign_negative() {
        !value.to_bits()
    } else {
        value.to_bits() | SIGN_BIT
    }
}

fn from_sortable_bits(sortable_bits: u64) -> f64 {
    f64::from_bits(if sortable_bits & SIGN_BIT == 0 {
        !sortable_bits
    } else {
        sortable_bits & !SIGN_BIT
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Stream;

    #[test]
    fn selection_finds_what_sorting_does() {
        let mut stream = Stream::new(4);
        for (scale, offset) in [(1.0, -0.5), (1e-9, 1e6), (1e100, -1e99), (0.0, 3.0)] {
            let draw = |_| offset + scale * (stream.unit() * 300.0).round() / 300.0;
            let mut values: Vec<f64> = (0..1_000).map(draw).collect();
            let ranks = [0, 1, 49, 500, 500, 998, 999];
            let scan = |visit: &mut dyn FnMut(f64)| {
                values.iter().copied().for_each(visit);
                Ok::<(), ()>(())
            };
            let selected = select(&ranks, scan).unwrap();
            values.sort_by(f64::total_cmp);
            assert_eq!(selected, ranks.map(|rank| values[rank as usize]));
        }
    }
}
