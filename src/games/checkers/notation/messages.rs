//! What the readers of notation share in wording their errors.

/// Square numbers that only the 10×10 board has.
pub const ONLY_ON_TEN_BY_TEN: std::ops::RangeInclusive<u8> = 33..=50;

/// The start of some text from a user, short enough for a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut excerpt: String = text
        .chars()
        .take(LONGEST)
        .filter(|c| !c.is_control())
        .collect();
    if text.chars().nth(LONGEST).is_some() {
        excerpt.push('…');
    }
    excerpt
}
