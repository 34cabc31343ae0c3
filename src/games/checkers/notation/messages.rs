//! Helpers that the FEN, move and PDN parsers share for their error messages.

/// Square numbers that only the 10×10 board has.
pub const ONLY_ON_TEN_BY_TEN: std::ops::RangeInclusive<u8> = 33..=50;

/// The start of a user's text, without control characters and short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut excerpt: String = text
        .chars()
        .take(MAX_CHARS)
        .filter(|c| !c.is_control())
        .collect();
    if text.chars().nth(MAX_CHARS).is_some() {
        excerpt.push('…');
    }
    excerpt
}
