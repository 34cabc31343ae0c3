//! Agents and protocols in a form that does not depend on their game's type.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::model::spec::{Param, Values};
use crate::support::child::Pool;

/// An [`AgentKind`](crate::AgentKind) with its game's type erased.
pub struct RegisteredAgent {
    pub name: String,
    pub about: String,
    pub settings: Vec<Param>,
    pub revision: u32,
    pub is_builtin: bool,
    /// The type of the game state that the agent plays from.
    pub game: TypeId,
    /// The function that makes the agent, which the code that plays the game downcasts.
    pub factory: Box<dyn Any + Send + Sync>,
}

/// An agent with the settings that it has in one cell.
#[derive(Clone)]
pub struct AgentSpec {
    /// The agent's name in the config.
    pub name: String,
    /// The name, with the settings that the config gives: "tuned (depth 4)".
    pub label: String,
    pub source: AgentSource,
    /// The settings without a clock. For an agent in Rust, defaults fill in every declared setting.
    pub settings: Values,
    /// The settings under a clock, where a search budget that the config omits is at its maximum.
    pub clocked_settings: Values,
    /// The seconds for a move, if the config gives the agent a clock of its own. 0 is no clock.
    pub move_time: Option<f64>,
}

/// The code that plays for an agent.
#[derive(Clone)]
pub enum AgentSource {
    Rust(Arc<RegisteredAgent>),
    /// A user's program: the pool of its child processes, and the protocol that they speak.
    Program(Arc<Pool>, Protocol),
    /// The user's code that the kind runs, which is told the agent's name and settings.
    Named,
}

/// The protocol that an external agent speaks.
#[derive(Clone)]
pub enum Protocol {
    /// The default for every game: one JSON object on each line.
    Json,
    /// A protocol that the agent's game has registered.
    Registered {
        protocol: Arc<RegisteredProtocol>,
        /// The commands of the config's `setup`, which each child process is sent first.
        setup: Arc<[String]>,
    },
}

/// A protocol that one game offers beside JSON, with the game's type erased. An agent's
/// settings reach the program only as `{name}` placeholders in the commands of `setup`.
pub struct RegisteredProtocol {
    /// The value of `protocol` in a config. It is part of cell identities.
    pub name: &'static str,
    /// The protocol's name in messages.
    pub title: &'static str,
    /// The type of the game state that the protocol serves.
    pub game: TypeId,
    /// The changes to our client that have changed results. See [`Cell::revise`](super::Cell::revise).
    pub revisions: &'static [&'static str],
    /// Checks one trimmed entry of `setup`.
    pub is_setup_command: fn(&str) -> bool,
    /// The function that starts a client, which the code that plays the game downcasts.
    pub connect: Box<dyn Any + Send + Sync>,
}

/// The agents and protocols that are registered for one game.
pub struct Roster {
    /// The agents, in the order of their columns.
    pub agents: Vec<Arc<RegisteredAgent>>,
    pub protocols: Vec<Arc<RegisteredProtocol>>,
}

impl AgentSpec {
    /// The agent's settings in a game with or without a clock.
    pub fn settings(&self, is_clocked: bool) -> &Values {
        if is_clocked {
            &self.clocked_settings
        } else {
            &self.settings
        }
    }
}

impl RegisteredAgent {
    /// Whether both agents play the same game and have the same name, in any letter case.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        self.game == other.game && self.name.eq_ignore_ascii_case(&other.name)
    }

    /// The parts of a cell's identity that stand for this agent, apart from its settings.
    pub fn fingerprint(&self) -> Vec<String> {
        let mut parts = vec![self.name.clone()];
        if !self.is_builtin {
            parts.push("registered".to_owned());
        }
        if self.revision != 1 {
            parts.push(format!("revision {}", self.revision));
        }
        parts
    }
}

impl AgentSource {
    /// The registered name of a built-in agent, whatever the config calls it.
    pub fn builtin_name(&self) -> Option<&str> {
        match self {
            Self::Rust(agent) if agent.is_builtin => Some(&agent.name),
            _ => None,
        }
    }

    /// The registered protocol of an external agent that does not speak JSON.
    pub fn registered_protocol(&self) -> Option<&RegisteredProtocol> {
        match self {
            Self::Program(_, Protocol::Registered { protocol, .. }) => Some(protocol),
            _ => None,
        }
    }

    /// Whether the agent has code of its own that does not ship with ludometer.
    pub fn has_users_code(&self) -> bool {
        !matches!(self, Self::Named) && self.builtin_name().is_none()
    }

    pub fn is_program(&self) -> bool {
        matches!(self, Self::Program(..))
    }
}
