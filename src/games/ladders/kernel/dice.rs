//! Unbiased dice in bulk, several from each 16-bit random word.
//!
//! Multiplying a word by the number of faces leaves a die in the high half of the product, and a
//! word for the next die in the low half. The dice are exactly uniform if the last low half passes
//! Lemire's rejection test. A *draw* is sixteen words, and all are discarded if one fails.

use super::lanes::{DiceRow, LANES};
use super::random_words::{DieSampler, Sfc64x4, Strip, WORDS};
use crate::support::random::Stream;

/// The rows of dice in one block. This is a whole number of stretches for most numbers of players.
/// For the others, a few rows are left unused.
pub const ROWS: usize = 48;
/// If more of the 65,536 words than this would be rejected, it is quicker to take two dice from
/// each word than four.
const MAX_FAILING_WORDS: u32 = 2048;

#[repr(align(64))]
struct AlignedRows([DiceRow; ROWS]);

/// A generator of blocks of fair dice, with faces numbered from 0.
pub struct Dice {
    generators: Sfc64x4,
    faces: u8,
    rows: AlignedRows,
    /// Present if the dice may be generated with AVX2.
    #[cfg(target_arch = "x86_64")]
    pub vectors: Option<super::avx2::Avx2Proof>,
}

impl Dice {
    pub fn new(faces: u8, stream: &mut Stream) -> Self {
        let [a, b, c] = [(); 3].map(|()| [(); 4].map(|()| stream.next_u64()));
        Self {
            generators: Sfc64x4 {
                a,
                b,
                c,
                counter: 1,
            },
            faces,
            rows: AlignedRows([[0; LANES]; ROWS]),
            #[cfg(target_arch = "x86_64")]
            vectors: None,
        }
    }

    /// Generates the next block of dice.
    pub fn roll(&mut self) -> &[DiceRow] {
        let four_dice = u32::from(self.faces).pow(4);
        if (1 << 16) % four_dice <= MAX_FAILING_WORDS {
            self.fill::<2>()
        } else {
            self.fill::<1>()
        }
        &self.rows.0
    }

    /// Takes `PAIRS` pairs of dice from each word.
    fn fill<const PAIRS: usize>(&mut self) {
        let die = DieSampler::new(self.faces, PAIRS);
        let strips: &mut [Strip] = self.rows.0.as_flattened_mut().as_chunks_mut().0;
        let draws = strips.as_chunks_mut::<PAIRS>().0;
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.vectors {
            return proof.fill(&mut self.generators, die, draws);
        }
        fill_portably(&mut self.generators, die, draws);
    }
}

fn fill_portably<const PAIRS: usize>(
    generators: &mut Sfc64x4,
    die: DieSampler,
    draws: &mut [[Strip; PAIRS]],
) {
    const DRAWS_PER_BATCH: usize = 32;
    let mut words = [[[0; 8]; 4]; DRAWS_PER_BATCH];
    let mut filled = 0;
    while filled < draws.len() {
        // Draw no more than can be used, or the generators would get ahead of the AVX2 version.
        let words = &mut words[..(draws.len() - filled).min(DRAWS_PER_BATCH)];
        generators.draw(words);
        filled += split_all(words, die, &mut draws[filled..]);
    }
}

/// Turns `words` into dice at the start of `draws`, and returns the number of draws that pass the
/// rejection test. It is not inlined, so that the compiler vectorises it.
#[inline(never)]
fn split_all<const PAIRS: usize>(
    words: &[[[u8; 8]; 4]],
    die: DieSampler,
    draws: &mut [[Strip; PAIRS]],
) -> usize {
    let mut filled = 0;
    for drawn in words {
        filled += usize::from(split(
            drawn.as_flattened().as_chunks().0,
            die,
            &mut draws[filled],
        ));
    }
    filled
}

/// Turns a draw's words into dice, and returns whether the draw passes the rejection test.
#[inline(always)]
fn split<const PAIRS: usize>(
    drawn: &[[u8; 2]],
    die: DieSampler,
    strips: &mut [Strip; PAIRS],
) -> bool {
    let mut words: [u16; WORDS] = std::array::from_fn(|i| u16::from_le_bytes(drawn[..WORDS][i]));
    for strip in strips.as_flattened_mut().as_chunks_mut::<WORDS>().0 {
        let dice = words.map(|word| ((u32::from(word) * u32::from(die.faces)) >> 16) as i16);
        // The clamp changes nothing, but lets the compiler narrow the dice in one instruction.
        *strip = dice.map(|die| die.clamp(0, 255) as u8);
        words = words.map(|word| word.wrapping_mul(die.faces));
    }
    words
        .iter()
        .fold(true, |all, &remainder| all & (remainder >= die.threshold))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generators_give_the_numbers_of_numpys_sfc64() {
        let mut generators = Sfc64x4 {
            a: [1; 4],
            b: [2; 4],
            c: [3; 4],
            counter: 1,
        };
        let mut draws = [[[0; 8]; 4]; 20];
        generators.draw(&mut draws);
        assert_eq!(draws[1].map(u64::from_le_bytes), [31; 4]);
        generators.draw(&mut draws);
        assert_eq!(
            draws[19].map(u64::from_le_bytes),
            [8_366_274_051_281_060_162; 4]
        );
    }

    #[test]
    fn the_words_that_pass_give_each_four_dice_equally_often() {
        let mut counts = std::collections::BTreeMap::new();
        for word in 0..=u16::MAX {
            let mut strips = [[0; 2 * WORDS]; 2];
            if split(
                &[word.to_le_bytes(); WORDS],
                DieSampler::new(6, 2),
                &mut strips,
            ) {
                *counts.entry(strips).or_insert(0) += 1;
            }
        }
        assert_eq!(counts.into_values().collect::<Vec<_>>(), [50; 1296]);
    }
}
