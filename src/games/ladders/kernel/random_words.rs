//! The generator of 16-bit random words, and the threshold for turning them into unbiased dice.

/// Two dice from each word of a draw: all the first dice, and then all the second dice.
pub type Strip = [u8; 2 * WORDS];

/// The number of 16-bit words in one draw.
pub const WORDS: usize = 16;

/// Four of Doty-Humphrey's SFC64 generators. SFC64 has the cheapest vectorised step among good
/// generators.
pub struct Sfc64x4 {
    pub a: [u64; 4],
    pub b: [u64; 4],
    pub c: [u64; 4],
    pub counter: u64,
}

impl Sfc64x4 {
    /// Fills each draw with 64 bits from each generator.
    pub fn draw(&mut self, draws: &mut [[[u8; 8]; 4]]) {
        // Run two generators at a time. With one, each step would wait for the previous step, and
        // the state of more than two would not fit in the registers.
        for pair in [[0, 1], [2, 3]] {
            let mut states = pair.map(|index| (self.a[index], self.b[index], self.c[index]));
            for (counter, draw) in (self.counter..).zip(&mut *draws) {
                for ((a, b, c), index) in states.iter_mut().zip(pair) {
                    let sum = a.wrapping_add(counter).wrapping_add(*b);
                    *a = *b ^ (*b >> 11);
                    *b = c.wrapping_add(*c << 3);
                    *c = c.rotate_left(24).wrapping_add(sum);
                    draw[index] = sum.to_le_bytes();
                }
            }
            for (state, index) in states.into_iter().zip(pair) {
                (self.a[index], self.b[index], self.c[index]) = state;
            }
        }
        self.counter += draws.len() as u64;
    }
}

/// The parameters for turning random words into dice.
#[derive(Clone, Copy)]
pub struct DieSampler {
    pub faces: u16,
    /// A word is rejected if its remainder, after all its dice are taken, is below this.
    pub threshold: u16,
}

impl DieSampler {
    /// The parameters for taking `pairs` pairs of dice from each word.
    pub fn new(faces: u8, pairs: usize) -> Self {
        let outcomes = u32::from(faces).pow(2 * pairs as u32);
        Self {
            faces: faces.into(),
            threshold: ((1 << 16) % outcomes) as u16,
        }
    }
}
