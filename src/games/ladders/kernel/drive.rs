//! The main loop of a kernel: it feeds dice to the lanes, and numbers and records their games.

use super::code_source::CodeSource;
use super::lanes::{LANES, LaneResults, LaneSet, RaceLanes, for_each_lane, stretch};
use crate::games::ladders::state::RaceLength;

/// Plays games `0..games`, and calls `record` with each game's number and length.
///
/// The games that end in one stretch are recorded only after the next stretch has been started.
/// That keeps both the vector and the scalar units busy, and makes a mispredicted branch cheaper.
#[inline(never)]
pub fn drive<const PLAYERS: usize, L: RaceLanes>(
    mut lanes: L,
    mut code_source: CodeSource,
    games: usize,
    mut record: impl FnMut(usize, Option<RaceLength>),
) {
    // For each lane, the number of its game and the value of `clock` when that game began.
    // `clock` counts the rolls that each lane has been given.
    let mut playing: [(usize, u64); LANES] = std::array::from_fn(|lane| (lane, 0));
    let [mut results, mut next_stops] = [LaneResults {
        spare_rolls: [0; LANES],
        extra_rolls: [0; LANES],
    }; 2]
        .map(Box::new);
    let mut ended = LaneSet::default();
    let mut begun = LANES;
    let mut surplus = 0;
    let mut clock = 0;
    while begun - LANES - surplus < games {
        for dice in code_source.roll().chunks_exact(stretch(PLAYERS)) {
            let next = lanes.advance(dice, &mut next_stops);
            for_each_lane(ended, |lane| {
                let (game, began) = std::mem::replace(&mut playing[lane], (begun, clock));
                begun += 1;
                if game < games {
                    record(game, results.ending::<L>(lane, clock - began));
                } else {
                    std::hint::cold_path();
                    surplus += 1;
                }
            });
            ended = next;
            clock += dice.len() as u64;
            std::mem::swap(&mut results, &mut next_stops);
        }
    }
}
