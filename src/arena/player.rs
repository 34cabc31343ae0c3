//! Whoever has a seat for one game: an agent in Rust, a user's program, or a person.

use serde::Serialize;

use super::agent::{Agent, Maker};
use super::game::GameState;
use super::person::{self, Question};
use super::session::{Session, Spelled};
use crate::error::Result;
use crate::experiment::{AgentSource, AgentSpec};
use crate::random::Stream;
use crate::spec::Values;

pub enum Player<S: GameState> {
    Rust {
        agent: Box<dyn Agent<S>>,
        /// Its moves are taken as legal without a look.
        is_trusted: bool,
    },
    Program {
        session: Session,
        /// The names of the moves so far, kept for a game that has no protocol state of its own.
        history: Option<Vec<String>>,
    },
    /// With the way to put a position to them.
    Person(fn(&S) -> Question),
}

pub enum Decision<M> {
    Move(M),
    /// Why the move chosen is not legal. It loses the game.
    Illegal(String),
    /// A person would rather stop.
    Quit,
}

impl<M> Decision<M> {
    #[inline]
    pub fn chosen(self) -> Option<M> {
        if let Self::Move(chosen) = self { Some(chosen) } else { None }
    }
}

#[derive(Serialize)]
struct History<'a> {
    moves: &'a Option<Vec<String>>,
}

impl<S: GameState> Player<S> {
    /// Seats an agent for a game that begins at `start`.
    pub fn start(agent: &AgentSpec, start: &S, world: &Values, mut stream: Stream) -> Result<Self> {
        Ok(match &agent.source {
            AgentSource::Rust(kind) => {
                let make: &Maker<S> =
                    kind.maker.downcast_ref().expect("a kind seats only its own game's agents");
                Self::Rust {
                    agent: make(start, &agent.settings, stream),
                    is_trusted: kind.is_builtin,
                }
            }
            AgentSource::Program(pool) => Self::Program {
                session: Session::start(pool, S::NAME, world, &agent.settings, &mut stream)?,
                history: start.protocol_state().is_none().then(Vec::new),
            },
        })
    }

    /// Shows it a move that is about to be made.
    pub fn observe(&mut self, before: &S, played: S::Move) {
        match self {
            Self::Rust { agent, .. } => agent.observe(before, played),
            Self::Program { history: Some(history), .. } => {
                history.push(before.move_name(played).to_string())
            }
            Self::Program { .. } | Self::Person(_) => {}
        }
    }

    /// An error is a broken program.
    #[inline]
    pub fn choose(&mut self, state: &S) -> Result<Decision<S::Move>> {
        Ok(match self {
            Self::Rust { agent, is_trusted } => match agent.choose(state) {
                chosen if *is_trusted || state.legal_moves().contains(&chosen) => {
                    Decision::Move(chosen)
                }
                _ => Decision::Illegal("it is not among the legal moves".to_owned()),
            },
            Self::Program { session, history } => ask_program(session, history, state)?,
            Self::Person(question) => {
                person::ask(state, &question(state)).map_or(Decision::Quit, Decision::Move)
            }
        })
    }

    /// Only an agent in Rust says.
    pub fn nodes(&self) -> Option<u64> {
        if let Self::Rust { agent, .. } = self { Some(agent.nodes()) } else { None }
    }

    /// `outcome` and `score` are in the game's own terms, as the protocol sends them.
    pub fn end(self, outcome: &str, score: impl Serialize) {
        if let Self::Program { session, .. } = self {
            session.end(outcome, score);
        }
    }
}

fn ask_program<S: GameState>(
    session: &mut Session,
    history: &Option<Vec<String>>,
    state: &S,
) -> Result<Decision<S::Move>> {
    let legal: Vec<_> =
        state.legal_moves().into_iter().map(|each| Spelled(state.move_name(each))).collect();
    let reply = match state.protocol_state() {
        Some(own) => session.ask(&own, &legal)?,
        None => session.ask(&History { moves: history }, &legal)?,
    };
    let chosen = state.parse_reply(&reply).inspect_err(|reason| session.reject(reason));
    Ok(chosen.map_or_else(Decision::Illegal, Decision::Move))
}
