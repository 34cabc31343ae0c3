//! `ludometer play ladders`: a race in the terminal, with a person or an agent in each seat.

use std::rc::Rc;

use clap::ValueEnum;

use super::agents::ByPolicy;
use super::board::{Board, State};
use super::game::Fork;
use super::model::{Move, Roll};
use super::params::{self, Order};
use super::phase::Effect;
use super::policy::Policy;
use super::rules::{MAX_PLAYERS, Throw};
use super::setup::Setup;
use super::state::{RaceState, roll_for_start};
use super::story::Walk;
use super::text::{self, seat_name};
use super::traps::Fate;
use crate::matches::{Player, PlayerAction, is_help_request};
use crate::model::experiment::{PlaySetup, Playable, Seat};
use crate::model::spec::Kind;
use crate::support::console::{outln, output_error, prompt};
use crate::support::error::{Exit, Result};
use crate::support::random::Stream;
use crate::support::warnings::warning;

pub(super) fn playable() -> Playable {
    let kind = params::declare(
        Kind::new("ladders.race", "Snakes and ladders"),
        1,
        Order::Rolled,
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
    let players = play.seats.len().max(play.cell.get("players"));
    let setup = Rc::new(params::setup(&play.cell, Policy::Random, players)?);
    play.cell
        .take_doubts()
        .iter()
        .for_each(|doubt| warning!("{doubt}"));
    let racers = (0..players)
        .map(|seat| Racer::seated(play, seat, &setup))
        .collect::<Result<_>>()?;
    let mut race = TerminalRace {
        setup,
        racers,
        dice: play.world(),
    };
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
            Some(policy) => Rc::new(Setup::new(
                any_move.board.clone(),
                any_move.rules.clone(),
                policy,
            )?),
            None => any_move.clone(),
        };
        let player = if seat < play.seats.len() {
            play.player(
                seat,
                &Fork::new(
                    setup.clone(),
                    seat,
                    setup.allowed.start,
                    setup.allowed.throws()[0],
                ),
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
        Ok(Self {
            player: Some(player),
            setup,
        })
    }

    fn fate(&self, state: State) -> Fate {
        if self.player.is_some() {
            self.setup.played().fate(state)
        } else {
            Fate::Lost
        }
    }

    /// Walks a roll out, asking the player at each fork.
    fn walk(
        &mut self,
        seat: usize,
        from: State,
        throw: Throw,
    ) -> Result<PlayerAction<(Walk, Move)>> {
        let (setup, moves) = (&self.setup, self.setup.allowed.moves(from, throw));
        let unasked = Walk::of(
            setup,
            Roll {
                from,
                throw,
                taken: moves[0],
            },
        );
        let (Board::Graph(graph), Effect::Walks, [_, ..]) =
            (&setup.board, unasked.effect, &unasked.route[..])
        else {
            return Ok(PlayerAction::Move((unasked, moves[0])));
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
        let rest = graph.settle(fork.walker);
        let taken = moves
            .iter()
            .find(|it| (setup.piece(it.to), it.wait) == (rest.piece, rest.wait));
        let taken = *taken.expect("the model has every end of a walk");
        Ok(PlayerAction::Move((
            Walk {
                route: fork.route,
                rest,
                ..unasked
            },
            taken,
        )))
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
            let rolls: Vec<_> = rolls
                .iter()
                .map(|&(seat, die)| format!("{} {die}", seat_name(seat)))
                .collect();
            outln!("Rolling to start: {}", rolls.join(", "));
        });
        outln!("{} starts", seat_name(first));
        first
    }

    fn play_out(&mut self, state: &mut RaceState) -> Result<Verdict> {
        while !state.is_hopeless(|seat, place| self.racers[seat].fate(place)) {
            let (seat, name) = (state.mover, seat_name(state.mover));
            if self.racers[seat].player.is_none() {
                state.pass();
                continue;
            }
            if output_error().is_some() || !self.waits_for_roll(state) {
                return Ok(Verdict::Abandoned);
            }
            let throw = self.setup.allowed.roll(&mut self.dice);
            match self.racers[seat].walk(seat, state.state(), throw)? {
                PlayerAction::Resign | PlayerAction::Quit => return Ok(Verdict::Abandoned),
                PlayerAction::Illegal(reason) => {
                    outln!("{name} forfeits by an illegal move: {reason}");
                    self.racers[seat].leave(false);
                    if let Some(winner) = self.last_seated() {
                        return Ok(Verdict::Won(winner));
                    }
                }
                PlayerAction::Move((walk, taken)) => {
                    let model = self.racers[seat].setup.played();
                    let story = walk.tell(&self.setup.board, &state.victims(model, taken.to));
                    outln!("{name} rolls {}: {story}", walk.pips());
                    if state.advance(model, throw, taken).is_some() {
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

    /// The one seat that has not forfeited, if there is just one.
    fn last_seated(&self) -> Option<usize> {
        let mut seated = (0..self.racers.len()).filter(|&seat| self.racers[seat].player.is_some());
        seated.next().filter(|_| seated.next().is_none())
    }

    fn show(&self, state: &RaceState) {
        outln!(
            "\n{}\n",
            text::draw(&self.setup, &state.states[..self.racers.len()])
        );
    }
}
