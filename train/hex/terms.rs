//! Expresses a pattern's logit as a sum of weights for its sub-patterns, so that rare patterns
//! learn from common ones.
//!
//! A sub-pattern is a subset of the pattern's twelve cells. The even-numbered cells are the
//! neighbours.

use ludometer::games::hex::expert::grid::{PATTERN_CELLS, PATTERNS};
use ludometer::games::hex::expert::patterns::{LOCATION_FEATURES, REPLY_PATTERNS};

/// The sub-pattern of the six neighbours.
const RING: &[usize] = &[0, 2, 4, 6, 8, 10];
/// The sub-pattern of the six neighbours and the two bridge cells beside cell 2.
const FAN: &[usize] = &[0, 1, 2, 3, 4, 6, 8, 10];
/// The sub-pattern of a reply on the side of the last stone, which is cell 0.
const FRONT: &[usize] = &[1, 2, 3, 4, 6, 8, 9, 10, 11];
/// The sub-pattern of a reply on the side away from the last stone.
const BACK: &[usize] = &[2, 3, 4, 5, 6, 7, 8, 9, 10];

/// The length of one table of weights, which is enough for the largest sub-pattern.
const TABLE_LENGTH: usize = 3_usize.pow(9);
/// The number of tables: two for every pattern, and three more for replies.
const TABLES: usize = 5;
/// The number of trainable weights: the location features, followed by the tables.
pub const WEIGHTS: usize = LOCATION_FEATURES + TABLES * TABLE_LENGTH;

/// For each pattern and then each reply pattern, the indices of the weights whose sum is its logit.
pub fn terms_of_all_patterns() -> Vec<Vec<u32>> {
    (0..PATTERNS + REPLY_PATTERNS).map(terms).collect()
}

/// The indices of the weights for one pattern or reply pattern.
fn terms(index: usize) -> Vec<u32> {
    let digits: [usize; PATTERN_CELLS] = std::array::from_fn(|cell| {
        index % PATTERNS / 3_usize.pow((PATTERN_CELLS - 1 - cell) as u32) % 3
    });
    let code_of = |cells: &[usize], rotation: usize| subpattern_code(&digits, cells, rotation);
    let term = |table: usize, code: usize| (LOCATION_FEATURES + table * TABLE_LENGTH + code) as u32;
    let mut terms = vec![term(
        0,
        (0..6)
            .map(|rotation| code_of(RING, rotation))
            .min()
            .unwrap_or(0),
    )];
    terms.extend((0..6).map(|rotation| term(1, code_of(FAN, rotation))));
    if index >= PATTERNS {
        terms.extend([
            term(2, code_of(RING, 0)),
            term(3, code_of(FRONT, 0)),
            term(4, code_of(BACK, 0)),
        ]);
    }
    terms
}

/// The base-3 code of the sub-pattern `cells`, after rotating the pattern by `rotation` sixths of a
/// circle. A sub-pattern and its mirror image get the same code.
fn subpattern_code(digits: &[usize; PATTERN_CELLS], cells: &[usize], rotation: usize) -> usize {
    // The fan is symmetric about cell 2, and the other sub-patterns about cell 0.
    let axis = if cells == FAN { 2 } else { 0 };
    let digit = |cell: usize| digits[(cell + 2 * rotation) % PATTERN_CELLS];
    let mut code = 0;
    let mut mirrored_code = 0;
    for &cell in cells {
        code = 3 * code + digit(cell);
        mirrored_code = 3 * mirrored_code + digit(PATTERN_CELLS + 2 * axis - cell);
    }
    code.min(mirrored_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_has_the_terms_of_its_rotations_and_its_mirror_image() {
        let sorted = |digits: &[usize], reply: usize| {
            let mut terms = terms(reply + digits.iter().fold(0, |code, digit| 3 * code + digit));
            terms.sort_unstable();
            terms
        };
        let mut stream = ludometer::Stream::new(1);
        for _ in 0..500 {
            let digits: Vec<_> = (0..PATTERN_CELLS)
                .map(|cell| stream.below(3) * cell.min(1))
                .collect();
            let rotated = [&digits[2..], &digits[..2]].concat();
            let mut mirrored = digits.clone();
            mirrored[1..].reverse();
            assert_eq!(sorted(&rotated, 0), sorted(&digits, 0));
            assert_eq!(sorted(&mirrored, PATTERNS), sorted(&digits, PATTERNS));
        }
    }
}
