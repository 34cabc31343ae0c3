//! Lanes in AVX-512 registers: 64 pieces per register, with the whole track looked up in one
//! instruction.
//!
//! These lanes work like those of [`avx2`](super::avx2), but do not support extra rolls.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::bytes::{ByteTrack, WON};
use super::lanes::{DiceRow, LANES, LaneResults, LaneSet, RaceLanes, stretch};

/// The number of bytes in a register.
const WIDTH: usize = 64;
const REGISTERS: usize = LANES / WIDTH;

/// A token that exists only if the processor has been seen to support AVX-512 BW and VBMI.
#[derive(Clone, Copy)]
pub struct Avx512Proof(());

/// The games in all lanes, held in AVX-512 registers.
pub struct Avx512Lanes<const PLAYERS: usize> {
    _proof: Avx512Proof,
    table: [__m512i; 2],
    start: __m512i,
    trap: Option<__m512i>,
    pieces: [[__m512i; PLAYERS]; REGISTERS],
}

impl Avx512Proof {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi"))
            .then_some(Self(()))
    }

    /// Creates lanes with every piece on the start of `track`.
    pub fn lanes<const PLAYERS: usize>(self, track: &ByteTrack) -> Avx512Lanes<PLAYERS> {
        let all = |byte: u8| vector([byte; WIDTH]);
        Avx512Lanes {
            _proof: self,
            table: std::array::from_fn(|half| vector(track.entries.as_chunks().0[half])),
            start: all(track.start),
            trap: track.trap.map(all),
            pieces: [[all(track.start); PLAYERS]; REGISTERS],
        }
    }
}

impl<const PLAYERS: usize> Avx512Lanes<PLAYERS> {
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    fn stretch(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        let min_winning_mark = _mm512_set1_epi8((WON + 1 - stretch(PLAYERS) as u8) as i8);
        let mut ended = LaneSet::default();
        for (register, pieces) in self.pieces.iter_mut().enumerate() {
            let mut moved = *pieces;
            let mut mark = _mm512_set1_epi8(i8::MIN);
            for (earlier_rolls, row) in dice[..stretch(PLAYERS)].iter().enumerate() {
                let piece = &mut moved[earlier_rolls % PLAYERS];
                let index = _mm512_add_epi8(*piece, vector(row.as_chunks().0[register]));
                let entry = _mm512_permutex2var_epi8(self.table[0], index, self.table[1]);
                *piece = _mm512_mask_blend_epi8(_mm512_movepi8_mask(entry), entry, *piece);
                mark = _mm512_max_epi8(
                    mark,
                    _mm512_sub_epi8(entry, _mm512_set1_epi8(earlier_rolls as i8)),
                );
            }
            let mut is_over = _mm512_cmpge_epi8_mask(mark, min_winning_mark);
            if let Some(trap) = self.trap {
                is_over |= moved
                    .iter()
                    .fold(!0, |all, &piece| all & _mm512_cmpeq_epi8_mask(piece, trap));
            }
            *pieces = moved.map(|piece| _mm512_mask_blend_epi8(is_over, piece, self.start));
            let spare_rolls = _mm512_subs_epi8(mark, min_winning_mark);
            // SAFETY: the sizes are equal, and any bits make bytes.
            results.spare_rolls.as_chunks_mut().0[register] =
                unsafe { transmute::<__m512i, [u8; WIDTH]>(spare_rolls) };
            ended.as_chunks_mut().0[register] = is_over.to_le_bytes();
        }
        ended
    }
}

impl<const PLAYERS: usize> RaceLanes for Avx512Lanes<PLAYERS> {
    const HAS_EXTRA_ROLLS: bool = false;

    #[inline]
    fn advance(&mut self, dice: &[DiceRow], results: &mut LaneResults) -> LaneSet {
        // SAFETY: `self` holds a `Avx512Proof`.
        unsafe { self.stretch(dice, results) }
    }
}

#[inline(always)]
fn vector(bytes: [u8; WIDTH]) -> __m512i {
    // SAFETY: the sizes are equal, and any bits make a vector.
    unsafe { transmute(bytes) }
}
