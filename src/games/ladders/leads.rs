//! Changes of lead in a race. The leader is the piece furthest ahead after each complete round in
//! which no piece finished.

use super::board::LaddersBoard;
use super::model::PieceModel;
use super::state::RaceState;

/// Statistics of the lead, over the races that have a winner.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LeadStats {
    /// The mean number of times that the lead passes from one player to another.
    pub changes: f64,
    /// The probability that the last leader is not the winner.
    pub comeback: f64,
}

/// For each place, a number that is larger the further ahead the place is: a square's number, or
/// minus a space's distance from the nearest goal.
pub(super) fn ranks(board: &LaddersBoard) -> Vec<i64> {
    match board {
        LaddersBoard::Track(_) => (0..board.places().into()).collect(),
        LaddersBoard::Graph(graph) => graph
            .pips_to_goal()
            .into_iter()
            .map(|pips| -i64::from(pips))
            .collect(),
    }
}

/// Tracks the lead in one race that seat 1 starts.
#[derive(Default)]
pub(super) struct LeadTracker {
    pub leader: Option<usize>,
    pub changes: u64,
    /// The turns of all seats in the rounds that have been looked at.
    turns_seen: u64,
}

impl LeadTracker {
    /// Updates the leader if a round has just ended. Call this before each roll.
    #[inline]
    pub fn watch(&mut self, race: &RaceState, players: usize, model: &PieceModel, ranks: &[i64]) {
        let round = players as u64;
        if race.so_far.all_turns <= self.turns_seen + round {
            return;
        }
        while race.so_far.all_turns > self.turns_seen + round {
            self.turns_seen += round;
        }
        let rank = |seat: &usize| ranks[model.place(race.states[*seat]) as usize];
        let best = (0..players).max_by_key(rank).expect("somebody plays");
        // A tie leaves the previous leader in place.
        if (0..players).all(|seat| seat == best || rank(&seat) < rank(&best)) {
            self.changes += u64::from(self.leader.is_some_and(|leader| leader != best));
            self.leader = Some(best);
        }
    }
}
