//! Packing a column of values into the fewest whole bytes that hold each one exactly.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// Adding 2⁵² leaves a small whole number in the low bits of an `f64`, much faster than a cast does.
const WHOLE_SHIFT: f64 = (1u64 << 52) as f64;
/// Values are tested in chunks of this many: enough to vectorise, and few enough to stop early.
const CHUNK_LENGTH: usize = 256;

/// A column of values as little-endian numbers of one width, in Base64.
#[derive(Serialize, Deserialize)]
pub struct Packed<'a> {
    /// The bytes for each value: 8 for an `f64`, or 1, 2 or 4 for a whole number. The greatest
    /// whole number of a width stands for a missing value.
    width: usize,
    #[serde(borrow)]
    base64: Cow<'a, str>,
}

impl Packed<'_> {
    /// Packs `values`, in which NaN stands for a missing value.
    pub fn new(values: &[f64]) -> Self {
        Self::whole_numbers::<1>(values)
            .or_else(|| Self::whole_numbers::<2>(values))
            .or_else(|| Self::whole_numbers::<4>(values))
            .unwrap_or_else(|| Self::floats(values))
    }

    /// Unpacks the values. Returns `None` if the column is not one that [`new`](Self::new) makes.
    pub fn values(&self) -> Option<Vec<f64>> {
        let bytes = STANDARD.decode(&*self.base64).ok()?;
        match self.width {
            1 => Some(unpack_whole_numbers::<1>(&bytes)),
            2 => Some(unpack_whole_numbers::<2>(&bytes)),
            4 => Some(unpack_whole_numbers::<4>(&bytes)),
            8 => {
                let (floats, _) = bytes.as_chunks();
                Some(
                    floats
                        .iter()
                        .map(|&float| f64::from_le_bytes(float))
                        .collect(),
                )
            }
            _ => None,
        }
    }

    /// Packs `values` in `WIDTH` bytes each, if they all fit. The loops have no branch, so they vectorise.
    fn whole_numbers<const WIDTH: usize>(values: &[f64]) -> Option<Self> {
        let missing = f64::from(missing_marker::<WIDTH>());
        let fits = |value: f64| {
            value.is_nan()
                | (value >= 0.0) & (value < missing) & (value + WHOLE_SHIFT - WHOLE_SHIFT == value)
        };
        let all_fit = |chunk: &[f64]| chunk.iter().fold(true, |all, &value| all & fits(value));
        if !values.chunks(CHUNK_LENGTH).all(all_fit) {
            return None;
        }
        let pack = |value: &f64| -> [u8; WIDTH] {
            // `min` ignores a NaN, and so turns it into the marker.
            let bytes = (value.min(missing) + WHOLE_SHIFT).to_le_bytes();
            std::array::from_fn(|index| bytes[index])
        };
        let packed: Vec<_> = values.iter().map(pack).collect();
        Some(Self::encode(WIDTH, packed.as_flattened()))
    }

    fn floats(values: &[f64]) -> Self {
        // Adding 0 turns −0 into 0, as packing it as a whole number does.
        let bytes: Vec<u8> = values
            .iter()
            .flat_map(|value| (value + 0.0).to_le_bytes())
            .collect();
        Self::encode(size_of::<f64>(), &bytes)
    }

    fn encode(width: usize, bytes: &[u8]) -> Self {
        Self {
            width,
            base64: STANDARD.encode(bytes).into(),
        }
    }
}

/// The whole number that stands for a missing value: the greatest that fits in `WIDTH` bytes.
const fn missing_marker<const WIDTH: usize>() -> u32 {
    u32::MAX >> (32 - 8 * WIDTH)
}

fn unpack_whole_numbers<const WIDTH: usize>(bytes: &[u8]) -> Vec<f64> {
    let unpack = |packed: &[u8; WIDTH]| {
        let mut bytes = [0; 4];
        bytes[..WIDTH].copy_from_slice(packed);
        let whole = u32::from_le_bytes(bytes);
        if whole == missing_marker::<WIDTH>() {
            f64::NAN
        } else {
            whole.into()
        }
    };
    bytes.as_chunks().0.iter().map(unpack).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_from_the_narrowest_width_that_holds_it() {
        let cases = [
            (254.0, 1),
            (255.0, 2),
            (65_534.0, 2),
            (65_535.0, 4),
            (4_294_967_294.0, 4),
            (4_294_967_295.0, 8),
            (-1.0, 8),
            (0.5, 8),
            (1e-300, 8),
            (1e140, 8),
        ];
        for (value, width) in cases {
            let values = [&[0.0; 300][..], &[f64::NAN, value, 1.0]].concat();
            let packed = Packed::new(&values);
            assert_eq!(packed.width, width, "{value}");
            assert_eq!(
                format!("{:?}", packed.values().unwrap()),
                format!("{values:?}")
            );
        }
        assert_eq!(Packed::new(&[1.0, f64::NAN, 258.0]).base64, "AQD//wIB");
    }
}
