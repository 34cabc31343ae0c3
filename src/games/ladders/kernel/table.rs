//! The portable lanes, which look each roll up in a table of states and faces.

use super::dice::Row;
use super::{LANES, Lanes, ROUNDS, Stop, for_each_lane};
use crate::games::ladders::model::{Model, Status};
use crate::games::ladders::rules::MAX_PLAYERS;

/// A state, as the index of its first entry in the table.
type Place = u32;

/// Where each state goes on each face.
///
/// After the board's own states comes one for every trap, and then a ramp: a piece that wins steps
/// onto it and goes one step up with each later roll. So no roll needs a test for the end.
pub struct Table {
    next: Vec<Place>,
    faces: u32,
    start: Place,
    trap: Place,
    ramp: Place,
}

impl Table {
    /// The model must have no choices.
    pub fn new(model: &Model) -> Self {
        let faces = u32::from(model.faces);
        let trap = model.states() * faces;
        let ramp = trap + faces;
        let place = |state| match model.status(state) {
            Status::Live => state * faces,
            Status::Won => ramp,
            Status::Trapped | Status::Unreachable => trap,
        };
        let mut next = vec![trap; ramp as usize];
        for state in model.live_states() {
            for (entry, each) in
                next[place(state) as usize..].iter_mut().zip(model.all_moves(state))
            {
                *entry = place(each.to);
            }
        }
        for step in 1..=(ROUNDS * MAX_PLAYERS) as u32 {
            next.extend((0..faces).map(|_| ramp + step * faces));
        }
        Self { next, faces, start: place(model.start), trap, ramp }
    }

    /// The rolls since a piece on the ramp won.
    fn rolls_since_win(&self, place: Place) -> u32 {
        (place - self.ramp) / self.faces
    }

    /// The lanes where a piece has won or all are trapped, as bits.
    #[inline(always)]
    fn ended<const PLAYERS: usize>(&self, pieces: &[[Place; LANES]; PLAYERS]) -> u128 {
        let flags: [u8; LANES] = std::array::from_fn(|lane| {
            let places = || pieces.iter().map(|seat| seat[lane] as i32);
            let is_won = places().fold(false, |any, place| any | (place >= self.ramp as i32));
            let is_stuck = places().fold(true, |all, place| all & (place == self.trap as i32));
            u8::from(is_won | is_stuck)
        });
        // The product gathers the lowest bit of each of eight bytes into its top byte.
        let bits =
            |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        u128::from_le_bytes(std::array::from_fn(|byte| bits(flags.as_chunks().0[byte])))
    }
}

/// Games of one roll a turn, so that in every lane the same seat is to move.
pub struct InStep<'a, const PLAYERS: usize> {
    table: &'a Table,
    pieces: [[Place; LANES]; PLAYERS],
}

impl<'a, const PLAYERS: usize> InStep<'a, PLAYERS> {
    pub fn new(table: &'a Table) -> Self {
        Self { table, pieces: [[table.start; LANES]; PLAYERS] }
    }
}

impl<const PLAYERS: usize> Lanes for InStep<'_, PLAYERS> {
    #[inline(always)]
    fn advance(&mut self, dice: &[Row], mut ended: impl FnMut(Stop)) {
        let Self { table, pieces } = self;
        let rounds = &dice.as_chunks::<PLAYERS>().0[..ROUNDS];
        let next = table.next.as_slice();
        for (seat, pieces) in pieces.iter_mut().enumerate() {
            for (lane, piece) in pieces.iter_mut().enumerate() {
                let step = |place, round: &[Row; PLAYERS]| {
                    next[place as usize + usize::from(round[seat][lane])]
                };
                *piece = rounds.iter().fold(*piece, step);
            }
        }
        for_each_lane(table.ended(pieces), |lane| {
            // The furthest up the ramp won first, and of equals the one with most seats after it.
            let mut first = 0;
            for (seats_after, seat) in (0..).zip(pieces.iter_mut().rev()) {
                let place = std::mem::replace(&mut seat[lane], table.start);
                first = first.max(place * PLAYERS as u32 + seats_after);
            }
            let (place, seats_after) = (first / PLAYERS as u32, first % PLAYERS as u32);
            let spare_rolls =
                table.rolls_since_win(place.max(table.ramp)) * PLAYERS as u32 + seats_after;
            ended(Stop { lane, is_won: place >= table.ramp, spare_rolls, extra_rolls: 0 });
        });
    }
}

/// Games where the top face rolls again. Each lane's pieces stand in a queue, the mover first.
pub struct Rotating<'a, const PLAYERS: usize> {
    table: &'a Table,
    queue: [[Place; LANES]; PLAYERS],
    turns_passed: [u64; LANES],
    rolls: [u64; LANES],
}

impl<'a, const PLAYERS: usize> Rotating<'a, PLAYERS> {
    pub fn new(table: &'a Table) -> Self {
        Self {
            table,
            queue: [[table.start; LANES]; PLAYERS],
            turns_passed: [0; LANES],
            rolls: [0; LANES],
        }
    }
}

impl<const PLAYERS: usize> Lanes for Rotating<'_, PLAYERS> {
    #[inline(always)]
    fn advance(&mut self, dice: &[Row], mut ended: impl FnMut(Stop)) {
        let Self { table, queue, turns_passed, rolls } = self;
        let (next, top_face) = (table.next.as_slice(), table.faces - 1);
        let mut passes = [0u32; LANES];
        for row in dice {
            for (mover, &die) in queue[0].iter_mut().zip(row) {
                *mover = next[*mover as usize + usize::from(die)];
            }
            // Kept apart from the lookups, this loop has no branch and compiles to vectors.
            for lane in 0..LANES {
                let old: [Place; PLAYERS] = std::array::from_fn(|seat| queue[seat][lane]);
                let pass =
                    (u32::from(row[lane]) != top_face) & ((old[0] as i32) < table.ramp as i32);
                for seat in 0..PLAYERS {
                    queue[seat][lane] = if pass { old[(seat + 1) % PLAYERS] } else { old[seat] };
                }
                passes[lane] += u32::from(pass);
            }
        }
        for lane in 0..LANES {
            turns_passed[lane] += u64::from(passes[lane]);
            rolls[lane] += dice.len() as u64;
        }
        for_each_lane(table.ended(queue), |lane| {
            let mover = queue[0][lane];
            queue.iter_mut().for_each(|seat| seat[lane] = table.start);
            let spare_rolls = table.rolls_since_win(mover.max(table.ramp));
            let turns = std::mem::take(&mut turns_passed[lane]) + 1;
            let rolls = std::mem::take(&mut rolls[lane]) - u64::from(spare_rolls);
            let extra_rolls = rolls.saturating_sub(turns);
            ended(Stop { lane, is_won: mover >= table.ramp, spare_rolls, extra_rolls });
        });
    }
}
