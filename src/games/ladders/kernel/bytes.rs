//! A small track as a table of bytes, for the vector lanes.

use super::codes::Codes;
use super::lanes::MAX_STRETCH;
use crate::games::ladders::board::track::Track;
use crate::games::ladders::model::{PieceModel, StateStatus};
use crate::games::ladders::rules::RaceRules;

/// The size of the table, which fills two AVX-512 registers.
pub const ENTRIES: usize = 128;
/// The entry of a roll that wins.
pub const WON: u8 = 127;
/// The entry of a forfeited roll. Its high bit makes a vector blend keep the old square.
const FORFEIT: u8 = 255;
/// The maximum number of squares. It keeps `WON`, minus a roll's index in its stretch, above every
/// square.
const SQUARES: usize = WON as usize + 1 - MAX_STRETCH;

/// A track whose moves fit in a table of `ENTRIES` bytes.
pub struct ByteTrack {
    /// The result of each roll, indexed by the square plus the throw's code without its offset.
    pub entries: [u8; ENTRIES],
    /// The number of entries in use.
    pub length: usize,
    pub start: u8,
    /// The one square that stands for every trap, if there are any.
    pub trap: Option<u8>,
    /// A copy of [`Codes::offset`].
    pub offset: u8,
    /// A copy of [`Codes::first_extra_roll_code`], or 0 if no throw rolls again.
    pub first_extra_roll_code: u8,
}

impl ByteTrack {
    /// Builds the table. Returns `None` if the track is too long, or if a roll can have zero pips,
    /// because such a roll must not trigger a jump.
    pub fn new(
        track: &Track,
        rules: &RaceRules,
        model: &PieceModel,
        codes: &Codes,
    ) -> Option<Self> {
        let goal = track.goal() as usize;
        let span = usize::from(codes.span);
        // A piece that has yet to enter stands on a square of its own, past all the other entries.
        let outside = goal - 1 + span;
        let (length, last_square) = if rules.enter > 0 {
            (outside + span, outside)
        } else {
            (outside, goal - 1)
        };
        if length > ENTRIES
            || last_square >= SQUARES
            || codes.min_pips == 0
            || codes.throws.len() > WON.into()
        {
            return None;
        }
        let trap = (0..track.goal()).find(|&square| model.status(square) == StateStatus::Trapped);
        let byte = |square: u32| match model.status(square) {
            StateStatus::Won => WON,
            StateStatus::Trapped => trap.unwrap_or(square) as u8,
            _ => square as u8,
        };
        let pips = |code: usize| code as u32 + u32::from(codes.min_pips);
        let entry = |index: usize| match index.checked_sub(outside) {
            None => track
                .stop(pips(index), rules.finish)
                .map_or(FORFEIT, |stop| byte(track.leads_to(stop))),
            Some(code) if pips(code) == u32::from(rules.enter) => byte(track.start),
            Some(_) => FORFEIT,
        };
        let is_waiting = rules.enter > 0 && model.status(model.start) == StateStatus::Live;
        Some(Self {
            entries: std::array::from_fn(entry),
            length,
            start: if is_waiting {
                outside as u8
            } else {
                byte(track.start)
            },
            trap: trap.map(|square| square as u8),
            offset: codes.offset,
            first_extra_roll_code: codes.first_extra_roll_code.unwrap_or(0),
        })
    }
}
