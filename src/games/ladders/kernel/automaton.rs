//! Plays the games of [`serial`](super::serial) faster, for two players with capture on a small
//! track.
//!
//! Both pieces together form a finite automaton, which reads one code per roll and starts a new
//! game after each win. Each lookup has to wait for the one before, so the dice are cut into
//! *segments* that are read side by side, each from a guessed state. A wrong guess soon falls into
//! step with the truth, because both read the same dice. So only the first few games of each
//! segment have to be read again.

use super::code_source::CodeSource;
use super::codes::Codes;
use super::dice::ROWS;
use super::lanes::LANES;
use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};
use crate::games::ladders::state::RaceLength;

/// A state of both pieces, as the index of its first entry in the table.
type JointIndex = u16;

/// The state after a winning roll. It has the moves of the state in which a game begins.
const NEW_GAME: JointIndex = 0;
/// The size of the table. Any index plus any code is within it, so lookups need no bounds checks.
const ENTRIES: usize = JointIndex::MAX as usize + 1 + u8::MAX as usize;
const SEGMENTS: usize = 8;
/// The rolls in a segment.
const SEGMENT_ROLLS: usize = 8 * ROWS * LANES;

/// The joint state that follows each joint state on each code.
pub struct RaceAutomaton {
    next: Box<[JointIndex; ENTRIES]>,
}

/// The codes of one segment, and which of them win a game. The padding keeps equal positions
/// of different segments out of each other's way in the cache.
#[derive(Clone)]
struct Segment {
    codes: [u8; SEGMENT_ROLLS],
    /// A bit for each roll, set if it wins. A word's first roll is in its highest bit.
    wins: [u64; SEGMENT_ROLLS / 64],
    last_state: JointIndex,
    _padding: [u8; 192],
}

impl RaceAutomaton {
    /// Builds the automaton. Returns `None` if it would be too large, or if a piece can be trapped
    /// or roll again.
    pub fn new(model: &PieceModel, codes: &Codes) -> Option<Self> {
        let live: Vec<StateId> = model.live_states().collect();
        let width = codes.throws.len();
        let is_small = (1 + live.len() * live.len()) * width <= JointIndex::MAX.into();
        let can_restart = [model.start, model.home]
            .iter()
            .all(|&state| model.status(state) == StateStatus::Live);
        if !is_small || !can_restart || model.has_traps() || !model.is_one_roll_per_turn() {
            return None;
        }
        let number = |state| live.binary_search(&state).expect("the state is live");
        let index = |mover, other| (1 + number(mover) * live.len() + number(other)) * width;
        let mut next: Box<[JointIndex; ENTRIES]> = vec![NEW_GAME; ENTRIES].try_into().ok()?;
        for &mover in &live {
            for (code, throw) in codes.throws.iter().enumerate() {
                let Some(throw) = *throw else { continue };
                let to = model.moves(mover, throw)[0].to;
                if model.status(to) == StateStatus::Won {
                    continue;
                }
                for &other in &live {
                    let next_mover = if model.captures(to, other) {
                        model.home
                    } else {
                        other
                    };
                    next[index(mover, other) + code] = index(next_mover, to) as JointIndex;
                }
            }
        }
        let start = index(model.start, model.start);
        next.copy_within(start..start + width, NEW_GAME.into());
        Some(Self { next })
    }

    /// Plays games `0..games` in order. Each game continues with the dice that the previous one
    /// left.
    pub fn play(
        &self,
        mut code_source: CodeSource,
        games: usize,
        mut record: impl FnMut(usize, Option<RaceLength>),
    ) {
        let blank = Segment {
            codes: [0; SEGMENT_ROLLS],
            wins: [0; SEGMENT_ROLLS / 64],
            last_state: NEW_GAME,
            _padding: [0; 192],
        };
        let mut segments = vec![blank; SEGMENTS];
        let mut state = NEW_GAME;
        let mut game = 0;
        // The rolls of all games, up to the current segment and up to the end of the last game.
        let mut rolls_before_segment = 0;
        let mut rolls_before_game = 0;
        while game < games {
            for segment in &mut segments {
                for block in segment.codes.chunks_exact_mut(ROWS * LANES) {
                    block.copy_from_slice(code_source.roll().as_flattened());
                }
            }
            self.read_from_guess(&mut segments);
            for segment in &mut segments {
                state = self.correct(segment, state);
                for_each_win(&segment.wins, |roll| {
                    let end = rolls_before_segment + roll as u64 + 1;
                    let rolls = end - std::mem::replace(&mut rolls_before_game, end);
                    if game < games {
                        record(
                            game,
                            Some(RaceLength {
                                rolls,
                                all_turns: rolls,
                            }),
                        );
                        game += 1;
                    }
                });
                rolls_before_segment += SEGMENT_ROLLS as u64;
            }
        }
    }

    /// Finds the wins in all segments, as if a game began with each of them.
    #[inline(never)]
    fn read_from_guess(&self, segments: &mut [Segment]) {
        let segments = &mut segments[..SEGMENTS];
        let next = &*self.next;
        let mut states = [usize::from(NEW_GAME); SEGMENTS];
        for word in 0..SEGMENT_ROLLS / 64 {
            let mut wins = [0; SEGMENTS];
            for roll in 64 * word..64 * (word + 1) {
                for (index, segment) in segments.iter().enumerate() {
                    states[index] = next[states[index] + usize::from(segment.codes[roll])].into();
                    wins[index] =
                        2 * wins[index] + u64::from(states[index] == usize::from(NEW_GAME));
                }
            }
            for (segment, wins) in segments.iter_mut().zip(wins) {
                segment.wins[word] = wins;
            }
        }
        for (state, segment) in states.into_iter().zip(segments) {
            segment.last_state = state as JointIndex;
        }
    }

    /// Reads `segment` again from its true first `state`, until a game ends where the guess has one end. Returns
    /// the state at the end of the segment.
    fn correct(&self, segment: &mut Segment, mut state: JointIndex) -> JointIndex {
        for (guess, codes) in segment
            .wins
            .iter_mut()
            .zip(segment.codes.as_chunks::<64>().0)
        {
            let mut wins = 0;
            for &code in codes {
                state = self.next[usize::from(state) + usize::from(code)];
                wins = 2 * wins + u64::from(state == NEW_GAME);
            }
            if std::mem::replace(guess, wins) & wins != 0 {
                return segment.last_state;
            }
        }
        state
    }
}

/// Calls `visit` with the index of each roll that won a game, in ascending order.
#[inline]
fn for_each_win(wins: &[u64], mut visit: impl FnMut(usize)) {
    for (word, &bits) in wins.iter().enumerate() {
        let mut remaining = bits.reverse_bits();
        while remaining != 0 {
            visit(64 * word + remaining.trailing_zeros() as usize);
            remaining &= remaining - 1;
        }
    }
}
