//! Each seat's exact chance of winning a race in `play`.

use itertools::Itertools;

use super::race::{LiveRace, Stage};
use crate::games::ladders::exact::midgame::{CaptureTable, independent_chances};
use crate::games::ladders::model::PieceModel;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::setup::RaceSetup;
use crate::support::console::listed;

/// The largest model, in moves, whose chances are worth trying to find between two rolls.
const MAX_MOVES: usize = 200_000;

pub struct WinChances {
    /// For each seat, the choices that it is taken to make at forks.
    models: Vec<PieceModel>,
    /// Whether a seat's choices are not known, so that it is taken to play as `optimal` does.
    assumes_optimal: bool,
    /// The chances in every position of a race of two pieces that can capture each other.
    capture_table: Option<CaptureTable>,
}

impl WinChances {
    /// Returns `None` for a lone piece, for more than two that can capture, and for a board that is
    /// too large.
    pub fn new(race: &LiveRace) -> Option<Self> {
        let RaceSetup {
            board,
            rules,
            allowed,
            ..
        } = &*race.setup;
        let players = race.racers.len();
        if players == 1 || (rules.capture && players > 2) || allowed.move_count() > MAX_MOVES {
            return None;
        }
        let assumes_optimal =
            allowed.has_choices() && race.racers.iter().any(|racer| !racer.follows_policy);
        let mut models: Vec<_> = race
            .racers
            .iter()
            .map(|racer| racer.setup.played().clone())
            .collect();
        if assumes_optimal {
            let optimal = Policy::Optimal.narrow(board, allowed).ok()??;
            for (model, racer) in models.iter_mut().zip(&race.racers) {
                if !racer.follows_policy {
                    *model = optimal.covering_every_state();
                }
            }
        }
        let capture_table = if rules.capture {
            Some(CaptureTable::solve([&models[0], &models[1]])?)
        } else {
            None
        };
        Some(Self {
            models,
            assumes_optimal,
            capture_table,
        })
    }

    /// The chances by seat. There are none until the turn order is known, after a forfeit, or where
    /// they would take too long to find.
    pub fn now(&self, race: &LiveRace) -> Option<Vec<f64>> {
        let is_running = matches!(race.stage, Stage::Rolling | Stage::AtFork(_));
        if !is_running || race.racers.iter().any(|racer| racer.has_forfeited) {
            return None;
        }
        if let Some(table) = &self.capture_table {
            return Some(table.chances(&race.state).into());
        }
        let models: Vec<&PieceModel> = self.models.iter().collect();
        independent_chances(&models, &race.state)
    }

    /// A sentence that says what the chances mean.
    pub fn note(&self, race: &LiveRace) -> String {
        let mut note = "Exact chances of winning".to_owned();
        if matches!(race.stage, Stage::AtFork(_)) {
            note += " before this roll";
        }
        if self.assumes_optimal {
            let unknown = race.racers.iter().filter(|racer| !racer.follows_policy);
            let names: Vec<String> = unknown.map(|racer| racer.name.clone()).unique().collect();
            note += &format!(
                ", assuming that {} will choose at forks as optimal does",
                listed(&names)
            );
        }
        note + "."
    }
}
