//! Races on a track by the million: many games abreast, each in a lane, on dice rolled in bulk.
//!
//! The lanes advance by a stretch of a few rounds at a time. Those whose game ended within the
//! stretch then begin another. Games are numbered as they begin, and every game begun is played
//! out, so long games are not lost and a game is the same however many follow it.
//!
//! [`table`] defines what a stretch does, on any track. [`pairs`], [`avx2`] and [`avx512`] do the
//! same to small ones, faster.
//! Rules that tie pieces or rolls together are left to [`serial`].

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

/// A track and its rules, made ready for bulk play.
pub(super) struct Kernel {
    players: usize,
    codes: Codes,
    engine: Engine,
    /// Where two rolls at once can take the place of the engine's one.
    pairs: Option<PairTable>,
    #[cfg(target_arch = "x86_64")]
    proof: Option<avx2::Proof>,
    #[cfg(target_arch = "x86_64")]
    wide: Option<avx512::Proof>,
    /// Where the vector lanes can take the place of the engine's.
    #[cfg(target_arch = "x86_64")]
    bytes: Option<bytes::ByteTrack>,
}

enum Engine {
    Lanes(Transitions),
    Serial(Steps),
}

impl Kernel {
    /// A `portable` kernel uses no instruction that some processors lack, and plays the same games.
    /// A graph has none, and neither have dice with very many throws.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(setup: &Setup, players: usize, portable: bool) -> Option<Self> {
        let (Board::Track(track), model, rules) = (&setup.board, setup.played(), &setup.rules)
        else {
            return None;
        };
        let codes = Codes::new(rules, model.throws())?;
        let is_serial = rules.three_sixes != ThreeSixes::Off || rules.capture;
        Some(Self {
            players,
            pairs: (!is_serial)
                .then(|| PairTable::new(model, &codes))
                .flatten(),
            engine: match is_serial {
                true => Engine::Serial(Steps::new(model, &codes)),
                false => Engine::Lanes(Transitions::new(model, &codes)),
            },
            #[cfg(target_arch = "x86_64")]
            proof: avx2::Proof::detect().filter(|_| !portable),
            #[cfg(target_arch = "x86_64")]
            wide: avx512::Proof::detect(),
            #[cfg(target_arch = "x86_64")]
            bytes: bytes::ByteTrack::new(track, rules, model, &codes),
            codes,
        })
    }

    /// Plays games `0..games`, and gives each to `record` as it ends. One that cannot end is `None`.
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
        let of_the_first = |rows: &[DiceRow]| match self.engine {
            Engine::Lanes(_) => rows
                .chunks_exact(stretch(self.players))
                .flatten()
                .map(|row| row[0])
                .collect(),
            Engine::Serial(_) => rows.as_flattened().to_vec(),
        };
        let codes = std::iter::repeat_with(move || of_the_first(thrower.roll())).flatten();
        codes.map(|code: u8| self.codes.throws[usize::from(code)].expect("it was thrown"))
    }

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
            thrower.dice.vectors = self.proof;
        }
        let table = match &self.engine {
            Engine::Lanes(table) => table,
            Engine::Serial(steps) => return steps.play::<PLAYERS>(thrower, games, &mut record),
        };
        #[cfg(target_arch = "x86_64")]
        if let Some((proof, track)) = self.proof.zip(self.bytes.as_ref()) {
            return match (self.codes.first_again, self.wide) {
                (Some(_), _) => {
                    drive::<PLAYERS, _>(proof.lanes::<PLAYERS, true>(track), thrower, games, record)
                }
                (None, Some(wide)) => {
                    drive::<PLAYERS, _>(wide.lanes::<PLAYERS>(track), thrower, games, record)
                }
                (None, None) => drive::<PLAYERS, _>(
                    proof.lanes::<PLAYERS, false>(track),
                    thrower,
                    games,
                    record,
                ),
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
