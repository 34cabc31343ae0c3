//! Portable lanes for a small track with no extra rolls. Each lookup moves a piece by two rolls.

use super::codes::Codes;
use super::lanes::{
    DiceRow, LANES, LaneResults, LaneSet, MAX_STRETCH, RaceLanes, flagged, stretch,
};
use crate::games::ladders::model::{PieceModel, StateStatus};

/// A state, as the index of its first entry in the table.
type PairIndex = u16;

/// The maximum number of pairs of codes, so that a pair fits in a byte.
const MAX_PAIRS: usize = 256;
/// The index that stands for every trap. The board's own states lie below it, and so fit in the L1
/// cache.
const TRAP: PairIndex = 1 << 14;
/// The first step of the ramp that a piece climbs after it has won, as in [`table`](super::table).
const RAMP: PairIndex = TRAP + STEP;
/// The distance between the ramp's steps, chosen so that the high byte of an index counts them.
const STEP: PairIndex = MAX_PAIRS as PairIndex;
/// The size of the table. Any index plus any pair is within it, so lookups need no bounds checks.
const ENTRIES: usize = PairIndex::MAX as usize + 1 + MAX_PAIRS;

/// The state that follows each state on each pair of codes.
pub struct PairTable {
    next: Box<[PairIndex; ENTRIES]>,
    /// The number of codes.
    codes: u8,
    start: PairIndex,
}

impl PairTable {
    /// Builds the table from a track's model. Returns `None` if it would be too large, or if there
    /// are extra rolls.
    pub fn new(model: &PieceModel, codes: &Codes) -> Option<Self> {
        let width = codes.throws.len();
        let pairs = width * width;
        let is_small = pairs <= MAX_PAIRS && model.states() as usize * pairs <= TRAP.into();
        if !is_small || codes.first_extra_roll_code.is_some() {
            return None;
        }
        let place = |state| match model.status(state) {
            StateStatus::Live => (state as usize * pairs) as PairIndex,
            StateStatus::Won => RAMP,
            StateStatus::Trapped | StateStatus::Unreachable => TRAP,
        };
        let after = |state, code: usize| match (model.status(state), codes.throws[code]) {
            (StateStatus::Live, Some(throw)) => model.moves(state, throw)[0].to,
            _ => state,
        };
        let mut next: Box<[PairIndex; ENTRIES]> = vec![0; ENTRIES].try_into().ok()?;
        for pair in 0..pairs {
            for state in model.live_states() {
                let between = after(state, pair / width);
                next[usize::from(place(state)) + pair] = match model.status(between) {
                    StateStatus::Won => RAMP + STEP,
                    _ => place(after(between, pair % width)),
                };
            }
            next[usize::from(TRAP) + pair] = TRAP;
            for step in (0..MAX_STRETCH as PairIndex).map(|rolls| RAMP + rolls * STEP) {
                next[usize::from(step) + pair] = step + 2 * STEP;
            }
        }
        Some(Self {
            next,
            codes: width as u8,
            start: place(model.start),
        })
    }
}

/// The games in all lanes, played with a [`PairTable`].
pub struct PairLanes<'a, const PLAYERS: usize> {
    table: &'a PairTable,
    pieces: [[PairIndex; LANES]; PLAYERS],
}

impl<'a, const PLAYERS: usize> PairLanes<'a, PLAYERS> {
    pub fn new(table: &'a PairTable) -> Self {
        Self {
            table,
            pieces: [[table.start; LANES]; PLAYERS],
        }
    }
}

impl<const PLAYERS: usize> RaceLanes for PairLanes<'_, PLAYERS> {
    const HAS_EXTRA_ROLLS: bool = false;

    #[inline(never)]
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        let rounds = &dice.as_chunks::<PLAYERS>().0[..stretch(PLAYERS) / PLAYERS];
        let PairTable { next, codes, .. } = self.table;
        for (seat, pieces) in self.pieces.iter_mut().enumerate() {
            let pairs =
                |round: usize| paired(&rounds[round][seat], &rounds[round + 1][seat], *codes);
            let first = pairs(0);
            pieces
                .iter_mut()
                .zip(first)
                .for_each(|(piece, pair)| *piece += PairIndex::from(pair));
            match rounds.len() {
                2 => look_up(next, pieces, &[]),
                _ => look_up(next, pieces, &[pairs(2)]),
            }
        }
        let mut flags = [0; LANES];
        find_ended(&self.pieces, &mut results.spare_rolls, &mut flags);
        self.pieces
            .iter_mut()
            .for_each(|pieces| restart(pieces, &flags, self.table.start));
        flagged(&flags)
    }
}

/// Combines two rows of codes into a row of pairs. No pair overflows its byte, so one 16-bit
/// multiplication serves two lanes.
#[inline(always)]
fn paired(first: &DiceRow, second: &DiceRow, codes: u8) -> DiceRow {
    let mut pairs = [0; LANES];
    let both = first.as_chunks().0.iter().zip(second.as_chunks().0);
    for (pairs, (&first, &second)) in pairs.as_chunks_mut().0.iter_mut().zip(both) {
        *pairs = (u16::from_le_bytes(first) * u16::from(codes) + u16::from_le_bytes(second))
            .to_le_bytes();
    }
    pairs
}

/// Moves each piece by its first pair, which the caller has already added to it, and then by each
/// row of `pairs`. It is not inlined, because loading each pair from memory is quicker than
/// extracting it from a vector.
#[inline(never)]
fn look_up<const ROWS: usize>(
    next: &[PairIndex; ENTRIES],
    pieces: &mut [PairIndex; LANES],
    pairs: &[DiceRow; ROWS],
) {
    for (group, pieces) in pieces.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        for (lane, piece) in (8 * group..).zip(pieces) {
            *piece = pairs.iter().fold(next[usize::from(*piece)], |place, row| {
                next[usize::from(place) + usize::from(row[lane])]
            });
        }
    }
}

/// Sets the flag and the spare rolls of each lane whose game has ended. It is not inlined, so that
/// the compiler vectorises it.
#[inline(never)]
fn find_ended<const PLAYERS: usize>(
    pieces: &[[PairIndex; LANES]; PLAYERS],
    spare_rolls: &mut [u8; LANES],
    flags: &mut [u8; LANES],
) {
    for lane in 0..LANES {
        // The piece furthest up the ramp won first. In a tie, the earlier seat did.
        let mut spare = -1;
        let mut is_stuck = true;
        for (seat, pieces) in pieces.iter().enumerate() {
            let rounds = (pieces[lane] as i16 - RAMP as i16) >> STEP.ilog2();
            spare = spare.max(rounds * PLAYERS as i16 + (PLAYERS - 1 - seat) as i16);
            is_stuck &= pieces[lane] == TRAP;
        }
        spare_rolls[lane] = spare as u8;
        flags[lane] = u8::from((spare >= 0) | is_stuck);
    }
}

/// Puts the pieces of flagged lanes back on `start`. It uses a mask instead of a branch, so that
/// the compiler vectorises it.
#[inline(never)]
fn restart(pieces: &mut [PairIndex; LANES], flags: &[u8; LANES], start: PairIndex) {
    for (piece, &flag) in pieces.iter_mut().zip(flags) {
        *piece ^= (*piece ^ start) & PairIndex::from(flag).wrapping_neg();
    }
}
