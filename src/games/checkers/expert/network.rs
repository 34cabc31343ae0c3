//! The network that judges a position, in whole numbers so that every processor agrees.
//!
//! Each piece adds its row to the *sums*. Those are clipped and multiplied in pairs, so that a
//! *product* can stand for one pattern in the presence of another. A *head*, chosen by the number
//! of pieces, turns the products into a logit of the mover's expected score.

use std::sync::LazyLock;

/// A bit for each piece: the mover's men and kings and then the enemy's, as the mover sees them.
pub type Inputs = u128;

pub const INPUTS: usize = Inputs::BITS as usize;
pub const SUMS: usize = 256;
pub const PRODUCTS: usize = SUMS / 2;
pub const UNITS: usize = 16;
pub const HEADS: usize = 4;
/// A weight or a value of 1.
pub const ONE: i32 = 1 << SHIFT;
const SHIFT: u32 = 8;

/// The head for a position.
#[inline(always)]
pub fn head_of(inputs: Inputs) -> usize {
    match inputs.count_ones() {
        ..=6 => 0,
        7..=10 => 1,
        11..=16 => 2,
        _ => 3,
    }
}

/// The index of each bit that is set.
#[inline(always)]
pub fn each_input(mut inputs: Inputs) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (inputs != 0).then(|| inputs.trailing_zeros() as usize);
        inputs &= inputs.wrapping_sub(1);
        lowest
    })
}

/// Aligned so that no vector straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row<const LENGTH: usize>(pub [i16; LENGTH]);

pub struct Network {
    /// The sums of an empty board.
    pub(super) biases: Row<SUMS>,
    rows: [Row<SUMS>; INPUTS],
    heads: [Head; HEADS],
}

struct Head {
    rows: [Row<PRODUCTS>; UNITS],
    biases: Row<UNITS>,
    outputs: Row<UNITS>,
    bias: Row<1>,
}

impl Network {
    pub(super) fn shipped() -> &'static Network {
        static SHIPPED: LazyLock<Network> =
            LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));
        &SHIPPED
    }

    /// Reads little-endian weights of 16 bits, in the order of the fields.
    ///
    /// # Panics
    /// If there are too few.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        fn row<const LENGTH: usize>(weights: &mut impl Iterator<Item = i16>) -> Row<LENGTH> {
            Row([(); LENGTH].map(|()| weights.next().expect("the trainer writes every weight")))
        }
        let weights = &mut bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        Network {
            biases: row(weights),
            rows: [(); INPUTS].map(|()| row(weights)),
            heads: [(); HEADS].map(|()| Head {
                rows: [(); UNITS].map(|()| row(weights)),
                biases: row(weights),
                outputs: row(weights),
                bias: row(weights),
            }),
        }
    }

    /// Turns the sums for `old` into those for `new`.
    #[inline(always)]
    pub(super) fn update(&self, sums: &mut Row<SUMS>, old: Inputs, new: Inputs) {
        for added in each_input(new & !old) {
            for (sum, weight) in sums.0.iter_mut().zip(&self.rows[added].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        for removed in each_input(old & !new) {
            for (sum, weight) in sums.0.iter_mut().zip(&self.rows[removed].0) {
                *sum = sum.wrapping_sub(*weight);
            }
        }
    }

    /// The logit, times [`ONE`].
    #[inline(always)]
    pub(super) fn logit(&self, sums: &Row<SUMS>, inputs: Inputs) -> i32 {
        let clipped = |index: usize| sums.0[index].clamp(0, ONE as i16 - 1) as u16;
        let mut products = [0; PRODUCTS];
        for (index, product) in products.iter_mut().enumerate() {
            *product = ((clipped(index) * clipped(PRODUCTS + index)) >> SHIFT) as i16;
        }
        let head = &self.heads[head_of(inputs)];
        let mut logit = i32::from(head.bias.0[0]) * ONE;
        for (unit, row) in head.rows.iter().enumerate() {
            let value = (dot(&row.0, &products) >> SHIFT) + i32::from(head.biases.0[unit]);
            logit += value.clamp(0, i16::MAX.into()) * i32::from(head.outputs.0[unit]);
        }
        logit >> SHIFT
    }
}

#[inline(always)]
fn dot(weights: &[i16; PRODUCTS], values: &[i16; PRODUCTS]) -> i32 {
    let mut total = 0;
    for index in 0..PRODUCTS {
        total += i32::from(weights[index]) * i32::from(values[index]);
    }
    total
}
