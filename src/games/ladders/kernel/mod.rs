//! Races on a track by the million: many games abreast, each in a lane, on dice rolled in bulk.
//!
//! The lanes advance by a stretch of a few rounds at a time. Those whose game ended within the
//! stretch then begin another. Games are numbered as they begin, and every game begun is played
//! out, so long games are not lost and a game is the same however many follow it.
//!
//! [`table`] defines what a stretch does, on any track. [`avx2`] does the same to small ones, faster.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod dice;
mod lanes;
mod table;
#[cfg(test)]
mod tests;
mod words;

use super::board::track::Track;
use super::model::Model;
use super::rules::Rules;
use super::state::Ending;
use crate::random::Stream;
use dice::Dice;
use lanes::{LANES, Lanes, ROUNDS};
use table::{InStep, Rotating, Transitions};

/// A track and its rules, made ready for bulk play.
pub(super) struct Kernel {
    players: usize,
    rules: Rules,
    table: Transitions,
    #[cfg(target_arch = "x86_64")]
    vectors: Option<avx2::Vectors>,
}

impl Kernel {
    /// A `portable` kernel uses no instruction that some processors lack, and plays the same games.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(track: &Track, rules: Rules, model: &Model, players: usize, portable: bool) -> Self {
        Self {
            players,
            rules,
            table: Transitions::new(model),
            #[cfg(target_arch = "x86_64")]
            vectors: (!portable).then(|| avx2::Vectors::detect(track, rules, model)).flatten(),
        }
    }

    /// Plays games `0..games`, and gives each to `record` as it ends. One that cannot end is `None`.
    pub fn play(&self, stream: Stream, games: usize, record: impl FnMut(usize, Option<Ending>)) {
        match self.players {
            1 => self.play_with::<1>(stream, games, record),
            2 => self.play_with::<2>(stream, games, record),
            3 => self.play_with::<3>(stream, games, record),
            4 => self.play_with::<4>(stream, games, record),
            players => panic!("no kernel for {players} players"),
        }
    }

    /// The dice of game 0, in the order rolled.
    pub fn first_dice(&self, stream: Stream) -> impl Iterator<Item = u8> {
        lane_dice(self.rules.faces, stream, 0)
    }

    fn play_with<const PLAYERS: usize>(
        &self,
        mut stream: Stream,
        games: usize,
        record: impl FnMut(usize, Option<Ending>),
    ) {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut dice = Dice::new(self.rules.faces, &mut stream);
        #[cfg(target_arch = "x86_64")]
        if let Some(vectors) = &self.vectors {
            dice.vectors = Some(vectors.proof);
            if let (true, Some(lanes)) = (self.rules.extra_roll, vectors.lanes::<PLAYERS, true>()) {
                return drive::<PLAYERS>(lanes, dice, games, record);
            } else if let Some(lanes) = vectors.lanes::<PLAYERS, false>() {
                return drive::<PLAYERS>(lanes, dice, games, record);
            }
        }
        if self.rules.extra_roll {
            drive::<PLAYERS>(Rotating::<PLAYERS>::new(&self.table), dice, games, record);
        } else {
            drive::<PLAYERS>(InStep::<PLAYERS>::new(&self.table), dice, games, record);
        }
    }
}

#[inline(never)]
fn drive<const PLAYERS: usize>(
    mut lanes: impl Lanes,
    mut dice: Dice,
    games: usize,
    mut record: impl FnMut(usize, Option<Ending>),
) {
    // For each lane, the number of its game and the clock when that began.
    let mut playing: [(usize, u64); LANES] = std::array::from_fn(|lane| (lane, 0));
    let (mut begun, mut recorded, mut clock) = (LANES, 0, 0);
    while recorded < games {
        for stretch in dice.roll().chunks_exact(ROUNDS * PLAYERS) {
            clock += stretch.len() as u64;
            for (word, mut ended) in lanes.advance(stretch).into_iter().enumerate() {
                while ended != 0 {
                    let lane = 64 * word + ended.trailing_zeros() as usize;
                    ended &= ended - 1;
                    let stop = lanes.restart(lane);
                    let (game, began) = std::mem::replace(&mut playing[lane], (begun, clock));
                    begun += 1;
                    if game < games {
                        let rolls = clock - began - u64::from(stop.spare_rolls);
                        let ending =
                            Ending { rolls, all_turns: rolls - u64::from(stop.extra_rolls) };
                        record(game, stop.is_won.then_some(ending));
                        recorded += 1;
                    }
                }
            }
        }
    }
}

fn lane_dice(faces: u8, mut stream: Stream, lane: usize) -> impl Iterator<Item = u8> {
    let mut dice = Dice::new(faces, &mut stream);
    let next_few = move || dice.roll().iter().map(|row| row[lane] + 1).collect::<Vec<_>>();
    std::iter::repeat_with(next_few).flatten()
}
