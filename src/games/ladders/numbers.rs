//! Formatting of exact results, which range from tiny probabilities to astronomical counts.

use crate::support::console::grouped;

/// Every integer below this is exactly representable as an `f64`.
const MAX_EXACT_INTEGER: f64 = (1u64 << 53) as f64;

/// Converts a count to a JSON integer if it is exact, and otherwise to a JSON float.
pub(super) fn count_to_json(count: f64) -> serde_json::Value {
    if count < MAX_EXACT_INTEGER {
        (count as u64).into()
    } else {
        count.into()
    }
}

/// Formats a count in full if it is exact, and otherwise to six significant figures.
pub(super) fn format_count(count: f64) -> String {
    if count < MAX_EXACT_INTEGER {
        grouped(count as u64)
    } else {
        six_figures(count)
    }
}

/// Formats a number to six significant figures.
pub(super) fn six_figures(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size @ 1e-4..1e6 => format!("{number:.*}", (5.0 - libm::log10(size).floor()) as usize),
        _ => format!("{number:.5e}"),
    }
}
