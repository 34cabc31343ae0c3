//! `ludometer play ladders`: a race in the terminal, with a person or an agent in each seat.

use std::rc::Rc;

use clap::ValueEnum;

use super::agents::ByPolicy;
use super::board::graph::Piece;
use super::board::{Board, State};
use super::exact::shortest::Roll;
use super::game::Fork;
use super::model::{Move, Status};
use super::params::{self, Order};
use super::policy::Policy;
use super::rules::MAX_PLAYERS;
use super::setup::Setup;
use super::state::{RaceState, roll_die, roll_for_start};
use super::story::Walk;
use super::text::{self, seat_name};
use crate::arena::{Decision, PlaySetup, Playable, Player, Seat};
use crate::console::{outln, output_error, prompt};
use crate::error::{Exit, Result};
use crate::random::Stream;
use crate::spec::Kind;

pub(super) fn playable() -> Playable {
    let kind = params::declare(Kind::new("ladders.race", "Snakes and ladders"), 1, Order::Rolled);
    Playable {
        name: "ladders",
        kind: kind.with_agents_of::<Fork>(),
        default_seats: vec!["human", "optimal"],
        min_seats: 1,
        max_seats: MAX_PLAYERS,
        play,
    }
}

/// How a game ended.
enum Verdict {
    Won(usize),
    Hopeless,
    Abandoned,
}

struct Racer {
    /// `None` once it has forfeited.
    player: Option<Player<Fork>>,
    /// With the moves that this player might make.
    setup: Rc<Setup>,
}

struct TerminalRace {
    setup: Rc<Setup>,
    racers: Vec<Racer>,
    dice: Stream,
}

fn play(play: &PlaySetup) -> Result<Exit> {
    // Choosing at random rules out no move, so this setup serves people and programs too.
    let setup = Rc::new(params::setup(&play.cell, Policy::Random)?);
    let seats = 0..play.seats.len().max(play.cell.get("players"));
    let racers = seats.map(|seat| Racer::seated(play, seat, &setup)).collect::<Result<_>>()?;
    let mut race = TerminalRace { setup, racers, dice: play.world() };
    let first = match play.cell.values.choice("order") {
        Order::Rolled => race.roll_for_start(),
        Order::Fixed => 0,
    };
    let mut state = RaceState::new(race.setup.allowed.start, race.racers.len(), first);
    let verdict = race.play_out(&mut state)?;
    if !matches!(verdict, Verdict::Abandoned) {
        race.show(&state);
        for (seat, racer) in race.racers.iter_mut().enumerate() {
            racer.leave(matches!(verdict, Verdict::Won(winner) if winner == seat));
        }
    }
    match verdict {
        Verdict::Won(seat) => outln!("{} wins", seat_name(seat)),
        Verdict::Hopeless => outln!("Nobody can reach the goal, so nobody wins."),
        Verdict::Abandoned => outln!("The game was left unfinished."),
    }
    Ok(Exit::Done)
}

impl Racer {
    /// Seats beyond those named go to the cell's `policy`.
    fn seated(play: &PlaySetup, seat: usize, any_move: &Rc<Setup>) -> Result<Self> {
        let (name, policy) = match play.seats.get(seat) {
            None => (play.cell.get("policy"), Some(play.cell.get("policy"))),
            Some(named @ Seat::Agent(agent)) => (named.name(), agent.source.builtin_name()),
            Some(human) => (human.name(), None),
        };
        let setup = match policy.and_then(|name| Policy::from_str(name, false).ok()) {
            Some(policy) => Rc::new(params::setup(&play.cell, policy)?),
            None => any_move.clone(),
        };
        let player = if seat < play.seats.len() {
            play.player(
                seat,
                &Fork::new(setup.clone(), seat, setup.board.start(), 1),
                text::question,
            )?
        } else {
            Player::Rust {
                agent: Box::new(ByPolicy::new(play.agent_stream(seat))),
                clock: None,
                guest: None,
            }
        };
        outln!("{}: {name}", seat_name(seat));
        Ok(Self { player: Some(player), setup })
    }

    fn is_stuck(&self, state: State) -> bool {
        self.player.is_none() || self.setup.played().status(state) == Status::Trapped
    }

    /// Walks a roll out, asking the player at each fork.
    fn walk(&mut self, seat: usize, from: State, die: u8) -> Result<Decision<Walk>> {
        let Board::Graph(graph) = &self.setup.board else {
            let taken = self.setup.allowed.moves(from, die)[0];
            return Ok(Decision::Move(Walk::of(&self.setup, Roll { from, die, taken })));
        };
        let player = self.player.as_mut().expect("a seat that has forfeited does not roll");
        let mut fork = Fork::new(self.setup.clone(), seat, self.setup.board.piece(from), die);
        loop {
            let decision = match fork.ways() {
                [] => break,
                &[only] => Decision::Move(only),
                _ => player.choose(&fork)?,
            };
            match decision {
                Decision::Move(way) => fork.step(way),
                Decision::Illegal(reason) => return Ok(Decision::Illegal(reason)),
                Decision::Resign | Decision::Quit => return Ok(Decision::Quit),
            }
        }
        let rest = graph.settle(fork.walker);
        Ok(Decision::Move(Walk { from: fork.from, die, route: fork.route, rest }))
    }

    fn leave(&mut self, has_won: bool) {
        if let Some(player) = self.player.take() {
            player.end(if has_won { "win" } else { "loss" }, u8::from(has_won));
        }
    }
}

impl TerminalRace {
    fn roll_for_start(&mut self) -> usize {
        let first = roll_for_start(self.racers.len(), &mut self.dice, |rolls| {
            let rolls: Vec<_> =
                rolls.iter().map(|&(seat, die)| format!("{} {die}", seat_name(seat))).collect();
            outln!("Rolling to start: {}", rolls.join(", "));
        });
        outln!("{} starts", seat_name(first));
        first
    }

    fn play_out(&mut self, state: &mut RaceState) -> Result<Verdict> {
        while !state.is_hopeless(|seat, place| self.racers[seat].is_stuck(place)) {
            let (seat, name) = (state.mover, seat_name(state.mover));
            if self.racers[seat].player.is_none() {
                state.pass();
                continue;
            }
            if output_error().is_some() || !self.waits_for_roll(state) {
                return Ok(Verdict::Abandoned);
            }
            let die = roll_die(&mut self.dice, self.setup.rules.faces);
            match self.racers[seat].walk(seat, state.state(), die)? {
                Decision::Resign | Decision::Quit => return Ok(Verdict::Abandoned),
                Decision::Illegal(reason) => {
                    outln!("{name} forfeits by an illegal move: {reason}");
                    self.racers[seat].leave(false);
                    if let Some(winner) = self.last_seated() {
                        return Ok(Verdict::Won(winner));
                    }
                }
                Decision::Move(walk) => {
                    outln!("{name} rolls {}: {}", walk.pips(), walk.tell(&self.setup.board));
                    let to = self.setup.board.state(walk.rest.piece);
                    let model = self.racers[seat].setup.played();
                    state.advance(model, die, Move { to, wait: walk.rest.wait, chance: 1.0 });
                    if model.status(to) == Status::Won {
                        return Ok(Verdict::Won(seat));
                    }
                }
            }
        }
        Ok(Verdict::Hopeless)
    }

    /// Lets a person see the board and throw the die. False if they would rather stop.
    fn waits_for_roll(&self, state: &RaceState) -> bool {
        if !matches!(self.racers[state.mover].player, Some(Player::Person(_))) {
            return true;
        }
        self.show(state);
        let question = format!("{} to roll (Enter, or quit): ", seat_name(state.mover));
        prompt(&question).is_some_and(|answer| !answer.eq_ignore_ascii_case("quit"))
    }

    /// The one seat that has not forfeited, if there is just one.
    fn last_seated(&self) -> Option<usize> {
        let mut seated = (0..self.racers.len()).filter(|&seat| self.racers[seat].player.is_some());
        seated.next().filter(|_| seated.next().is_none())
    }

    fn show(&self, state: &RaceState) {
        let board = &self.setup.board;
        let pieces: Vec<Piece> =
            state.states[..self.racers.len()].iter().map(|&each| board.piece(each)).collect();
        outln!("\n{}\n", text::draw(board, &pieces));
    }
}
