//! Who leads a race: the piece furthest ahead after each whole round in which nobody finished.

use super::board::Board;
use super::model::Model;
use super::state::RaceState;

/// How exciting races are, over those that are won.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leads {
    /// The mean number of times that the lead passes from one player to another.
    pub changes: f64,
    /// The chance that somebody other than the winner led last.
    pub comeback: f64,
}

/// How far ahead each place is: a square's number, or how near a space is to a goal.
pub(super) fn ranks(board: &Board) -> Vec<i64> {
    match board {
        Board::Track(_) => (0..board.places().into()).collect(),
        Board::Graph(graph) => graph
            .pips_to_goal()
            .into_iter()
            .map(|pips| -i64::from(pips))
            .collect(),
    }
}

/// Follows the lead in one race that seat 1 starts.
#[derive(Default)]
pub(super) struct Onlooker {
    pub leader: Option<usize>,
    pub changes: u64,
    rounds: u64,
}

impl Onlooker {
    /// To be called before each roll.
    pub fn watch(&mut self, race: &RaceState, players: usize, model: &Model, ranks: &[i64]) {
        let rounds = (race.so_far.all_turns - 1) / players as u64;
        if std::mem::replace(&mut self.rounds, rounds) == rounds {
            return;
        }
        let rank = |seat: &usize| ranks[model.place(race.states[*seat]) as usize];
        let best = (0..players).max_by_key(rank).expect("somebody plays");
        // In a tie, whoever led before still does.
        if (0..players).all(|seat| seat == best || rank(&seat) < rank(&best)) {
            self.changes += u64::from(self.leader.is_some_and(|leader| leader != best));
            self.leader = Some(best);
        }
    }
}
