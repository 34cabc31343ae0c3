//! The portable lanes for a small track with no extra roll: one lookup moves a piece two rolls.

use super::codes::Codes;
use super::lanes::{DiceRow, LANES, LONGEST_STRETCH, LaneSet, Lanes, Stops, flagged, stretch};
use crate::games::ladders::model::{Model, Status};

/// A state, as the index of its first entry in the table.
type Place = u16;

/// Two codes fit a byte.
const MAX_PAIRS: usize = 256;
/// The board's own states lie below this, and so within the fastest cache.
const TRAP: Place = 1 << 14;
/// As in [`table`](super::table), a piece that has won goes up a ramp. Its steps are so far apart
/// that a place's high byte counts them.
const RAMP: Place = TRAP + STEP;
const STEP: Place = MAX_PAIRS as Place;
/// Any place and any pair are within it, which spares the checks of bounds.
const ENTRIES: usize = Place::MAX as usize + 1 + MAX_PAIRS;

/// Where each state goes on each pair of codes.
pub struct PairTable {
    next: Box<[Place; ENTRIES]>,
    codes: u8,
    start: Place,
}

impl PairTable {
    /// `None` if it would be too large. The model must be a track's.
    pub fn new(model: &Model, codes: &Codes) -> Option<Self> {
        let width = codes.throws.len();
        let pairs = width * width;
        let is_small = pairs <= MAX_PAIRS && model.states() as usize * pairs <= TRAP.into();
        if !is_small || codes.first_again.is_some() {
            return None;
        }
        let place = |state| match model.status(state) {
            Status::Live => (state as usize * pairs) as Place,
            Status::Won => RAMP,
            Status::Trapped | Status::Unreachable => TRAP,
        };
        let after = |state, code: usize| match (model.status(state), codes.throws[code]) {
            (Status::Live, Some(throw)) => model.moves(state, throw)[0].to,
            _ => state,
        };
        let mut next: Box<[Place; ENTRIES]> = vec![0; ENTRIES].try_into().ok()?;
        for pair in 0..pairs {
            for state in model.live_states() {
                let between = after(state, pair / width);
                next[usize::from(place(state)) + pair] = match model.status(between) {
                    Status::Won => RAMP + STEP,
                    _ => place(after(between, pair % width)),
                };
            }
            next[usize::from(TRAP) + pair] = TRAP;
            for step in (0..LONGEST_STRETCH as Place).map(|rolls| RAMP + rolls * STEP) {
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

pub struct PairLanes<'a, const PLAYERS: usize> {
    table: &'a PairTable,
    pieces: [[Place; LANES]; PLAYERS],
}

impl<'a, const PLAYERS: usize> PairLanes<'a, PLAYERS> {
    pub fn new(table: &'a PairTable) -> Self {
        Self {
            table,
            pieces: [[table.start; LANES]; PLAYERS],
        }
    }
}

impl<const PLAYERS: usize> Lanes for PairLanes<'_, PLAYERS> {
    const HAS_EXTRA_ROLLS: bool = false;

    #[inline(never)]
    fn advance(&mut self, dice: &[DiceRow], stops: &mut Stops) -> LaneSet {
        let rounds = &dice.as_chunks::<PLAYERS>().0[..stretch(PLAYERS) / PLAYERS];
        let PairTable { next, codes, .. } = self.table;
        for (seat, pieces) in self.pieces.iter_mut().enumerate() {
            let pairs =
                |round: usize| paired(&rounds[round][seat], &rounds[round + 1][seat], *codes);
            let first = pairs(0);
            pieces
                .iter_mut()
                .zip(first)
                .for_each(|(piece, pair)| *piece += Place::from(pair));
            match rounds.len() {
                2 => look_up(next, pieces, &[]),
                _ => look_up(next, pieces, &[pairs(2)]),
            }
        }
        let mut flags = [0; LANES];
        find_ended(&self.pieces, &mut stops.spare_rolls, &mut flags);
        self.pieces
            .iter_mut()
            .for_each(|pieces| restart(pieces, &flags, self.table.start));
        flagged(&flags)
    }
}

/// No lane's pair overflows its byte, so one product serves two lanes.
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

/// `pieces` have had their first pair added. Out of line, it loads each pair, which is quicker than
/// taking it out of a vector.
#[inline(never)]
fn look_up<const ROWS: usize>(
    next: &[Place; ENTRIES],
    pieces: &mut [Place; LANES],
    pairs: &[DiceRow; ROWS],
) {
    for (lane, piece) in pieces.iter_mut().enumerate() {
        *piece = pairs.iter().fold(next[usize::from(*piece)], |place, row| {
            next[usize::from(place) + usize::from(row[lane])]
        });
    }
}

/// On its own, it compiles to vectors.
#[inline(never)]
fn find_ended<const PLAYERS: usize>(
    pieces: &[[Place; LANES]; PLAYERS],
    spare_rolls: &mut [u8; LANES],
    flags: &mut [u8; LANES],
) {
    for lane in 0..LANES {
        // The furthest up the ramp won first, and of equals the one with most seats after it.
        let (mut spare, mut is_stuck) = (-1, true);
        for (seat, pieces) in pieces.iter().enumerate() {
            let rounds = (pieces[lane] as i16 - RAMP as i16) >> STEP.ilog2();
            spare = spare.max(rounds * PLAYERS as i16 + (PLAYERS - 1 - seat) as i16);
            is_stuck &= pieces[lane] == TRAP;
        }
        (spare_rolls[lane], flags[lane]) = (spare as u8, u8::from((spare >= 0) | is_stuck));
    }
}

/// With a mask in place of a branch, it compiles to vectors.
#[inline(never)]
fn restart(pieces: &mut [Place; LANES], flags: &[u8; LANES], start: Place) {
    for (piece, &flag) in pieces.iter_mut().zip(flags) {
        *piece ^= (*piece ^ start) & Place::from(flag).wrapping_neg();
    }
}
