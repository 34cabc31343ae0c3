//! A board combined with its rules and a policy, and the check that its races end in reasonable
//! time.

use super::board::graph::PieceState;
use super::board::track::Track;
use super::board::{LaddersBoard, StateId};
use super::exact::means::SoloMeans;
use super::model::{MAX_MOVES, PieceModel};
use super::policy::Policy;
use super::rules::RaceRules;
use super::state::RaceState;
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

/// The longest mean game, in a lone player's rolls, that may be simulated.
const MAX_MEAN_ROLLS: f64 = 1e6;
/// The model size from which it is quicker to play a few games than to solve for the mean.
const MIN_MOVES_TO_SAMPLE: usize = 20_000;
/// The number of games that are played to check that games end.
const SAMPLE_GAMES: u32 = 16;
/// The rolls within which the sample games must end. If game lengths were exponential with a mean
/// of `MAX_MEAN_ROLLS`, one sample in 200,000 would pass.
const SAMPLE_ROLLS: u32 = 4_000_000;

/// A board, its rules and a policy, with the models that follow from them.
pub(super) struct RaceSetup {
    pub board: LaddersBoard,
    pub rules: RaceRules,
    pub policy: Policy,
    /// Every move that the rules allow.
    pub allowed: PieceModel,
    /// The moves that the policy takes, or `None` if it takes every allowed move.
    narrowed: Option<PieceModel>,
}

impl RaceSetup {
    pub fn new(board: LaddersBoard, rules: RaceRules, policy: Policy) -> Result<Self> {
        let allowed = PieceModel::new(&board, &rules)?;
        Ok(Self {
            narrowed: policy.narrow(&board, &allowed)?,
            board,
            rules,
            policy,
            allowed,
        })
    }

    /// Returns this setup unchanged if its races are short enough to simulate. Every game ends with
    /// a win or in traps, but on some boards that would take a lifetime.
    pub fn playable(self, players: usize) -> Result<Self> {
        if let LaddersBoard::Track(track) = &self.board
            && is_large_with_short_games(track, &self.rules)
        {
            return Ok(self);
        }
        match SoloMeans::solve(self.played()) {
            Some(means) if means.rolls > MAX_MEAN_ROLLS || means.rolls.is_nan() => {
                Err(Error::new(format!(
                    "a one-player game needs {:.1e} rolls on average, and the limit for playing is \
                     1,000,000; `ludometer ladders solve` gives the exact answers",
                    means.rolls
                )))
            }
            _ if self.rules.capture && !self.sample_races_end(players) => Err(Error::new(
                "the pieces capture each other so often that races almost never end; \
                 use fewer players, a shorter board or a larger die",
            )),
            _ => Ok(self),
        }
    }

    /// Whether `SAMPLE_GAMES` races end within a total of `SAMPLE_ROLLS` rolls.
    fn sample_races_end(&self, players: usize) -> bool {
        let model = self.played();
        let mut dice = Stream::new(0);
        let mut rolls_left = u64::from(SAMPLE_ROLLS);
        (0..SAMPLE_GAMES).all(|_| {
            let mut race = RaceState::new(model.start, players, 0);
            race.max_rolls = rolls_left;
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
    pub fn piece(&self, state: StateId) -> PieceState {
        self.board.piece(self.allowed.phase(state).base)
    }

    /// The moves that the policy takes.
    pub fn played(&self) -> &PieceModel {
        self.narrowed.as_ref().unwrap_or(&self.allowed)
    }
}

/// Whether `track` is large and a few sample games show that it is well within the limit on game
/// length. This check is quick because it builds no model.
pub(super) fn is_large_with_short_games(track: &Track, rules: &RaceRules) -> bool {
    let moves = track.goal() as usize * usize::from(rules.faces);
    if !rules.is_plain() || !(MIN_MOVES_TO_SAMPLE..=MAX_MOVES).contains(&moves) {
        return false;
    }
    let mut stream = Stream::new(0);
    let mut square = track.start;
    let mut finished = 0;
    for _ in 0..SAMPLE_ROLLS {
        let die = 1 + stream.below(rules.faces.into()) as u8;
        square = track.after(square, die, rules.finish);
        if square == track.goal() {
            square = track.start;
            finished += 1;
            if finished == SAMPLE_GAMES {
                return true;
            }
        }
    }
    false
}
