//! The player in one seat of one game: an agent in Rust, or a user's program.

use std::time::Instant;

use super::agent::{Agent, AgentFactory};
use super::clock::{MoveClock, Timekeeper};
use super::json_client::JsonClient;
use super::player_interface::{AgentMetrics, ExternalAgent, PlayerAction, PlayerContext};
use super::protocol::Connect;
use super::state::GameState;
use crate::model::experiment::{AgentSource, AgentSpec, Protocol};
use crate::support::digits::rounded;
use crate::support::error::{Cause, Error, Result};
use crate::support::panics::catch_panic;

/// How much a Rust agent's panic or overrun counts towards giving up on its cell. It counts the
/// same as a program's crash.
const BLAME_PER_FAULT: u64 = 10;

/// One player of one game.
pub enum Player<S: GameState> {
    Rust {
        agent: Box<dyn Agent<S>>,
        clock: Option<MoveClock>,
        /// The checks on a user's agent. Built-in agents are trusted, and have none.
        guest: Option<GuestChecks>,
    },
    Program(Box<dyn ExternalAgent<S, S::Move>>),
}

/// The state needed to hold a user's Rust agent to the rules and the clock.
pub struct GuestChecks {
    /// The agent's name, for its faults.
    name: String,
    timekeeper: Option<Timekeeper>,
}

impl<S: GameState> Player<S> {
    /// Creates the player for `agent` in a game that begins at `start`.
    pub fn start(agent: &AgentSpec, start: &S, context: PlayerContext) -> Result<Self> {
        let clock = context.clock;
        let settings = agent.settings(clock.is_some());
        Ok(match &agent.source {
            AgentSource::Rust(kind) => {
                let make: &AgentFactory<S> = kind
                    .factory
                    .downcast_ref()
                    .expect("a kind seats only its own game's agents");
                let guest = if kind.is_builtin {
                    None
                } else {
                    Some(GuestChecks {
                        name: agent.name.clone(),
                        timekeeper: clock.map(Timekeeper::new),
                    })
                };
                Self::Rust {
                    agent: make(start, settings, context.stream),
                    clock,
                    guest,
                }
            }
            AgentSource::Named => unreachable!("a registered game has code for all its agents"),
            AgentSource::Program(pool, Protocol::Json) => {
                Self::Program(Box::new(JsonClient::start(pool, start, settings, context)?))
            }
            AgentSource::Program(pool, Protocol::Registered { protocol, setup }) => {
                let connect: &Connect<S> = protocol
                    .connect
                    .downcast_ref()
                    .expect("a kind offers only its own game's protocols");
                Self::Program(connect(pool, setup, settings, context)?)
            }
        })
    }

    /// Tells the player of a move that is about to be made.
    pub fn observe(&mut self, before: &S, played: S::Move) {
        match self {
            Self::Rust { agent, .. } => agent.observe(before, played),
            Self::Program(program) => program.observe(before, played),
        }
    }

    /// Asks the player for a move. An error is a fault, such as a crash or a time-out.
    #[inline]
    pub fn choose(&mut self, state: &S) -> Result<PlayerAction<S::Move>> {
        Ok(match self {
            Self::Rust {
                agent,
                clock,
                guest: None,
            } => PlayerAction::Move(ask_agent(agent.as_mut(), state, *clock)),
            Self::Rust {
                agent,
                clock,
                guest: Some(checks),
            } => checks.ask(agent.as_mut(), state, *clock)?,
            Self::Program(program) => program.choose(state)?,
        })
    }

    /// Whether the player has finished loading, so that its next move can be timed.
    pub fn has_moved(&self) -> bool {
        match self {
            Self::Program(program) => program.has_moved(),
            _ => true,
        }
    }

    /// The number of nodes that the player has searched. Only agents in Rust count them.
    pub fn nodes(&self) -> Option<u64> {
        match self {
            Self::Rust { agent, .. } => Some(agent.nodes()),
            _ => None,
        }
    }

    /// Takes the metrics that the player has reported. Only programs report any.
    pub fn take_metrics(&mut self) -> AgentMetrics {
        match self {
            Self::Program(program) => program.take_metrics(),
            _ => AgentMetrics::new(),
        }
    }

    /// Ends the player's game. `outcome` and `score` are in the game's own terms, as the JSON
    /// protocol sends them.
    pub fn end(self, outcome: &str, score: impl Into<serde_json::Value>) {
        if let Self::Program(program) = self {
            program.end(outcome, score.into());
        }
    }
}

#[inline]
fn ask_agent<S: GameState>(
    agent: &mut dyn Agent<S>,
    state: &S,
    clock: Option<MoveClock>,
) -> S::Move {
    match clock {
        Some(MoveClock(time)) => agent.choose_within(state, time),
        None => agent.choose(state),
    }
}

impl GuestChecks {
    /// Asks `agent` for a move and checks that it is legal. A panic or a loss on time is an error.
    fn ask<S: GameState>(
        &mut self,
        agent: &mut dyn Agent<S>,
        state: &S,
        clock: Option<MoveClock>,
    ) -> Result<PlayerAction<S::Move>> {
        let start = clock.map(|_| Instant::now());
        let chosen = catch_panic(|| Ok(ask_agent(agent, state, clock)))
            .map_err(|panic| self.fault(&panic.to_string()))?;
        if let (Some(timekeeper), Some(start)) = (&mut self.timekeeper, start) {
            charge_time(timekeeper, start).map_err(|reason| self.fault(&reason))?;
        }
        if state.legal_moves().contains(&chosen) {
            Ok(PlayerAction::Move(chosen))
        } else {
            let reason = "it is not among the legal moves".to_owned();
            Ok(PlayerAction::Illegal(reason))
        }
    }

    /// The error for a fault of this agent. `reason` is a phrase that follows the agent's name.
    fn fault(&self, reason: &str) -> Error {
        let cause = Cause::Agent {
            name: self.name.clone(),
            blame: BLAME_PER_FAULT,
            limit: None,
        };
        Error::because(cause, format!("agent {:?} {reason}", self.name))
    }
}

/// Charges a move that began at `start` to a Rust agent's clock. Such an agent cannot be
/// interrupted, so its limit is checked after the move. An error says why it has lost on time.
fn charge_time(timekeeper: &mut Timekeeper, start: Instant) -> Result<(), String> {
    let elapsed = start.elapsed();
    if elapsed > timekeeper.limit() {
        return Err(format!(
            "ran out of time: no move within {} s, which is `move_time` plus its remaining reserve",
            rounded(timekeeper.limit().as_secs_f64(), 4)
        ));
    }
    timekeeper.record(elapsed)
}
