//! The shortest games: the luckiest dice, with the best choice at every fork.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::games::ladders::board::State;
use crate::games::ladders::model::{Model, Roll, Status};

/// States held in sets while counting. Only a board of many forks can come near it.
const MAX_WORK: usize = 20_000_000;

pub struct Shortest {
    /// Of the games with fewest rolls, the one whose dice come first in dictionary order.
    pub rolls: Vec<Roll>,
    /// How many sequences of dice win in as few rolls. Exact up to 2⁵³.
    pub sequences: Option<f64>,
    /// The fewest turns, which another game may achieve.
    pub turns: u64,
}

impl Shortest {
    /// `None` if the goal is unreachable.
    pub fn of(model: &Model) -> Option<Self> {
        let turns = fewest_turns(model)?;
        let mut values = Vec::from_iter(model.throws().iter().map(|throw| throw.pips));
        values.dedup();
        let descent = Descent {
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

    /// The turns that those dice take, which may be more than the fewest.
    pub fn own_turns(&self) -> u64 {
        self.rolls
            .iter()
            .rev()
            .skip(1)
            .map(|roll| u64::from(roll.taken.wait))
            .sum::<u64>()
            + 1
    }

    pub fn dice(&self) -> Vec<u8> {
        self.rolls.iter().map(|roll| roll.throw.pips).collect()
    }
}

/// The moves that bring the goal one roll nearer.
///
/// With forks, the same dice can lead to several states, so dice are followed from set to set.
struct Descent<'a> {
    model: &'a Model,
    /// The pips that a roll can have.
    values: Vec<u8>,
    rolls_to_win: Vec<u32>,
}

impl Descent<'_> {
    fn length(&self) -> u32 {
        self.rolls_to_win[self.model.start as usize]
    }

    /// One roll for each state that so many `pips` can lead to, in the order of those states.
    fn rolls(&self, states: &[State], pips: u8) -> Vec<Roll> {
        let mut rolls = Vec::new();
        let throws = self.model.throws();
        let throws = &throws[throws.partition_point(|throw| throw.pips < pips)..];
        for &throw in throws.iter().take_while(|throw| throw.pips == pips) {
            for &from in states {
                let nearer = self.rolls_to_win[from as usize] - 1;
                let moves = self.model.moves(from, throw).iter();
                let good = moves.filter(|each| self.rolls_to_win[each.to as usize] == nearer);
                rolls.extend(good.map(|&taken| Roll { from, throw, taken }));
            }
        }
        rolls.sort_by_key(|roll| roll.taken.to);
        rolls.dedup_by_key(|roll| roll.taken.to);
        rolls
    }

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
        let trace_back = |rolls: &Vec<Roll>| {
            let roll = *rolls
                .iter()
                .find(|roll| roll.taken.to == state)
                .expect("one led here");
            state = roll.from;
            roll
        };
        let mut game: Vec<Roll> = options.iter().rev().map(trace_back).collect();
        game.reverse();
        game
    }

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

fn destinations(rolls: &[Roll]) -> Vec<State> {
    rolls.iter().map(|roll| roll.taken.to).collect()
}

/// Dijkstra's search, since a move costs no turn, one or two.
pub fn fewest_turns(model: &Model) -> Option<u64> {
    let mut earliest = vec![u32::MAX; model.states() as usize];
    let mut queue = BinaryHeap::from([Reverse((1, model.start))]);
    while let Some(Reverse((turn, state))) = queue.pop() {
        if turn > earliest[state as usize] {
            continue;
        }
        for each in model.all_moves(state) {
            if model.status(each.to) == Status::Won {
                return Some(turn.into());
            }
            let next_turn = turn + u32::from(each.wait);
            if next_turn < earliest[each.to as usize] {
                earliest[each.to as usize] = next_turn;
                queue.push(Reverse((next_turn, each.to)));
            }
        }
    }
    None
}
