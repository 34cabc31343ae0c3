//! A board with its rules and a policy.

use super::board::graph::Piece;
use super::board::track::Track;
use super::board::{Board, State};
use super::exact::means::Means;
use super::model::{MAX_MOVES, Model};
use super::policy::Policy;
use super::rules::Rules;
use super::state::RaceState;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

const MAX_MEAN_ROLLS: f64 = 1e6;
/// A model of fewer moves is quicker to solve than to sample.
const MIN_MOVES_TO_SAMPLE: usize = 20_000;
const SAMPLE_GAMES: u32 = 16;
/// Were lengths exponential with the greatest mean allowed, one sample in 200,000 would fit in this.
const SAMPLE_ROLLS: u32 = 4_000_000;

pub(super) struct Setup {
    pub board: Board,
    pub rules: Rules,
    pub policy: Policy,
    /// Every move that the rules allow.
    pub allowed: Model,
    /// Those that the policy takes, where they are fewer.
    narrowed: Option<Model>,
}

impl Setup {
    pub fn new(board: Board, rules: Rules, policy: Policy) -> Result<Self> {
        let allowed = Model::new(&board, &rules)?;
        Ok(Self {
            narrowed: policy.narrow(&board, &allowed)?,
            board,
            rules,
            policy,
            allowed,
        })
    }

    /// Every game ends with a win or in traps, but on some boards not within a lifetime.
    pub fn playable(self, players: usize) -> Result<Self> {
        if matches!(&self.board, Board::Track(track) if is_large_and_soon_over(track, &self.rules))
        {
            return Ok(self);
        }
        match Means::of(self.played()) {
            Some(means) if means.rolls > MAX_MEAN_ROLLS || means.rolls.is_nan() => {
                Err(Error::new(format!(
                    "a lone player needs {:.1e} rolls on average, and the limit for playing is \
                     1,000,000; `ludometer ladders solve` gives the exact answers",
                    means.rolls
                )))
            }
            _ if self.rules.capture && !self.sample_races_end(players) => Err(Error::new(
                "the pieces capture each other so often that races hardly end; \
                 use fewer players, a shorter board or a larger die",
            )),
            _ => Ok(self),
        }
    }

    fn sample_races_end(&self, players: usize) -> bool {
        let (model, mut dice, mut rolls_left) =
            (self.played(), Stream::new(0), u64::from(SAMPLE_ROLLS));
        (0..SAMPLE_GAMES).all(|_| {
            let mut race = RaceState::new(model.start, players, 0);
            race.most_rolls = rolls_left;
            race.play_out(
                model,
                |_| model.roll(&mut dice),
                &mut Stream::new(1),
                |_, _| {},
            );
            rolls_left -= race.so_far.rolls;
            rolls_left > 0
        })
    }

    /// The place and the inventory of a state.
    pub fn piece(&self, state: State) -> Piece {
        self.board.piece(self.allowed.phase(state).base)
    }

    /// The moves that the policy takes.
    pub fn played(&self) -> &Model {
        self.narrowed.as_ref().unwrap_or(&self.allowed)
    }
}

/// Whether a few games show that a large track is well within the limits, which takes no tables.
pub(super) fn is_large_and_soon_over(track: &Track, rules: &Rules) -> bool {
    let moves = track.goal() as usize * usize::from(rules.faces);
    if !rules.is_plain() || !(MIN_MOVES_TO_SAMPLE..=MAX_MOVES).contains(&moves) {
        return false;
    }
    let (mut stream, mut square, mut finished) = (Stream::new(0), track.start, 0);
    (0..SAMPLE_ROLLS).any(|_| {
        square = track.after(
            square,
            1 + stream.below(rules.faces.into()) as u8,
            rules.finish,
        );
        if square == track.goal() {
            (square, finished) = (track.start, finished + 1);
        }
        finished == SAMPLE_GAMES
    })
}
