//! The vector lanes: 32 pieces in a register, a byte each, with jumps looked up by byte shuffles.
//!
//! All of the game's `unsafe` is here. It either runs AVX2 instructions, which a [`Proof`] allows,
//! or reads plain integers as a vector or back.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::lanes::{DiceRow, LANES, LaneSet, Lanes, ROUNDS, Stop};
use super::words::{Die, Generators, Strip};
use crate::games::ladders::board::track::Track;
use crate::games::ladders::model::Model;
use crate::games::ladders::rules::{MAX_PLAYERS, Rules};

const WIDTH: usize = 32;
const REGISTERS: usize = LANES / WIDTH;
/// A shuffle looks up 16 entries, so the table comes in slices.
const SLICES: usize = 7;
const ENTRIES: usize = 16 * SLICES;
/// The entry of a roll that wins. Less any roll's place in a stretch, it is still above every square.
const WON: u8 = 127;
/// The entry of a forfeited roll. Its high bit steers a blend.
const FORFEIT: u8 = 255;

const _: () = assert!(ENTRIES + ROUNDS * MAX_PLAYERS <= WON as usize + 1);

/// Exists only on a processor that has been seen to have AVX2.
#[derive(Clone, Copy)]
pub struct Proof(());

/// What this processor can do for a track.
pub struct Vectors {
    pub proof: Proof,
    start: u8,
    faces: u8,
    /// By square + die − 1, where the track is small enough and has no traps.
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
        is_x86_feature_detected!("avx2").then(|| Self {
            proof: Proof(()),
            start: track.start as u8,
            faces: rules.faces,
            entries: (fits && !model.has_traps()).then(|| std::array::from_fn(entry)),
        })
    }

    pub fn lanes<const PLAYERS: usize, const EXTRA_ROLL: bool>(
        &self,
    ) -> Option<ByteLanes<PLAYERS, EXTRA_ROLL>> {
        let entries = self.entries?;
        // Each slice is XORed with the one before, so that those up to the right one add up to it.
        let slices = std::array::from_fn(|slice| {
            vector(std::array::from_fn(|byte| {
                let index = 16 * slice + byte % 16;
                entries[index] ^ if slice == 0 { 0 } else { entries[index - 16] }
            }))
        });
        let start = vector([self.start; WIDTH]);
        Some(ByteLanes {
            _proof: self.proof,
            slices,
            start,
            top_face: vector([self.faces - 1; WIDTH]),
            queues: [[start; PLAYERS]; REGISTERS],
            marks: [[0; WIDTH]; REGISTERS],
            extra_rolls: [[0; WIDTH]; REGISTERS],
        })
    }
}

pub struct ByteLanes<const PLAYERS: usize, const EXTRA_ROLL: bool> {
    _proof: Proof,
    slices: [__m256i; SLICES],
    start: __m256i,
    top_face: __m256i,
    /// Each lane's pieces in the order of their turns, the mover first.
    queues: [[__m256i; PLAYERS]; REGISTERS],
    /// The greatest of (entry − rolls before it) in the last stretch: that of its first win, if any.
    marks: [[u8; WIDTH]; REGISTERS],
    extra_rolls: [[u32; WIDTH]; REGISTERS],
}

impl<const PLAYERS: usize, const EXTRA_ROLL: bool> Lanes for ByteLanes<PLAYERS, EXTRA_ROLL> {
    #[inline]
    fn advance(&mut self, dice: &[DiceRow]) -> LaneSet {
        // SAFETY: `self` holds a `Proof`.
        unsafe { self.stretch(dice) }
    }

    #[inline]
    fn restart(&mut self, lane: usize) -> Stop {
        let spare_rolls = self.marks.as_flattened()[lane] - Self::LEAST_WINNING_MARK;
        let extra_rolls = &mut self.extra_rolls.as_flattened_mut()[lane];
        let extra_rolls = if EXTRA_ROLL { std::mem::take(extra_rolls) } else { 0 };
        Stop { is_won: true, spare_rolls: spare_rolls.into(), extra_rolls }
    }
}

impl<const PLAYERS: usize, const EXTRA_ROLL: bool> ByteLanes<PLAYERS, EXTRA_ROLL> {
    const LEAST_WINNING_MARK: u8 = WON + 1 - (ROUNDS * PLAYERS) as u8;

    /// Also puts the pieces of ended games back on the start, which is cheapest in bulk.
    #[target_feature(enable = "avx2")]
    fn stretch(&mut self, dice: &[DiceRow]) -> LaneSet {
        let below_winning = _mm256_set1_epi8(Self::LEAST_WINNING_MARK as i8 - 1);
        let mut won = LaneSet::default();
        for register in 0..REGISTERS {
            let mut queue = self.queues[register];
            let (mut mark, mut extra_rolls) = (_mm256_set1_epi8(i8::MIN), _mm256_setzero_si256());
            for (earlier, row) in (0..).zip(&dice[..ROUNDS * PLAYERS]) {
                let dice = vector(row.as_chunks().0[register]);
                queue[0] = self.moved(queue[0], dice);
                mark = _mm256_max_epi8(mark, _mm256_sub_epi8(queue[0], _mm256_set1_epi8(earlier)));
                let mut next: [__m256i; PLAYERS] =
                    std::array::from_fn(|seat| queue[(seat + 1) % PLAYERS]);
                if EXTRA_ROLL {
                    let again = _mm256_cmpeq_epi8(dice, self.top_face);
                    for (next, same) in next.iter_mut().zip(queue) {
                        *next = _mm256_blendv_epi8(*next, same, again);
                    }
                    // A true comparison is −1, so subtracting it counts.
                    let counts = _mm256_andnot_si256(_mm256_cmpgt_epi8(mark, below_winning), again);
                    extra_rolls = _mm256_sub_epi8(extra_rolls, counts);
                }
                queue = next;
            }
            let is_won = _mm256_cmpgt_epi8(mark, below_winning);
            self.queues[register] =
                queue.map(|piece| _mm256_blendv_epi8(piece, self.start, is_won));
            self.marks[register] = bytes(mark);
            if EXTRA_ROLL {
                let totals = self.extra_rolls[register].iter_mut();
                totals.zip(bytes(extra_rolls)).for_each(|(total, more)| *total += u32::from(more));
            }
            won[register / 2] |=
                u64::from(_mm256_movemask_epi8(is_won) as u32) << (WIDTH * (register % 2));
        }
        won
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
            let first = high_halves(words, faces);
            words = _mm256_mullo_epi16(words, faces);
            let second = high_halves(words, faces);
            words = _mm256_mullo_epi16(words, faces);
            // Packing interleaves the halves of its inputs, which the permutation puts back in order.
            *strip = bytes(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(
                first, second,
            )));
        }
        let shortfall = _mm256_subs_epu16(threshold, words);
        filled += _mm256_testz_si256(shortfall, shortfall) as usize;
    }
    // SAFETY: the sizes are equal, and any bits make integers.
    let [a, b, c, [counter, ..]] =
        unsafe { transmute::<[__m256i; 4], [[u64; 4]; 4]>([a, b, c, counter]) };
    *generators = Generators { a, b, c, counter };
}

/// `_mm256_mulhi_epu16`, which the compiler turns into six instructions where `factor` is the same
/// throughout a loop. That would slow the whole kernel by a third.
#[inline]
#[target_feature(enable = "avx2")]
fn high_halves(words: __m256i, factor: __m256i) -> __m256i {
    let product;
    // SAFETY: this is one AVX2 instruction, on registers alone.
    unsafe {
        asm!(
            "vpmulhuw {}, {}, {}",
            lateout(ymm_reg) product, in(ymm_reg) words, in(ymm_reg) factor,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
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
