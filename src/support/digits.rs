//! A plain number, to so many places or figures.

use crate::support::console::grouped;

/// With `decimals` places, and commas between thousands.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e15 || is_tiny(value, decimals) || decimals > 15 {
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

/// [`to_places`] as text, with no figure beyond those places.
pub fn at_places(value: f64, places: i32) -> String {
    let (value, decimals) = (to_places(value, places), places.max(0) as usize);
    if !is_tiny(value, decimals) {
        return fixed(value, decimals);
    }
    // The logarithm of a power of ten can fall just short of it.
    let exponent = (value.abs() * 1.000_001).log10().floor() as i32;
    scientific(value, (places + exponent).max(0) as usize)
}

/// Whether it would be mostly zeros.
fn is_tiny(value: f64, decimals: usize) -> bool {
    decimals > 7 && value.abs() < 1e-5 && value != 0.0
}

fn scientific(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$e}").replace('-', "−")
}

/// The nearest number with `places` decimals, or if that is below 0, so many zeros at its end.
pub fn to_places(value: f64, places: i32) -> f64 {
    let text = match usize::try_from(places) {
        Ok(places) => format!("{value:.places$}"),
        Err(_) => format!("{:.0}e{}", value / 10f64.powi(-places), -places),
    };
    text.parse().unwrap_or(value)
}

/// The decimal places that show `figures` figures of `value`.
pub fn places(value: f64, figures: i32) -> usize {
    if value == 0.0 {
        0
    } else {
        (figures - 1 - value.abs().log10().floor() as i32).max(0) as usize
    }
}

/// To at most `figures` figures after any whole part, with no zeros at the end.
pub fn rounded(value: f64, figures: i32) -> String {
    let text = fixed(value, places(value, figures));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}
