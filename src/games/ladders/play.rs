//! `ludometer play ladders`: a race in the terminal, with a person or an agent in each seat.

use std::rc::Rc;

use clap::ValueEnum;

use super::agents::PolicyAgent;
use super::board::{LaddersBoard, StateId};
use super::game::Fork;
use super::model::{Roll, Transition};
use super::narration::Walk;
use super::params::{self, StartOrder};
use super::phase::RollEffect;
use super::policy::Policy;
use super::rules::{MAX_PLAYERS, Throw};
use super::setup::RaceSetup;
use super::state::{RaceState, roll_for_start};
use super::text::{self, seat_name};
use super::traps::Fate;
use crate::matches::{Player, PlayerAction, is_help_request};
use crate::model::experiment::{PlaySetup, Playable, Seat};
use crate::model::spec::Kind;
use crate::support::console::{outln, output_error, prompt};
use crate::support::error::{Exit, Result};
use crate::support::random::Stream;
use crate::support::warnings::warning;

/// The registry entry for `ludometer play ladders`.
pub(super) fn playable() -> Playable {
    let kind = params::declare(
        Kind::new("ladders.race", "Snakes and ladders"),
        1,
        StartOrder::Rolled,
    );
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
enum RaceOutcome {
    /// The given seat won.
    Won(usize),
    /// No piece can reach the goal.
    Hopeless,
    /// A player quit, or the output was closed.
    Abandoned,
}

/// One seat of a race in the terminal.
struct Racer {
    /// The person or agent in the seat, or `None` once it has forfeited.
    player: Option<Player<Fork>>,
    /// The board and rules, with the moves that this player might make.
    setup: Rc<RaceSetup>,
}

/// The seats and the dice of a race in the terminal.
struct TerminalRace {
    setup: Rc<RaceSetup>,
    racers: Vec<Racer>,
    dice: Stream,
}

/// Plays one race and announces its result.
fn play(play: &PlaySetup) -> Result<Exit> {
    // Choosing at random rules out no move, so this setup serves people and programs too.
    let players = play.seats.len().max(play.cell.get("players"));
    let setup = Rc::new(params::setup(&play.cell, Policy::Random, players)?);
    for message in play.cell.take_warnings() {
        warning!("{message}");
    }
    let racers = (0..players)
        .map(|seat| Racer::seated(play, seat, &setup))
        .collect::<Result<_>>()?;
    let mut race = TerminalRace {
        setup,
        racers,
        dice: play.world(),
    };
    let first = match play.cell.values.choice("order") {
        StartOrder::Rolled => race.roll_for_start(),
        StartOrder::Fixed => 0,
    };
    let mut state = RaceState::new(race.setup.allowed.start, race.racers.len(), first);
    let outcome = race.play_out(&mut state)?;
    if !matches!(outcome, RaceOutcome::Abandoned) {
        race.show(&state);
        for (seat, racer) in race.racers.iter_mut().enumerate() {
            racer.leave(matches!(outcome, RaceOutcome::Won(winner) if winner == seat));
        }
    }
    match outcome {
        RaceOutcome::Won(seat) => outln!("{} wins", seat_name(seat)),
        RaceOutcome::Hopeless => outln!("Nobody can reach the goal, so nobody wins."),
        RaceOutcome::Abandoned => outln!("The game was left unfinished."),
    }
    Ok(Exit::Done)
}

impl Racer {
    /// Fills a seat. A seat that the command line does not name plays the cell's `policy`.
    fn seated(play: &PlaySetup, seat: usize, unrestricted: &Rc<RaceSetup>) -> Result<Self> {
        let (name, policy) = match play.seats.get(seat) {
            None => (play.cell.get("policy"), Some(play.cell.get("policy"))),
            Some(named @ Seat::Agent(agent)) => (named.name(), agent.source.builtin_name()),
            Some(human) => (human.name(), None),
        };
        let setup = match policy.and_then(|name| Policy::from_str(name, false).ok()) {
            Some(policy) => Rc::new(RaceSetup::new(
                unrestricted.board.clone(),
                unrestricted.rules.clone(),
                policy,
            )?),
            None => unrestricted.clone(),
        };
        let player = if seat < play.seats.len() {
            let model = &setup.allowed;
            let opening = Fork::new(setup.clone(), seat, model.start, model.throws()[0]);
            play.player(seat, &opening, text::question)?
        } else {
            Player::Rust {
                agent: Box::new(PolicyAgent::new(play.agent_stream(seat))),
                clock: None,
                guest: None,
            }
        };
        outln!("{}: {name}", seat_name(seat));
        Ok(Self {
            player: Some(player),
            setup,
        })
    }

    fn fate(&self, state: StateId) -> Fate {
        if self.player.is_some() {
            self.setup.played().fate(state)
        } else {
            Fate::Lost
        }
    }

    /// Plays one roll, asking the player at each fork.
    fn walk(
        &mut self,
        seat: usize,
        from: StateId,
        throw: Throw,
    ) -> Result<PlayerAction<(Walk, Transition)>> {
        let setup = &self.setup;
        let moves = self.setup.allowed.moves(from, throw);
        let default_walk = Walk::new(
            setup,
            Roll {
                from,
                throw,
                taken: moves[0],
            },
        );
        let has_steps = default_walk.effect == RollEffect::Walks && !default_walk.route.is_empty();
        let graph = match &setup.board {
            LaddersBoard::Graph(graph) if has_steps => graph,
            _ => return Ok(PlayerAction::Move((default_walk, moves[0]))),
        };
        let player = self
            .player
            .as_mut()
            .expect("a seat that has forfeited does not roll");
        let mut fork = Fork::new(self.setup.clone(), seat, from, throw);
        loop {
            let decision = match fork.ways() {
                [] => break,
                &[only] => PlayerAction::Move(only),
                _ => player.choose(&fork)?,
            };
            match decision {
                PlayerAction::Move(way) => fork.step(way),
                PlayerAction::Illegal(reason) => return Ok(PlayerAction::Illegal(reason)),
                PlayerAction::Resign | PlayerAction::Quit => return Ok(PlayerAction::Quit),
            }
        }
        let landing = graph.settle(fork.walker);
        let taken = moves
            .iter()
            .find(|taken| setup.piece(taken.to) == landing.piece && taken.wait == landing.wait);
        let taken = *taken.expect("the model has every end of a walk");
        Ok(PlayerAction::Move((
            Walk {
                route: fork.route,
                landing,
                ..default_walk
            },
            taken,
        )))
    }

    /// Tells the player its result and empties the seat.
    fn leave(&mut self, has_won: bool) {
        if let Some(player) = self.player.take() {
            player.end(if has_won { "win" } else { "loss" }, u8::from(has_won));
        }
    }
}

impl TerminalRace {
    fn roll_for_start(&mut self) -> usize {
        let first = roll_for_start(self.racers.len(), &mut self.dice, |rolls| {
            let rolls: Vec<_> = rolls
                .iter()
                .map(|&(seat, die)| format!("{} {die}", seat_name(seat)))
                .collect();
            outln!("Rolling to start: {}", rolls.join(", "));
        });
        outln!("{} starts", seat_name(first));
        first
    }

    fn play_out(&mut self, state: &mut RaceState) -> Result<RaceOutcome> {
        while !state.is_hopeless(|seat, place| self.racers[seat].fate(place)) {
            let seat = state.mover;
            let name = seat_name(state.mover);
            if self.racers[seat].player.is_none() {
                state.pass();
                continue;
            }
            if output_error().is_some() || !self.confirm_roll(state) {
                return Ok(RaceOutcome::Abandoned);
            }
            let throw = self.setup.allowed.roll(&mut self.dice);
            match self.racers[seat].walk(seat, state.state(), throw)? {
                PlayerAction::Resign | PlayerAction::Quit => return Ok(RaceOutcome::Abandoned),
                PlayerAction::Illegal(reason) => {
                    outln!("{name} forfeits by an illegal move: {reason}");
                    self.racers[seat].leave(false);
                    if let Some(winner) = self.last_seated() {
                        return Ok(RaceOutcome::Won(winner));
                    }
                }
                PlayerAction::Move((walk, taken)) => {
                    let model = self.racers[seat].setup.played();
                    let story = walk.describe(&self.setup.board, &state.victims(model, taken.to));
                    outln!("{name} rolls {}: {story}", walk.pips());
                    if state.advance(model, throw, taken).is_some() {
                        return Ok(RaceOutcome::Won(seat));
                    }
                }
            }
        }
        Ok(RaceOutcome::Hopeless)
    }

    /// Shows a person the board and waits for them to roll. Returns false if they quit. Agents do
    /// not wait.
    fn confirm_roll(&self, state: &RaceState) -> bool {
        if !matches!(self.racers[state.mover].player, Some(Player::Person(_))) {
            return true;
        }
        self.show(state);
        let question = format!("{} to roll (Enter, help or quit): ", seat_name(state.mover));
        loop {
            match prompt(&question) {
                Some(answer) if is_help_request(&answer) => {
                    outln!("{}", text::help(&self.setup))
                }
                answer => return answer.is_some_and(|answer| !answer.eq_ignore_ascii_case("quit")),
            }
        }
    }

    /// The only seat that has not forfeited, or `None` if there is not exactly one.
    fn last_seated(&self) -> Option<usize> {
        let mut seated = (0..self.racers.len()).filter(|&seat| self.racers[seat].player.is_some());
        match (seated.next(), seated.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    fn show(&self, state: &RaceState) {
        outln!(
            "\n{}\n",
            text::draw(&self.setup, &state.states[..self.racers.len()])
        );
    }
}
