//! The states of a single piece and the moves between them. Every analysis of a board starts here.

use super::board::{LaddersBoard, StateId};
use super::phase::{Phase, Phases, RollEffect};
use super::rules::{RaceRules, Throw};
use super::traps::{self, Fate};
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

/// The maximum size of a model. It allows a million squares with a ten-sided die.
pub(super) const MAX_MOVES: usize = 10_000_000;

/// The maximum number of steps in building a graph's model, which walks each throw pip by pip. It
/// allows the largest graph with a twenty-sided die.
const MAX_WALKING: usize = 4_000_000;

/// One way that a roll can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transition {
    pub to: StateId,
    /// The number of turns until the next roll: 0 after an extra roll, 2 after a lost turn, and
    /// otherwise 1.
    pub wait: u8,
    /// The number of equally likely dice outcomes that give this move's throw.
    ways: u16,
    /// The probability of this move given its throw. It is 1 unless a fork is taken at random.
    pub chance: f64,
}

impl Transition {
    /// The move's probability multiplied by [`PieceModel::ways`], the number of dice outcomes.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.chance * f64::from(self.ways)
    }
}

/// One roll of a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    pub from: StateId,
    pub throw: Throw,
    pub taken: Transition,
}

/// Whether a piece in some state can still win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StateStatus {
    /// The goal can still be reached.
    Live,
    Won,
    /// The goal can no longer be reached, unless a capture sends the piece home.
    Trapped,
    /// No game reaches this state.
    Unreachable,
}

/// A single piece's game as a Markov chain: for each state and throw, the possible moves.
#[derive(Clone, Debug)]
pub(super) struct PieceModel {
    /// The state in which every piece begins.
    pub start: StateId,
    /// The state that a piece is sent back to. It differs from `start` if pieces must roll to
    /// enter.
    pub home: StateId,
    pub has_capture: bool,
    throws: Vec<Throw>,
    /// The cumulative sum of the throws' `ways`.
    cumulative_ways: Vec<u32>,
    phases: Phases,
    /// The number of board states for each place. It is a power of two.
    inventories: u32,
    status: Vec<StateStatus>,
    /// Each state's fate. Empty unless a capture can free a trapped piece.
    fates: Vec<Fate>,
    /// Offsets into `moves`: one for each state and throw, and a final one for the end.
    bounds: Vec<u32>,
    moves: Vec<Transition>,
}

impl PieceModel {
    /// Builds the model of every move that the rules allow, with forks taken at random.
    pub fn new(board: &LaddersBoard, rules: &RaceRules) -> Result<Self> {
        let throws = rules.throws();
        let inventories = board.inventories();
        let mut phases = Phases::new(board.places() * inventories);
        let rolls = (phases.count() as usize - 1) * throws.len();
        if rolls > MAX_MOVES {
            return Err(too_large());
        }
        let walking =
            board.places() as usize * throws.len() * usize::from(throws[throws.len() - 1].pips);
        if matches!(board, LaddersBoard::Graph(_)) && walking > MAX_WALKING {
            return Err(Error::new(
                "on a graph, spaces × distinct rolls × the highest roll is limited to 4,000,000; use a smaller board or die",
            ));
        }
        let home = board.state(board.start());
        let start = phases.number(Phase::between_turns(home, rules.enter > 0));
        let mut status = Vec::new();
        let mut bounds = vec![0];
        let mut moves = Vec::with_capacity(rolls);
        // House rules add states as their moves are found.
        while (status.len() as StateId) < phases.count() {
            let phase = phases.get(status.len() as StateId);
            let has_won = board.is_goal(board.piece(phase.base).place);
            status.push(if has_won {
                StateStatus::Won
            } else {
                StateStatus::Live
            });
            for &throw in &throws {
                if !has_won {
                    for_each_outcome(board, rules, phase, throw, |end, wait, chance| {
                        moves.push(Transition {
                            to: phases.number(end),
                            wait,
                            ways: throw.ways,
                            chance,
                        })
                    });
                }
                bounds.push(moves.len() as u32);
            }
            if moves.len() > MAX_MOVES {
                return Err(too_large());
            }
        }
        let mut cumulative_ways = Vec::new();
        let mut total_ways = 0;
        for throw in &throws {
            total_ways += u32::from(throw.ways);
            cumulative_ways.push(total_ways);
        }
        let model = Self {
            start,
            home,
            has_capture: rules.capture,
            throws,
            cumulative_ways,
            phases,
            inventories,
            status,
            fates: Vec::new(),
            bounds,
            moves,
        };
        Ok(model.classified())
    }

    /// The model of a player who always takes the move with the lowest `cost`. The first move wins
    /// ties.
    pub fn choosing(&self, cost: impl Fn(&Transition) -> f64) -> Self {
        let mut bounds = vec![0];
        let mut moves = Vec::new();
        for roll in self.bounds.windows(2) {
            let choices = &self.moves[roll[0] as usize..roll[1] as usize];
            let best = choices.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
            moves.extend(best.map(|&best| Transition {
                chance: 1.0,
                ..best
            }));
            bounds.push(moves.len() as u32);
        }
        Self {
            bounds,
            moves,
            ..self.clone()
        }
        .classified()
    }

    /// This model with no state left as unreachable, for a piece that other choices than the
    /// model's may have brought anywhere.
    pub fn covering_every_state(&self) -> Self {
        let mut model = self.clone();
        for (status, rolls) in model.status.iter_mut().zip(self.rolls_to_win()) {
            if *status == StateStatus::Unreachable {
                *status = match rolls {
                    u32::MAX => StateStatus::Trapped,
                    _ => StateStatus::Live,
                };
            }
        }
        model
    }

    /// The number of states.
    pub fn states(&self) -> StateId {
        self.status.len() as StateId
    }

    #[inline]
    pub fn status(&self, state: StateId) -> StateStatus {
        self.status[state as usize]
    }

    /// Whether a piece in `state` has any prospect of winning, allowing for capture.
    #[inline]
    pub fn fate(&self, state: StateId) -> Fate {
        match self.status(state) {
            StateStatus::Trapped => self
                .fates
                .get(state as usize)
                .copied()
                .unwrap_or(Fate::Lost),
            _ => Fate::Open,
        }
    }

    /// The reachable states from which the goal can still be reached, in ascending order.
    pub fn live_states(&self) -> impl DoubleEndedIterator<Item = StateId> {
        (0..self.states()).filter(|&state| self.status(state) == StateStatus::Live)
    }

    pub fn phase(&self, state: StateId) -> Phase {
        self.phases.get(state)
    }

    /// The place where a piece in `state` stands.
    #[inline]
    pub fn place(&self, state: StateId) -> u32 {
        self.phases.get(state).base >> self.inventories.trailing_zeros()
    }

    /// Whether a piece that moves to the state `to` captures a piece in the state `other`.
    #[inline]
    pub fn captures(&self, to: StateId, other: StateId) -> bool {
        self.has_capture
            && self.place(to) == self.place(other)
            && self.place(to) != self.place(self.home)
    }

    /// Whether the move `taken` ends the mover's turn.
    ///
    /// A piece that is trapped among extra rolls would keep the dice for ever, so the lowest throw
    /// without an extra roll always ends a trapped piece's turn.
    #[inline]
    pub fn ends_turn(&self, throw: Throw, taken: Transition) -> bool {
        taken.wait > 0
            || (self.status(taken.to) == StateStatus::Trapped && throw == self.lowest_plain_throw())
    }

    /// The lowest throw that earns no extra roll, or the lowest throw if all of them earn one.
    #[inline]
    fn lowest_plain_throw(&self) -> Throw {
        let plain = self.throws.iter().find(|throw| !throw.rolls_again);
        *plain.unwrap_or(&self.throws[0])
    }

    pub fn throws(&self) -> &[Throw] {
        &self.throws
    }

    /// The number of equally likely outcomes of the dice.
    pub fn ways(&self) -> f64 {
        self.cumulative_ways[self.throws.len() - 1].into()
    }

    /// Draws a random throw.
    #[inline]
    pub fn roll(&self, stream: &mut Stream) -> Throw {
        let ways = self.cumulative_ways[self.throws.len() - 1] as usize;
        let outcome = stream.below(ways);
        if ways == self.throws.len() {
            return self.throws[outcome];
        }
        let index = self
            .cumulative_ways
            .partition_point(|&total| total as usize <= outcome);
        self.throws[index]
    }

    /// The possible moves from `state` on `throw`. There is at least one, unless the state has won.
    #[inline]
    pub fn moves(&self, state: StateId, throw: Throw) -> &[Transition] {
        let roll = state as usize * self.throws.len() + usize::from(throw.index);
        &self.moves[self.bounds[roll] as usize..self.bounds[roll + 1] as usize]
    }

    /// The moves from `state` on all throws.
    #[inline]
    pub fn all_moves(&self, state: StateId) -> &[Transition] {
        let first = state as usize * self.throws.len();
        &self.moves[self.bounds[first] as usize..self.bounds[first + self.throws.len()] as usize]
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Whether any roll can end in more than one way.
    pub fn has_choices(&self) -> bool {
        self.bounds.windows(2).any(|roll| roll[1] - roll[0] > 1)
    }

    pub fn has_traps(&self) -> bool {
        self.status.contains(&StateStatus::Trapped)
    }

    /// The closed sets of trapped states: a piece that enters one never leaves it by its own moves.
    pub fn pits(&self) -> Vec<Vec<StateId>> {
        let trapped =
            (0..self.states()).filter(|&state| self.status(state) == StateStatus::Trapped);
        let moves_of = |from| {
            self.all_moves(from)
                .iter()
                .map(move |transition| (from, transition.to))
        };
        traps::pits(trapped.flat_map(moves_of))
    }

    /// Whether every turn is exactly one roll, with no extra rolls and no lost turns.
    pub fn is_one_roll_per_turn(&self) -> bool {
        self.moves.iter().all(|transition| transition.wait == 1)
    }

    /// For each state, the fewest rolls that can win, or `u32::MAX` if it cannot win. This is a
    /// breadth-first search backwards from the goals.
    pub fn rolls_to_win(&self) -> Vec<u32> {
        let predecessors = self.predecessors();
        let mut queue: Vec<StateId> = (0..self.states())
            .filter(|&state| self.status(state) == StateStatus::Won)
            .collect();
        let mut rolls = vec![u32::MAX; self.status.len()];
        for &state in &queue {
            rolls[state as usize] = 0;
        }
        let mut head = 0;
        while let Some(state) = queue.get(head).map(|&state| state as usize) {
            head += 1;
            for &source in predecessors.get(state) {
                if rolls[source as usize] == u32::MAX {
                    rolls[source as usize] = rolls[state] + 1;
                    queue.push(source);
                }
            }
        }
        rolls
    }

    /// Builds the index from each state to the states that can move to it.
    fn predecessors(&self) -> Predecessors {
        let mut offsets = vec![0; self.status.len() + 1];
        for transition in &self.moves {
            offsets[transition.to as usize] += 1;
        }
        for state in 1..offsets.len() {
            offsets[state] += offsets[state - 1];
        }
        let mut sources = vec![0; self.moves.len()];
        for state in 0..self.states() {
            for transition in self.all_moves(state) {
                offsets[transition.to as usize] -= 1;
                sources[offsets[transition.to as usize] as usize] = state;
            }
        }
        Predecessors { offsets, sources }
    }

    /// For each state, whether a game can reach it from the start.
    fn reachable(&self) -> Vec<bool> {
        let mut seen = vec![false; self.status.len()];
        seen[self.start as usize] = true;
        let mut stack = vec![self.start];
        while let Some(state) = stack.pop() {
            for transition in self.all_moves(state) {
                if !std::mem::replace(&mut seen[transition.to as usize], true) {
                    stack.push(transition.to);
                }
            }
        }
        seen
    }

    /// Computes the status and the fate of every state.
    fn classified(mut self) -> Self {
        let reachable = self.reachable();
        for (state, rolls) in self.rolls_to_win().into_iter().enumerate() {
            self.status[state] = match rolls {
                0 => StateStatus::Won,
                _ if !reachable[state] => StateStatus::Unreachable,
                u32::MAX => StateStatus::Trapped,
                _ => StateStatus::Live,
            };
        }
        Self {
            fates: self.fates_under_capture(),
            ..self
        }
    }

    /// Each state's fate. The result is empty if no capture can free a piece, because a state's
    /// status then determines its fate.
    fn fates_under_capture(&self) -> Vec<Fate> {
        if !self.has_capture || self.status(self.home) != StateStatus::Live || !self.has_traps() {
            return Vec::new();
        }
        let mut fates = vec![Fate::Open; self.status.len()];
        for pit in self.pits() {
            let lowest = pit
                .iter()
                .map(|&state| self.place(state))
                .fold(u32::MAX, u32::min);
            for &state in &pit {
                fates[state as usize] = Fate::Pit(lowest);
            }
        }
        fates
    }
}

/// The moves of a model that has no choices, in a fifth of the space. A simulation on a large board
/// otherwise spends most of its time waiting for memory.
pub(super) struct PackedMoves {
    /// For each state and throw, the next state times four, plus the wait.
    entries: Vec<u32>,
    throws: usize,
}

impl PackedMoves {
    /// Returns `None` if some roll can end in more than one way.
    pub fn new(model: &PieceModel) -> Option<Self> {
        let mut entries = Vec::with_capacity(model.bounds.len());
        for roll in model.bounds.windows(2) {
            entries.push(match model.moves[roll[0] as usize..roll[1] as usize] {
                [] => 0,
                [only] => 4 * only.to + u32::from(only.wait),
                _ => return None,
            });
        }
        Some(Self {
            entries,
            throws: model.throws.len(),
        })
    }

    /// The move from `state` on `throw`.
    #[inline]
    pub fn get(&self, state: StateId, throw: Throw) -> Transition {
        let entry = self.entries[state as usize * self.throws + usize::from(throw.index)];
        Transition {
            to: entry / 4,
            wait: (entry % 4) as u8,
            ways: throw.ways,
            chance: 1.0,
        }
    }
}

/// The moves of a model, reversed and stored as compressed sparse rows.
struct Predecessors {
    /// For each state, the offset of its predecessors in `sources`, and then the final end.
    offsets: Vec<u32>,
    sources: Vec<StateId>,
}

impl Predecessors {
    fn get(&self, state: usize) -> &[StateId] {
        &self.sources[self.offsets[state] as usize..self.offsets[state + 1] as usize]
    }
}

fn too_large() -> Error {
    Error::new(
        "the board and dice make over 10,000,000 moves (states × distinct rolls × choices at forks), \
         which is the limit; use a smaller board or die",
    )
}

/// Calls `visit` with each phase that `throw` can lead to, the turns until the next roll, and the
/// probability of that outcome.
#[inline]
fn for_each_outcome(
    board: &LaddersBoard,
    rules: &RaceRules,
    phase: Phase,
    throw: Throw,
    mut visit: impl FnMut(Phase, u8, f64),
) {
    let mut stop_at = |base: StateId, is_outside: bool, wait: u8, chance: f64| {
        let mut next = Phase::between_turns(base, is_outside);
        if wait == 0 && !board.is_goal(board.piece(base).place) {
            next = phase.rolling_again(throw, next, rules);
        }
        visit(next, wait, chance)
    };
    match phase.effect(throw, rules) {
        RollEffect::Walks => board.for_each_landing(
            board.piece(phase.base),
            throw,
            rules.finish,
            |landing, chance| stop_at(board.state(landing.piece), false, landing.wait, chance),
        ),
        RollEffect::Waits => stop_at(phase.base, true, u8::from(!throw.rolls_again), 1.0),
        RollEffect::Enters => stop_at(phase.base, false, u8::from(!throw.rolls_again), 1.0),
        RollEffect::Void => visit(
            phase.after_third_six(rules, board.state(board.start())),
            1,
            1.0,
        ),
    }
}
