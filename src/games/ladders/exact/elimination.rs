//! A lone piece's mean game and its chance of finishing, by sparse Gaussian elimination.
//!
//! Each state has the equation "my totals are one roll's, plus those of where I go". Taking states
//! from the goal backwards, an equation keeps only the tails of snakes that pass over its square.
//! Nothing is ever subtracted (as in the method of Grassmann, Taksar and Heyman), so the answers
//! keep their precision even where a game lasts 10³⁰ rolls.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::curve::{Clock, Curve};
use super::means::Means;
use crate::games::ladders::board::State;
use crate::games::ladders::model::{Model, Status};

/// About 100 MB.
const MAX_TERMS: usize = 8_000_000;
const MAX_WORK: u64 = 500_000_000;

impl Means {
    pub fn of(model: &Model) -> Option<Self> {
        // Boards that fill the equations have many long snakes, so they mix fast and suit the curve.
        eliminate(model)
            .0
            .or_else(|| Some(Curve::of(model, Clock::Turns)?.means()))
    }
}

/// The means, unless they are over budget, and the steps of work spent.
pub fn eliminate(model: &Model) -> (Option<Means>, u64) {
    if model.status(model.start) == Status::Trapped {
        return (
            Some(Means {
                trapped: 1.0,
                ..Means::default()
            }),
            0,
        );
    }
    let mut system = System::new(model);
    let others = model
        .live_states()
        .rev()
        .filter(|&state| state != model.start);
    for state in others.chain([model.start]) {
        system.solve_for(state);
        if system.work > MAX_WORK || system.unknowns.len() > MAX_TERMS {
            return (None, system.work);
        }
    }
    (
        system.solved[model.start as usize]
            .take()
            .map(|equation| equation.known),
        system.work,
    )
}

/// A state's totals, in terms of those of states that had not been solved for by then.
#[derive(Clone)]
struct Equation {
    known: Means,
    terms: Range<u32>,
}

struct System<'a> {
    model: &'a Model,
    solved: Vec<Option<Equation>>,
    /// The terms of every equation.
    unknowns: Vec<State>,
    weights: Vec<f64>,
    /// The equation in hand, by state.
    row: Vec<f64>,
    /// Its terms that can be substituted, and those that cannot.
    to_substitute: BinaryHeap<State>,
    to_keep: Vec<State>,
    work: u64,
}

impl<'a> System<'a> {
    fn new(model: &'a Model) -> Self {
        let states = model.states() as usize;
        Self {
            model,
            solved: vec![None; states],
            unknowns: Vec::new(),
            weights: Vec::new(),
            row: vec![0.0; states],
            to_substitute: BinaryHeap::new(),
            to_keep: Vec::new(),
            work: 0,
        }
    }

    fn solve_for(&mut self, state: State) {
        let mut known = self.first_roll(state);
        // Highest first, since an equation names only states that were solved after its own.
        while let Some(other) = self.to_substitute.pop() {
            let weight = std::mem::take(&mut self.row[other as usize]);
            let equation = self.solved[other as usize]
                .clone()
                .expect("only those are pushed");
            known.add(equation.known, weight);
            self.work += equation.terms.len() as u64 + 10;
            for term in equation.terms.map(|term| term as usize) {
                self.add_term(self.unknowns[term], self.weights[term] * weight);
            }
        }
        // The chance of leaving is summed from its parts, and not found as 1 less that of staying.
        self.row[state as usize] = 0.0;
        let onward: f64 = self
            .to_keep
            .iter()
            .map(|&other| self.row[other as usize])
            .sum();
        let leaving = onward + known.won + known.trapped;
        let first = self.unknowns.len() as u32;
        for other in self.to_keep.drain(..).filter(|&other| other != state) {
            self.unknowns.push(other);
            self.weights
                .push(std::mem::take(&mut self.row[other as usize]) / leaving);
        }
        let Means {
            rolls,
            turns,
            won,
            trapped,
        } = known;
        let [rolls, turns, won, trapped] =
            [rolls, turns, won, trapped].map(|total| total / leaving);
        let (known, terms) = (
            Means {
                rolls,
                turns,
                won,
                trapped,
            },
            first..self.unknowns.len() as u32,
        );
        self.solved[state as usize] = Some(Equation { known, terms });
    }

    /// Begins a state's equation, and returns its constant part.
    fn first_roll(&mut self, state: State) -> Means {
        let mut known = Means {
            rolls: 1.0,
            ..Means::default()
        };
        for each in self.model.all_moves(state) {
            let chance = each.weight() / self.model.ways();
            let status = self.model.status(each.to);
            known.turns += chance
                * if status == Status::Live {
                    each.wait.into()
                } else {
                    1.0
                };
            match status {
                Status::Live => self.add_term(each.to, chance),
                Status::Won => known.won += chance,
                Status::Trapped | Status::Unreachable => known.trapped += chance,
            }
        }
        known
    }

    #[inline]
    fn add_term(&mut self, state: State, weight: f64) {
        let entry = &mut self.row[state as usize];
        if *entry == 0.0 && weight > 0.0 {
            match self.solved[state as usize] {
                Some(_) => self.to_substitute.push(state),
                None => self.to_keep.push(state),
            }
        }
        *entry += weight;
    }
}
