//! A lone piece's states and the moves between them, which is all that any analysis needs of a board.

use super::board::{Board, State};
use super::rules::Rules;
use crate::error::{Error, Result};

/// Room for a million squares and a die of ten faces.
pub(super) const MAX_MOVES: usize = 10_000_000;

/// A graph is walked pip by pip for each face. This leaves room for the largest one and twenty faces.
const MAX_WALKING: usize = 4_000_000;

/// One way that a roll can end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Move {
    pub to: State,
    /// Turns until the next roll: 0 after an extra roll, 2 after a lost turn, and otherwise 1.
    pub wait: u8,
    /// Given the die. It is 1 except where a fork is taken at random.
    pub chance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// The goal can still be reached.
    Live,
    Won,
    /// The goal can no longer be reached.
    Trapped,
    /// No game comes here.
    Unreachable,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub start: State,
    pub faces: u8,
    status: Vec<Status>,
    /// Where the moves of each state and die begin, and then where the last ones end.
    bounds: Vec<u32>,
    moves: Vec<Move>,
}

impl Model {
    /// Every move that the rules allow, with forks taken at random.
    pub fn new(board: &Board, rules: Rules) -> Result<Self> {
        let too_large = || {
            Error::new(
                "the board and die make over 10,000,000 moves (states × faces × choices at forks), \
                 which is the limit; use a smaller board or die",
            )
        };
        let rolls = (board.states() as usize - 1) * usize::from(rules.faces);
        if rolls > MAX_MOVES {
            return Err(too_large());
        }
        let spaces = board.places() as usize;
        if matches!(board, Board::Graph(_))
            && spaces * usize::from(rules.faces).pow(2) > MAX_WALKING
        {
            return Err(Error::new(
                "on a graph, spaces × faces² is limited to 4,000,000; use a smaller board or die",
            ));
        }
        let (mut status, mut bounds, mut moves) = (Vec::new(), vec![0], Vec::with_capacity(rolls));
        for piece in (0..board.states()).map(|state| board.piece(state)) {
            let has_won = board.is_goal(piece.place);
            status.push(if has_won { Status::Won } else { Status::Live });
            for die in rules.dice() {
                if !has_won {
                    board.rests(piece, die, rules, |rest, chance| {
                        moves.push(Move { to: board.state(rest.piece), wait: rest.wait, chance });
                    });
                }
                bounds.push(moves.len() as u32);
            }
            if moves.len() > MAX_MOVES {
                return Err(too_large());
            }
        }
        let start = board.state(board.start());
        Ok(Self { start, faces: rules.faces, status, bounds, moves }.classified())
    }

    /// The model of a player who always takes the move of least `cost`, and the first of equals.
    pub fn choosing(&self, cost: impl Fn(&Move) -> f64) -> Self {
        let (mut bounds, mut moves) = (vec![0], Vec::new());
        for roll in self.bounds.windows(2) {
            let choices = &self.moves[roll[0] as usize..roll[1] as usize];
            let best = choices.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
            moves.extend(best.map(|&best| Move { chance: 1.0, ..best }));
            bounds.push(moves.len() as u32);
        }
        Self { status: self.status.clone(), bounds, moves, ..*self }.classified()
    }

    pub fn states(&self) -> State {
        self.status.len() as State
    }

    #[inline]
    pub fn status(&self, state: State) -> Status {
        self.status[state as usize]
    }

    pub fn live_states(&self) -> impl DoubleEndedIterator<Item = State> {
        (0..self.states()).filter(|&state| self.status(state) == Status::Live)
    }

    /// The ways that one roll can end. There is at least one, unless the state has won.
    #[inline]
    pub fn moves(&self, state: State, die: u8) -> &[Move] {
        let roll = state as usize * usize::from(self.faces) + usize::from(die);
        &self.moves[self.bounds[roll - 1] as usize..self.bounds[roll] as usize]
    }

    /// The moves of every die.
    #[inline]
    pub fn all_moves(&self, state: State) -> &[Move] {
        let faces = usize::from(self.faces);
        let first = state as usize * faces;
        &self.moves[self.bounds[first] as usize..self.bounds[first + faces] as usize]
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    pub fn has_choices(&self) -> bool {
        self.bounds.windows(2).any(|roll| roll[1] - roll[0] > 1)
    }

    pub fn has_traps(&self) -> bool {
        self.status.contains(&Status::Trapped)
    }

    /// Whether there are neither extra rolls nor lost turns.
    pub fn is_one_roll_a_turn(&self) -> bool {
        self.moves.iter().all(|each| each.wait == 1)
    }

    /// For each state, the fewest rolls that can win, or `u32::MAX`: a search back from the goals.
    pub fn rolls_to_win(&self) -> Vec<u32> {
        let (firsts, sources) = self.reversed();
        let mut queue: Vec<State> =
            (0..self.states()).filter(|&state| self.status(state) == Status::Won).collect();
        let mut rolls = vec![u32::MAX; self.status.len()];
        queue.iter().for_each(|&state| rolls[state as usize] = 0);
        let mut head = 0;
        while let Some(state) = queue.get(head).map(|&state| state as usize) {
            head += 1;
            for &source in &sources[firsts[state] as usize..firsts[state + 1] as usize] {
                if rolls[source as usize] == u32::MAX {
                    rolls[source as usize] = rolls[state] + 1;
                    queue.push(source);
                }
            }
        }
        rolls
    }

    /// Where the moves into each state begin in the second list, which holds where they come from.
    fn reversed(&self) -> (Vec<u32>, Vec<State>) {
        let mut firsts = vec![0; self.status.len() + 1];
        self.moves.iter().for_each(|each| firsts[each.to as usize] += 1);
        (1..firsts.len()).for_each(|state| firsts[state] += firsts[state - 1]);
        let mut sources = vec![0; self.moves.len()];
        for state in 0..self.states() {
            for each in self.all_moves(state) {
                firsts[each.to as usize] -= 1;
                sources[firsts[each.to as usize] as usize] = state;
            }
        }
        (firsts, sources)
    }

    fn reachable(&self) -> Vec<bool> {
        let mut seen = vec![false; self.status.len()];
        seen[self.start as usize] = true;
        let mut stack = vec![self.start];
        while let Some(state) = stack.pop() {
            for each in self.all_moves(state) {
                if !std::mem::replace(&mut seen[each.to as usize], true) {
                    stack.push(each.to);
                }
            }
        }
        seen
    }

    /// Works out the status of each state that has not won.
    fn classified(mut self) -> Self {
        for (state, (rolls, reached)) in
            self.rolls_to_win().into_iter().zip(self.reachable()).enumerate()
        {
            self.status[state] = match rolls {
                0 => Status::Won,
                _ if !reached => Status::Unreachable,
                u32::MAX => Status::Trapped,
                _ => Status::Live,
            };
        }
        self
    }
}
