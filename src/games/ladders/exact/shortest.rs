//! The shortest games: the luckiest dice, with the best choice at every fork.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, Roll, StateStatus};

/// The budget for counting shortest games, in states visited. Only a board with many forks comes
/// near it.
const MAX_WORK: usize = 20_000_000;

/// The shortest games of a board.
pub struct ShortestGames {
    /// One game with the fewest rolls: the one whose dice come first in lexicographic order.
    pub rolls: Vec<Roll>,
    /// The number of dice sequences that win in the fewest rolls, or `None` if it could not be
    /// counted. Exact up to 2⁵³.
    pub sequences: Option<f64>,
    /// The fewest turns in which a game can be won. That may be a different game from `rolls`.
    pub turns: u64,
}

impl ShortestGames {
    /// Finds the shortest games. Returns `None` if the goal is unreachable.
    pub fn find(model: &PieceModel) -> Option<Self> {
        let turns = fewest_turns(model)?;
        let mut values: Vec<_> = model.throws().iter().map(|throw| throw.pips).collect();
        values.dedup();
        let descent = ShortestGameSearch {
            model,
            values,
            rolls_to_win: model.rolls_to_win(),
        };
        Some(Self {
            rolls: descent.first_game(),
            sequences: descent.count(),
            turns,
        })
    }

    /// The turns that the game in `rolls` takes, which may be more than the fewest.
    pub fn own_turns(&self) -> u64 {
        // The wait after the winning roll does not count.
        let earlier_rolls = self.rolls.iter().rev().skip(1);
        1 + earlier_rolls
            .map(|roll| u64::from(roll.taken.wait))
            .sum::<u64>()
    }

    /// The pips of each roll in `rolls`.
    pub fn dice(&self) -> Vec<u8> {
        self.rolls.iter().map(|roll| roll.throw.pips).collect()
    }
}

/// A search over the moves that bring the goal one roll nearer.
///
/// With forks, the same dice can lead to several states, so the search follows sets of states.
struct ShortestGameSearch<'a> {
    model: &'a PieceModel,
    /// The distinct totals that a roll can show.
    values: Vec<u8>,
    rolls_to_win: Vec<u32>,
}

impl ShortestGameSearch<'_> {
    /// The fewest rolls that win from the start.
    fn length(&self) -> u32 {
        self.rolls_to_win[self.model.start as usize]
    }

    /// The rolls of `pips` that bring one of `states` nearer to the goal: one for each destination,
    /// sorted by destination.
    fn rolls(&self, states: &[StateId], pips: u8) -> Vec<Roll> {
        let mut rolls = Vec::new();
        let throws = self.model.throws();
        let throws = &throws[throws.partition_point(|throw| throw.pips < pips)..];
        for &throw in throws.iter().take_while(|throw| throw.pips == pips) {
            for &from in states {
                let nearer = self.rolls_to_win[from as usize] - 1;
                let moves = self.model.moves(from, throw).iter();
                let good =
                    moves.filter(|transition| self.rolls_to_win[transition.to as usize] == nearer);
                rolls.extend(good.map(|&taken| Roll { from, throw, taken }));
            }
        }
        rolls.sort_by_key(|roll| roll.taken.to);
        rolls.dedup_by_key(|roll| roll.taken.to);
        rolls
    }

    /// The shortest game whose dice come first in lexicographic order.
    fn first_game(&self) -> Vec<Roll> {
        let mut states = vec![self.model.start];
        let mut options = Vec::new();
        for _ in 0..self.length() {
            let mut by_die = self.values.iter().map(|&pips| self.rolls(&states, pips));
            let rolls = by_die
                .find(|rolls| !rolls.is_empty())
                .expect("some die leads nearer");
            states = destinations(&rolls);
            options.push(rolls);
        }
        let mut state = states[0];
        let mut game = Vec::new();
        for rolls in options.iter().rev() {
            let roll = rolls
                .iter()
                .find(|roll| roll.taken.to == state)
                .expect("some roll led to this state");
            state = roll.from;
            game.push(*roll);
        }
        game.reverse();
        game
    }

    /// Counts the dice sequences of shortest games. Returns `None` if that exceeds the budget or
    /// overflows.
    fn count(&self) -> Option<f64> {
        let mut counts = BTreeMap::from([(vec![self.model.start], 1.0)]);
        let mut work = 0;
        for _ in 0..self.length() {
            for (states, count) in std::mem::take(&mut counts) {
                for &pips in &self.values {
                    let next = destinations(&self.rolls(&states, pips));
                    if !next.is_empty() {
                        *counts.entry(next).or_insert(0.0) += count;
                    }
                    work += states.len();
                }
                if work > MAX_WORK {
                    return None;
                }
            }
        }
        Some(counts.values().sum::<f64>()).filter(|count| count.is_finite())
    }
}

fn destinations(rolls: &[Roll]) -> Vec<StateId> {
    rolls.iter().map(|roll| roll.taken.to).collect()
}

/// The fewest turns that can win, or `None` if the goal is unreachable. This is Dijkstra's
/// algorithm, because a move costs zero, one or two turns.
pub fn fewest_turns(model: &PieceModel) -> Option<u64> {
    let mut earliest = vec![u32::MAX; model.states() as usize];
    let mut queue = BinaryHeap::from([Reverse((1, model.start))]);
    while let Some(Reverse((turn, state))) = queue.pop() {
        if turn > earliest[state as usize] {
            continue;
        }
        for transition in model.all_moves(state) {
            if model.status(transition.to) == StateStatus::Won {
                return Some(turn.into());
            }
            let next_turn = turn + u32::from(transition.wait);
            if next_turn < earliest[transition.to as usize] {
                earliest[transition.to as usize] = next_turn;
                queue.push(Reverse((next_turn, transition.to)));
            }
        }
    }
    None
}
