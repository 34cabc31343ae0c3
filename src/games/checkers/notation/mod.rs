//! Positions, moves and games as text.

mod fen;
mod moves;
pub(super) mod pdn;

pub(super) use moves::read_move;

/// Square numbers that only the 10×10 board has.
const ONLY_ON_TEN_BY_TEN: std::ops::RangeInclusive<u8> = 33..=50;

/// The start of some text from a user, short enough for a message.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut excerpt: String = text.chars().take(LONGEST).filter(|c| !c.is_control()).collect();
    if text.chars().nth(LONGEST).is_some() {
        excerpt.push('…');
    }
    excerpt
}
