//! Fast simulation of races on a track: many games run side by side, on dice generated in bulk.
//!
//! Each game occupies a *lane*. All lanes advance together by a *stretch* of a few rounds, and each
//! lane whose game ended in the stretch then starts a new one. Games are numbered as they start,
//! and every game that starts is played to its end. So long games are not lost, and a game is the
//! same however many follow it.
//!
//! [`table`] defines what a stretch does, on any track. [`pairs`], [`avx2`] and [`avx512`] play the
//! same games faster on small tracks. [`serial`] plays one game at a time, for rules under which
//! pieces or rolls depend on each other, and [`automaton`] plays the commonest of those faster.

mod automaton;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod bytes;
mod code_source;
mod codes;
mod dice;
mod drive;
mod lanes;
mod pairs;
mod random_words;
mod serial;
mod table;
#[cfg(test)]
mod tests;

use super::board::LaddersBoard;
use super::rules::{ThreeSixes, Throw};
use super::setup::RaceSetup;
use super::state::RaceLength;
use crate::support::random::Stream;
use automaton::RaceAutomaton;
use code_source::CodeSource;
use codes::Codes;
use drive::drive;
use lanes::{DiceRow, stretch};
use pairs::{PairLanes, PairTable};
use serial::SerialTable;
use table::{LockstepLanes, RotatingLanes, TransitionTable};

/// A track and its rules, compiled to tables for bulk play.
pub(super) struct Kernel {
    players: usize,
    codes: Codes,
    engine: Engine,
    /// A table that plays two rolls per lookup, if the track is small enough. It replaces `engine`.
    pairs: Option<PairTable>,
    /// Present for two players with capture, if the track is small enough. It replaces `engine`.
    automaton: Option<RaceAutomaton>,
    /// Present if AVX2 is available and allowed.
    #[cfg(target_arch = "x86_64")]
    avx2: Option<avx2::Avx2Proof>,
    /// Present if AVX-512 is available. It is used only if AVX2 is allowed too.
    #[cfg(target_arch = "x86_64")]
    avx512: Option<avx512::Avx512Proof>,
    /// The track as a table for the vector lanes, if it is small enough. It replaces `engine`.
    #[cfg(target_arch = "x86_64")]
    bytes: Option<bytes::ByteTrack>,
}

/// The general-purpose tables, which work for a track of any size.
enum Engine {
    Lanes(TransitionTable),
    Serial(SerialTable),
}

impl Kernel {
    /// Builds a kernel, or returns `None` for a graph or for dice with too many distinct throws. A
    /// `portable` kernel uses no processor-specific instructions, and plays the same games.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(setup: &RaceSetup, players: usize, portable: bool) -> Option<Self> {
        let LaddersBoard::Track(track) = &setup.board else {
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
            automaton: if rules.capture && players == 2 {
                RaceAutomaton::new(model, &codes)
            } else {
                None
            },
            engine: if is_serial {
                Engine::Serial(SerialTable::new(model, &codes))
            } else {
                Engine::Lanes(TransitionTable::new(model, &codes))
            },
            #[cfg(target_arch = "x86_64")]
            avx2: if portable {
                None
            } else {
                avx2::Avx2Proof::detect()
            },
            #[cfg(target_arch = "x86_64")]
            avx512: avx512::Avx512Proof::detect(),
            #[cfg(target_arch = "x86_64")]
            bytes: bytes::ByteTrack::new(track, rules, model, &codes),
            codes,
        })
    }

    /// Plays games `0..games`, and calls `record` with each game's number and length as it ends.
    /// The length is `None` if no piece can win.
    pub fn play(
        &self,
        stream: Stream,
        games: usize,
        record: impl FnMut(usize, Option<RaceLength>),
    ) {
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
        let mut code_source = CodeSource::new(&self.codes, stream);
        let codes =
            std::iter::repeat_with(move || self.first_game_codes(code_source.roll())).flatten();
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
        mut record: impl FnMut(usize, Option<RaceLength>),
    ) {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut code_source = CodeSource::new(&self.codes, stream);
        #[cfg(target_arch = "x86_64")]
        {
            code_source.dice.vectors = self.avx2;
        }
        if let Some(automaton) = &self.automaton {
            return automaton.play(code_source, games, record);
        }
        let table = match &self.engine {
            Engine::Lanes(table) => table,
            Engine::Serial(steps) => return steps.play::<PLAYERS>(code_source, games, &mut record),
        };
        #[cfg(target_arch = "x86_64")]
        if let Some((avx2, track)) = self.avx2.zip(self.bytes.as_ref()) {
            return match (self.codes.first_extra_roll_code, self.avx512) {
                (Some(_), _) => drive::<PLAYERS, _>(
                    avx2.lanes::<PLAYERS, true>(track),
                    code_source,
                    games,
                    record,
                ),
                (None, Some(avx512)) => {
                    drive::<PLAYERS, _>(avx512.lanes::<PLAYERS>(track), code_source, games, record)
                }
                (None, None) => drive::<PLAYERS, _>(
                    avx2.lanes::<PLAYERS, false>(track),
                    code_source,
                    games,
                    record,
                ),
            };
        }
        if let Some(pairs) = &self.pairs {
            return drive::<PLAYERS, _>(
                PairLanes::<PLAYERS>::new(pairs),
                code_source,
                games,
                record,
            );
        }
        match self.codes.first_extra_roll_code {
            Some(code) => drive::<PLAYERS, _>(
                RotatingLanes::<PLAYERS>::new(table, code),
                code_source,
                games,
                record,
            ),
            None => drive::<PLAYERS, _>(
                LockstepLanes::<PLAYERS>::new(table),
                code_source,
                games,
                record,
            ),
        }
    }
}
