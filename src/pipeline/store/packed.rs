//! A column of values in the fewest whole bytes that hold each exactly, little-endian, as Base64.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// Adding 2⁵² leaves a small whole number in the low bits, far sooner than a cast would.
const WHOLE_SHIFT: f64 = (1u64 << 52) as f64;

#[derive(Serialize, Deserialize)]
pub struct Packed<'a> {
    /// 1, 2 or 4 for whole numbers, of which the greatest stands for no value. 8 for an `f64`.
    width: usize,
    #[serde(borrow)]
    base64: Cow<'a, str>,
}

impl Packed<'_> {
    /// NaN stands for no value.
    pub fn new(values: &[f64]) -> Self {
        let bytes = narrow::<1>(values)
            .or_else(|| narrow::<2>(values))
            .or_else(|| narrow::<4>(values));
        // Adding 0 makes −0 the 0 that it is in a narrow column.
        let (width, bytes) = bytes.unwrap_or_else(|| {
            (
                8,
                values
                    .iter()
                    .flat_map(|value| (value + 0.0).to_le_bytes())
                    .collect(),
            )
        });
        Self {
            width,
            base64: STANDARD.encode(bytes).into(),
        }
    }

    /// `None` if it is not what [`new`](Self::new) makes.
    pub fn values(&self) -> Option<Vec<f64>> {
        let bytes = STANDARD.decode(&*self.base64).ok()?;
        Some(match self.width {
            1 => widen::<1>(&bytes),
            2 => widen::<2>(&bytes),
            4 => widen::<4>(&bytes),
            8 => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&value| f64::from_le_bytes(value))
                .collect(),
            _ => return None,
        })
    }
}

const fn absent<const WIDTH: usize>() -> u32 {
    u32::MAX >> (32 - 8 * WIDTH)
}

/// The width and the bytes, if all the values fit. The loops have no branch, so they vectorise.
fn narrow<const WIDTH: usize>(values: &[f64]) -> Option<(usize, Vec<u8>)> {
    let absent = f64::from(absent::<WIDTH>());
    let fits = |value: f64| {
        value.is_nan()
            | (value >= 0.0) & (value < absent) & (value + WHOLE_SHIFT - WHOLE_SHIFT == value)
    };
    let all_fit = |some: &[f64]| some.iter().fold(true, |all, &value| all & fits(value));
    // `min` takes the number where the other is NaN.
    let packed = |value: &f64| -> [u8; WIDTH] {
        let bytes = (value.min(absent) + WHOLE_SHIFT).to_le_bytes();
        std::array::from_fn(|index| bytes[index])
    };
    values.chunks(256).all(all_fit).then(|| {
        (
            WIDTH,
            values
                .iter()
                .map(packed)
                .collect::<Vec<_>>()
                .into_flattened(),
        )
    })
}

fn widen<const WIDTH: usize>(bytes: &[u8]) -> Vec<f64> {
    let value = |packed: &[u8; WIDTH]| {
        let mut bytes = [0; 4];
        bytes[..WIDTH].copy_from_slice(packed);
        let whole = u32::from_le_bytes(bytes);
        if whole == absent::<WIDTH>() {
            f64::NAN
        } else {
            whole.into()
        }
    };
    bytes.as_chunks().0.iter().map(value).collect()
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
