//! Keeps the lanes supplied with dice, and numbers and measures the games that end in them.

use super::lanes::{LANES, LaneSet, Lanes, Stops, each_lane, stretch};
use super::thrower::Thrower;
use crate::games::ladders::state::Ending;

/// Plays games `0..games`, and gives each to `record`.
///
/// A stretch's games are recorded only after the next has been started. That keeps both the vector
/// and the scalar units busy, and a missed branch then holds up less.
#[inline(never)]
pub fn drive<const PLAYERS: usize, L: Lanes>(
    mut lanes: L,
    mut thrower: Thrower,
    games: usize,
    mut record: impl FnMut(usize, Option<Ending>),
) {
    // For each lane, the number of its game and the clock when that began.
    let mut playing: [(usize, u64); LANES] = std::array::from_fn(|lane| (lane, 0));
    let [mut stops, mut next_stops] = [Stops {
        spare_rolls: [0; LANES],
        extra_rolls: [0; LANES],
    }; 2]
        .map(Box::new);
    let mut ended = LaneSet::default();
    let (mut begun, mut passed_over, mut clock) = (LANES, 0, 0);
    while begun - LANES - passed_over < games {
        for dice in thrower.roll().chunks_exact(stretch(PLAYERS)) {
            let next = lanes.advance(dice, &mut next_stops);
            each_lane(ended, |lane| {
                let (game, began) = std::mem::replace(&mut playing[lane], (begun, clock));
                begun += 1;
                if game < games {
                    record(game, stops.ending::<L>(lane, clock - began));
                } else {
                    std::hint::cold_path();
                    passed_over += 1;
                }
            });
            (ended, clock) = (next, clock + dice.len() as u64);
            std::mem::swap(&mut stops, &mut next_stops);
        }
    }
}
