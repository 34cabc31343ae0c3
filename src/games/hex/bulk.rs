//! Plays random games in bulk: many at once in SIMD lanes, with no branch that depends on a game.
//!
//! A random game is a random order of all the cells. Give each cell a random *key*; Red takes cells
//! from the lowest key up, and Blue from the highest down. Exactly one cell, the *pivot*, is such
//! that the cells with keys up to its own join top to bottom, and those with keys from its own
//! upwards join left to right. Whoever reaches the pivot first wins with it, so its rank gives both
//! the winner and the length of the game.
//!
//! The pivot is found by the Y reduction. Replacing every three mutually adjacent cells by one cell
//! of their majority colour gives a smaller board with the same winner. The median of three keys is
//! that majority for every threshold at once, so repeated medians leave the pivot's key.

use std::array::from_fn;

use super::board::Hexagon;
use super::sets::{Uncounted, WinDetection};
use crate::games::cpu::with_wide_vectors;
use crate::support::random::Stream;

/// The number of games played at once. The code uses plain arrays, which the compiler vectorises.
const LANES: usize = 32;

/// A cell's random key. It is signed, because every x86-64 processor has a vector minimum for `i16`
/// but not for `u16`.
type CellKey = i16;

/// One cell's key in each of the games. It fills one cache line: vectors that straddled two lines
/// would slow the reduction down.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneKeys([CellKey; LANES]);

/// The largest side that is played in lanes. The reduction takes side³ steps, so on larger boards a
/// union-find is faster.
const MAX_LANE_SIDE: usize = 64;

/// Plays `games` random games and calls `record` with the length of each, in order. An odd length
/// is a win for Red. A game's result depends neither on the number of games after it nor on
/// `portable`, which turns off the wider vector instructions.
pub fn play_random(
    side: usize,
    games: usize,
    stream: &mut Stream,
    portable: bool,
    mut record: impl FnMut(usize),
) {
    if side > MAX_LANE_SIDE {
        for _ in 0..games {
            record(WinDetection::Tuned.play(
                side,
                &Hexagon::shuffled(side, stream),
                &mut Uncounted,
            ));
        }
        return;
    }
    let mut boards = LaneBoards::new(side);
    for first in (0..games).step_by(LANES) {
        boards.draw_keys(stream);
        let pivots = with_wide_vectors(
            !portable,
            #[inline(always)]
            || boards.pivots(),
        );
        for lane in 0..LANES.min(games - first) {
            record(boards.length(lane, &pivots, stream));
        }
    }
}

/// The boards of [`LANES`] games, one in each lane.
struct LaneBoards {
    side: usize,
    /// The keys of each cell, row by row.
    keys: Vec<LaneKeys>,
    /// Scratch space for the reduction.
    reduced: Vec<LaneKeys>,
}

/// For each lane, how many keys are below the pivot's and how many equal it.
struct PivotRanks {
    below: [u16; LANES],
    equal: [u16; LANES],
}

impl LaneBoards {
    fn new(side: usize) -> Self {
        let keys = vec![LaneKeys([0; LANES]); side * side];
        Self {
            side,
            reduced: keys.clone(),
            keys,
        }
    }

    /// Draws new keys for every cell, four from each random word.
    #[inline(never)]
    fn draw_keys(&mut self, stream: &mut Stream) {
        // The compiler keeps a local copy of the stream in registers.
        let mut local = stream.clone();
        for keys in &mut self.keys {
            for four in keys.0.as_chunks_mut::<4>().0 {
                let word = local.next_u64();
                *four = from_fn(|part| (word >> (16 * part)) as CellKey);
            }
        }
        *stream = local;
    }

    /// Finds the pivot of each game, and ranks its key.
    #[inline(always)]
    fn pivots(&mut self) -> PivotRanks {
        self.reduced.copy_from_slice(&self.keys);
        let LaneKeys(pivot) = reduce(self.side, &mut self.reduced);
        let mut below = [0; LANES];
        let mut equal = [0; LANES];
        for LaneKeys(keys) in &self.keys {
            for lane in 0..LANES {
                below[lane] += u16::from(keys[lane] < pivot[lane]);
                equal[lane] += u16::from(keys[lane] == pivot[lane]);
            }
        }
        PivotRanks { below, equal }
    }

    /// The number of moves in one lane's game.
    fn length(&self, lane: usize, pivots: &PivotRanks, stream: &mut Stream) -> usize {
        if pivots.equal[lane] > 1 {
            // Another key ties with the pivot's (once in 500 games on side 11), so play move by
            // move.
            return WinDetection::Tuned.play(self.side, &self.order(lane, stream), &mut Uncounted);
        }
        let rank = usize::from(pivots.below[lane]);
        let reached_by_red = 2 * rank + 1;
        let reached_by_blue = 2 * (self.keys.len() - rank);
        reached_by_red.min(reached_by_blue)
    }

    /// The moves of one lane's game, with equal keys in random order.
    #[cold]
    fn order(&self, lane: usize, stream: &mut Stream) -> Vec<Hexagon> {
        let mut ranked = Hexagon::shuffled(self.side, stream);
        ranked.sort_by_key(|hexagon| self.keys[hexagon.index(self.side)].0[lane]);
        let from_both_ends = ranked.iter().zip(ranked.iter().rev());
        from_both_ends
            .flat_map(|(&red, &blue)| [red, blue])
            .take(ranked.len())
            .collect()
    }
}

/// The Y reduction, which returns each lane's pivot key. Each round takes medians in place and
/// leaves one diagonal fewer, until only the top left cell remains.
#[inline(always)]
fn reduce(side: usize, keys: &mut [LaneKeys]) -> LaneKeys {
    // Cells below the board count as Red and cells to its right as Blue, so along those two edges a
    // median is the lower or the higher of two keys.
    for diagonals in (1..2 * side - 1).rev() {
        for row in 0..side.min(diagonals) {
            let (upper, lower) = keys[row * side..].split_at_mut(side);
            let length = side.min(diagonals - row);
            let inner = length.min(side - 1);
            let Some(lower) = lower.get(..side) else {
                for column in 0..inner {
                    upper[column] = lane_min(upper[column], upper[column + 1]);
                }
                continue;
            };
            for column in 0..inner {
                upper[column] = median(upper[column], upper[column + 1], lower[column]);
            }
            if length == side {
                upper[inner] = lane_max(upper[inner], lower[inner]);
            }
        }
    }
    keys[0]
}

#[inline(always)]
fn lane_min(a: LaneKeys, b: LaneKeys) -> LaneKeys {
    LaneKeys(from_fn(|lane| a.0[lane].min(b.0[lane])))
}

#[inline(always)]
fn lane_max(a: LaneKeys, b: LaneKeys) -> LaneKeys {
    LaneKeys(from_fn(|lane| a.0[lane].max(b.0[lane])))
}

#[inline(always)]
fn median(a: LaneKeys, b: LaneKeys, c: LaneKeys) -> LaneKeys {
    lane_max(lane_min(a, b), lane_min(lane_max(a, b), c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(side: usize, games: usize, portable: bool) -> Vec<usize> {
        let mut lengths = Vec::new();
        play_random(side, games, &mut Stream::new(5), portable, |length| {
            lengths.push(length)
        });
        lengths
    }

    /// Plays each lane's game by flood fill too, and returns how many had a tie for the pivot.
    fn check_against_flood_fill(boards: &mut LaneBoards, stream: &mut Stream) -> usize {
        let pivots = boards.pivots();
        for lane in 0..LANES {
            let order = boards.order(lane, &mut stream.clone());
            let flooded = WinDetection::Flood.play(boards.side, &order, &mut Uncounted);
            assert_eq!(boards.length(lane, &pivots, stream), flooded, "{order:?}");
        }
        pivots.equal.iter().filter(|&&equal| equal > 1).count()
    }

    #[test]
    fn every_lane_agrees_with_flood_fill() {
        let mut stream = Stream::new(2);
        for side in (1..=20).chain([33, MAX_LANE_SIDE]) {
            let mut boards = LaneBoards::new(side);
            for _ in 0..(500 / (side * side)).clamp(1, 20) {
                boards.draw_keys(&mut stream);
                check_against_flood_fill(&mut boards, &mut stream);
            }
        }
    }

    #[test]
    fn games_with_equal_keys_agree_with_flood_fill() {
        let mut boards = LaneBoards::new(7);
        let mut stream = Stream::new(3);
        boards.draw_keys(&mut stream);
        for keys in &mut boards.keys {
            keys.0 = keys.0.map(|key| key >> 10);
        }
        let tied = check_against_flood_fill(&mut boards, &mut stream);
        assert!(0 < tied && tied < LANES, "{tied}");
    }

    #[test]
    fn a_game_depends_neither_on_those_after_it_nor_on_the_processor() {
        for (side, games) in [
            (1, 40),
            (11, 5_000),
            (MAX_LANE_SIDE, 70),
            (MAX_LANE_SIDE + 1, 40),
        ] {
            let all = lengths(side, games, false);
            assert_eq!(all.len(), games);
            for fewer in [1, LANES - 1, LANES + 1, games - 1, games] {
                assert_eq!(lengths(side, fewer, true), all[..fewer], "side {side}");
            }
        }
    }
}
