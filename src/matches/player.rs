//! Whoever has a seat for one game: an agent in Rust, a user's program, or a person.

use std::time::Instant;

use super::agent::{Agent, Maker};
use super::clock::{MoveClock, Timekeeper};
use super::game::GameState;
use super::json_client::JsonClient;
use super::person::{self, MovePrompt};
use super::protocol::Connect;
use super::seating::{AgentMetrics, ExternalAgent, PlayerAction, PlayerContext};
use crate::model::experiment::{AgentSource, AgentSpec, Protocol};
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result};
use crate::support::panics::catch_panic;

/// As for a program that crashes.
const BLAME_FOR_A_PANIC: u64 = 10;

pub enum Player<S: GameState> {
    Rust {
        agent: Box<dyn Agent<S>>,
        clock: Option<MoveClock>,
        guest: Option<Guest>,
    },
    Program(Box<dyn ExternalAgent<S, S::Move>>),
    /// With the way to put a position to them.
    Person(fn(&S) -> MovePrompt),
}

/// An agent in Rust that is not one of ours, and so is held to the rules and the clock.
pub struct Guest {
    name: String,
    timekeeper: Option<Timekeeper>,
}

impl<S: GameState> Player<S> {
    /// Seats an agent for a game that begins at `start`.
    pub fn start(agent: &AgentSpec, start: &S, seating: PlayerContext) -> Result<Self> {
        let (settings, clock) = (agent.settings(seating.clock.is_some()), seating.clock);
        Ok(match &agent.source {
            AgentSource::Rust(kind) => {
                let make: &Maker<S> = kind
                    .maker
                    .downcast_ref()
                    .expect("a kind seats only its own game's agents");
                let guest = (!kind.is_builtin).then(|| Guest {
                    name: agent.name.clone(),
                    timekeeper: clock.map(Timekeeper::new),
                });
                Self::Rust {
                    agent: make(start, settings, seating.stream),
                    clock,
                    guest,
                }
            }
            AgentSource::Program(pool, Protocol::Json) => {
                Self::Program(Box::new(JsonClient::start::<S>(pool, settings, seating)?))
            }
            AgentSource::Program(pool, Protocol::Registered { protocol, setup }) => {
                let connect: &Connect<S> = protocol
                    .connect
                    .downcast_ref()
                    .expect("a kind offers only its own game's protocols");
                Self::Program(connect(pool, setup, settings, seating)?)
            }
        })
    }

    /// Shows it a move that is about to be made.
    pub fn observe(&mut self, before: &S, played: S::Move) {
        match self {
            Self::Rust { agent, .. } => agent.observe(before, played),
            Self::Program(program) => program.observe(before, played),
            Self::Person(_) => {}
        }
    }

    /// An error is a broken agent.
    #[inline]
    pub fn choose(&mut self, state: &S) -> Result<PlayerAction<S::Move>> {
        Ok(match self {
            Self::Rust {
                agent,
                clock,
                guest: None,
            } => PlayerAction::Move(ask(agent.as_mut(), state, *clock)),
            Self::Rust {
                agent,
                clock,
                guest: Some(guest),
            } => ask_guest(agent.as_mut(), state, *clock, guest)?,
            Self::Program(program) => program.choose(state)?,
            Self::Person(question) => {
                person::ask(state, &question(state)).map_or(PlayerAction::Quit, PlayerAction::Move)
            }
        })
    }

    /// Whether the time of its next move is all thought.
    pub fn is_loaded(&self) -> bool {
        !matches!(self, Self::Program(program) if !program.is_loaded())
    }

    /// Only an agent in Rust says.
    pub fn nodes(&self) -> Option<u64> {
        if let Self::Rust { agent, .. } = self {
            Some(agent.nodes())
        } else {
            None
        }
    }

    /// Those that a program has reported.
    pub fn take_numbers(&mut self) -> AgentMetrics {
        if let Self::Program(program) = self {
            program.take_numbers()
        } else {
            AgentMetrics::new()
        }
    }

    /// `outcome` and `score` are in the game's own terms, as the protocol sends them.
    pub fn end(self, outcome: &str, score: impl Into<serde_json::Value>) {
        if let Self::Program(program) = self {
            program.end(outcome, score.into());
        }
    }
}

#[inline]
fn ask<S: GameState>(agent: &mut dyn Agent<S>, state: &S, clock: Option<MoveClock>) -> S::Move {
    match clock {
        Some(MoveClock(time)) => agent.choose_within(state, time),
        None => agent.choose(state),
    }
}

fn ask_guest<S: GameState>(
    agent: &mut dyn Agent<S>,
    state: &S,
    clock: Option<MoveClock>,
    Guest { name, timekeeper }: &mut Guest,
) -> Result<PlayerAction<S::Move>> {
    let fault = |fault: String| {
        let cause = Cause::Agent {
            name: name.to_owned(),
            blame: BLAME_FOR_A_PANIC,
            limit: None,
        };
        Error::because(cause, format!("agent {name:?} {fault}"))
    };
    let start = clock.map(|_| Instant::now());
    let chosen =
        catch_panic(|| Ok(ask(agent, state, clock))).map_err(|panic| fault(panic.to_string()))?;
    if let (Some(timekeeper), Some(start)) = (timekeeper, start) {
        let elapsed = start.elapsed();
        if elapsed > timekeeper.limit() {
            return Err(fault(format!(
                "ran out of time: no move within {} s, which is `move_time` and what was left of its margin",
                rounded(timekeeper.limit().as_secs_f64(), 4)
            )));
        }
        timekeeper.record(elapsed).map_err(fault)?;
    }
    if state.legal_moves().contains(&chosen) {
        Ok(PlayerAction::Move(chosen))
    } else {
        Ok(PlayerAction::Illegal(
            "it is not among the legal moves".to_owned(),
        ))
    }
}
