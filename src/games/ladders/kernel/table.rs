//! Portable lanes for any track, which look each roll up in a table of states and throws.

use super::codes::Codes;
use super::lanes::{
    DiceRow, LANES, LaneResults, LaneSet, MAX_STRETCH, RaceLanes, flagged, for_each_lane, stretch,
};
use crate::games::ladders::model::{PieceModel, StateStatus};

/// The number of lanes that are moved together in registers, so that their lookups can overlap.
const GROUP_SIZE: usize = 8;

/// A state, as the index of its first entry in the table.
type TableIndex = u32;

/// The state that follows each state on each code.
///
/// After the board's own states comes one state that stands for every trap, and then a *ramp*. A
/// piece that wins steps onto the ramp, and climbs one step with each later roll. Its height shows
/// when it won, so no roll needs to test for the end of the game.
pub struct TransitionTable {
    next: Vec<TableIndex>,
    /// The number of codes.
    width: u32,
    start: TableIndex,
    trap: TableIndex,
    ramp: TableIndex,
}

impl TransitionTable {
    /// Builds the table from a track's model.
    pub fn new(model: &PieceModel, codes: &Codes) -> Self {
        let width = codes.throws.len() as u32;
        // On a track, a square's entries are mostly those of the square before, shifted by one.
        // Letting them overlap keeps a large board's table in the fastest cache.
        let ends = |state| {
            let end = move |throw: &Option<_>| {
                throw.map_or(Some(state), |throw| {
                    Some(model.moves(state, throw).first()?.to)
                })
            };
            codes.throws.iter().filter_map(end)
        };
        let mut places = vec![0];
        for state in 1..model.states() {
            let overlaps = ends(state - 1)
                .skip(1)
                .eq(ends(state).take(width as usize - 1));
            places.push(places[state as usize - 1] + if overlaps { 1 } else { width });
        }
        let trap = places[places.len() - 1] + width;
        let ramp = trap + width;
        let place = |state| match model.status(state) {
            StateStatus::Live => places[state as usize],
            StateStatus::Won => ramp,
            StateStatus::Trapped | StateStatus::Unreachable => trap,
        };
        let mut next = vec![trap; ramp as usize];
        for state in model.live_states() {
            let entries = next[place(state) as usize..].iter_mut();
            entries
                .zip(ends(state))
                .for_each(|(entry, end)| *entry = place(end));
        }
        for step in 1..=MAX_STRETCH as u32 {
            next.extend((0..width).map(|_| ramp + step * width));
        }
        Self {
            next,
            width,
            start: place(model.start),
            trap,
            ramp,
        }
    }

    /// The rolls since a piece won, or -1 if it has not.
    fn rolls_since_win(&self, place: TableIndex) -> i8 {
        place
            .checked_sub(self.ramp)
            .map_or(-1, |height| (height / self.width) as i8)
    }

    /// The lanes where a piece has won or all are trapped.
    #[inline(always)]
    fn ended<const PLAYERS: usize>(&self, pieces: &[[TableIndex; LANES]; PLAYERS]) -> LaneSet {
        let flags: [u8; LANES] = std::array::from_fn(|lane| {
            let places = || pieces.iter().map(|seat| seat[lane] as i32);
            let is_won = places().fold(false, |any, place| any | (place >= self.ramp as i32));
            let is_stuck = places().fold(true, |all, place| all & (place == self.trap as i32));
            u8::from(is_won | is_stuck)
        });
        flagged(&flags)
    }
}

/// Lanes for games with one roll per turn, so that the same seat is to move in every lane.
pub struct LockstepLanes<'a, const PLAYERS: usize> {
    table: &'a TransitionTable,
    pieces: [[TableIndex; LANES]; PLAYERS],
}

impl<'a, const PLAYERS: usize> LockstepLanes<'a, PLAYERS> {
    pub fn new(table: &'a TransitionTable) -> Self {
        Self {
            table,
            pieces: [[table.start; LANES]; PLAYERS],
        }
    }

    /// Starts a new game in a lane whose game has ended, and returns that game's spare rolls.
    #[inline]
    fn restart(&mut self, lane: usize) -> i8 {
        let table = self.table;
        let players = PLAYERS as u32;
        // The piece furthest up the ramp won first. In a tie, the earlier seat did.
        let mut first = 0;
        for (seats_after, seat) in (0..).zip(self.pieces.iter_mut().rev()) {
            let place = std::mem::replace(&mut seat[lane], table.start);
            first = first.max(place * players + seats_after);
        }
        table.rolls_since_win(first / players) * PLAYERS as i8 + (first % players) as i8
    }
}

impl<const PLAYERS: usize> RaceLanes for LockstepLanes<'_, PLAYERS> {
    const HAS_EXTRA_ROLLS: bool = false;

    #[inline(never)]
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        let rounds = &dice.as_chunks::<PLAYERS>().0[..stretch(PLAYERS) / PLAYERS];
        let next = self.table.next.as_slice();
        for (seat, pieces) in self.pieces.iter_mut().enumerate() {
            for (group, stored) in pieces
                .as_chunks_mut::<GROUP_SIZE>()
                .0
                .iter_mut()
                .enumerate()
            {
                let mut places = stored.map(|place| place as usize);
                for round in rounds {
                    let dice: &[u8; GROUP_SIZE] = &round[seat].as_chunks().0[group];
                    for (place, &die) in places.iter_mut().zip(dice) {
                        *place = next[*place + usize::from(die)] as usize;
                    }
                }
                *stored = places.map(|place| place as TableIndex);
            }
        }
        let ended = self.table.ended(&self.pieces);
        for_each_lane(ended, |lane| {
            results.spare_rolls[lane] = self.restart(lane) as u8
        });
        ended
    }
}

/// Lanes for games with extra rolls. Each lane's pieces form a queue, with the mover first.
pub struct RotatingLanes<'a, const PLAYERS: usize> {
    table: &'a TransitionTable,
    queue: [[TableIndex; LANES]; PLAYERS],
    extra_rolls: [u32; LANES],
    first_extra_roll_code: u8,
}

impl<'a, const PLAYERS: usize> RotatingLanes<'a, PLAYERS> {
    pub fn new(table: &'a TransitionTable, first_extra_roll_code: u8) -> Self {
        Self {
            table,
            queue: [[table.start; LANES]; PLAYERS],
            extra_rolls: [0; LANES],
            first_extra_roll_code,
        }
    }
}

impl<const PLAYERS: usize> RaceLanes for RotatingLanes<'_, PLAYERS> {
    const HAS_EXTRA_ROLLS: bool = true;

    #[inline(never)]
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        let Self {
            table,
            queue,
            extra_rolls,
            first_extra_roll_code,
        } = self;
        let next = table.next.as_slice();
        let first_extra_roll_code = *first_extra_roll_code;
        let ramp = table.ramp as i32;
        for row in dice {
            for (movers, dice) in queue[0]
                .as_chunks_mut::<GROUP_SIZE>()
                .0
                .iter_mut()
                .zip(row.as_chunks::<GROUP_SIZE>().0)
            {
                *movers = std::array::from_fn(|lane| {
                    next[movers[lane] as usize + usize::from(dice[lane])]
                });
            }
            // Kept apart from the lookups, this loop has no branch and compiles to vectors.
            for lane in 0..LANES {
                let old: [TableIndex; PLAYERS] = std::array::from_fn(|seat| queue[seat][lane]);
                let is_again = row[lane] >= first_extra_roll_code;
                let plays_on = (old[0] as i32) < ramp;
                let passes = plays_on & !is_again;
                for seat in 0..PLAYERS {
                    queue[seat][lane] = if passes {
                        old[(seat + 1) % PLAYERS]
                    } else {
                        old[seat]
                    };
                }
                extra_rolls[lane] += u32::from(plays_on & is_again);
            }
        }
        let ended = table.ended(queue);
        for_each_lane(ended, |lane| {
            results.spare_rolls[lane] = table.rolls_since_win(queue[0][lane]) as u8;
            results.extra_rolls[lane] = std::mem::take(&mut extra_rolls[lane]);
            queue.iter_mut().for_each(|seat| seat[lane] = table.start);
        });
        ended
    }
}
