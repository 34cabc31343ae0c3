//! The course of a race in `play`, a roll or a choice at a time.

use std::collections::VecDeque;
use std::rc::Rc;

use super::racer::Racer;
use crate::games::ladders::board::LaddersBoard;
use crate::games::ladders::board::graph::PieceState;
use crate::games::ladders::game::Fork;
use crate::games::ladders::model::{Roll, Transition};
use crate::games::ladders::narration::{SEATS, Walk};
use crate::games::ladders::params::{self, StartOrder};
use crate::games::ladders::phase::RollEffect;
use crate::games::ladders::policy::Policy;
use crate::games::ladders::rules::Throw;
use crate::games::ladders::scene;
use crate::games::ladders::setup::RaceSetup;
use crate::games::ladders::state::{RaceState, roll_for_start};
use crate::matches::PlayerAction;
use crate::model::experiment::PlaySetup;
use crate::model::scene::Change;
use crate::support::error::Result;
use crate::support::random::Stream;
use crate::support::warnings::warning;

/// What a race is waiting for.
pub enum Stage {
    /// The rolls for the turn order that have still to be shown. There is at least one.
    Ordering(VecDeque<DieRoll>),
    /// The mover's roll.
    Rolling,
    /// A choice at a fork.
    AtFork(Fork),
    Won(usize),
    /// Nothing, because no piece can reach the goal.
    Hopeless,
}

#[derive(Clone, Copy)]
pub struct DieRoll {
    pub seat: usize,
    pub pips: u8,
}

/// Something that a seat did.
pub struct RaceEvent {
    pub seat: usize,
    /// The words that follow the seat's name, such as "rolls 3: 1 → 4".
    pub phrase: String,
}

pub struct LiveRace {
    pub setup: Rc<RaceSetup>,
    pub racers: Vec<Racer>,
    pub state: RaceState,
    pub stage: Stage,
    /// Each round of the rolls for the turn order. There are none if the order is fixed.
    pub ordering_rounds: Option<Vec<Vec<DieRoll>>>,
    pub last_roll: Option<DieRoll>,
    /// What the latest step did, unless it only went as far as a fork.
    pub latest_event: Option<RaceEvent>,
    /// Each piece's place before the latest step.
    pub places_before: Vec<u32>,
    /// The changes that animate the latest step.
    pub latest_changes: Vec<Change>,
    /// Every event so far, in words.
    pub log: Vec<String>,
    dice: Stream,
}

impl LiveRace {
    pub fn new(play: &PlaySetup) -> Result<Self> {
        // Choosing at random rules out no move, so this setup serves people and programs too.
        let players = play.seats.len().max(play.cell.get("players"));
        let setup = Rc::new(params::setup(&play.cell, Policy::Random, players)?);
        for message in play.cell.take_warnings() {
            warning!("{message}");
        }
        let racers = (0..players)
            .map(|seat| Racer::seated(play, seat, &setup))
            .collect::<Result<_>>()?;
        let mut dice = play.world();
        let mut first = 0;
        let mut ordering_rounds = None;
        if play.cell.values.choice::<StartOrder>("order") == StartOrder::Rolled {
            let rounds: &mut Vec<Vec<DieRoll>> = ordering_rounds.insert(Vec::new());
            first = roll_for_start(players, &mut dice, |round| {
                rounds.push(
                    round
                        .iter()
                        .map(|&(seat, pips)| DieRoll { seat, pips })
                        .collect(),
                );
            });
        }
        let mut race = Self {
            state: RaceState::new(setup.allowed.start, players, first),
            places_before: vec![setup.board.start().place; players],
            setup,
            racers,
            stage: Stage::Rolling,
            ordering_rounds,
            last_roll: None,
            latest_event: None,
            latest_changes: Vec::new(),
            log: Vec::new(),
            dice,
        };
        let to_show: VecDeque<DieRoll> = race
            .ordering_rounds
            .iter()
            .flatten()
            .flatten()
            .copied()
            .collect();
        if to_show.is_empty() {
            race.await_roll();
        } else {
            race.stage = Stage::Ordering(to_show);
        }
        Ok(race)
    }

    /// The seat that acts next, or `None` if the race is over.
    pub fn mover(&self) -> Option<usize> {
        match &self.stage {
            Stage::Ordering(rolls) => Some(rolls[0].seat),
            Stage::Rolling | Stage::AtFork(_) => Some(self.state.mover),
            Stage::Won(_) | Stage::Hopeless => None,
        }
    }

    /// A seat's piece, which may be part of the way through a roll.
    pub fn piece(&self, seat: usize) -> PieceState {
        match &self.stage {
            Stage::AtFork(fork) if fork.seat == seat => fork.walker.piece,
            _ => self.setup.piece(self.state.states[seat]),
        }
    }

    /// Makes the mover's roll, for the turn order or for a move. A piece walks as far as a fork.
    pub fn roll(&mut self) {
        self.begin_step();
        match &mut self.stage {
            Stage::Ordering(rolls) => {
                let roll = rolls
                    .pop_front()
                    .expect("the stage ends with its last roll");
                let is_last = rolls.is_empty();
                self.last_roll = Some(roll);
                self.record(roll.seat, format!("rolls {} for the turn order", roll.pips));
                if is_last {
                    self.record(self.state.mover, "starts".to_owned());
                    self.await_roll();
                }
            }
            _ => self.roll_to_move(),
        }
    }

    /// Takes the road to the space `way` at the fork, and walks as far as the next fork.
    pub fn take_road(&mut self, way: u32) {
        self.begin_step();
        if let Stage::AtFork(mut fork) = std::mem::replace(&mut self.stage, Stage::Rolling) {
            let shown_hops = fork.route.len();
            fork.step(way);
            self.walk(fork, shown_hops);
        }
    }

    /// Makes the next roll or choice of the agent that is to move. An error is the agent's fault.
    pub fn step_agent(&mut self) -> Result<()> {
        let Stage::AtFork(fork) = &self.stage else {
            self.roll();
            return Ok(());
        };
        let agent = self.racers[fork.seat].agent.as_mut();
        match agent.expect("an agent is to move").choose(fork)? {
            PlayerAction::Move(way) => self.take_road(way),
            PlayerAction::Illegal(reason) => {
                self.forfeit(format!("forfeits by an illegal move: {reason}"))
            }
            PlayerAction::Resign => self.forfeit("resigns".to_owned()),
        }
        Ok(())
    }

    fn begin_step(&mut self) {
        self.places_before = (0..self.racers.len())
            .map(|seat| self.piece(seat).place)
            .collect();
        self.latest_changes.clear();
        self.latest_event = None;
    }

    fn record(&mut self, seat: usize, phrase: String) {
        self.log.push(format!("{} {phrase}", SEATS[seat]));
        self.latest_event = Some(RaceEvent { seat, phrase });
    }

    fn roll_to_move(&mut self) {
        let seat = self.state.mover;
        let from = self.state.state();
        let throw = self.setup.allowed.roll(&mut self.dice);
        self.last_roll = Some(DieRoll {
            seat,
            pips: throw.pips,
        });
        let taken = self.setup.allowed.moves(from, throw)[0];
        let walk = Walk::new(&self.setup, Roll { from, throw, taken });
        let has_steps = walk.effect == RollEffect::Walks && !walk.route.is_empty();
        if has_steps && matches!(self.setup.board, LaddersBoard::Graph(_)) {
            let fork = Fork::new(self.racers[seat].setup.clone(), seat, from, throw);
            self.walk(fork, 0);
        } else {
            self.finish_roll(&walk, throw, taken, 0);
        }
    }

    /// Walks on a graph to the next fork or to the end of the roll. `shown_hops` of the route have
    /// been animated already.
    fn walk(&mut self, mut fork: Fork, shown_hops: usize) {
        while let &[only] = fork.ways() {
            fork.step(only);
        }
        if !fork.ways().is_empty() {
            self.latest_changes = scene::hops(fork.seat, &fork.route[shown_hops..]);
            self.stage = Stage::AtFork(fork);
            return;
        }
        let landing = fork.graph().settle(fork.walker);
        let Fork { from, throw, .. } = fork;
        let moves = self.setup.allowed.moves(from, throw).iter();
        let taken = moves
            .copied()
            .find(|taken| self.setup.piece(taken.to) == landing.piece && taken.wait == landing.wait)
            .expect("the model has every end of a walk");
        let walk = Walk {
            route: fork.route,
            ..Walk::new(&self.setup, Roll { from, throw, taken })
        };
        self.finish_roll(&walk, throw, taken, shown_hops);
    }

    fn finish_roll(&mut self, walk: &Walk, throw: Throw, taken: Transition, shown_hops: usize) {
        let seat = self.state.mover;
        let setup = self.racers[seat].setup.clone();
        let victims = self.state.victims(setup.played(), taken.to);
        let story = walk.describe(&setup.board, &victims);
        self.record(seat, format!("rolls {}: {story}", walk.pips()));
        self.latest_changes =
            scene::roll_changes(&setup.board, seat, walk, &victims).split_off(shown_hops);
        if self.state.advance(setup.played(), throw, taken).is_some() {
            self.end(Stage::Won(seat));
        } else {
            self.await_roll();
        }
    }

    /// Takes the mover out of the race. If only one seat is then left, it wins.
    fn forfeit(&mut self, phrase: String) {
        self.begin_step();
        let seat = self.state.mover;
        self.record(seat, phrase);
        self.racers[seat].has_forfeited = true;
        self.racers[seat].dismiss(false);
        let mut left = (0..self.racers.len()).filter(|&seat| !self.racers[seat].has_forfeited);
        match (left.next(), left.next()) {
            (Some(only), None) => self.end(Stage::Won(only)),
            _ => self.await_roll(),
        }
        // The piece goes back to where its roll began.
        self.places_before[seat] = self.piece(seat).place;
    }

    /// Gives the dice to the next seat that is still racing, unless no piece can win.
    fn await_roll(&mut self) {
        if self
            .state
            .is_hopeless(|seat, state| self.racers[seat].fate(state))
        {
            return self.end(Stage::Hopeless);
        }
        while self.racers[self.state.mover].has_forfeited {
            self.state.pass();
        }
        self.stage = Stage::Rolling;
    }

    fn end(&mut self, stage: Stage) {
        for (seat, racer) in self.racers.iter_mut().enumerate() {
            racer.dismiss(matches!(stage, Stage::Won(winner) if winner == seat));
        }
        self.stage = stage;
    }
}
