//! The two games of one trial of a match, and the metrics that follow from them.

use xxhash_rust::xxh3::xxh3_64;

use super::game::Game;
use super::metrics::{self, FAULTS, FORFEITS};
use super::record::GameEnding;
use super::referee::{PlayedGame, PlayerStats};
use super::state::{Outcome, Side};
use crate::model::experiment::Trial;
use crate::support::error::Error;

/// The side that the agent has in each game of a pair.
pub const SIDES: [Side; 2] = [Side::First, Side::Second];
const AGENT: usize = 0;
const OPPONENT: usize = 1;

/// Two games from one opening. A *seat* is 0 for the agent and 1 for its opponent, whichever side
/// they have.
pub struct GamePair<G: Game>(pub [PlayedGame<G>; 2]);

impl<G: Game> GamePair<G> {
    /// The statistics of one seat's player in each game.
    pub fn player_stats(&self, seat: usize) -> [&PlayerStats; 2] {
        [0, 1].map(|game| &self.0[game].stats[side_of(seat, game) as usize])
    }

    fn lost_by(&self, seat: usize) -> impl Iterator<Item = &PlayedGame<G>> {
        let is_lost = move |&game: &usize| {
            self.0[game].record.outcome == Outcome::Win(side_of(seat, game).other())
        };
        (0..2).filter(is_lost).map(|game| &self.0[game])
    }

    /// The fault of a player that gave no move in either game. Such a player is broken, and has not lost.
    pub fn fault_of_a_silent_player(&self) -> Option<&Error> {
        let is_silent = |&seat: &usize| {
            self.player_stats(seat)
                .iter()
                .all(|stats| !stats.has_answered)
        };
        let silent_seats = [AGENT, OPPONENT].into_iter().filter(is_silent);
        silent_seats
            .flat_map(|seat| self.lost_by(seat))
            .find_map(|game| game.fault.as_ref())
    }

    pub fn record_results(&self, trial: &mut Trial) {
        let wins = self.lost_by(OPPONENT).count();
        let losses = self.lost_by(AGENT).count();
        metrics::record_score(trial, wins, losses);

        let mut plies = 0;
        let mut first_wins = 0_usize;
        for PlayedGame { record, .. } in &self.0 {
            plies += record.moves.len() - record.opening;
            first_wins += usize::from(record.outcome == Outcome::Win(record.start.to_move()));
        }
        trial.record("plies", plies);
        trial.record("first_wins", first_wins);

        for seat in [AGENT, OPPONENT] {
            let forfeits = self
                .lost_by(seat)
                .filter(|game| matches!(game.record.ending, GameEnding::Forfeit(_)));
            trial.record(FORFEITS[seat], forfeits.count());
            let faults = self.lost_by(seat).filter(|game| game.fault.is_some());
            trial.record(FAULTS[seat], faults.count());
        }
    }

    /// A hash of the moves and results, by which a pair that repeats an earlier one is recognised.
    pub fn hash(&self) -> f64 {
        let games = self
            .0
            .each_ref()
            .map(|game| (game.record.scoresheet().move_names(), game.record.outcome));
        f64::from(xxh3_64(format!("{games:?}").as_bytes()) as u32)
    }
}

/// The side that a seat's player has in game 0 or game 1 of a pair.
fn side_of(seat: usize, game: usize) -> Side {
    if seat == AGENT {
        SIDES[game]
    } else {
        SIDES[game].other()
    }
}
