//! Fast simulation of races on a track: many games run side by side, on dice generated in bulk.
//!
//! Each game occupies a *lane*. All lanes advance together by a *stretch* of a few rounds, and each
//! lane whose game ended in the stretch then starts a new one. Games are numbered as they start,
//! and every game that starts is played to its end. So long games are not lost, and a game is the
//! same however many follow it.
//!
//! [`table`] defines what a stretch does, on any track. [`pairs`], [`avx2`] and [`avx512`] play the
//! same games faster on small tracks. [`serial`] plays one game at a time, for rules under which
//! pieces or rolls depend on each other.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod bytes;
mod codes;
mod dice;
mod drive;
mod lanes;
mod pairs;
mod serial;
mod table;
#[cfg(test)]
mod tests;
mod thrower;
mod words;

use super::board::Board;
use super::rules::{ThreeSixes, Throw};
use super::setup::Setup;
use super::state::Ending;
use crate::support::random::Stream;
use codes::Codes;
use drive::drive;
use lanes::{DiceRow, stretch};
use pairs::{PairLanes, PairTable};
use serial::Steps;
use table::{InStep, Rotating, Transitions};
use thrower::Thrower;

/// A track and its rules, compiled to tables for bulk play.
pub(super) struct Kernel {
    players: usize,
    codes: Codes,
    engine: Engine,
    /// A table that plays two rolls per lookup, if the track is small enough. It replaces `engine`.
    pairs: Option<PairTable>,
    /// Present if AVX2 is available and allowed.
    #[cfg(target_arch = "x86_64")]
    avx2: Option<avx2::Proof>,
    /// Present if AVX-512 is available. It is used only if AVX2 is allowed too.
    #[cfg(target_arch = "x86_64")]
    avx512: Option<avx512::Proof>,
    /// The track as a table for the vector lanes, if it is small enough. It replaces `engine`.
    #[cfg(target_arch = "x86_64")]
    bytes: Option<bytes::ByteTrack>,
}

/// The general-purpose tables, which work for a track of any size.
enum Engine {
    Lanes(Transitions),
    Serial(Steps),
}

impl Kernel {
    /// Builds a kernel, or returns `None` for a graph or for dice with too many distinct throws. A
    /// `portable` kernel uses no processor-specific instructions, and plays the same games.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(setup: &Setup, players: usize, portable: bool) -> Option<Self> {
        let Board::Track(track) = &setup.board else {
            return None;
        };
        let model = setup.played();
        let rules = &setup.rules;
        let codes = Codes::new(rules, model.throws())?;
        let is_serial = rules.three_sixes != ThreeSixes::Off || rules.capture;
        Some(Self {
            players,
            pairs: if is_serial {
                None
            } else {
                PairTable::new(model, &codes)
            },
            engine: if is_serial {
                Engine::Serial(Steps::new(model, &codes))
            } else {
                Engine::Lanes(Transitions::new(model, &codes))
            },
            #[cfg(target_arch = "x86_64")]
            avx2: if portable {
                None
            } else {
                avx2::Proof::detect()
            },
            #[cfg(target_arch = "x86_64")]
            avx512: avx512::Proof::detect(),
            #[cfg(target_arch = "x86_64")]
            bytes: bytes::ByteTrack::new(track, rules, model, &codes),
            codes,
        })
    }

    /// Plays games `0..games`, and calls `record` with each game's number and length as it ends.
    /// The length is `None` if no piece can win.
    pub fn play(&self, stream: Stream, games: usize, record: impl FnMut(usize, Option<Ending>)) {
        match self.players {
            1 => self.play_with::<1>(stream, games, record),
            2 => self.play_with::<2>(stream, games, record),
            3 => self.play_with::<3>(stream, games, record),
            4 => self.play_with::<4>(stream, games, record),
            5 => self.play_with::<5>(stream, games, record),
            6 => self.play_with::<6>(stream, games, record),
            7 => self.play_with::<7>(stream, games, record),
            8 => self.play_with::<8>(stream, games, record),
            players => panic!("no kernel for {players} players"),
        }
    }

    /// The throws of game 0, in the order rolled.
    pub fn first_throws(&self, stream: Stream) -> impl Iterator<Item = Throw> {
        let mut thrower = Thrower::new(&self.codes, stream);
        let codes = std::iter::repeat_with(move || self.first_game_codes(thrower.roll())).flatten();
        codes.map(|code| self.codes.throws[usize::from(code)].expect("it was thrown"))
    }

    /// The codes that game 0 takes from one block of dice.
    fn first_game_codes(&self, rows: &[DiceRow]) -> Vec<u8> {
        match self.engine {
            Engine::Lanes(_) => rows
                .chunks_exact(stretch(self.players))
                .flatten()
                .map(|row| row[0])
                .collect(),
            Engine::Serial(_) => rows.as_flattened().to_vec(),
        }
    }

    /// Plays with the fastest implementation that suits the track, the rules and the processor.
    fn play_with<const PLAYERS: usize>(
        &self,
        stream: Stream,
        games: usize,
        mut record: impl FnMut(usize, Option<Ending>),
    ) {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut thrower = Thrower::new(&self.codes, stream);
        #[cfg(target_arch = "x86_64")]
        {
            thrower.dice.vectors = self.avx2;
        }
        let table = match &self.engine {
            Engine::Lanes(table) => table,
            Engine::Serial(steps) => return steps.play::<PLAYERS>(thrower, games, &mut record),
        };
        #[cfg(target_arch = "x86_64")]
        if let Some((avx2, track)) = self.avx2.zip(self.bytes.as_ref()) {
            return match (self.codes.first_again, self.avx512) {
                (Some(_), _) => {
                    drive::<PLAYERS, _>(avx2.lanes::<PLAYERS, true>(track), thrower, games, record)
                }
                (None, Some(avx512)) => {
                    drive::<PLAYERS, _>(avx512.lanes::<PLAYERS>(track), thrower, games, record)
                }
                (None, None) => {
                    drive::<PLAYERS, _>(avx2.lanes::<PLAYERS, false>(track), thrower, games, record)
                }
            };
        }
        if let Some(pairs) = &self.pairs {
            return drive::<PLAYERS, _>(PairLanes::<PLAYERS>::new(pairs), thrower, games, record);
        }
        match self.codes.first_again {
            Some(code) => drive::<PLAYERS, _>(
                Rotating::<PLAYERS>::new(table, code),
                thrower,
                games,
                record,
            ),
            None => drive::<PLAYERS, _>(InStep::<PLAYERS>::new(table), thrower, games, record),
        }
    }
}
