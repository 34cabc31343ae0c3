//! Whoever steers the snake for one game: a built-in agent, or the user's own program.

use serde::Serialize;

use super::agents::{self, Agent};
use super::grid::Direction;
use super::state::{Ending, Game};
use crate::arena::Session;
use crate::error::Result;
use crate::experiment::{AgentSource, AgentSpec};
use crate::random::Stream;
use crate::spec::Values;

pub(super) enum Player {
    Builtin(Box<dyn Agent>),
    External(Session),
}

/// The `state` of the agent protocol.
#[derive(Serialize)]
struct State {
    size: usize,
    body: Vec<[usize; 2]>,
    apple: [usize; 2],
}

impl Player {
    /// Why `agent` cannot play on a board of this size, if it cannot.
    pub fn objection(agent: &AgentSpec, size: usize) -> Option<String> {
        (matches!(agent.source, AgentSource::Builtin("celltree")) && size % 2 == 1).then(|| {
            format!(
                "agent {:?} needs an even size, since it divides the board into 2×2 blocks; \
                 use {} or {}, or \"shortcut\", which plays odd boards too",
                agent.name,
                size - 1,
                size + 1
            )
        })
    }

    pub fn new(agent: &AgentSpec, world: &Values, game: &Game, mut stream: Stream) -> Result<Self> {
        let settings = &agent.settings;
        Ok(match &agent.source {
            AgentSource::Builtin(name) => {
                Self::Builtin(agents::build(name, settings, game.snake(), stream))
            }
            AgentSource::External(pool) => {
                Self::External(Session::start(pool, "snake", world, settings, &mut stream)?)
            }
        })
    }

    /// `None` is a reply that names no direction, and an error is a broken program.
    #[inline]
    pub fn choose(&mut self, game: &Game) -> Result<Option<Direction>> {
        match self {
            Self::Builtin(agent) => Ok(Some(agent.choose(game.snake(), game.apple()))),
            Self::External(session) => ask(session, game),
        }
    }

    /// The user's program does not say.
    pub fn nodes(&self) -> Option<u64> {
        match self {
            Self::Builtin(agent) => Some(agent.nodes()),
            Self::External(_) => None,
        }
    }

    pub fn finish(self, ending: Ending, score: usize) {
        if let Self::External(session) = self {
            session.end(ending.name(), score);
        }
    }
}

fn ask(session: &mut Session, game: &Game) -> Result<Option<Direction>> {
    let (snake, grid) = (game.snake(), game.snake().grid());
    let body = snake.body().iter().map(|&square| grid.xy(square)).collect();
    let state = State { size: grid.size(), body, apple: grid.xy(game.apple()) };
    let legal: Vec<&str> = snake.legal_moves().map(Direction::name).collect();
    let reply = session.ask(&state, &legal)?;
    let choice = Direction::parse(&reply);
    if !choice.is_some_and(|direction| snake.allows(direction)) {
        session.reject(&format!("{reply:?} is not among {}", legal.join(", ")));
    }
    Ok(choice)
}
