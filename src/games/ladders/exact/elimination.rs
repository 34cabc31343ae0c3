//! A lone piece's mean game length and its probability of finishing, by sparse Gaussian
//! elimination.
//!
//! Each state has one equation: its totals are those of one roll, plus the weighted totals of its
//! successors. States are eliminated from the goal backwards, so an equation keeps only the tails
//! of the snakes that pass over its square. Nothing is ever subtracted (as in the method of
//! Grassmann, Taksar and Heyman), so the answers keep their precision even if a game lasts 10³⁰
//! rolls.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::curve::{FinishCurve, LengthUnit};
use super::means::SoloMeans;
use crate::games::ladders::board::StateId;
use crate::games::ladders::model::{PieceModel, StateStatus};

/// The maximum number of stored terms, which take about 100 MB.
const MAX_TERMS: usize = 8_000_000;
/// The work budget, in terms substituted.
const MAX_WORK: u64 = 500_000_000;
/// The fixed cost of substituting one equation, in terms.
const WORK_PER_EQUATION: u64 = 10;

impl SoloMeans {
    /// Computes the means by elimination, or else from the curve. Returns `None` if both exceed
    /// their budgets.
    pub fn solve(model: &PieceModel) -> Option<Self> {
        // Elimination fails on boards with many long snakes. Those chains mix fast, which suits
        // the curve.
        eliminate(model)
            .means
            .or_else(|| Some(FinishCurve::compute(model, LengthUnit::Turns)?.means()))
    }
}

/// The result of [`eliminate`].
pub struct Elimination {
    /// The means, or `None` if elimination exceeded its budget.
    pub means: Option<SoloMeans>,
    /// The work spent, in terms substituted.
    pub work: u64,
}

/// Solves for the means of a game from the model's start.
pub fn eliminate(model: &PieceModel) -> Elimination {
    if model.status(model.start) == StateStatus::Trapped {
        let means = SoloMeans {
            trapped: 1.0,
            ..SoloMeans::default()
        };
        return Elimination {
            means: Some(means),
            work: 0,
        };
    }
    let mut system = LinearSystem::new(model);
    let others = model
        .live_states()
        .rev()
        .filter(|&state| state != model.start);
    for state in others.chain([model.start]) {
        system.solve_for(state);
        if system.work > MAX_WORK || system.unknowns.len() > MAX_TERMS {
            return Elimination {
                means: None,
                work: system.work,
            };
        }
    }
    let start = system.solved[model.start as usize].take();
    Elimination {
        means: start.map(|equation| equation.constant),
        work: system.work,
    }
}

/// A state's totals, expressed in terms of the states that were still unsolved when it was solved.
#[derive(Clone)]
struct Equation {
    /// The constant part.
    constant: SoloMeans,
    /// The equation's range in [`LinearSystem::unknowns`] and [`LinearSystem::weights`].
    terms: Range<u32>,
}

/// The linear system, part of the way through elimination.
struct LinearSystem<'a> {
    model: &'a PieceModel,
    solved: Vec<Option<Equation>>,
    /// The state of each term, for all equations.
    unknowns: Vec<StateId>,
    /// The coefficient of each term, for all equations.
    weights: Vec<f64>,
    /// The coefficients of the current equation, indexed by state.
    row: Vec<f64>,
    /// The states in the current equation that are already solved.
    to_substitute: BinaryHeap<StateId>,
    /// The states in the current equation that are not yet solved.
    to_keep: Vec<StateId>,
    work: u64,
}

impl<'a> LinearSystem<'a> {
    fn new(model: &'a PieceModel) -> Self {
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

    /// Builds the equation of `state`, substitutes every solved state into it, and stores it.
    fn solve_for(&mut self, state: StateId) {
        let mut constant = self.first_roll(state);
        // Highest first, since an equation names only states that were solved after its own.
        while let Some(other) = self.to_substitute.pop() {
            let weight = std::mem::take(&mut self.row[other as usize]);
            let equation = self.solved[other as usize]
                .clone()
                .expect("only solved states are queued");
            constant.add(equation.constant, weight);
            self.work += equation.terms.len() as u64 + WORK_PER_EQUATION;
            for term in equation.terms.map(|term| term as usize) {
                self.add_term(self.unknowns[term], self.weights[term] * weight);
            }
        }
        // Sum the probability of leaving from its parts. Subtracting that of staying from 1 would
        // lose precision.
        self.row[state as usize] = 0.0;
        let onward: f64 = self
            .to_keep
            .iter()
            .map(|&other| self.row[other as usize])
            .sum();
        let leaving = onward + constant.won + constant.trapped;
        let first = self.unknowns.len() as u32;
        for other in self.to_keep.drain(..).filter(|&other| other != state) {
            self.unknowns.push(other);
            self.weights
                .push(std::mem::take(&mut self.row[other as usize]) / leaving);
        }
        let constant = SoloMeans {
            rolls: constant.rolls / leaving,
            turns: constant.turns / leaving,
            won: constant.won / leaving,
            trapped: constant.trapped / leaving,
        };
        let terms = first..self.unknowns.len() as u32;
        self.solved[state as usize] = Some(Equation { constant, terms });
    }

    /// Begins a state's equation, and returns its constant part.
    fn first_roll(&mut self, state: StateId) -> SoloMeans {
        let mut constant = SoloMeans {
            rolls: 1.0,
            ..SoloMeans::default()
        };
        for transition in self.model.all_moves(state) {
            let chance = transition.weight() / self.model.ways();
            let status = self.model.status(transition.to);
            let turns = if status == StateStatus::Live {
                transition.wait.into()
            } else {
                1.0
            };
            constant.turns += chance * turns;
            match status {
                StateStatus::Live => self.add_term(transition.to, chance),
                StateStatus::Won => constant.won += chance,
                StateStatus::Trapped | StateStatus::Unreachable => constant.trapped += chance,
            }
        }
        constant
    }

    #[inline]
    fn add_term(&mut self, state: StateId, weight: f64) {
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
