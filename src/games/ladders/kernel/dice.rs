//! Unbiased dice in bulk, several from each 16 random bits.
//!
//! Multiplying a word by the number of faces leaves a die in the high half of the product, and a
//! word for the next die in the low half. The dice are exactly uniform if the last low half passes
//! Lemire's test. Sixteen words are drawn together, and if one fails all are dropped.

use super::{LANES, ROUNDS};
use crate::random::Stream;

/// A die for each lane, with its faces counted from 0.
pub type Row = [u8; LANES];
/// Two dice from each word of a draw.
pub type Strip = [u8; 2 * WORDS];

pub const WORDS: usize = 16;
/// Whole stretches for any number of players.
const ROWS: usize = 12 * ROUNDS;
/// Of the 65,536 words, how many may fail before it is quicker to take fewer dice from each.
const MAX_FAILING_WORDS: u32 = 2048;

/// Four of Doty-Humphrey's SFC64 generators, whose step is the cheapest good one in vectors.
pub struct Generators {
    pub a: [u64; 4],
    pub b: [u64; 4],
    pub c: [u64; 4],
    pub counter: u64,
}

impl Generators {
    #[inline(always)]
    fn draw(&mut self) -> [u64; 4] {
        let Self { a, b, c, counter } = self;
        let drawn = std::array::from_fn(|i| {
            let sum = a[i].wrapping_add(b[i]).wrapping_add(*counter);
            a[i] = b[i] ^ (b[i] >> 11);
            b[i] = c[i].wrapping_add(c[i] << 3);
            c[i] = c[i].rotate_left(24).wrapping_add(sum);
            sum
        });
        *counter += 1;
        drawn
    }
}

/// How words become dice.
#[derive(Clone, Copy)]
pub struct Die {
    pub faces: u16,
    /// A word fails if what is left of it is below this.
    pub threshold: u16,
}

#[repr(align(32))]
struct Rows([Row; ROWS]);

pub struct Dice {
    generators: Generators,
    faces: u8,
    rows: Rows,
    #[cfg(target_arch = "x86_64")]
    pub vectors: Option<super::avx2::Proof>,
}

impl Dice {
    pub fn new(faces: u8, stream: &mut Stream) -> Self {
        let [a, b, c] = [(); 3].map(|()| [(); 4].map(|()| stream.next_u64()));
        Self {
            generators: Generators { a, b, c, counter: 1 },
            faces,
            rows: Rows([[0; LANES]; ROWS]),
            #[cfg(target_arch = "x86_64")]
            vectors: None,
        }
    }

    pub fn roll(&mut self) -> &[Row] {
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
        let outcomes = u32::from(self.faces).pow(2 * PAIRS as u32);
        let die = Die { faces: self.faces.into(), threshold: ((1 << 16) % outcomes) as u16 };
        let strips: &mut [Strip] = self.rows.0.as_flattened_mut().as_chunks_mut().0;
        let draws = strips.as_chunks_mut::<PAIRS>().0;
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = self.vectors {
            return proof.fill(&mut self.generators, die, draws);
        }
        fill_portably(&mut self.generators, die, draws);
    }
}

#[inline(never)]
fn fill_portably<const PAIRS: usize>(
    generators: &mut Generators,
    die: Die,
    draws: &mut [[Strip; PAIRS]],
) {
    let mut filled = 0;
    while let Some(strips) = draws.get_mut(filled) {
        let drawn = generators.draw();
        let mut words: [u16; WORDS] =
            std::array::from_fn(|i| (drawn[i / 4] >> (16 * (i % 4))) as u16);
        for strip in strips {
            for (pair, word) in strip.as_chunks_mut::<2>().0.iter_mut().zip(&mut words) {
                let mut roll = || {
                    let face = ((u32::from(*word) * u32::from(die.faces)) >> 16) as u16;
                    *word = word.wrapping_mul(die.faces);
                    face
                };
                *pair = (roll() | roll() << 8).to_le_bytes();
            }
        }
        filled += usize::from(words.iter().fold(true, |all, &left| all & (left >= die.threshold)));
    }
}
