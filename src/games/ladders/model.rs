//! A lone piece's states and the moves between them, which is all that any analysis needs of a board.

use super::board::{Board, State};
use super::phase::{Effect, Phase, Phases};
use super::rules::{Rules, Throw};
use super::traps::{self, Fate};
use crate::support::error::{Error, Result};
use crate::support::random::Stream;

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
    /// Those of its throw.
    ways: u16,
    /// Given the throw. It is 1 except where a fork is taken at random.
    pub chance: f64,
}

impl Move {
    /// Its chance, times the [ways](Model::ways) that the dice can fall.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.chance * f64::from(self.ways)
    }
}

/// One roll of a game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Roll {
    pub from: State,
    pub throw: Throw,
    pub taken: Move,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// The goal can still be reached.
    Live,
    Won,
    /// The goal can no longer be reached, unless a capture sends the piece home.
    Trapped,
    /// No game comes here.
    Unreachable,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub start: State,
    /// Where a piece is sent back to. It differs from `start` where a piece has first to enter.
    pub home: State,
    pub has_capture: bool,
    throws: Vec<Throw>,
    /// For each throw, its ways and those of all before it.
    ways_so_far: Vec<u32>,
    phases: Phases,
    /// The board's states for each place: a power of two.
    inventories: u32,
    status: Vec<Status>,
    fates: Vec<Fate>,
    /// Where the moves of each state and throw begin, and then where the last ones end.
    bounds: Vec<u32>,
    moves: Vec<Move>,
}

impl Model {
    /// Every move that the rules allow, with forks taken at random.
    pub fn new(board: &Board, rules: &Rules) -> Result<Self> {
        let too_large = || {
            Error::new(
                "the board and dice make over 10,000,000 moves (states × throws × choices at forks), \
                 which is the limit; use a smaller board or die",
            )
        };
        let (throws, inventories) = (rules.throws(), board.inventories());
        let mut phases = Phases::new(board.places() * inventories);
        let rolls = (phases.count() as usize - 1) * throws.len();
        if rolls > MAX_MOVES {
            return Err(too_large());
        }
        let walking =
            board.places() as usize * throws.len() * usize::from(throws[throws.len() - 1].pips);
        if matches!(board, Board::Graph(_)) && walking > MAX_WALKING {
            return Err(Error::new(
                "on a graph, spaces × throws × the highest roll is limited to 4,000,000; use a smaller board or die",
            ));
        }
        let home = board.state(board.start());
        let start = phases.number(Phase::at_rest(home, rules.enter > 0));
        let (mut status, mut bounds, mut moves) = (Vec::new(), vec![0], Vec::with_capacity(rolls));
        // House rules add states as their moves are found.
        while (status.len() as State) < phases.count() {
            let phase = phases.get(status.len() as State);
            let has_won = board.is_goal(board.piece(phase.base).place);
            status.push(if has_won { Status::Won } else { Status::Live });
            for &throw in &throws {
                if !has_won {
                    ends(board, rules, phase, throw, |end, wait, chance| {
                        moves.push(Move {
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
        let ways_so_far = throws.iter().scan(0, |sum, throw| {
            *sum += u32::from(throw.ways);
            Some(*sum)
        });
        let (ways_so_far, has_capture) = (ways_so_far.collect(), rules.capture);
        let model = Self {
            start,
            home,
            has_capture,
            throws,
            ways_so_far,
            phases,
            inventories,
            status,
            fates: Vec::new(),
            bounds,
            moves,
        };
        Ok(model.classified())
    }

    /// The model of a player who always takes the move of least `cost`, and the first of equals.
    pub fn choosing(&self, cost: impl Fn(&Move) -> f64) -> Self {
        let (mut bounds, mut moves) = (vec![0], Vec::new());
        for roll in self.bounds.windows(2) {
            let choices = &self.moves[roll[0] as usize..roll[1] as usize];
            let best = choices.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)));
            moves.extend(best.map(|&best| Move {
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

    pub fn states(&self) -> State {
        self.status.len() as State
    }

    #[inline]
    pub fn status(&self, state: State) -> Status {
        self.status[state as usize]
    }

    #[inline]
    pub fn fate(&self, state: State) -> Fate {
        match self.status(state) {
            Status::Trapped => self
                .fates
                .get(state as usize)
                .copied()
                .unwrap_or(Fate::Lost),
            _ => Fate::Open,
        }
    }

    pub fn live_states(&self) -> impl DoubleEndedIterator<Item = State> {
        (0..self.states()).filter(|&state| self.status(state) == Status::Live)
    }

    pub fn phase(&self, state: State) -> Phase {
        self.phases.get(state)
    }

    #[inline]
    pub fn place(&self, state: State) -> u32 {
        self.phases.get(state).base >> self.inventories.trailing_zeros()
    }

    /// Whether a piece that goes `to` a state sends one in the `other` home.
    #[inline]
    pub fn captures(&self, to: State, other: State) -> bool {
        self.has_capture
            && self.place(to) == self.place(other)
            && self.place(to) != self.place(self.home)
    }

    /// A piece trapped among extra rolls would keep the dice for ever, so the lowest plain throw
    /// always ends its turn.
    #[inline]
    pub fn ends_turn(&self, throw: Throw, taken: Move) -> bool {
        let lowest = || {
            self.throws
                .iter()
                .find(|it| !it.rolls_again)
                .unwrap_or(&self.throws[0])
        };
        taken.wait > 0 || self.status(taken.to) == Status::Trapped && throw == *lowest()
    }

    pub fn throws(&self) -> &[Throw] {
        &self.throws
    }

    /// How many equally likely ways the dice can fall.
    pub fn ways(&self) -> f64 {
        self.ways_so_far[self.throws.len() - 1].into()
    }

    #[inline]
    pub fn roll(&self, stream: &mut Stream) -> Throw {
        let ways = self.ways_so_far[self.throws.len() - 1] as usize;
        match stream.below(ways) {
            face if ways == self.throws.len() => self.throws[face],
            way => {
                self.throws[self
                    .ways_so_far
                    .partition_point(|&so_far| so_far as usize <= way)]
            }
        }
    }

    /// The ways that one roll can end. There is at least one, unless the state has won.
    #[inline]
    pub fn moves(&self, state: State, throw: Throw) -> &[Move] {
        let roll = state as usize * self.throws.len() + usize::from(throw.index);
        &self.moves[self.bounds[roll] as usize..self.bounds[roll + 1] as usize]
    }

    /// The moves of every throw.
    #[inline]
    pub fn all_moves(&self, state: State) -> &[Move] {
        let first = state as usize * self.throws.len();
        &self.moves[self.bounds[first] as usize..self.bounds[first + self.throws.len()] as usize]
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

    /// The ends of the traps.
    pub fn pits(&self) -> Vec<Vec<State>> {
        let trapped = (0..self.states()).filter(|&state| self.status(state) == Status::Trapped);
        let moves_of = |from| self.all_moves(from).iter().map(move |each| (from, each.to));
        traps::pits(trapped.flat_map(moves_of))
    }

    /// Whether there are neither extra rolls nor lost turns.
    pub fn is_one_roll_a_turn(&self) -> bool {
        self.moves.iter().all(|each| each.wait == 1)
    }

    /// For each state, the fewest rolls that can win, or `u32::MAX`: a search back from the goals.
    pub fn rolls_to_win(&self) -> Vec<u32> {
        let (firsts, sources) = self.reversed();
        let mut queue: Vec<State> = (0..self.states())
            .filter(|&state| self.status(state) == Status::Won)
            .collect();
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
        self.moves
            .iter()
            .for_each(|each| firsts[each.to as usize] += 1);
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
        for (state, (rolls, reached)) in self
            .rolls_to_win()
            .into_iter()
            .zip(self.reachable())
            .enumerate()
        {
            self.status[state] = match rolls {
                0 => Status::Won,
                _ if !reached => Status::Unreachable,
                u32::MAX => Status::Trapped,
                _ => Status::Live,
            };
        }
        Self {
            fates: self.fates_under_capture(),
            ..self
        }
    }

    /// Of each state. It is empty where no capture can free a piece, and statuses say it all.
    fn fates_under_capture(&self) -> Vec<Fate> {
        if !self.has_capture || self.status(self.home) != Status::Live || !self.has_traps() {
            return Vec::new();
        }
        let mut fates = vec![Fate::Open; self.status.len()];
        for pit in self.pits() {
            let lowest = pit
                .iter()
                .map(|&state| self.place(state))
                .fold(u32::MAX, u32::min);
            pit.iter()
                .for_each(|&state| fates[state as usize] = Fate::Pit(lowest));
        }
        fates
    }
}

/// Gives `each` every phase that a throw can lead to, with the wait and the chance.
#[inline]
fn ends(
    board: &Board,
    rules: &Rules,
    phase: Phase,
    throw: Throw,
    mut each: impl FnMut(Phase, u8, f64),
) {
    let mut end = |base: State, is_outside: bool, wait: u8, chance: f64| {
        let rest = Phase::at_rest(base, is_outside);
        let goes_on = wait == 0 && !board.is_goal(board.piece(base).place);
        each(
            if goes_on {
                phase.going_on(throw, rest, rules)
            } else {
                rest
            },
            wait,
            chance,
        )
    };
    match phase.effect(throw, rules) {
        Effect::Walks => board.rests(
            board.piece(phase.base),
            throw,
            rules.finish,
            |rest, chance| end(board.state(rest.piece), false, rest.wait, chance),
        ),
        effect @ (Effect::Waits | Effect::Enters) => end(
            phase.base,
            effect == Effect::Waits,
            u8::from(!throw.rolls_again),
            1.0,
        ),
        Effect::Void => each(phase.voided(rules, board.state(board.start())), 1, 1.0),
    }
}
