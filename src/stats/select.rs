//! The values at given ranks among more than memory holds, exactly, by radix selection.
//!
//! Each pass over the values counts them by their next digit, and so learns one more digit of each
//! value sought.

use std::collections::BTreeMap;

const DIGIT_BITS: u32 = 16;
const SIGN: u64 = 1 << 63;

/// `scan` gives every value to its argument, the same ones each time. Ranks count from 0.
pub fn select<E>(
    ranks: &[u64],
    scan: impl Fn(&mut dyn FnMut(f64)) -> Result<(), E>,
) -> Result<Vec<f64>, E> {
    // For each, its digits so far and its rank among the values that begin with them.
    let mut sought: Vec<(u64, u64)> = ranks.iter().map(|&rank| (0, rank)).collect();
    for shift in (0..u64::BITS).step_by(DIGIT_BITS as usize).rev() {
        let mut counts: BTreeMap<u64, Vec<u64>> = sought
            .iter()
            .map(|&(digits, _)| (digits, vec![0; 1 << DIGIT_BITS]))
            .collect();
        scan(&mut |value| {
            let digits = ordered(value) >> shift;
            if let Some(counts) = counts.get_mut(&(digits >> DIGIT_BITS)) {
                counts[digits as usize % (1 << DIGIT_BITS)] += 1;
            }
        })?;
        for (digits, rank) in &mut sought {
            let mut next = 0;
            for count in &counts[digits] {
                let Some(beyond) = rank.checked_sub(*count) else {
                    break;
                };
                (*rank, next) = (beyond, next + 1);
            }
            *digits = *digits << DIGIT_BITS | next;
        }
    }
    Ok(sought
        .into_iter()
        .map(|(digits, _)| value_of(digits))
        .collect())
}

/// Bits that sort as the values do.
fn ordered(value: f64) -> u64 {
    if value.is_sign_negative() {
        !value.to_bits()
    } else {
        value.to_bits() | SIGN
    }
}

fn value_of(ordered: u64) -> f64 {
    f64::from_bits(if ordered & SIGN == 0 {
        !ordered
    } else {
        ordered & !SIGN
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
            let scan = |each: &mut dyn FnMut(f64)| {
                values.iter().copied().for_each(each);
                Ok::<(), ()>(())
            };
            let selected = select(&ranks, scan).unwrap();
            values.sort_by(f64::total_cmp);
            assert_eq!(selected, ranks.map(|rank| values[rank as usize]));
        }
    }
}
