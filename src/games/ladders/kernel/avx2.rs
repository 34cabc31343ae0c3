//! Lanes in AVX2 registers: 32 pieces per register, one byte each, with jumps looked up by byte
//! shuffles.
//!
//! Each `unsafe` block either runs AVX2 instructions, which holding a [`Avx2Proof`] makes safe, or
//! converts between plain integers and a vector.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::bytes::{ByteTrack, ENTRIES, WON};
use super::lanes::{DiceRow, LANES, LaneResults, LaneSet, RaceLanes, for_each_lane, stretch};
use super::random_words::{DieSampler, Sfc64x4, Strip};

/// The number of bytes in a register.
const WIDTH: usize = 32;
const REGISTERS: usize = LANES / WIDTH;
/// The size of the largest table that one shuffle can look up.
pub const SHUFFLE_ENTRIES: usize = 16;
/// The number of 16-entry slices in the table. One shuffle can look up only one slice.
const SLICES: usize = ENTRIES / SHUFFLE_ENTRIES;

/// A token that exists only if the processor has been seen to support AVX2.
#[derive(Clone, Copy)]
pub struct Avx2Proof(());

/// The games in all lanes, held in AVX2 registers.
pub struct Avx2Lanes<const PLAYERS: usize, const EXTRA_ROLL: bool> {
    _proof: Avx2Proof,
    slices: [__m256i; SLICES],
    /// Whether the track needs the last slice. The classic board with one die does not.
    is_long: bool,
    start: __m256i,
    trap: Option<__m256i>,
    /// The highest code that does not roll again.
    last_plain: __m256i,
    /// The amount that is added to the code of a throw that rolls again.
    offset: __m256i,
    /// Each lane's pieces in the order of their turns, the mover first.
    queues: [[__m256i; PLAYERS]; REGISTERS],
    /// The extra rolls so far in each lane's game.
    extra_rolls: [[u32; WIDTH]; REGISTERS],
}

impl<const PLAYERS: usize, const EXTRA_ROLL: bool> RaceLanes for Avx2Lanes<PLAYERS, EXTRA_ROLL> {
    const HAS_EXTRA_ROLLS: bool = EXTRA_ROLL;

    #[inline]
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        // SAFETY: `self` holds a `Avx2Proof`.
        let ended = unsafe {
            if self.is_long {
                self.stretch::<SLICES>(dice, results)
            } else {
                self.stretch::<{ SLICES - 1 }>(dice, results)
            }
        };
        if EXTRA_ROLL {
            let totals = self.extra_rolls.as_flattened_mut();
            for_each_lane(ended, |lane| {
                results.extra_rolls[lane] = std::mem::take(&mut totals[lane])
            });
        }
        ended
    }
}

impl<const PLAYERS: usize, const EXTRA_ROLL: bool> Avx2Lanes<PLAYERS, EXTRA_ROLL> {
    /// The mark of a win on the last roll of a stretch. Earlier wins have higher marks.
    const MIN_WINNING_MARK: u8 = WON + 1 - stretch(PLAYERS) as u8;

    /// Plays one stretch, using the first `USED` slices of the table.
    #[target_feature(enable = "avx2")]
    fn stretch<const USED: usize>(
        &mut self,
        dice: &[DiceRow],
        results: &mut LaneResults,
    ) -> LaneSet {
        let below_winning = _mm256_set1_epi8(Self::MIN_WINNING_MARK as i8 - 1);
        let mut ended = LaneSet::default();
        for register in 0..REGISTERS {
            let mut queue = self.queues[register];
            // A lane's mark is the maximum of (table entry − earlier rolls in this stretch).
            // If the game was won, the mark therefore tells which roll won it first.
            let mut mark = _mm256_set1_epi8(i8::MIN);
            let mut extra_rolls = _mm256_setzero_si256();
            for (earlier_rolls, row) in (0..).zip(&dice[..stretch(PLAYERS)]) {
                let mut dice = vector(row.as_chunks().0[register]);
                let again = _mm256_cmpgt_epi8(dice, self.last_plain);
                if EXTRA_ROLL {
                    dice = _mm256_sub_epi8(dice, _mm256_and_si256(again, self.offset));
                }
                queue[0] = self.moved::<USED>(queue[0], dice);
                mark = _mm256_max_epi8(
                    mark,
                    _mm256_sub_epi8(queue[0], _mm256_set1_epi8(earlier_rolls)),
                );
                let mut next: [__m256i; PLAYERS] =
                    std::array::from_fn(|seat| queue[(seat + 1) % PLAYERS]);
                if EXTRA_ROLL {
                    for (next, same) in next.iter_mut().zip(queue) {
                        *next = _mm256_blendv_epi8(*next, same, again);
                    }
                    // A true comparison is −1, so subtracting it counts.
                    let counts = _mm256_andnot_si256(_mm256_cmpgt_epi8(mark, below_winning), again);
                    extra_rolls = _mm256_sub_epi8(extra_rolls, counts);
                }
                queue = next;
            }
            let mut is_over = _mm256_cmpgt_epi8(mark, below_winning);
            if let Some(trap) = self.trap {
                let are_trapped = queue.map(|piece| _mm256_cmpeq_epi8(piece, trap));
                let all = are_trapped
                    .into_iter()
                    .fold(are_trapped[0], |all, mask| _mm256_and_si256(all, mask));
                is_over = _mm256_or_si256(is_over, all);
            }
            self.queues[register] =
                queue.map(|piece| _mm256_blendv_epi8(piece, self.start, is_over));
            let spare_rolls =
                _mm256_subs_epi8(mark, _mm256_set1_epi8(Self::MIN_WINNING_MARK as i8));
            results.spare_rolls.as_chunks_mut().0[register] = bytes(spare_rolls);
            if EXTRA_ROLL {
                let totals = self.extra_rolls[register].iter_mut();
                totals
                    .zip(bytes(extra_rolls))
                    .for_each(|(total, more)| *total += u32::from(more));
            }
            ended.as_chunks_mut().0[register] = _mm256_movemask_epi8(is_over).to_le_bytes();
        }
        ended
    }

    /// Moves 32 pieces by one roll. A piece that has already won gets a meaningless value.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn moved<const USED: usize>(&self, pieces: __m256i, dice: __m256i) -> __m256i {
        let mut index = _mm256_add_epi8(pieces, dice);
        let mut entry = _mm256_setzero_si256();
        for &slice in &self.slices[..USED] {
            // A shuffle gives 0 for a negative index, so the slices past the right one add nothing.
            entry = _mm256_xor_si256(entry, _mm256_shuffle_epi8(slice, index));
            // A saturating subtraction makes the compiler keep one constant, not one per slice.
            index = _mm256_subs_epi8(index, _mm256_set1_epi8(16));
        }
        _mm256_blendv_epi8(entry, pieces, entry)
    }
}

impl Avx2Proof {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Creates lanes with every piece on the start of `track`.
    pub fn lanes<const PLAYERS: usize, const EXTRA_ROLL: bool>(
        self,
        track: &ByteTrack,
    ) -> Avx2Lanes<PLAYERS, EXTRA_ROLL> {
        // Each slice is stored XORed with the one before. A lookup XORs all slices up to the
        // wanted one, and the earlier ones cancel out.
        let slices = std::array::from_fn(|slice| {
            vector(std::array::from_fn(|byte| {
                let index = 16 * slice + byte % 16;
                let previous = if slice == 0 {
                    0
                } else {
                    track.entries[index - 16]
                };
                track.entries[index] ^ previous
            }))
        });
        let all = |byte: u8| vector([byte; WIDTH]);
        Avx2Lanes {
            _proof: self,
            slices,
            is_long: track.length > ENTRIES - SHUFFLE_ENTRIES,
            start: all(track.start),
            trap: track.trap.map(all),
            last_plain: all(track.first_extra_roll_code.wrapping_sub(1)),
            offset: all(track.offset),
            queues: [[all(track.start); PLAYERS]; REGISTERS],
            extra_rolls: [[0; WIDTH]; REGISTERS],
        }
    }

    /// Writes `table[index]` to `found` for each of the `indices`. The table has at most 16
    /// entries.
    pub fn look_up(self, table: &[u8], indices: &[u8], found: &mut [u8]) {
        let table = vector(std::array::from_fn(|byte| {
            table.get(byte % 16).copied().unwrap_or(0)
        }));
        // SAFETY: `self` is a `Avx2Proof`.
        unsafe { look_up(table, indices, found) }
    }

    /// Fills `draws` with exactly the same dice as the portable code.
    pub fn fill<const PAIRS: usize>(
        self,
        generators: &mut Sfc64x4,
        die: DieSampler,
        draws: &mut [[Strip; PAIRS]],
    ) {
        // SAFETY: `self` is a `Avx2Proof`.
        unsafe { fill(generators, die, draws) }
    }
}

#[target_feature(enable = "avx2")]
fn look_up(table: __m256i, indices: &[u8], found: &mut [u8]) {
    for (found, &indices) in found
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(indices.as_chunks().0)
    {
        *found = bytes(_mm256_shuffle_epi8(table, vector(indices)));
    }
}

#[target_feature(enable = "avx2")]
fn fill<const PAIRS: usize>(
    generators: &mut Sfc64x4,
    die: DieSampler,
    draws: &mut [[Strip; PAIRS]],
) {
    let faces = _mm256_set1_epi16(die.faces as i16);
    let threshold = _mm256_set1_epi16(die.threshold as i16);
    // Rotating each 64-bit word left by 24 bits moves whole bytes, which one shuffle can do.
    let rotation = vector(std::array::from_fn(|byte| {
        (byte & 8 | (byte + 5) & 7) as u8
    }));
    let state = [
        generators.a,
        generators.b,
        generators.c,
        [generators.counter; 4],
    ];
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
            // Packing interleaves the halves of its inputs. The permutation restores their order.
            *strip = bytes(_mm256_permute4x64_epi64::<0b11_01_10_00>(
                _mm256_packus_epi16(first, second),
            ));
        }
        // Keep the draw only if no word is below the threshold.
        let below_threshold = _mm256_subs_epu16(threshold, words);
        filled += _mm256_testz_si256(below_threshold, below_threshold) as usize;
    }
    // SAFETY: the sizes are equal, and any bits make integers.
    let [a, b, c, [counter, ..]] =
        unsafe { transmute::<[__m256i; 4], [[u64; 4]; 4]>([a, b, c, counter]) };
    *generators = Sfc64x4 { a, b, c, counter };
}

/// Computes `_mm256_mulhi_epu16` in one instruction. The compiler turns the intrinsic into six
/// instructions if `factor` is constant in a loop, which slows the whole kernel by a third.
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
