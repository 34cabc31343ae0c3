//! The vector lanes: 32 pieces in a register, a byte each, with jumps looked up by byte shuffles.
//!
//! All of the game's `unsafe` is here. It either calls a function that needs AVX2, which a
//! [`Proof`] allows, or reads plain integers as a vector or back.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::dice::{Die, Generators, Row, Strip};
use super::{LANES, Lanes, ROUNDS, Stop, for_each_lane};
use crate::games::ladders::board::track::Track;
use crate::games::ladders::model::Model;
use crate::games::ladders::rules::Rules;

const WIDTH: usize = 32;
const REGISTERS: usize = LANES / WIDTH;
/// A shuffle looks up 16 entries, so the table comes in slices.
const SLICES: usize = 7;
const ENTRIES: usize = 16 * SLICES;
/// The entry of a roll that wins. Less any roll's place in a stretch, it is still above every square.
const WON: u8 = 127;
/// The entry of a forfeited roll. Its high bit steers a blend.
const FORFEIT: u8 = 255;

/// Exists only on a processor that has been seen to have AVX2 and BMI1.
#[derive(Clone, Copy)]
pub struct Proof(());

/// What this processor can do for a track.
pub struct Vectors {
    pub proof: Proof,
    start: u8,
    /// By square + die − 1, where the track is small and plain enough.
    entries: Option<[u8; ENTRIES]>,
}

impl Vectors {
    pub fn detect(track: &Track, rules: Rules, model: &Model) -> Option<Self> {
        let fits = track.goal() as usize + usize::from(rules.faces) <= ENTRIES;
        let entry = |index| match track.stop(index as u32 + 1, rules.finish) {
            Some(stop) if track.leads_to(stop) == track.goal() => WON,
            Some(stop) => track.leads_to(stop) as u8,
            None => FORFEIT,
        };
        let entries =
            (fits && !rules.extra_roll && !model.has_traps()).then(|| std::array::from_fn(entry));
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self {
            proof: Proof(()),
            start: track.start as u8,
            entries,
        })
    }

    pub fn lanes<const PLAYERS: usize>(&self) -> Option<ByteLanes<PLAYERS>> {
        let entries = self.entries?;
        // Each slice is XORed with the one before, so that those up to the right one add up to it.
        let slices = std::array::from_fn(|slice| {
            vector(std::array::from_fn(|byte| {
                let index = 16 * slice + byte % 16;
                entries[index] ^ if slice == 0 { 0 } else { entries[index - 16] }
            }))
        });
        let start = vector([self.start; WIDTH]);
        Some(ByteLanes { _proof: self.proof, slices, start, pieces: [[start; PLAYERS]; REGISTERS] })
    }
}

pub struct ByteLanes<const PLAYERS: usize> {
    _proof: Proof,
    slices: [__m256i; SLICES],
    start: __m256i,
    pieces: [[__m256i; PLAYERS]; REGISTERS],
}

impl<const PLAYERS: usize> Lanes for ByteLanes<PLAYERS> {
    #[inline(always)]
    fn advance(&mut self, dice: &[Row], ended: impl FnMut(Stop)) {
        // SAFETY: `self` holds a `Proof`.
        unsafe { self.stretch(dice, ended) }
    }
}

impl<const PLAYERS: usize> ByteLanes<PLAYERS> {
    #[target_feature(enable = "avx2,bmi1")]
    fn stretch(&mut self, dice: &[Row], mut ended: impl FnMut(Stop)) {
        let rolls = (ROUNDS * PLAYERS) as u8;
        let rounds = &dice.as_chunks::<PLAYERS>().0[..ROUNDS];
        let mut marks = [[0; WIDTH]; REGISTERS];
        let mut won = 0;
        for (register, marks) in marks.iter_mut().enumerate() {
            let mut pieces = self.pieces[register];
            // The greatest of (entry − rolls before it), which is that of the first win if any.
            let mut mark = _mm256_setzero_si256();
            for (round, rows) in rounds.iter().enumerate() {
                for (seat, (piece, row)) in pieces.iter_mut().zip(rows).enumerate() {
                    *piece = self.moved(*piece, vector(row.as_chunks().0[register]));
                    let earlier = _mm256_set1_epi8((round * PLAYERS + seat) as i8);
                    mark = _mm256_max_epi8(mark, _mm256_sub_epi8(*piece, earlier));
                }
            }
            let is_won = _mm256_cmpgt_epi8(mark, _mm256_set1_epi8((WON - rolls) as i8));
            self.pieces[register] =
                pieces.map(|piece| _mm256_blendv_epi8(piece, self.start, is_won));
            *marks = bytes(mark);
            won |= u128::from(_mm256_movemask_epi8(is_won) as u32) << (WIDTH * register);
        }
        for_each_lane(won, |lane| {
            let spare_rolls = marks.as_flattened()[lane] - (WON + 1 - rolls);
            ended(Stop { lane, is_won: true, spare_rolls: spare_rolls.into(), extra_rolls: 0 });
        });
    }

    /// One roll for 32 pieces. One that has won goes anywhere, and no longer matters.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn moved(&self, pieces: __m256i, dice: __m256i) -> __m256i {
        let mut index = _mm256_add_epi8(pieces, dice);
        let mut entry = _mm256_setzero_si256();
        for slice in self.slices {
            // A shuffle gives 0 for a negative index, so the slices past the right one add nothing.
            entry = _mm256_xor_si256(entry, _mm256_shuffle_epi8(slice, index));
            index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
        }
        _mm256_blendv_epi8(entry, pieces, entry)
    }
}

impl Proof {
    /// Fills `draws` with the very dice that the portable code would.
    pub fn fill<const PAIRS: usize>(
        self,
        generators: &mut Generators,
        die: Die,
        draws: &mut [[Strip; PAIRS]],
    ) {
        // SAFETY: `self` is a `Proof`.
        unsafe { fill(generators, die, draws) }
    }
}

#[target_feature(enable = "avx2")]
fn fill<const PAIRS: usize>(generators: &mut Generators, die: Die, draws: &mut [[Strip; PAIRS]]) {
    let faces = _mm256_set1_epi16(die.faces as i16);
    let threshold = _mm256_set1_epi16(die.threshold as i16);
    // Rotating each 64-bit word left by 24 bits moves whole bytes, which one shuffle can do.
    let rotation = vector(std::array::from_fn(|byte| (byte & 8 | (byte + 5) & 7) as u8));
    let state = [generators.a, generators.b, generators.c, [generators.counter; 4]];
    // SAFETY: the sizes are equal, and any bits make a vector.
    let [mut a, mut b, mut c, mut counter] =
        unsafe { transmute::<[[u64; 4]; 4], [__m256i; 4]>(state) };
    let mut filled = 0;
    while let Some(strips) = draws.get_mut(filled) {
        let mut words = _mm256_add_epi64(_mm256_add_epi64(a, counter), b);
        counter = _mm256_add_epi64(counter, _mm256_set1_epi64x(1));
        a = _mm256_xor_si256(b, _mm256_srli_epi64::<11>(b));
        b = _mm256_add_epi64(c, _mm256_slli_epi64::<3>(c));
        c = _mm256_add_epi64(_mm256_shuffle_epi8(c, rotation), words);
        for strip in strips {
            let first = _mm256_mulhi_epu16(words, faces);
            words = _mm256_mullo_epi16(words, faces);
            let second = _mm256_mulhi_epu16(words, faces);
            words = _mm256_mullo_epi16(words, faces);
            *strip = bytes(_mm256_or_si256(first, _mm256_slli_epi16::<8>(second)));
        }
        let shortfall = _mm256_subs_epu16(threshold, words);
        filled += _mm256_testz_si256(shortfall, shortfall) as usize;
    }
    // SAFETY: the sizes are equal, and any bits make integers.
    let [a, b, c, [counter, ..]] =
        unsafe { transmute::<[__m256i; 4], [[u64; 4]; 4]>([a, b, c, counter]) };
    *generators = Generators { a, b, c, counter };
}

#[inline(always)]
fn vector(bytes: [u8; WIDTH]) -> __m256i {
    // SAFETY: the sizes are equal, and any bits make a vector.
    unsafe { transmute(bytes) }
}

#[inline(always)]
fn bytes(vector: __m256i) -> [u8; WIDTH] {
    // SAFETY: the sizes are equal, and any bits make bytes.
    unsafe { transmute(vector) }
}
