//! The neural network that evaluates a position. It uses integer arithmetic, so that every
//! processor gives the same result.
//!
//! In the first layer, each piece adds its row of weights to the *sums*. The sums are clipped and
//! multiplied in pairs, so that a *product* can represent one pattern in the presence of another.
//! An output *head*, chosen by the number of pieces, has one hidden layer. It turns the products
//! into the logit of the expected result for the side to move.

use std::sync::LazyLock;

/// The network's input, with one bit set for each piece. The four groups of 32 bits are the mover's
/// men, the mover's kings, the enemy's men and the enemy's kings, from the mover's point of view.
pub type Inputs = u128;

/// The number of input bits.
pub const INPUTS: usize = Inputs::BITS as usize;
/// The width of the first layer.
pub const SUMS: usize = 256;
/// The number of pairwise products, which are the inputs of a head.
pub const PRODUCTS: usize = SUMS / 2;
/// The number of hidden units in each head.
pub const UNITS: usize = 16;
/// The number of output heads, each for one phase of the game.
pub const HEADS: usize = 4;
/// The fixed-point representation of 1, for both weights and activations.
pub const ONE: i32 = 1 << SHIFT;
/// The number of fractional bits in a fixed-point number.
const SHIFT: u32 = 8;

/// The index of the head that evaluates a position, which depends on the number of pieces.
#[inline(always)]
pub fn head_index(inputs: Inputs) -> usize {
    match inputs.count_ones() {
        ..=6 => 0,
        7..=10 => 1,
        11..=16 => 2,
        _ => 3,
    }
}

/// The indices of the input bits that are set, lowest first.
#[inline(always)]
pub fn active_inputs(mut inputs: Inputs) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if inputs == 0 {
            return None;
        }
        let lowest = inputs.trailing_zeros() as usize;
        inputs &= inputs - 1;
        Some(lowest)
    })
}

/// A row of weights or sums, aligned so that no SIMD vector straddles two cache lines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct AlignedRow<const LENGTH: usize>(pub [i16; LENGTH]);

/// The weights of the network, in fixed point.
pub struct Network {
    /// The first layer's biases, which are the sums for an empty board.
    pub(super) biases: AlignedRow<SUMS>,
    /// The first layer's weights, one row for each input.
    rows: [AlignedRow<SUMS>; INPUTS],
    heads: [OutputHead; HEADS],
}

/// The hidden layer (`rows`, `biases`) and output layer (`outputs`, `bias`) for one phase of the
/// game.
struct OutputHead {
    rows: [AlignedRow<PRODUCTS>; UNITS],
    biases: AlignedRow<UNITS>,
    outputs: AlignedRow<UNITS>,
    bias: AlignedRow<1>,
}

impl Network {
    /// The network whose weights are embedded in the program.
    pub(super) fn shipped() -> &'static Network {
        static SHIPPED: LazyLock<Network> =
            LazyLock::new(|| Network::from_bytes(include_bytes!("weights.bin")));
        &SHIPPED
    }

    /// Reads little-endian 16-bit weights, in the order in which the fields are declared.
    ///
    /// # Panics
    /// If `bytes` holds too few weights.
    pub fn from_bytes(bytes: &[u8]) -> Network {
        fn row<const LENGTH: usize>(weights: &mut impl Iterator<Item = i16>) -> AlignedRow<LENGTH> {
            AlignedRow(
                [(); LENGTH].map(|()| weights.next().expect("the trainer writes every weight")),
            )
        }
        let weights = &mut bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes);
        Network {
            biases: row(weights),
            rows: [(); INPUTS].map(|()| row(weights)),
            heads: [(); HEADS].map(|()| OutputHead {
                rows: [(); UNITS].map(|()| row(weights)),
                biases: row(weights),
                outputs: row(weights),
                bias: row(weights),
            }),
        }
    }

    /// Updates `sums`, which were computed for the inputs `old`, to match the inputs `new`.
    #[inline(always)]
    pub(super) fn update(&self, sums: &mut AlignedRow<SUMS>, old: Inputs, new: Inputs) {
        for added in active_inputs(new & !old) {
            for (sum, weight) in sums.0.iter_mut().zip(&self.rows[added].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        for removed in active_inputs(old & !new) {
            for (sum, weight) in sums.0.iter_mut().zip(&self.rows[removed].0) {
                *sum = sum.wrapping_sub(*weight);
            }
        }
    }

    /// The network's output for a position with these first-layer `sums`: a logit, scaled by
    /// [`ONE`].
    #[inline(always)]
    pub(super) fn logit(&self, sums: &AlignedRow<SUMS>, inputs: Inputs) -> i32 {
        let clipped = |index: usize| sums.0[index].clamp(0, ONE as i16 - 1) as u16;
        let mut products = [0; PRODUCTS];
        for (index, product) in products.iter_mut().enumerate() {
            *product = ((clipped(index) * clipped(PRODUCTS + index)) >> SHIFT) as i16;
        }
        let head = &self.heads[head_index(inputs)];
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
