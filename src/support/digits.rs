//! Formats and rounds numbers to a given number of decimal places or significant figures.

use crate::support::console::grouped;

/// From this size on, an `f64` cannot be trusted in every digit of its whole part.
const MAX_FIXED_VALUE: f64 = 1e15;
/// An `f64` has no more reliable decimal digits than this.
const MAX_FIXED_DECIMALS: usize = 15;

/// Formats `value` with `decimals` places and commas between thousands. Very large and very small
/// values use scientific notation.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= MAX_FIXED_VALUE || is_tiny(value, decimals) || decimals > MAX_FIXED_DECIMALS {
        return scientific(value, 2);
    }
    let plain = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let is_negative = value < 0.0 && plain.contains(|digit: char| ('1'..='9').contains(&digit));
    format!(
        "{}{}{fraction}",
        if is_negative { "−" } else { "" },
        grouped(whole.parse().unwrap_or(0))
    )
}

/// Formats `value` rounded as by [`to_places`], showing no digit beyond those places.
pub fn at_places(value: f64, places: i32) -> String {
    let value = to_places(value, places);
    let decimals = places.max(0) as usize;
    if !is_tiny(value, decimals) {
        return fixed(value, decimals);
    }
    // The logarithm of a power of ten can fall just short of it.
    let exponent = (value.abs() * 1.000_001).log10().floor() as i32;
    scientific(value, (places + exponent).max(0) as usize)
}

/// Whether `value` in fixed notation would be mostly leading zeros.
fn is_tiny(value: f64, decimals: usize) -> bool {
    decimals > 7 && value.abs() < 1e-5 && value != 0.0
}

fn scientific(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$e}").replace('-', "−")
}

/// Rounds `value` to `places` decimals. A negative `places` rounds to tens, hundreds and so on.
pub fn to_places(value: f64, places: i32) -> f64 {
    let text = match usize::try_from(places) {
        Ok(places) => format!("{value:.places$}"),
        Err(_) => format!("{:.0}e{}", value / 10f64.powi(-places), -places),
    };
    text.parse().unwrap_or(value)
}

/// The number of decimal places that shows `figures` significant figures of `value`.
pub fn places(value: f64, figures: i32) -> usize {
    if value == 0.0 {
        0
    } else {
        (figures - 1 - value.abs().log10().floor() as i32).max(0) as usize
    }
}

/// Formats `value` to `figures` significant figures, without trailing zeros. The whole part is
/// never rounded to fewer digits.
pub fn rounded(value: f64, figures: i32) -> String {
    let text = fixed(value, places(value, figures));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}
