//! A pattern's logit as a sum of weights for its parts, so that rare patterns learn from common ones.

use ludometer::games::hex::expert::grid::{PATTERN_CELLS, PATTERNS};
use ludometer::games::hex::expert::patterns::{HINTS, REPLIES};

/// A part is some of a pattern's cells. Those of even number are the neighbours.
const RING: &[usize] = &[0, 2, 4, 6, 8, 10];
const FAN: &[usize] = &[0, 1, 2, 3, 4, 6, 8, 10];
/// For replies, where cell 0 is the last stone.
const FRONT: &[usize] = &[1, 2, 3, 4, 6, 8, 9, 10, 11];
const BACK: &[usize] = &[2, 3, 4, 5, 6, 7, 8, 9, 10];

/// Room for the largest part.
const TABLE: usize = 3_usize.pow(9);
const TABLES: usize = 5;
pub const WEIGHTS: usize = HINTS + TABLES * TABLE;

/// The weights to sum for each pattern, and then for each reply. The hints have the first weights.
pub fn of_every_pattern() -> Vec<Vec<u32>> {
    (0..PATTERNS + REPLIES).map(terms).collect()
}

fn terms(index: usize) -> Vec<u32> {
    let digits: [usize; PATTERN_CELLS] = std::array::from_fn(|cell| {
        index % PATTERNS / 3_usize.pow((PATTERN_CELLS - 1 - cell) as u32) % 3
    });
    // A part and its mirror image are one.
    let part = |cells: &[usize], turn: usize| {
        let axis = if cells == FAN { 4 } else { 0 };
        let read = |place: &dyn Fn(usize) -> usize| {
            let digit = |&cell| digits[(place(cell) + 2 * turn) % PATTERN_CELLS];
            cells
                .iter()
                .map(digit)
                .fold(0, |code, digit| 3 * code + digit)
        };
        read(&|cell| cell).min(read(&|cell| PATTERN_CELLS + axis - cell))
    };
    let term = |table: usize, code: usize| (HINTS + table * TABLE + code) as u32;
    let mut terms = vec![term(
        0,
        (0..6).map(|turn| part(RING, turn)).min().unwrap_or(0),
    )];
    terms.extend((0..6).map(|turn| term(1, part(FAN, turn))));
    if index >= PATTERNS {
        terms.extend([
            term(2, part(RING, 0)),
            term(3, part(FRONT, 0)),
            term(4, part(BACK, 0)),
        ]);
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_has_the_terms_of_its_turns_and_its_mirror_image() {
        let sorted = |digits: &[usize], reply: usize| {
            let mut terms = terms(reply + digits.iter().fold(0, |code, digit| 3 * code + digit));
            terms.sort_unstable();
            terms
        };
        let mut stream = ludometer::Stream::new(1);
        for _ in 0..500 {
            let digits =
                Vec::from_iter((0..PATTERN_CELLS).map(|cell| stream.below(3) * cell.min(1)));
            let turned = [&digits[2..], &digits[..2]].concat();
            let mirrored =
                Vec::from_iter(digits[..1].iter().chain(digits[1..].iter().rev()).copied());
            assert_eq!(sorted(&turned, 0), sorted(&digits, 0));
            assert_eq!(sorted(&mirrored, PATTERNS), sorted(&digits, PATTERNS));
        }
    }
}
